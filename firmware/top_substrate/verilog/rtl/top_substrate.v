// Written by photrig for xcvu13p-flga2577-2-e at 360 MHz. It accepts one event per cycle.
//
// Latency: 6. An event that is on the inputs with in_valid high in cycle t is on the outputs with
// out_valid high in cycle t + 6. Outputs come directly from registers; inputs are not registered.
//
// Reset: rst is synchronous and active high. It drops the events in flight, and nothing else.
//
// A value is its code times the step. Signed codes are in two's complement.
//   in_data[11:0]    signed   step 2^-8     "zlogz", -8 to 7.99609375: "code -825 if missing"
//   in_data[23:12]   unsigned step 2^-12    "c1_b0_mmdt", 0 to 0.9997558594: "code 1893 if missing"
//   in_data[33:24]   unsigned step 2^-12    "c1_b1_mmdt", 0 to 0.2497558594: "code 182 if missing"
//   in_data[43:34]   unsigned step 2^-13    "c1_b2_mmdt", 0 to 0.1248779297: "code 61 if missing"
//   in_data[53:44]   unsigned step 2^-11    "c2_b1_mmdt", 0 to 0.4995117188: "code 107 if missing"
//   in_data[63:54]   unsigned step 2^-12    "c2_b2_mmdt", 0 to 0.2497558594: "code 23 if missing"
//   in_data[74:64]   unsigned step 2^-9     "d2_b1_mmdt", 0 to 3.998046875: "code 715 if missing"
//   in_data[84:75]   unsigned step 2^-8     "d2_b2_mmdt", 0 to 3.99609375: "code 319 if missing"
//   in_data[95:85]   unsigned step 2^-9     "d2_a1_b1_mmdt", 0 to 3.998046875: "code 715 if missing"
//   in_data[105:96]  unsigned step 2^-11    "d2_a1_b2_mmdt", 0 to 0.4995117188: "code 457 if missing"
//   in_data[115:106] unsigned step 2^-12    "m2_b1_mmdt", 0 to 0.2497558594: "code 410 if missing"
//   in_data[126:116] unsigned step 2^-13    "m2_b2_mmdt", 0 to 0.2498779297: "code 391 if missing"
//   in_data[137:127] unsigned step 2^-11    "n2_b1_mmdt", 0 to 0.9995117188: "code 659 if missing"
//   in_data[147:138] unsigned step 2^-11    "n2_b2_mmdt", 0 to 0.4995117188: "code 355 if missing"
//   in_data[157:148] unsigned step 2^-1     "mass_mmdt", 0 to 511.5: "code 166 if missing"
//   in_data[165:158] unsigned step 1        "multiplicity", 0 to 255: "code 62 if missing"
//   out_data[22:0]   signed   step 2^-13    "score", -287.6522217 to 287.4786377
//   out_data[23:23]  unsigned step 1        "accept default", 0 to 1: "code of score >= 0"
//
// A sum a + b + carry is written as (a, carry) - (not b, 1), and read without its lowest bit. Synthesis
// then gives it a carry chain of its own, and merges the logic of b into that chain's LUTs.
// A lutN returns the bit of its truth table at its address. name_d2 is name delayed by two cycles.
// The attributes keep products in DSP blocks, sums out of them, and delays in flip-flops.

`default_nettype none

// verilator lint_off UNUSED
// verilator lint_off DECLFILENAME
(* shreg_extract = "no", use_dsp = "no" *)
module top_substrate (
    input wire clk,
    input wire rst,
    input wire in_valid,
    input wire [165:0] in_data,
    output wire out_valid,
    output wire [23:0] out_data
);
  wire [165:0] features = in_data;
  reg [6:1] in_flight = 0;
  wire [6:0] valid = {in_flight, in_valid};
  reg [0:0] clipped_17_d1;
  reg [0:0] clipped_18_d1;
  reg [0:0] clipped_19_d1;
  reg [0:0] clipped_23_d1;
  reg [0:0] clipped_24_d1;
  reg [0:0] clipped_25_d1;
  reg [0:0] clipped_26_d1;
  reg [0:0] clipped_30_d1;
  reg [0:0] clipped_30_d2;
  reg [0:0] clipped_31_d1;
  reg [0:0] clipped_31_d2;
  reg [0:0] clipped_32_d1;
  reg [0:0] clipped_32_d2;
  reg [0:0] clipped_33_d1;
  reg [0:0] clipped_33_d2;
  reg [0:0] clipped_34_d1;
  reg [0:0] clipped_34_d2;
  reg [0:0] clipped_35_d1;
  reg [0:0] clipped_35_d2;
  reg [0:0] clipped_36_d1;
  reg [0:0] clipped_36_d2;
  reg [0:0] clipped_37_d1;
  reg [0:0] clipped_37_d2;
  reg [0:0] clipped_38_d1;
  reg [0:0] clipped_38_d2;
  reg [0:0] clipped_39_d1;
  reg [0:0] clipped_39_d2;
  reg [0:0] clipped_42_d1;
  reg [0:0] clipped_43_d1;
  reg [0:0] clipped_44_d1;
  reg [0:0] clipped_45_d1;
  reg [0:0] clipped_46_d1;
  reg [0:0] clipped_47_d1;
  reg [0:0] clipped_48_d1;
  reg [0:0] clipped_49_d1;
  reg [0:0] clipped_50_d1;
  reg [0:0] clipped_51_d1;
  reg [0:0] clipped_54_d1;
  reg [0:0] clipped_54_d2;
  reg [0:0] clipped_55_d1;
  reg [0:0] clipped_56_d1;
  reg [0:0] clipped_57_d1;
  reg [0:0] clipped_58_d1;
  reg [0:0] clipped_59_d1;
  reg [0:0] clipped_60_d1;
  reg [0:0] clipped_61_d1;
  reg [0:0] clipped_62_d1;
  reg [0:0] clipped_63_d1;
  reg [0:0] clipped_63_d2;
  reg [0:0] clipped_63_d3;
  reg [0:0] clipped_65_d1;
  reg [0:0] clipped_66_d1;
  reg [0:0] clipped_66_d2;
  reg [0:0] clipped_66_d3;
  reg [0:0] clipped_67_d1;
  reg [0:0] clipped_67_d2;
  reg [0:0] clipped_67_d3;
  reg [0:0] clipped_68_d1;
  reg [0:0] clipped_68_d2;
  reg [0:0] clipped_68_d3;
  reg [0:0] clipped_69_d1;
  reg [0:0] clipped_69_d2;
  reg [0:0] clipped_69_d3;
  reg [0:0] clipped_70_d1;
  reg [0:0] clipped_70_d2;
  reg [0:0] clipped_70_d3;
  reg [0:0] clipped_71_d1;
  reg [0:0] clipped_71_d2;
  reg [0:0] clipped_71_d3;
  reg [0:0] clipped_72_d1;
  reg [0:0] clipped_72_d2;
  reg [0:0] clipped_72_d3;
  reg [0:0] clipped_73_d1;
  reg [0:0] clipped_73_d2;
  reg [0:0] clipped_73_d3;
  reg [0:0] clipped_74_d1;
  reg [0:0] clipped_74_d2;
  reg [0:0] clipped_74_d3;
  reg [0:0] clipped_78_d1;
  reg [0:0] clipped_78_d2;
  reg [0:0] clipped_78_d3;
  reg [0:0] clipped_79_d1;
  reg [0:0] clipped_80_d1;
  reg [0:0] clipped_83_d1;
  reg [0:0] clipped_85_d1;
  reg [0:0] clipped_86_d1;
  reg [0:0] clipped_87_d1;
  reg [0:0] clipped_90_d1;
  reg [0:0] clipped_91_d1;
  reg [0:0] clipped_92_d1;
  reg [0:0] clipped_93_d1;
  reg [0:0] clipped_94_d1;
  reg [0:0] clipped_95_d1;
  reg [0:0] clipped_96_d1;
  reg [0:0] clipped_97_d1;
  reg [0:0] clipped_98_d1;
  reg [0:0] clipped_99_d1;
  reg [0:0] clipped_103_d1;
  reg [0:0] clipped_103_d2;
  reg [0:0] clipped_103_d3;
  reg [0:0] clipped_103_d4;
  reg [0:0] clipped_104_d1;
  reg [0:0] clipped_104_d2;
  reg [0:0] clipped_104_d3;
  reg [0:0] clipped_105_d1;
  reg [0:0] clipped_105_d2;
  reg [0:0] clipped_105_d3;
  reg [0:0] clipped_106_d1;
  reg [0:0] clipped_106_d2;
  reg [0:0] clipped_106_d3;
  reg [0:0] clipped_107_d1;
  reg [0:0] clipped_107_d2;
  reg [0:0] clipped_107_d3;
  reg [0:0] clipped_108_d1;
  reg [0:0] clipped_108_d2;
  reg [0:0] clipped_108_d3;
  reg [0:0] clipped_109_d1;
  reg [0:0] clipped_109_d2;
  reg [0:0] clipped_109_d3;
  reg [0:0] clipped_110_d1;
  reg [0:0] clipped_110_d2;
  reg [0:0] clipped_110_d3;
  reg [0:0] clipped_111_d1;
  reg [0:0] clipped_111_d2;
  reg [0:0] clipped_111_d3;
  reg [0:0] clipped_112_d1;
  reg [0:0] clipped_112_d2;
  reg [0:0] clipped_112_d3;
  reg [0:0] clipped_115_d1;
  reg [0:0] clipped_116_d1;
  reg [0:0] clipped_118_d1;
  reg [0:0] clipped_119_d1;
  reg [0:0] clipped_121_d1;
  reg [0:0] clipped_122_d1;
  reg [0:0] clipped_123_d1;
  reg [0:0] clipped_124_d1;
  reg [0:0] clipped_126_d1;
  reg [0:0] clipped_126_d2;
  reg [0:0] clipped_126_d3;
  reg [0:0] clipped_127_d1;
  reg [0:0] clipped_127_d2;
  reg [0:0] clipped_127_d3;
  reg [0:0] clipped_128_d1;
  reg [0:0] clipped_128_d2;
  reg [0:0] clipped_128_d3;
  reg [0:0] clipped_129_d1;
  reg [0:0] clipped_129_d2;
  reg [0:0] clipped_129_d3;
  reg [0:0] clipped_130_d1;
  reg [0:0] clipped_130_d2;
  reg [0:0] clipped_130_d3;
  reg [0:0] clipped_131_d1;
  reg [0:0] clipped_131_d2;
  reg [0:0] clipped_131_d3;
  reg [0:0] clipped_132_d1;
  reg [0:0] clipped_132_d2;
  reg [0:0] clipped_132_d3;
  reg [0:0] clipped_133_d1;
  reg [0:0] clipped_133_d2;
  reg [0:0] clipped_133_d3;
  reg [0:0] clipped_134_d1;
  reg [0:0] clipped_134_d2;
  reg [0:0] clipped_134_d3;
  reg [0:0] clipped_135_d1;
  reg [0:0] clipped_135_d2;
  reg [0:0] clipped_135_d3;
  reg [0:0] clipped_137_d1;
  reg [0:0] clipped_137_d2;
  reg [0:0] clipped_138_d1;
  reg [0:0] clipped_138_d2;
  reg [0:0] clipped_139_d1;
  reg [0:0] clipped_139_d2;
  reg [0:0] clipped_140_d1;
  reg [0:0] clipped_140_d2;
  reg [0:0] clipped_141_d1;
  reg [0:0] clipped_141_d2;
  reg [0:0] clipped_142_d1;
  reg [0:0] clipped_142_d2;
  reg [0:0] clipped_143_d1;
  reg [0:0] clipped_143_d2;
  reg [0:0] clipped_144_d1;
  reg [0:0] clipped_144_d2;
  reg [0:0] clipped_145_d1;
  reg [0:0] clipped_145_d2;
  reg [0:0] clipped_146_d1;
  reg [0:0] clipped_146_d2;
  reg [0:0] clipped_150_d1;
  reg [0:0] clipped_151_d1;
  reg [0:0] clipped_151_d2;
  reg [0:0] clipped_151_d3;
  reg [0:0] clipped_152_d1;
  reg [0:0] clipped_155_d1;
  reg [0:0] clipped_158_d1;
  reg [0:0] clipped_159_d1;
  reg [0:0] clipped_163_d1;
  reg [0:0] clipped_165_d1;
  reg [0:0] clipped_166_d1;
  reg [0:0] clipped_167_d1;
  reg [0:0] clipped_167_d2;
  reg [0:0] clipped_167_d3;
  reg [0:0] clipped_168_d1;
  reg [0:0] clipped_169_d1;
  reg [0:0] clipped_170_d1;
  reg [0:0] clipped_171_d1;
  reg [0:0] clipped_172_d1;
  reg [0:0] clipped_176_d1;
  reg [0:0] clipped_176_d2;
  reg [0:0] clipped_176_d3;
  reg [0:0] clipped_177_d1;
  reg [0:0] clipped_178_d1;
  reg [0:0] clipped_178_d2;
  reg [0:0] clipped_178_d3;
  reg [0:0] clipped_179_d1;
  reg [0:0] clipped_180_d1;
  reg [0:0] clipped_181_d1;
  reg [0:0] clipped_182_d1;
  reg [0:0] clipped_182_d2;
  reg [0:0] clipped_183_d1;
  reg [0:0] clipped_184_d1;
  reg [0:0] clipped_185_d1;
  reg [0:0] clipped_189_d1;
  reg [0:0] clipped_190_d1;
  reg [0:0] clipped_191_d1;
  reg [0:0] clipped_192_d1;
  reg [0:0] clipped_193_d1;
  reg [0:0] clipped_194_d1;
  reg [0:0] clipped_195_d1;
  reg [0:0] clipped_196_d1;
  reg [0:0] clipped_197_d1;
  reg [0:0] clipped_198_d1;
  reg [11:0] mixed_210_d1;
  reg [11:0] mixed_211_d1;
  reg [11:0] mixed_212_d1;
  reg [11:0] mixed_213_d1;
  reg [11:0] mixed_214_d1;
  reg [11:0] mixed_216_d1;
  reg [11:0] mixed_218_d1;
  reg [0:0] mixed_219_d1;
  reg [7:0] mixed_220_d1;
  reg [7:0] mixed_221_d1;
  reg [16:0] mixed_224_d1;
  reg [0:0] products_226_d1;
  (* use_dsp = "yes" *) reg [17:0] products_227_d1;
  reg [11:0] mixed_228_d1;
  reg [0:0] mixed_229_d1;
  reg [0:0] mixed_229_d2;
  reg [12:0] mixed_230_d1;
  reg [0:0] mixed_231_d1;
  reg [0:0] mixed_231_d2;
  reg [0:0] mixed_231_d3;
  reg [0:0] quadratures_237_d1;
  reg [0:0] quadratures_238_d1;
  reg [0:0] quadratures_239_d1;
  reg [0:0] quadratures_240_d1;
  reg [0:0] quadratures_241_d1;
  reg [0:0] quadratures_242_d1;
  reg [0:0] quadratures_243_d1;
  reg [0:0] quadratures_244_d1;
  reg [0:0] quadratures_245_d1;
  (* use_dsp = "yes" *) reg [17:0] products_246_d1;
  reg [10:0] mixed_247_d1;
  reg [3:0] mixed_248_d1;
  reg [13:0] mixed_252_d1;
  reg [0:0] products_254_d1;
  reg [0:0] products_255_d1;
  (* use_dsp = "yes" *) reg [17:0] products_256_d1;
  reg [12:0] mixed_258_d1;
  reg [10:0] mixed_259_d1;
  reg [0:0] quadratures_263_d1;
  reg [0:0] quadratures_264_d1;
  reg [0:0] quadratures_265_d1;
  reg [0:0] quadratures_266_d1;
  reg [0:0] quadratures_267_d1;
  reg [0:0] quadratures_268_d1;
  reg [0:0] quadratures_269_d1;
  reg [0:0] quadratures_270_d1;
  reg [0:0] quadratures_271_d1;
  (* use_dsp = "yes" *) reg [17:0] products_272_d1;
  reg [13:0] mixed_274_d1;
  reg [8:0] mixed_275_d1;
  reg [15:0] mixed_277_d1;
  reg [0:0] products_279_d1;
  (* use_dsp = "yes" *) reg [17:0] products_280_d1;
  reg [11:0] mixed_282_d1;
  reg [0:0] products_283_d1;
  (* use_dsp = "yes" *) reg [17:0] products_284_d1;
  reg [11:0] mixed_287_d1;
  reg [0:0] quadratures_291_d1;
  reg [0:0] quadratures_292_d1;
  reg [0:0] quadratures_293_d1;
  reg [0:0] quadratures_294_d1;
  reg [0:0] quadratures_295_d1;
  reg [0:0] quadratures_296_d1;
  reg [0:0] quadratures_297_d1;
  reg [0:0] quadratures_298_d1;
  reg [0:0] quadratures_299_d1;
  (* use_dsp = "yes" *) reg [17:0] products_300_d1;
  reg [11:0] mixed_302_d1;
  reg [0:0] quadratures_309_d1;
  reg [0:0] quadratures_310_d1;
  reg [0:0] quadratures_311_d1;
  reg [0:0] quadratures_312_d1;
  reg [0:0] quadratures_313_d1;
  reg [0:0] quadratures_314_d1;
  reg [0:0] quadratures_315_d1;
  reg [0:0] quadratures_316_d1;
  reg [0:0] quadratures_317_d1;
  (* use_dsp = "yes" *) reg [17:0] products_318_d1;
  reg [12:0] mixed_321_d1;
  (* use_dsp = "yes" *) reg [17:0] products_323_d1;
  reg [9:0] mixed_324_d1;
  reg [11:0] mixed_325_d1;
  reg [0:0] products_326_d1;
  (* use_dsp = "yes" *) reg [17:0] products_327_d1;
  reg [11:0] mixed_329_d1;
  reg [0:0] quadratures_331_d1;
  reg [0:0] quadratures_332_d1;
  reg [0:0] quadratures_333_d1;
  reg [0:0] quadratures_334_d1;
  reg [0:0] quadratures_335_d1;
  reg [0:0] quadratures_336_d1;
  reg [0:0] quadratures_337_d1;
  reg [0:0] quadratures_338_d1;
  reg [0:0] quadratures_339_d1;
  (* use_dsp = "yes" *) reg [17:0] products_340_d1;
  reg [11:0] mixed_341_d1;
  reg [0:0] quadratures_343_d1;
  reg [0:0] quadratures_344_d1;
  reg [0:0] quadratures_345_d1;
  reg [0:0] quadratures_346_d1;
  reg [0:0] quadratures_347_d1;
  reg [0:0] quadratures_348_d1;
  reg [0:0] quadratures_349_d1;
  reg [0:0] quadratures_350_d1;
  reg [0:0] quadratures_351_d1;
  (* use_dsp = "yes" *) reg [17:0] products_352_d1;
  reg [11:0] mixed_353_d1;
  reg [11:0] mixed_354_d1;
  (* use_dsp = "yes" *) reg [17:0] products_364_d1;
  reg [10:0] mixed_365_d1;
  reg [0:0] quadratures_367_d1;
  reg [0:0] quadratures_368_d1;
  reg [0:0] quadratures_369_d1;
  reg [0:0] quadratures_370_d1;
  reg [0:0] quadratures_371_d1;
  reg [0:0] quadratures_372_d1;
  reg [0:0] quadratures_373_d1;
  reg [0:0] quadratures_374_d1;
  reg [0:0] quadratures_375_d1;
  (* use_dsp = "yes" *) reg [17:0] products_376_d1;
  reg [10:0] mixed_377_d1;
  reg [0:0] quadratures_379_d1;
  reg [0:0] quadratures_380_d1;
  reg [0:0] quadratures_381_d1;
  reg [0:0] quadratures_382_d1;
  reg [0:0] quadratures_383_d1;
  reg [0:0] quadratures_384_d1;
  reg [0:0] quadratures_385_d1;
  reg [0:0] quadratures_386_d1;
  reg [0:0] quadratures_387_d1;
  (* use_dsp = "yes" *) reg [17:0] products_388_d1;
  reg [10:0] mixed_390_d1;
  reg [0:0] quadratures_395_d1;
  reg [0:0] quadratures_396_d1;
  reg [0:0] quadratures_397_d1;
  reg [0:0] quadratures_398_d1;
  reg [0:0] quadratures_399_d1;
  reg [0:0] quadratures_400_d1;
  reg [0:0] quadratures_401_d1;
  reg [0:0] quadratures_402_d1;
  reg [0:0] quadratures_403_d1;
  reg [0:0] quadratures_405_d1;
  reg [0:0] quadratures_406_d1;
  reg [0:0] quadratures_407_d1;
  reg [0:0] quadratures_408_d1;
  reg [0:0] quadratures_409_d1;
  reg [0:0] quadratures_410_d1;
  reg [0:0] quadratures_411_d1;
  reg [0:0] quadratures_412_d1;
  reg [0:0] quadratures_413_d1;
  (* use_dsp = "yes" *) reg [17:0] products_414_d1;
  reg [8:0] mixed_415_d1;
  reg [13:0] mixed_420_d1;
  reg [0:0] products_421_d1;
  reg [0:0] products_422_d1;
  (* use_dsp = "yes" *) reg [17:0] products_423_d1;
  reg [10:0] mixed_425_d1;
  reg [11:0] mixed_426_d1;
  reg [0:0] mixed_428_d1;
  reg [12:0] mixed_429_d1;
  (* use_dsp = "yes" *) reg [17:0] products_440_d1;
  reg [11:0] mixed_441_d1;
  reg [0:0] quadratures_444_d1;
  reg [0:0] quadratures_445_d1;
  reg [0:0] quadratures_446_d1;
  reg [0:0] quadratures_447_d1;
  reg [0:0] quadratures_448_d1;
  reg [0:0] quadratures_449_d1;
  reg [0:0] quadratures_450_d1;
  reg [0:0] quadratures_451_d1;
  reg [0:0] quadratures_452_d1;
  (* use_dsp = "yes" *) reg [17:0] products_453_d1;
  reg [11:0] mixed_454_d1;
  reg [0:0] quadratures_458_d1;
  reg [0:0] quadratures_459_d1;
  reg [0:0] quadratures_460_d1;
  reg [0:0] quadratures_461_d1;
  reg [0:0] quadratures_462_d1;
  reg [0:0] quadratures_463_d1;
  reg [0:0] quadratures_464_d1;
  reg [0:0] quadratures_465_d1;
  reg [0:0] quadratures_466_d1;
  (* use_dsp = "yes" *) reg [17:0] products_467_d1;
  reg [12:0] moments_468_d1;
  reg [12:0] moments_469_d1;
  reg [12:0] moments_470_d1;
  reg [12:0] moments_471_d1;
  reg [12:0] moments_472_d1;
  reg [0:0] moments_473_d1;
  reg [12:0] moments_475_d1;
  reg [12:0] moments_476_d1;
  reg [12:0] moments_476_d2;
  reg [12:0] moments_476_d3;
  reg [12:0] moments_478_d1;
  reg [12:0] moments_479_d1;
  reg [12:0] moments_480_d1;
  reg [12:0] moments_481_d1;
  reg [12:0] moments_482_d1;
  reg [12:0] moments_483_d1;
  reg [13:0] moments_484_d1;
  reg [13:0] moments_485_d1;
  reg [13:0] moments_486_d1;
  reg [13:0] moments_487_d1;
  reg [13:0] moments_488_d1;
  reg [0:0] readout_496_d1;
  reg [0:0] readout_496_d2;
  reg [0:0] readout_501_d1;
  reg [0:0] readout_502_d1;
  reg [0:0] readout_505_d1;
  reg [13:0] readout_506_d1;
  reg [13:0] readout_507_d1;
  reg [11:0] readout_508_d1;
  reg [11:0] readout_508_d2;
  reg [11:0] readout_508_d3;
  reg [13:0] readout_509_d1;
  reg [11:0] readout_512_d1;
  reg [11:0] readout_512_d2;
  reg [13:0] readout_514_d1;
  reg [11:0] readout_515_d1;
  reg [11:0] readout_515_d2;
  reg [11:0] readout_515_d3;
  reg [0:0] readout_516_d1;
  reg [0:0] readout_516_d2;
  reg [0:0] readout_516_d3;
  reg [14:0] readout_517_d1;
  reg [14:0] readout_517_d2;
  reg [12:0] readout_519_d1;
  reg [12:0] readout_521_d1;
  reg [13:0] readout_523_d1;
  reg [13:0] readout_524_d1;
  reg [15:0] readout_526_d1;
  reg [15:0] readout_526_d2;
  reg [12:0] readout_528_d1;
  reg [0:0] readout_529_d1;
  reg [17:0] readout_533_d1;
  reg [17:0] readout_533_d2;
  reg [17:0] readout_533_d3;
  reg [12:0] readout_534_d1;
  reg [12:0] readout_534_d2;
  reg [12:0] readout_534_d3;
  reg [4:0] readout_535_d1;
  reg [4:0] readout_535_d2;
  reg [10:0] readout_536_d1;
  reg [10:0] readout_536_d2;
  reg [7:0] readout_537_d1;
  reg [7:0] readout_537_d2;
  reg [15:0] readout_538_d1;
  reg [20:0] readout_541_d1;
  reg [16:0] readout_543_d1;
  reg [10:0] readout_544_d1;
  reg [11:0] readout_545_d1;
  reg [19:0] readout_546_d1;
  reg [19:0] readout_546_d2;
  reg [16:0] readout_547_d1;
  reg [13:0] readout_548_d1;
  reg [14:0] readout_549_d1;
  reg [4:0] readout_550_d1;
  reg [16:0] readout_551_d1;
  reg [13:0] readout_554_d1;
  reg [21:0] readout_556_d1;
  reg [11:0] readout_557_d1;
  reg [22:0] readout_561_d1;
  reg [0:0] readout_562_d1;

  // Cycle 0
  wire [11:0] input_0 = features[11:0];
  wire [11:0] input_1 = features[23:12];
  wire [9:0] input_2 = features[33:24];
  wire [9:0] input_3 = features[43:34];
  wire [9:0] input_4 = features[53:44];
  wire [9:0] input_5 = features[63:54];
  wire [10:0] input_6 = features[74:64];
  wire [9:0] input_7 = features[84:75];
  wire [10:0] input_8 = features[95:85];
  wire [9:0] input_9 = features[105:96];
  wire [9:0] input_10 = features[115:106];
  wire [10:0] input_11 = features[126:116];
  wire [10:0] input_12 = features[137:127];
  wire [9:0] input_13 = features[147:138];
  wire [9:0] input_14 = features[157:148];
  wire [7:0] input_15 = features[165:158];
  wire [8:0] clipped_16 = {8'h9, input_0[4]} - {~{1'h0, ~input_0[11], input_0[10:5]}, 1'h1};
  wire [0:0] clipped_17;
  top_substrate_lut4 #(16'hfff8) clipped_17_lut (clipped_17, {clipped_16[8:6], input_0[0]});
  wire [0:0] clipped_18;
  top_substrate_lut4 #(16'h7) clipped_18_lut (clipped_18, {clipped_16[8:6], input_0[1]});
  wire [0:0] clipped_19;
  top_substrate_lut4 #(16'hfff8) clipped_19_lut (clipped_19, {clipped_16[8:6], input_0[2]});
  wire [0:0] clipped_20;
  top_substrate_lut4 #(16'hfff8) clipped_20_lut (clipped_20, {clipped_16[8:6], input_0[3]});
  wire [0:0] clipped_21;
  top_substrate_lut4 #(16'hfff4) clipped_21_lut (clipped_21, {clipped_16[8:6], input_0[4]});
  wire [0:0] clipped_22;
  top_substrate_lut4 #(16'hfff8) clipped_22_lut (clipped_22, {clipped_16[8:6], clipped_16[1]});
  wire [0:0] clipped_23;
  top_substrate_lut4 #(16'hfff8) clipped_23_lut (clipped_23, {clipped_16[8:6], clipped_16[2]});
  wire [0:0] clipped_24;
  top_substrate_lut4 #(16'hfff8) clipped_24_lut (clipped_24, {clipped_16[8:6], clipped_16[3]});
  wire [0:0] clipped_25;
  top_substrate_lut4 #(16'h7) clipped_25_lut (clipped_25, {clipped_16[8:6], clipped_16[4]});
  wire [0:0] clipped_26;
  top_substrate_lut4 #(16'hfff8) clipped_26_lut (clipped_26, clipped_16[8:5]);
  wire [9:0] scaled_27 = {9'h27, input_1[2]} - {~{1'h0, input_1[9:8], ~input_1[9],
      input_1[6:5], ~input_1[6:4]}, 1'h1};
  wire [0:0] scaled_28 = ~input_1[1];
  wire [13:0] scaled_29 = {2'h0, scaled_27[9:2], 1'h0, input_1[1:0], scaled_28} - {~{1'h0,
      input_1[11:10], ~input_1[11:10], input_1[7], ~input_1[8:7],
      input_1[4:3], scaled_27[1], ~input_1[3:2]}, 1'h1};
  wire [0:0] clipped_30;
  top_substrate_lut6 #(64'hffffffffffd00000) clipped_30_lut (clipped_30, {scaled_29[13:11], scaled_29[1], input_1[1:0]});
  wire [0:0] clipped_31;
  top_substrate_lut4 #(16'hffe0) clipped_31_lut (clipped_31, {scaled_29[13:11], scaled_29[2]});
  wire [0:0] clipped_32;
  top_substrate_lut4 #(16'hffe0) clipped_32_lut (clipped_32, {scaled_29[13:11], scaled_29[3]});
  wire [0:0] clipped_33;
  top_substrate_lut4 #(16'hffe0) clipped_33_lut (clipped_33, {scaled_29[13:11], scaled_29[4]});
  wire [0:0] clipped_34;
  top_substrate_lut4 #(16'hffe0) clipped_34_lut (clipped_34, {scaled_29[13:11], scaled_29[5]});
  wire [0:0] clipped_35;
  top_substrate_lut4 #(16'hffe0) clipped_35_lut (clipped_35, {scaled_29[13:11], scaled_29[6]});
  wire [0:0] clipped_36;
  top_substrate_lut4 #(16'hffe0) clipped_36_lut (clipped_36, {scaled_29[13:11], scaled_29[7]});
  wire [0:0] clipped_37;
  top_substrate_lut4 #(16'hffe0) clipped_37_lut (clipped_37, {scaled_29[13:11], scaled_29[8]});
  wire [0:0] clipped_38;
  top_substrate_lut4 #(16'h1f) clipped_38_lut (clipped_38, {scaled_29[13:11], scaled_29[9]});
  wire [0:0] clipped_39;
  top_substrate_lut4 #(16'hffe0) clipped_39_lut (clipped_39, scaled_29[13:10]);
  wire [9:0] scaled_40 = {9'h43, input_2[0]} - {~{1'h0, input_2[7], ~input_2[8], input_2[5:2],
      ~input_2[3:2]}, 1'h1};
  wire [10:0] scaled_41 = {2'h0, scaled_40[9:3], 1'h0, scaled_40[2]} - {~{1'h0, input_2[9:8],
      ~input_2[9], input_2[6], ~input_2[7:4], input_2[1]}, 1'h1};
  wire [0:0] clipped_42;
  top_substrate_lut4 #(16'hff70) clipped_42_lut (clipped_42, {scaled_41[10], scaled_40[1], input_2[1:0]});
  wire [0:0] clipped_43;
  top_substrate_lut2 #(4'he) clipped_43_lut (clipped_43, {scaled_41[10], scaled_41[1]});
  wire [0:0] clipped_44;
  top_substrate_lut2 #(4'he) clipped_44_lut (clipped_44, {scaled_41[10], scaled_41[2]});
  wire [0:0] clipped_45;
  top_substrate_lut2 #(4'he) clipped_45_lut (clipped_45, {scaled_41[10], scaled_41[3]});
  wire [0:0] clipped_46;
  top_substrate_lut2 #(4'he) clipped_46_lut (clipped_46, {scaled_41[10], scaled_41[4]});
  wire [0:0] clipped_47;
  top_substrate_lut2 #(4'he) clipped_47_lut (clipped_47, {scaled_41[10], scaled_41[5]});
  wire [0:0] clipped_48;
  top_substrate_lut2 #(4'he) clipped_48_lut (clipped_48, {scaled_41[10], scaled_41[6]});
  wire [0:0] clipped_49;
  top_substrate_lut2 #(4'he) clipped_49_lut (clipped_49, {scaled_41[10], scaled_41[7]});
  wire [0:0] clipped_50;
  top_substrate_lut2 #(4'he) clipped_50_lut (clipped_50, {scaled_41[10], scaled_41[8]});
  wire [0:0] clipped_51;
  top_substrate_lut2 #(4'he) clipped_51_lut (clipped_51, scaled_41[10:9]);
  wire [11:0] scaled_52 = {11'h323, input_3[2]} - {~{1'h0, input_3[9:8], input_3[9:3],
      input_3[0]}, 1'h1};
  wire [12:0] scaled_53 = {4'h0, scaled_52[8:2], 1'h0, input_3[1]} - {~{1'h0, scaled_52[11:9],
      input_3[7:1], scaled_52[1]}, 1'h1};
  wire [0:0] clipped_54;
  top_substrate_lut5 #(32'h4ff) clipped_54_lut (clipped_54, {scaled_53[12], scaled_53[2:1], input_3[1:0]});
  wire [0:0] clipped_55;
  top_substrate_lut2 #(4'h1) clipped_55_lut (clipped_55, {scaled_53[12], scaled_53[3]});
  wire [0:0] clipped_56;
  top_substrate_lut2 #(4'h1) clipped_56_lut (clipped_56, {scaled_53[12], scaled_53[4]});
  wire [0:0] clipped_57;
  top_substrate_lut2 #(4'he) clipped_57_lut (clipped_57, {scaled_53[12], scaled_53[5]});
  wire [0:0] clipped_58;
  top_substrate_lut2 #(4'h1) clipped_58_lut (clipped_58, {scaled_53[12], scaled_53[6]});
  wire [0:0] clipped_59;
  top_substrate_lut2 #(4'h1) clipped_59_lut (clipped_59, {scaled_53[12], scaled_53[7]});
  wire [0:0] clipped_60;
  top_substrate_lut2 #(4'h1) clipped_60_lut (clipped_60, {scaled_53[12], scaled_53[8]});
  wire [0:0] clipped_61;
  top_substrate_lut2 #(4'h1) clipped_61_lut (clipped_61, {scaled_53[12], scaled_53[9]});
  wire [0:0] clipped_62;
  top_substrate_lut2 #(4'h1) clipped_62_lut (clipped_62, {scaled_53[12], scaled_53[10]});
  wire [0:0] clipped_63;
  top_substrate_lut2 #(4'h1) clipped_63_lut (clipped_63, scaled_53[12:11]);
  wire [7:0] clipped_64 = {7'h15, input_4[3]} - {~{1'h0, input_4[9:4]}, 1'h1};
  wire [0:0] clipped_65;
  top_substrate_lut2 #(4'he) clipped_65_lut (clipped_65, {clipped_64[7], input_4[0]});
  wire [0:0] clipped_66;
  top_substrate_lut2 #(4'he) clipped_66_lut (clipped_66, {clipped_64[7], input_4[1]});
  wire [0:0] clipped_67;
  top_substrate_lut2 #(4'he) clipped_67_lut (clipped_67, {clipped_64[7], input_4[2]});
  wire [0:0] clipped_68;
  top_substrate_lut2 #(4'hd) clipped_68_lut (clipped_68, {clipped_64[7], input_4[3]});
  wire [0:0] clipped_69;
  top_substrate_lut2 #(4'he) clipped_69_lut (clipped_69, {clipped_64[7], clipped_64[1]});
  wire [0:0] clipped_70;
  top_substrate_lut2 #(4'he) clipped_70_lut (clipped_70, {clipped_64[7], clipped_64[2]});
  wire [0:0] clipped_71;
  top_substrate_lut2 #(4'he) clipped_71_lut (clipped_71, {clipped_64[7], clipped_64[3]});
  wire [0:0] clipped_72;
  top_substrate_lut2 #(4'he) clipped_72_lut (clipped_72, {clipped_64[7], clipped_64[4]});
  wire [0:0] clipped_73;
  top_substrate_lut2 #(4'he) clipped_73_lut (clipped_73, {clipped_64[7], clipped_64[5]});
  wire [0:0] clipped_74;
  top_substrate_lut2 #(4'he) clipped_74_lut (clipped_74, clipped_64[7:6]);
  wire [9:0] scaled_75 = {9'h93, input_5[1]} - {~{1'h0, input_5[8:6], ~input_5[8],
      input_5[4:3], ~input_5[5:4]}, 1'h1};
  wire [0:0] scaled_76 = ~input_5[3];
  wire [11:0] scaled_77 = {1'h0, scaled_75[9], 2'h0, scaled_75[6:2], 2'h0, scaled_76} - {~{1'h0,
      input_5[9], scaled_75[8:7], ~input_5[9], input_5[5], ~input_5[7:6],
      input_5[2], scaled_75[1], input_5[0]}, 1'h1};
  wire [0:0] clipped_78;
  top_substrate_lut5 #(32'hffff7f00) clipped_78_lut (clipped_78, {scaled_77[11], scaled_77[1], input_5[2:0]});
  wire [0:0] clipped_79;
  top_substrate_lut2 #(4'he) clipped_79_lut (clipped_79, {scaled_77[11], scaled_77[2]});
  wire [0:0] clipped_80;
  top_substrate_lut2 #(4'he) clipped_80_lut (clipped_80, {scaled_77[11], scaled_77[3]});
  wire [0:0] clipped_81;
  top_substrate_lut2 #(4'he) clipped_81_lut (clipped_81, {scaled_77[11], scaled_77[4]});
  wire [0:0] clipped_82;
  top_substrate_lut2 #(4'he) clipped_82_lut (clipped_82, {scaled_77[11], scaled_77[5]});
  wire [0:0] clipped_83;
  top_substrate_lut2 #(4'he) clipped_83_lut (clipped_83, {scaled_77[11], scaled_77[6]});
  wire [0:0] clipped_84;
  top_substrate_lut2 #(4'he) clipped_84_lut (clipped_84, {scaled_77[11], scaled_77[7]});
  wire [0:0] clipped_85;
  top_substrate_lut2 #(4'he) clipped_85_lut (clipped_85, {scaled_77[11], scaled_77[8]});
  wire [0:0] clipped_86;
  top_substrate_lut2 #(4'he) clipped_86_lut (clipped_86, {scaled_77[11], scaled_77[9]});
  wire [0:0] clipped_87;
  top_substrate_lut2 #(4'he) clipped_87_lut (clipped_87, scaled_77[11:10]);
  wire [10:0] scaled_88 = {10'h87, input_6[2]} - {~{1'h0, input_6[10:3], input_6[0]}, 1'h1};
  wire [13:0] scaled_89 = {2'h0, scaled_88[10:2], 2'h0, input_6[0]} - {~{1'h0, input_6[10:1],
      scaled_88[1], input_6[1]}, 1'h1};
  wire [0:0] clipped_90;
  top_substrate_lut5 #(32'hfffffd00) clipped_90_lut (clipped_90, {scaled_89[13], scaled_89[3:1], input_6[0]});
  wire [0:0] clipped_91;
  top_substrate_lut2 #(4'h1) clipped_91_lut (clipped_91, {scaled_89[13], scaled_89[4]});
  wire [0:0] clipped_92;
  top_substrate_lut2 #(4'he) clipped_92_lut (clipped_92, {scaled_89[13], scaled_89[5]});
  wire [0:0] clipped_93;
  top_substrate_lut2 #(4'he) clipped_93_lut (clipped_93, {scaled_89[13], scaled_89[6]});
  wire [0:0] clipped_94;
  top_substrate_lut2 #(4'he) clipped_94_lut (clipped_94, {scaled_89[13], scaled_89[7]});
  wire [0:0] clipped_95;
  top_substrate_lut2 #(4'he) clipped_95_lut (clipped_95, {scaled_89[13], scaled_89[8]});
  wire [0:0] clipped_96;
  top_substrate_lut2 #(4'he) clipped_96_lut (clipped_96, {scaled_89[13], scaled_89[9]});
  wire [0:0] clipped_97;
  top_substrate_lut2 #(4'h1) clipped_97_lut (clipped_97, {scaled_89[13], scaled_89[10]});
  wire [0:0] clipped_98;
  top_substrate_lut2 #(4'he) clipped_98_lut (clipped_98, {scaled_89[13], scaled_89[11]});
  wire [0:0] clipped_99;
  top_substrate_lut2 #(4'he) clipped_99_lut (clipped_99, scaled_89[13:12]);
  wire [9:0] scaled_100 = {9'hb, input_7[0]} - {~{1'h0, input_7[7:4], ~input_7[5], input_7[2],
      ~input_7[3:2]}, 1'h1};
  wire [0:0] scaled_101 = ~input_7[0];
  wire [12:0] scaled_102 = {2'h0, scaled_100[9:2], 2'h0, scaled_101} - {~{1'h0, input_7[9:8],
      ~input_7[9:6], input_7[3], ~input_7[4], input_7[1], scaled_100[1],
      ~input_7[1]}, 1'h1};
  wire [0:0] clipped_103;
  top_substrate_lut4 #(16'hffe0) clipped_103_lut (clipped_103, {scaled_102[12], scaled_102[2:1], input_7[0]});
  wire [0:0] clipped_104;
  top_substrate_lut2 #(4'he) clipped_104_lut (clipped_104, {scaled_102[12], scaled_102[3]});
  wire [0:0] clipped_105;
  top_substrate_lut2 #(4'he) clipped_105_lut (clipped_105, {scaled_102[12], scaled_102[4]});
  wire [0:0] clipped_106;
  top_substrate_lut2 #(4'he) clipped_106_lut (clipped_106, {scaled_102[12], scaled_102[5]});
  wire [0:0] clipped_107;
  top_substrate_lut2 #(4'he) clipped_107_lut (clipped_107, {scaled_102[12], scaled_102[6]});
  wire [0:0] clipped_108;
  top_substrate_lut2 #(4'he) clipped_108_lut (clipped_108, {scaled_102[12], scaled_102[7]});
  wire [0:0] clipped_109;
  top_substrate_lut2 #(4'he) clipped_109_lut (clipped_109, {scaled_102[12], scaled_102[8]});
  wire [0:0] clipped_110;
  top_substrate_lut2 #(4'he) clipped_110_lut (clipped_110, {scaled_102[12], scaled_102[9]});
  wire [0:0] clipped_111;
  top_substrate_lut2 #(4'he) clipped_111_lut (clipped_111, {scaled_102[12], scaled_102[10]});
  wire [0:0] clipped_112;
  top_substrate_lut2 #(4'he) clipped_112_lut (clipped_112, scaled_102[12:11]);
  wire [10:0] scaled_113 = {10'h87, input_8[2]} - {~{1'h0, input_8[10:3], input_8[0]}, 1'h1};
  wire [13:0] scaled_114 = {2'h0, scaled_113[10:2], 2'h0, input_8[0]} - {~{1'h0, input_8[10:1],
      scaled_113[1], input_8[1]}, 1'h1};
  wire [0:0] clipped_115;
  top_substrate_lut5 #(32'h2ff) clipped_115_lut (clipped_115, {scaled_114[13], scaled_114[3:1], input_8[0]});
  wire [0:0] clipped_116;
  top_substrate_lut2 #(4'h1) clipped_116_lut (clipped_116, {scaled_114[13], scaled_114[4]});
  wire [0:0] clipped_117;
  top_substrate_lut2 #(4'h1) clipped_117_lut (clipped_117, {scaled_114[13], scaled_114[5]});
  wire [0:0] clipped_118;
  top_substrate_lut2 #(4'he) clipped_118_lut (clipped_118, {scaled_114[13], scaled_114[6]});
  wire [0:0] clipped_119;
  top_substrate_lut2 #(4'he) clipped_119_lut (clipped_119, {scaled_114[13], scaled_114[7]});
  wire [0:0] clipped_120;
  top_substrate_lut2 #(4'he) clipped_120_lut (clipped_120, {scaled_114[13], scaled_114[8]});
  wire [0:0] clipped_121;
  top_substrate_lut2 #(4'h1) clipped_121_lut (clipped_121, {scaled_114[13], scaled_114[9]});
  wire [0:0] clipped_122;
  top_substrate_lut2 #(4'he) clipped_122_lut (clipped_122, {scaled_114[13], scaled_114[10]});
  wire [0:0] clipped_123;
  top_substrate_lut2 #(4'he) clipped_123_lut (clipped_123, {scaled_114[13], scaled_114[11]});
  wire [0:0] clipped_124;
  top_substrate_lut2 #(4'h1) clipped_124_lut (clipped_124, scaled_114[13:12]);
  wire [10:0] clipped_125 = {10'h29, input_9[0]} - {~{1'h0, input_9[9:1]}, 1'h1};
  wire [0:0] clipped_126;
  top_substrate_lut2 #(4'hd) clipped_126_lut (clipped_126, {clipped_125[10], input_9[0]});
  wire [0:0] clipped_127;
  top_substrate_lut2 #(4'he) clipped_127_lut (clipped_127, {clipped_125[10], clipped_125[1]});
  wire [0:0] clipped_128;
  top_substrate_lut2 #(4'he) clipped_128_lut (clipped_128, {clipped_125[10], clipped_125[2]});
  wire [0:0] clipped_129;
  top_substrate_lut2 #(4'he) clipped_129_lut (clipped_129, {clipped_125[10], clipped_125[3]});
  wire [0:0] clipped_130;
  top_substrate_lut2 #(4'he) clipped_130_lut (clipped_130, {clipped_125[10], clipped_125[4]});
  wire [0:0] clipped_131;
  top_substrate_lut2 #(4'he) clipped_131_lut (clipped_131, {clipped_125[10], clipped_125[5]});
  wire [0:0] clipped_132;
  top_substrate_lut2 #(4'h1) clipped_132_lut (clipped_132, {clipped_125[10], clipped_125[6]});
  wire [0:0] clipped_133;
  top_substrate_lut2 #(4'h1) clipped_133_lut (clipped_133, {clipped_125[10], clipped_125[7]});
  wire [0:0] clipped_134;
  top_substrate_lut2 #(4'h1) clipped_134_lut (clipped_134, {clipped_125[10], clipped_125[8]});
  wire [0:0] clipped_135;
  top_substrate_lut2 #(4'he) clipped_135_lut (clipped_135, clipped_125[10:9]);
  wire [8:0] clipped_136 = {8'he, input_10[2]} - {~{1'h0, input_10[9:3]}, 1'h1};
  wire [0:0] clipped_137;
  top_substrate_lut2 #(4'he) clipped_137_lut (clipped_137, {clipped_136[8], input_10[0]});
  wire [0:0] clipped_138;
  top_substrate_lut2 #(4'he) clipped_138_lut (clipped_138, {clipped_136[8], input_10[1]});
  wire [0:0] clipped_139;
  top_substrate_lut2 #(4'hd) clipped_139_lut (clipped_139, {clipped_136[8], input_10[2]});
  wire [0:0] clipped_140;
  top_substrate_lut2 #(4'he) clipped_140_lut (clipped_140, {clipped_136[8], clipped_136[1]});
  wire [0:0] clipped_141;
  top_substrate_lut2 #(4'he) clipped_141_lut (clipped_141, {clipped_136[8], clipped_136[2]});
  wire [0:0] clipped_142;
  top_substrate_lut2 #(4'he) clipped_142_lut (clipped_142, {clipped_136[8], clipped_136[3]});
  wire [0:0] clipped_143;
  top_substrate_lut2 #(4'he) clipped_143_lut (clipped_143, {clipped_136[8], clipped_136[4]});
  wire [0:0] clipped_144;
  top_substrate_lut2 #(4'he) clipped_144_lut (clipped_144, {clipped_136[8], clipped_136[5]});
  wire [0:0] clipped_145;
  top_substrate_lut2 #(4'he) clipped_145_lut (clipped_145, {clipped_136[8], clipped_136[6]});
  wire [0:0] clipped_146;
  top_substrate_lut2 #(4'he) clipped_146_lut (clipped_146, clipped_136[8:7]);
  wire [11:0] scaled_147 = {11'h2dd, input_11[0]} - {~{1'h0, input_11[9:8], ~input_11[9:8],
      input_11[5], ~input_11[6:4], input_11[1], ~input_11[2]}, 1'h1};
  wire [0:0] scaled_148 = ~input_11[3];
  wire [11:0] scaled_149 = {1'h0, scaled_147[11], 1'h0, scaled_147[9:3], 1'h0, scaled_148} -
      {~{1'h0, input_11[10], scaled_147[10], ~input_11[10], input_11[7:6],
      ~input_11[7], input_11[4:2], scaled_147[2]}, 1'h1};
  wire [0:0] clipped_150;
  top_substrate_lut4 #(16'hff70) clipped_150_lut (clipped_150, {scaled_149[11], scaled_147[1], input_11[1:0]});
  wire [0:0] clipped_151;
  top_substrate_lut2 #(4'he) clipped_151_lut (clipped_151, {scaled_149[11], scaled_149[1]});
  wire [0:0] clipped_152;
  top_substrate_lut2 #(4'he) clipped_152_lut (clipped_152, {scaled_149[11], scaled_149[2]});
  wire [0:0] clipped_153;
  top_substrate_lut2 #(4'h1) clipped_153_lut (clipped_153, {scaled_149[11], scaled_149[3]});
  wire [0:0] clipped_154;
  top_substrate_lut2 #(4'he) clipped_154_lut (clipped_154, {scaled_149[11], scaled_149[4]});
  wire [0:0] clipped_155;
  top_substrate_lut2 #(4'he) clipped_155_lut (clipped_155, {scaled_149[11], scaled_149[5]});
  wire [0:0] clipped_156;
  top_substrate_lut2 #(4'he) clipped_156_lut (clipped_156, {scaled_149[11], scaled_149[6]});
  wire [0:0] clipped_157;
  top_substrate_lut2 #(4'he) clipped_157_lut (clipped_157, {scaled_149[11], scaled_149[7]});
  wire [0:0] clipped_158;
  top_substrate_lut2 #(4'he) clipped_158_lut (clipped_158, {scaled_149[11], scaled_149[8]});
  wire [0:0] clipped_159;
  top_substrate_lut2 #(4'he) clipped_159_lut (clipped_159, {scaled_149[11], scaled_149[9]});
  wire [9:0] scaled_160 = {9'hb9, input_12[2]} - {~{1'h0, input_12[9:8], ~input_12[10:8],
      input_12[4:3], ~input_12[5]}, 1'h1};
  wire [0:0] scaled_161 = ~input_12[0];
  wire [14:0] scaled_162 = {1'h0, scaled_160[9], 2'h0, scaled_160[6:2], 1'h0, input_12[1:0],
      2'h0, scaled_161} - {~{1'h0, input_12[10], scaled_160[8:7],
      input_12[7:5], ~input_12[7:6], scaled_160[1], ~input_12[4:1]}, 1'h1};
  wire [0:0] clipped_163;
  top_substrate_lut6 #(64'hfffffffffe000000) clipped_163_lut (clipped_163, {scaled_162[14:13], scaled_162[3:1], input_12[0]});
  wire [0:0] clipped_164;
  top_substrate_lut3 #(8'h7) clipped_164_lut (clipped_164, {scaled_162[14:13], scaled_162[4]});
  wire [0:0] clipped_165;
  top_substrate_lut3 #(8'h7) clipped_165_lut (clipped_165, {scaled_162[14:13], scaled_162[5]});
  wire [0:0] clipped_166;
  top_substrate_lut3 #(8'h7) clipped_166_lut (clipped_166, {scaled_162[14:13], scaled_162[6]});
  wire [0:0] clipped_167;
  top_substrate_lut3 #(8'h7) clipped_167_lut (clipped_167, {scaled_162[14:13], scaled_162[7]});
  wire [0:0] clipped_168;
  top_substrate_lut3 #(8'h7) clipped_168_lut (clipped_168, {scaled_162[14:13], scaled_162[8]});
  wire [0:0] clipped_169;
  top_substrate_lut3 #(8'h7) clipped_169_lut (clipped_169, {scaled_162[14:13], scaled_162[9]});
  wire [0:0] clipped_170;
  top_substrate_lut3 #(8'h7) clipped_170_lut (clipped_170, {scaled_162[14:13], scaled_162[10]});
  wire [0:0] clipped_171;
  top_substrate_lut3 #(8'h7) clipped_171_lut (clipped_171, {scaled_162[14:13], scaled_162[11]});
  wire [0:0] clipped_172;
  top_substrate_lut3 #(8'h7) clipped_172_lut (clipped_172, scaled_162[14:12]);
  wire [8:0] scaled_173 = {8'h59, input_13[0]} - {~{1'h0, ~input_13[9], input_13[5],
      ~input_13[7:6], input_13[2:1], ~input_13[3]}, 1'h1};
  wire [0:0] scaled_174 = ~input_13[1];
  wire [12:0] scaled_175 = {3'h0, scaled_173[8:2], 2'h0, scaled_174} - {~{1'h0, input_13[9:6],
      ~input_13[8], input_13[4:3], ~input_13[5:4], scaled_173[1],
      ~input_13[2]}, 1'h1};
  wire [0:0] clipped_176;
  top_substrate_lut5 #(32'hfffffd00) clipped_176_lut (clipped_176, {scaled_175[12], scaled_175[2:1], input_13[1:0]});
  wire [0:0] clipped_177;
  top_substrate_lut2 #(4'he) clipped_177_lut (clipped_177, {scaled_175[12], scaled_175[3]});
  wire [0:0] clipped_178;
  top_substrate_lut2 #(4'h1) clipped_178_lut (clipped_178, {scaled_175[12], scaled_175[4]});
  wire [0:0] clipped_179;
  top_substrate_lut2 #(4'he) clipped_179_lut (clipped_179, {scaled_175[12], scaled_175[5]});
  wire [0:0] clipped_180;
  top_substrate_lut2 #(4'h1) clipped_180_lut (clipped_180, {scaled_175[12], scaled_175[6]});
  wire [0:0] clipped_181;
  top_substrate_lut2 #(4'h1) clipped_181_lut (clipped_181, {scaled_175[12], scaled_175[7]});
  wire [0:0] clipped_182;
  top_substrate_lut2 #(4'h1) clipped_182_lut (clipped_182, {scaled_175[12], scaled_175[8]});
  wire [0:0] clipped_183;
  top_substrate_lut2 #(4'h1) clipped_183_lut (clipped_183, {scaled_175[12], scaled_175[9]});
  wire [0:0] clipped_184;
  top_substrate_lut2 #(4'he) clipped_184_lut (clipped_184, {scaled_175[12], scaled_175[10]});
  wire [0:0] clipped_185;
  top_substrate_lut2 #(4'he) clipped_185_lut (clipped_185, scaled_175[12:11]);
  wire [8:0] scaled_186 = {8'h29, input_14[1]} - {~{1'h0, input_14[7], ~input_14[8],
      input_14[5], ~input_14[6], input_14[3:2], ~input_14[3]}, 1'h1};
  wire [0:0] scaled_187 = ~input_14[0];
  wire [12:0] scaled_188 = {2'h0, scaled_186[8:2], 1'h0, input_14[0], 1'h0, scaled_187} -
      {~{1'h0, input_14[9:8], ~input_14[9], input_14[6], ~input_14[7],
      input_14[4], ~input_14[5:4], scaled_186[1], ~input_14[2:1]}, 1'h1};
  wire [0:0] clipped_189;
  top_substrate_lut4 #(16'hffe0) clipped_189_lut (clipped_189, {scaled_188[12], scaled_188[2:1], input_14[0]});
  wire [0:0] clipped_190;
  top_substrate_lut2 #(4'he) clipped_190_lut (clipped_190, {scaled_188[12], scaled_188[3]});
  wire [0:0] clipped_191;
  top_substrate_lut2 #(4'he) clipped_191_lut (clipped_191, {scaled_188[12], scaled_188[4]});
  wire [0:0] clipped_192;
  top_substrate_lut2 #(4'he) clipped_192_lut (clipped_192, {scaled_188[12], scaled_188[5]});
  wire [0:0] clipped_193;
  top_substrate_lut2 #(4'he) clipped_193_lut (clipped_193, {scaled_188[12], scaled_188[6]});
  wire [0:0] clipped_194;
  top_substrate_lut2 #(4'he) clipped_194_lut (clipped_194, {scaled_188[12], scaled_188[7]});
  wire [0:0] clipped_195;
  top_substrate_lut2 #(4'he) clipped_195_lut (clipped_195, {scaled_188[12], scaled_188[8]});
  wire [0:0] clipped_196;
  top_substrate_lut2 #(4'he) clipped_196_lut (clipped_196, {scaled_188[12], scaled_188[9]});
  wire [0:0] clipped_197;
  top_substrate_lut2 #(4'he) clipped_197_lut (clipped_197, {scaled_188[12], scaled_188[10]});
  wire [0:0] clipped_198;
  top_substrate_lut2 #(4'he) clipped_198_lut (clipped_198, scaled_188[12:11]);
  wire [8:0] scaled_199 = {2'h1, input_15[7:3], 1'h1, input_15[2]} - {~{input_15[7],
      ~input_15[6:0]}, 1'h1};
  wire [8:0] clipped_200 = {8'h58, scaled_199[1]} - {~{1'h1, scaled_199[8:2]}, 1'h1};
  wire [0:0] clipped_201;
  top_substrate_lut2 #(4'hd) clipped_201_lut (clipped_201, {clipped_200[8], input_15[0]});
  wire [0:0] clipped_202;
  top_substrate_lut2 #(4'hd) clipped_202_lut (clipped_202, {clipped_200[8], input_15[1]});
  wire [0:0] clipped_203;
  top_substrate_lut2 #(4'he) clipped_203_lut (clipped_203, {clipped_200[8], scaled_199[1]});
  wire [0:0] clipped_204;
  top_substrate_lut2 #(4'hd) clipped_204_lut (clipped_204, {clipped_200[8], clipped_200[1]});
  wire [0:0] clipped_205;
  top_substrate_lut2 #(4'hd) clipped_205_lut (clipped_205, {clipped_200[8], clipped_200[2]});
  wire [0:0] clipped_206;
  top_substrate_lut2 #(4'hd) clipped_206_lut (clipped_206, {clipped_200[8], clipped_200[3]});
  wire [0:0] clipped_207;
  top_substrate_lut2 #(4'hd) clipped_207_lut (clipped_207, {clipped_200[8], clipped_200[4]});
  wire [0:0] clipped_208;
  top_substrate_lut2 #(4'hd) clipped_208_lut (clipped_208, {clipped_200[8], clipped_200[5]});
  wire [0:0] clipped_209;
  top_substrate_lut2 #(4'hd) clipped_209_lut (clipped_209, {clipped_200[8], clipped_200[6]});
  wire [11:0] mixed_210 = {1'h0, clipped_51, clipped_50, clipped_49, clipped_48, clipped_47,
      clipped_46, clipped_45, clipped_44, clipped_43, 1'h0, clipped_42} -
      {~{1'h1, clipped_63, clipped_62, clipped_61, clipped_60, clipped_59,
      clipped_58, ~clipped_57, clipped_56, clipped_55, clipped_54}, 1'h1};
  wire [11:0] mixed_211 = {1'h0, clipped_135, clipped_145, clipped_144, clipped_143,
      clipped_131, clipped_130, clipped_129, clipped_128, clipped_127, 1'h0,
      clipped_126} - {~{1'h1, clipped_146, ~clipped_134, ~clipped_133,
      ~clipped_132, clipped_142, clipped_141, clipped_140, clipped_139,
      clipped_138, clipped_137}, 1'h1};
  wire [11:0] mixed_212 = {1'h0, clipped_159, clipped_158, clipped_157, clipped_156,
      clipped_155, clipped_154, clipped_166, clipped_152, clipped_151, 1'h0,
      clipped_150} - {~{1'h0, clipped_172, clipped_171, clipped_170,
      clipped_169, clipped_168, clipped_167, ~clipped_153, clipped_165,
      clipped_164, ~clipped_163}, 1'h1};
  wire [11:0] mixed_213 = {2'h0, clipped_74, clipped_73, clipped_72, clipped_71, clipped_70,
      clipped_69, clipped_80, clipped_67, 1'h0, clipped_66} - {~{1'h0,
      clipped_87, clipped_86, clipped_85, clipped_84, clipped_83,
      clipped_82, clipped_81, clipped_68, clipped_79, clipped_78}, 1'h1};
  wire [11:0] mixed_214 = {1'h0, clipped_39, clipped_50, clipped_37, clipped_36, clipped_35,
      clipped_34, clipped_33, clipped_32, clipped_31, 1'h0, clipped_30} -
      {~{1'h0, clipped_51, ~clipped_38, clipped_49, clipped_48, clipped_47,
      clipped_46, clipped_45, clipped_44, clipped_43, clipped_42}, 1'h1};
  wire [0:0] mixed_215 = ~clipped_54;
  wire [11:0] mixed_216 = {1'h0, clipped_74, clipped_73, clipped_72, clipped_71, clipped_70,
      clipped_69, clipped_57, clipped_67, clipped_66, 1'h0, mixed_215} -
      {~{1'h0, ~clipped_63, ~clipped_62, ~clipped_61, ~clipped_60,
      ~clipped_59, ~clipped_58, clipped_68, ~clipped_56, ~clipped_55,
      clipped_65}, 1'h1};
  wire [11:0] mixed_218 = {2'h0, clipped_198, clipped_197, clipped_196, clipped_195,
      clipped_194, clipped_193, clipped_192, clipped_191, 1'h0, clipped_190}
      - {~{1'h0, clipped_209, clipped_208, clipped_207, clipped_206,
      clipped_205, clipped_204, clipped_203, clipped_202, clipped_201,
      clipped_200[8]}, 1'h1};
  wire [0:0] mixed_219 = ~clipped_137;
  wire [7:0] mixed_220 = {7'h24, mixed_219} - {~{1'h0, clipped_19, ~clipped_18, clipped_17,
      ~clipped_140, ~clipped_139, ~clipped_138}, 1'h1};
  wire [0:0] mixed_221_s3;
  top_substrate_lut4 #(16'h6996) mixed_221_s3_lut (mixed_221_s3, {mixed_220[7], clipped_183, clipped_144, clipped_20});
  wire [0:0] mixed_221_s4;
  top_substrate_lut6 #(64'h39c69c63c639639c) mixed_221_s4_lut (mixed_221_s4, {clipped_184, clipped_183, clipped_145, clipped_144, clipped_21,
      clipped_20});
  wire [0:0] mixed_221_s5;
  top_substrate_lut6 #(64'hf0783c1e783c1e0f) mixed_221_s5_lut (mixed_221_s5, {clipped_183, clipped_145, clipped_144, clipped_22, clipped_21,
      clipped_20});
  wire [7:0] mixed_221 = {1'h0, clipped_22, clipped_184, mixed_220[7:5], 1'h0, mixed_220[4]} -
      {~{1'h0, (mixed_221_s5 ^ clipped_22), (mixed_221_s4 ^ clipped_184),
      (mixed_221_s3 ^ mixed_220[7]), ~clipped_143, ~clipped_142,
      ~clipped_141}, 1'h1};
  wire [0:0] mixed_228_s5;
  top_substrate_lut4 #(16'h9669) mixed_228_s5_lut (mixed_228_s5, {clipped_72, clipped_70, clipped_67, clipped_23});
  wire [0:0] mixed_228_s6;
  top_substrate_lut6 #(64'h36c96c93c936936c) mixed_228_s6_lut (mixed_228_s6, {clipped_73, clipped_72, clipped_71, clipped_70, clipped_24,
      clipped_23});
  wire [0:0] mixed_228_s7;
  top_substrate_lut6 #(64'hf0e1e1c3c387870f) mixed_228_s7_lut (mixed_228_s7, {clipped_73, clipped_72, clipped_70, clipped_25, clipped_24,
      clipped_23});
  wire [11:0] mixed_228 = {3'h3, clipped_25, ~clipped_71, clipped_67, 5'h1c, clipped_18} -
      {~{1'h0, ~clipped_74, ~clipped_26, (mixed_228_s7 ^ clipped_25),
      (mixed_228_s6 ^ ~clipped_71), (mixed_228_s5 ^ clipped_67),
      ~clipped_22, ~clipped_21, ~clipped_20, ~clipped_19, ~clipped_67},
      1'h1};
  wire [0:0] mixed_229 = ~clipped_17;
  wire [0:0] mixed_230_s2;
  top_substrate_lut4 #(16'h9669) mixed_230_s2_lut (mixed_230_s2, {mixed_228[2], clipped_68, clipped_66, clipped_33});
  wire [0:0] mixed_230_s3;
  top_substrate_lut6 #(64'he1871e781e78e187) mixed_230_s3_lut (mixed_230_s3, {mixed_228[3], clipped_69, clipped_68, clipped_67, clipped_66,
      clipped_33});
  wire [0:0] mixed_230_s4;
  top_substrate_lut6 #(64'hfef8e08001071f7f) mixed_230_s4_lut (mixed_230_s4, {mixed_228[4], clipped_69, clipped_68, clipped_67, clipped_66,
      clipped_33});
  wire [0:0] mixed_230_s5;
  top_substrate_lut5 #(32'h69969669) mixed_230_s5_lut (mixed_230_s5, {mixed_228[5], clipped_71, clipped_69, clipped_66, clipped_36});
  wire [0:0] mixed_230_s6;
  top_substrate_lut6 #(64'h9c39396363c6c69c) mixed_230_s6_lut (mixed_230_s6, {mixed_228[6], clipped_71, clipped_69, clipped_66, clipped_37,
      clipped_36});
  wire [0:0] mixed_230_s7;
  top_substrate_lut6 #(64'hefcece8c10313173) mixed_230_s7_lut (mixed_230_s7, {mixed_228[7], clipped_71, clipped_69, clipped_66, clipped_37,
      clipped_36});
  wire [0:0] mixed_230_s8;
  top_substrate_lut4 #(16'h6996) mixed_230_s8_lut (mixed_230_s8, {mixed_228[8], clipped_74, clipped_72, clipped_69});
  wire [0:0] mixed_230_s9;
  top_substrate_lut6 #(64'h39c69c63c639639c) mixed_230_s9_lut (mixed_230_s9, {mixed_228[9], clipped_74, clipped_73, clipped_72, clipped_70,
      clipped_69});
  wire [0:0] mixed_230_s10;
  top_substrate_lut6 #(64'hf731731008ce8cef) mixed_230_s10_lut (mixed_230_s10, {mixed_228[10], clipped_74, clipped_73, clipped_72, clipped_70,
      clipped_69});
  wire [12:0] mixed_230 = {1'h0, mixed_228[10:2], 2'h0, mixed_229} - {~{1'h0, (mixed_230_s10 ^
      mixed_228[10]), (mixed_230_s9 ^ mixed_228[9]), (mixed_230_s8 ^
      mixed_228[8]), (mixed_230_s7 ^ mixed_228[7]), (mixed_230_s6 ^
      mixed_228[6]), (mixed_230_s5 ^ mixed_228[5]), (mixed_230_s4 ^
      mixed_228[4]), (mixed_230_s3 ^ mixed_228[3]), (mixed_230_s2 ^
      mixed_228[2]), mixed_228[1], ~clipped_66}, 1'h1};
  wire [0:0] mixed_231 = ~clipped_65;
  wire [10:0] mixed_247 = {10'h124, mixed_229} - {~{1'h0, ~clipped_26, clipped_25, ~clipped_24,
      ~clipped_23, ~clipped_22, ~clipped_21, ~clipped_20, ~clipped_19,
      clipped_18}, 1'h1};
  wire [3:0] mixed_248 = {3'h3, mixed_247[10]} - {~{1'h0, ~clipped_97, clipped_96}, 1'h1};
  wire [0:0] mixed_257 = ~clipped_30;
  wire [0:0] mixed_258_s2;
  top_substrate_lut4 #(16'h9669) mixed_258_s2_lut (mixed_258_s2, {clipped_92, clipped_55, clipped_44, clipped_32});
  wire [0:0] mixed_258_s3;
  top_substrate_lut6 #(64'hc639639c39c69c63) mixed_258_s3_lut (mixed_258_s3, {clipped_56, clipped_55, clipped_45, clipped_44, clipped_33,
      clipped_32});
  wire [0:0] mixed_258_s4;
  top_substrate_lut6 #(64'hf0783c1e783c1e0f) mixed_258_s4_lut (mixed_258_s4, {clipped_55, clipped_45, clipped_44, clipped_34, clipped_33,
      clipped_32});
  wire [0:0] mixed_258_s5;
  top_substrate_lut4 #(16'h9669) mixed_258_s5_lut (mixed_258_s5, {clipped_95, clipped_58, clipped_47, clipped_35});
  wire [0:0] mixed_258_s6;
  top_substrate_lut6 #(64'hc639639c39c69c63) mixed_258_s6_lut (mixed_258_s6, {clipped_59, clipped_58, clipped_48, clipped_47, clipped_36,
      clipped_35});
  wire [0:0] mixed_258_s7;
  top_substrate_lut6 #(64'hf0783c1e783c1e0f) mixed_258_s7_lut (mixed_258_s7, {clipped_58, clipped_48, clipped_47, clipped_37, clipped_36,
      clipped_35});
  wire [0:0] mixed_258_s8;
  top_substrate_lut4 #(16'h6996) mixed_258_s8_lut (mixed_258_s8, {clipped_98, clipped_61, clipped_50, clipped_38});
  wire [0:0] mixed_258_s9;
  top_substrate_lut6 #(64'hc936936c36c96c93) mixed_258_s9_lut (mixed_258_s9, {clipped_62, clipped_61, clipped_51, clipped_50, clipped_39,
      clipped_38});
  wire [0:0] mixed_258_s10;
  top_substrate_lut6 #(64'h4cd4cdffb32b320) mixed_258_s10_lut (mixed_258_s10, {clipped_63, clipped_61, clipped_51, clipped_50, clipped_39,
      clipped_38});
  wire [12:0] mixed_258 = {1'h0, clipped_63, clipped_62, clipped_98, ~clipped_37, clipped_59,
      clipped_95, ~clipped_34, clipped_56, clipped_92, 2'h3, mixed_257} -
      {~{1'h0, (mixed_258_s10 ^ clipped_63), (mixed_258_s9 ^ clipped_62),
      (mixed_258_s8 ^ clipped_98), (mixed_258_s7 ^ ~clipped_37),
      (mixed_258_s6 ^ clipped_59), (mixed_258_s5 ^ clipped_95),
      (mixed_258_s4 ^ ~clipped_34), (mixed_258_s3 ^ clipped_56),
      (mixed_258_s2 ^ clipped_92), ~clipped_31, clipped_42}, 1'h1};
  wire [0:0] mixed_259_s3;
  top_substrate_lut4 #(16'h9669) mixed_259_s3_lut (mixed_259_s3, {clipped_104, clipped_94, clipped_57, clipped_46});
  wire [0:0] mixed_259_s4;
  top_substrate_lut4 #(16'h4db2) mixed_259_s4_lut (mixed_259_s4, {clipped_105, clipped_94, clipped_57, clipped_46});
  wire [0:0] mixed_259_s6;
  top_substrate_lut4 #(16'h9669) mixed_259_s6_lut (mixed_259_s6, {clipped_107, clipped_97, clipped_60, clipped_49});
  wire [0:0] mixed_259_s7;
  top_substrate_lut4 #(16'h718e) mixed_259_s7_lut (mixed_259_s7, {clipped_108, clipped_97, clipped_60, clipped_49});
  wire [10:0] mixed_259 = {2'h0, clipped_108, clipped_107, 1'h0, clipped_105, clipped_104, 3'h0,
      clipped_43} - {~{1'h0, clipped_99, (mixed_259_s7 ^ clipped_108),
      (mixed_259_s6 ^ clipped_107), clipped_96, (mixed_259_s4 ^
      clipped_105), (mixed_259_s3 ^ clipped_104), clipped_93, 1'h0,
      clipped_54}, 1'h1};
  wire [0:0] mixed_273 = ~clipped_42;
  wire [0:0] mixed_274_s1;
  top_substrate_lut4 #(16'h9669) mixed_274_s1_lut (mixed_274_s1, {clipped_105, clipped_103, clipped_92, clipped_43});
  wire [0:0] mixed_274_s2;
  top_substrate_lut6 #(64'hc639639c39c69c63) mixed_274_s2_lut (mixed_274_s2, {clipped_106, clipped_105, clipped_93, clipped_92, clipped_44,
      clipped_43});
  wire [0:0] mixed_274_s3;
  top_substrate_lut6 #(64'hf0783c1e783c1e0f) mixed_274_s3_lut (mixed_274_s3, {clipped_105, clipped_93, clipped_92, clipped_45, clipped_44,
      clipped_43});
  wire [0:0] mixed_274_s4;
  top_substrate_lut4 #(16'h9669) mixed_274_s4_lut (mixed_274_s4, {clipped_108, clipped_106, clipped_95, clipped_46});
  wire [0:0] mixed_274_s5;
  top_substrate_lut6 #(64'hc639639c39c69c63) mixed_274_s5_lut (mixed_274_s5, {clipped_109, clipped_108, clipped_96, clipped_95, clipped_47,
      clipped_46});
  wire [0:0] mixed_274_s6;
  top_substrate_lut6 #(64'hf0783c1e783c1e0f) mixed_274_s6_lut (mixed_274_s6, {clipped_108, clipped_96, clipped_95, clipped_48, clipped_47,
      clipped_46});
  wire [0:0] mixed_274_s7;
  top_substrate_lut4 #(16'h9669) mixed_274_s7_lut (mixed_274_s7, {clipped_111, clipped_109, clipped_98, clipped_49});
  wire [0:0] mixed_274_s8;
  top_substrate_lut6 #(64'hc639639c39c69c63) mixed_274_s8_lut (mixed_274_s8, {clipped_112, clipped_111, clipped_99, clipped_98, clipped_50,
      clipped_49});
  wire [0:0] mixed_274_s9;
  top_substrate_lut6 #(64'hf0783c1e783c1e0f) mixed_274_s9_lut (mixed_274_s9, {clipped_111, clipped_99, clipped_98, clipped_51, clipped_50,
      clipped_49});
  wire [13:0] mixed_274 = {3'h3, ~clipped_51, clipped_112, clipped_109, ~clipped_48,
      clipped_109, clipped_106, ~clipped_45, clipped_106, clipped_103, 1'h1,
      mixed_273} - {~{1'h0, ~clipped_124, clipped_112, (mixed_274_s9 ^
      ~clipped_51), (mixed_274_s8 ^ clipped_112), (mixed_274_s7 ^
      clipped_109), (mixed_274_s6 ^ ~clipped_48), (mixed_274_s5 ^
      clipped_109), (mixed_274_s4 ^ clipped_106), (mixed_274_s3 ^
      ~clipped_45), (mixed_274_s2 ^ clipped_106), (mixed_274_s1 ^
      clipped_103), ~clipped_91}, 1'h1};
  wire [0:0] mixed_275_s3;
  top_substrate_lut4 #(16'h9669) mixed_275_s3_lut (mixed_275_s3, {clipped_119, clipped_110, clipped_108, clipped_97});
  wire [0:0] mixed_275_s4;
  top_substrate_lut4 #(16'h2bd4) mixed_275_s4_lut (mixed_275_s4, {clipped_120, clipped_110, clipped_108, clipped_97});
  wire [8:0] mixed_275 = {3'h2, clipped_120, clipped_119, 2'h1, clipped_105, clipped_94} -
      {~{1'h0, clipped_111, clipped_110, (mixed_275_s4 ^ clipped_120),
      (mixed_275_s3 ^ clipped_119), clipped_107, ~clipped_117, clipped_107},
      1'h1};
  wire [8:0] mixed_281 = {8'h70, clipped_127} - {~{1'h0, ~clipped_134, ~clipped_133,
      ~clipped_132, clipped_131, clipped_130, clipped_129, clipped_128},
      1'h1};
  wire [11:0] mixed_282 = {1'h0, mixed_281[8], 2'h0, mixed_281[5:1], clipped_119, 1'h0,
      clipped_118} - {~{1'h1, clipped_135, mixed_281[7:6], ~clipped_124,
      clipped_123, clipped_122, ~clipped_121, clipped_120, ~clipped_127,
      clipped_126}, 1'h1};
  wire [0:0] products_283;
  top_substrate_lut6 #(64'hffffff7f00000000) products_283_lut (products_283, {mixed_282[3:1], clipped_117, clipped_116, clipped_115});
  wire [0:0] mixed_285 = ~clipped_138;
  wire [4:0] mixed_286 = {4'h5, mixed_285} - {~{1'h0, ~clipped_141, ~clipped_140,
      ~clipped_139}, 1'h1};
  wire [0:0] mixed_287_s3;
  top_substrate_lut4 #(16'h9669) mixed_287_s3_lut (mixed_287_s3, {mixed_286[4], mixed_211[4], clipped_142, clipped_120});
  wire [0:0] mixed_287_s4;
  top_substrate_lut6 #(64'hc936936c36c96c93) mixed_287_s4_lut (mixed_287_s4, {mixed_211[5:4], clipped_143, clipped_142, clipped_121, clipped_120});
  wire [0:0] mixed_287_s5;
  top_substrate_lut6 #(64'h1fe07f81fe07f80) mixed_287_s5_lut (mixed_287_s5, {mixed_211[5:4], clipped_144, clipped_143, clipped_142, clipped_120});
  wire [11:0] mixed_287 = {5'hc, ~clipped_144, clipped_121, mixed_286[4], 3'h0, mixed_286[1]} -
      {~{1'h0, ~mixed_211[10:9], ~clipped_146, ~clipped_145, (mixed_287_s5 ^
      ~clipped_144), (mixed_287_s4 ^ clipped_121), (mixed_287_s3 ^
      mixed_286[4]), mixed_286[3:2], clipped_117}, 1'h1};
  wire [0:0] mixed_301 = ~clipped_176;
  wire [11:0] mixed_302 = {11'h383, mixed_301} - {~{1'h0, ~clipped_185, ~clipped_184,
      clipped_183, clipped_182, clipped_181, clipped_180, ~clipped_179,
      clipped_178, ~clipped_177, clipped_189}, 1'h1};
  wire [0:0] mixed_319 = ~clipped_18;
  wire [8:0] mixed_320 = {8'h60, mixed_319} - {~{1'h0, ~clipped_25, clipped_24, clipped_23,
      clipped_22, clipped_21, clipped_20, clipped_19}, 1'h1};
  wire [12:0] mixed_321 = {1'h0, mixed_320[8], 1'h0, mixed_320[6:1], clipped_18, clipped_17,
      1'h0, mixed_257} - {~{1'h1, clipped_26, mixed_320[7], ~clipped_39,
      clipped_38, ~clipped_37, ~clipped_36, ~clipped_35, ~clipped_34,
      ~clipped_33, ~clipped_32, ~clipped_31}, 1'h1};
  wire [9:0] mixed_324 = {9'h81, clipped_31} - {~{1'h0, ~clipped_38, clipped_37, clipped_36,
      clipped_35, clipped_34, clipped_33, clipped_32, clipped_44}, 1'h1};
  wire [8:0] mixed_328 = {8'h60, clipped_66} - {~{1'h0, clipped_73, clipped_72, clipped_71,
      clipped_70, clipped_69, clipped_68, clipped_67}, 1'h1};
  wire [0:0] mixed_329_s3;
  top_substrate_lut3 #(8'h69) mixed_329_s3_lut (mixed_329_s3, {mixed_328[2], clipped_83, clipped_81});
  wire [0:0] mixed_329_s4;
  top_substrate_lut6 #(64'hc639639c39c69c63) mixed_329_s4_lut (mixed_329_s4, {mixed_328[3:2], clipped_84, clipped_83, clipped_82, clipped_81});
  wire [0:0] mixed_329_s5;
  top_substrate_lut6 #(64'h8ce8ceff7317310) mixed_329_s5_lut (mixed_329_s5, {mixed_328[4], mixed_328[2], clipped_84, clipped_83, clipped_82,
      clipped_81});
  wire [0:0] mixed_329_s6;
  top_substrate_lut3 #(8'h69) mixed_329_s6_lut (mixed_329_s6, {mixed_328[5], clipped_86, clipped_84});
  wire [0:0] mixed_329_s7;
  top_substrate_lut6 #(64'hc639639c39c69c63) mixed_329_s7_lut (mixed_329_s7, {mixed_328[6:5], clipped_87, clipped_86, clipped_85, clipped_84});
  wire [0:0] mixed_329_s8;
  top_substrate_lut6 #(64'h8ce8ceff7317310) mixed_329_s8_lut (mixed_329_s8, {mixed_328[7], mixed_328[5], clipped_87, clipped_86, clipped_85,
      clipped_84});
  wire [11:0] mixed_329 = {1'h0, mixed_328[8:6], 1'h0, mixed_328[4:3], 1'h0, mixed_328[1],
      clipped_81, 1'h0, clipped_65} - {~{1'h0, clipped_74, (mixed_329_s8 ^
      mixed_328[7]), (mixed_329_s7 ^ mixed_328[6]), (mixed_329_s6 ^ 1'h0),
      (mixed_329_s5 ^ mixed_328[4]), (mixed_329_s4 ^ mixed_328[3]),
      (mixed_329_s3 ^ 1'h0), clipped_82, ~clipped_66, clipped_80}, 1'h1};
  wire [11:0] mixed_341 = {11'h3, clipped_78} - {~{1'h0, clipped_87, clipped_86, clipped_85,
      clipped_84, clipped_83, clipped_82, clipped_81, clipped_80,
      clipped_79, ~clipped_90}, 1'h1};
  wire [11:0] mixed_353 = {11'h101, clipped_126} - {~{1'h0, clipped_135, ~clipped_134,
      ~clipped_133, ~clipped_132, clipped_131, clipped_130, clipped_129,
      clipped_128, clipped_127, ~clipped_137}, 1'h1};
  wire [11:0] mixed_354 = {2'h0, mixed_353[10:3], 1'h0, mixed_353[2]} - {~{1'h0, mixed_353[11],
      ~clipped_146, ~clipped_145, ~clipped_144, ~clipped_143, ~clipped_142,
      ~clipped_141, ~clipped_140, ~clipped_139, ~clipped_138}, 1'h1};
  wire [10:0] mixed_365 = {10'h1, clipped_151} - {~{1'h0, clipped_159, clipped_158, clipped_157,
      clipped_156, clipped_155, clipped_154, ~clipped_153, clipped_152,
      ~clipped_164}, 1'h1};
  wire [10:0] mixed_377 = {10'h1, clipped_177} - {~{1'h0, clipped_185, clipped_184,
      ~clipped_183, ~clipped_182, ~clipped_181, ~clipped_180, clipped_179,
      ~clipped_178, clipped_190}, 1'h1};
  wire [6:0] mixed_389 = {6'h10, clipped_21} - {~{1'h0, clipped_26, ~clipped_25, clipped_24,
      clipped_23, clipped_22}, 1'h1};
  wire [10:0] mixed_390 = {10'h100, clipped_20} - {~{1'h0, ~clipped_38, mixed_389[6:1],
      ~clipped_21, clipped_30}, 1'h1};
  wire [8:0] mixed_415 = {8'h41, clipped_44} - {~{1'h0, clipped_50, clipped_49, clipped_48,
      clipped_47, clipped_46, clipped_45, ~clipped_57}, 1'h1};
  wire [0:0] mixed_424 = ~clipped_126;
  wire [10:0] mixed_425 = {10'h108, mixed_424} - {~{1'h0, ~clipped_135, clipped_134,
      clipped_133, clipped_132, ~clipped_131, ~clipped_130, ~clipped_129,
      ~clipped_128, ~clipped_127}, 1'h1};
  wire [0:0] mixed_426_s7;
  top_substrate_lut2 #(4'h9) mixed_426_s7_lut (mixed_426_s7, {mixed_425[10], mixed_211[8]});
  wire [0:0] mixed_426_s8;
  top_substrate_lut3 #(8'hc9) mixed_426_s8_lut (mixed_426_s8, {mixed_425[10], mixed_211[9:8]});
  wire [0:0] mixed_426_s10;
  top_substrate_lut2 #(4'h9) mixed_426_s10_lut (mixed_426_s10, mixed_211[11:10]);
  wire [11:0] mixed_426 = {1'h0, mixed_211[9], ~mixed_211[9], 1'h0, mixed_211[7:2], 1'h0,
      mixed_211[1]} - {~{(mixed_426_s10 ^ 1'h0), ~mixed_211[10],
      (mixed_426_s8 ^ ~mixed_211[9]), (mixed_426_s7 ^ 1'h0),
      mixed_425[9:3]}, 1'h1};
  wire [10:0] mixed_427 = {10'h180, clipped_137} - {~{1'h0, clipped_146, clipped_145,
      clipped_144, clipped_143, clipped_142, clipped_141, clipped_140,
      clipped_139, clipped_138}, 1'h1};
  wire [0:0] mixed_428 = ~clipped_150;
  wire [12:0] mixed_429 = {3'h0, mixed_427[8:1], ~clipped_151, mixed_428} - {~{1'h0,
      mixed_427[10:9], ~clipped_159, ~clipped_158, ~clipped_157,
      ~clipped_156, ~clipped_155, ~clipped_154, clipped_153, ~clipped_152,
      ~clipped_137}, 1'h1};
  wire [0:0] mixed_441_s1;
  top_substrate_lut3 #(8'h96) mixed_441_s1_lut (mixed_441_s1, {clipped_180, clipped_177, clipped_164});
  wire [0:0] mixed_441_s2;
  top_substrate_lut6 #(64'hc936936c36c96c93) mixed_441_s2_lut (mixed_441_s2, {clipped_181, clipped_180, clipped_178, clipped_177, clipped_165,
      clipped_164});
  wire [0:0] mixed_441_s3;
  top_substrate_lut6 #(64'hf1e1e3c3c7878f0) mixed_441_s3_lut (mixed_441_s3, {clipped_181, clipped_180, clipped_177, clipped_166, clipped_165,
      clipped_164});
  wire [11:0] mixed_441 = {5'h7, clipped_184, ~clipped_183, ~clipped_166, clipped_178, 2'h2,
      clipped_163} - {~{1'h0, ~clipped_172, ~clipped_171, ~clipped_170,
      ~clipped_169, ~clipped_168, ~clipped_167, (mixed_441_s3 ^
      ~clipped_166), (mixed_441_s2 ^ clipped_178), (mixed_441_s1 ^ 1'h1),
      clipped_179}, 1'h1};
  wire [11:0] mixed_454 = {11'h3c1, clipped_153} - {~{1'h0, clipped_185, clipped_184,
      ~clipped_183, ~clipped_159, ~clipped_158, ~clipped_157, ~clipped_156,
      ~clipped_155, ~clipped_154, clipped_176}, 1'h1};
  wire [11:0] readout_508 = {1'h0, clipped_26, clipped_171, clipped_24, clipped_23, clipped_22,
      clipped_21, clipped_20, clipped_19, clipped_164, 1'h0, clipped_17} -
      {~{1'h0, clipped_172, ~clipped_25, clipped_170, clipped_169,
      clipped_168, clipped_167, clipped_166, clipped_165, ~clipped_18,
      ~clipped_163}, 1'h1};
  wire [0:0] readout_511 = ~clipped_78;
  wire [11:0] readout_512 = {1'h0, ~clipped_87, ~clipped_86, clipped_183, clipped_182,
      clipped_181, clipped_180, ~clipped_81, clipped_178, ~clipped_79, 1'h1,
      readout_511} - {~{1'h1, ~clipped_185, ~clipped_184, ~clipped_85,
      ~clipped_84, ~clipped_83, ~clipped_82, ~clipped_179, ~clipped_80,
      ~clipped_177, ~clipped_176}, 1'h1};
  wire [11:0] readout_515 = {1'h0, clipped_198, clipped_197, clipped_196, clipped_195,
      clipped_194, clipped_193, clipped_192, clipped_191, clipped_190, 1'h0,
      clipped_189} - {~{1'h0, clipped_209, clipped_208, clipped_207,
      clipped_206, clipped_205, clipped_204, clipped_203, clipped_202,
      clipped_201, clipped_200[8]}, 1'h1};
  wire [0:0] readout_516 = ~readout_515[1];
  wire [10:0] readout_532 = {10'h129, clipped_17} - {~{1'h0, clipped_26, ~clipped_25, clipped_24,
      clipped_23, clipped_22, clipped_21, clipped_20, clipped_19,
      ~clipped_18}, 1'h1};
  wire [0:0] readout_533_s0;
  top_substrate_lut4 #(16'h9669) readout_533_s0_lut (readout_533_s0, {clipped_177, clipped_150, clipped_79, clipped_55});
  wire [0:0] readout_533_s1;
  top_substrate_lut6 #(64'h639cc6399c6339c6) readout_533_s1_lut (readout_533_s1, {readout_532[2], clipped_150, clipped_80, clipped_79, clipped_56,
      clipped_55});
  wire [0:0] readout_533_s2;
  top_substrate_lut6 #(64'h8cef08ce7310f731) readout_533_s2_lut (readout_533_s2, {readout_532[3], clipped_150, clipped_80, clipped_79, clipped_56,
      clipped_55});
  wire [0:0] readout_533_s3;
  top_substrate_lut4 #(16'h6996) readout_533_s3_lut (readout_533_s3, {readout_532[4], clipped_91, clipped_82, clipped_58});
  wire [0:0] readout_533_s4;
  top_substrate_lut6 #(64'h96a55a96695aa569) readout_533_s4_lut (readout_533_s4, {readout_532[5], clipped_91, clipped_82, clipped_59, clipped_58,
      clipped_42});
  wire [0:0] readout_533_s5;
  top_substrate_lut6 #(64'he8faa0e817055f17) readout_533_s5_lut (readout_533_s5, {readout_532[6], clipped_91, clipped_82, clipped_59, clipped_58,
      clipped_42});
  wire [0:0] readout_533_s6;
  top_substrate_lut4 #(16'h6996) readout_533_s6_lut (readout_533_s6, {readout_532[7], clipped_61, clipped_44, clipped_42});
  wire [0:0] readout_533_s7;
  top_substrate_lut6 #(64'h39c69c63c639639c) readout_533_s7_lut (readout_533_s7, {readout_532[8], clipped_61, clipped_45, clipped_44, clipped_43,
      clipped_42});
  wire [0:0] readout_533_s8;
  top_substrate_lut6 #(64'hf731731008ce8cef) readout_533_s8_lut (readout_533_s8, {readout_532[9], clipped_61, clipped_45, clipped_44, clipped_43,
      clipped_42});
  wire [0:0] readout_533_s13;
  top_substrate_lut4 #(16'h9669) readout_533_s13_lut (readout_533_s13, {clipped_171, clipped_61, clipped_51, clipped_49});
  wire [0:0] readout_533_s14;
  top_substrate_lut6 #(64'h63c69c399c3963c6) readout_533_s14_lut (readout_533_s14, {clipped_172, clipped_62, clipped_61, clipped_51, clipped_50,
      clipped_49});
  wire [0:0] readout_533_s15;
  top_substrate_lut5 #(32'h1f3e7cf8) readout_533_s15_lut (readout_533_s15, {clipped_62, clipped_61, clipped_51, clipped_50, clipped_49});
  wire [17:0] readout_533 = {1'h0, clipped_51, clipped_172, clipped_171, 4'h9, readout_532[9:2],
      ~clipped_177, readout_532[1]} - {~{1'h0, (readout_533_s15 ^
      clipped_51), (readout_533_s14 ^ clipped_172), (readout_533_s13 ^
      clipped_171), ~clipped_50, ~clipped_49, ~clipped_48, ~clipped_47,
      (readout_533_s8 ^ readout_532[9]), (readout_533_s7 ^ readout_532[8]),
      (readout_533_s6 ^ readout_532[7]), (readout_533_s5 ^ readout_532[6]),
      (readout_533_s4 ^ readout_532[5]), (readout_533_s3 ^ readout_532[4]),
      (readout_533_s2 ^ readout_532[3]), (readout_533_s1 ^ readout_532[2]),
      (readout_533_s0 ^ ~clipped_177)}, 1'h1};
  wire [0:0] readout_534_s2;
  top_substrate_lut4 #(16'h9669) readout_534_s2_lut (readout_534_s2, {clipped_181, clipped_154, clipped_92, clipped_83});
  wire [0:0] readout_534_s3;
  top_substrate_lut6 #(64'h6996996666996996) readout_534_s3_lut (readout_534_s3, {clipped_154, clipped_92, clipped_84, clipped_83, clipped_60,
      clipped_43});
  wire [0:0] readout_534_s4;
  top_substrate_lut6 #(64'h93c9c9c9939393c9) readout_534_s4_lut (readout_534_s4, {clipped_154, clipped_92, clipped_83, clipped_60, clipped_54,
      clipped_43});
  wire [0:0] readout_534_s5;
  top_substrate_lut4 #(16'h9669) readout_534_s5_lut (readout_534_s5, {clipped_95, clipped_86, clipped_62, clipped_55});
  wire [0:0] readout_534_s6;
  top_substrate_lut6 #(64'h6966969999696696) readout_534_s6_lut (readout_534_s6, {clipped_86, clipped_63, clipped_62, clipped_55, clipped_46,
      clipped_44});
  wire [0:0] readout_534_s7;
  top_substrate_lut6 #(64'h4d44dd4db2bb22b2) readout_534_s7_lut (readout_534_s7, {readout_532[10], clipped_86, clipped_62, clipped_55, clipped_46,
      clipped_44});
  wire [0:0] readout_534_s8;
  top_substrate_lut4 #(16'h6996) readout_534_s8_lut (readout_534_s8, {clipped_168, clipped_98, clipped_58, clipped_46});
  wire [0:0] readout_534_s9;
  top_substrate_lut6 #(64'h36c96c93c936936c) readout_534_s9_lut (readout_534_s9, {clipped_99, clipped_98, clipped_59, clipped_58, clipped_47,
      clipped_46});
  wire [0:0] readout_534_s10;
  top_substrate_lut6 #(64'hf1e3c781e3c78f0) readout_534_s10_lut (readout_534_s10, {clipped_98, clipped_59, clipped_58, clipped_48, clipped_47,
      clipped_46});
  wire [12:0] readout_534 = {1'h0, clipped_48, clipped_99, clipped_168, readout_532[10],
      ~clipped_63, clipped_95, clipped_54, clipped_84, clipped_181, 2'h0,
      clipped_57} - {~{1'h0, (readout_534_s10 ^ clipped_48), (readout_534_s9
      ^ clipped_99), (readout_534_s8 ^ clipped_168), (readout_534_s7 ^
      readout_532[10]), (readout_534_s6 ^ ~clipped_63), (readout_534_s5 ^
      clipped_95), (readout_534_s4 ^ clipped_54), (readout_534_s3 ^
      clipped_84), (readout_534_s2 ^ clipped_181), clipped_153, clipped_81},
      1'h1};
  wire [0:0] readout_535_s0;
  top_substrate_lut4 #(16'h9669) readout_535_s0_lut (readout_535_s0, {clipped_183, clipped_164, clipped_156, clipped_94});
  wire [0:0] readout_535_s1;
  top_substrate_lut6 #(64'h4bd2b42db42d4bd2) readout_535_s1_lut (readout_535_s1, {clipped_184, clipped_165, clipped_164, clipped_157, clipped_156,
      clipped_94});
  wire [0:0] readout_535_s2;
  top_substrate_lut6 #(64'h6555a655aa65aaa6) readout_535_s2_lut (readout_535_s2, {clipped_165, clipped_164, clipped_157, clipped_156, clipped_94,
      clipped_56});
  wire [4:0] readout_535 = {1'h0, clipped_56, ~clipped_184, clipped_183, clipped_85} - {~{1'h0,
      (readout_535_s2 ^ clipped_56), (readout_535_s1 ^ ~clipped_184),
      (readout_535_s0 ^ clipped_183)}, 1'h1};

  // Cycle 1
  wire [12:0] mixed_217 = {1'h0, mixed_212_d1[11], mixed_211_d1[10:2], 1'h0, mixed_211_d1[1]} -
      {~{1'h0, ~mixed_211_d1[11], mixed_212_d1[10:1]}, 1'h1};
  wire [0:0] mixed_222_s2;
  top_substrate_lut4 #(16'h9669) mixed_222_s2_lut (mixed_222_s2, {mixed_220_d1[3], mixed_218_d1[2], clipped_189_d1, clipped_179_d1});
  wire [0:0] mixed_222_s3;
  top_substrate_lut6 #(64'h639cc6399c6339c6) mixed_222_s3_lut (mixed_222_s3, {mixed_221_d1[1], mixed_220_d1[3], mixed_218_d1[1], clipped_189_d1,
      clipped_180_d1, clipped_179_d1});
  wire [0:0] mixed_222_s4;
  top_substrate_lut6 #(64'hdc40fdc423bf023b) mixed_222_s4_lut (mixed_222_s4, {mixed_221_d1[2], mixed_220_d1[3], mixed_218_d1[1], clipped_189_d1,
      clipped_180_d1, clipped_179_d1});
  wire [0:0] mixed_222_s5;
  top_substrate_lut4 #(16'h6996) mixed_222_s5_lut (mixed_222_s5, {mixed_221_d1[3], mixed_218_d1[5], mixed_218_d1[3], clipped_182_d1});
  wire [0:0] mixed_222_s6;
  top_substrate_lut6 #(64'h78871ee18778e11e) mixed_222_s6_lut (mixed_222_s6, {mixed_221_d1[4:3], mixed_218_d1[6], mixed_218_d1[4:3],
      clipped_182_d1});
  wire [0:0] mixed_222_s7;
  top_substrate_lut6 #(64'h80e0f8fe7f1f0701) mixed_222_s7_lut (mixed_222_s7, {mixed_221_d1[5:3], mixed_218_d1[4:3], clipped_182_d1});
  wire [0:0] mixed_222_s8;
  top_substrate_lut4 #(16'h6996) mixed_222_s8_lut (mixed_222_s8, {mixed_221_d1[6], mixed_218_d1[6], clipped_185_d1, clipped_146_d1});
  wire [0:0] mixed_222_s9;
  top_substrate_lut6 #(64'h65a69a599a5965a6) mixed_222_s9_lut (mixed_222_s9, {mixed_221_d1[7], mixed_218_d1[7:6], clipped_185_d1, clipped_146_d1,
      clipped_23_d1});
  wire [0:0] mixed_222_s10;
  top_substrate_lut6 #(64'hdf5d450420a2bafb) mixed_222_s10_lut (mixed_222_s10, {mixed_218_d1[10], mixed_218_d1[7:6], clipped_185_d1, clipped_146_d1,
      clipped_23_d1});
  wire [14:0] mixed_222 = {2'h0, mixed_218_d1[11:10], mixed_221_d1[7:5], mixed_218_d1[6:5],
      mixed_221_d1[2:1], mixed_218_d1[2], mixed_220_d1[2], 1'h0,
      mixed_220_d1[1]} - {~{1'h0, clipped_26_d1, ~mixed_218_d1[9],
      (mixed_222_s10 ^ mixed_218_d1[10]), (mixed_222_s9 ^ mixed_221_d1[7]),
      (mixed_222_s8 ^ mixed_221_d1[6]), (mixed_222_s7 ^ mixed_221_d1[5]),
      (mixed_222_s6 ^ mixed_218_d1[6]), (mixed_222_s5 ^ mixed_218_d1[5]),
      (mixed_222_s4 ^ mixed_221_d1[2]), (mixed_222_s3 ^ mixed_221_d1[1]),
      (mixed_222_s2 ^ mixed_218_d1[2]), ~clipped_178_d1, clipped_177_d1},
      1'h1};
  wire [2:0] mixed_223 = {1'h0, ~clipped_181_d1, mixed_218_d1[4]} - {~{1'h0, ~mixed_218_d1[2]},
      1'h1};
  wire [0:0] mixed_224_s8;
  top_substrate_lut3 #(8'h69) mixed_224_s8_lut (mixed_224_s8, {mixed_222[8], mixed_218_d1[7], mixed_218_d1[5]});
  wire [0:0] mixed_224_a9;
  top_substrate_lut2 #(4'h6) mixed_224_a9_lut (mixed_224_a9, {mixed_222[9], mixed_218_d1[8]});
  wire [0:0] mixed_224_s9;
  top_substrate_lut5 #(32'hd24b2db4) mixed_224_s9_lut (mixed_224_s9, {mixed_222[9:8], mixed_218_d1[8:7], mixed_218_d1[5]});
  wire [0:0] mixed_224_a10;
  top_substrate_lut2 #(4'h8) mixed_224_a10_lut (mixed_224_a10, {mixed_222[9], mixed_218_d1[8]});
  wire [0:0] mixed_224_s10;
  top_substrate_lut4 #(16'h936c) mixed_224_s10_lut (mixed_224_s10, {mixed_222[10:9], mixed_218_d1[9:8]});
  wire [0:0] mixed_224_a11;
  top_substrate_lut2 #(4'h8) mixed_224_a11_lut (mixed_224_a11, {mixed_222[10], mixed_218_d1[9]});
  wire [0:0] mixed_224_s11;
  top_substrate_lut5 #(32'h96666999) mixed_224_s11_lut (mixed_224_s11, {mixed_222[11:10], mixed_218_d1[9:8], clipped_24_d1});
  wire [0:0] mixed_224_a12;
  top_substrate_lut2 #(4'h9) mixed_224_a12_lut (mixed_224_a12, {mixed_222[12], clipped_25_d1});
  wire [0:0] mixed_224_s12;
  top_substrate_lut5 #(32'h63c69c39) mixed_224_s12_lut (mixed_224_s12, {mixed_222[12:11], mixed_218_d1[8], clipped_25_d1, clipped_24_d1});
  wire [0:0] mixed_224_a13;
  top_substrate_lut2 #(4'h4) mixed_224_a13_lut (mixed_224_a13, {mixed_222[12], clipped_25_d1});
  wire [0:0] mixed_224_s13;
  top_substrate_lut4 #(16'h9c63) mixed_224_s13_lut (mixed_224_s13, {mixed_222[13:12], mixed_218_d1[10], clipped_25_d1});
  wire [0:0] mixed_224_a14;
  top_substrate_lut2 #(4'h4) mixed_224_a14_lut (mixed_224_a14, {mixed_222[13], mixed_218_d1[10]});
  wire [0:0] mixed_224_s14;
  top_substrate_lut4 #(16'h9c63) mixed_224_s14_lut (mixed_224_s14, {mixed_222[14:13], mixed_218_d1[11:10]});
  wire [0:0] mixed_224_s15;
  top_substrate_lut2 #(4'hb) mixed_224_s15_lut (mixed_224_s15, {mixed_222[14], mixed_218_d1[11]});
  wire [16:0] mixed_224 = {1'h0, mixed_224_a14, mixed_224_a13, mixed_224_a12, mixed_224_a11,
      mixed_224_a10, mixed_224_a9, 2'h0, mixed_223[2:1], mixed_222[4], 1'h0,
      mixed_222[2:1], 1'h0, clipped_176_d1} - {~{(mixed_224_s15 ^ 1'h0),
      (mixed_224_s14 ^ mixed_224_a14), (mixed_224_s13 ^ mixed_224_a13),
      (mixed_224_s12 ^ mixed_224_a12), (mixed_224_s11 ^ mixed_224_a11),
      (mixed_224_s10 ^ mixed_224_a10), (mixed_224_s9 ^ mixed_224_a9),
      (mixed_224_s8 ^ 1'h0), mixed_222[7:5], mixed_218_d1[3], mixed_222[3],
      mixed_218_d1[1], clipped_189_d1, clipped_137_d1}, 1'h1};
  wire [0:0] quadratures_225;
  top_substrate_lut6 #(64'hfffffffffffffffe) quadratures_225_lut (quadratures_225, mixed_224[6:1]);
  wire [0:0] products_226;
  top_substrate_lut3 #(8'hc8) products_226_lut (products_226, {quadratures_225, mixed_224[8:7]});
  wire [0:0] mixed_232_s2;
  top_substrate_lut4 #(16'h9669) mixed_232_s2_lut (mixed_232_s2, {mixed_230_d1[2], mixed_210_d1[3], clipped_65_d1, clipped_32_d1});
  wire [0:0] mixed_232_s3;
  top_substrate_lut6 #(64'he81717e817e8e817) mixed_232_s3_lut (mixed_232_s3, {mixed_230_d1[3], mixed_214_d1[1], mixed_210_d1[4:3], clipped_65_d1,
      clipped_32_d1});
  wire [0:0] mixed_232_s4;
  top_substrate_lut6 #(64'hffe8e800001717ff) mixed_232_s4_lut (mixed_232_s4, {mixed_230_d1[4], mixed_214_d1[1], mixed_210_d1[4:3], clipped_65_d1,
      clipped_32_d1});
  wire [0:0] mixed_232_s5;
  top_substrate_lut5 #(32'h96696996) mixed_232_s5_lut (mixed_232_s5, {mixed_230_d1[5], mixed_214_d1[3], mixed_210_d1[6], clipped_70_d1,
      clipped_68_d1});
  wire [0:0] mixed_232_s6;
  top_substrate_lut6 #(64'he817817e17e87e81) mixed_232_s6_lut (mixed_232_s6, {mixed_230_d1[6], mixed_214_d1[3], mixed_210_d1[7:6], clipped_70_d1,
      clipped_68_d1});
  wire [0:0] mixed_232_s7;
  top_substrate_lut6 #(64'hffe8fe800017017f) mixed_232_s7_lut (mixed_232_s7, {mixed_230_d1[7], mixed_214_d1[3], mixed_210_d1[7:6], clipped_70_d1,
      clipped_68_d1});
  wire [0:0] mixed_232_s8;
  top_substrate_lut4 #(16'h6996) mixed_232_s8_lut (mixed_232_s8, {mixed_230_d1[8], mixed_214_d1[6], mixed_210_d1[9], clipped_68_d1});
  wire [0:0] mixed_232_s9;
  top_substrate_lut6 #(64'hd24b2db42db4d24b) mixed_232_s9_lut (mixed_232_s9, {mixed_230_d1[9], mixed_214_d1[7:6], mixed_210_d1[10:9],
      clipped_68_d1});
  wire [0:0] mixed_232_s10;
  top_substrate_lut6 #(64'hfdf4d040020b2fbf) mixed_232_s10_lut (mixed_232_s10, {mixed_230_d1[10], mixed_214_d1[7:6], mixed_210_d1[10:9],
      clipped_68_d1});
  wire [0:0] mixed_232_s12;
  top_substrate_lut4 #(16'h9669) mixed_232_s12_lut (mixed_232_s12, {mixed_230_d1[12], mixed_228_d1[11], mixed_214_d1[10], clipped_72_d1});
  wire [0:0] mixed_232_s13;
  top_substrate_lut6 #(64'h96c3693c3c96c369) mixed_232_s13_lut (mixed_232_s13, {mixed_228_d1[11], mixed_214_d1[11:10], mixed_210_d1[9],
      clipped_73_d1, clipped_72_d1});
  wire [0:0] mixed_232_s14;
  top_substrate_lut6 #(64'h783c1e0ff0783c1e) mixed_232_s14_lut (mixed_232_s14, {mixed_228_d1[11], mixed_214_d1[11:10], mixed_210_d1[10],
      clipped_73_d1, clipped_72_d1});
  wire [17:0] mixed_232 = {2'h1, mixed_210_d1[10:9], mixed_230_d1[12], 1'h0, mixed_230_d1[10:2],
      2'h0, mixed_231_d1} - {~{1'h0, ~mixed_210_d1[11], (mixed_232_s14 ^
      mixed_210_d1[10]), (mixed_232_s13 ^ mixed_210_d1[9]), (mixed_232_s12 ^
      mixed_230_d1[12]), mixed_230_d1[11], (mixed_232_s10 ^
      mixed_230_d1[10]), (mixed_232_s9 ^ mixed_230_d1[9]), (mixed_232_s8 ^
      mixed_230_d1[8]), (mixed_232_s7 ^ mixed_230_d1[7]), (mixed_232_s6 ^
      mixed_230_d1[6]), (mixed_232_s5 ^ mixed_230_d1[5]), (mixed_232_s4 ^
      mixed_230_d1[4]), (mixed_232_s3 ^ mixed_230_d1[3]), (mixed_232_s2 ^
      mixed_230_d1[2]), mixed_230_d1[1], ~clipped_30_d1}, 1'h1};
  wire [0:0] mixed_233_s3;
  top_substrate_lut4 #(16'h9669) mixed_233_s3_lut (mixed_233_s3, {mixed_232[5], mixed_214_d1[2], mixed_210_d1[5], clipped_34_d1});
  wire [0:0] mixed_233_s4;
  top_substrate_lut6 #(64'h3cc369966996c33c) mixed_233_s4_lut (mixed_233_s4, {mixed_214_d1[2], mixed_210_d1[5], mixed_210_d1[1], clipped_65_d1,
      clipped_35_d1, clipped_34_d1});
  wire [0:0] mixed_233_s5;
  top_substrate_lut6 #(64'hcf308e718e710cf3) mixed_233_s5_lut (mixed_233_s5, {mixed_214_d1[2], mixed_210_d1[5], mixed_210_d1[2], clipped_65_d1,
      clipped_35_d1, clipped_34_d1});
  wire [0:0] mixed_233_s6;
  top_substrate_lut4 #(16'h6996) mixed_233_s6_lut (mixed_233_s6, {mixed_232[8], mixed_214_d1[5], mixed_210_d1[8], mixed_210_d1[3]});
  wire [0:0] mixed_233_s7;
  top_substrate_lut6 #(64'ha569695a5a9696a5) mixed_233_s7_lut (mixed_233_s7, {mixed_232[9], mixed_214_d1[5], mixed_210_d1[8], mixed_210_d1[4:3],
      clipped_38_d1});
  wire [0:0] mixed_233_s8;
  top_substrate_lut6 #(64'h5fa017e817e805fa) mixed_233_s8_lut (mixed_233_s8, {mixed_214_d1[5], mixed_210_d1[8], mixed_210_d1[5:3], clipped_38_d1});
  wire [0:0] mixed_233_s9;
  top_substrate_lut4 #(16'h9669) mixed_233_s9_lut (mixed_233_s9, {mixed_232[11], mixed_214_d1[8], mixed_210_d1[11], mixed_210_d1[6]});
  wire [0:0] mixed_233_s10;
  top_substrate_lut6 #(64'h965aa59669a55a69) mixed_233_s10_lut (mixed_233_s10, {mixed_214_d1[9:8], mixed_210_d1[11], mixed_210_d1[7:6],
      clipped_71_d1});
  wire [0:0] mixed_233_s11;
  top_substrate_lut6 #(64'h78f05a781e5a0f1e) mixed_233_s11_lut (mixed_233_s11, {mixed_214_d1[9:8], mixed_210_d1[11], mixed_210_d1[8],
      mixed_210_d1[6], clipped_71_d1});
  wire [13:0] mixed_233 = {1'h0, mixed_210_d1[8:7], mixed_232[11], mixed_210_d1[5],
      mixed_232[9:8], mixed_210_d1[2:1], mixed_232[5], 3'h0, mixed_232[2]} -
      {~{1'h0, (mixed_233_s11 ^ mixed_210_d1[8]), (mixed_233_s10 ^
      mixed_210_d1[7]), (mixed_233_s9 ^ mixed_232[11]), (mixed_233_s8 ^
      mixed_210_d1[5]), (mixed_233_s7 ^ mixed_232[9]), (mixed_233_s6 ^
      mixed_232[8]), (mixed_233_s5 ^ mixed_210_d1[2]), (mixed_233_s4 ^
      mixed_210_d1[1]), (mixed_233_s3 ^ mixed_232[5]), mixed_232[4:3],
      ~clipped_31_d1}, 1'h1};
  wire [0:0] mixed_234 = ~mixed_210_d1[1];
  wire [0:0] mixed_235_s6;
  top_substrate_lut3 #(8'h69) mixed_235_s6_lut (mixed_235_s6, {mixed_233[6], mixed_232[7], mixed_214_d1[4]});
  wire [0:0] mixed_235_s7;
  top_substrate_lut4 #(16'h2bd4) mixed_235_s7_lut (mixed_235_s7, {mixed_233[7:6], mixed_232[7], mixed_214_d1[4]});
  wire [0:0] mixed_235_s9;
  top_substrate_lut3 #(8'h69) mixed_235_s9_lut (mixed_235_s9, {mixed_233[9], mixed_232[10], clipped_39_d1});
  wire [0:0] mixed_235_s10;
  top_substrate_lut4 #(16'h2bd4) mixed_235_s10_lut (mixed_235_s10, {mixed_233[10:9], mixed_232[10], clipped_39_d1});
  wire [18:0] mixed_235 = {3'h0, mixed_232[15], mixed_233[13:10], 2'h0, mixed_233[7], 1'h0,
      mixed_233[5], 3'h0, mixed_233[1], 1'h0, mixed_234} - {~{1'h0,
      mixed_232[17:16], clipped_74_d1, mixed_232[14:12], (mixed_235_s10 ^
      mixed_233[10]), (mixed_235_s9 ^ 1'h0), mixed_233[8], (mixed_235_s7 ^
      mixed_233[7]), (mixed_235_s6 ^ 1'h0), mixed_232[6], mixed_233[4:2],
      ~mixed_210_d1[2], mixed_232[1]}, 1'h1};
  wire [0:0] quadratures_236;
  top_substrate_lut6 #(64'hfffffffffffffffe) quadratures_236_lut (quadratures_236, mixed_235[6:1]);
  wire [0:0] quadratures_237;
  top_substrate_lut5 #(32'hffc0ff80) quadratures_237_lut (quadratures_237, {quadratures_236, mixed_235[18:17], mixed_235[8:7]});
  wire [0:0] quadratures_238;
  top_substrate_lut3 #(8'hf8) quadratures_238_lut (quadratures_238, {mixed_235[18:17], mixed_235[9]});
  wire [0:0] quadratures_239;
  top_substrate_lut3 #(8'hf8) quadratures_239_lut (quadratures_239, {mixed_235[18:17], mixed_235[10]});
  wire [0:0] quadratures_240;
  top_substrate_lut3 #(8'hf8) quadratures_240_lut (quadratures_240, {mixed_235[18:17], mixed_235[11]});
  wire [0:0] quadratures_241;
  top_substrate_lut3 #(8'hf8) quadratures_241_lut (quadratures_241, {mixed_235[18:17], mixed_235[12]});
  wire [0:0] quadratures_242;
  top_substrate_lut3 #(8'hf8) quadratures_242_lut (quadratures_242, {mixed_235[18:17], mixed_235[13]});
  wire [0:0] quadratures_243;
  top_substrate_lut3 #(8'hf8) quadratures_243_lut (quadratures_243, {mixed_235[18:17], mixed_235[14]});
  wire [0:0] quadratures_244;
  top_substrate_lut3 #(8'hf8) quadratures_244_lut (quadratures_244, {mixed_235[18:17], mixed_235[15]});
  wire [0:0] quadratures_245;
  top_substrate_lut3 #(8'h7) quadratures_245_lut (quadratures_245, mixed_235[18:16]);
  wire [0:0] mixed_249_s1;
  top_substrate_lut4 #(16'h6996) mixed_249_s1_lut (mixed_249_s1, {mixed_247_d1[4], mixed_213_d1[1], mixed_210_d1[2], clipped_90_d1});
  wire [0:0] mixed_249_s2;
  top_substrate_lut4 #(16'hc993) mixed_249_s2_lut (mixed_249_s2, {mixed_247_d1[4], mixed_210_d1[2], clipped_91_d1, clipped_90_d1});
  wire [0:0] mixed_249_s3;
  top_substrate_lut4 #(16'h6996) mixed_249_s3_lut (mixed_249_s3, {mixed_247_d1[6], mixed_213_d1[3], mixed_210_d1[4], clipped_92_d1});
  wire [0:0] mixed_249_s4;
  top_substrate_lut6 #(64'h36c96c93c936936c) mixed_249_s4_lut (mixed_249_s4, {mixed_247_d1[7:6], mixed_210_d1[5:4], clipped_93_d1, clipped_92_d1});
  wire [0:0] mixed_249_s5;
  top_substrate_lut6 #(64'h113377ffeecc880) mixed_249_s5_lut (mixed_249_s5, {mixed_247_d1[8:6], mixed_210_d1[4], clipped_93_d1, clipped_92_d1});
  wire [0:0] mixed_249_s6;
  top_substrate_lut4 #(16'h6996) mixed_249_s6_lut (mixed_249_s6, {mixed_247_d1[9], mixed_213_d1[6], mixed_210_d1[7], clipped_95_d1});
  wire [0:0] mixed_249_s7;
  top_substrate_lut6 #(64'h1ee17887e11e8778) mixed_249_s7_lut (mixed_249_s7, {mixed_248_d1[1], mixed_247_d1[9], mixed_213_d1[7], mixed_210_d1[8:7],
      clipped_95_d1});
  wire [0:0] mixed_249_s8;
  top_substrate_lut6 #(64'h1071f7ffef8e080) mixed_249_s8_lut (mixed_249_s8, {mixed_248_d1[2:1], mixed_247_d1[9], mixed_210_d1[8:7], clipped_95_d1});
  wire [0:0] mixed_249_s9;
  top_substrate_lut4 #(16'h6996) mixed_249_s9_lut (mixed_249_s9, {mixed_248_d1[3], mixed_213_d1[9], mixed_210_d1[10], clipped_98_d1});
  wire [0:0] mixed_249_s10;
  top_substrate_lut6 #(64'hc93636c9936c6c93) mixed_249_s10_lut (mixed_249_s10, {mixed_248_d1[3], mixed_213_d1[10], mixed_210_d1[11:10],
      clipped_99_d1, clipped_98_d1});
  wire [0:0] mixed_249_s11;
  top_substrate_lut6 #(64'h3701c8fe7f1380ec) mixed_249_s11_lut (mixed_249_s11, {mixed_248_d1[3], mixed_213_d1[11], mixed_210_d1[11:10],
      clipped_99_d1, clipped_98_d1});
  wire [13:0] mixed_249 = {1'h0, mixed_213_d1[11:9], mixed_248_d1[2], mixed_213_d1[7:6],
      mixed_247_d1[8], mixed_210_d1[5], mixed_213_d1[3], ~clipped_91_d1,
      mixed_213_d1[1], 1'h0, mixed_247_d1[3]} - {~{1'h0, (mixed_249_s11 ^
      mixed_213_d1[11]), (mixed_249_s10 ^ mixed_213_d1[10]), (mixed_249_s9 ^
      mixed_213_d1[9]), (mixed_249_s8 ^ mixed_248_d1[2]), (mixed_249_s7 ^
      mixed_213_d1[7]), (mixed_249_s6 ^ mixed_213_d1[6]), (mixed_249_s5 ^
      mixed_247_d1[8]), (mixed_249_s4 ^ mixed_210_d1[5]), (mixed_249_s3 ^
      mixed_213_d1[3]), (mixed_249_s2 ^ ~clipped_91_d1), (mixed_249_s1 ^
      mixed_213_d1[1]), mixed_210_d1[1]}, 1'h1};
  wire [2:0] mixed_250 = {1'h0, mixed_213_d1[2], mixed_247_d1[5]} - {~{1'h0, mixed_210_d1[3]},
      1'h1};
  wire [2:0] mixed_251 = {1'h0, mixed_213_d1[5], mixed_210_d1[6]} - {~{1'h0, clipped_94_d1},
      1'h1};
  wire [0:0] mixed_252_s8;
  top_substrate_lut3 #(8'h96) mixed_252_s8_lut (mixed_252_s8, {mixed_249[9], mixed_213_d1[8], mixed_210_d1[9]});
  wire [0:0] mixed_252_s9;
  top_substrate_lut4 #(16'h17e8) mixed_252_s9_lut (mixed_252_s9, {mixed_249[10:9], mixed_213_d1[8], mixed_210_d1[9]});
  wire [13:0] mixed_252 = {3'h0, mixed_249[10], 2'h0, mixed_251[2:1], mixed_249[5],
      mixed_250[2:1], 2'h0, mixed_249[1]} - {~{mixed_249[13:11],
      (mixed_252_s9 ^ mixed_249[10]), (mixed_252_s8 ^ 1'h0), mixed_249[8:6],
      mixed_213_d1[4], mixed_249[4:2], clipped_65_d1}, 1'h1};
  wire [0:0] quadratures_253;
  top_substrate_lut6 #(64'hfffffffffffffffe) quadratures_253_lut (quadratures_253, {mixed_252[3:1], mixed_247_d1[2:1], clipped_17_d1});
  wire [0:0] products_254;
  top_substrate_lut3 #(8'hc8) products_254_lut (products_254, {quadratures_253, mixed_252[5:4]});
  wire [0:0] products_255 = ~mixed_252[13];
  wire [0:0] mixed_260_s1;
  top_substrate_lut4 #(16'h9669) mixed_260_s1_lut (mixed_260_s1, {mixed_259_d1[1], mixed_258_d1[2], mixed_213_d1[1], clipped_91_d1});
  wire [0:0] mixed_260_s2;
  top_substrate_lut4 #(16'h2db4) mixed_260_s2_lut (mixed_260_s2, {mixed_259_d1[1], mixed_258_d1[3:2], clipped_91_d1});
  wire [0:0] mixed_260_s3;
  top_substrate_lut4 #(16'h6996) mixed_260_s3_lut (mixed_260_s3, {mixed_259_d1[3], mixed_258_d1[4], mixed_213_d1[3], clipped_103_d1});
  wire [0:0] mixed_260_s4;
  top_substrate_lut6 #(64'h36c96c93c936936c) mixed_260_s4_lut (mixed_260_s4, {mixed_259_d1[4:3], mixed_258_d1[5:4], mixed_213_d1[4],
      clipped_103_d1});
  wire [0:0] mixed_260_s5;
  top_substrate_lut6 #(64'h1fe07f81fe07f80) mixed_260_s5_lut (mixed_260_s5, {mixed_259_d1[4:3], mixed_258_d1[6:4], clipped_103_d1});
  wire [0:0] mixed_260_s6;
  top_substrate_lut4 #(16'h6996) mixed_260_s6_lut (mixed_260_s6, {mixed_259_d1[6], mixed_258_d1[7], mixed_213_d1[6], clipped_106_d1});
  wire [0:0] mixed_260_s7;
  top_substrate_lut6 #(64'h36c96c93c936936c) mixed_260_s7_lut (mixed_260_s7, {mixed_259_d1[7:6], mixed_258_d1[8:7], mixed_213_d1[7],
      clipped_106_d1});
  wire [0:0] mixed_260_s8;
  top_substrate_lut6 #(64'h1fe07f81fe07f80) mixed_260_s8_lut (mixed_260_s8, {mixed_259_d1[7:6], mixed_258_d1[9:7], clipped_106_d1});
  wire [0:0] mixed_260_s9;
  top_substrate_lut4 #(16'h6996) mixed_260_s9_lut (mixed_260_s9, {mixed_259_d1[9], mixed_258_d1[10], mixed_213_d1[9], clipped_109_d1});
  wire [0:0] mixed_260_s10;
  top_substrate_lut6 #(64'h36c96c93c936936c) mixed_260_s10_lut (mixed_260_s10, {mixed_259_d1[10:9], mixed_258_d1[11:10], clipped_110_d1,
      clipped_109_d1});
  wire [0:0] mixed_260_s11;
  top_substrate_lut6 #(64'h137fec8137fec80) mixed_260_s11_lut (mixed_260_s11, {mixed_259_d1[9], mixed_258_d1[12:10], clipped_110_d1, clipped_109_d1});
  wire [13:0] mixed_260 = {1'h0, mixed_258_d1[12], mixed_259_d1[10], mixed_213_d1[9],
      mixed_258_d1[9], mixed_213_d1[7:6], mixed_258_d1[6],
      mixed_213_d1[4:3], mixed_258_d1[3], mixed_213_d1[1], 1'h0,
      mixed_258_d1[1]} - {~{1'h0, (mixed_260_s11 ^ mixed_258_d1[12]),
      (mixed_260_s10 ^ mixed_259_d1[10]), (mixed_260_s9 ^ mixed_213_d1[9]),
      (mixed_260_s8 ^ mixed_258_d1[9]), (mixed_260_s7 ^ mixed_213_d1[7]),
      (mixed_260_s6 ^ mixed_213_d1[6]), (mixed_260_s5 ^ mixed_258_d1[6]),
      (mixed_260_s4 ^ mixed_213_d1[4]), (mixed_260_s3 ^ mixed_213_d1[3]),
      (mixed_260_s2 ^ mixed_258_d1[3]), (mixed_260_s1 ^ mixed_213_d1[1]),
      clipped_90_d1}, 1'h1};
  wire [0:0] mixed_261_s2;
  top_substrate_lut3 #(8'h96) mixed_261_s2_lut (mixed_261_s2, {mixed_260[3], mixed_259_d1[2], mixed_213_d1[2]});
  wire [0:0] mixed_261_s3;
  top_substrate_lut4 #(16'h17e8) mixed_261_s3_lut (mixed_261_s3, {mixed_260[4:3], mixed_259_d1[2], mixed_213_d1[2]});
  wire [0:0] mixed_261_s5;
  top_substrate_lut3 #(8'h96) mixed_261_s5_lut (mixed_261_s5, {mixed_260[6], mixed_259_d1[5], mixed_213_d1[5]});
  wire [0:0] mixed_261_s6;
  top_substrate_lut4 #(16'h17e8) mixed_261_s6_lut (mixed_261_s6, {mixed_260[7:6], mixed_259_d1[5], mixed_213_d1[5]});
  wire [0:0] mixed_261_s8;
  top_substrate_lut3 #(8'h96) mixed_261_s8_lut (mixed_261_s8, {mixed_260[9], mixed_259_d1[8], mixed_213_d1[8]});
  wire [0:0] mixed_261_s9;
  top_substrate_lut4 #(16'h17e8) mixed_261_s9_lut (mixed_261_s9, {mixed_260[10:9], mixed_259_d1[8], mixed_213_d1[8]});
  wire [0:0] mixed_261_s11;
  top_substrate_lut3 #(8'h96) mixed_261_s11_lut (mixed_261_s11, {mixed_260[12], mixed_213_d1[11], clipped_111_d1});
  wire [0:0] mixed_261_s12;
  top_substrate_lut5 #(32'hc993366c) mixed_261_s12_lut (mixed_261_s12, {mixed_260[13:12], mixed_213_d1[11], clipped_112_d1, clipped_111_d1});
  wire [0:0] mixed_261_s13;
  top_substrate_lut5 #(32'hfeecc880) mixed_261_s13_lut (mixed_261_s13, {mixed_260[13:12], mixed_213_d1[11], clipped_112_d1, clipped_111_d1});
  wire [15:0] mixed_261 = {4'h0, mixed_260[11:10], 2'h0, mixed_260[7], 2'h1, mixed_260[4], 3'h0,
      mixed_260[1]} - {~{1'h0, (mixed_261_s13 ^ 1'h0), (mixed_261_s12 ^
      1'h0), (mixed_261_s11 ^ 1'h0), mixed_213_d1[10], (mixed_261_s9 ^
      mixed_260[10]), (mixed_261_s8 ^ 1'h0), mixed_260[8], (mixed_261_s6 ^
      mixed_260[7]), (mixed_261_s5 ^ 1'h0), mixed_260[5], (mixed_261_s3 ^
      mixed_260[4]), (mixed_261_s2 ^ 1'h0), mixed_260[2], clipped_65_d1},
      1'h1};
  wire [0:0] quadratures_262;
  top_substrate_lut6 #(64'hfffffffe00000000) quadratures_262_lut (quadratures_262, mixed_261[6:1]);
  wire [0:0] quadratures_263;
  top_substrate_lut2 #(4'he) quadratures_263_lut (quadratures_263, {quadratures_262, mixed_261[15]});
  wire [0:0] quadratures_264;
  top_substrate_lut2 #(4'he) quadratures_264_lut (quadratures_264, {mixed_261[15], mixed_261[7]});
  wire [0:0] quadratures_265;
  top_substrate_lut2 #(4'he) quadratures_265_lut (quadratures_265, {mixed_261[15], mixed_261[8]});
  wire [0:0] quadratures_266;
  top_substrate_lut2 #(4'he) quadratures_266_lut (quadratures_266, {mixed_261[15], mixed_261[9]});
  wire [0:0] quadratures_267;
  top_substrate_lut2 #(4'he) quadratures_267_lut (quadratures_267, {mixed_261[15], mixed_261[10]});
  wire [0:0] quadratures_268;
  top_substrate_lut2 #(4'he) quadratures_268_lut (quadratures_268, {mixed_261[15], mixed_261[11]});
  wire [0:0] quadratures_269;
  top_substrate_lut2 #(4'he) quadratures_269_lut (quadratures_269, {mixed_261[15], mixed_261[12]});
  wire [0:0] quadratures_270;
  top_substrate_lut2 #(4'he) quadratures_270_lut (quadratures_270, {mixed_261[15], mixed_261[13]});
  wire [0:0] quadratures_271;
  top_substrate_lut2 #(4'h1) quadratures_271_lut (quadratures_271, mixed_261[15:14]);
  wire [0:0] mixed_276_s3;
  top_substrate_lut4 #(16'h9669) mixed_276_s3_lut (mixed_276_s3, {mixed_274_d1[3], mixed_216_d1[4], clipped_115_d1, clipped_104_d1});
  wire [0:0] mixed_276_s4;
  top_substrate_lut6 #(64'hb42d4bd24bd2b42d) mixed_276_s4_lut (mixed_276_s4, {mixed_275_d1[1], mixed_274_d1[4:3], clipped_116_d1, clipped_115_d1,
      clipped_104_d1});
  wire [0:0] mixed_276_s5;
  top_substrate_lut6 #(64'h40d0f4fdbf2f0b02) mixed_276_s5_lut (mixed_276_s5, {mixed_274_d1[5:3], clipped_116_d1, clipped_115_d1, clipped_104_d1});
  wire [0:0] mixed_276_s6;
  top_substrate_lut4 #(16'h6996) mixed_276_s6_lut (mixed_276_s6, {mixed_275_d1[3], mixed_274_d1[6], mixed_216_d1[7], clipped_118_d1});
  wire [0:0] mixed_276_s7;
  top_substrate_lut6 #(64'h36c96c93c936936c) mixed_276_s7_lut (mixed_276_s7, {mixed_275_d1[4:3], mixed_274_d1[7:6], mixed_216_d1[8],
      clipped_118_d1});
  wire [0:0] mixed_276_s8;
  top_substrate_lut6 #(64'h1fe07f81fe07f80) mixed_276_s8_lut (mixed_276_s8, {mixed_275_d1[4:3], mixed_274_d1[8:6], clipped_118_d1});
  wire [0:0] mixed_276_s9;
  top_substrate_lut4 #(16'h9669) mixed_276_s9_lut (mixed_276_s9, {mixed_275_d1[6], mixed_274_d1[9], mixed_216_d1[10], clipped_121_d1});
  wire [0:0] mixed_276_s10;
  top_substrate_lut6 #(64'h39c69c63c639639c) mixed_276_s10_lut (mixed_276_s10, {mixed_275_d1[7:6], mixed_274_d1[10:9], clipped_122_d1,
      clipped_121_d1});
  wire [0:0] mixed_276_s11;
  top_substrate_lut6 #(64'h23bfdc423bfdc40) mixed_276_s11_lut (mixed_276_s11, {mixed_275_d1[6], mixed_274_d1[11:9], clipped_122_d1, clipped_121_d1});
  wire [13:0] mixed_276 = {1'h0, mixed_274_d1[11], mixed_275_d1[7], mixed_216_d1[10],
      mixed_274_d1[8], mixed_216_d1[8:7], mixed_274_d1[5], mixed_275_d1[1],
      mixed_216_d1[4], 1'h0, mixed_274_d1[1], 1'h0, mixed_216_d1[1]} -
      {~{1'h0, (mixed_276_s11 ^ mixed_274_d1[11]), (mixed_276_s10 ^
      mixed_275_d1[7]), (mixed_276_s9 ^ mixed_216_d1[10]), (mixed_276_s8 ^
      mixed_274_d1[8]), (mixed_276_s7 ^ mixed_216_d1[8]), (mixed_276_s6 ^
      mixed_216_d1[7]), (mixed_276_s5 ^ mixed_274_d1[5]), (mixed_276_s4 ^
      mixed_275_d1[1]), (mixed_276_s3 ^ mixed_216_d1[4]), mixed_274_d1[2],
      clipped_104_d1, clipped_90_d1}, 1'h1};
  wire [0:0] mixed_277_s5;
  top_substrate_lut3 #(8'h96) mixed_277_s5_lut (mixed_277_s5, {mixed_276[6], mixed_275_d1[2], mixed_216_d1[6]});
  wire [0:0] mixed_277_s6;
  top_substrate_lut4 #(16'h17e8) mixed_277_s6_lut (mixed_277_s6, {mixed_276[7:6], mixed_275_d1[2], mixed_216_d1[6]});
  wire [0:0] mixed_277_s8;
  top_substrate_lut3 #(8'h96) mixed_277_s8_lut (mixed_277_s8, {mixed_276[9], mixed_275_d1[5], mixed_216_d1[9]});
  wire [0:0] mixed_277_s9;
  top_substrate_lut4 #(16'h17e8) mixed_277_s9_lut (mixed_277_s9, {mixed_276[10:9], mixed_275_d1[5], mixed_216_d1[9]});
  wire [0:0] mixed_277_s11;
  top_substrate_lut3 #(8'h96) mixed_277_s11_lut (mixed_277_s11, {mixed_276[12], mixed_275_d1[8], clipped_123_d1});
  wire [0:0] mixed_277_s12;
  top_substrate_lut5 #(32'hc993366c) mixed_277_s12_lut (mixed_277_s12, {mixed_276[13:12], mixed_275_d1[8], mixed_274_d1[12], clipped_123_d1});
  wire [0:0] mixed_277_s13;
  top_substrate_lut6 #(64'hf1e1e3c3c7878f0) mixed_277_s13_lut (mixed_277_s13, {mixed_276[13:12], mixed_275_d1[8], mixed_274_d1[13:12],
      clipped_123_d1});
  wire [15:0] mixed_277 = {1'h0, mixed_274_d1[13], 2'h0, mixed_276[11:10], 2'h0, mixed_276[7],
      1'h0, mixed_276[5], 1'h0, mixed_276[3:2], 1'h0, mixed_276[1]} -
      {~{1'h1, (mixed_277_s13 ^ mixed_274_d1[13]), (mixed_277_s12 ^ 1'h0),
      (mixed_277_s11 ^ 1'h0), mixed_216_d1[11], (mixed_277_s9 ^
      mixed_276[10]), (mixed_277_s8 ^ 1'h0), mixed_276[8], (mixed_277_s6 ^
      mixed_276[7]), (mixed_277_s5 ^ 1'h0), mixed_216_d1[5], mixed_276[4],
      mixed_216_d1[3:2], clipped_103_d1}, 1'h1};
  wire [0:0] quadratures_278;
  top_substrate_lut6 #(64'hfffffffffffffffe) quadratures_278_lut (quadratures_278, mixed_277[6:1]);
  wire [0:0] products_279;
  top_substrate_lut2 #(4'h8) products_279_lut (products_279, {quadratures_278, mixed_277[7]});
  (* use_dsp = "yes" *) wire [17:0] products_284 = $signed({mixed_282_d1[11:4], products_283_d1}) *
      $signed({mixed_282_d1[11:4], products_283_d1});
  wire [0:0] mixed_288_s0;
  top_substrate_lut3 #(8'h69) mixed_288_s0_lut (mixed_288_s0, {mixed_212_d1[1], mixed_211_d1[2], clipped_118_d1});
  wire [0:0] mixed_288_s1;
  top_substrate_lut6 #(64'he1871e781e78e187) mixed_288_s1_lut (mixed_288_s1, {mixed_287_d1[3], mixed_212_d1[2:1], mixed_211_d1[3:2],
      clipped_118_d1});
  wire [0:0] mixed_288_s2;
  top_substrate_lut6 #(64'hfef8e08001071f7f) mixed_288_s2_lut (mixed_288_s2, {mixed_287_d1[4], mixed_212_d1[2:1], mixed_211_d1[3:2],
      clipped_118_d1});
  wire [0:0] mixed_288_s5;
  top_substrate_lut4 #(16'h9669) mixed_288_s5_lut (mixed_288_s5, {mixed_287_d1[7], mixed_212_d1[6], mixed_211_d1[7], clipped_123_d1});
  wire [0:0] mixed_288_s6;
  top_substrate_lut6 #(64'he1871e781e78e187) mixed_288_s6_lut (mixed_288_s6, {mixed_287_d1[8], mixed_212_d1[7:6], mixed_211_d1[8:7],
      clipped_123_d1});
  wire [0:0] mixed_288_s7;
  top_substrate_lut6 #(64'hfef8e08001071f7f) mixed_288_s7_lut (mixed_288_s7, {mixed_287_d1[9], mixed_212_d1[7:6], mixed_211_d1[8:7],
      clipped_123_d1});
  wire [12:0] mixed_288 = {2'h1, mixed_287_d1[11], 1'h0, mixed_287_d1[9:6], 1'h0,
      mixed_287_d1[4:3], 1'h0, mixed_287_d1[2]} - {~{1'h0,
      ~mixed_212_d1[11], mixed_211_d1[11], mixed_287_d1[10], (mixed_288_s7 ^
      mixed_287_d1[9]), (mixed_288_s6 ^ mixed_287_d1[8]), (mixed_288_s5 ^
      mixed_287_d1[7]), ~mixed_211_d1[6], mixed_287_d1[5], (mixed_288_s2 ^
      mixed_287_d1[4]), (mixed_288_s1 ^ mixed_287_d1[3]), (mixed_288_s0 ^
      1'h0)}, 1'h1};
  wire [0:0] mixed_289_s7;
  top_substrate_lut3 #(8'h96) mixed_289_s7_lut (mixed_289_s7, {mixed_288[5], mixed_212_d1[5], clipped_122_d1});
  wire [0:0] mixed_289_s8;
  top_substrate_lut4 #(16'h8e71) mixed_289_s8_lut (mixed_289_s8, {mixed_288[6:5], mixed_212_d1[5], clipped_122_d1});
  wire [16:0] mixed_289 = {3'h0, mixed_288[10:6], 1'h0, mixed_288[4:2], 1'h0, mixed_287_d1[1],
      clipped_138_d1, 1'h0, mixed_219_d1} - {~{1'h0, mixed_288[12:11],
      ~mixed_212_d1[10:8], clipped_124_d1, (mixed_289_s8 ^ mixed_288[6]),
      (mixed_289_s7 ^ 1'h0), ~mixed_212_d1[4:3], ~clipped_119_d1,
      mixed_288[1], ~mixed_211_d1[1], clipped_116_d1, clipped_115_d1}, 1'h1};
  wire [0:0] quadratures_290;
  top_substrate_lut6 #(64'hfffffffe00000000) quadratures_290_lut (quadratures_290, mixed_289[6:1]);
  wire [0:0] quadratures_291;
  top_substrate_lut3 #(8'hec) quadratures_291_lut (quadratures_291, {quadratures_290, mixed_289[16:15]});
  wire [0:0] quadratures_292;
  top_substrate_lut3 #(8'hf8) quadratures_292_lut (quadratures_292, {mixed_289[16:15], mixed_289[7]});
  wire [0:0] quadratures_293;
  top_substrate_lut3 #(8'hf8) quadratures_293_lut (quadratures_293, {mixed_289[16:15], mixed_289[8]});
  wire [0:0] quadratures_294;
  top_substrate_lut3 #(8'hf8) quadratures_294_lut (quadratures_294, {mixed_289[16:15], mixed_289[9]});
  wire [0:0] quadratures_295;
  top_substrate_lut3 #(8'hf8) quadratures_295_lut (quadratures_295, {mixed_289[16:15], mixed_289[10]});
  wire [0:0] quadratures_296;
  top_substrate_lut3 #(8'hf8) quadratures_296_lut (quadratures_296, {mixed_289[16:15], mixed_289[11]});
  wire [0:0] quadratures_297;
  top_substrate_lut3 #(8'hf8) quadratures_297_lut (quadratures_297, {mixed_289[16:15], mixed_289[12]});
  wire [0:0] quadratures_298;
  top_substrate_lut3 #(8'hf8) quadratures_298_lut (quadratures_298, {mixed_289[16:15], mixed_289[13]});
  wire [0:0] quadratures_299;
  top_substrate_lut3 #(8'h7) quadratures_299_lut (quadratures_299, mixed_289[16:14]);
  wire [3:0] mixed_303 = {3'h2, mixed_212_d1[1]} - {~{1'h0, mixed_212_d1[3:2]}, 1'h1};
  wire [0:0] mixed_304_s1;
  top_substrate_lut4 #(16'h6996) mixed_304_s1_lut (mixed_304_s1, {mixed_302_d1[2], mixed_217[3], mixed_212_d1[5], clipped_190_d1});
  wire [0:0] mixed_304_s2;
  top_substrate_lut6 #(64'h36c96c93c936936c) mixed_304_s2_lut (mixed_304_s2, {mixed_302_d1[3:2], mixed_212_d1[6:5], clipped_191_d1, clipped_190_d1});
  wire [0:0] mixed_304_s3;
  top_substrate_lut6 #(64'h113377ffeecc880) mixed_304_s3_lut (mixed_304_s3, {mixed_302_d1[4:2], mixed_212_d1[5], clipped_191_d1, clipped_190_d1});
  wire [0:0] mixed_304_s4;
  top_substrate_lut4 #(16'h6996) mixed_304_s4_lut (mixed_304_s4, {mixed_302_d1[5], mixed_217[6], mixed_212_d1[8], clipped_193_d1});
  wire [0:0] mixed_304_s5;
  top_substrate_lut6 #(64'h36c96c93c936936c) mixed_304_s5_lut (mixed_304_s5, {mixed_302_d1[6:5], mixed_212_d1[9:8], clipped_194_d1, clipped_193_d1});
  wire [0:0] mixed_304_s6;
  top_substrate_lut6 #(64'h113377ffeecc880) mixed_304_s6_lut (mixed_304_s6, {mixed_302_d1[7:5], mixed_212_d1[8], clipped_194_d1, clipped_193_d1});
  wire [0:0] mixed_304_s7;
  top_substrate_lut4 #(16'h6996) mixed_304_s7_lut (mixed_304_s7, {mixed_302_d1[8], mixed_217[9], mixed_212_d1[11], clipped_196_d1});
  wire [0:0] mixed_304_s8;
  top_substrate_lut6 #(64'h36c96c93c936936c) mixed_304_s8_lut (mixed_304_s8, {mixed_302_d1[9:8], mixed_217[10], mixed_212_d1[11], clipped_197_d1,
      clipped_196_d1});
  wire [0:0] mixed_304_s9;
  top_substrate_lut6 #(64'h113377ffeecc880) mixed_304_s9_lut (mixed_304_s9, {mixed_302_d1[10:8], mixed_212_d1[11], clipped_197_d1, clipped_196_d1});
  wire [12:0] mixed_304 = {2'h0, mixed_302_d1[10], mixed_217[10:9], mixed_302_d1[7],
      mixed_212_d1[9], mixed_217[6], mixed_302_d1[4], mixed_212_d1[6],
      mixed_217[3], mixed_303[3], mixed_302_d1[1]} - {~{1'h0,
      mixed_302_d1[11], (mixed_304_s9 ^ mixed_302_d1[10]), (mixed_304_s8 ^
      mixed_217[10]), (mixed_304_s7 ^ mixed_217[9]), (mixed_304_s6 ^
      mixed_302_d1[7]), (mixed_304_s5 ^ mixed_212_d1[9]), (mixed_304_s4 ^
      mixed_217[6]), (mixed_304_s3 ^ mixed_302_d1[4]), (mixed_304_s2 ^
      mixed_212_d1[6]), (mixed_304_s1 ^ mixed_217[3]), mixed_212_d1[4]},
      1'h1};
  wire [2:0] mixed_305 = {1'h0, mixed_217[5], mixed_212_d1[7]} - {~{1'h0, clipped_192_d1},
      1'h1};
  wire [2:0] mixed_306 = {1'h0, mixed_217[8], mixed_212_d1[10]} - {~{1'h0, clipped_195_d1},
      1'h1};
  wire [0:0] mixed_307_s10;
  top_substrate_lut3 #(8'h96) mixed_307_s10_lut (mixed_307_s10, {mixed_304[10], mixed_217[11], clipped_198_d1});
  wire [0:0] mixed_307_s11;
  top_substrate_lut5 #(32'he1871e78) mixed_307_s11_lut (mixed_307_s11, {mixed_304[11:10], mixed_217[12:11], clipped_198_d1});
  wire [0:0] mixed_307_s12;
  top_substrate_lut6 #(64'h1071f7ffef8e080) mixed_307_s12_lut (mixed_307_s12, {mixed_304[12:10], mixed_217[12:11], clipped_198_d1});
  wire [14:0] mixed_307 = {1'h0, mixed_304[12], 3'h0, mixed_306[2:1], mixed_304[6],
      mixed_305[2:1], mixed_304[3], 1'h0, mixed_304[1], 1'h0, mixed_217[1]}
      - {~{1'h0, (mixed_307_s12 ^ mixed_304[12]), (mixed_307_s11 ^ 1'h0),
      (mixed_307_s10 ^ 1'h0), mixed_304[9:7], mixed_217[7], mixed_304[5:4],
      mixed_217[4], mixed_304[2], mixed_217[2], mixed_303[2]}, 1'h1};
  wire [0:0] quadratures_308;
  top_substrate_lut6 #(64'hfffffffd00000000) quadratures_308_lut (quadratures_308, {mixed_307[4:1], mixed_303[1], mixed_212_d1[1]});
  wire [0:0] quadratures_309;
  top_substrate_lut3 #(8'hec) quadratures_309_lut (quadratures_309, {quadratures_308, mixed_307[14:13]});
  wire [0:0] quadratures_310;
  top_substrate_lut3 #(8'hf8) quadratures_310_lut (quadratures_310, {mixed_307[14:13], mixed_307[5]});
  wire [0:0] quadratures_311;
  top_substrate_lut3 #(8'hf8) quadratures_311_lut (quadratures_311, {mixed_307[14:13], mixed_307[6]});
  wire [0:0] quadratures_312;
  top_substrate_lut3 #(8'hf8) quadratures_312_lut (quadratures_312, {mixed_307[14:13], mixed_307[7]});
  wire [0:0] quadratures_313;
  top_substrate_lut3 #(8'hf8) quadratures_313_lut (quadratures_313, {mixed_307[14:13], mixed_307[8]});
  wire [0:0] quadratures_314;
  top_substrate_lut3 #(8'hf8) quadratures_314_lut (quadratures_314, {mixed_307[14:13], mixed_307[9]});
  wire [0:0] quadratures_315;
  top_substrate_lut3 #(8'hf8) quadratures_315_lut (quadratures_315, {mixed_307[14:13], mixed_307[10]});
  wire [0:0] quadratures_316;
  top_substrate_lut3 #(8'hf8) quadratures_316_lut (quadratures_316, {mixed_307[14:13], mixed_307[11]});
  wire [0:0] quadratures_317;
  top_substrate_lut3 #(8'h7) quadratures_317_lut (quadratures_317, mixed_307[14:12]);
  wire [0:0] products_322;
  top_substrate_lut5 #(32'hfffe0000) products_322_lut (products_322, {mixed_321_d1[4:1], clipped_30_d1});
  (* use_dsp = "yes" *) wire [17:0] products_323 = $signed({mixed_321_d1[12:5], products_322}) *
      $signed({mixed_321_d1[12:5], products_322});
  wire [11:0] mixed_325 = {1'h0, mixed_324_d1[9:2], 2'h0, clipped_43_d1} - {~{1'h1,
      clipped_39_d1, clipped_51_d1, clipped_50_d1, clipped_49_d1,
      clipped_48_d1, clipped_47_d1, clipped_46_d1, clipped_45_d1,
      mixed_324_d1[1], clipped_30_d1}, 1'h1};
  wire [0:0] products_326;
  top_substrate_lut4 #(16'hfe00) products_326_lut (products_326, {mixed_325[3:1], clipped_42_d1});
  wire [0:0] mixed_330_s5;
  top_substrate_lut3 #(8'h69) mixed_330_s5_lut (mixed_330_s5, {mixed_329_d1[6], clipped_85_d1, clipped_83_d1});
  wire [0:0] mixed_330_s6;
  top_substrate_lut4 #(16'h2bd4) mixed_330_s6_lut (mixed_330_s6, {mixed_329_d1[7:6], clipped_85_d1, clipped_83_d1});
  wire [12:0] mixed_330 = {2'h0, mixed_329_d1[10:9], 1'h0, mixed_329_d1[7], 3'h0,
      mixed_329_d1[3:2], 1'h0, mixed_329_d1[1]} - {~{1'h0, mixed_329_d1[11],
      ~clipped_87_d1, ~clipped_86_d1, mixed_329_d1[8], (mixed_330_s6 ^
      mixed_329_d1[7]), (mixed_330_s5 ^ 1'h0), mixed_329_d1[5:4],
      ~clipped_80_d1, ~clipped_79_d1, ~clipped_78_d1}, 1'h1};
  wire [0:0] quadratures_331;
  top_substrate_lut6 #(64'hfffffffffe000000) quadratures_331_lut (quadratures_331, {mixed_330[12:11], mixed_330[2:1], clipped_79_d1, clipped_78_d1});
  wire [0:0] quadratures_332;
  top_substrate_lut3 #(8'hf8) quadratures_332_lut (quadratures_332, {mixed_330[12:11], mixed_330[3]});
  wire [0:0] quadratures_333;
  top_substrate_lut3 #(8'hf8) quadratures_333_lut (quadratures_333, {mixed_330[12:11], mixed_330[4]});
  wire [0:0] quadratures_334;
  top_substrate_lut3 #(8'hf8) quadratures_334_lut (quadratures_334, {mixed_330[12:11], mixed_330[5]});
  wire [0:0] quadratures_335;
  top_substrate_lut3 #(8'hf8) quadratures_335_lut (quadratures_335, {mixed_330[12:11], mixed_330[6]});
  wire [0:0] quadratures_336;
  top_substrate_lut3 #(8'hf8) quadratures_336_lut (quadratures_336, {mixed_330[12:11], mixed_330[7]});
  wire [0:0] quadratures_337;
  top_substrate_lut3 #(8'hf8) quadratures_337_lut (quadratures_337, {mixed_330[12:11], mixed_330[8]});
  wire [0:0] quadratures_338;
  top_substrate_lut3 #(8'hf8) quadratures_338_lut (quadratures_338, {mixed_330[12:11], mixed_330[9]});
  wire [0:0] quadratures_339;
  top_substrate_lut3 #(8'h7) quadratures_339_lut (quadratures_339, mixed_330[12:10]);
  wire [11:0] mixed_342 = {2'h0, mixed_341_d1[10:3], 1'h0, mixed_341_d1[2]} - {~{1'h0,
      mixed_341_d1[11], ~clipped_99_d1, ~clipped_98_d1, clipped_97_d1,
      ~clipped_96_d1, ~clipped_95_d1, ~clipped_94_d1, ~clipped_93_d1,
      ~clipped_92_d1, clipped_91_d1}, 1'h1};
  wire [0:0] quadratures_343;
  top_substrate_lut4 #(16'hffe0) quadratures_343_lut (quadratures_343, {mixed_342[11], mixed_342[2:1], mixed_341_d1[1]});
  wire [0:0] quadratures_344;
  top_substrate_lut2 #(4'he) quadratures_344_lut (quadratures_344, {mixed_342[11], mixed_342[3]});
  wire [0:0] quadratures_345;
  top_substrate_lut2 #(4'he) quadratures_345_lut (quadratures_345, {mixed_342[11], mixed_342[4]});
  wire [0:0] quadratures_346;
  top_substrate_lut2 #(4'he) quadratures_346_lut (quadratures_346, {mixed_342[11], mixed_342[5]});
  wire [0:0] quadratures_347;
  top_substrate_lut2 #(4'he) quadratures_347_lut (quadratures_347, {mixed_342[11], mixed_342[6]});
  wire [0:0] quadratures_348;
  top_substrate_lut2 #(4'he) quadratures_348_lut (quadratures_348, {mixed_342[11], mixed_342[7]});
  wire [0:0] quadratures_349;
  top_substrate_lut2 #(4'he) quadratures_349_lut (quadratures_349, {mixed_342[11], mixed_342[8]});
  wire [0:0] quadratures_350;
  top_substrate_lut2 #(4'he) quadratures_350_lut (quadratures_350, {mixed_342[11], mixed_342[9]});
  wire [0:0] quadratures_351;
  top_substrate_lut2 #(4'h1) quadratures_351_lut (quadratures_351, mixed_342[11:10]);
  wire [0:0] quadratures_355;
  top_substrate_lut4 #(16'hffe0) quadratures_355_lut (quadratures_355, {mixed_354_d1[11:9], mixed_353_d1[1]});
  wire [0:0] quadratures_356;
  top_substrate_lut4 #(16'hffe0) quadratures_356_lut (quadratures_356, {mixed_354_d1[11:9], mixed_354_d1[1]});
  wire [0:0] quadratures_357;
  top_substrate_lut4 #(16'hffe0) quadratures_357_lut (quadratures_357, {mixed_354_d1[11:9], mixed_354_d1[2]});
  wire [0:0] quadratures_358;
  top_substrate_lut4 #(16'hffe0) quadratures_358_lut (quadratures_358, {mixed_354_d1[11:9], mixed_354_d1[3]});
  wire [0:0] quadratures_359;
  top_substrate_lut4 #(16'hffe0) quadratures_359_lut (quadratures_359, {mixed_354_d1[11:9], mixed_354_d1[4]});
  wire [0:0] quadratures_360;
  top_substrate_lut4 #(16'hffe0) quadratures_360_lut (quadratures_360, {mixed_354_d1[11:9], mixed_354_d1[5]});
  wire [0:0] quadratures_361;
  top_substrate_lut4 #(16'hffe0) quadratures_361_lut (quadratures_361, {mixed_354_d1[11:9], mixed_354_d1[6]});
  wire [0:0] quadratures_362;
  top_substrate_lut4 #(16'hffe0) quadratures_362_lut (quadratures_362, {mixed_354_d1[11:9], mixed_354_d1[7]});
  wire [0:0] quadratures_363;
  top_substrate_lut4 #(16'h1f) quadratures_363_lut (quadratures_363, mixed_354_d1[11:8]);
  (* use_dsp = "yes" *) wire [17:0] products_364 = $signed({quadratures_363, quadratures_362, quadratures_361,
      quadratures_360, quadratures_359, quadratures_358, quadratures_357,
      quadratures_356, quadratures_355}) * $signed({quadratures_363,
      quadratures_362, quadratures_361, quadratures_360, quadratures_359,
      quadratures_358, quadratures_357, quadratures_356, quadratures_355});
  wire [12:0] mixed_366 = {2'h0, mixed_365_d1[9:2], 2'h0, clipped_163_d1} - {~{1'h0,
      mixed_365_d1[10], ~clipped_172_d1, ~clipped_171_d1, ~clipped_170_d1,
      ~clipped_169_d1, ~clipped_168_d1, ~clipped_167_d1, ~clipped_166_d1,
      ~clipped_165_d1, mixed_365_d1[1], clipped_150_d1}, 1'h1};
  wire [0:0] quadratures_367;
  top_substrate_lut4 #(16'hffe0) quadratures_367_lut (quadratures_367, {mixed_366[12], mixed_366[3:1]});
  wire [0:0] quadratures_368;
  top_substrate_lut2 #(4'he) quadratures_368_lut (quadratures_368, {mixed_366[12], mixed_366[4]});
  wire [0:0] quadratures_369;
  top_substrate_lut2 #(4'he) quadratures_369_lut (quadratures_369, {mixed_366[12], mixed_366[5]});
  wire [0:0] quadratures_370;
  top_substrate_lut2 #(4'he) quadratures_370_lut (quadratures_370, {mixed_366[12], mixed_366[6]});
  wire [0:0] quadratures_371;
  top_substrate_lut2 #(4'he) quadratures_371_lut (quadratures_371, {mixed_366[12], mixed_366[7]});
  wire [0:0] quadratures_372;
  top_substrate_lut2 #(4'he) quadratures_372_lut (quadratures_372, {mixed_366[12], mixed_366[8]});
  wire [0:0] quadratures_373;
  top_substrate_lut2 #(4'he) quadratures_373_lut (quadratures_373, {mixed_366[12], mixed_366[9]});
  wire [0:0] quadratures_374;
  top_substrate_lut2 #(4'he) quadratures_374_lut (quadratures_374, {mixed_366[12], mixed_366[10]});
  wire [0:0] quadratures_375;
  top_substrate_lut2 #(4'h1) quadratures_375_lut (quadratures_375, mixed_366[12:11]);
  wire [12:0] mixed_378 = {2'h0, mixed_377_d1[9:2], 2'h0, clipped_189_d1} - {~{1'h0,
      mixed_377_d1[10], clipped_198_d1, clipped_197_d1, clipped_196_d1,
      clipped_195_d1, clipped_194_d1, clipped_193_d1, clipped_192_d1,
      clipped_191_d1, mixed_377_d1[1], clipped_176_d1}, 1'h1};
  wire [0:0] quadratures_379;
  top_substrate_lut4 #(16'hffe0) quadratures_379_lut (quadratures_379, {mixed_378[12], mixed_378[3:1]});
  wire [0:0] quadratures_380;
  top_substrate_lut2 #(4'he) quadratures_380_lut (quadratures_380, {mixed_378[12], mixed_378[4]});
  wire [0:0] quadratures_381;
  top_substrate_lut2 #(4'he) quadratures_381_lut (quadratures_381, {mixed_378[12], mixed_378[5]});
  wire [0:0] quadratures_382;
  top_substrate_lut2 #(4'he) quadratures_382_lut (quadratures_382, {mixed_378[12], mixed_378[6]});
  wire [0:0] quadratures_383;
  top_substrate_lut2 #(4'he) quadratures_383_lut (quadratures_383, {mixed_378[12], mixed_378[7]});
  wire [0:0] quadratures_384;
  top_substrate_lut2 #(4'he) quadratures_384_lut (quadratures_384, {mixed_378[12], mixed_378[8]});
  wire [0:0] quadratures_385;
  top_substrate_lut2 #(4'he) quadratures_385_lut (quadratures_385, {mixed_378[12], mixed_378[9]});
  wire [0:0] quadratures_386;
  top_substrate_lut2 #(4'he) quadratures_386_lut (quadratures_386, {mixed_378[12], mixed_378[10]});
  wire [0:0] quadratures_387;
  top_substrate_lut2 #(4'h1) quadratures_387_lut (quadratures_387, mixed_378[12:11]);
  wire [0:0] mixed_391_s2;
  top_substrate_lut4 #(16'h9669) mixed_391_s2_lut (mixed_391_s2, {mixed_390_d1[4], mixed_210_d1[3], clipped_47_d1, clipped_33_d1});
  wire [0:0] mixed_391_s3;
  top_substrate_lut6 #(64'h93c96c366c3693c9) mixed_391_s3_lut (mixed_391_s3, {mixed_390_d1[5], mixed_210_d1[4:3], clipped_47_d1, clipped_34_d1,
      clipped_33_d1});
  wire [0:0] mixed_391_s4;
  top_substrate_lut6 #(64'h7f37130180c8ecfe) mixed_391_s4_lut (mixed_391_s4, {mixed_390_d1[6], mixed_210_d1[4:3], clipped_47_d1, clipped_34_d1,
      clipped_33_d1});
  wire [0:0] mixed_391_s5;
  top_substrate_lut4 #(16'h9669) mixed_391_s5_lut (mixed_391_s5, {mixed_390_d1[7], mixed_210_d1[6], clipped_50_d1, clipped_36_d1});
  wire [0:0] mixed_391_s6;
  top_substrate_lut6 #(64'h93c96c366c3693c9) mixed_391_s6_lut (mixed_391_s6, {mixed_390_d1[8], mixed_210_d1[7:6], clipped_50_d1, clipped_37_d1,
      clipped_36_d1});
  wire [0:0] mixed_391_s7;
  top_substrate_lut6 #(64'h7f37130180c8ecfe) mixed_391_s7_lut (mixed_391_s7, {mixed_390_d1[9], mixed_210_d1[7:6], clipped_50_d1, clipped_37_d1,
      clipped_36_d1});
  wire [10:0] mixed_391 = {1'h0, mixed_390_d1[10:3], clipped_31_d1, mixed_390_d1[2]} - {~{1'h0,
      ~mixed_210_d1[9], (mixed_391_s7 ^ mixed_390_d1[9]), (mixed_391_s6 ^
      mixed_390_d1[8]), (mixed_391_s5 ^ mixed_390_d1[7]), (mixed_391_s4 ^
      mixed_390_d1[6]), (mixed_391_s3 ^ mixed_390_d1[5]), (mixed_391_s2 ^
      mixed_390_d1[4]), ~mixed_210_d1[2:1]}, 1'h1};
  wire [2:0] mixed_392 = {1'h0, clipped_49_d1, clipped_35_d1} - {~{1'h0, ~mixed_210_d1[5]},
      1'h1};
  wire [0:0] mixed_393_s4;
  top_substrate_lut3 #(8'h96) mixed_393_s4_lut (mixed_393_s4, {mixed_391[2], clipped_46_d1, clipped_32_d1});
  wire [0:0] mixed_393_s5;
  top_substrate_lut4 #(16'h17e8) mixed_393_s5_lut (mixed_393_s5, {mixed_391[3:2], clipped_46_d1, clipped_32_d1});
  wire [15:0] mixed_393 = {2'h0, mixed_391[10:7], mixed_392[2:1], mixed_391[4:3], 1'h0,
      mixed_391[1], mixed_390_d1[1], clipped_43_d1, 1'h0, clipped_42_d1} -
      {~{1'h0, mixed_210_d1[11], ~mixed_210_d1[10], clipped_39_d1,
      ~mixed_210_d1[8], clipped_51_d1, mixed_391[6:5], clipped_48_d1,
      (mixed_393_s5 ^ mixed_391[3]), (mixed_393_s4 ^ 1'h0), clipped_45_d1,
      clipped_44_d1, clipped_19_d1, ~clipped_18_d1}, 1'h1};
  wire [0:0] quadratures_394;
  top_substrate_lut6 #(64'hfffffffe00000000) quadratures_394_lut (quadratures_394, {mixed_393[5:1], clipped_17_d1});
  wire [0:0] quadratures_395;
  top_substrate_lut3 #(8'hec) quadratures_395_lut (quadratures_395, {quadratures_394, mixed_393[15:14]});
  wire [0:0] quadratures_396;
  top_substrate_lut3 #(8'hf8) quadratures_396_lut (quadratures_396, {mixed_393[15:14], mixed_393[6]});
  wire [0:0] quadratures_397;
  top_substrate_lut3 #(8'hf8) quadratures_397_lut (quadratures_397, {mixed_393[15:14], mixed_393[7]});
  wire [0:0] quadratures_398;
  top_substrate_lut3 #(8'hf8) quadratures_398_lut (quadratures_398, {mixed_393[15:14], mixed_393[8]});
  wire [0:0] quadratures_399;
  top_substrate_lut3 #(8'hf8) quadratures_399_lut (quadratures_399, {mixed_393[15:14], mixed_393[9]});
  wire [0:0] quadratures_400;
  top_substrate_lut3 #(8'hf8) quadratures_400_lut (quadratures_400, {mixed_393[15:14], mixed_393[10]});
  wire [0:0] quadratures_401;
  top_substrate_lut3 #(8'hf8) quadratures_401_lut (quadratures_401, {mixed_393[15:14], mixed_393[11]});
  wire [0:0] quadratures_402;
  top_substrate_lut3 #(8'hf8) quadratures_402_lut (quadratures_402, {mixed_393[15:14], mixed_393[12]});
  wire [0:0] quadratures_403;
  top_substrate_lut3 #(8'h7) quadratures_403_lut (quadratures_403, mixed_393[15:13]);
  wire [10:0] mixed_404 = {10'h0, mixed_216_d1[2]} - {~{1'h0, mixed_216_d1[11:3]}, 1'h1};
  wire [0:0] quadratures_405;
  top_substrate_lut4 #(16'hffb0) quadratures_405_lut (quadratures_405, {mixed_404[10], mixed_404[1], mixed_216_d1[2:1]});
  wire [0:0] quadratures_406;
  top_substrate_lut2 #(4'he) quadratures_406_lut (quadratures_406, {mixed_404[10], mixed_404[2]});
  wire [0:0] quadratures_407;
  top_substrate_lut2 #(4'he) quadratures_407_lut (quadratures_407, {mixed_404[10], mixed_404[3]});
  wire [0:0] quadratures_408;
  top_substrate_lut2 #(4'he) quadratures_408_lut (quadratures_408, {mixed_404[10], mixed_404[4]});
  wire [0:0] quadratures_409;
  top_substrate_lut2 #(4'he) quadratures_409_lut (quadratures_409, {mixed_404[10], mixed_404[5]});
  wire [0:0] quadratures_410;
  top_substrate_lut2 #(4'he) quadratures_410_lut (quadratures_410, {mixed_404[10], mixed_404[6]});
  wire [0:0] quadratures_411;
  top_substrate_lut2 #(4'he) quadratures_411_lut (quadratures_411, {mixed_404[10], mixed_404[7]});
  wire [0:0] quadratures_412;
  top_substrate_lut2 #(4'he) quadratures_412_lut (quadratures_412, {mixed_404[10], mixed_404[8]});
  wire [0:0] quadratures_413;
  top_substrate_lut2 #(4'h1) quadratures_413_lut (quadratures_413, mixed_404[10:9]);
  wire [0:0] mixed_416_s1;
  top_substrate_lut4 #(16'h9669) mixed_416_s1_lut (mixed_416_s1, {mixed_214_d1[3], mixed_213_d1[1], clipped_55_d1, clipped_42_d1});
  wire [0:0] mixed_416_s2;
  top_substrate_lut6 #(64'h936cc9366c9336c9) mixed_416_s2_lut (mixed_416_s2, {mixed_214_d1[4:3], mixed_213_d1[2], clipped_55_d1, clipped_43_d1,
      clipped_42_d1});
  wire [0:0] mixed_416_s3;
  top_substrate_lut6 #(64'h7f37130180c8ecfe) mixed_416_s3_lut (mixed_416_s3, {mixed_415_d1[1], mixed_214_d1[4:3], clipped_55_d1, clipped_43_d1,
      clipped_42_d1});
  wire [0:0] mixed_416_s4;
  top_substrate_lut4 #(16'h9669) mixed_416_s4_lut (mixed_416_s4, {mixed_415_d1[2], mixed_214_d1[6], mixed_213_d1[4], clipped_58_d1});
  wire [0:0] mixed_416_s5;
  top_substrate_lut4 #(16'hb42d) mixed_416_s5_lut (mixed_416_s5, {mixed_415_d1[2], mixed_214_d1[7:6], clipped_58_d1});
  wire [0:0] mixed_416_s6;
  top_substrate_lut4 #(16'h9669) mixed_416_s6_lut (mixed_416_s6, {mixed_415_d1[4], mixed_214_d1[8], mixed_213_d1[6], clipped_60_d1});
  wire [0:0] mixed_416_s7;
  top_substrate_lut6 #(64'h9c6339c6639cc639) mixed_416_s7_lut (mixed_416_s7, {mixed_415_d1[5:4], mixed_214_d1[9:8], clipped_61_d1, clipped_60_d1});
  wire [0:0] mixed_416_s8;
  top_substrate_lut6 #(64'h7310f7318cef08ce) mixed_416_s8_lut (mixed_416_s8, {mixed_415_d1[6], mixed_415_d1[4], mixed_214_d1[9:8], clipped_61_d1,
      clipped_60_d1});
  wire [0:0] mixed_416_s9;
  top_substrate_lut4 #(16'h9669) mixed_416_s9_lut (mixed_416_s9, {mixed_415_d1[7], mixed_214_d1[11], mixed_213_d1[9], clipped_63_d1});
  wire [0:0] mixed_416_s10;
  top_substrate_lut6 #(64'h695aa56996a55a96) mixed_416_s10_lut (mixed_416_s10, {mixed_415_d1[8:7], mixed_214_d1[11], mixed_213_d1[10], clipped_63_d1,
      clipped_51_d1});
  wire [0:0] mixed_416_s11;
  top_substrate_lut6 #(64'h1e0f5a1e785af078) mixed_416_s11_lut (mixed_416_s11, {mixed_415_d1[8:7], mixed_214_d1[11], mixed_213_d1[11], clipped_63_d1,
      clipped_51_d1});
  wire [13:0] mixed_416 = {1'h0, mixed_213_d1[11:9], mixed_415_d1[6:5], mixed_213_d1[6],
      ~mixed_214_d1[7], mixed_213_d1[4], mixed_415_d1[1], mixed_213_d1[2:1],
      1'h1, clipped_54_d1} - {~{1'h0, (mixed_416_s11 ^ mixed_213_d1[11]),
      (mixed_416_s10 ^ mixed_213_d1[10]), (mixed_416_s9 ^ mixed_213_d1[9]),
      (mixed_416_s8 ^ mixed_415_d1[6]), (mixed_416_s7 ^ mixed_415_d1[5]),
      (mixed_416_s6 ^ mixed_213_d1[6]), (mixed_416_s5 ^ ~mixed_214_d1[7]),
      (mixed_416_s4 ^ mixed_213_d1[4]), (mixed_416_s3 ^ mixed_415_d1[1]),
      (mixed_416_s2 ^ mixed_213_d1[2]), (mixed_416_s1 ^ mixed_213_d1[1]),
      ~mixed_214_d1[2]}, 1'h1};
  wire [2:0] mixed_417 = {1'h0, mixed_213_d1[5], mixed_415_d1[3]} - {~{1'h0, clipped_59_d1},
      1'h1};
  wire [2:0] mixed_418 = {1'h0, clipped_62_d1, mixed_213_d1[8]} - {~{1'h0, ~mixed_214_d1[10]},
      1'h1};
  wire [0:0] mixed_419 = ~mixed_214_d1[1];
  wire [0:0] mixed_420_s3;
  top_substrate_lut3 #(8'h69) mixed_420_s3_lut (mixed_420_s3, {mixed_416[4], mixed_214_d1[5], mixed_213_d1[3]});
  wire [0:0] mixed_420_s4;
  top_substrate_lut4 #(16'h4db2) mixed_420_s4_lut (mixed_420_s4, {mixed_416[5:4], mixed_214_d1[5], mixed_213_d1[3]});
  wire [13:0] mixed_420 = {3'h0, mixed_418[2:1], mixed_416[8], mixed_417[2:1], mixed_416[5],
      1'h0, mixed_416[3], 1'h0, mixed_416[1], mixed_419} -
      {~{mixed_416[13:9], mixed_213_d1[7], mixed_416[7:6], (mixed_420_s4 ^
      mixed_416[5]), (mixed_420_s3 ^ 1'h0), clipped_56_d1, mixed_416[2],
      clipped_65_d1}, 1'h1};
  wire [0:0] products_421;
  top_substrate_lut6 #(64'hfffffffe00000000) products_421_lut (products_421, {mixed_420[5:1], mixed_214_d1[1]});
  wire [0:0] products_422 = ~mixed_420[13];
  wire [0:0] quadratures_430;
  top_substrate_lut5 #(32'hffffe000) quadratures_430_lut (quadratures_430, {mixed_429_d1[12:11], mixed_429_d1[2:1], clipped_150_d1});
  wire [0:0] quadratures_431;
  top_substrate_lut3 #(8'hf8) quadratures_431_lut (quadratures_431, {mixed_429_d1[12:11], mixed_429_d1[3]});
  wire [0:0] quadratures_432;
  top_substrate_lut3 #(8'hf8) quadratures_432_lut (quadratures_432, {mixed_429_d1[12:11], mixed_429_d1[4]});
  wire [0:0] quadratures_433;
  top_substrate_lut3 #(8'hf8) quadratures_433_lut (quadratures_433, {mixed_429_d1[12:11], mixed_429_d1[5]});
  wire [0:0] quadratures_434;
  top_substrate_lut3 #(8'hf8) quadratures_434_lut (quadratures_434, {mixed_429_d1[12:11], mixed_429_d1[6]});
  wire [0:0] quadratures_435;
  top_substrate_lut3 #(8'hf8) quadratures_435_lut (quadratures_435, {mixed_429_d1[12:11], mixed_429_d1[7]});
  wire [0:0] quadratures_436;
  top_substrate_lut3 #(8'hf8) quadratures_436_lut (quadratures_436, {mixed_429_d1[12:11], mixed_429_d1[8]});
  wire [0:0] quadratures_437;
  top_substrate_lut3 #(8'hf8) quadratures_437_lut (quadratures_437, {mixed_429_d1[12:11], mixed_429_d1[9]});
  wire [0:0] quadratures_438;
  top_substrate_lut3 #(8'h7) quadratures_438_lut (quadratures_438, mixed_429_d1[12:10]);
  wire [0:0] products_439;
  top_substrate_lut6 #(64'hfffffffe00000000) products_439_lut (products_439, {mixed_426_d1[3:1], mixed_425_d1[2:1], clipped_126_d1});
  (* use_dsp = "yes" *) wire [17:0] products_440 = $signed({mixed_426_d1[11:4], products_439}) *
      $signed({quadratures_438, quadratures_437, quadratures_436,
      quadratures_435, quadratures_434, quadratures_433, quadratures_432,
      quadratures_431, quadratures_430});
  wire [0:0] mixed_442_s3;
  top_substrate_lut3 #(8'h96) mixed_442_s3_lut (mixed_442_s3, {mixed_441_d1[4], clipped_182_d1, clipped_179_d1});
  wire [0:0] mixed_442_a4;
  top_substrate_lut2 #(4'h6) mixed_442_a4_lut (mixed_442_a4, {mixed_441_d1[5], clipped_180_d1});
  wire [0:0] mixed_442_s4;
  top_substrate_lut5 #(32'h6c3693c9) mixed_442_s4_lut (mixed_442_s4, {mixed_441_d1[5:4], clipped_182_d1, clipped_180_d1, clipped_179_d1});
  wire [0:0] mixed_442_a5;
  top_substrate_lut2 #(4'h8) mixed_442_a5_lut (mixed_442_a5, {mixed_441_d1[5], clipped_180_d1});
  wire [0:0] mixed_442_s5;
  top_substrate_lut4 #(16'h936c) mixed_442_s5_lut (mixed_442_s5, {mixed_441_d1[6:5], clipped_181_d1, clipped_180_d1});
  wire [0:0] mixed_442_a6;
  top_substrate_lut2 #(4'h8) mixed_442_a6_lut (mixed_442_a6, {mixed_441_d1[6], clipped_181_d1});
  wire [0:0] mixed_442_s6;
  top_substrate_lut5 #(32'h69c3963c) mixed_442_s6_lut (mixed_442_s6, {mixed_441_d1[7:6], clipped_185_d1, clipped_182_d1, clipped_181_d1});
  wire [0:0] mixed_442_a7;
  top_substrate_lut2 #(4'h6) mixed_442_a7_lut (mixed_442_a7, {mixed_441_d1[8], clipped_183_d1});
  wire [0:0] mixed_442_s7;
  top_substrate_lut5 #(32'hc993366c) mixed_442_s7_lut (mixed_442_s7, {mixed_441_d1[8:7], clipped_185_d1, clipped_183_d1, clipped_182_d1});
  wire [0:0] mixed_442_a8;
  top_substrate_lut2 #(4'h8) mixed_442_a8_lut (mixed_442_a8, {mixed_441_d1[8], clipped_183_d1});
  wire [0:0] mixed_442_s8;
  top_substrate_lut4 #(16'h6c93) mixed_442_s8_lut (mixed_442_s8, {mixed_441_d1[9:8], clipped_184_d1, clipped_183_d1});
  wire [0:0] mixed_442_a9;
  top_substrate_lut2 #(4'h4) mixed_442_a9_lut (mixed_442_a9, {mixed_441_d1[9], clipped_184_d1});
  wire [0:0] mixed_442_s9;
  top_substrate_lut4 #(16'h9c63) mixed_442_s9_lut (mixed_442_s9, {mixed_441_d1[10:9], clipped_185_d1, clipped_184_d1});
  wire [0:0] mixed_442_s10;
  top_substrate_lut3 #(8'hb4) mixed_442_s10_lut (mixed_442_s10, {mixed_441_d1[11:10], clipped_185_d1});
  wire [12:0] mixed_442 = {1'h0, mixed_441_d1[11], mixed_442_a9, mixed_442_a8, mixed_442_a7,
      mixed_442_a6, mixed_442_a5, mixed_442_a4, 4'h0, mixed_441_d1[1]} -
      {~{1'h0, (mixed_442_s10 ^ mixed_441_d1[11]), (mixed_442_s9 ^
      mixed_442_a9), (mixed_442_s8 ^ mixed_442_a8), (mixed_442_s7 ^
      mixed_442_a7), (mixed_442_s6 ^ mixed_442_a6), (mixed_442_s5 ^
      mixed_442_a5), (mixed_442_s4 ^ mixed_442_a4), (mixed_442_s3 ^ 1'h0),
      mixed_441_d1[3:2], ~clipped_176_d1}, 1'h1};
  wire [0:0] quadratures_443;
  top_substrate_lut5 #(32'hffef0000) quadratures_443_lut (quadratures_443, {mixed_442[2:1], clipped_178_d1, clipped_177_d1, clipped_176_d1});
  wire [0:0] quadratures_444;
  top_substrate_lut3 #(8'hec) quadratures_444_lut (quadratures_444, {quadratures_443, mixed_442[12:11]});
  wire [0:0] quadratures_445;
  top_substrate_lut3 #(8'hf8) quadratures_445_lut (quadratures_445, {mixed_442[12:11], mixed_442[3]});
  wire [0:0] quadratures_446;
  top_substrate_lut3 #(8'hf8) quadratures_446_lut (quadratures_446, {mixed_442[12:11], mixed_442[4]});
  wire [0:0] quadratures_447;
  top_substrate_lut3 #(8'hf8) quadratures_447_lut (quadratures_447, {mixed_442[12:11], mixed_442[5]});
  wire [0:0] quadratures_448;
  top_substrate_lut3 #(8'hf8) quadratures_448_lut (quadratures_448, {mixed_442[12:11], mixed_442[6]});
  wire [0:0] quadratures_449;
  top_substrate_lut3 #(8'hf8) quadratures_449_lut (quadratures_449, {mixed_442[12:11], mixed_442[7]});
  wire [0:0] quadratures_450;
  top_substrate_lut3 #(8'hf8) quadratures_450_lut (quadratures_450, {mixed_442[12:11], mixed_442[8]});
  wire [0:0] quadratures_451;
  top_substrate_lut3 #(8'hf8) quadratures_451_lut (quadratures_451, {mixed_442[12:11], mixed_442[9]});
  wire [0:0] quadratures_452;
  top_substrate_lut3 #(8'h7) quadratures_452_lut (quadratures_452, mixed_442[12:10]);
  wire [14:0] mixed_455 = {5'h0, mixed_454_d1[7:2], 3'h0, mixed_428_d1} - {~{1'h0,
      mixed_454_d1[11:8], ~clipped_182_d1, ~clipped_181_d1, ~clipped_180_d1,
      clipped_179_d1, ~clipped_178_d1, clipped_177_d1, mixed_454_d1[1],
      ~clipped_152_d1, ~clipped_151_d1}, 1'h1};
  wire [14:0] mixed_456 = {2'h1, mixed_217[12:2], 1'h1, mixed_217[1]} - {~{1'h1,
      ~mixed_455[14:2]}, 1'h1};
  wire [0:0] quadratures_457;
  top_substrate_lut5 #(32'hefff) quadratures_457_lut (quadratures_457, {mixed_456[3:1], mixed_455[1], clipped_150_d1});
  wire [0:0] quadratures_458;
  top_substrate_lut4 #(16'hf3f1) quadratures_458_lut (quadratures_458, {quadratures_457, mixed_456[14:12]});
  wire [0:0] quadratures_459;
  top_substrate_lut4 #(16'hff07) quadratures_459_lut (quadratures_459, {mixed_456[14:12], mixed_456[4]});
  wire [0:0] quadratures_460;
  top_substrate_lut4 #(16'hff07) quadratures_460_lut (quadratures_460, {mixed_456[14:12], mixed_456[5]});
  wire [0:0] quadratures_461;
  top_substrate_lut4 #(16'hff07) quadratures_461_lut (quadratures_461, {mixed_456[14:12], mixed_456[6]});
  wire [0:0] quadratures_462;
  top_substrate_lut4 #(16'hff07) quadratures_462_lut (quadratures_462, {mixed_456[14:12], mixed_456[7]});
  wire [0:0] quadratures_463;
  top_substrate_lut4 #(16'hff07) quadratures_463_lut (quadratures_463, {mixed_456[14:12], mixed_456[8]});
  wire [0:0] quadratures_464;
  top_substrate_lut4 #(16'hff07) quadratures_464_lut (quadratures_464, {mixed_456[14:12], mixed_456[9]});
  wire [0:0] quadratures_465;
  top_substrate_lut4 #(16'hff07) quadratures_465_lut (quadratures_465, {mixed_456[14:12], mixed_456[10]});
  wire [0:0] quadratures_466;
  top_substrate_lut4 #(16'hf8) quadratures_466_lut (quadratures_466, mixed_456[14:11]);
  wire [0:0] moments_473 = ~products_284[4];
  wire [0:0] readout_536_s0;
  top_substrate_lut4 #(16'h6996) readout_536_s0_lut (readout_536_s0, {readout_534_d1[1], clipped_179_d1, clipped_152_d1, clipped_90_d1});
  wire [0:0] readout_536_s1;
  top_substrate_lut6 #(64'hd42b2bd42bd4d42b) readout_536_s1_lut (readout_536_s1, {readout_534_d1[2], readout_533_d1[4], clipped_180_d1, clipped_179_d1,
      clipped_152_d1, clipped_90_d1});
  wire [0:0] readout_536_s2;
  top_substrate_lut6 #(64'hd4d4ffff2b2b00) readout_536_s2_lut (readout_536_s2, {readout_533_d1[5:4], clipped_180_d1, clipped_179_d1, clipped_152_d1,
      clipped_90_d1});
  wire [0:0] readout_536_s3;
  top_substrate_lut4 #(16'h6996) readout_536_s3_lut (readout_536_s3, {readout_533_d1[6], clipped_163_d1, clipped_155_d1, clipped_93_d1});
  wire [0:0] readout_536_s4;
  top_substrate_lut6 #(64'hd42b2bd42bd4d42b) readout_536_s4_lut (readout_536_s4, {readout_535_d1[1], readout_534_d1[5], readout_533_d1[7],
      clipped_163_d1, clipped_155_d1, clipped_93_d1});
  wire [0:0] readout_536_s5;
  top_substrate_lut6 #(64'hd4ff2bd4ff2b00) readout_536_s5_lut (readout_536_s5, {readout_534_d1[5], readout_533_d1[8:7], clipped_163_d1,
      clipped_155_d1, clipped_93_d1});
  wire [0:0] readout_536_s6;
  top_substrate_lut4 #(16'h9669) readout_536_s6_lut (readout_536_s6, {readout_533_d1[9], clipped_158_d1, clipped_96_d1, clipped_87_d1});
  wire [0:0] readout_536_s7;
  top_substrate_lut6 #(64'h9666999669996669) readout_536_s7_lut (readout_536_s7, {readout_533_d1[10], clipped_158_d1, clipped_96_d1, clipped_87_d1,
      clipped_57_d1, clipped_45_d1});
  wire [0:0] readout_536_s8;
  top_substrate_lut6 #(64'h4ddd444db222bbb2) readout_536_s8_lut (readout_536_s8, {readout_533_d1[11], clipped_158_d1, clipped_96_d1, clipped_87_d1,
      clipped_57_d1, clipped_45_d1});
  wire [10:0] readout_536 = {1'h0, readout_533_d1[11:8], readout_535_d1[1], readout_533_d1[6:5],
      readout_534_d1[2:1], readout_533_d1[3]} - {~{1'h0, (readout_536_s8 ^
      readout_533_d1[11]), (readout_536_s7 ^ readout_533_d1[10]),
      (readout_536_s6 ^ readout_533_d1[9]), (readout_536_s5 ^
      readout_533_d1[8]), (readout_536_s4 ^ readout_535_d1[1]),
      (readout_536_s3 ^ readout_533_d1[6]), (readout_536_s2 ^
      readout_533_d1[5]), (readout_536_s1 ^ readout_534_d1[2]),
      (readout_536_s0 ^ readout_534_d1[1])}, 1'h1};
  wire [0:0] readout_537_s0;
  top_substrate_lut4 #(16'h9669) readout_537_s0_lut (readout_537_s0, {readout_536[7], readout_535_d1[3], clipped_185_d1, clipped_166_d1});
  wire [0:0] readout_537_s1;
  top_substrate_lut6 #(64'h6966969999696696) readout_537_s1_lut (readout_537_s1, {readout_535_d1[3], readout_534_d1[8], clipped_185_d1, clipped_166_d1,
      clipped_159_d1, clipped_97_d1});
  wire [0:0] readout_537_s2;
  top_substrate_lut6 #(64'h8e887177ee8e1171) readout_537_s2_lut (readout_537_s2, {readout_535_d1[3], readout_534_d1[9], clipped_185_d1, clipped_166_d1,
      clipped_159_d1, clipped_97_d1});
  wire [0:0] readout_537_s3;
  top_substrate_lut4 #(16'h6996) readout_537_s3_lut (readout_537_s3, {readout_536[10], readout_534_d1[10], readout_533_d1[12],
      clipped_169_d1});
  wire [0:0] readout_537_s4;
  top_substrate_lut6 #(64'h5a69a59669a5965a) readout_537_s4_lut (readout_537_s4, {readout_534_d1[10], readout_533_d1[13:12], clipped_170_d1,
      clipped_169_d1, clipped_60_d1});
  wire [0:0] readout_537_s5;
  top_substrate_lut6 #(64'h517fae8175fe8a0) readout_537_s5_lut (readout_537_s5, {readout_534_d1[10], readout_533_d1[14], readout_533_d1[12],
      clipped_170_d1, clipped_169_d1, clipped_60_d1});
  wire [7:0] readout_537 = {1'h0, readout_533_d1[14:13], readout_536[10], readout_534_d1[9:8],
      readout_536[7], readout_534_d1[7]} - {~{1'h0, (readout_537_s5 ^
      readout_533_d1[14]), (readout_537_s4 ^ readout_533_d1[13]),
      (readout_537_s3 ^ readout_536[10]), (readout_537_s2 ^
      readout_534_d1[9]), (readout_537_s1 ^ readout_534_d1[8]),
      (readout_537_s0 ^ readout_536[7])}, 1'h1};

  // Cycle 2
  (* use_dsp = "yes" *) wire [17:0] products_227 = $signed({mixed_224_d1[16:9], products_226_d1}) *
      $signed({mixed_224_d1[16:9], products_226_d1});
  (* use_dsp = "yes" *) wire [17:0] products_246 = $signed({quadratures_245_d1, quadratures_244_d1, quadratures_243_d1,
      quadratures_242_d1, quadratures_241_d1, quadratures_240_d1,
      quadratures_239_d1, quadratures_238_d1, quadratures_237_d1}) *
      $signed({quadratures_245_d1, quadratures_244_d1, quadratures_243_d1,
      quadratures_242_d1, quadratures_241_d1, quadratures_240_d1,
      quadratures_239_d1, quadratures_238_d1, quadratures_237_d1});
  (* use_dsp = "yes" *) wire [17:0] products_256 = $signed({products_255_d1, mixed_252_d1[12:6], products_254_d1}) *
      $signed({products_255_d1, mixed_252_d1[12:6], products_254_d1});
  (* use_dsp = "yes" *) wire [17:0] products_272 = $signed({quadratures_271_d1, quadratures_270_d1, quadratures_269_d1,
      quadratures_268_d1, quadratures_267_d1, quadratures_266_d1,
      quadratures_265_d1, quadratures_264_d1, quadratures_263_d1}) *
      $signed({quadratures_271_d1, quadratures_270_d1, quadratures_269_d1,
      quadratures_268_d1, quadratures_267_d1, quadratures_266_d1,
      quadratures_265_d1, quadratures_264_d1, quadratures_263_d1});
  (* use_dsp = "yes" *) wire [17:0] products_280 = $signed({mixed_277_d1[15:8], products_279_d1}) *
      $signed({mixed_277_d1[15:8], products_279_d1});
  (* use_dsp = "yes" *) wire [17:0] products_300 = $signed({quadratures_299_d1, quadratures_298_d1, quadratures_297_d1,
      quadratures_296_d1, quadratures_295_d1, quadratures_294_d1,
      quadratures_293_d1, quadratures_292_d1, quadratures_291_d1}) *
      $signed({quadratures_299_d1, quadratures_298_d1, quadratures_297_d1,
      quadratures_296_d1, quadratures_295_d1, quadratures_294_d1,
      quadratures_293_d1, quadratures_292_d1, quadratures_291_d1});
  (* use_dsp = "yes" *) wire [17:0] products_318 = $signed({quadratures_317_d1, quadratures_316_d1, quadratures_315_d1,
      quadratures_314_d1, quadratures_313_d1, quadratures_312_d1,
      quadratures_311_d1, quadratures_310_d1, quadratures_309_d1}) *
      $signed({quadratures_317_d1, quadratures_316_d1, quadratures_315_d1,
      quadratures_314_d1, quadratures_313_d1, quadratures_312_d1,
      quadratures_311_d1, quadratures_310_d1, quadratures_309_d1});
  (* use_dsp = "yes" *) wire [17:0] products_327 = $signed({mixed_325_d1[11:4], products_326_d1}) *
      $signed({mixed_325_d1[11:4], products_326_d1});
  (* use_dsp = "yes" *) wire [17:0] products_340 = $signed({quadratures_339_d1, quadratures_338_d1, quadratures_337_d1,
      quadratures_336_d1, quadratures_335_d1, quadratures_334_d1,
      quadratures_333_d1, quadratures_332_d1, quadratures_331_d1}) *
      $signed({quadratures_339_d1, quadratures_338_d1, quadratures_337_d1,
      quadratures_336_d1, quadratures_335_d1, quadratures_334_d1,
      quadratures_333_d1, quadratures_332_d1, quadratures_331_d1});
  (* use_dsp = "yes" *) wire [17:0] products_352 = $signed({quadratures_351_d1, quadratures_350_d1, quadratures_349_d1,
      quadratures_348_d1, quadratures_347_d1, quadratures_346_d1,
      quadratures_345_d1, quadratures_344_d1, quadratures_343_d1}) *
      $signed({quadratures_351_d1, quadratures_350_d1, quadratures_349_d1,
      quadratures_348_d1, quadratures_347_d1, quadratures_346_d1,
      quadratures_345_d1, quadratures_344_d1, quadratures_343_d1});
  (* use_dsp = "yes" *) wire [17:0] products_376 = $signed({quadratures_375_d1, quadratures_374_d1, quadratures_373_d1,
      quadratures_372_d1, quadratures_371_d1, quadratures_370_d1,
      quadratures_369_d1, quadratures_368_d1, quadratures_367_d1}) *
      $signed({quadratures_375_d1, quadratures_374_d1, quadratures_373_d1,
      quadratures_372_d1, quadratures_371_d1, quadratures_370_d1,
      quadratures_369_d1, quadratures_368_d1, quadratures_367_d1});
  (* use_dsp = "yes" *) wire [17:0] products_388 = $signed({quadratures_387_d1, quadratures_386_d1, quadratures_385_d1,
      quadratures_384_d1, quadratures_383_d1, quadratures_382_d1,
      quadratures_381_d1, quadratures_380_d1, quadratures_379_d1}) *
      $signed({quadratures_387_d1, quadratures_386_d1, quadratures_385_d1,
      quadratures_384_d1, quadratures_383_d1, quadratures_382_d1,
      quadratures_381_d1, quadratures_380_d1, quadratures_379_d1});
  (* use_dsp = "yes" *) wire [17:0] products_414 = $signed({quadratures_403_d1, quadratures_402_d1, quadratures_401_d1,
      quadratures_400_d1, quadratures_399_d1, quadratures_398_d1,
      quadratures_397_d1, quadratures_396_d1, quadratures_395_d1}) *
      $signed({quadratures_413_d1, quadratures_412_d1, quadratures_411_d1,
      quadratures_410_d1, quadratures_409_d1, quadratures_408_d1,
      quadratures_407_d1, quadratures_406_d1, quadratures_405_d1});
  (* use_dsp = "yes" *) wire [17:0] products_423 = $signed({products_422_d1, mixed_420_d1[12:6], products_421_d1}) *
      $signed({quadratures_351_d1, quadratures_350_d1, quadratures_349_d1,
      quadratures_348_d1, quadratures_347_d1, quadratures_346_d1,
      quadratures_345_d1, quadratures_344_d1, quadratures_343_d1});
  (* use_dsp = "yes" *) wire [17:0] products_453 = $signed({quadratures_299_d1, quadratures_298_d1, quadratures_297_d1,
      quadratures_296_d1, quadratures_295_d1, quadratures_294_d1,
      quadratures_293_d1, quadratures_292_d1, quadratures_291_d1}) *
      $signed({quadratures_452_d1, quadratures_451_d1, quadratures_450_d1,
      quadratures_449_d1, quadratures_448_d1, quadratures_447_d1,
      quadratures_446_d1, quadratures_445_d1, quadratures_444_d1});
  (* use_dsp = "yes" *) wire [17:0] products_467 = $signed({quadratures_466_d1, quadratures_465_d1, quadratures_464_d1,
      quadratures_463_d1, quadratures_462_d1, quadratures_461_d1,
      quadratures_460_d1, quadratures_459_d1, quadratures_458_d1}) *
      $signed({quadratures_387_d1, quadratures_386_d1, quadratures_385_d1,
      quadratures_384_d1, quadratures_383_d1, quadratures_382_d1,
      quadratures_381_d1, quadratures_380_d1, quadratures_379_d1});
  wire [12:0] moments_468 = {12'h0, products_227[4]} - {~products_227[16:5], 1'h1};
  wire [12:0] moments_469 = {12'h0, products_246[4]} - {~products_246[16:5], 1'h1};
  wire [12:0] moments_470 = {12'h0, products_256[4]} - {~products_256[16:5], 1'h1};
  wire [12:0] moments_471 = {12'h0, products_272[4]} - {~products_272[16:5], 1'h1};
  wire [12:0] moments_472 = {12'h0, products_280[4]} - {~products_280[16:5], 1'h1};
  wire [12:0] moments_474 = {12'h7ff, moments_473_d1} - {~{products_284_d1[16],
      ~products_284_d1[15:5]}, 1'h1};
  wire [12:0] moments_475 = {12'h0, products_300[4]} - {~products_300[16:5], 1'h1};
  wire [12:0] moments_476 = {12'h0, products_318[4]} - {~products_318[16:5], 1'h1};
  wire [12:0] moments_477 = {12'h0, products_323_d1[4]} - {~products_323_d1[16:5], 1'h1};
  wire [12:0] moments_478 = {12'h0, products_327[4]} - {~products_327[16:5], 1'h1};
  wire [12:0] moments_479 = {12'h0, products_340[4]} - {~products_340[16:5], 1'h1};
  wire [12:0] moments_480 = {12'h0, products_352[4]} - {~products_352[16:5], 1'h1};
  wire [12:0] moments_481 = {12'h0, products_364_d1[4]} - {~products_364_d1[16:5], 1'h1};
  wire [12:0] moments_482 = {12'h0, products_376[4]} - {~products_376[16:5], 1'h1};
  wire [12:0] moments_483 = {12'h0, products_388[4]} - {~products_388[16:5], 1'h1};
  wire [13:0] moments_484 = {13'h0, products_414[4]} - {~products_414[17:5], 1'h1};
  wire [13:0] moments_485 = {13'h0, products_423[4]} - {~products_423[17:5], 1'h1};
  wire [13:0] moments_486 = {13'h0, products_440_d1[4]} - {~products_440_d1[17:5], 1'h1};
  wire [13:0] moments_487 = {13'h0, products_453[4]} - {~products_453[17:5], 1'h1};
  wire [13:0] moments_488 = {13'h0, products_467[4]} - {~products_467[17:5], 1'h1};
  wire [0:0] readout_494;
  top_substrate_lut6 #(64'hffffffff00010000) readout_494_lut (readout_494, {moments_474[1], products_284_d1[4:0]});
  wire [0:0] readout_497;
  top_substrate_lut6 #(64'h10000ffffffff) readout_497_lut (readout_497, {moments_477[1], products_323_d1[4:0]});
  wire [0:0] readout_501;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_501_lut (readout_501, {moments_481[1], products_364_d1[4:0]});
  wire [13:0] readout_509 = {3'h0, clipped_39_d2, moments_474[9], clipped_37_d2, clipped_36_d2,
      clipped_35_d2, clipped_34_d2, clipped_33_d2, clipped_32_d2,
      clipped_31_d2, 1'h0, clipped_30_d2} - {~{1'h0, moments_474[12:10],
      ~clipped_38_d2, moments_474[8:2], readout_494}, 1'h1};
  wire [13:0] readout_514 = {3'h0, clipped_146_d2, clipped_145_d2, clipped_144_d2, clipped_143_d2,
      clipped_142_d2, clipped_141_d2, clipped_140_d2, clipped_139_d2,
      clipped_138_d2, 1'h0, clipped_137_d2} - {~{1'h0, ~moments_477[12:2],
      readout_497}, 1'h1};
  wire [13:0] readout_524 = {2'h0, readout_509[12:3], 1'h0, readout_512_d2[1]} - {~{1'h0,
      readout_509[13], ~readout_512_d2[11], readout_512_d2[10:2],
      readout_509[2]}, 1'h1};
  wire [0:0] readout_529;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_529_lut (readout_529, {moments_486[1], products_440_d1[4:0]});
  wire [0:0] readout_538_s5;
  top_substrate_lut4 #(16'h9669) readout_538_s5_lut (readout_538_s5, {readout_536_d1[3], readout_534_d2[3], moments_486[2], moments_481[5]});
  wire [0:0] readout_538_s6;
  top_substrate_lut6 #(64'ha5695a96695a96a5) readout_538_s6_lut (readout_538_s6, {readout_536_d1[3], readout_534_d2[4:3], moments_486[3:2],
      clipped_182_d2});
  wire [0:0] readout_538_s7;
  top_substrate_lut6 #(64'h50d4d4f5af2b2b0a) readout_538_s7_lut (readout_538_s7, {readout_536_d1[5], readout_536_d1[3], readout_534_d2[3],
      moments_486[3:2], clipped_182_d2});
  wire [0:0] readout_538_s8;
  top_substrate_lut4 #(16'h9669) readout_538_s8_lut (readout_538_s8, {readout_536_d1[6], readout_535_d2[2], readout_534_d2[6],
      moments_486[5]});
  wire [0:0] readout_538_s9;
  top_substrate_lut6 #(64'ha569695a5a9696a5) readout_538_s9_lut (readout_538_s9, {readout_537_d1[1], readout_535_d2[2], readout_534_d2[6],
      moments_486[6:5], moments_481[9]});
  wire [0:0] readout_538_s10;
  top_substrate_lut6 #(64'h88cf773ceef3110) readout_538_s10_lut (readout_538_s10, {readout_537_d1[1], readout_535_d2[4], readout_535_d2[2],
      readout_534_d2[6], moments_486[6:5]});
  wire [0:0] readout_538_s11;
  top_substrate_lut4 #(16'h9669) readout_538_s11_lut (readout_538_s11, {readout_537_d1[3], readout_536_d1[9], moments_486[8],
      moments_481[11]});
  wire [0:0] readout_538_s12;
  top_substrate_lut6 #(64'ha569695a5a9696a5) readout_538_s12_lut (readout_538_s12, {readout_537_d1[4:3], readout_536_d1[9], moments_486[9:8],
      moments_481[12]});
  wire [0:0] readout_538_s13;
  top_substrate_lut6 #(64'hf8787c3c3e1e1f0) readout_538_s13_lut (readout_538_s13, {readout_537_d1[4:3], readout_536_d1[9], readout_534_d2[11],
      moments_486[9:8]});
  wire [15:0] readout_538 = {1'h0, readout_534_d2[11], moments_481[12:11], readout_535_d2[4],
      moments_481[9], readout_536_d1[6:5], readout_534_d2[4],
      moments_481[5], 5'h0, mixed_229_d2} - {~{1'h0, (readout_538_s13 ^
      readout_534_d2[11]), (readout_538_s12 ^ moments_481[12]),
      (readout_538_s11 ^ moments_481[11]), (readout_538_s10 ^
      readout_535_d2[4]), (readout_538_s9 ^ moments_481[9]), (readout_538_s8
      ^ readout_536_d1[6]), (readout_538_s7 ^ readout_536_d1[5]),
      (readout_538_s6 ^ readout_534_d2[4]), (readout_538_s5 ^
      moments_481[5]), readout_536_d1[2:1], readout_533_d2[2:1],
      ~clipped_54_d2}, 1'h1};

  // Cycle 3
  wire [0:0] readout_489;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_489_lut (readout_489, {moments_468_d1[1], products_227_d1[4:0]});
  wire [0:0] readout_490;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_490_lut (readout_490, {moments_469_d1[1], products_246_d1[4:0]});
  wire [0:0] readout_491;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_491_lut (readout_491, {moments_470_d1[1], products_256_d1[4:0]});
  wire [0:0] readout_492;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_492_lut (readout_492, {moments_471_d1[1], products_272_d1[4:0]});
  wire [0:0] readout_493;
  top_substrate_lut6 #(64'h10000ffffffff) readout_493_lut (readout_493, {moments_472_d1[1], products_280_d1[4:0]});
  wire [0:0] readout_495;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_495_lut (readout_495, {moments_475_d1[1], products_300_d1[4:0]});
  wire [0:0] readout_496;
  top_substrate_lut6 #(64'h10000ffffffff) readout_496_lut (readout_496, {moments_476_d1[1], products_318_d1[4:0]});
  wire [0:0] readout_498;
  top_substrate_lut6 #(64'h10000ffffffff) readout_498_lut (readout_498, {moments_478_d1[1], products_327_d1[4:0]});
  wire [0:0] readout_499;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_499_lut (readout_499, {moments_479_d1[1], products_340_d1[4:0]});
  wire [0:0] readout_500;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_500_lut (readout_500, {moments_480_d1[1], products_352_d1[4:0]});
  wire [0:0] readout_502;
  top_substrate_lut6 #(64'h10000ffffffff) readout_502_lut (readout_502, {moments_482_d1[1], products_376_d1[4:0]});
  wire [0:0] readout_503;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_503_lut (readout_503, {moments_483_d1[1], products_388_d1[4:0]});
  wire [0:0] readout_504;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_504_lut (readout_504, {moments_484_d1[1], products_414_d1[4:0]});
  wire [0:0] readout_505;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_505_lut (readout_505, {moments_485_d1[1], products_423_d1[4:0]});
  wire [13:0] readout_506 = {1'h0, moments_469_d1[12:2], 1'h0, readout_490} - {~{1'h0,
      ~moments_485_d1[13], moments_485_d1[12:2]}, 1'h1};
  wire [13:0] readout_507 = {5'h0, clipped_112_d3, clipped_111_d3, clipped_110_d3, clipped_109_d3,
      clipped_108_d3, clipped_107_d3, clipped_106_d3, 1'h0, clipped_105_d3}
      - {~{1'h0, ~moments_472_d1[12:2], readout_493}, 1'h1};
  wire [13:0] readout_510 = {3'h3, moments_478_d1[10:2], 1'h1, mixed_231_d3} - {~{1'h1,
      moments_478_d1[12:11], ~clipped_74_d3, ~clipped_73_d3, ~clipped_72_d3,
      ~clipped_71_d3, ~clipped_70_d3, ~clipped_69_d3, ~clipped_68_d3,
      ~clipped_67_d3, ~clipped_66_d3, ~readout_498}, 1'h1};
  wire [12:0] readout_513 = {2'h0, clipped_135_d3, moments_479_d1[9:7], clipped_131_d3,
      clipped_130_d3, clipped_129_d3, clipped_128_d3, clipped_127_d3, 1'h0,
      clipped_126_d3} - {~{moments_479_d1[12:10], ~clipped_134_d3,
      ~clipped_133_d3, ~clipped_132_d3, moments_479_d1[6:2], readout_499},
      1'h1};
  wire [14:0] readout_517 = {3'h0, readout_506[10:1], 1'h0, readout_516_d3} -
      {~{readout_506[13:11], ~readout_515_d3[11:2], readout_505}, 1'h1};
  wire [15:0] readout_518 = {2'h0, readout_507[11:1], clipped_104_d3, 1'h0, readout_510[1]} -
      {~{readout_507[13:12], ~readout_510[13], readout_510[12:2],
      clipped_103_d3}, 1'h1};
  wire [12:0] readout_519 = {1'h0, moments_470_d1[11:2], 1'h0, readout_491} -
      {~{moments_470_d1[12], moments_480_d1[12:2]}, 1'h1};
  wire [0:0] readout_520 = ~moments_482_d1[2];
  wire [12:0] readout_521 = {1'h0, moments_475_d1[11:2], 1'h0, readout_520} -
      {~{moments_475_d1[12], ~moments_482_d1[12:3], readout_495}, 1'h1};
  wire [0:0] readout_522 = ~readout_513[1];
  wire [13:0] readout_523 = {3'h0, readout_508_d3[11:3], 1'h0, readout_522} - {~{1'h0,
      ~readout_513[12:2], readout_508_d3[2]}, 1'h1};
  wire [0:0] readout_525 = ~readout_518[1];
  wire [15:0] readout_526 = {2'h0, readout_517[14:3], 1'h0, readout_525} - {~{readout_518[15],
      ~readout_518[14:2], readout_517[2]}, 1'h1};
  wire [0:0] readout_527 = ~moments_476_d1[3];
  wire [12:0] readout_528 = {2'h0, moments_471_d1[10:2], 1'h0, readout_527} -
      {~{moments_471_d1[12:11], ~moments_476_d1[12:4], readout_492}, 1'h1};
  wire [0:0] readout_530;
  top_substrate_lut6 #(64'hfffeffff00000000) readout_530_lut (readout_530, {moments_487_d1[1], products_453_d1[4:0]});
  wire [0:0] readout_531;
  top_substrate_lut6 #(64'h10000ffffffff) readout_531_lut (readout_531, {moments_488_d1[1], products_467_d1[4:0]});
  wire [0:0] readout_539_s0;
  top_substrate_lut4 #(16'h9669) readout_539_s0_lut (readout_539_s0, {readout_514_d1[1], readout_499, clipped_176_d3, clipped_78_d3});
  wire [0:0] readout_539_s1;
  top_substrate_lut6 #(64'hd24b2db42db4d24b) readout_539_s1_lut (readout_539_s1, {readout_538_d1[2], readout_514_d1[2:1], moments_479_d1[2],
      clipped_176_d3, clipped_78_d3});
  wire [0:0] readout_539_s2;
  top_substrate_lut6 #(64'hfd02f40bd02f40bf) readout_539_s2_lut (readout_539_s2, {readout_514_d1[2:1], moments_481_d1[2], moments_479_d1[2],
      clipped_176_d3, clipped_78_d3});
  wire [0:0] readout_539_s3;
  top_substrate_lut4 #(16'h9669) readout_539_s3_lut (readout_539_s3, {readout_514_d1[4], readout_514_d1[1], moments_481_d1[3],
      moments_479_d1[4]});
  wire [0:0] readout_539_s4;
  top_substrate_lut6 #(64'hc396963c3c6969c3) readout_539_s4_lut (readout_539_s4, {readout_514_d1[5:4], readout_514_d1[1], moments_481_d1[4],
      moments_479_d1[5:4]});
  wire [0:0] readout_539_s5;
  top_substrate_lut6 #(64'hfeecc8800113377f) readout_539_s5_lut (readout_539_s5, {readout_538_d1[6], readout_514_d1[5:4], readout_514_d1[1],
      moments_479_d1[5:4]});
  wire [0:0] readout_539_s6;
  top_substrate_lut4 #(16'h9669) readout_539_s6_lut (readout_539_s6, {readout_536_d2[4], readout_514_d1[7], readout_514_d1[4],
      moments_479_d1[7]});
  wire [0:0] readout_539_s7;
  top_substrate_lut6 #(64'hc33c966996693cc3) readout_539_s7_lut (readout_539_s7, {readout_514_d1[7], readout_514_d1[4], moments_486_d1[4],
      moments_481_d1[7], moments_479_d1[8:7]});
  wire [0:0] readout_539_s8;
  top_substrate_lut6 #(64'hf0c3e187e187c30f) readout_539_s8_lut (readout_539_s8, {readout_514_d1[7], readout_514_d1[4], moments_486_d1[4],
      moments_481_d1[8], moments_479_d1[8:7]});
  wire [0:0] readout_539_s9;
  top_substrate_lut4 #(16'h9669) readout_539_s9_lut (readout_539_s9, {readout_538_d1[10], readout_514_d1[10], readout_514_d1[7],
      moments_479_d1[10]});
  wire [0:0] readout_539_s10;
  top_substrate_lut6 #(64'hc396963c3c6969c3) readout_539_s10_lut (readout_539_s10, {readout_536_d2[8], readout_514_d1[10], readout_514_d1[7],
      moments_486_d1[7], moments_479_d1[11:10]});
  wire [0:0] readout_539_s11;
  top_substrate_lut6 #(64'hfce8e8c00317173f) readout_539_s11_lut (readout_539_s11, {readout_538_d1[12], readout_514_d1[10], readout_514_d1[7],
      moments_486_d1[7], moments_479_d1[11:10]});
  wire [0:0] readout_539_s12;
  top_substrate_lut4 #(16'h6996) readout_539_s12_lut (readout_539_s12, {readout_538_d1[13], readout_514_d1[13], readout_514_d1[10],
      moments_483_d1[10]});
  wire [0:0] readout_539_s13;
  top_substrate_lut6 #(64'h965a69a5a5965a69) readout_539_s13_lut (readout_539_s13, {readout_538_d1[13], readout_537_d2[5], readout_514_d1[13],
      readout_514_d1[11:10], moments_486_d1[10]});
  wire [0:0] readout_539_s14;
  top_substrate_lut6 #(64'he8a0175ffae80517) readout_539_s14_lut (readout_539_s14, {readout_538_d1[13], readout_534_d3[12], readout_514_d1[13],
      readout_514_d1[11:10], moments_486_d1[10]});
  wire [0:0] readout_539_s15;
  top_substrate_lut4 #(16'h6996) readout_539_s15_lut (readout_539_s15, {readout_537_d2[7], readout_533_d3[15], readout_514_d1[13],
      moments_486_d1[12]});
  wire [0:0] readout_539_s16;
  top_substrate_lut6 #(64'h965aa59669a55a69) readout_539_s16_lut (readout_539_s16, {readout_533_d3[16:15], readout_514_d1[13], moments_486_d1[13:12],
      clipped_63_d3});
  wire [0:0] readout_539_s17;
  top_substrate_lut6 #(64'h4d055f4db2faa0b2) readout_539_s17_lut (readout_539_s17, {readout_533_d3[17], readout_533_d3[15], readout_514_d1[13],
      moments_486_d1[13:12], clipped_63_d3});
  wire [19:0] readout_539 = {1'h0, readout_533_d3[17:16], readout_537_d2[7], readout_534_d3[12],
      readout_537_d2[5], moments_483_d1[10], readout_538_d1[12],
      readout_536_d2[8], readout_538_d1[10], moments_481_d1[8:7],
      readout_536_d2[4], readout_538_d1[6], moments_481_d1[4:2],
      readout_538_d1[2], ~readout_499, readout_538_d1[1]} - {~{1'h1,
      (readout_539_s17 ^ readout_533_d3[17]), (readout_539_s16 ^
      readout_533_d3[16]), (readout_539_s15 ^ readout_537_d2[7]),
      (readout_539_s14 ^ readout_534_d3[12]), (readout_539_s13 ^
      readout_537_d2[5]), (readout_539_s12 ^ moments_483_d1[10]),
      (readout_539_s11 ^ readout_538_d1[12]), (readout_539_s10 ^
      readout_536_d2[8]), (readout_539_s9 ^ readout_538_d1[10]),
      (readout_539_s8 ^ moments_481_d1[8]), (readout_539_s7 ^
      moments_481_d1[7]), (readout_539_s6 ^ readout_536_d2[4]),
      (readout_539_s5 ^ readout_538_d1[6]), (readout_539_s4 ^
      moments_481_d1[4]), (readout_539_s3 ^ moments_481_d1[3]),
      (readout_539_s2 ^ moments_481_d1[2]), (readout_539_s1 ^
      readout_538_d1[2]), (readout_539_s0 ^ ~readout_499)}, 1'h1};
  wire [0:0] readout_540_s0;
  top_substrate_lut4 #(16'h9669) readout_540_s0_lut (readout_540_s0, {readout_514_d1[3], moments_483_d1[3], moments_479_d1[3],
      clipped_151_d3});
  wire [0:0] readout_540_s1;
  top_substrate_lut6 #(64'he11e87781ee17887) readout_540_s1_lut (readout_540_s1, {readout_538_d1[4], readout_514_d1[3], readout_503, moments_483_d1[4],
      moments_479_d1[3], clipped_151_d3});
  wire [0:0] readout_540_s2;
  top_substrate_lut6 #(64'he08ef8ff1f71070) readout_540_s2_lut (readout_540_s2, {readout_538_d1[5:4], readout_514_d1[3], readout_503,
      moments_479_d1[3], clipped_151_d3});
  wire [0:0] readout_540_s3;
  top_substrate_lut4 #(16'h9669) readout_540_s3_lut (readout_540_s3, {readout_514_d1[6], readout_514_d1[3], moments_483_d1[6],
      moments_479_d1[6]});
  wire [0:0] readout_540_s4;
  top_substrate_lut6 #(64'hc396963c3c6969c3) readout_540_s4_lut (readout_540_s4, {readout_538_d1[7], readout_514_d1[6], readout_514_d1[3],
      moments_483_d1[7], moments_481_d1[6], moments_479_d1[6]});
  wire [0:0] readout_540_s5;
  top_substrate_lut6 #(64'h3220fbb3cddf044c) readout_540_s5_lut (readout_540_s5, {readout_538_d1[8:7], readout_514_d1[6], readout_514_d1[3],
      moments_481_d1[6], moments_479_d1[6]});
  wire [0:0] readout_540_s6;
  top_substrate_lut5 #(32'h69969669) readout_540_s6_lut (readout_540_s6, {readout_538_d1[9], readout_514_d1[9], readout_514_d1[6],
      moments_483_d1[9], moments_479_d1[9]});
  wire [0:0] readout_540_s7;
  top_substrate_lut6 #(64'h69c3c3963c6969c3) readout_540_s7_lut (readout_540_s7, {readout_538_d1[9], readout_514_d1[9], readout_514_d1[6],
      moments_483_d1[10], moments_483_d1[7], moments_479_d1[9]});
  wire [0:0] readout_540_s8;
  top_substrate_lut6 #(64'hb3324ccdfbb3044c) readout_540_s8_lut (readout_540_s8, {readout_538_d1[9], readout_537_d2[2], readout_514_d1[9],
      readout_514_d1[6], moments_483_d1[10], moments_479_d1[9]});
  wire [10:0] readout_540 = {1'h0, readout_537_d2[2], moments_483_d1[7], moments_483_d1[9],
      readout_538_d1[8], moments_483_d1[7:6], readout_538_d1[5],
      moments_483_d1[4:3], readout_538_d1[3]} - {~{1'h0, (readout_540_s8 ^
      readout_537_d2[2]), (readout_540_s7 ^ moments_483_d1[7]),
      (readout_540_s6 ^ moments_483_d1[9]), (readout_540_s5 ^
      readout_538_d1[8]), (readout_540_s4 ^ moments_483_d1[7]),
      (readout_540_s3 ^ moments_483_d1[6]), (readout_540_s2 ^
      readout_538_d1[5]), (readout_540_s1 ^ moments_483_d1[4]),
      (readout_540_s0 ^ moments_483_d1[3])}, 1'h1};
  wire [0:0] readout_541_s0;
  top_substrate_lut4 #(16'h9669) readout_541_s0_lut (readout_541_s0, {readout_531, readout_503, readout_493, readout_489});
  wire [0:0] readout_541_s1;
  top_substrate_lut6 #(64'h9699696666969969) readout_541_s1_lut (readout_541_s1, {readout_503, readout_501_d1, readout_493, readout_489,
      moments_488_d1[2], moments_483_d1[2]});
  wire [0:0] readout_541_s2;
  top_substrate_lut6 #(64'h20baa2fbdf455d04) readout_541_s2_lut (readout_541_s2, {readout_539[3], readout_503, readout_501_d1, readout_493,
      readout_489, moments_488_d1[2]});
  wire [0:0] readout_541_s3;
  top_substrate_lut4 #(16'h9669) readout_541_s3_lut (readout_541_s3, {readout_539[4], readout_489, moments_488_d1[4], moments_487_d1[2]});
  wire [0:0] readout_541_s4;
  top_substrate_lut6 #(64'h9996966666696999) readout_541_s4_lut (readout_541_s4, {readout_514_d1[2], readout_489, moments_488_d1[4], moments_487_d1[2],
      moments_483_d1[5], moments_468_d1[2]});
  wire [0:0] readout_541_s5;
  top_substrate_lut6 #(64'hccc9c99999939333) readout_541_s5_lut (readout_541_s5, {readout_514_d1[2], readout_489, moments_488_d1[4], moments_487_d1[2],
      moments_483_d1[3], moments_468_d1[2]});
  wire [0:0] readout_541_s6;
  top_substrate_lut4 #(16'h9669) readout_541_s6_lut (readout_541_s6, {readout_524_d1[2], moments_483_d1[4], moments_468_d1[4],
      moments_468_d1[2]});
  wire [0:0] readout_541_s7;
  top_substrate_lut6 #(64'he11e1ee187787887) readout_541_s7_lut (readout_541_s7, {readout_524_d1[2], readout_514_d1[8], readout_514_d1[5],
      moments_483_d1[8], moments_468_d1[4], moments_468_d1[2]});
  wire [0:0] readout_541_s8;
  top_substrate_lut6 #(64'hf0e1e10ff087870f) readout_541_s8_lut (readout_541_s8, {readout_524_d1[2], readout_514_d1[8], readout_514_d1[5],
      moments_483_d1[6], moments_468_d1[4], moments_468_d1[2]});
  wire [0:0] readout_541_s9;
  top_substrate_lut4 #(16'h9669) readout_541_s9_lut (readout_541_s9, {readout_539[10], readout_524_d1[5], moments_468_d1[7],
      moments_468_d1[5]});
  wire [0:0] readout_541_s10;
  top_substrate_lut6 #(64'he11e1ee187787887) readout_541_s10_lut (readout_541_s10, {readout_524_d1[5], readout_514_d1[11], readout_514_d1[8],
      moments_481_d1[10], moments_468_d1[7], moments_468_d1[5]});
  wire [0:0] readout_541_s11;
  top_substrate_lut6 #(64'hf0e1e10ff087870f) readout_541_s11_lut (readout_541_s11, {readout_524_d1[5], readout_514_d1[11], readout_514_d1[8],
      moments_483_d1[12], moments_468_d1[7], moments_468_d1[5]});
  wire [0:0] readout_541_s12;
  top_substrate_lut4 #(16'h9669) readout_541_s12_lut (readout_541_s12, {readout_539[13], readout_524_d1[8], moments_468_d1[10],
      moments_468_d1[8]});
  wire [0:0] readout_541_s13;
  top_substrate_lut6 #(64'hc936936c36c96c93) readout_541_s13_lut (readout_541_s13, {readout_538_d1[14], readout_524_d1[8], moments_468_d1[11:8]});
  wire [0:0] readout_541_s14;
  top_substrate_lut6 #(64'hfec8ec800137137f) readout_541_s14_lut (readout_541_s14, {readout_537_d2[6], readout_524_d1[8], moments_468_d1[11:8]});
  wire [0:0] readout_541_s15;
  top_substrate_lut4 #(16'h9669) readout_541_s15_lut (readout_541_s15, {readout_539[16], readout_524_d1[11], moments_487_d1[12],
      moments_468_d1[11]});
  wire [0:0] readout_541_s16;
  top_substrate_lut6 #(64'hc993366c366cc993) readout_541_s16_lut (readout_541_s16, {readout_539[17], readout_524_d1[12:11], moments_487_d1[12],
      moments_468_d1[12:11]});
  wire [0:0] readout_541_s17;
  top_substrate_lut6 #(64'hfeecc8800113377f) readout_541_s17_lut (readout_541_s17, {readout_539[18], readout_524_d1[12:11], moments_487_d1[12],
      moments_468_d1[12:11]});
  wire [20:0] readout_541 = {2'h1, readout_539[18:16], readout_537_d2[6], readout_538_d1[14],
      readout_539[13], moments_483_d1[12], moments_481_d1[10],
      readout_539[10], moments_483_d1[6], moments_483_d1[8],
      moments_483_d1[4:3], moments_483_d1[5], readout_539[4:3],
      moments_483_d1[2], readout_531, readout_539[1]} - {~{1'h0,
      ~readout_539[19], (readout_541_s17 ^ readout_539[18]),
      (readout_541_s16 ^ readout_539[17]), (readout_541_s15 ^
      readout_539[16]), (readout_541_s14 ^ readout_537_d2[6]),
      (readout_541_s13 ^ readout_538_d1[14]), (readout_541_s12 ^
      readout_539[13]), (readout_541_s11 ^ moments_483_d1[12]),
      (readout_541_s10 ^ moments_481_d1[10]), (readout_541_s9 ^
      readout_539[10]), (readout_541_s8 ^ moments_483_d1[6]),
      (readout_541_s7 ^ moments_483_d1[8]), (readout_541_s6 ^
      moments_483_d1[4]), (readout_541_s5 ^ moments_483_d1[3]),
      (readout_541_s4 ^ moments_483_d1[5]), (readout_541_s3 ^
      readout_539[4]), (readout_541_s2 ^ readout_539[3]), (readout_541_s1 ^
      moments_483_d1[2]), (readout_541_s0 ^ readout_531)}, 1'h1};
  wire [0:0] readout_542_s0;
  top_substrate_lut4 #(16'h6996) readout_542_s0_lut (readout_542_s0, {readout_509_d1[1], readout_504, moments_472_d1[2], moments_468_d1[2]});
  wire [0:0] readout_542_s1;
  top_substrate_lut6 #(64'ha956956a56a96a95) readout_542_s1_lut (readout_542_s1, {readout_540[1], readout_504, moments_488_d1[3], moments_472_d1[2],
      moments_468_d1[2], clipped_178_d3});
  wire [0:0] readout_542_s2;
  top_substrate_lut6 #(64'h57017f15a8fe80ea) readout_542_s2_lut (readout_542_s2, {readout_540[2], readout_504, moments_488_d1[3], moments_472_d1[2],
      moments_468_d1[2], clipped_178_d3});
  wire [0:0] readout_542_s3;
  top_substrate_lut4 #(16'h9669) readout_542_s3_lut (readout_542_s3, {readout_509_d1[1], moments_488_d1[5], moments_487_d1[3],
      moments_483_d1[2]});
  wire [0:0] readout_542_s4;
  top_substrate_lut6 #(64'ha995566a566aa995) readout_542_s4_lut (readout_542_s4, {readout_539[6], readout_524_d1[1], readout_509_d1[1],
      moments_488_d1[5], moments_487_d1[3], moments_468_d1[3]});
  wire [0:0] readout_542_s5;
  top_substrate_lut6 #(64'hfeeaa8800115577f) readout_542_s5_lut (readout_542_s5, {readout_539[7], readout_524_d1[1], readout_509_d1[1],
      moments_488_d1[5], moments_487_d1[3], moments_468_d1[3]});
  wire [0:0] readout_542_s6;
  top_substrate_lut4 #(16'h9669) readout_542_s6_lut (readout_542_s6, {readout_524_d1[3], moments_483_d1[5], moments_468_d1[5],
      moments_468_d1[3]});
  wire [0:0] readout_542_s7;
  top_substrate_lut6 #(64'hc936936c36c96c93) readout_542_s7_lut (readout_542_s7, {readout_539[9], readout_524_d1[3], moments_468_d1[6:3]});
  wire [0:0] readout_542_s8;
  top_substrate_lut6 #(64'hfec8ec800137137f) readout_542_s8_lut (readout_542_s8, {readout_540[8], readout_524_d1[3], moments_468_d1[6:3]});
  wire [0:0] readout_542_s9;
  top_substrate_lut4 #(16'h9669) readout_542_s9_lut (readout_542_s9, {readout_538_d1[11], readout_524_d1[6], moments_468_d1[8],
      moments_468_d1[6]});
  wire [0:0] readout_542_s10;
  top_substrate_lut6 #(64'he11e1ee187787887) readout_542_s10_lut (readout_542_s10, {readout_524_d1[6], readout_514_d1[12], moments_483_d1[9],
      moments_479_d1[12], moments_468_d1[8], moments_468_d1[6]});
  wire [0:0] readout_542_s11;
  top_substrate_lut6 #(64'hfe01e01ff807807f) readout_542_s11_lut (readout_542_s11, {readout_524_d1[6], readout_514_d1[12], moments_484_d1[12],
      moments_479_d1[12], moments_468_d1[8], moments_468_d1[6]});
  wire [0:0] readout_542_s12;
  top_substrate_lut4 #(16'h9669) readout_542_s12_lut (readout_542_s12, {readout_524_d1[9], moments_487_d1[12], moments_487_d1[10],
      moments_483_d1[11]});
  wire [0:0] readout_542_s13;
  top_substrate_lut6 #(64'ha956956a56a96a95) readout_542_s13_lut (readout_542_s13, {readout_538_d1[15], readout_524_d1[9], readout_514_d1[12],
      moments_487_d1[12], moments_487_d1[10], moments_486_d1[11]});
  wire [0:0] readout_542_s14;
  top_substrate_lut6 #(64'haaa99995a9999555) readout_542_s14_lut (readout_542_s14, {readout_524_d1[9], readout_514_d1[12], moments_487_d1[12],
      moments_487_d1[10], moments_486_d1[11], moments_484_d1[11]});
  wire [16:0] readout_542 = {1'h0, moments_484_d1[11], readout_538_d1[15], moments_483_d1[11],
      moments_484_d1[12], moments_483_d1[9], readout_538_d1[11],
      readout_540[8], readout_539[9], moments_483_d1[5], readout_539[7:6],
      moments_483_d1[2], readout_540[2:1], readout_509_d1[1],
      readout_539[2]} - {~{1'h0, (readout_542_s14 ^ moments_484_d1[11]),
      (readout_542_s13 ^ readout_538_d1[15]), (readout_542_s12 ^
      moments_483_d1[11]), (readout_542_s11 ^ moments_484_d1[12]),
      (readout_542_s10 ^ moments_483_d1[9]), (readout_542_s9 ^
      readout_538_d1[11]), (readout_542_s8 ^ readout_540[8]),
      (readout_542_s7 ^ readout_539[9]), (readout_542_s6 ^
      moments_483_d1[5]), (readout_542_s5 ^ readout_539[7]), (readout_542_s4
      ^ readout_539[6]), (readout_542_s3 ^ moments_483_d1[2]),
      (readout_542_s2 ^ readout_540[2]), (readout_542_s1 ^ readout_540[1]),
      (readout_542_s0 ^ readout_509_d1[1])}, 1'h1};
  wire [0:0] readout_543_s0;
  top_substrate_lut4 #(16'h9669) readout_543_s0_lut (readout_543_s0, {readout_530, readout_524_d1[1], moments_484_d1[2], moments_472_d1[3]});
  wire [0:0] readout_543_s1;
  top_substrate_lut6 #(64'h69a55a69965aa596) readout_543_s1_lut (readout_543_s1, {readout_531, readout_530, moments_484_d1[2], moments_472_d1[4:3],
      moments_468_d1[4]});
  wire [0:0] readout_543_s2;
  top_substrate_lut6 #(64'h15017f57eafe80a8) readout_543_s2_lut (readout_543_s2, {readout_539[5], readout_531, readout_530, moments_484_d1[2],
      moments_472_d1[3], moments_468_d1[4]});
  wire [0:0] readout_543_s3;
  top_substrate_lut4 #(16'h9669) readout_543_s3_lut (readout_543_s3, {readout_540[4], moments_488_d1[6], moments_487_d1[4],
      moments_487_d1[2]});
  wire [0:0] readout_543_s4;
  top_substrate_lut6 #(64'hc936936c36c96c93) readout_543_s4_lut (readout_543_s4, {readout_540[5], moments_488_d1[6], moments_487_d1[5:2]});
  wire [0:0] readout_543_s5;
  top_substrate_lut6 #(64'hfec8ec800137137f) readout_543_s5_lut (readout_543_s5, {readout_539[8], moments_488_d1[6], moments_487_d1[5:2]});
  wire [0:0] readout_543_s6;
  top_substrate_lut4 #(16'h9669) readout_543_s6_lut (readout_543_s6, {readout_540[7], readout_524_d1[4], moments_487_d1[7],
      moments_487_d1[5]});
  wire [0:0] readout_543_s7;
  top_substrate_lut6 #(64'ha5965a69965a69a5) readout_543_s7_lut (readout_543_s7, {readout_524_d1[4], moments_487_d1[8:5], moments_468_d1[10]});
  wire [0:0] readout_543_s8;
  top_substrate_lut6 #(64'haaa9a595a9a59555) readout_543_s8_lut (readout_543_s8, {readout_524_d1[4], moments_487_d1[8:5], moments_483_d1[11]});
  wire [0:0] readout_543_s9;
  top_substrate_lut4 #(16'h9669) readout_543_s9_lut (readout_543_s9, {readout_539[12], readout_514_d1[9], moments_468_d1[9],
      moments_468_d1[7]});
  wire [0:0] readout_543_s10;
  top_substrate_lut6 #(64'he11e1ee187787887) readout_543_s10_lut (readout_543_s10, {readout_514_d1[9], moments_487_d1[11], moments_487_d1[9],
      moments_484_d1[8], moments_468_d1[9], moments_468_d1[7]});
  wire [0:0] readout_543_s11;
  top_substrate_lut6 #(64'hfee0f880011f077f) readout_543_s11_lut (readout_543_s11, {readout_539[14], readout_514_d1[9], moments_487_d1[11],
      moments_487_d1[9], moments_468_d1[9], moments_468_d1[7]});
  wire [0:0] readout_543_s12;
  top_substrate_lut6 #(64'h6996966996696996) readout_543_s12_lut (readout_543_s12, {readout_524_d1[10], moments_487_d1[13], moments_487_d1[11],
      moments_483_d1[12], moments_468_d1[12], moments_468_d1[10]});
  wire [0:0] readout_543_s13;
  top_substrate_lut6 #(64'h81e87e171781e87e) readout_543_s13_lut (readout_543_s13, {readout_524_d1[10], moments_488_d1[13], moments_487_d1[13],
      moments_487_d1[11], moments_468_d1[12], moments_468_d1[10]});
  wire [0:0] readout_543_s14;
  top_substrate_lut6 #(64'hf0e1f0f0e187f0e1) readout_543_s14_lut (readout_543_s14, {readout_524_d1[10], moments_487_d1[13], moments_487_d1[11],
      moments_484_d1[12], moments_468_d1[12], moments_468_d1[10]});
  wire [16:0] readout_543 = {1'h0, moments_484_d1[12], moments_488_d1[13], moments_483_d1[12],
      readout_539[14], moments_484_d1[8], readout_539[12],
      moments_483_d1[11], moments_468_d1[10], readout_540[7],
      readout_539[8], readout_540[5:4], readout_539[5], moments_472_d1[4],
      readout_524_d1[1], moments_468_d1[3]} - {~{1'h0, (readout_543_s14 ^
      moments_484_d1[12]), (readout_543_s13 ^ moments_488_d1[13]),
      (readout_543_s12 ^ moments_483_d1[12]), (readout_543_s11 ^
      readout_539[14]), (readout_543_s10 ^ moments_484_d1[8]),
      (readout_543_s9 ^ readout_539[12]), (readout_543_s8 ^
      moments_483_d1[11]), (readout_543_s7 ^ moments_468_d1[10]),
      (readout_543_s6 ^ readout_540[7]), (readout_543_s5 ^ readout_539[8]),
      (readout_543_s4 ^ readout_540[5]), (readout_543_s3 ^ readout_540[4]),
      (readout_543_s2 ^ readout_539[5]), (readout_543_s1 ^
      moments_472_d1[4]), (readout_543_s0 ^ readout_524_d1[1])}, 1'h1};
  wire [0:0] readout_544_s0;
  top_substrate_lut4 #(16'h9669) readout_544_s0_lut (readout_544_s0, {readout_530, readout_529_d1, moments_488_d1[2], moments_468_d1[5]});
  wire [0:0] readout_544_s1;
  top_substrate_lut6 #(64'ha55a966996695aa5) readout_544_s1_lut (readout_544_s1, {readout_530, readout_529_d1, readout_489, moments_488_d1[3:2],
      moments_468_d1[6]});
  wire [0:0] readout_544_s2;
  top_substrate_lut6 #(64'haaa5a995a995a555) readout_544_s2_lut (readout_544_s2, {readout_530, readout_529_d1, readout_489, moments_488_d1[3:2],
      moments_468_d1[7]});
  wire [0:0] readout_544_s3;
  top_substrate_lut4 #(16'h9669) readout_544_s3_lut (readout_544_s3, {readout_540[6], moments_488_d1[8], moments_487_d1[6],
      moments_487_d1[4]});
  wire [0:0] readout_544_s4;
  top_substrate_lut6 #(64'ha956956a56a96a95) readout_544_s4_lut (readout_544_s4, {moments_488_d1[9:8], moments_488_d1[6], moments_487_d1[6],
      moments_487_d1[4], moments_468_d1[9]});
  wire [0:0] readout_544_s5;
  top_substrate_lut6 #(64'haaa9aa95a9559555) readout_544_s5_lut (readout_544_s5, {moments_488_d1[9:8], moments_488_d1[6], moments_487_d1[6],
      moments_487_d1[4], moments_472_d1[10]});
  wire [0:0] readout_544_s6;
  top_substrate_lut4 #(16'h9669) readout_544_s6_lut (readout_544_s6, {moments_488_d1[11], moments_487_d1[9], moments_487_d1[7],
      moments_483_d1[8]});
  wire [0:0] readout_544_s7;
  top_substrate_lut6 #(64'he1871e781e78e187) readout_544_s7_lut (readout_544_s7, {readout_540[10], readout_524_d1[7], moments_488_d1[11],
      moments_487_d1[10:9], moments_487_d1[7]});
  wire [0:0] readout_544_s8;
  top_substrate_lut6 #(64'hfef8e08001071f7f) readout_544_s8_lut (readout_544_s8, {readout_524_d1[11], readout_524_d1[7], moments_488_d1[11],
      moments_487_d1[10:9], moments_487_d1[7]});
  wire [10:0] readout_544 = {1'h0, readout_524_d1[11], readout_540[10], moments_483_d1[8],
      moments_472_d1[10], moments_468_d1[9], readout_540[6],
      moments_468_d1[7:5], readout_540[3]} - {~{1'h0, (readout_544_s8 ^
      readout_524_d1[11]), (readout_544_s7 ^ readout_540[10]),
      (readout_544_s6 ^ moments_483_d1[8]), (readout_544_s5 ^
      moments_472_d1[10]), (readout_544_s4 ^ moments_468_d1[9]),
      (readout_544_s3 ^ readout_540[6]), (readout_544_s2 ^
      moments_468_d1[7]), (readout_544_s1 ^ moments_468_d1[6]),
      (readout_544_s0 ^ moments_468_d1[5])}, 1'h1};
  wire [0:0] readout_545_s1;
  top_substrate_lut4 #(16'h6996) readout_545_s1_lut (readout_545_s1, {readout_524_d1[4], readout_504, moments_484_d1[5], moments_472_d1[6]});
  wire [0:0] readout_545_s2;
  top_substrate_lut6 #(64'h36c9c9366c93936c) readout_545_s2_lut (readout_545_s2, {readout_504, moments_488_d1[7], moments_488_d1[4], moments_484_d1[5],
      moments_472_d1[7:6]});
  wire [0:0] readout_545_s3;
  top_substrate_lut6 #(64'haa565655aa6a6a55) readout_545_s3_lut (readout_545_s3, {readout_504, moments_488_d1[7], moments_488_d1[4], moments_484_d1[5],
      moments_472_d1[6], moments_468_d1[8]});
  wire [0:0] readout_545_s4;
  top_substrate_lut4 #(16'h6996) readout_545_s4_lut (readout_545_s4, {readout_524_d1[7], moments_484_d1[8], moments_484_d1[4],
      moments_472_d1[9]});
  wire [0:0] readout_545_s5;
  top_substrate_lut6 #(64'h17e8e817e81717e8) readout_545_s5_lut (readout_545_s5, {moments_488_d1[10], moments_488_d1[7], moments_484_d1[9:8],
      moments_484_d1[4], moments_472_d1[9]});
  wire [0:0] readout_545_s6;
  top_substrate_lut6 #(64'hff17170000e8e8ff) readout_545_s6_lut (readout_545_s6, {readout_539[11], moments_488_d1[10], moments_488_d1[7],
      moments_484_d1[8], moments_484_d1[4], moments_472_d1[9]});
  wire [0:0] readout_545_s7;
  top_substrate_lut5 #(32'h69969669) readout_545_s7_lut (readout_545_s7, {moments_488_d1[12], moments_488_d1[9], moments_487_d1[8],
      moments_472_d1[12], moments_468_d1[12]});
  wire [0:0] readout_545_s8;
  top_substrate_lut6 #(64'hd42b42bd2bd4bd42) readout_545_s8_lut (readout_545_s8, {moments_488_d1[13:12], moments_488_d1[10:9], moments_487_d1[8],
      moments_468_d1[12]});
  wire [0:0] readout_545_s9;
  top_substrate_lut6 #(64'h399c9ccc33333339) readout_545_s9_lut (readout_545_s9, {moments_488_d1[13:12], moments_488_d1[9], moments_487_d1[8],
      moments_484_d1[13], moments_468_d1[12]});
  wire [11:0] readout_545 = {1'h0, ~moments_484_d1[13], ~moments_488_d1[10], moments_472_d1[12],
      readout_539[11], moments_484_d1[9], readout_524_d1[7],
      moments_468_d1[8], moments_472_d1[7], readout_524_d1[4], 1'h0,
      moments_472_d1[5]} - {~{1'h0, (readout_545_s9 ^ ~moments_484_d1[13]),
      (readout_545_s8 ^ ~moments_488_d1[10]), (readout_545_s7 ^
      moments_472_d1[12]), (readout_545_s6 ^ readout_539[11]),
      (readout_545_s5 ^ moments_484_d1[9]), (readout_545_s4 ^
      readout_524_d1[7]), (readout_545_s3 ^ moments_468_d1[8]),
      (readout_545_s2 ^ moments_472_d1[7]), (readout_545_s1 ^
      readout_524_d1[4]), moments_484_d1[4]}, 1'h1};
  wire [0:0] readout_546_s0;
  top_substrate_lut4 #(16'h6996) readout_546_s0_lut (readout_546_s0, {readout_542[1], readout_521[1], readout_500, clipped_104_d3});
  wire [0:0] readout_546_s1;
  top_substrate_lut6 #(64'h1ee17887e11e8778) readout_546_s1_lut (readout_546_s1, {readout_542[2:1], readout_541[3], readout_502, readout_500,
      clipped_104_d3});
  wire [0:0] readout_546_s2;
  top_substrate_lut6 #(64'h333636cc336c6ccc) readout_546_s2_lut (readout_546_s2, {readout_542[1], readout_541[3], readout_502, readout_500,
      moments_484_d1[3], clipped_104_d3});
  wire [0:0] readout_546_s3;
  top_substrate_lut4 #(16'h9669) readout_546_s3_lut (readout_546_s3, {readout_542[4], readout_541[5], readout_524_d1[3], readout_508_d3[1]});
  wire [0:0] readout_546_s4;
  top_substrate_lut6 #(64'h5a9696a5a569695a) readout_546_s4_lut (readout_546_s4, {readout_541[6:5], readout_524_d1[3], readout_523[1],
      readout_508_d3[1], readout_500});
  wire [0:0] readout_546_s5;
  top_substrate_lut6 #(64'h9955a995a995aa99) readout_546_s5_lut (readout_546_s5, {readout_541[5], readout_524_d1[3], readout_523[1], readout_508_d3[1],
      readout_500, moments_484_d1[6]});
  wire [0:0] readout_546_s6;
  top_substrate_lut4 #(16'h9669) readout_546_s6_lut (readout_546_s6, {readout_523[3], readout_519[2], moments_488_d1[5], moments_472_d1[8]});
  wire [0:0] readout_546_s7;
  top_substrate_lut6 #(64'he1871e781e78e187) readout_546_s7_lut (readout_546_s7, {readout_541[9], readout_523[4:3], readout_519[3:2],
      moments_488_d1[5]});
  wire [0:0] readout_546_s8;
  top_substrate_lut6 #(64'haaa9aa95a9559555) readout_546_s8_lut (readout_546_s8, {readout_523[4:3], readout_519[3:2], moments_488_d1[5],
      moments_484_d1[5]});
  wire [0:0] readout_546_s9;
  top_substrate_lut4 #(16'h9669) readout_546_s9_lut (readout_546_s9, {readout_540[9], readout_523[6], readout_519[5], moments_488_d1[8]});
  wire [0:0] readout_546_s10;
  top_substrate_lut6 #(64'ha956956a56a96a95) readout_546_s10_lut (readout_546_s10, {readout_523[7:6], readout_519[6:5], moments_488_d1[8],
      moments_484_d1[11]});
  wire [0:0] readout_546_s11;
  top_substrate_lut6 #(64'hfef8e08001071f7f) readout_546_s11_lut (readout_546_s11, {readout_541[13], readout_523[7:6], readout_519[6:5],
      moments_488_d1[8]});
  wire [0:0] readout_546_s12;
  top_substrate_lut4 #(16'h9669) readout_546_s12_lut (readout_546_s12, {readout_523[9], readout_519[8], moments_488_d1[11],
      moments_484_d1[9]});
  wire [0:0] readout_546_s13;
  top_substrate_lut6 #(64'hc936936c36c96c93) readout_546_s13_lut (readout_546_s13, {readout_539[15], readout_523[9], readout_519[9:8],
      moments_488_d1[12:11]});
  wire [0:0] readout_546_s14;
  top_substrate_lut6 #(64'hfec8ec800137137f) readout_546_s14_lut (readout_546_s14, {readout_541[16], readout_523[9], readout_519[9:8],
      moments_488_d1[12:11]});
  wire [0:0] readout_546_s15;
  top_substrate_lut4 #(16'h6996) readout_546_s15_lut (readout_546_s15, {readout_541[17], readout_523[12], readout_519[11],
      moments_487_d1[13]});
  wire [0:0] readout_546_s16;
  top_substrate_lut6 #(64'h59a69a65a659659a) readout_546_s16_lut (readout_546_s16, {readout_524_d1[13], readout_523[12], readout_519[12:11],
      moments_487_d1[13], moments_484_d1[13]});
  wire [0:0] readout_546_s17;
  top_substrate_lut6 #(64'hfdf4d040020b2fbf) readout_546_s17_lut (readout_546_s17, {readout_541[19], readout_524_d1[13], readout_523[12],
      readout_519[12:11], moments_487_d1[13]});
  wire [19:0] readout_546 = {1'h0, readout_541[19], ~moments_484_d1[13], readout_541[17:16],
      readout_539[15], moments_484_d1[9], readout_541[13],
      moments_484_d1[11], readout_540[9], moments_484_d1[5], readout_541[9],
      moments_472_d1[8], moments_484_d1[6], readout_541[6], readout_542[4],
      moments_484_d1[3], readout_542[2], readout_521[1], readout_541[2]} -
      {~{1'h0, (readout_546_s17 ^ readout_541[19]), (readout_546_s16 ^
      ~moments_484_d1[13]), (readout_546_s15 ^ readout_541[17]),
      (readout_546_s14 ^ readout_541[16]), (readout_546_s13 ^
      readout_539[15]), (readout_546_s12 ^ moments_484_d1[9]),
      (readout_546_s11 ^ readout_541[13]), (readout_546_s10 ^
      moments_484_d1[11]), (readout_546_s9 ^ readout_540[9]),
      (readout_546_s8 ^ moments_484_d1[5]), (readout_546_s7 ^
      readout_541[9]), (readout_546_s6 ^ moments_472_d1[8]), (readout_546_s5
      ^ moments_484_d1[6]), (readout_546_s4 ^ readout_541[6]),
      (readout_546_s3 ^ readout_542[4]), (readout_546_s2 ^
      moments_484_d1[3]), (readout_546_s1 ^ readout_542[2]), (readout_546_s0
      ^ readout_521[1])}, 1'h1};
  wire [0:0] readout_547_s0;
  top_substrate_lut4 #(16'h6996) readout_547_s0_lut (readout_547_s0, {readout_521[2], readout_519[1], readout_508_d3[1], readout_507[1]});
  wire [0:0] readout_547_s1;
  top_substrate_lut6 #(64'h17e8e817e81717e8) readout_547_s1_lut (readout_547_s1, {readout_542[3], readout_541[4], readout_524_d1[2], readout_521[2],
      readout_519[1], readout_507[1]});
  wire [0:0] readout_547_s2;
  top_substrate_lut6 #(64'h1717ffffe8e800) readout_547_s2_lut (readout_547_s2, {readout_543[3], readout_541[4], readout_524_d1[2], readout_521[2],
      readout_519[1], readout_507[1]});
  wire [0:0] readout_547_s3;
  top_substrate_lut4 #(16'h6996) readout_547_s3_lut (readout_547_s3, {readout_545[2], readout_544[2], readout_543[4], readout_542[5]});
  wire [0:0] readout_547_s4;
  top_substrate_lut6 #(64'h6969699669969696) readout_547_s4_lut (readout_547_s4, {readout_544[2], readout_543[4], readout_542[5], readout_523[2],
      readout_519[1], moments_484_d1[2]});
  wire [0:0] readout_547_s5;
  top_substrate_lut6 #(64'h959595a995a9a9a9) readout_547_s5_lut (readout_547_s5, {readout_544[2], readout_543[4], readout_542[5], readout_523[2],
      readout_519[1], moments_484_d1[7]});
  wire [0:0] readout_547_s6;
  top_substrate_lut4 #(16'h6996) readout_547_s6_lut (readout_547_s6, {readout_545[5], readout_544[5], readout_543[7], readout_542[8]});
  wire [0:0] readout_547_s7;
  top_substrate_lut6 #(64'h6969699669969696) readout_547_s7_lut (readout_547_s7, {readout_544[5], readout_543[7], readout_542[8], readout_524_d1[8],
      readout_523[5], readout_519[4]});
  wire [0:0] readout_547_s8;
  top_substrate_lut6 #(64'h959595a995a9a9a9) readout_547_s8_lut (readout_547_s8, {readout_544[5], readout_543[7], readout_542[8], readout_523[5],
      readout_519[4], moments_468_d1[11]});
  wire [0:0] readout_547_s9;
  top_substrate_lut4 #(16'h6996) readout_547_s9_lut (readout_547_s9, {readout_542[11], readout_541[12], readout_524_d1[10],
      moments_484_d1[7]});
  wire [0:0] readout_547_s10;
  top_substrate_lut6 #(64'h3c6969c3c396963c) readout_547_s10_lut (readout_547_s10, {readout_542[12], readout_541[12], readout_524_d1[10], readout_523[8],
      readout_519[7], moments_484_d1[7]});
  wire [0:0] readout_547_s11;
  top_substrate_lut6 #(64'hc0d43f2bd4fc2b03) readout_547_s11_lut (readout_547_s11, {readout_541[12], readout_524_d1[12], readout_524_d1[10],
      readout_523[8], readout_519[7], moments_484_d1[7]});
  wire [0:0] readout_547_s12;
  top_substrate_lut4 #(16'h9669) readout_547_s12_lut (readout_547_s12, {readout_541[15], readout_524_d1[13], readout_523[10],
      moments_484_d1[10]});
  wire [0:0] readout_547_s13;
  top_substrate_lut6 #(64'h639cc6399c6339c6) readout_547_s13_lut (readout_547_s13, {readout_542[15], readout_524_d1[13], readout_523[11:10],
      readout_519[10], moments_484_d1[10]});
  wire [0:0] readout_547_s14;
  top_substrate_lut6 #(64'hdc40fdc423bf023b) readout_547_s14_lut (readout_547_s14, {readout_542[16], readout_524_d1[13], readout_523[11:10],
      readout_519[10], moments_484_d1[10]});
  wire [16:0] readout_547 = {1'h0, readout_542[16:15], readout_541[15], readout_524_d1[12],
      readout_542[12:11], moments_468_d1[11], readout_524_d1[8],
      readout_545[5], moments_484_d1[7], moments_484_d1[2], readout_545[2],
      readout_543[3], readout_542[3], readout_508_d3[1], readout_543[1]} -
      {~{1'h0, (readout_547_s14 ^ readout_542[16]), (readout_547_s13 ^
      readout_542[15]), (readout_547_s12 ^ readout_541[15]),
      (readout_547_s11 ^ readout_524_d1[12]), (readout_547_s10 ^
      readout_542[12]), (readout_547_s9 ^ readout_542[11]), (readout_547_s8
      ^ moments_468_d1[11]), (readout_547_s7 ^ readout_524_d1[8]),
      (readout_547_s6 ^ readout_545[5]), (readout_547_s5 ^
      moments_484_d1[7]), (readout_547_s4 ^ moments_484_d1[2]),
      (readout_547_s3 ^ readout_545[2]), (readout_547_s2 ^ readout_543[3]),
      (readout_547_s1 ^ readout_542[3]), (readout_547_s0 ^
      readout_508_d3[1])}, 1'h1};
  wire [0:0] readout_548_s0;
  top_substrate_lut4 #(16'h6996) readout_548_s0_lut (readout_548_s0, {readout_521[3], readout_521[1], readout_519[2], readout_507[2]});
  wire [0:0] readout_548_s1;
  top_substrate_lut6 #(64'h366cc993c993366c) readout_548_s1_lut (readout_548_s1, {readout_545[1], readout_544[1], readout_521[3], readout_519[2],
      readout_507[3:2]});
  wire [0:0] readout_548_s2;
  top_substrate_lut6 #(64'h3333366c366ccccc) readout_548_s2_lut (readout_548_s2, {readout_545[1], readout_544[1], readout_521[3], readout_519[2],
      readout_507[4], readout_507[2]});
  wire [0:0] readout_548_s3;
  top_substrate_lut4 #(16'h6996) readout_548_s3_lut (readout_548_s3, {readout_543[5], readout_542[6], readout_541[7], readout_524_d1[5]});
  wire [0:0] readout_548_s4;
  top_substrate_lut6 #(64'h5a69a59669a5965a) readout_548_s4_lut (readout_548_s4, {readout_542[6], readout_541[8:7], readout_524_d1[6:5],
      moments_484_d1[3]});
  wire [0:0] readout_548_s5;
  top_substrate_lut6 #(64'h3366366c366c66cc) readout_548_s5_lut (readout_548_s5, {readout_542[6], readout_541[7], readout_524_d1[6:5], readout_507[7],
      moments_484_d1[3]});
  wire [0:0] readout_548_s6;
  top_substrate_lut4 #(16'h6996) readout_548_s6_lut (readout_548_s6, {readout_544[6], readout_543[8], readout_542[9], readout_541[10]});
  wire [0:0] readout_548_s7;
  top_substrate_lut6 #(64'h6969699669969696) readout_548_s7_lut (readout_548_s7, {readout_543[8], readout_542[9], readout_541[10], moments_484_d1[10],
      moments_472_d1[11], clipped_167_d3});
  wire [0:0] readout_548_s8;
  top_substrate_lut6 #(64'h11171777eee8e888) readout_548_s8_lut (readout_548_s8, {readout_543[10], readout_543[8], readout_542[9], readout_541[10],
      moments_472_d1[11], clipped_167_d3});
  wire [0:0] readout_548_s9;
  top_substrate_lut4 #(16'h6996) readout_548_s9_lut (readout_548_s9, {readout_545[9], readout_544[9], readout_543[11], readout_507[11]});
  wire [0:0] readout_548_s10;
  top_substrate_lut6 #(64'h6699699669969966) readout_548_s10_lut (readout_548_s10, {readout_545[9], readout_544[9], readout_543[12:11], readout_542[13],
      readout_541[14]});
  wire [0:0] readout_548_s11;
  top_substrate_lut6 #(64'h1e1e1e781e787878) readout_548_s11_lut (readout_548_s11, {readout_545[9], readout_544[9], readout_543[11], readout_542[14:13],
      readout_541[14]});
  wire [13:0] readout_548 = {1'h0, readout_542[14], readout_543[12], readout_507[11],
      readout_543[10], moments_484_d1[10], readout_544[6], readout_507[7],
      readout_541[8], readout_543[5], readout_507[4:3], readout_521[1],
      readout_543[2]} - {~{1'h0, (readout_548_s11 ^ readout_542[14]),
      (readout_548_s10 ^ readout_543[12]), (readout_548_s9 ^
      readout_507[11]), (readout_548_s8 ^ readout_543[10]), (readout_548_s7
      ^ moments_484_d1[10]), (readout_548_s6 ^ readout_544[6]),
      (readout_548_s5 ^ readout_507[7]), (readout_548_s4 ^ readout_541[8]),
      (readout_548_s3 ^ readout_543[5]), (readout_548_s2 ^ readout_507[4]),
      (readout_548_s1 ^ readout_507[3]), (readout_548_s0 ^ readout_521[1])},
      1'h1};
  wire [0:0] readout_549_s1;
  top_substrate_lut4 #(16'h6996) readout_549_s1_lut (readout_549_s1, {readout_523[3], readout_521[5], readout_521[3], readout_519[4]});
  wire [0:0] readout_549_s2;
  top_substrate_lut6 #(64'h566aa995a995566a) readout_549_s2_lut (readout_549_s2, {readout_545[3], readout_544[3], readout_521[5], readout_521[3],
      readout_519[4], readout_507[5]});
  wire [0:0] readout_549_s3;
  top_substrate_lut6 #(64'hff17e817e8ff00) readout_549_s3_lut (readout_549_s3, {readout_545[3], readout_544[3], readout_542[7], readout_521[5],
      readout_521[3], readout_519[4]});
  wire [0:0] readout_549_s4;
  top_substrate_lut4 #(16'h6996) readout_549_s4_lut (readout_549_s4, {readout_523[6], readout_521[8], readout_521[6], readout_519[7]});
  wire [0:0] readout_549_s5;
  top_substrate_lut6 #(64'h5a6969a5a596965a) readout_549_s5_lut (readout_549_s5, {readout_545[6], readout_521[8], readout_521[6], readout_519[8:7],
      readout_507[8]});
  wire [0:0] readout_549_s6;
  top_substrate_lut6 #(64'h55565666666a6aaa) readout_549_s6_lut (readout_549_s6, {readout_545[6], readout_521[8], readout_521[6], readout_519[7],
      readout_507[8], moments_484_d1[6]});
  wire [0:0] readout_549_s7;
  top_substrate_lut4 #(16'h6996) readout_549_s7_lut (readout_549_s7, {readout_545[8], readout_544[8], readout_519[10], readout_507[10]});
  wire [0:0] readout_549_s8;
  top_substrate_lut6 #(64'h3cc369966996c33c) readout_549_s8_lut (readout_549_s8, {readout_545[8], readout_544[8], readout_521[12], readout_521[10],
      readout_519[11], readout_507[10]});
  wire [0:0] readout_549_s9;
  top_substrate_lut6 #(64'h317fce8173fe8c0) readout_549_s9_lut (readout_549_s9, {readout_545[8], readout_544[10], readout_544[8], readout_521[12],
      readout_519[11], readout_507[10]});
  wire [0:0] readout_549_s10;
  top_substrate_lut5 #(32'h96696996) readout_549_s10_lut (readout_549_s10, {readout_545[11], readout_543[13], readout_523[12], readout_521[12],
      readout_507[13]});
  wire [0:0] readout_549_s11;
  top_substrate_lut6 #(64'h78e1871ee1871e78) readout_549_s11_lut (readout_549_s11, {readout_545[11], readout_543[14:13], readout_523[13],
      readout_521[12], readout_507[13]});
  wire [0:0] readout_549_s12;
  top_substrate_lut6 #(64'h17ffe8017ffe800) readout_549_s12_lut (readout_549_s12, {readout_545[11], readout_543[15:13], readout_521[12],
      readout_507[13]});
  wire [14:0] readout_549 = {1'h0, readout_543[15], readout_523[13:12], readout_544[10],
      readout_521[10], readout_519[10], moments_484_d1[6], readout_519[8],
      readout_523[6], readout_542[7], readout_507[5], readout_523[3], 1'h0,
      readout_519[3]} - {~{1'h0, (readout_549_s12 ^ readout_543[15]),
      (readout_549_s11 ^ readout_523[13]), (readout_549_s10 ^
      readout_523[12]), (readout_549_s9 ^ readout_544[10]), (readout_549_s8
      ^ readout_521[10]), (readout_549_s7 ^ readout_519[10]),
      (readout_549_s6 ^ moments_484_d1[6]), (readout_549_s5 ^
      readout_519[8]), (readout_549_s4 ^ readout_523[6]), (readout_549_s3 ^
      readout_542[7]), (readout_549_s2 ^ readout_507[5]), (readout_549_s1 ^
      readout_523[3]), readout_521[4]}, 1'h1};
  wire [0:0] readout_550_s0;
  top_substrate_lut4 #(16'h6996) readout_550_s0_lut (readout_550_s0, {readout_544[7], readout_543[9], readout_542[10], readout_541[11]});
  wire [0:0] readout_550_s1;
  top_substrate_lut6 #(64'h6969699669969696) readout_550_s1_lut (readout_550_s1, {readout_543[9], readout_542[10], readout_541[11], readout_523[9],
      readout_521[11], readout_521[9]});
  wire [0:0] readout_550_s2;
  top_substrate_lut6 #(64'h1e1e1e781e787878) readout_550_s2_lut (readout_550_s2, {readout_543[9], readout_542[10], readout_541[11], readout_523[10],
      readout_521[11], readout_521[9]});
  wire [4:0] readout_550 = {1'h0, readout_523[10:9], readout_544[7], readout_524_d1[9]} -
      {~{1'h0, (readout_550_s2 ^ readout_523[10]), (readout_550_s1 ^
      readout_523[9]), (readout_550_s0 ^ readout_544[7])}, 1'h1};

  // Cycle 4
  wire [0:0] readout_551_s0;
  top_substrate_lut4 #(16'h9669) readout_551_s0_lut (readout_551_s0, {readout_547_d1[3], readout_546_d1[4], readout_528_d1[1],
      readout_523_d1[2]});
  wire [0:0] readout_551_s1;
  top_substrate_lut6 #(64'h9a6559a6659aa659) readout_551_s1_lut (readout_551_s1, {readout_546_d1[5:4], readout_528_d1[2:1], readout_523_d1[2],
      readout_505_d1});
  wire [0:0] readout_551_s2;
  top_substrate_lut6 #(64'h6c663633cc6c6636) readout_551_s2_lut (readout_551_s2, {readout_546_d1[4], readout_528_d1[2:1], readout_523_d1[2],
      readout_519_d1[5], readout_505_d1});
  wire [0:0] readout_551_s3;
  top_substrate_lut4 #(16'h9669) readout_551_s3_lut (readout_551_s3, {readout_545_d1[4], readout_544_d1[4], readout_543_d1[6],
      readout_528_d1[4]});
  wire [0:0] readout_551_s4;
  top_substrate_lut6 #(64'hc663399c399cc663) readout_551_s4_lut (readout_551_s4, {readout_547_d1[7], readout_546_d1[8], readout_544_d1[4],
      readout_543_d1[6], readout_528_d1[5:4]});
  wire [0:0] readout_551_s5;
  top_substrate_lut6 #(64'h559595a5a5a9a9aa) readout_551_s5_lut (readout_551_s5, {readout_546_d1[8], readout_544_d1[4], readout_543_d1[6],
      readout_528_d1[5:4], readout_521_d1[9]});
  wire [0:0] readout_551_s6;
  top_substrate_lut4 #(16'h9669) readout_551_s6_lut (readout_551_s6, {readout_545_d1[7], readout_528_d1[7], readout_519_d1[9],
      readout_507_d1[9]});
  wire [0:0] readout_551_s7;
  top_substrate_lut6 #(64'hb42d4bd24bd2b42d) readout_551_s7_lut (readout_551_s7, {readout_547_d1[10], readout_546_d1[11], readout_545_d1[7],
      readout_528_d1[8:7], readout_507_d1[9]});
  wire [0:0] readout_551_s8;
  top_substrate_lut6 #(64'h40d0f4fdbf2f0b02) readout_551_s8_lut (readout_551_s8, {readout_546_d1[12:11], readout_545_d1[7], readout_528_d1[8:7],
      readout_507_d1[9]});
  wire [0:0] readout_551_s9;
  top_substrate_lut4 #(16'h9669) readout_551_s9_lut (readout_551_s9, {readout_545_d1[10], readout_528_d1[10], readout_519_d1[12],
      readout_507_d1[12]});
  wire [0:0] readout_551_s10;
  top_substrate_lut6 #(64'hb42d4bd24bd2b42d) readout_551_s10_lut (readout_551_s10, {readout_547_d1[13], readout_546_d1[14], readout_545_d1[10],
      readout_528_d1[11:10], readout_507_d1[12]});
  wire [0:0] readout_551_s11;
  top_substrate_lut6 #(64'h40d0f4fdbf2f0b02) readout_551_s11_lut (readout_551_s11, {readout_546_d1[15:14], readout_545_d1[10], readout_528_d1[11:10],
      readout_507_d1[12]});
  wire [0:0] readout_551_s12;
  top_substrate_lut4 #(16'h6996) readout_551_s12_lut (readout_551_s12, {readout_549_d1[13], readout_547_d1[15], readout_546_d1[16],
      readout_506_d1[11]});
  wire [0:0] readout_551_s13;
  top_substrate_lut6 #(64'h9696966996696969) readout_551_s13_lut (readout_551_s13, {readout_549_d1[13], readout_547_d1[15], readout_546_d1[16],
      readout_543_d1[16], readout_541_d1[18], readout_523_d1[13]});
  wire [0:0] readout_551_s14;
  top_substrate_lut6 #(64'h22dd2bd42bd4bb44) readout_551_s14_lut (readout_551_s14, {readout_549_d1[13], readout_547_d1[15], readout_546_d1[18],
      readout_546_d1[16], readout_541_d1[18], readout_523_d1[13]});
  wire [16:0] readout_551 = {1'h0, readout_546_d1[18], readout_543_d1[16], readout_506_d1[11],
      readout_546_d1[15], readout_547_d1[13], readout_519_d1[12],
      readout_546_d1[12], readout_547_d1[10], readout_519_d1[9],
      readout_521_d1[9], readout_547_d1[7], readout_545_d1[4],
      readout_519_d1[5], readout_546_d1[5], readout_547_d1[3],
      readout_521_d1[2]} - {~{1'h0, (readout_551_s14 ^ readout_546_d1[18]),
      (readout_551_s13 ^ readout_543_d1[16]), (readout_551_s12 ^
      readout_506_d1[11]), (readout_551_s11 ^ readout_546_d1[15]),
      (readout_551_s10 ^ readout_547_d1[13]), (readout_551_s9 ^
      readout_519_d1[12]), (readout_551_s8 ^ readout_546_d1[12]),
      (readout_551_s7 ^ readout_547_d1[10]), (readout_551_s6 ^
      readout_519_d1[9]), (readout_551_s5 ^ readout_521_d1[9]),
      (readout_551_s4 ^ readout_547_d1[7]), (readout_551_s3 ^
      readout_545_d1[4]), (readout_551_s2 ^ readout_519_d1[5]),
      (readout_551_s1 ^ readout_546_d1[5]), (readout_551_s0 ^
      readout_547_d1[3])}, 1'h1};
  wire [0:0] readout_552_s0;
  top_substrate_lut4 #(16'h6996) readout_552_s0_lut (readout_552_s0, {readout_548_d1[1], readout_547_d1[2], readout_546_d1[3],
      readout_528_d1[2]});
  wire [0:0] readout_552_s1;
  top_substrate_lut6 #(64'h566aa995a995566a) readout_552_s1_lut (readout_552_s1, {readout_549_d1[1], readout_548_d1[2:1], readout_547_d1[2],
      readout_546_d1[3], readout_528_d1[3]});
  wire [0:0] readout_552_s2;
  top_substrate_lut6 #(64'hf0f1e781e78f0f0) readout_552_s2_lut (readout_552_s2, {readout_549_d1[1], readout_548_d1[2:1], readout_547_d1[4],
      readout_547_d1[2], readout_546_d1[3]});
  wire [0:0] readout_552_s3;
  top_substrate_lut4 #(16'h9669) readout_552_s3_lut (readout_552_s3, {readout_528_d1[3], readout_523_d1[4], readout_521_d1[6],
      readout_521_d1[4]});
  wire [0:0] readout_552_s4;
  top_substrate_lut6 #(64'h6999966666699996) readout_552_s4_lut (readout_552_s4, {readout_528_d1[3], readout_521_d1[7:6], readout_521_d1[4],
      readout_519_d1[6], readout_507_d1[6]});
  wire [0:0] readout_552_s5;
  top_substrate_lut6 #(64'h17771117e888eee8) readout_552_s5_lut (readout_552_s5, {readout_548_d1[6], readout_528_d1[3], readout_521_d1[6],
      readout_521_d1[4], readout_519_d1[6], readout_507_d1[6]});
  wire [0:0] readout_552_s6;
  top_substrate_lut4 #(16'h9669) readout_552_s6_lut (readout_552_s6, {readout_546_d1[9], readout_528_d1[6], readout_523_d1[7],
      readout_521_d1[7]});
  wire [0:0] readout_552_s7;
  top_substrate_lut6 #(64'h69c3963c3c69c396) readout_552_s7_lut (readout_552_s7, {readout_528_d1[6], readout_523_d1[8:7], readout_521_d1[10],
      readout_521_d1[8:7]});
  wire [0:0] readout_552_s8;
  top_substrate_lut6 #(64'h173f0317e8c0fce8) readout_552_s8_lut (readout_552_s8, {readout_548_d1[9], readout_528_d1[6], readout_523_d1[7],
      readout_521_d1[10], readout_521_d1[8:7]});
  wire [0:0] readout_552_s9;
  top_substrate_lut4 #(16'h9669) readout_552_s9_lut (readout_552_s9, {readout_549_d1[9], readout_548_d1[10], readout_547_d1[11],
      readout_528_d1[9]});
  wire [0:0] readout_552_s10;
  top_substrate_lut6 #(64'h6699966996699966) readout_552_s10_lut (readout_552_s10, {readout_548_d1[10], readout_547_d1[11], readout_546_d1[13],
      readout_528_d1[9], readout_523_d1[11], readout_521_d1[11]});
  wire [0:0] readout_552_s11;
  top_substrate_lut6 #(64'h11717177ee8e8e88) readout_552_s11_lut (readout_552_s11, {readout_548_d1[12], readout_548_d1[10], readout_547_d1[11],
      readout_528_d1[9], readout_523_d1[11], readout_521_d1[11]});
  wire [13:0] readout_552 = {1'h0, readout_548_d1[12], readout_546_d1[13], readout_549_d1[9],
      readout_548_d1[9], readout_523_d1[8], readout_546_d1[9],
      readout_548_d1[6], readout_521_d1[7], readout_523_d1[4],
      readout_547_d1[4], readout_528_d1[3:2], readout_523_d1[1]} - {~{1'h0,
      (readout_552_s11 ^ readout_548_d1[12]), (readout_552_s10 ^
      readout_546_d1[13]), (readout_552_s9 ^ readout_549_d1[9]),
      (readout_552_s8 ^ readout_548_d1[9]), (readout_552_s7 ^
      readout_523_d1[8]), (readout_552_s6 ^ readout_546_d1[9]),
      (readout_552_s5 ^ readout_548_d1[6]), (readout_552_s4 ^
      readout_521_d1[7]), (readout_552_s3 ^ readout_523_d1[4]),
      (readout_552_s2 ^ readout_547_d1[4]), (readout_552_s1 ^
      readout_528_d1[3]), (readout_552_s0 ^ readout_528_d1[2])}, 1'h1};
  wire [0:0] readout_553_s0;
  top_substrate_lut4 #(16'h6996) readout_553_s0_lut (readout_553_s0, {readout_548_d1[5], readout_547_d1[6], readout_546_d1[7],
      readout_523_d1[5]});
  wire [0:0] readout_553_s1;
  top_substrate_lut6 #(64'h5a6969a5a596965a) readout_553_s1_lut (readout_553_s1, {readout_549_d1[5], readout_547_d1[6], readout_546_d1[7],
      readout_528_d1[7], readout_523_d1[5], readout_506_d1[3]});
  wire [0:0] readout_553_s2;
  top_substrate_lut6 #(64'h115feea577fa880) readout_553_s2_lut (readout_553_s2, {readout_549_d1[5], readout_547_d1[8], readout_547_d1[6],
      readout_546_d1[7], readout_523_d1[5], readout_506_d1[3]});
  wire [0:0] readout_553_s3;
  top_substrate_lut4 #(16'h6996) readout_553_s3_lut (readout_553_s3, {readout_549_d1[7], readout_548_d1[8], readout_547_d1[9],
      readout_546_d1[10]});
  wire [0:0] readout_553_s4;
  top_substrate_lut6 #(64'h566aa995a995566a) readout_553_s4_lut (readout_553_s4, {readout_550_d1[2], readout_549_d1[8], readout_548_d1[8],
      readout_547_d1[9], readout_546_d1[10], readout_506_d1[6]});
  wire [0:0] readout_553_s5;
  top_substrate_lut6 #(64'h1717ffffe8e800) readout_553_s5_lut (readout_553_s5, {readout_550_d1[3:2], readout_549_d1[8], readout_548_d1[8],
      readout_547_d1[9], readout_546_d1[10]});
  wire [0:0] readout_553_s6;
  top_substrate_lut5 #(32'h96696996) readout_553_s6_lut (readout_553_s6, {readout_550_d1[4], readout_549_d1[10], readout_548_d1[11],
      readout_547_d1[12], readout_506_d1[8]});
  wire [0:0] readout_553_s7;
  top_substrate_lut6 #(64'h6aa99556a995566a) readout_553_s7_lut (readout_553_s7, {readout_550_d1[4], readout_549_d1[11:10], readout_548_d1[11],
      readout_547_d1[12], readout_506_d1[9]});
  wire [0:0] readout_553_s8;
  top_substrate_lut6 #(64'h33366ccc366ccccc) readout_553_s8_lut (readout_553_s8, {readout_550_d1[4], readout_549_d1[11:10], readout_548_d1[11],
      readout_547_d1[14], readout_547_d1[12]});
  wire [10:0] readout_553 = {1'h0, readout_547_d1[14], readout_506_d1[9:8], readout_550_d1[3],
      readout_506_d1[6], readout_549_d1[7], readout_547_d1[8],
      readout_528_d1[7], readout_548_d1[5], readout_521_d1[5]} - {~{1'h0,
      (readout_553_s8 ^ readout_547_d1[14]), (readout_553_s7 ^
      readout_506_d1[9]), (readout_553_s6 ^ readout_506_d1[8]),
      (readout_553_s5 ^ readout_550_d1[3]), (readout_553_s4 ^
      readout_506_d1[6]), (readout_553_s3 ^ readout_549_d1[7]),
      (readout_553_s2 ^ readout_547_d1[8]), (readout_553_s1 ^
      readout_528_d1[7]), (readout_553_s0 ^ readout_548_d1[5])}, 1'h1};
  wire [0:0] readout_554_s0;
  top_substrate_lut5 #(32'h96696996) readout_554_s0_lut (readout_554_s0, {readout_549_d1[3], readout_548_d1[4], readout_547_d1[5],
      readout_528_d1[5], readout_506_d1[1]});
  wire [0:0] readout_554_s1;
  top_substrate_lut6 #(64'h6cc9c9939336366c) readout_554_s1_lut (readout_554_s1, {readout_549_d1[4:3], readout_548_d1[4], readout_547_d1[5],
      readout_506_d1[2:1]});
  wire [0:0] readout_554_s2;
  top_substrate_lut6 #(64'h1177ffffee88000) readout_554_s2_lut (readout_554_s2, {readout_551[5], readout_549_d1[4:3], readout_548_d1[4],
      readout_547_d1[5], readout_506_d1[1]});
  wire [0:0] readout_554_s3;
  top_substrate_lut4 #(16'h6996) readout_554_s3_lut (readout_554_s3, {readout_549_d1[6], readout_548_d1[7], readout_528_d1[8],
      readout_506_d1[4]});
  wire [0:0] readout_554_s4;
  top_substrate_lut6 #(64'h3c6969c3c396963c) readout_554_s4_lut (readout_554_s4, {readout_550_d1[1], readout_549_d1[6], readout_548_d1[7],
      readout_528_d1[9], readout_506_d1[5:4]});
  wire [0:0] readout_554_s5;
  top_substrate_lut6 #(64'hf1e1e3c3c7878f0) readout_554_s5_lut (readout_554_s5, {readout_550_d1[1], readout_549_d1[6], readout_548_d1[7],
      readout_528_d1[10], readout_506_d1[5:4]});
  wire [0:0] readout_554_s6;
  top_substrate_lut4 #(16'h6996) readout_554_s6_lut (readout_554_s6, {readout_552[10], readout_551[9], readout_528_d1[11],
      readout_506_d1[7]});
  wire [0:0] readout_554_s7;
  top_substrate_lut6 #(64'h1e78e187e1871e78) readout_554_s7_lut (readout_554_s7, {readout_552[11], readout_551[10:9], readout_528_d1[12:11],
      readout_506_d1[7]});
  wire [0:0] readout_554_s8;
  top_substrate_lut6 #(64'h1071f7ffef8e080) readout_554_s8_lut (readout_554_s8, {readout_551[11:9], readout_528_d1[12:11], readout_506_d1[7]});
  wire [0:0] readout_554_s9;
  top_substrate_lut5 #(32'h69969669) readout_554_s9_lut (readout_554_s9, {readout_551[12], readout_549_d1[12], readout_548_d1[13],
      readout_528_d1[12], readout_506_d1[10]});
  wire [0:0] readout_554_s10;
  top_substrate_lut6 #(64'hdbb2244d244ddbb2) readout_554_s10_lut (readout_554_s10, {readout_553[10], readout_551[13], readout_549_d1[12],
      readout_548_d1[13], readout_528_d1[12], readout_506_d1[10]});
  wire [0:0] readout_554_s11;
  top_substrate_lut6 #(64'hf4b4bd2d2f0f0f0) readout_554_s11_lut (readout_554_s11, {readout_551[13], readout_549_d1[12], readout_548_d1[13],
      readout_546_d1[17], readout_528_d1[12], readout_506_d1[10]});
  wire [13:0] readout_554 = {1'h0, readout_546_d1[17], readout_553[10], readout_551[12:11],
      readout_552[11:10], readout_528_d1[10:8], readout_551[5],
      readout_506_d1[2], readout_528_d1[5], readout_546_d1[6]} - {~{1'h0,
      (readout_554_s11 ^ readout_546_d1[17]), (readout_554_s10 ^
      readout_553[10]), (readout_554_s9 ^ readout_551[12]), (readout_554_s8
      ^ readout_551[11]), (readout_554_s7 ^ readout_552[11]),
      (readout_554_s6 ^ readout_552[10]), (readout_554_s5 ^
      readout_528_d1[10]), (readout_554_s4 ^ readout_528_d1[9]),
      (readout_554_s3 ^ readout_528_d1[8]), (readout_554_s2 ^
      readout_551[5]), (readout_554_s1 ^ readout_506_d1[2]), (readout_554_s0
      ^ readout_528_d1[5])}, 1'h1};
  wire [0:0] readout_555_s5;
  top_substrate_lut5 #(32'h96696996) readout_555_s5_lut (readout_555_s5, {readout_552[3], readout_551[2], readout_549_d1[2], readout_548_d1[3],
      readout_528_d1[4]});
  wire [0:0] readout_555_s6;
  top_substrate_lut6 #(64'h7ee8811781177ee8) readout_555_s6_lut (readout_555_s6, {readout_552[4], readout_551[3:2], readout_549_d1[2],
      readout_548_d1[3], readout_528_d1[4]});
  wire [0:0] readout_555_s7;
  top_substrate_lut6 #(64'h3336366c6ccccccc) readout_555_s7_lut (readout_555_s7, {readout_551[3:2], readout_549_d1[2], readout_548_d1[3],
      readout_528_d1[6], readout_528_d1[4]});
  wire [9:0] readout_555 = {1'h0, readout_528_d1[6], readout_552[4:3], 5'h0, readout_541_d1[1]} -
      {~{1'h0, (readout_555_s7 ^ readout_528_d1[6]), (readout_555_s6 ^
      readout_552[4]), (readout_555_s5 ^ readout_552[3]), readout_551[1],
      moments_476_d2[2], readout_546_d1[2:1], clipped_103_d4}, 1'h1};
  wire [0:0] readout_556_s2;
  top_substrate_lut4 #(16'h9669) readout_556_s2_lut (readout_556_s2, {readout_555[3], readout_547_d1[1], readout_528_d1[1], readout_496_d1});
  wire [0:0] readout_556_s3;
  top_substrate_lut6 #(64'h399cc663c663399c) readout_556_s3_lut (readout_556_s3, {readout_555[4], readout_552[1], readout_547_d1[1], readout_528_d1[1],
      readout_526_d1[2], readout_496_d1});
  wire [0:0] readout_556_s4;
  top_substrate_lut6 #(64'h2bffd42bffd400) readout_556_s4_lut (readout_556_s4, {readout_555[4], readout_552[2:1], readout_547_d1[1],
      readout_528_d1[1], readout_496_d1});
  wire [0:0] readout_556_s7;
  top_substrate_lut4 #(16'h6996) readout_556_s7_lut (readout_556_s7, {readout_554[2], readout_553[1], readout_552[5], readout_551[4]});
  wire [0:0] readout_556_s8;
  top_substrate_lut6 #(64'h1e78e187e1871e78) readout_556_s8_lut (readout_556_s8, {readout_554[3], readout_553[2:1], readout_552[6:5], readout_551[4]});
  wire [0:0] readout_556_s9;
  top_substrate_lut6 #(64'h3336336c36cc6ccc) readout_556_s9_lut (readout_556_s9, {readout_553[2:1], readout_552[6:5], readout_551[6], readout_551[4]});
  wire [0:0] readout_556_s10;
  top_substrate_lut4 #(16'h6996) readout_556_s10_lut (readout_556_s10, {readout_554[5], readout_553[4], readout_552[8], readout_551[7]});
  wire [0:0] readout_556_s11;
  top_substrate_lut6 #(64'h36c96c93c936936c) readout_556_s11_lut (readout_556_s11, {readout_553[5:4], readout_552[9:8], readout_551[8:7]});
  wire [0:0] readout_556_s12;
  top_substrate_lut6 #(64'h137137ffec8ec80) readout_556_s12_lut (readout_556_s12, {readout_553[6], readout_553[4], readout_552[9:8], readout_551[8:7]});
  wire [0:0] readout_556_s14;
  top_substrate_lut4 #(16'h6996) readout_556_s14_lut (readout_556_s14, {readout_554[9], readout_553[8], readout_552[12], readout_526_d1[13]});
  wire [0:0] readout_556_s15;
  top_substrate_lut6 #(64'h36c96c93c936936c) readout_556_s15_lut (readout_556_s15, {readout_554[10:9], readout_553[9:8], readout_552[13:12]});
  wire [0:0] readout_556_s16;
  top_substrate_lut6 #(64'h137137ffec8ec80) readout_556_s16_lut (readout_556_s16, {readout_554[11], readout_554[9], readout_553[9:8],
      readout_552[13:12]});
  wire [0:0] readout_556_s17;
  top_substrate_lut4 #(16'h6996) readout_556_s17_lut (readout_556_s17, {readout_551[14], readout_549_d1[14], readout_547_d1[16],
      readout_506_d1[12]});
  wire [0:0] readout_556_s18;
  top_substrate_lut6 #(64'h366cc993c993366c) readout_556_s18_lut (readout_556_s18, {readout_554[13], readout_551[15], readout_549_d1[14],
      readout_547_d1[16], readout_506_d1[13:12]});
  wire [0:0] readout_556_s19;
  top_substrate_lut6 #(64'hf1e1e3c3c7878f0) readout_556_s19_lut (readout_556_s19, {readout_551[15], readout_549_d1[14], readout_547_d1[16],
      readout_541_d1[20], readout_506_d1[13:12]});
  wire [21:0] readout_556 = {1'h0, readout_541_d1[20], readout_554[13], readout_551[14],
      readout_554[11:10], readout_526_d1[13], 1'h0, readout_553[6:5],
      readout_554[5], readout_551[6], readout_554[3:2], 2'h0,
      readout_552[2], readout_526_d1[2], readout_555[3], 2'h0,
      readout_555[1]} - {~{1'h0, (readout_556_s19 ^ readout_541_d1[20]),
      (readout_556_s18 ^ readout_554[13]), (readout_556_s17 ^
      readout_551[14]), (readout_556_s16 ^ readout_554[11]),
      (readout_556_s15 ^ readout_554[10]), (readout_556_s14 ^
      readout_526_d1[13]), readout_553[7], (readout_556_s12 ^
      readout_553[6]), (readout_556_s11 ^ readout_553[5]), (readout_556_s10
      ^ readout_554[5]), (readout_556_s9 ^ readout_551[6]), (readout_556_s8
      ^ readout_554[3]), (readout_556_s7 ^ readout_554[2]), readout_554[1],
      readout_555[6], (readout_556_s4 ^ readout_552[2]), (readout_556_s3 ^
      readout_526_d1[2]), (readout_556_s2 ^ readout_555[3]), readout_555[2],
      readout_502_d1}, 1'h1};
  wire [0:0] readout_557_s5;
  top_substrate_lut5 #(32'h96696996) readout_557_s5_lut (readout_557_s5, {readout_554[4], readout_553[3], readout_552[7], readout_526_d1[8],
      readout_526_d1[6]});
  wire [0:0] readout_557_s6;
  top_substrate_lut6 #(64'h69a5a596a596965a) readout_557_s6_lut (readout_557_s6, {readout_554[4], readout_553[3], readout_552[7], readout_526_d1[9:7]});
  wire [0:0] readout_557_s7;
  top_substrate_lut6 #(64'h1337377fecc8c880) readout_557_s7_lut (readout_557_s7, {readout_554[6], readout_554[4], readout_553[3], readout_552[7],
      readout_526_d1[9:8]});
  wire [11:0] readout_557 = {3'h0, readout_554[6], readout_526_d1[7:6], 5'h0, readout_555[5]} -
      {~{1'h0, readout_554[8:7], (readout_557_s7 ^ readout_554[6]),
      (readout_557_s6 ^ readout_526_d1[7]), (readout_557_s5 ^
      readout_526_d1[6]), readout_555[9:7], readout_526_d1[4:3]}, 1'h1};

  // Cycle 5
  wire [0:0] readout_558_s3;
  top_substrate_lut3 #(8'h96) readout_558_s3_lut (readout_558_s3, {readout_557_d1[1], readout_556_d1[5], readout_526_d2[1]});
  wire [0:0] readout_558_s4;
  top_substrate_lut6 #(64'h36c96c93c936936c) readout_558_s4_lut (readout_558_s4, {readout_557_d1[2:1], readout_556_d1[6:5], readout_526_d2[2:1]});
  wire [0:0] readout_558_s5;
  top_substrate_lut6 #(64'hf1e3c781e3c78f0) readout_558_s5_lut (readout_558_s5, {readout_557_d1[1], readout_556_d1[6:5], readout_526_d2[5],
      readout_526_d2[2:1]});
  wire [0:0] readout_558_s6;
  top_substrate_lut4 #(16'h6996) readout_558_s6_lut (readout_558_s6, {readout_557_d1[4], readout_556_d1[8], readout_526_d2[6],
      readout_526_d2[4]});
  wire [0:0] readout_558_s7;
  top_substrate_lut6 #(64'h36c96c93c936936c) readout_558_s7_lut (readout_558_s7, {readout_556_d1[9:8], readout_526_d2[7:4]});
  wire [0:0] readout_558_s8;
  top_substrate_lut6 #(64'h137137ffec8ec80) readout_558_s8_lut (readout_558_s8, {readout_556_d1[10], readout_556_d1[8], readout_526_d2[7:4]});
  wire [0:0] readout_558_s10;
  top_substrate_lut4 #(16'h6996) readout_558_s10_lut (readout_558_s10, {readout_557_d1[8], readout_556_d1[12], readout_526_d2[10],
      readout_526_d2[8]});
  wire [0:0] readout_558_s11;
  top_substrate_lut4 #(16'h1e78) readout_558_s11_lut (readout_558_s11, {readout_556_d1[12], readout_526_d2[11:10], readout_526_d2[8]});
  wire [0:0] readout_558_s12;
  top_substrate_lut4 #(16'h6996) readout_558_s12_lut (readout_558_s12, {readout_557_d1[10], readout_556_d1[14], readout_526_d2[12],
      readout_526_d2[10]});
  wire [0:0] readout_558_s13;
  top_substrate_lut6 #(64'h366cc993c993366c) readout_558_s13_lut (readout_558_s13, {readout_557_d1[11], readout_556_d1[15:14], readout_526_d2[12:10]});
  wire [0:0] readout_558_s14;
  top_substrate_lut6 #(64'h1fe13ec37c87f80) readout_558_s14_lut (readout_558_s14, {readout_556_d1[15:14], readout_526_d2[14], readout_526_d2[12:10]});
  wire [0:0] readout_558_s15;
  top_substrate_lut3 #(8'h69) readout_558_s15_lut (readout_558_s15, {readout_556_d1[17], readout_526_d2[15], readout_526_d2[13]});
  wire [0:0] readout_558_s16;
  top_substrate_lut6 #(64'h639cc6399c6339c6) readout_558_s16_lut (readout_558_s16, {readout_556_d1[18:17], readout_554_d1[12], readout_526_d2[15:13]});
  wire [0:0] readout_558_s17;
  top_substrate_lut5 #(32'he083c107) readout_558_s17_lut (readout_558_s17, {readout_556_d1[17], readout_554_d1[12], readout_526_d2[15:13]});
  wire [20:0] readout_558 = {1'h0, readout_551_d1[16], ~readout_526_d2[15], readout_556_d1[18],
      1'h0, readout_526_d2[14], readout_557_d1[11:10], readout_526_d2[11],
      readout_557_d1[8], 1'h0, readout_556_d1[10:9], readout_557_d1[4],
      readout_526_d2[5], readout_557_d1[2], 4'h0, readout_517_d2[1]} -
      {~{1'h0, readout_546_d2[19], (readout_558_s17 ^ ~readout_526_d2[15]),
      (readout_558_s16 ^ readout_556_d1[18]), (readout_558_s15 ^ 1'h0),
      (readout_558_s14 ^ readout_526_d2[14]), (readout_558_s13 ^
      readout_557_d1[11]), (readout_558_s12 ^ readout_557_d1[10]),
      (readout_558_s11 ^ readout_526_d2[11]), (readout_558_s10 ^
      readout_557_d1[8]), readout_556_d1[11], (readout_558_s8 ^
      readout_556_d1[10]), (readout_558_s7 ^ readout_556_d1[9]),
      (readout_558_s6 ^ readout_557_d1[4]), (readout_558_s5 ^
      readout_526_d2[5]), (readout_558_s4 ^ readout_557_d1[2]),
      (readout_558_s3 ^ 1'h0), readout_517_d2[1], readout_526_d2[1],
      readout_556_d1[2]}, 1'h1};
  wire [2:0] readout_559 = {1'h0, readout_557_d1[3], readout_526_d2[3]} - {~{1'h0,
      readout_556_d1[7]}, 1'h1};
  wire [2:0] readout_560 = {1'h0, readout_557_d1[9], readout_526_d2[9]} - {~{1'h0,
      readout_556_d1[13]}, 1'h1};
  wire [0:0] readout_561_s15;
  top_substrate_lut3 #(8'h96) readout_561_s15_lut (readout_561_s15, {readout_558[15], readout_556_d1[16], readout_526_d2[12]});
  wire [0:0] readout_561_s16;
  top_substrate_lut4 #(16'h17e8) readout_561_s16_lut (readout_561_s16, {readout_558[16:15], readout_556_d1[16], readout_526_d2[12]});
  wire [22:0] readout_561 = {1'h0, readout_558[20:18], 1'h0, readout_558[16], 2'h0,
      readout_560[2:1], 1'h0, readout_558[10:8], readout_559[2:1], 2'h0,
      readout_558[3:1], 1'h0, readout_556_d1[1]} - {~{1'h1,
      readout_556_d1[21:19], readout_558[17], (readout_561_s16 ^
      readout_558[16]), (readout_561_s15 ^ 1'h0), readout_558[14:11],
      readout_557_d1[7:5], readout_558[7:4], readout_556_d1[4:3],
      ~moments_476_d3[2], readout_496_d2}, 1'h1};
  wire [0:0] readout_562 = ~readout_561[22];

  always @(posedge clk) begin
    in_flight <= rst ? 6'h0 : valid[5:0];
    clipped_17_d1 <= clipped_17;
    clipped_18_d1 <= clipped_18;
    clipped_19_d1 <= clipped_19;
    clipped_23_d1 <= clipped_23;
    clipped_24_d1 <= clipped_24;
    clipped_25_d1 <= clipped_25;
    clipped_26_d1 <= clipped_26;
    clipped_30_d1 <= clipped_30;
    clipped_30_d2 <= clipped_30_d1;
    clipped_31_d1 <= clipped_31;
    clipped_31_d2 <= clipped_31_d1;
    clipped_32_d1 <= clipped_32;
    clipped_32_d2 <= clipped_32_d1;
    clipped_33_d1 <= clipped_33;
    clipped_33_d2 <= clipped_33_d1;
    clipped_34_d1 <= clipped_34;
    clipped_34_d2 <= clipped_34_d1;
    clipped_35_d1 <= clipped_35;
    clipped_35_d2 <= clipped_35_d1;
    clipped_36_d1 <= clipped_36;
    clipped_36_d2 <= clipped_36_d1;
    clipped_37_d1 <= clipped_37;
    clipped_37_d2 <= clipped_37_d1;
    clipped_38_d1 <= clipped_38;
    clipped_38_d2 <= clipped_38_d1;
    clipped_39_d1 <= clipped_39;
    clipped_39_d2 <= clipped_39_d1;
    clipped_42_d1 <= clipped_42;
    clipped_43_d1 <= clipped_43;
    clipped_44_d1 <= clipped_44;
    clipped_45_d1 <= clipped_45;
    clipped_46_d1 <= clipped_46;
    clipped_47_d1 <= clipped_47;
    clipped_48_d1 <= clipped_48;
    clipped_49_d1 <= clipped_49;
    clipped_50_d1 <= clipped_50;
    clipped_51_d1 <= clipped_51;
    clipped_54_d1 <= clipped_54;
    clipped_54_d2 <= clipped_54_d1;
    clipped_55_d1 <= clipped_55;
    clipped_56_d1 <= clipped_56;
    clipped_57_d1 <= clipped_57;
    clipped_58_d1 <= clipped_58;
    clipped_59_d1 <= clipped_59;
    clipped_60_d1 <= clipped_60;
    clipped_61_d1 <= clipped_61;
    clipped_62_d1 <= clipped_62;
    clipped_63_d1 <= clipped_63;
    clipped_63_d2 <= clipped_63_d1;
    clipped_63_d3 <= clipped_63_d2;
    clipped_65_d1 <= clipped_65;
    clipped_66_d1 <= clipped_66;
    clipped_66_d2 <= clipped_66_d1;
    clipped_66_d3 <= clipped_66_d2;
    clipped_67_d1 <= clipped_67;
    clipped_67_d2 <= clipped_67_d1;
    clipped_67_d3 <= clipped_67_d2;
    clipped_68_d1 <= clipped_68;
    clipped_68_d2 <= clipped_68_d1;
    clipped_68_d3 <= clipped_68_d2;
    clipped_69_d1 <= clipped_69;
    clipped_69_d2 <= clipped_69_d1;
    clipped_69_d3 <= clipped_69_d2;
    clipped_70_d1 <= clipped_70;
    clipped_70_d2 <= clipped_70_d1;
    clipped_70_d3 <= clipped_70_d2;
    clipped_71_d1 <= clipped_71;
    clipped_71_d2 <= clipped_71_d1;
    clipped_71_d3 <= clipped_71_d2;
    clipped_72_d1 <= clipped_72;
    clipped_72_d2 <= clipped_72_d1;
    clipped_72_d3 <= clipped_72_d2;
    clipped_73_d1 <= clipped_73;
    clipped_73_d2 <= clipped_73_d1;
    clipped_73_d3 <= clipped_73_d2;
    clipped_74_d1 <= clipped_74;
    clipped_74_d2 <= clipped_74_d1;
    clipped_74_d3 <= clipped_74_d2;
    clipped_78_d1 <= clipped_78;
    clipped_78_d2 <= clipped_78_d1;
    clipped_78_d3 <= clipped_78_d2;
    clipped_79_d1 <= clipped_79;
    clipped_80_d1 <= clipped_80;
    clipped_83_d1 <= clipped_83;
    clipped_85_d1 <= clipped_85;
    clipped_86_d1 <= clipped_86;
    clipped_87_d1 <= clipped_87;
    clipped_90_d1 <= clipped_90;
    clipped_91_d1 <= clipped_91;
    clipped_92_d1 <= clipped_92;
    clipped_93_d1 <= clipped_93;
    clipped_94_d1 <= clipped_94;
    clipped_95_d1 <= clipped_95;
    clipped_96_d1 <= clipped_96;
    clipped_97_d1 <= clipped_97;
    clipped_98_d1 <= clipped_98;
    clipped_99_d1 <= clipped_99;
    clipped_103_d1 <= clipped_103;
    clipped_103_d2 <= clipped_103_d1;
    clipped_103_d3 <= clipped_103_d2;
    clipped_103_d4 <= clipped_103_d3;
    clipped_104_d1 <= clipped_104;
    clipped_104_d2 <= clipped_104_d1;
    clipped_104_d3 <= clipped_104_d2;
    clipped_105_d1 <= clipped_105;
    clipped_105_d2 <= clipped_105_d1;
    clipped_105_d3 <= clipped_105_d2;
    clipped_106_d1 <= clipped_106;
    clipped_106_d2 <= clipped_106_d1;
    clipped_106_d3 <= clipped_106_d2;
    clipped_107_d1 <= clipped_107;
    clipped_107_d2 <= clipped_107_d1;
    clipped_107_d3 <= clipped_107_d2;
    clipped_108_d1 <= clipped_108;
    clipped_108_d2 <= clipped_108_d1;
    clipped_108_d3 <= clipped_108_d2;
    clipped_109_d1 <= clipped_109;
    clipped_109_d2 <= clipped_109_d1;
    clipped_109_d3 <= clipped_109_d2;
    clipped_110_d1 <= clipped_110;
    clipped_110_d2 <= clipped_110_d1;
    clipped_110_d3 <= clipped_110_d2;
    clipped_111_d1 <= clipped_111;
    clipped_111_d2 <= clipped_111_d1;
    clipped_111_d3 <= clipped_111_d2;
    clipped_112_d1 <= clipped_112;
    clipped_112_d2 <= clipped_112_d1;
    clipped_112_d3 <= clipped_112_d2;
    clipped_115_d1 <= clipped_115;
    clipped_116_d1 <= clipped_116;
    clipped_118_d1 <= clipped_118;
    clipped_119_d1 <= clipped_119;
    clipped_121_d1 <= clipped_121;
    clipped_122_d1 <= clipped_122;
    clipped_123_d1 <= clipped_123;
    clipped_124_d1 <= clipped_124;
    clipped_126_d1 <= clipped_126;
    clipped_126_d2 <= clipped_126_d1;
    clipped_126_d3 <= clipped_126_d2;
    clipped_127_d1 <= clipped_127;
    clipped_127_d2 <= clipped_127_d1;
    clipped_127_d3 <= clipped_127_d2;
    clipped_128_d1 <= clipped_128;
    clipped_128_d2 <= clipped_128_d1;
    clipped_128_d3 <= clipped_128_d2;
    clipped_129_d1 <= clipped_129;
    clipped_129_d2 <= clipped_129_d1;
    clipped_129_d3 <= clipped_129_d2;
    clipped_130_d1 <= clipped_130;
    clipped_130_d2 <= clipped_130_d1;
    clipped_130_d3 <= clipped_130_d2;
    clipped_131_d1 <= clipped_131;
    clipped_131_d2 <= clipped_131_d1;
    clipped_131_d3 <= clipped_131_d2;
    clipped_132_d1 <= clipped_132;
    clipped_132_d2 <= clipped_132_d1;
    clipped_132_d3 <= clipped_132_d2;
    clipped_133_d1 <= clipped_133;
    clipped_133_d2 <= clipped_133_d1;
    clipped_133_d3 <= clipped_133_d2;
    clipped_134_d1 <= clipped_134;
    clipped_134_d2 <= clipped_134_d1;
    clipped_134_d3 <= clipped_134_d2;
    clipped_135_d1 <= clipped_135;
    clipped_135_d2 <= clipped_135_d1;
    clipped_135_d3 <= clipped_135_d2;
    clipped_137_d1 <= clipped_137;
    clipped_137_d2 <= clipped_137_d1;
    clipped_138_d1 <= clipped_138;
    clipped_138_d2 <= clipped_138_d1;
    clipped_139_d1 <= clipped_139;
    clipped_139_d2 <= clipped_139_d1;
    clipped_140_d1 <= clipped_140;
    clipped_140_d2 <= clipped_140_d1;
    clipped_141_d1 <= clipped_141;
    clipped_141_d2 <= clipped_141_d1;
    clipped_142_d1 <= clipped_142;
    clipped_142_d2 <= clipped_142_d1;
    clipped_143_d1 <= clipped_143;
    clipped_143_d2 <= clipped_143_d1;
    clipped_144_d1 <= clipped_144;
    clipped_144_d2 <= clipped_144_d1;
    clipped_145_d1 <= clipped_145;
    clipped_145_d2 <= clipped_145_d1;
    clipped_146_d1 <= clipped_146;
    clipped_146_d2 <= clipped_146_d1;
    clipped_150_d1 <= clipped_150;
    clipped_151_d1 <= clipped_151;
    clipped_151_d2 <= clipped_151_d1;
    clipped_151_d3 <= clipped_151_d2;
    clipped_152_d1 <= clipped_152;
    clipped_155_d1 <= clipped_155;
    clipped_158_d1 <= clipped_158;
    clipped_159_d1 <= clipped_159;
    clipped_163_d1 <= clipped_163;
    clipped_165_d1 <= clipped_165;
    clipped_166_d1 <= clipped_166;
    clipped_167_d1 <= clipped_167;
    clipped_167_d2 <= clipped_167_d1;
    clipped_167_d3 <= clipped_167_d2;
    clipped_168_d1 <= clipped_168;
    clipped_169_d1 <= clipped_169;
    clipped_170_d1 <= clipped_170;
    clipped_171_d1 <= clipped_171;
    clipped_172_d1 <= clipped_172;
    clipped_176_d1 <= clipped_176;
    clipped_176_d2 <= clipped_176_d1;
    clipped_176_d3 <= clipped_176_d2;
    clipped_177_d1 <= clipped_177;
    clipped_178_d1 <= clipped_178;
    clipped_178_d2 <= clipped_178_d1;
    clipped_178_d3 <= clipped_178_d2;
    clipped_179_d1 <= clipped_179;
    clipped_180_d1 <= clipped_180;
    clipped_181_d1 <= clipped_181;
    clipped_182_d1 <= clipped_182;
    clipped_182_d2 <= clipped_182_d1;
    clipped_183_d1 <= clipped_183;
    clipped_184_d1 <= clipped_184;
    clipped_185_d1 <= clipped_185;
    clipped_189_d1 <= clipped_189;
    clipped_190_d1 <= clipped_190;
    clipped_191_d1 <= clipped_191;
    clipped_192_d1 <= clipped_192;
    clipped_193_d1 <= clipped_193;
    clipped_194_d1 <= clipped_194;
    clipped_195_d1 <= clipped_195;
    clipped_196_d1 <= clipped_196;
    clipped_197_d1 <= clipped_197;
    clipped_198_d1 <= clipped_198;
    mixed_210_d1 <= mixed_210;
    mixed_211_d1 <= mixed_211;
    mixed_212_d1 <= mixed_212;
    mixed_213_d1 <= mixed_213;
    mixed_214_d1 <= mixed_214;
    mixed_216_d1 <= mixed_216;
    mixed_218_d1 <= mixed_218;
    mixed_219_d1 <= mixed_219;
    mixed_220_d1 <= mixed_220;
    mixed_221_d1 <= mixed_221;
    mixed_224_d1 <= mixed_224;
    products_226_d1 <= products_226;
    products_227_d1 <= products_227;
    mixed_228_d1 <= mixed_228;
    mixed_229_d1 <= mixed_229;
    mixed_229_d2 <= mixed_229_d1;
    mixed_230_d1 <= mixed_230;
    mixed_231_d1 <= mixed_231;
    mixed_231_d2 <= mixed_231_d1;
    mixed_231_d3 <= mixed_231_d2;
    quadratures_237_d1 <= quadratures_237;
    quadratures_238_d1 <= quadratures_238;
    quadratures_239_d1 <= quadratures_239;
    quadratures_240_d1 <= quadratures_240;
    quadratures_241_d1 <= quadratures_241;
    quadratures_242_d1 <= quadratures_242;
    quadratures_243_d1 <= quadratures_243;
    quadratures_244_d1 <= quadratures_244;
    quadratures_245_d1 <= quadratures_245;
    products_246_d1 <= products_246;
    mixed_247_d1 <= mixed_247;
    mixed_248_d1 <= mixed_248;
    mixed_252_d1 <= mixed_252;
    products_254_d1 <= products_254;
    products_255_d1 <= products_255;
    products_256_d1 <= products_256;
    mixed_258_d1 <= mixed_258;
    mixed_259_d1 <= mixed_259;
    quadratures_263_d1 <= quadratures_263;
    quadratures_264_d1 <= quadratures_264;
    quadratures_265_d1 <= quadratures_265;
    quadratures_266_d1 <= quadratures_266;
    quadratures_267_d1 <= quadratures_267;
    quadratures_268_d1 <= quadratures_268;
    quadratures_269_d1 <= quadratures_269;
    quadratures_270_d1 <= quadratures_270;
    quadratures_271_d1 <= quadratures_271;
    products_272_d1 <= products_272;
    mixed_274_d1 <= mixed_274;
    mixed_275_d1 <= mixed_275;
    mixed_277_d1 <= mixed_277;
    products_279_d1 <= products_279;
    products_280_d1 <= products_280;
    mixed_282_d1 <= mixed_282;
    products_283_d1 <= products_283;
    products_284_d1 <= products_284;
    mixed_287_d1 <= mixed_287;
    quadratures_291_d1 <= quadratures_291;
    quadratures_292_d1 <= quadratures_292;
    quadratures_293_d1 <= quadratures_293;
    quadratures_294_d1 <= quadratures_294;
    quadratures_295_d1 <= quadratures_295;
    quadratures_296_d1 <= quadratures_296;
    quadratures_297_d1 <= quadratures_297;
    quadratures_298_d1 <= quadratures_298;
    quadratures_299_d1 <= quadratures_299;
    products_300_d1 <= products_300;
    mixed_302_d1 <= mixed_302;
    quadratures_309_d1 <= quadratures_309;
    quadratures_310_d1 <= quadratures_310;
    quadratures_311_d1 <= quadratures_311;
    quadratures_312_d1 <= quadratures_312;
    quadratures_313_d1 <= quadratures_313;
    quadratures_314_d1 <= quadratures_314;
    quadratures_315_d1 <= quadratures_315;
    quadratures_316_d1 <= quadratures_316;
    quadratures_317_d1 <= quadratures_317;
    products_318_d1 <= products_318;
    mixed_321_d1 <= mixed_321;
    products_323_d1 <= products_323;
    mixed_324_d1 <= mixed_324;
    mixed_325_d1 <= mixed_325;
    products_326_d1 <= products_326;
    products_327_d1 <= products_327;
    mixed_329_d1 <= mixed_329;
    quadratures_331_d1 <= quadratures_331;
    quadratures_332_d1 <= quadratures_332;
    quadratures_333_d1 <= quadratures_333;
    quadratures_334_d1 <= quadratures_334;
    quadratures_335_d1 <= quadratures_335;
    quadratures_336_d1 <= quadratures_336;
    quadratures_337_d1 <= quadratures_337;
    quadratures_338_d1 <= quadratures_338;
    quadratures_339_d1 <= quadratures_339;
    products_340_d1 <= products_340;
    mixed_341_d1 <= mixed_341;
    quadratures_343_d1 <= quadratures_343;
    quadratures_344_d1 <= quadratures_344;
    quadratures_345_d1 <= quadratures_345;
    quadratures_346_d1 <= quadratures_346;
    quadratures_347_d1 <= quadratures_347;
    quadratures_348_d1 <= quadratures_348;
    quadratures_349_d1 <= quadratures_349;
    quadratures_350_d1 <= quadratures_350;
    quadratures_351_d1 <= quadratures_351;
    products_352_d1 <= products_352;
    mixed_353_d1 <= mixed_353;
    mixed_354_d1 <= mixed_354;
    products_364_d1 <= products_364;
    mixed_365_d1 <= mixed_365;
    quadratures_367_d1 <= quadratures_367;
    quadratures_368_d1 <= quadratures_368;
    quadratures_369_d1 <= quadratures_369;
    quadratures_370_d1 <= quadratures_370;
    quadratures_371_d1 <= quadratures_371;
    quadratures_372_d1 <= quadratures_372;
    quadratures_373_d1 <= quadratures_373;
    quadratures_374_d1 <= quadratures_374;
    quadratures_375_d1 <= quadratures_375;
    products_376_d1 <= products_376;
    mixed_377_d1 <= mixed_377;
    quadratures_379_d1 <= quadratures_379;
    quadratures_380_d1 <= quadratures_380;
    quadratures_381_d1 <= quadratures_381;
    quadratures_382_d1 <= quadratures_382;
    quadratures_383_d1 <= quadratures_383;
    quadratures_384_d1 <= quadratures_384;
    quadratures_385_d1 <= quadratures_385;
    quadratures_386_d1 <= quadratures_386;
    quadratures_387_d1 <= quadratures_387;
    products_388_d1 <= products_388;
    mixed_390_d1 <= mixed_390;
    quadratures_395_d1 <= quadratures_395;
    quadratures_396_d1 <= quadratures_396;
    quadratures_397_d1 <= quadratures_397;
    quadratures_398_d1 <= quadratures_398;
    quadratures_399_d1 <= quadratures_399;
    quadratures_400_d1 <= quadratures_400;
    quadratures_401_d1 <= quadratures_401;
    quadratures_402_d1 <= quadratures_402;
    quadratures_403_d1 <= quadratures_403;
    quadratures_405_d1 <= quadratures_405;
    quadratures_406_d1 <= quadratures_406;
    quadratures_407_d1 <= quadratures_407;
    quadratures_408_d1 <= quadratures_408;
    quadratures_409_d1 <= quadratures_409;
    quadratures_410_d1 <= quadratures_410;
    quadratures_411_d1 <= quadratures_411;
    quadratures_412_d1 <= quadratures_412;
    quadratures_413_d1 <= quadratures_413;
    products_414_d1 <= products_414;
    mixed_415_d1 <= mixed_415;
    mixed_420_d1 <= mixed_420;
    products_421_d1 <= products_421;
    products_422_d1 <= products_422;
    products_423_d1 <= products_423;
    mixed_425_d1 <= mixed_425;
    mixed_426_d1 <= mixed_426;
    mixed_428_d1 <= mixed_428;
    mixed_429_d1 <= mixed_429;
    products_440_d1 <= products_440;
    mixed_441_d1 <= mixed_441;
    quadratures_444_d1 <= quadratures_444;
    quadratures_445_d1 <= quadratures_445;
    quadratures_446_d1 <= quadratures_446;
    quadratures_447_d1 <= quadratures_447;
    quadratures_448_d1 <= quadratures_448;
    quadratures_449_d1 <= quadratures_449;
    quadratures_450_d1 <= quadratures_450;
    quadratures_451_d1 <= quadratures_451;
    quadratures_452_d1 <= quadratures_452;
    products_453_d1 <= products_453;
    mixed_454_d1 <= mixed_454;
    quadratures_458_d1 <= quadratures_458;
    quadratures_459_d1 <= quadratures_459;
    quadratures_460_d1 <= quadratures_460;
    quadratures_461_d1 <= quadratures_461;
    quadratures_462_d1 <= quadratures_462;
    quadratures_463_d1 <= quadratures_463;
    quadratures_464_d1 <= quadratures_464;
    quadratures_465_d1 <= quadratures_465;
    quadratures_466_d1 <= quadratures_466;
    products_467_d1 <= products_467;
    moments_468_d1 <= moments_468;
    moments_469_d1 <= moments_469;
    moments_470_d1 <= moments_470;
    moments_471_d1 <= moments_471;
    moments_472_d1 <= moments_472;
    moments_473_d1 <= moments_473;
    moments_475_d1 <= moments_475;
    moments_476_d1 <= moments_476;
    moments_476_d2 <= moments_476_d1;
    moments_476_d3 <= moments_476_d2;
    moments_478_d1 <= moments_478;
    moments_479_d1 <= moments_479;
    moments_480_d1 <= moments_480;
    moments_481_d1 <= moments_481;
    moments_482_d1 <= moments_482;
    moments_483_d1 <= moments_483;
    moments_484_d1 <= moments_484;
    moments_485_d1 <= moments_485;
    moments_486_d1 <= moments_486;
    moments_487_d1 <= moments_487;
    moments_488_d1 <= moments_488;
    readout_496_d1 <= readout_496;
    readout_496_d2 <= readout_496_d1;
    readout_501_d1 <= readout_501;
    readout_502_d1 <= readout_502;
    readout_505_d1 <= readout_505;
    readout_506_d1 <= readout_506;
    readout_507_d1 <= readout_507;
    readout_508_d1 <= readout_508;
    readout_508_d2 <= readout_508_d1;
    readout_508_d3 <= readout_508_d2;
    readout_509_d1 <= readout_509;
    readout_512_d1 <= readout_512;
    readout_512_d2 <= readout_512_d1;
    readout_514_d1 <= readout_514;
    readout_515_d1 <= readout_515;
    readout_515_d2 <= readout_515_d1;
    readout_515_d3 <= readout_515_d2;
    readout_516_d1 <= readout_516;
    readout_516_d2 <= readout_516_d1;
    readout_516_d3 <= readout_516_d2;
    readout_517_d1 <= readout_517;
    readout_517_d2 <= readout_517_d1;
    readout_519_d1 <= readout_519;
    readout_521_d1 <= readout_521;
    readout_523_d1 <= readout_523;
    readout_524_d1 <= readout_524;
    readout_526_d1 <= readout_526;
    readout_526_d2 <= readout_526_d1;
    readout_528_d1 <= readout_528;
    readout_529_d1 <= readout_529;
    readout_533_d1 <= readout_533;
    readout_533_d2 <= readout_533_d1;
    readout_533_d3 <= readout_533_d2;
    readout_534_d1 <= readout_534;
    readout_534_d2 <= readout_534_d1;
    readout_534_d3 <= readout_534_d2;
    readout_535_d1 <= readout_535;
    readout_535_d2 <= readout_535_d1;
    readout_536_d1 <= readout_536;
    readout_536_d2 <= readout_536_d1;
    readout_537_d1 <= readout_537;
    readout_537_d2 <= readout_537_d1;
    readout_538_d1 <= readout_538;
    readout_541_d1 <= readout_541;
    readout_543_d1 <= readout_543;
    readout_544_d1 <= readout_544;
    readout_545_d1 <= readout_545;
    readout_546_d1 <= readout_546;
    readout_546_d2 <= readout_546_d1;
    readout_547_d1 <= readout_547;
    readout_548_d1 <= readout_548;
    readout_549_d1 <= readout_549;
    readout_550_d1 <= readout_550;
    readout_551_d1 <= readout_551;
    readout_554_d1 <= readout_554;
    readout_556_d1 <= readout_556;
    readout_557_d1 <= readout_557;
    readout_561_d1 <= readout_561;
    readout_562_d1 <= readout_562;
  end

  wire [23:0] result = {readout_562_d1, readout_561_d1[22], readout_561_d1[22:1]};
  assign out_valid = valid[6];
  assign out_data = result[23:0];
endmodule

// Tables and counters instantiate AMD's LUT primitives, because synthesis would otherwise remap
// across them and use more LUTs. Define PHOTRIG_GENERIC to leave the mapping to the tool; a flow
// without those primitives requires it.

module top_substrate_lut2 #(parameter [3:0] TRUTH = 0) (output wire o, input wire [1:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT2 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_substrate_lut3 #(parameter [7:0] TRUTH = 0) (output wire o, input wire [2:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT3 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_substrate_lut4 #(parameter [15:0] TRUTH = 0) (output wire o, input wire [3:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT4 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]), .I3(i[3]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_substrate_lut5 #(parameter [31:0] TRUTH = 0) (output wire o, input wire [4:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT5 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]), .I3(i[3]), .I4(i[4]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_substrate_lut6 #(parameter [63:0] TRUTH = 0) (output wire o, input wire [5:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT6 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]), .I3(i[3]), .I4(i[4]), .I5(i[5]));
`else
  assign o = TRUTH[i];
`endif
endmodule
// verilator lint_on DECLFILENAME
// verilator lint_on UNUSED

`default_nettype wire
