// Written by photrig for xcvu13p-flga2577-2-e at 360 MHz. It accepts one event per cycle.
//
// Latency: 4. An event that is on the inputs with in_valid high in cycle t is on the outputs with
// out_valid high in cycle t + 4. Outputs come directly from registers; inputs are not registered.
//
// Reset: rst is synchronous and active high. It drops the events in flight, and nothing else.
//
// Registers: while events stream, write the 28 words of an image through cfg_address, cfg_data and
// cfg_write. Then raise cfg_swap for one cycle, t: events from cycle t + 1 on use the new constants.
// Do not write from cycle t until cycle t + 4. The design's own constants hold from power-up.
//
// A value is its code times the step. Signed codes are in two's complement.
//   in_data[10:0]    signed   step 2^-7     "zlogz", -8 to 7.9921875: "code -412 if missing"
//   in_data[21:11]   unsigned step 2^-12    "c1_b0_mmdt", 0 to 0.4997558594: "code 1893 if missing"
//   in_data[30:22]   unsigned step 2^-11    "c1_b1_mmdt", 0 to 0.2495117188: "code 91 if missing"
//   in_data[39:31]   unsigned step 2^-12    "c1_b2_mmdt", 0 to 0.1247558594: "code 31 if missing"
//   in_data[48:40]   unsigned step 2^-10    "c2_b1_mmdt", 0 to 0.4990234375: "code 53 if missing"
//   in_data[58:49]   unsigned step 2^-12    "c2_b2_mmdt", 0 to 0.2497558594: "code 23 if missing"
//   in_data[67:59]   unsigned step 2^-7     "d2_b1_mmdt", 0 to 3.9921875: "code 179 if missing"
//   in_data[76:68]   unsigned step 2^-7     "d2_b2_mmdt", 0 to 3.9921875: "code 159 if missing"
//   in_data[85:77]   unsigned step 2^-7     "d2_a1_b1_mmdt", 0 to 3.9921875: "code 179 if missing"
//   in_data[94:86]   unsigned step 2^-10    "d2_a1_b2_mmdt", 0 to 0.4990234375: "code 229 if missing"
//   in_data[103:95]  unsigned step 2^-11    "m2_b1_mmdt", 0 to 0.2495117188: "code 205 if missing"
//   in_data[112:104] unsigned step 2^-12    "m2_b2_mmdt", 0 to 0.1247558594: "code 196 if missing"
//   in_data[121:113] unsigned step 2^-10    "n2_b1_mmdt", 0 to 0.4990234375: "code 330 if missing"
//   in_data[130:122] unsigned step 2^-10    "n2_b2_mmdt", 0 to 0.4990234375: "code 177 if missing"
//   in_data[139:131] unsigned step 1        "mass_mmdt", 0 to 511: "code 83 if missing"
//   in_data[147:140] unsigned step 1        "multiplicity", 0 to 255: "code 62 if missing"
//   out_data[16:0]   signed   step 2^-7     "score", -311.5 to 308.625
//   out_data[17:17]  unsigned step 1        "accept default", 0 to 1: "code of score >= 0"
//
// A sum a + b + carry is written as (a, carry) - (not b, 1), and read without its lowest bit. Synthesis
// then gives it a carry chain of its own, and merges the logic of b into that chain's LUTs.
// A lutN returns the bit of its truth table at its address. name_d2 is name delayed by two cycles.
// The attributes keep products in DSP blocks, sums out of them, and delays in flip-flops.

`default_nettype none

// verilator lint_off UNUSED
// verilator lint_off DECLFILENAME
(* shreg_extract = "no", use_dsp = "no" *)
module top_reloadable (
    input wire clk,
    input wire rst,
    input wire cfg_write,
    input wire [4:0] cfg_address,
    input wire [31:0] cfg_data,
    input wire cfg_swap,
    input wire in_valid,
    input wire [147:0] in_data,
    output wire out_valid,
    output wire [17:0] out_data
);
  wire [147:0] features = in_data;
  reg [4:1] in_flight = 0;
  wire [4:0] valid = {in_flight, in_valid};
  reg [4:1] swapping = 0;
  wire [4:0] swap = {swapping, cfg_swap};
  reg [6:0] readout_30 = 7'h10, readout_30_next = 7'h10;  // readout.weights[0][0]
  reg [6:0] readout_32 = 7'h8, readout_32_next = 7'h8;  // readout.weights[0][1]
  reg [6:0] readout_36 = 7'h10, readout_36_next = 7'h10;  // readout.weights[0][2]
  reg [6:0] readout_38 = 7'h10, readout_38_next = 7'h10;  // readout.weights[0][3]
  reg [6:0] readout_42 = 7'h10, readout_42_next = 7'h10;  // readout.weights[0][4]
  reg [6:0] readout_46 = 7'h10, readout_46_next = 7'h10;  // readout.weights[0][5]
  reg [6:0] readout_50 = 7'h10, readout_50_next = 7'h10;  // readout.weights[0][6]
  reg [6:0] readout_54 = 7'h10, readout_54_next = 7'h10;  // readout.weights[0][7]
  reg [6:0] readout_58 = 7'h10, readout_58_next = 7'h10;  // readout.weights[0][8]
  reg [6:0] readout_62 = 7'h10, readout_62_next = 7'h10;  // readout.weights[0][9]
  reg [6:0] readout_67 = 7'h10, readout_67_next = 7'h10;  // readout.weights[0][10]
  reg [6:0] readout_71 = 7'h10, readout_71_next = 7'h10;  // readout.weights[0][11]
  reg [6:0] readout_75 = 7'h10, readout_75_next = 7'h10;  // readout.weights[0][12]
  reg [6:0] readout_80 = 7'h10, readout_80_next = 7'h10;  // readout.weights[0][13]
  reg [6:0] readout_85 = 7'h10, readout_85_next = 7'h10;  // readout.weights[0][14]
  reg [6:0] readout_90 = 7'h10, readout_90_next = 7'h10;  // readout.weights[0][15]
  reg [6:0] readout_95 = 7'h10, readout_95_next = 7'h10;  // readout.weights[0][16]
  reg [6:0] readout_101 = 7'h10, readout_101_next = 7'h10;  // readout.weights[0][17]
  reg [6:0] readout_106 = 7'h10, readout_106_next = 7'h10;  // readout.weights[0][18]
  reg [6:0] readout_112 = 7'h10, readout_112_next = 7'h10;  // readout.weights[0][19]
  reg [6:0] readout_118 = 7'h8, readout_118_next = 7'h8;  // readout.weights[0][20]
  reg [6:0] readout_124 = 7'h10, readout_124_next = 7'h10;  // readout.weights[0][21]
  reg [6:0] readout_131 = 7'h10, readout_131_next = 7'h10;  // readout.weights[0][22]
  reg [6:0] readout_138 = 7'h8, readout_138_next = 7'h8;  // readout.weights[0][23]
  reg [6:0] readout_146 = 7'h8, readout_146_next = 7'h8;  // readout.weights[0][24]
  reg [6:0] readout_154 = 7'h8, readout_154_next = 7'h8;  // readout.weights[0][25]
  reg [14:0] readout_162 = 15'h7639, readout_162_next = 15'h7639;  // readout.bias[0]
  reg [16:0] accept_184 = 17'h0, accept_184_next = 17'h0;  // accept.thresholds[0]
  wire cfg_word0;
  top_reloadable_lut6 #(64'h100000000) cfg_word0_lut (cfg_word0, {cfg_write, cfg_address[4:0]});
  wire cfg_word1;
  top_reloadable_lut6 #(64'h200000000) cfg_word1_lut (cfg_word1, {cfg_write, cfg_address[4:0]});
  wire cfg_word2;
  top_reloadable_lut6 #(64'h400000000) cfg_word2_lut (cfg_word2, {cfg_write, cfg_address[4:0]});
  wire cfg_word3;
  top_reloadable_lut6 #(64'h800000000) cfg_word3_lut (cfg_word3, {cfg_write, cfg_address[4:0]});
  wire cfg_word4;
  top_reloadable_lut6 #(64'h1000000000) cfg_word4_lut (cfg_word4, {cfg_write, cfg_address[4:0]});
  wire cfg_word5;
  top_reloadable_lut6 #(64'h2000000000) cfg_word5_lut (cfg_word5, {cfg_write, cfg_address[4:0]});
  wire cfg_word6;
  top_reloadable_lut6 #(64'h4000000000) cfg_word6_lut (cfg_word6, {cfg_write, cfg_address[4:0]});
  wire cfg_word7;
  top_reloadable_lut6 #(64'h8000000000) cfg_word7_lut (cfg_word7, {cfg_write, cfg_address[4:0]});
  wire cfg_word8;
  top_reloadable_lut6 #(64'h10000000000) cfg_word8_lut (cfg_word8, {cfg_write, cfg_address[4:0]});
  wire cfg_word9;
  top_reloadable_lut6 #(64'h20000000000) cfg_word9_lut (cfg_word9, {cfg_write, cfg_address[4:0]});
  wire cfg_word10;
  top_reloadable_lut6 #(64'h40000000000) cfg_word10_lut (cfg_word10, {cfg_write, cfg_address[4:0]});
  wire cfg_word11;
  top_reloadable_lut6 #(64'h80000000000) cfg_word11_lut (cfg_word11, {cfg_write, cfg_address[4:0]});
  wire cfg_word12;
  top_reloadable_lut6 #(64'h100000000000) cfg_word12_lut (cfg_word12, {cfg_write, cfg_address[4:0]});
  wire cfg_word13;
  top_reloadable_lut6 #(64'h200000000000) cfg_word13_lut (cfg_word13, {cfg_write, cfg_address[4:0]});
  wire cfg_word14;
  top_reloadable_lut6 #(64'h400000000000) cfg_word14_lut (cfg_word14, {cfg_write, cfg_address[4:0]});
  wire cfg_word15;
  top_reloadable_lut6 #(64'h800000000000) cfg_word15_lut (cfg_word15, {cfg_write, cfg_address[4:0]});
  wire cfg_word16;
  top_reloadable_lut6 #(64'h1000000000000) cfg_word16_lut (cfg_word16, {cfg_write, cfg_address[4:0]});
  wire cfg_word17;
  top_reloadable_lut6 #(64'h2000000000000) cfg_word17_lut (cfg_word17, {cfg_write, cfg_address[4:0]});
  wire cfg_word18;
  top_reloadable_lut6 #(64'h4000000000000) cfg_word18_lut (cfg_word18, {cfg_write, cfg_address[4:0]});
  wire cfg_word19;
  top_reloadable_lut6 #(64'h8000000000000) cfg_word19_lut (cfg_word19, {cfg_write, cfg_address[4:0]});
  wire cfg_word20;
  top_reloadable_lut6 #(64'h10000000000000) cfg_word20_lut (cfg_word20, {cfg_write, cfg_address[4:0]});
  wire cfg_word21;
  top_reloadable_lut6 #(64'h20000000000000) cfg_word21_lut (cfg_word21, {cfg_write, cfg_address[4:0]});
  wire cfg_word22;
  top_reloadable_lut6 #(64'h40000000000000) cfg_word22_lut (cfg_word22, {cfg_write, cfg_address[4:0]});
  wire cfg_word23;
  top_reloadable_lut6 #(64'h80000000000000) cfg_word23_lut (cfg_word23, {cfg_write, cfg_address[4:0]});
  wire cfg_word24;
  top_reloadable_lut6 #(64'h100000000000000) cfg_word24_lut (cfg_word24, {cfg_write, cfg_address[4:0]});
  wire cfg_word25;
  top_reloadable_lut6 #(64'h200000000000000) cfg_word25_lut (cfg_word25, {cfg_write, cfg_address[4:0]});
  wire cfg_word26;
  top_reloadable_lut6 #(64'h400000000000000) cfg_word26_lut (cfg_word26, {cfg_write, cfg_address[4:0]});
  wire cfg_word27;
  top_reloadable_lut6 #(64'h800000000000000) cfg_word27_lut (cfg_word27, {cfg_write, cfg_address[4:0]});
  reg [6:0] readout_30_d1;
  reg [0:0] readout_31_d1;
  (* use_dsp = "yes" *) reg [9:0] readout_35_d1;
  (* use_dsp = "yes" *) reg [9:0] readout_41_d1;
  reg [0:0] readout_43_d1;
  reg [0:0] readout_44_d1;
  reg [0:0] readout_47_d1;
  reg [0:0] readout_48_d1;
  (* use_dsp = "yes" *) reg [9:0] readout_53_d1;
  (* use_dsp = "yes" *) reg [9:0] readout_57_d1;
  reg [0:0] readout_59_d1;
  reg [0:0] readout_60_d1;
  reg [0:0] readout_63_d1;
  reg [0:0] readout_64_d1;
  reg [0:0] readout_65_d1;
  reg [0:0] readout_68_d1;
  reg [0:0] readout_69_d1;
  reg [0:0] readout_72_d1;
  reg [0:0] readout_73_d1;
  (* use_dsp = "yes" *) reg [10:0] readout_79_d1;
  reg [0:0] readout_81_d1;
  reg [0:0] readout_82_d1;
  reg [0:0] readout_83_d1;
  (* use_dsp = "yes" *) reg [10:0] readout_84_d1;
  (* use_dsp = "yes" *) reg [10:0] readout_89_d1;
  reg [10:0] readout_89_d2;
  (* use_dsp = "yes" *) reg [10:0] readout_94_d1;
  reg [10:0] readout_94_d2;
  (* use_dsp = "yes" *) reg [11:0] readout_100_d1;
  (* use_dsp = "yes" *) reg [10:0] readout_105_d1;
  reg [10:0] readout_105_d2;
  reg [0:0] readout_107_d1;
  reg [0:0] readout_108_d1;
  reg [0:0] readout_109_d1;
  reg [0:0] readout_110_d1;
  reg [0:0] readout_113_d1;
  reg [0:0] readout_114_d1;
  reg [0:0] readout_115_d1;
  reg [0:0] readout_116_d1;
  (* use_dsp = "yes" *) reg [11:0] readout_123_d1;
  (* use_dsp = "yes" *) reg [12:0] readout_130_d1;
  (* use_dsp = "yes" *) reg [12:0] readout_137_d1;
  reg [12:0] readout_137_d2;
  (* use_dsp = "yes" *) reg [13:0] readout_145_d1;
  reg [13:0] readout_145_d2;
  (* use_dsp = "yes" *) reg [13:0] readout_153_d1;
  reg [13:0] readout_153_d2;
  (* use_dsp = "yes" *) reg [13:0] readout_161_d1;
  reg [13:0] readout_161_d2;
  reg [14:0] readout_162_d1;
  reg [8:0] readout_163_d1;
  reg [8:0] readout_163_d2;
  reg [8:0] readout_165_d1;
  reg [15:0] readout_166_d1;
  reg [14:0] readout_167_d1;
  reg [11:0] readout_168_d1;
  reg [10:0] readout_169_d1;
  reg [10:0] readout_170_d1;
  reg [10:0] readout_171_d1;
  reg [8:0] readout_172_d1;
  reg [10:0] readout_173_d1;
  reg [10:0] readout_174_d1;
  reg [4:0] readout_175_d1;
  reg [17:0] readout_183_d1;
  reg [17:0] readout_183_d2;
  reg [18:0] accept_185_d1;

  // Cycle 0
  wire [10:0] input_0 = features[21:11];
  wire [8:0] input_1 = features[30:22];
  wire [8:0] input_2 = features[39:31];
  wire [8:0] input_3 = features[48:40];
  wire [9:0] input_4 = features[58:49];
  wire [8:0] input_5 = features[67:59];
  wire [8:0] input_6 = features[76:68];
  wire [8:0] input_7 = features[85:77];
  wire [8:0] input_8 = features[94:86];
  wire [8:0] input_9 = features[103:95];
  wire [8:0] input_10 = features[112:104];
  wire [8:0] input_11 = features[121:113];
  wire [8:0] input_12 = features[139:131];
  wire [7:0] input_13 = features[147:140];
  wire [0:0] histogram_14;
  top_reloadable_lut5 #(32'hffff1e00) histogram_14_lut (histogram_14, input_8[8:4]);
  wire [0:0] histogram_15;
  top_reloadable_lut5 #(32'hffffe000) histogram_15_lut (histogram_15, input_8[8:4]);
  wire [0:0] histogram_16;
  top_reloadable_lut5 #(32'hfffff800) histogram_16_lut (histogram_16, input_5[8:4]);
  wire [0:0] histogram_17;
  top_reloadable_lut6 #(64'hffffffffffe00000) histogram_17_lut (histogram_17, input_10[8:3]);
  wire [0:0] histogram_18;
  top_reloadable_lut6 #(64'hfffffffff8731c00) histogram_18_lut (histogram_18, input_13[7:2]);
  wire [0:0] histogram_19;
  top_reloadable_lut6 #(64'hffffffffff83e000) histogram_19_lut (histogram_19, input_13[7:2]);
  wire [0:0] histogram_20;
  top_reloadable_lut5 #(32'hfffffe00) histogram_20_lut (histogram_20, input_13[7:3]);
  wire [0:0] histogram_21;
  top_reloadable_lut6 #(64'he780000000000000) histogram_21_lut (histogram_21, input_0[10:5]);
  wire [0:0] histogram_22;
  top_reloadable_lut6 #(64'hf800000000000000) histogram_22_lut (histogram_22, input_0[10:5]);
  wire [0:0] histogram_23;
  top_reloadable_lut6 #(64'hffffffff801fe000) histogram_23_lut (histogram_23, input_10[8:3]);
  wire [0:0] histogram_24;
  top_reloadable_lut6 #(64'hffffffffff81fc00) histogram_24_lut (histogram_24, input_12[8:3]);
  wire [0:0] histogram_25;
  top_reloadable_lut6 #(64'hfffffffffffe0000) histogram_25_lut (histogram_25, input_12[8:3]);
  wire [0:0] histogram_26;
  top_reloadable_lut6 #(64'hfffffffff83e0000) histogram_26_lut (histogram_26, input_5[8:3]);
  wire [0:0] histogram_27;
  top_reloadable_lut6 #(64'hd67fc00000000000) histogram_27_lut (histogram_27, input_0[10:5]);
  wire [0:0] histogram_28;
  top_reloadable_lut6 #(64'hfffffff0e3c3e000) histogram_28_lut (histogram_28, input_8[8:3]);
  wire [0:0] histogram_29;
  top_reloadable_lut6 #(64'hffffffffc061c3f8) histogram_29_lut (histogram_29, input_12[8:3]);
  wire [0:0] readout_31;
  top_reloadable_lut6 #(64'hf80018555555555e) readout_31_lut (readout_31, input_1[8:3]);
  wire [0:0] readout_33;
  top_reloadable_lut5 #(32'hf5ce2621) readout_33_lut (readout_33, {histogram_15, histogram_14, input_3[8:6]});
  wire [0:0] readout_34;
  top_reloadable_lut5 #(32'hfefec3c1) readout_34_lut (readout_34, {histogram_15, histogram_14, input_3[8:6]});
  (* use_dsp = "yes" *) wire [9:0] readout_35 = $signed({1'h0, readout_34, readout_33}) * $signed(readout_32);
  wire [0:0] readout_37;
  top_reloadable_lut6 #(64'h15595fa00) readout_37_lut (readout_37, input_13[7:2]);
  wire [0:0] readout_39;
  top_reloadable_lut6 #(64'h1607010f870760) readout_39_lut (readout_39, {histogram_17, histogram_16, input_12[8:5]});
  wire [0:0] readout_40;
  top_reloadable_lut6 #(64'hffe9f8fcf063f81e) readout_40_lut (readout_40, {histogram_17, histogram_16, input_12[8:5]});
  (* use_dsp = "yes" *) wire [9:0] readout_41 = $signed({1'h0, readout_40, readout_39}) * $signed(readout_38);
  wire [0:0] readout_43;
  top_reloadable_lut6 #(64'h7b7a06f3f7fcf6e1) readout_43_lut (readout_43, {histogram_20, histogram_19, histogram_18, input_6[8:6]});
  wire [0:0] readout_44;
  top_reloadable_lut6 #(64'h8181f9fcf8f8f8f0) readout_44_lut (readout_44, {histogram_20, histogram_19, histogram_18, input_6[8:6]});
  wire [0:0] readout_47;
  top_reloadable_lut6 #(64'h9cdf4bce27e8121f) readout_47_lut (readout_47, {histogram_20, histogram_19, input_11[8:7], input_1[8:7]});
  wire [0:0] readout_48;
  top_reloadable_lut6 #(64'hc1208431ce11eec0) readout_48_lut (readout_48, {histogram_20, histogram_19, input_11[8:7], input_1[8:7]});
  wire [0:0] readout_51;
  top_reloadable_lut6 #(64'h6600bee18762af44) readout_51_lut (readout_51, input_12[8:3]);
  wire [0:0] readout_52;
  top_reloadable_lut6 #(64'hf9ff7ffff87f56bb) readout_52_lut (readout_52, input_12[8:3]);
  (* use_dsp = "yes" *) wire [9:0] readout_53 = $signed({1'h0, readout_52, readout_51}) * $signed(readout_50);
  wire [0:0] readout_55;
  top_reloadable_lut6 #(64'h408365429a1b) readout_55_lut (readout_55, input_2[8:3]);
  wire [0:0] readout_56;
  top_reloadable_lut6 #(64'h1565ea) readout_56_lut (readout_56, input_2[8:3]);
  (* use_dsp = "yes" *) wire [9:0] readout_57 = $signed({1'h0, readout_56, readout_55}) * $signed(readout_54);
  wire [0:0] readout_59;
  top_reloadable_lut6 #(64'h4b10d01371067320) readout_59_lut (readout_59, {histogram_22, histogram_21, histogram_20, histogram_19, input_1[8:7]});
  wire [0:0] readout_60;
  top_reloadable_lut6 #(64'h8cefefefffffffde) readout_60_lut (readout_60, {histogram_22, histogram_21, histogram_20, histogram_19, input_1[8:7]});
  wire [0:0] readout_63;
  top_reloadable_lut5 #(32'hf53e4b0c) readout_63_lut (readout_63, {histogram_20, histogram_19, input_12[8:6]});
  wire [0:0] readout_64;
  top_reloadable_lut5 #(32'hf9fffbea) readout_64_lut (readout_64, {histogram_20, histogram_19, input_12[8:6]});
  wire [0:0] readout_65;
  top_reloadable_lut5 #(32'h3010414) readout_65_lut (readout_65, {histogram_20, histogram_19, input_12[8:6]});
  wire [0:0] readout_68;
  top_reloadable_lut6 #(64'hff4bffdf022fd2d7) readout_68_lut (readout_68, {histogram_25, histogram_24, histogram_23, histogram_20, histogram_19,
      histogram_17});
  wire [0:0] readout_69;
  top_reloadable_lut6 #(64'hafaaaf2afffad4fc) readout_69_lut (readout_69, {histogram_25, histogram_24, histogram_23, histogram_20, histogram_19,
      histogram_17});
  wire [0:0] readout_72;
  top_reloadable_lut6 #(64'hda61402864d7a106) readout_72_lut (readout_72, {histogram_26, histogram_25, histogram_24, histogram_23, histogram_17,
      histogram_16});
  wire [0:0] readout_73;
  top_reloadable_lut6 #(64'hecdcddffdcfdffeb) readout_73_lut (readout_73, {histogram_26, histogram_25, histogram_24, histogram_23, histogram_17,
      histogram_16});
  wire [0:0] readout_76;
  top_reloadable_lut6 #(64'hf4f5186b36c41678) readout_76_lut (readout_76, {input_8[8:6], input_1[8:6]});
  wire [0:0] readout_77;
  top_reloadable_lut6 #(64'h706e21f0ac5e583) readout_77_lut (readout_77, {input_8[8:6], input_1[8:6]});
  wire [0:0] readout_78;
  top_reloadable_lut6 #(64'hf8f8fcfcfd3b0307) readout_78_lut (readout_78, {input_8[8:6], input_1[8:6]});
  (* use_dsp = "yes" *) wire [10:0] readout_79 = $signed({1'h0, readout_78, readout_77, readout_76}) *
      $signed(readout_75);
  wire [0:0] readout_81;
  top_reloadable_lut6 #(64'he9890d1ce18f191c) readout_81_lut (readout_81, {histogram_20, histogram_19, histogram_18, input_1[8:6]});
  wire [0:0] readout_82;
  top_reloadable_lut6 #(64'hf78d0d00007bfdfc) readout_82_lut (readout_82, {histogram_20, histogram_19, histogram_18, input_1[8:6]});
  wire [0:0] readout_83;
  top_reloadable_lut6 #(64'h373f3fffffcfefe) readout_83_lut (readout_83, {histogram_20, histogram_19, histogram_18, input_1[8:6]});
  wire [0:0] readout_86;
  top_reloadable_lut6 #(64'hd43f08cf3a61c1c8) readout_86_lut (readout_86, {histogram_27, histogram_22, histogram_21, input_12[8:6]});
  wire [0:0] readout_87;
  top_reloadable_lut6 #(64'he8c1f731c39e3f32) readout_87_lut (readout_87, {histogram_27, histogram_22, histogram_21, input_12[8:6]});
  wire [0:0] readout_88;
  top_reloadable_lut6 #(64'hfefffffcfffffd) readout_88_lut (readout_88, {histogram_27, histogram_22, histogram_21, input_12[8:6]});
  (* use_dsp = "yes" *) wire [10:0] readout_89 = $signed({1'h0, readout_88, readout_87, readout_86}) *
      $signed(readout_85);
  wire [0:0] readout_91;
  top_reloadable_lut6 #(64'hfffff2baf6d37413) readout_91_lut (readout_91, {input_12[8:5], input_10[8:7]});
  wire [0:0] readout_92;
  top_reloadable_lut6 #(64'hfffff3232a037dd9) readout_92_lut (readout_92, {input_12[8:5], input_10[8:7]});
  wire [0:0] readout_93;
  top_reloadable_lut6 #(64'hcccccec8337) readout_93_lut (readout_93, {input_12[8:5], input_10[8:7]});
  (* use_dsp = "yes" *) wire [10:0] readout_94 = $signed({1'h0, readout_93, readout_92, readout_91}) *
      $signed(readout_90);
  wire [0:0] readout_96;
  top_reloadable_lut5 #(32'hb9f27047) readout_96_lut (readout_96, input_4[9:5]);
  wire [0:0] readout_97;
  top_reloadable_lut5 #(32'h78e0ffb) readout_97_lut (readout_97, input_4[9:5]);
  wire [0:0] readout_98;
  top_reloadable_lut5 #(32'h7e0003) readout_98_lut (readout_98, input_4[9:5]);
  wire [0:0] readout_99;
  top_reloadable_lut5 #(32'h1fffc) readout_99_lut (readout_99, input_4[9:5]);
  (* use_dsp = "yes" *) wire [11:0] readout_100 = $signed({1'h0, readout_99, readout_98, readout_97, readout_96}) *
      $signed(readout_95);
  wire [0:0] readout_102;
  top_reloadable_lut5 #(32'hfed619ca) readout_102_lut (readout_102, {input_12[8:7], input_9[8:6]});
  wire [0:0] readout_103;
  top_reloadable_lut5 #(32'hccc4f90f) readout_103_lut (readout_103, {input_12[8:7], input_9[8:6]});
  wire [0:0] readout_104;
  top_reloadable_lut5 #(32'h30380607) readout_104_lut (readout_104, {input_12[8:7], input_9[8:6]});
  (* use_dsp = "yes" *) wire [10:0] readout_105 = $signed({1'h0, readout_104, readout_103, readout_102}) *
      $signed(readout_101);
  wire [0:0] readout_107;
  top_reloadable_lut5 #(32'h36b6f383) readout_107_lut (readout_107, {histogram_25, input_10[8:5]});
  wire [0:0] readout_108;
  top_reloadable_lut5 #(32'hfbda030e) readout_108_lut (readout_108, {histogram_25, input_10[8:5]});
  wire [0:0] readout_109;
  top_reloadable_lut5 #(32'hfc1dfc0e) readout_109_lut (readout_109, {histogram_25, input_10[8:5]});
  wire [0:0] readout_110;
  top_reloadable_lut5 #(32'hffe0fff1) readout_110_lut (readout_110, {histogram_25, input_10[8:5]});
  wire [0:0] readout_113;
  top_reloadable_lut6 #(64'hcc2d6dbc3b8b6d70) readout_113_lut (readout_113, {histogram_29, histogram_28, histogram_25, histogram_24, histogram_15,
      histogram_14});
  wire [0:0] readout_114;
  top_reloadable_lut6 #(64'h9b5ec559d0abcc27) readout_114_lut (readout_114, {histogram_29, histogram_28, histogram_25, histogram_24, histogram_15,
      histogram_14});
  wire [0:0] readout_115;
  top_reloadable_lut6 #(64'hc50da80bc498a010) readout_115_lut (readout_115, {histogram_29, histogram_28, histogram_25, histogram_24, histogram_15,
      histogram_14});
  wire [0:0] readout_116;
  top_reloadable_lut6 #(64'heef3cef7ef77cfff) readout_116_lut (readout_116, {histogram_29, histogram_28, histogram_25, histogram_24, histogram_15,
      histogram_14});
  wire [0:0] readout_119;
  top_reloadable_lut5 #(32'h383f0576) readout_119_lut (readout_119, input_12[8:4]);
  wire [0:0] readout_120;
  top_reloadable_lut5 #(32'h2fbeeee0) readout_120_lut (readout_120, input_12[8:4]);
  wire [0:0] readout_121;
  top_reloadable_lut5 #(32'h2fc017f4) readout_121_lut (readout_121, input_12[8:4]);
  wire [0:0] readout_122;
  top_reloadable_lut5 #(32'hd0000ff8) readout_122_lut (readout_122, input_12[8:4]);
  (* use_dsp = "yes" *) wire [11:0] readout_123 = $signed({1'h0, readout_122, readout_121, readout_120, readout_119}) *
      $signed(readout_118);
  wire [0:0] readout_125;
  top_reloadable_lut5 #(32'hfd1db58a) readout_125_lut (readout_125, input_7[8:4]);
  wire [0:0] readout_126;
  top_reloadable_lut5 #(32'hfedb6c40) readout_126_lut (readout_126, input_7[8:4]);
  wire [0:0] readout_127;
  top_reloadable_lut5 #(32'h271c3f) readout_127_lut (readout_127, input_7[8:4]);
  wire [0:0] readout_128;
  top_reloadable_lut4 #(16'hff1f) readout_128_lut (readout_128, input_7[8:5]);
  wire [0:0] readout_129 = ~input_7[8];
  (* use_dsp = "yes" *) wire [12:0] readout_130 = $signed({1'h0, readout_129, readout_128, readout_127, readout_126,
      readout_125}) * $signed(readout_124);
  wire [0:0] readout_132;
  top_reloadable_lut5 #(32'hd4c92) readout_132_lut (readout_132, input_13[7:3]);
  wire [0:0] readout_133;
  top_reloadable_lut5 #(32'h595cc) readout_133_lut (readout_133, input_13[7:3]);
  wire [0:0] readout_134;
  top_reloadable_lut5 #(32'h34c17) readout_134_lut (readout_134, input_13[7:3]);
  wire [0:0] readout_135;
  top_reloadable_lut5 #(32'hc3e7) readout_135_lut (readout_135, input_13[7:3]);
  wire [0:0] readout_136;
  top_reloadable_lut5 #(32'h3ff8) readout_136_lut (readout_136, input_13[7:3]);
  (* use_dsp = "yes" *) wire [12:0] readout_137 = $signed({1'h0, readout_136, readout_135, readout_134, readout_133,
      readout_132}) * $signed(readout_131);
  wire [0:0] readout_139;
  top_reloadable_lut5 #(32'hfff4283e) readout_139_lut (readout_139, input_3[8:4]);
  wire [0:0] readout_140;
  top_reloadable_lut5 #(32'hfff3c057) readout_140_lut (readout_140, input_3[8:4]);
  wire [0:0] readout_141;
  top_reloadable_lut5 #(32'hfffaaa8e) readout_141_lut (readout_141, input_3[8:4]);
  wire [0:0] readout_142;
  top_reloadable_lut4 #(16'hfeaf) readout_142_lut (readout_142, input_3[8:5]);
  wire [0:0] readout_143;
  top_reloadable_lut3 #(8'hf4) readout_143_lut (readout_143, input_3[8:6]);
  wire [0:0] readout_144;
  top_reloadable_lut3 #(8'hf8) readout_144_lut (readout_144, input_3[8:6]);
  (* use_dsp = "yes" *) wire [13:0] readout_145 = $signed(readout_138) * $signed({1'h0, readout_144, readout_143,
      readout_142, readout_141, readout_140, readout_139});
  wire [0:0] readout_147;
  top_reloadable_lut5 #(32'h59c6eb22) readout_147_lut (readout_147, input_2[8:4]);
  wire [0:0] readout_148;
  top_reloadable_lut5 #(32'h2fb2859c) readout_148_lut (readout_148, input_2[8:4]);
  wire [0:0] readout_149;
  top_reloadable_lut5 #(32'h78e5682) readout_149_lut (readout_149, input_2[8:4]);
  wire [0:0] readout_150;
  top_reloadable_lut5 #(32'h7e327d) readout_150_lut (readout_150, input_2[8:4]);
  wire [0:0] readout_151;
  top_reloadable_lut5 #(32'h1f1fe) readout_151_lut (readout_151, input_2[8:4]);
  wire [0:0] readout_152;
  top_reloadable_lut3 #(8'h7) readout_152_lut (readout_152, input_2[8:6]);
  (* use_dsp = "yes" *) wire [13:0] readout_153 = $signed(readout_146) * $signed({1'h0, readout_152, readout_151,
      readout_150, readout_149, readout_148, readout_147});
  wire [0:0] readout_155;
  top_reloadable_lut5 #(32'h6918c4fc) readout_155_lut (readout_155, input_1[8:4]);
  wire [0:0] readout_156;
  top_reloadable_lut5 #(32'hb7e2b6f1) readout_156_lut (readout_156, input_1[8:4]);
  wire [0:0] readout_157;
  top_reloadable_lut5 #(32'hfffcdda8) readout_157_lut (readout_157, input_1[8:4]);
  wire [0:0] readout_158;
  top_reloadable_lut5 #(32'hffff1930) readout_158_lut (readout_158, input_1[8:4]);
  wire [0:0] readout_159;
  top_reloadable_lut5 #(32'hffffe1c0) readout_159_lut (readout_159, input_1[8:4]);
  wire [0:0] readout_160;
  top_reloadable_lut5 #(32'hfffffe00) readout_160_lut (readout_160, input_1[8:4]);
  (* use_dsp = "yes" *) wire [13:0] readout_161 = $signed(readout_154) * $signed({1'h0, readout_160, readout_159,
      readout_158, readout_157, readout_156, readout_155});
  wire [8:0] readout_163 = {8'h5a, readout_162[7]} - {~{1'h0, ~readout_162[14],
      readout_162[13:8]}, 1'h1};
  wire [0:0] readout_164;
  top_reloadable_lut2 #(4'h2) readout_164_lut (readout_164, {readout_31, readout_30[0]});
  wire [0:0] readout_165_s0;
  top_reloadable_lut3 #(8'h78) readout_165_s0_lut (readout_165_s0, {readout_164, readout_37, readout_36[0]});
  wire [0:0] readout_165_s1;
  top_reloadable_lut3 #(8'h78) readout_165_s1_lut (readout_165_s1, {readout_162[1], readout_37, readout_36[1]});
  wire [0:0] readout_165_s2;
  top_reloadable_lut3 #(8'h78) readout_165_s2_lut (readout_165_s2, {readout_162[2], readout_37, readout_36[2]});
  wire [0:0] readout_165_s3;
  top_reloadable_lut3 #(8'h78) readout_165_s3_lut (readout_165_s3, {readout_162[3], readout_37, readout_36[3]});
  wire [0:0] readout_165_s4;
  top_reloadable_lut3 #(8'h78) readout_165_s4_lut (readout_165_s4, {readout_162[4], readout_37, readout_36[4]});
  wire [0:0] readout_165_s5;
  top_reloadable_lut3 #(8'h78) readout_165_s5_lut (readout_165_s5, {readout_162[5], readout_37, readout_36[5]});
  wire [0:0] readout_165_s6;
  top_reloadable_lut3 #(8'h87) readout_165_s6_lut (readout_165_s6, {readout_162[6], readout_37, readout_36[6]});
  wire [8:0] readout_165 = {1'h0, readout_162[6:1], readout_164, readout_162[0]} - {~{1'h0,
      (readout_165_s6 ^ readout_162[6]), (readout_165_s5 ^ readout_162[5]),
      (readout_165_s4 ^ readout_162[4]), (readout_165_s3 ^ readout_162[3]),
      (readout_165_s2 ^ readout_162[2]), (readout_165_s1 ^ readout_162[1]),
      (readout_165_s0 ^ readout_164)}, 1'h1};

  // Cycle 1
  (* use_dsp = "yes" *) wire [9:0] readout_45 = $signed({1'h0, readout_44_d1, readout_43_d1}) * $signed(readout_42);
  (* use_dsp = "yes" *) wire [9:0] readout_49 = $signed({1'h0, readout_48_d1, readout_47_d1}) * $signed(readout_46);
  (* use_dsp = "yes" *) wire [9:0] readout_61 = $signed({1'h0, readout_60_d1, readout_59_d1}) * $signed(readout_58);
  (* use_dsp = "yes" *) wire [10:0] readout_66 = $signed({1'h0, readout_65_d1, readout_64_d1, readout_63_d1}) *
      $signed(readout_62);
  (* use_dsp = "yes" *) wire [9:0] readout_70 = $signed({1'h0, readout_69_d1, readout_68_d1}) * $signed(readout_67);
  (* use_dsp = "yes" *) wire [9:0] readout_74 = $signed({1'h0, readout_73_d1, readout_72_d1}) * $signed(readout_71);
  (* use_dsp = "yes" *) wire [10:0] readout_84 = $signed({1'h0, readout_83_d1, readout_82_d1, readout_81_d1}) *
      $signed(readout_80);
  (* use_dsp = "yes" *) wire [11:0] readout_111 = $signed({1'h0, readout_110_d1, readout_109_d1, readout_108_d1,
      readout_107_d1}) * $signed(readout_106);
  (* use_dsp = "yes" *) wire [11:0] readout_117 = $signed({1'h0, readout_116_d1, readout_115_d1, readout_114_d1,
      readout_113_d1}) * $signed(readout_112);
  wire [0:0] readout_166_s0;
  top_reloadable_lut4 #(16'h6996) readout_166_s0_lut (readout_166_s0, {readout_49[0], readout_45[0], readout_41_d1[0], readout_35_d1[0]});
  wire [0:0] readout_166_s1;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_166_s1_lut (readout_166_s1, {readout_165_d1[2], readout_45[0], readout_41_d1[1:0],
      readout_35_d1[1:0]});
  wire [0:0] readout_166_s2;
  top_reloadable_lut6 #(64'h113377ffeecc880) readout_166_s2_lut (readout_166_s2, {readout_165_d1[3:2], readout_45[0], readout_41_d1[0],
      readout_35_d1[1:0]});
  wire [0:0] readout_166_s3;
  top_reloadable_lut3 #(8'hd2) readout_166_s3_lut (readout_166_s3, {readout_165_d1[4], readout_31_d1, readout_30_d1[3]});
  wire [0:0] readout_166_s4;
  top_reloadable_lut3 #(8'hd2) readout_166_s4_lut (readout_166_s4, {readout_165_d1[5], readout_31_d1, readout_30_d1[4]});
  wire [0:0] readout_166_s5;
  top_reloadable_lut4 #(16'h6996) readout_166_s5_lut (readout_166_s5, {readout_165_d1[6], readout_45[5], readout_41_d1[5], readout_35_d1[5]});
  wire [0:0] readout_166_s6;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_166_s6_lut (readout_166_s6, {readout_165_d1[7:6], readout_41_d1[6:5], readout_35_d1[6:5]});
  wire [0:0] readout_166_s7;
  top_reloadable_lut6 #(64'h113377ffeecc880) readout_166_s7_lut (readout_166_s7, {readout_165_d1[8:6], readout_41_d1[5], readout_35_d1[6:5]});
  wire [0:0] readout_166_s8;
  top_reloadable_lut6 #(64'h9669699669969669) readout_166_s8_lut (readout_166_s8, {readout_163_d1[1], readout_53_d1[8], readout_49[8], readout_45[8],
      readout_41_d1[8], readout_35_d1[8]});
  wire [0:0] readout_166_s9;
  top_reloadable_lut6 #(64'he8818117177e7ee8) readout_166_s9_lut (readout_166_s9, {readout_163_d1[2], readout_53_d1[8], readout_49[8], readout_45[8],
      readout_41_d1[8], readout_35_d1[8]});
  wire [0:0] readout_166_s10;
  top_reloadable_lut6 #(64'hfffefee800010117) readout_166_s10_lut (readout_166_s10, {readout_163_d1[3], readout_53_d1[8], readout_49[8], readout_45[8],
      readout_41_d1[8], readout_35_d1[8]});
  wire [0:0] readout_166_s11;
  top_reloadable_lut4 #(16'h6996) readout_166_s11_lut (readout_166_s11, {readout_163_d1[4], readout_145_d1[11], readout_137_d1[11],
      readout_130_d1[11]});
  wire [0:0] readout_166_s12;
  top_reloadable_lut6 #(64'h8778e11e78871ee1) readout_166_s12_lut (readout_166_s12, {readout_163_d1[5:4], readout_153_d1[12], readout_145_d1[12],
      readout_137_d1[11], readout_130_d1[11]});
  wire [0:0] readout_166_s13;
  top_reloadable_lut6 #(64'hf880fee0077f011f) readout_166_s13_lut (readout_166_s13, {readout_163_d1[6], readout_163_d1[4], readout_153_d1[12],
      readout_145_d1[12], readout_137_d1[11], readout_130_d1[11]});
  wire [15:0] readout_166 = {1'h0, readout_163_d1[6:5], readout_145_d1[11], readout_163_d1[3:1],
      readout_165_d1[8], readout_41_d1[6], readout_45[5],
      readout_165_d1[5:3], readout_41_d1[1], readout_49[0],
      readout_165_d1[1]} - {~{1'h0, (readout_166_s13 ^ readout_163_d1[6]),
      (readout_166_s12 ^ readout_163_d1[5]), (readout_166_s11 ^
      readout_145_d1[11]), (readout_166_s10 ^ readout_163_d1[3]),
      (readout_166_s9 ^ readout_163_d1[2]), (readout_166_s8 ^
      readout_163_d1[1]), (readout_166_s7 ^ readout_165_d1[8]),
      (readout_166_s6 ^ readout_41_d1[6]), (readout_166_s5 ^ readout_45[5]),
      (readout_166_s4 ^ readout_165_d1[5]), (readout_166_s3 ^
      readout_165_d1[4]), (readout_166_s2 ^ readout_165_d1[3]),
      (readout_166_s1 ^ readout_41_d1[1]), (readout_166_s0 ^
      readout_49[0])}, 1'h1};
  wire [0:0] readout_167_s0;
  top_reloadable_lut4 #(16'h6996) readout_167_s0_lut (readout_167_s0, {readout_70[0], readout_66[0], readout_61[0], readout_57_d1[0]});
  wire [0:0] readout_167_s1;
  top_reloadable_lut6 #(64'h6969699669969696) readout_167_s1_lut (readout_167_s1, {readout_66[0], readout_61[0], readout_57_d1[0], readout_53_d1[1],
      readout_49[1], readout_45[1]});
  wire [0:0] readout_167_s2;
  top_reloadable_lut6 #(64'h5656566a566a6a6a) readout_167_s2_lut (readout_167_s2, {readout_66[0], readout_61[0], readout_57_d1[0], readout_49[1],
      readout_45[1], readout_35_d1[2]});
  wire [0:0] readout_167_s3;
  top_reloadable_lut4 #(16'h6996) readout_167_s3_lut (readout_167_s3, {readout_49[3], readout_45[3], readout_41_d1[3], readout_35_d1[3]});
  wire [0:0] readout_167_s4;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_167_s4_lut (readout_167_s4, {readout_45[4:3], readout_41_d1[4:3], readout_35_d1[4:3]});
  wire [0:0] readout_167_s5;
  top_reloadable_lut6 #(64'h137137ffec8ec80) readout_167_s5_lut (readout_167_s5, {readout_49[5], readout_45[3], readout_41_d1[4:3], readout_35_d1[4:3]});
  wire [0:0] readout_167_s6;
  top_reloadable_lut3 #(8'h2d) readout_167_s6_lut (readout_167_s6, {readout_45[6], readout_31_d1, readout_30_d1[6]});
  wire [0:0] readout_167_s7;
  top_reloadable_lut4 #(16'h9669) readout_167_s7_lut (readout_167_s7, {readout_162_d1[7], readout_45[7], readout_41_d1[7], readout_35_d1[7]});
  wire [0:0] readout_167_s8;
  top_reloadable_lut6 #(64'h788787781ee1e11e) readout_167_s8_lut (readout_167_s8, {readout_162_d1[7], readout_66[8], readout_61[8], readout_57_d1[8],
      readout_41_d1[7], readout_35_d1[7]});
  wire [0:0] readout_167_s9;
  top_reloadable_lut6 #(64'hf770088ff1100eef) readout_167_s9_lut (readout_167_s9, {readout_162_d1[7], readout_100_d1[9], readout_61[8],
      readout_57_d1[8], readout_41_d1[7], readout_35_d1[7]});
  wire [0:0] readout_167_s10;
  top_reloadable_lut5 #(32'h96696996) readout_167_s10_lut (readout_167_s10, {readout_130_d1[10], readout_123_d1[10], readout_117[10],
      readout_111[10], readout_100_d1[10]});
  wire [0:0] readout_167_s11;
  top_reloadable_lut6 #(64'h177ee881e881177e) readout_167_s11_lut (readout_167_s11, {readout_161_d1[11], readout_153_d1[11], readout_123_d1[10],
      readout_117[10], readout_111[10], readout_100_d1[10]});
  wire [0:0] readout_167_s12;
  top_reloadable_lut6 #(64'h177f0001e880fffe) readout_167_s12_lut (readout_167_s12, {readout_161_d1[12], readout_153_d1[11], readout_123_d1[10],
      readout_117[10], readout_111[10], readout_100_d1[10]});
  wire [14:0] readout_167 = {1'h0, ~readout_161_d1[12], readout_161_d1[11], readout_130_d1[10],
      readout_100_d1[9], readout_66[8], readout_45[7:6], readout_49[5],
      readout_45[4], readout_49[3], readout_35_d1[2], readout_53_d1[1],
      readout_70[0], readout_53_d1[0]} - {~{1'h0, (readout_167_s12 ^
      ~readout_161_d1[12]), (readout_167_s11 ^ readout_161_d1[11]),
      (readout_167_s10 ^ readout_130_d1[10]), (readout_167_s9 ^
      readout_100_d1[9]), (readout_167_s8 ^ readout_66[8]), (readout_167_s7
      ^ readout_45[7]), (readout_167_s6 ^ readout_45[6]), (readout_167_s5 ^
      readout_49[5]), (readout_167_s4 ^ readout_45[4]), (readout_167_s3 ^
      readout_49[3]), (readout_167_s2 ^ readout_35_d1[2]), (readout_167_s1 ^
      readout_53_d1[1]), (readout_167_s0 ^ readout_70[0])}, 1'h1};
  wire [0:0] readout_168_s1;
  top_reloadable_lut4 #(16'h6996) readout_168_s1_lut (readout_168_s1, {readout_70[1], readout_66[1], readout_61[1], readout_57_d1[1]});
  wire [0:0] readout_168_s2;
  top_reloadable_lut6 #(64'h6969699669969696) readout_168_s2_lut (readout_168_s2, {readout_66[1], readout_61[1], readout_57_d1[1], readout_49[2],
      readout_45[2], readout_41_d1[2]});
  wire [0:0] readout_168_s3;
  top_reloadable_lut6 #(64'h1e1e1e781e787878) readout_168_s3_lut (readout_168_s3, {readout_66[1], readout_61[1], readout_57_d1[1], readout_53_d1[3],
      readout_45[2], readout_41_d1[2]});
  wire [0:0] readout_168_s4;
  top_reloadable_lut4 #(16'h6996) readout_168_s4_lut (readout_168_s4, {readout_61[4], readout_57_d1[4], readout_53_d1[4], readout_49[4]});
  wire [0:0] readout_168_s5;
  top_reloadable_lut6 #(64'h1e78e187e1871e78) readout_168_s5_lut (readout_168_s5, {readout_61[5], readout_57_d1[5:4], readout_53_d1[5:4], readout_49[4]});
  wire [0:0] readout_168_s6;
  top_reloadable_lut6 #(64'h3336336c36cc6ccc) readout_168_s6_lut (readout_168_s6, {readout_57_d1[5:4], readout_53_d1[5:4], readout_49[6], readout_49[4]});
  wire [0:0] readout_168_s7;
  top_reloadable_lut4 #(16'h6996) readout_168_s7_lut (readout_168_s7, {readout_61[7], readout_57_d1[7], readout_53_d1[7], readout_49[7]});
  wire [0:0] readout_168_s8;
  top_reloadable_lut6 #(64'h17e8e817e81717e8) readout_168_s8_lut (readout_168_s8, {readout_79_d1[8], readout_74[8], readout_70[8], readout_57_d1[7],
      readout_53_d1[7], readout_49[7]});
  wire [0:0] readout_168_s9;
  top_reloadable_lut6 #(64'hff17170000e8e8ff) readout_168_s9_lut (readout_168_s9, {readout_111[9], readout_74[8], readout_70[8], readout_57_d1[7],
      readout_53_d1[7], readout_49[7]});
  wire [11:0] readout_168 = {1'h0, readout_111[9], readout_79_d1[8], readout_61[7], readout_49[6],
      readout_61[5:4], readout_53_d1[3], readout_49[2], readout_70[1], 1'h0,
      readout_74[0]} - {~{1'h0, (readout_168_s9 ^ readout_111[9]),
      (readout_168_s8 ^ readout_79_d1[8]), (readout_168_s7 ^ readout_61[7]),
      (readout_168_s6 ^ readout_49[6]), (readout_168_s5 ^ readout_61[5]),
      (readout_168_s4 ^ readout_61[4]), (readout_168_s3 ^ readout_53_d1[3]),
      (readout_168_s2 ^ readout_49[2]), (readout_168_s1 ^ readout_70[1]),
      readout_79_d1[0]}, 1'h1};
  wire [0:0] readout_169_s0;
  top_reloadable_lut3 #(8'hd2) readout_169_s0_lut (readout_169_s0, {readout_79_d1[1], readout_31_d1, readout_30_d1[1]});
  wire [0:0] readout_169_s1;
  top_reloadable_lut4 #(16'h6996) readout_169_s1_lut (readout_169_s1, {readout_66[2], readout_61[2], readout_57_d1[2], readout_53_d1[2]});
  wire [0:0] readout_169_s2;
  top_reloadable_lut4 #(16'h1e78) readout_169_s2_lut (readout_169_s2, {readout_61[2], readout_57_d1[3:2], readout_53_d1[2]});
  wire [0:0] readout_169_s3;
  top_reloadable_lut4 #(16'h6996) readout_169_s3_lut (readout_169_s3, {readout_79_d1[4], readout_74[4], readout_70[4], readout_66[4]});
  wire [0:0] readout_169_s4;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_169_s4_lut (readout_169_s4, {readout_74[5:4], readout_70[5:4], readout_66[5:4]});
  wire [0:0] readout_169_s5;
  top_reloadable_lut6 #(64'h55565a6a565a6aaa) readout_169_s5_lut (readout_169_s5, {readout_74[4], readout_70[5:4], readout_66[5:4], readout_53_d1[6]});
  wire [0:0] readout_169_s6;
  top_reloadable_lut5 #(32'h96696996) readout_169_s6_lut (readout_169_s6, {readout_84[7], readout_79_d1[7], readout_74[7], readout_70[7],
      readout_66[7]});
  wire [0:0] readout_169_s7;
  top_reloadable_lut6 #(64'h7ee8811781177ee8) readout_169_s7_lut (readout_169_s7, {readout_89_d1[8], readout_84[8], readout_79_d1[7], readout_74[7],
      readout_70[7], readout_66[7]});
  wire [0:0] readout_169_s8;
  top_reloadable_lut6 #(64'h1177ffffee88000) readout_169_s8_lut (readout_169_s8, {readout_117[9], readout_84[8], readout_79_d1[7], readout_74[7],
      readout_70[7], readout_66[7]});
  wire [10:0] readout_169 = {1'h0, readout_117[9], readout_89_d1[8], readout_84[7],
      readout_53_d1[6], readout_74[5], readout_79_d1[4], readout_57_d1[3],
      readout_66[2], readout_79_d1[1], readout_74[1]} - {~{1'h0,
      (readout_169_s8 ^ readout_117[9]), (readout_169_s7 ^
      readout_89_d1[8]), (readout_169_s6 ^ readout_84[7]), (readout_169_s5 ^
      readout_53_d1[6]), (readout_169_s4 ^ readout_74[5]), (readout_169_s3 ^
      readout_79_d1[4]), (readout_169_s2 ^ readout_57_d1[3]),
      (readout_169_s1 ^ readout_66[2]), (readout_169_s0 ^
      readout_79_d1[1])}, 1'h1};
  wire [0:0] readout_170_s1;
  top_reloadable_lut3 #(8'hd2) readout_170_s1_lut (readout_170_s1, {readout_70[2], readout_31_d1, readout_30_d1[2]});
  wire [0:0] readout_170_s2;
  top_reloadable_lut5 #(32'h96696996) readout_170_s2_lut (readout_170_s2, {readout_79_d1[3], readout_74[3], readout_70[3], readout_66[3],
      readout_61[3]});
  wire [0:0] readout_170_s3;
  top_reloadable_lut6 #(64'h7ee8811781177ee8) readout_170_s3_lut (readout_170_s3, {readout_89_d1[4], readout_84[4], readout_74[3], readout_70[3],
      readout_66[3], readout_61[3]});
  wire [0:0] readout_170_s4;
  top_reloadable_lut6 #(64'h117fee87fff8000) readout_170_s4_lut (readout_170_s4, {readout_84[4], readout_79_d1[5], readout_74[3], readout_70[3],
      readout_66[3], readout_61[3]});
  wire [0:0] readout_170_s5;
  top_reloadable_lut6 #(64'h6996966996696996) readout_170_s5_lut (readout_170_s5, {readout_79_d1[6], readout_74[6], readout_70[6], readout_66[6],
      readout_61[6], readout_57_d1[6]});
  wire [0:0] readout_170_s6;
  top_reloadable_lut6 #(64'he8818117177e7ee8) readout_170_s6_lut (readout_170_s6, {readout_89_d1[7], readout_74[6], readout_70[6], readout_66[6],
      readout_61[6], readout_57_d1[6]});
  wire [0:0] readout_170_s7;
  top_reloadable_lut6 #(64'h177f7fffe8808000) readout_170_s7_lut (readout_170_s7, {readout_94_d1[8], readout_74[6], readout_70[6], readout_66[6],
      readout_61[6], readout_57_d1[6]});
  wire [10:0] readout_170 = {2'h0, readout_94_d1[8], readout_89_d1[7], readout_79_d1[6:5],
      readout_89_d1[4], readout_79_d1[3], readout_70[2], 1'h0,
      readout_84[1]} - {~{1'h0, readout_123_d1[9], (readout_170_s7 ^
      readout_94_d1[8]), (readout_170_s6 ^ readout_89_d1[7]),
      (readout_170_s5 ^ readout_79_d1[6]), (readout_170_s4 ^
      readout_79_d1[5]), (readout_170_s3 ^ readout_89_d1[4]),
      (readout_170_s2 ^ readout_79_d1[3]), (readout_170_s1 ^ readout_70[2]),
      readout_89_d1[1]}, 1'h1};
  wire [0:0] readout_171_s0;
  top_reloadable_lut4 #(16'h6996) readout_171_s0_lut (readout_171_s0, {readout_94_d1[2], readout_89_d1[2], readout_84[2], readout_79_d1[2]});
  wire [0:0] readout_171_s1;
  top_reloadable_lut6 #(64'h1e78e187e1871e78) readout_171_s1_lut (readout_171_s1, {readout_94_d1[3], readout_89_d1[3:2], readout_84[3:2],
      readout_79_d1[2]});
  wire [0:0] readout_171_s2;
  top_reloadable_lut6 #(64'h1071f7ffef8e080) readout_171_s2_lut (readout_171_s2, {readout_94_d1[4], readout_89_d1[3:2], readout_84[3:2],
      readout_79_d1[2]});
  wire [0:0] readout_171_s3;
  top_reloadable_lut4 #(16'h6996) readout_171_s3_lut (readout_171_s3, {readout_100_d1[5], readout_94_d1[5], readout_89_d1[5], readout_84[5]});
  wire [0:0] readout_171_s4;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_171_s4_lut (readout_171_s4, {readout_94_d1[6:5], readout_89_d1[6:5], readout_84[6:5]});
  wire [0:0] readout_171_s5;
  top_reloadable_lut6 #(64'h137137ffec8ec80) readout_171_s5_lut (readout_171_s5, {readout_94_d1[7], readout_94_d1[5], readout_89_d1[6:5],
      readout_84[6:5]});
  wire [0:0] readout_171_s6;
  top_reloadable_lut4 #(16'h6996) readout_171_s6_lut (readout_171_s6, {readout_117[8], readout_111[8], readout_105_d1[8], readout_100_d1[8]});
  wire [0:0] readout_171_s7;
  top_reloadable_lut6 #(64'h6669699999969666) readout_171_s7_lut (readout_171_s7, {readout_130_d1[9], readout_111[8], readout_105_d1[8],
      readout_100_d1[8], readout_79_d1[9], readout_66[9]});
  wire [0:0] readout_171_s8;
  top_reloadable_lut6 #(64'h888e8eee77717111) readout_171_s8_lut (readout_171_s8, {readout_137_d1[10], readout_111[8], readout_105_d1[8],
      readout_100_d1[8], readout_79_d1[9], readout_66[9]});
  wire [10:0] readout_171 = {1'h0, readout_137_d1[10], readout_130_d1[9], readout_117[8],
      readout_94_d1[7:6], readout_100_d1[5], readout_94_d1[4:2],
      readout_74[2]} - {~{1'h0, (readout_171_s8 ^ readout_137_d1[10]),
      (readout_171_s7 ^ readout_130_d1[9]), (readout_171_s6 ^
      readout_117[8]), (readout_171_s5 ^ readout_94_d1[7]), (readout_171_s4
      ^ readout_94_d1[6]), (readout_171_s3 ^ readout_100_d1[5]),
      (readout_171_s2 ^ readout_94_d1[4]), (readout_171_s1 ^
      readout_94_d1[3]), (readout_171_s0 ^ readout_94_d1[2])}, 1'h1};
  wire [0:0] readout_172_s0;
  top_reloadable_lut4 #(16'h6996) readout_172_s0_lut (readout_172_s0, {readout_123_d1[2], readout_117[2], readout_111[2], readout_105_d1[2]});
  wire [0:0] readout_172_s1;
  top_reloadable_lut6 #(64'h5a69a59669a5965a) readout_172_s1_lut (readout_172_s1, {readout_117[2], readout_111[3:2], readout_105_d1[3:2],
      readout_100_d1[3]});
  wire [0:0] readout_172_s2;
  top_reloadable_lut6 #(64'h3366366c366c66cc) readout_172_s2_lut (readout_172_s2, {readout_117[2], readout_111[2], readout_105_d1[3:2],
      readout_100_d1[4:3]});
  wire [0:0] readout_172_s3;
  top_reloadable_lut3 #(8'hd2) readout_172_s3_lut (readout_172_s3, {readout_105_d1[5], readout_31_d1, readout_30_d1[5]});
  wire [0:0] readout_172_s4;
  top_reloadable_lut4 #(16'h6996) readout_172_s4_lut (readout_172_s4, {readout_117[6], readout_111[6], readout_105_d1[6], readout_100_d1[6]});
  wire [0:0] readout_172_s5;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_172_s5_lut (readout_172_s5, {readout_111[7:6], readout_105_d1[7:6], readout_100_d1[7:6]});
  wire [0:0] readout_172_s6;
  top_reloadable_lut6 #(64'h137137ffec8ec80) readout_172_s6_lut (readout_172_s6, {readout_123_d1[8], readout_111[6], readout_105_d1[7:6],
      readout_100_d1[7:6]});
  wire [8:0] readout_172 = {1'h0, readout_123_d1[8], readout_111[7], readout_117[6],
      readout_105_d1[5], readout_100_d1[4], readout_111[3],
      readout_123_d1[2], readout_100_d1[2]} - {~{1'h0, (readout_172_s6 ^
      readout_123_d1[8]), (readout_172_s5 ^ readout_111[7]), (readout_172_s4
      ^ readout_117[6]), (readout_172_s3 ^ readout_105_d1[5]),
      (readout_172_s2 ^ readout_100_d1[4]), (readout_172_s1 ^
      readout_111[3]), (readout_172_s0 ^ readout_123_d1[2])}, 1'h1};
  wire [0:0] readout_173_s0;
  top_reloadable_lut4 #(16'h6996) readout_173_s0_lut (readout_173_s0, {readout_105_d1[0], readout_100_d1[0], readout_94_d1[0],
      readout_89_d1[0]});
  wire [0:0] readout_173_s1;
  top_reloadable_lut6 #(64'h1e78e187e1871e78) readout_173_s1_lut (readout_173_s1, {readout_105_d1[1], readout_100_d1[1:0], readout_94_d1[1:0],
      readout_89_d1[0]});
  wire [0:0] readout_173_s2;
  top_reloadable_lut6 #(64'h1071f7ffef8e080) readout_173_s2_lut (readout_173_s2, {readout_130_d1[2], readout_100_d1[1:0], readout_94_d1[1:0],
      readout_89_d1[0]});
  wire [0:0] readout_173_s3;
  top_reloadable_lut4 #(16'h6996) readout_173_s3_lut (readout_173_s3, {readout_137_d1[3], readout_130_d1[3], readout_123_d1[3],
      readout_117[3]});
  wire [0:0] readout_173_s4;
  top_reloadable_lut6 #(64'h6699699669969966) readout_173_s4_lut (readout_173_s4, {readout_130_d1[3], readout_123_d1[3], readout_117[4:3],
      readout_111[4], readout_105_d1[4]});
  wire [0:0] readout_173_s5;
  top_reloadable_lut6 #(64'h1e1e1e781e787878) readout_173_s5_lut (readout_173_s5, {readout_130_d1[3], readout_123_d1[3], readout_117[3],
      readout_111[5:4], readout_105_d1[4]});
  wire [0:0] readout_173_s6;
  top_reloadable_lut4 #(16'h6996) readout_173_s6_lut (readout_173_s6, {readout_145_d1[6], readout_137_d1[6], readout_130_d1[6],
      readout_123_d1[6]});
  wire [0:0] readout_173_s7;
  top_reloadable_lut6 #(64'h5a69a59669a5965a) readout_173_s7_lut (readout_173_s7, {readout_137_d1[6], readout_130_d1[7:6], readout_123_d1[7:6],
      readout_117[7]});
  wire [0:0] readout_173_s8;
  top_reloadable_lut6 #(64'h517fae8175fe8a0) readout_173_s8_lut (readout_173_s8, {readout_137_d1[6], readout_130_d1[8], readout_130_d1[6],
      readout_123_d1[7:6], readout_117[7]});
  wire [10:0] readout_173 = {1'h0, readout_130_d1[8:7], readout_145_d1[6], readout_111[5],
      readout_117[4], readout_137_d1[3], readout_130_d1[2],
      readout_105_d1[1:0], readout_84[0]} - {~{1'h0, (readout_173_s8 ^
      readout_130_d1[8]), (readout_173_s7 ^ readout_130_d1[7]),
      (readout_173_s6 ^ readout_145_d1[6]), (readout_173_s5 ^
      readout_111[5]), (readout_173_s4 ^ readout_117[4]), (readout_173_s3 ^
      readout_137_d1[3]), (readout_173_s2 ^ readout_130_d1[2]),
      (readout_173_s1 ^ readout_105_d1[1]), (readout_173_s0 ^
      readout_105_d1[0])}, 1'h1};
  wire [0:0] readout_174_s0;
  top_reloadable_lut4 #(16'h6996) readout_174_s0_lut (readout_174_s0, {readout_137_d1[1], readout_130_d1[1], readout_123_d1[1],
      readout_117[1]});
  wire [0:0] readout_174_s1;
  top_reloadable_lut6 #(64'h17e8e817e81717e8) readout_174_s1_lut (readout_174_s1, {readout_153_d1[2], readout_145_d1[2], readout_137_d1[2],
      readout_130_d1[1], readout_123_d1[1], readout_117[1]});
  wire [0:0] readout_174_s2;
  top_reloadable_lut6 #(64'h1717ffffe8e800) readout_174_s2_lut (readout_174_s2, {readout_145_d1[3:2], readout_137_d1[2], readout_130_d1[1],
      readout_123_d1[1], readout_117[1]});
  wire [0:0] readout_174_s3;
  top_reloadable_lut4 #(16'h6996) readout_174_s3_lut (readout_174_s3, {readout_145_d1[4], readout_137_d1[4], readout_130_d1[4],
      readout_123_d1[4]});
  wire [0:0] readout_174_s4;
  top_reloadable_lut6 #(64'h5a69a59669a5965a) readout_174_s4_lut (readout_174_s4, {readout_137_d1[4], readout_130_d1[5:4], readout_123_d1[5:4],
      readout_117[5]});
  wire [0:0] readout_174_s5;
  top_reloadable_lut6 #(64'h517175ffae8e8a0) readout_174_s5_lut (readout_174_s5, {readout_153_d1[6], readout_137_d1[4], readout_130_d1[4],
      readout_123_d1[5:4], readout_117[5]});
  wire [0:0] readout_174_s6;
  top_reloadable_lut4 #(16'h6996) readout_174_s6_lut (readout_174_s6, {readout_161_d1[7], readout_153_d1[7], readout_145_d1[7],
      readout_137_d1[7]});
  wire [0:0] readout_174_s7;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_174_s7_lut (readout_174_s7, {readout_153_d1[8:7], readout_145_d1[8:7], readout_137_d1[8:7]});
  wire [0:0] readout_174_s8;
  top_reloadable_lut6 #(64'hf1e3c781e3c78f0) readout_174_s8_lut (readout_174_s8, {readout_153_d1[7], readout_145_d1[8:7], readout_137_d1[9:7]});
  wire [10:0] readout_174 = {1'h0, readout_137_d1[9], readout_153_d1[8], readout_161_d1[7],
      readout_153_d1[6], readout_130_d1[5], readout_145_d1[4:3],
      readout_153_d1[2], readout_137_d1[1], readout_111[1]} - {~{1'h0,
      (readout_174_s8 ^ readout_137_d1[9]), (readout_174_s7 ^
      readout_153_d1[8]), (readout_174_s6 ^ readout_161_d1[7]),
      (readout_174_s5 ^ readout_153_d1[6]), (readout_174_s4 ^
      readout_130_d1[5]), (readout_174_s3 ^ readout_145_d1[4]),
      (readout_174_s2 ^ readout_145_d1[3]), (readout_174_s1 ^
      readout_153_d1[2]), (readout_174_s0 ^ readout_137_d1[1])}, 1'h1};
  wire [0:0] readout_175_s0;
  top_reloadable_lut4 #(16'h6996) readout_175_s0_lut (readout_175_s0, {readout_137_d1[0], readout_130_d1[0], readout_123_d1[0],
      readout_117[0]});
  wire [0:0] readout_175_s1;
  top_reloadable_lut6 #(64'h17e8e817e81717e8) readout_175_s1_lut (readout_175_s1, {readout_161_d1[1], readout_153_d1[1], readout_145_d1[1],
      readout_130_d1[0], readout_123_d1[0], readout_117[0]});
  wire [0:0] readout_175_s2;
  top_reloadable_lut6 #(64'h1717ffffe8e800) readout_175_s2_lut (readout_175_s2, {readout_161_d1[2], readout_153_d1[1], readout_145_d1[1],
      readout_130_d1[0], readout_123_d1[0], readout_117[0]});
  wire [4:0] readout_175 = {1'h0, readout_161_d1[2:1], readout_137_d1[0], readout_111[0]} -
      {~{1'h0, (readout_175_s2 ^ readout_161_d1[2]), (readout_175_s1 ^
      readout_161_d1[1]), (readout_175_s0 ^ readout_137_d1[0])}, 1'h1};

  // Cycle 2
  wire [0:0] readout_176_s1;
  top_reloadable_lut4 #(16'h6996) readout_176_s1_lut (readout_176_s1, {readout_167_d1[4], readout_166_d1[4], readout_161_d2[3],
      readout_153_d2[3]});
  wire [0:0] readout_176_s2;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_176_s2_lut (readout_176_s2, {readout_166_d1[5:4], readout_161_d2[4:3], readout_153_d2[4:3]});
  wire [0:0] readout_176_s3;
  top_reloadable_lut6 #(64'h55565a6a565a6aaa) readout_176_s3_lut (readout_176_s3, {readout_166_d1[4], readout_161_d2[4:3], readout_153_d2[4:3],
      readout_137_d2[5]});
  wire [0:0] readout_176_s4;
  top_reloadable_lut4 #(16'h6996) readout_176_s4_lut (readout_176_s4, {readout_168_d1[7], readout_167_d1[7], readout_166_d1[7],
      readout_161_d2[6]});
  wire [0:0] readout_176_s5;
  top_reloadable_lut6 #(64'h1e78e187e1871e78) readout_176_s5_lut (readout_176_s5, {readout_168_d1[8], readout_167_d1[8:7], readout_166_d1[8:7],
      readout_161_d2[6]});
  wire [0:0] readout_176_s6;
  top_reloadable_lut6 #(64'h3336336c36cc6ccc) readout_176_s6_lut (readout_176_s6, {readout_167_d1[8:7], readout_166_d1[8:7], readout_161_d2[8],
      readout_161_d2[6]});
  wire [0:0] readout_176_s7;
  top_reloadable_lut4 #(16'h9669) readout_176_s7_lut (readout_176_s7, {readout_145_d2[9], readout_94_d2[9], readout_89_d2[9],
      readout_84_d1[9]});
  wire [0:0] readout_176_s8;
  top_reloadable_lut6 #(64'he81717e817e8e817) readout_176_s8_lut (readout_176_s8, {readout_161_d2[10], readout_153_d2[10], readout_145_d2[10],
      readout_94_d2[9], readout_89_d2[9], readout_84_d1[9]});
  wire [0:0] readout_176_s9;
  top_reloadable_lut6 #(64'he8e8ffff171700) readout_176_s9_lut (readout_176_s9, {readout_166_d1[12], readout_153_d2[10], readout_145_d2[10],
      readout_94_d2[9], readout_89_d2[9], readout_84_d1[9]});
  wire [11:0] readout_176 = {1'h0, readout_166_d1[12], readout_161_d2[10], readout_145_d2[9],
      readout_161_d2[8], readout_168_d1[8:7], readout_137_d2[5],
      readout_166_d1[5], readout_167_d1[4], readout_168_d1[3],
      readout_166_d1[3]} - {~{1'h0, (readout_176_s9 ^ readout_166_d1[12]),
      (readout_176_s8 ^ readout_161_d2[10]), (readout_176_s7 ^
      readout_145_d2[9]), (readout_176_s6 ^ readout_161_d2[8]),
      (readout_176_s5 ^ readout_168_d1[8]), (readout_176_s4 ^
      readout_168_d1[7]), (readout_176_s3 ^ readout_137_d2[5]),
      (readout_176_s2 ^ readout_166_d1[5]), (readout_176_s1 ^
      readout_167_d1[4]), readout_167_d1[3]}, 1'h1};
  wire [0:0] readout_177_s2;
  top_reloadable_lut6 #(64'h6996966996696996) readout_177_s2_lut (readout_177_s2, {readout_168_d1[6], readout_167_d1[6], readout_166_d1[6],
      readout_161_d2[5], readout_153_d2[5], readout_145_d2[5]});
  wire [0:0] readout_177_s3;
  top_reloadable_lut6 #(64'he8818117177e7ee8) readout_177_s3_lut (readout_177_s3, {readout_169_d1[6], readout_167_d1[6], readout_166_d1[6],
      readout_161_d2[5], readout_153_d2[5], readout_145_d2[5]});
  wire [0:0] readout_177_s4;
  top_reloadable_lut6 #(64'h177f7fffe8808000) readout_177_s4_lut (readout_177_s4, {readout_169_d1[7], readout_167_d1[6], readout_166_d1[6],
      readout_161_d2[5], readout_153_d2[5], readout_145_d2[5]});
  wire [0:0] readout_177_s6;
  top_reloadable_lut6 #(64'h9669699669969669) readout_177_s6_lut (readout_177_s6, {readout_168_d1[10], readout_167_d1[10], readout_166_d1[10],
      readout_161_d2[9], readout_153_d2[9], readout_105_d2[9]});
  wire [0:0] readout_177_s7;
  top_reloadable_lut6 #(64'hd4422bbd422bbdd4) readout_177_s7_lut (readout_177_s7, {readout_167_d1[10], readout_166_d1[11:10], readout_161_d2[9],
      readout_153_d2[9], readout_105_d2[9]});
  wire [0:0] readout_177_s8;
  top_reloadable_lut6 #(64'h2bbfbfffd4404000) readout_177_s8_lut (readout_177_s8, {readout_167_d1[12], readout_167_d1[10], readout_166_d1[10],
      readout_161_d2[9], readout_153_d2[9], readout_105_d2[9]});
  wire [10:0] readout_177 = {1'h0, readout_167_d1[12], readout_166_d1[11], readout_168_d1[10],
      readout_167_d1[9], readout_169_d1[7:6], readout_168_d1[6:5], 1'h0,
      readout_168_d1[4]} - {~{1'h0, (readout_177_s8 ^ readout_167_d1[12]),
      (readout_177_s7 ^ readout_166_d1[11]), (readout_177_s6 ^
      readout_168_d1[10]), readout_166_d1[9], (readout_177_s4 ^
      readout_169_d1[7]), (readout_177_s3 ^ readout_169_d1[6]),
      (readout_177_s2 ^ readout_168_d1[6]), readout_167_d1[5],
      readout_169_d1[3]}, 1'h1};
  wire [0:0] readout_178_s0;
  top_reloadable_lut4 #(16'h6996) readout_178_s0_lut (readout_178_s0, {readout_170_d1[1], readout_169_d1[1], readout_168_d1[2],
      readout_167_d1[2]});
  wire [0:0] readout_178_s1;
  top_reloadable_lut6 #(64'h17e8e817e81717e8) readout_178_s1_lut (readout_178_s1, {readout_171_d1[1], readout_170_d1[2], readout_169_d1[2:1],
      readout_168_d1[2], readout_167_d1[2]});
  wire [0:0] readout_178_s2;
  top_reloadable_lut6 #(64'h1717ffffe8e800) readout_178_s2_lut (readout_178_s2, {readout_170_d1[3:2], readout_169_d1[2:1], readout_168_d1[2],
      readout_167_d1[2]});
  wire [0:0] readout_178_s3;
  top_reloadable_lut4 #(16'h6996) readout_178_s3_lut (readout_178_s3, {readout_172_d1[3], readout_171_d1[3], readout_170_d1[4],
      readout_169_d1[4]});
  wire [0:0] readout_178_s4;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_178_s4_lut (readout_178_s4, {readout_171_d1[4:3], readout_170_d1[5:4], readout_169_d1[5:4]});
  wire [0:0] readout_178_s5;
  top_reloadable_lut6 #(64'h137fec8137fec80) readout_178_s5_lut (readout_178_s5, {readout_171_d1[3], readout_170_d1[6:4], readout_169_d1[5:4]});
  wire [0:0] readout_178_s6;
  top_reloadable_lut4 #(16'h6996) readout_178_s6_lut (readout_178_s6, {readout_173_d1[8], readout_172_d1[6], readout_171_d1[6],
      readout_170_d1[7]});
  wire [0:0] readout_178_s7;
  top_reloadable_lut6 #(64'h6699699669969966) readout_178_s7_lut (readout_178_s7, {readout_172_d1[6], readout_171_d1[6], readout_170_d1[8:7],
      readout_169_d1[8], readout_168_d1[9]});
  wire [0:0] readout_178_s8;
  top_reloadable_lut6 #(64'h1e1e1e781e787878) readout_178_s8_lut (readout_178_s8, {readout_172_d1[6], readout_171_d1[6], readout_170_d1[7],
      readout_169_d1[9:8], readout_168_d1[9]});
  wire [0:0] readout_178_s9;
  top_reloadable_lut6 #(64'h6996966996696996) readout_178_s9_lut (readout_178_s9, {readout_174_d1[10], readout_171_d1[9], readout_170_d1[10],
      readout_169_d1[10], readout_168_d1[11], readout_167_d1[11]});
  wire [0:0] readout_178_s10;
  top_reloadable_lut6 #(64'he8818117177e7ee8) readout_178_s10_lut (readout_178_s10, {readout_171_d1[10:9], readout_170_d1[10], readout_169_d1[10],
      readout_168_d1[11], readout_167_d1[11]});
  wire [0:0] readout_178_s11;
  top_reloadable_lut6 #(64'h566a6aaa6aaaaaaa) readout_178_s11_lut (readout_178_s11, {readout_171_d1[9], readout_170_d1[10], readout_169_d1[10],
      readout_168_d1[11], readout_167_d1[11], readout_166_d1[13]});
  wire [13:0] readout_178 = {1'h0, readout_166_d1[13], readout_171_d1[10], readout_174_d1[10],
      readout_169_d1[9], readout_170_d1[8], readout_173_d1[8],
      readout_170_d1[6], readout_171_d1[4], readout_172_d1[3],
      readout_170_d1[3], readout_171_d1[1], readout_170_d1[1],
      readout_166_d1[2]} - {~{1'h0, (readout_178_s11 ^ readout_166_d1[13]),
      (readout_178_s10 ^ readout_171_d1[10]), (readout_178_s9 ^
      readout_174_d1[10]), (readout_178_s8 ^ readout_169_d1[9]),
      (readout_178_s7 ^ readout_170_d1[8]), (readout_178_s6 ^
      readout_173_d1[8]), (readout_178_s5 ^ readout_170_d1[6]),
      (readout_178_s4 ^ readout_171_d1[4]), (readout_178_s3 ^
      readout_172_d1[3]), (readout_178_s2 ^ readout_170_d1[3]),
      (readout_178_s1 ^ readout_171_d1[1]), (readout_178_s0 ^
      readout_170_d1[1])}, 1'h1};
  wire [0:0] readout_179_s0;
  top_reloadable_lut4 #(16'h6996) readout_179_s0_lut (readout_179_s0, {readout_167_d1[1], readout_166_d1[1], readout_161_d2[0],
      readout_153_d2[0]});
  wire [0:0] readout_179_s1;
  top_reloadable_lut6 #(64'h17e8e817e81717e8) readout_179_s1_lut (readout_179_s1, {readout_175_d1[2], readout_174_d1[1], readout_173_d1[2],
      readout_166_d1[1], readout_161_d2[0], readout_153_d2[0]});
  wire [0:0] readout_179_s2;
  top_reloadable_lut6 #(64'hff17e817e8ff00) readout_179_s2_lut (readout_179_s2, {readout_174_d1[1], readout_173_d1[2], readout_172_d1[1],
      readout_166_d1[1], readout_161_d2[0], readout_153_d2[0]});
  wire [0:0] readout_179_s3;
  top_reloadable_lut5 #(32'h96696996) readout_179_s3_lut (readout_179_s3, {readout_175_d1[4], readout_174_d1[3], readout_173_d1[4],
      readout_172_d1[2], readout_171_d1[2]});
  wire [0:0] readout_179_s4;
  top_reloadable_lut6 #(64'h7e81e817817e17e8) readout_179_s4_lut (readout_179_s4, {readout_174_d1[4:3], readout_173_d1[5:4], readout_172_d1[2],
      readout_171_d1[2]});
  wire [0:0] readout_179_s5;
  top_reloadable_lut6 #(64'hf1e78f01e78f0f0) readout_179_s5_lut (readout_179_s5, {readout_174_d1[3], readout_173_d1[5:4], readout_172_d1[4],
      readout_172_d1[2], readout_171_d1[2]});
  wire [7:0] readout_179 = {1'h0, readout_172_d1[4], readout_174_d1[4], readout_175_d1[4],
      readout_172_d1[1], readout_175_d1[2], readout_167_d1[1],
      readout_145_d2[0]} - {~{1'h0, (readout_179_s5 ^ readout_172_d1[4]),
      (readout_179_s4 ^ readout_174_d1[4]), (readout_179_s3 ^
      readout_175_d1[4]), (readout_179_s2 ^ readout_172_d1[1]),
      (readout_179_s1 ^ readout_175_d1[2]), (readout_179_s0 ^
      readout_167_d1[1])}, 1'h1};
  wire [0:0] readout_180_s0;
  top_reloadable_lut5 #(32'h96696996) readout_180_s0_lut (readout_180_s0, {readout_179[3], readout_178[2], readout_176[1], readout_175_d1[3],
      readout_174_d1[2]});
  wire [0:0] readout_180_s1;
  top_reloadable_lut6 #(64'h7e81817ee81717e8) readout_180_s1_lut (readout_180_s1, {readout_178[2], readout_177[1], readout_176[2:1], readout_175_d1[3],
      readout_174_d1[2]});
  wire [0:0] readout_180_s2;
  top_reloadable_lut6 #(64'h17ffe8017ffe800) readout_180_s2_lut (readout_180_s2, {readout_178[2], readout_176[3:1], readout_175_d1[3],
      readout_174_d1[2]});
  wire [0:0] readout_180_s3;
  top_reloadable_lut4 #(16'h6996) readout_180_s3_lut (readout_180_s3, {readout_177[3], readout_176[4], readout_174_d1[5], readout_173_d1[6]});
  wire [0:0] readout_180_s4;
  top_reloadable_lut6 #(64'h6699699669969966) readout_180_s4_lut (readout_180_s4, {readout_176[4], readout_174_d1[5], readout_173_d1[7:6],
      readout_172_d1[5], readout_171_d1[5]});
  wire [0:0] readout_180_s5;
  top_reloadable_lut6 #(64'h1117eee81777e888) readout_180_s5_lut (readout_180_s5, {readout_176[4], readout_174_d1[7], readout_174_d1[5],
      readout_173_d1[6], readout_172_d1[5], readout_171_d1[5]});
  wire [0:0] readout_180_s6;
  top_reloadable_lut4 #(16'h6996) readout_180_s6_lut (readout_180_s6, {readout_174_d1[8], readout_173_d1[9], readout_172_d1[7],
      readout_171_d1[7]});
  wire [0:0] readout_180_s7;
  top_reloadable_lut6 #(64'h5a69a59669a5965a) readout_180_s7_lut (readout_180_s7, {readout_173_d1[9], readout_172_d1[8:7], readout_171_d1[8:7],
      readout_170_d1[9]});
  wire [0:0] readout_180_s8;
  top_reloadable_lut6 #(64'h517175ffae8e8a0) readout_180_s8_lut (readout_180_s8, {readout_176[9], readout_173_d1[9], readout_172_d1[7],
      readout_171_d1[8:7], readout_170_d1[9]});
  wire [0:0] readout_180_s10;
  top_reloadable_lut4 #(16'h6996) readout_180_s10_lut (readout_180_s10, {readout_178[12], readout_177[10], readout_176[11],
      readout_167_d1[13]});
  wire [0:0] readout_180_s11;
  top_reloadable_lut6 #(64'h5a6969a5a596965a) readout_180_s11_lut (readout_180_s11, {readout_178[13], readout_177[10], readout_176[11],
      readout_167_d1[14:13], readout_166_d1[14]});
  wire [0:0] readout_180_s12;
  top_reloadable_lut6 #(64'h5566566a566a66aa) readout_180_s12_lut (readout_180_s12, {readout_177[10], readout_176[11], readout_167_d1[14:13],
      readout_166_d1[14], readout_163_d2[7]});
  wire [14:0] readout_180 = {1'h0, readout_163_d2[7], readout_178[13:12], 1'h0, readout_176[9],
      readout_172_d1[8], readout_174_d1[8:7], readout_173_d1[7],
      readout_177[3], readout_176[3], readout_177[1], readout_179[3],
      readout_173_d1[3]} - {~{1'h0, (readout_180_s12 ^ readout_163_d2[7]),
      (readout_180_s11 ^ readout_178[13]), (readout_180_s10 ^
      readout_178[12]), readout_176[10], (readout_180_s8 ^ readout_176[9]),
      (readout_180_s7 ^ readout_172_d1[8]), (readout_180_s6 ^
      readout_174_d1[8]), (readout_180_s5 ^ readout_174_d1[7]),
      (readout_180_s4 ^ readout_173_d1[7]), (readout_180_s3 ^
      readout_177[3]), (readout_180_s2 ^ readout_176[3]), (readout_180_s1 ^
      readout_177[1]), (readout_180_s0 ^ readout_179[3])}, 1'h1};
  wire [0:0] readout_181_s2;
  top_reloadable_lut4 #(16'h6996) readout_181_s2_lut (readout_181_s2, {readout_178[6], readout_177[4], readout_176[5], readout_174_d1[6]});
  wire [0:0] readout_181_s3;
  top_reloadable_lut6 #(64'h1e78e187e1871e78) readout_181_s3_lut (readout_181_s3, {readout_178[7], readout_177[5:4], readout_176[6:5],
      readout_174_d1[6]});
  wire [0:0] readout_181_s4;
  top_reloadable_lut6 #(64'h1fe07f81fe07f80) readout_181_s4_lut (readout_181_s4, {readout_177[5:4], readout_176[7:5], readout_174_d1[6]});
  wire [0:0] readout_181_s5;
  top_reloadable_lut5 #(32'h96696996) readout_181_s5_lut (readout_181_s5, {readout_178[9], readout_177[7], readout_176[8], readout_174_d1[9],
      readout_173_d1[10]});
  wire [0:0] readout_181_s6;
  top_reloadable_lut6 #(64'h7ee8811781177ee8) readout_181_s6_lut (readout_181_s6, {readout_178[10], readout_177[8:7], readout_176[8], readout_174_d1[9],
      readout_173_d1[10]});
  wire [0:0] readout_181_s7;
  top_reloadable_lut6 #(64'h1177ffffee88000) readout_181_s7_lut (readout_181_s7, {readout_177[9:7], readout_176[8], readout_174_d1[9],
      readout_173_d1[10]});
  wire [9:0] readout_181 = {1'h0, readout_177[9], readout_178[10:9], readout_176[7],
      readout_178[7:6], 2'h0, readout_177[2]} - {~{1'h0, (readout_181_s7 ^
      readout_177[9]), (readout_181_s6 ^ readout_178[10]), (readout_181_s5 ^
      readout_178[9]), (readout_181_s4 ^ readout_176[7]), (readout_181_s3 ^
      readout_178[7]), (readout_181_s2 ^ readout_178[6]), readout_178[5:4]},
      1'h1};
  wire [0:0] readout_182_s5;
  top_reloadable_lut3 #(8'h96) readout_182_s5_lut (readout_182_s5, {readout_181[2], readout_180[4], readout_179[6]});
  wire [0:0] readout_182_s6;
  top_reloadable_lut6 #(64'h36c96c93c936936c) readout_182_s6_lut (readout_182_s6, {readout_181[3:2], readout_180[5:4], readout_179[7:6]});
  wire [0:0] readout_182_s7;
  top_reloadable_lut6 #(64'h137fec8137fec80) readout_182_s7_lut (readout_182_s7, {readout_181[2], readout_180[6:4], readout_179[7:6]});
  wire [0:0] readout_182_s8;
  top_reloadable_lut4 #(16'h6996) readout_182_s8_lut (readout_182_s8, {readout_181[5], readout_180[7], readout_178[8], readout_177[6]});
  wire [0:0] readout_182_s9;
  top_reloadable_lut4 #(16'h17e8) readout_182_s9_lut (readout_182_s9, {readout_180[8:7], readout_178[8], readout_177[6]});
  wire [14:0] readout_182 = {2'h0, readout_180[10], 1'h0, readout_180[8], readout_181[5],
      readout_180[6], readout_181[3], 1'h0, readout_180[3], readout_179[4],
      2'h0, readout_175_d1[1], readout_168_d1[1]} - {~{1'h0,
      readout_180[11], readout_178[11], readout_180[9], (readout_182_s9 ^
      readout_180[8]), (readout_182_s8 ^ readout_181[5]), (readout_182_s7 ^
      readout_180[6]), (readout_182_s6 ^ readout_181[3]), (readout_182_s5 ^
      1'h0), readout_179[5], readout_178[3], readout_180[1], readout_178[1],
      readout_173_d1[1]}, 1'h1};
  wire [17:0] readout_183 = {1'h0, readout_180[14:13], readout_182[14:10], 1'h0, readout_182[8],
      2'h0, readout_182[5:4], 1'h0, readout_182[2], 1'h0, readout_182[1]} -
      {~{1'h1, readout_163_d2[8], readout_166_d1[15], readout_180[12],
      readout_181[9:6], readout_182[9], readout_181[4], readout_182[7:6],
      readout_181[1], readout_180[2], readout_182[3], readout_179[2:1]},
      1'h1};

  // Cycle 3
  wire [18:0] accept_185 = {1'h0, accept_184[16], readout_183_d1[16:2], 1'h1, readout_183_d1[1]}
      - {~{1'h0, ~readout_183_d1[17], ~accept_184[15:0]}, 1'h1};

  always @(posedge clk) begin
    in_flight <= rst ? 4'h0 : valid[3:0];
    readout_30_d1 <= readout_30;
    readout_31_d1 <= readout_31;
    readout_35_d1 <= readout_35;
    readout_41_d1 <= readout_41;
    readout_43_d1 <= readout_43;
    readout_44_d1 <= readout_44;
    readout_47_d1 <= readout_47;
    readout_48_d1 <= readout_48;
    readout_53_d1 <= readout_53;
    readout_57_d1 <= readout_57;
    readout_59_d1 <= readout_59;
    readout_60_d1 <= readout_60;
    readout_63_d1 <= readout_63;
    readout_64_d1 <= readout_64;
    readout_65_d1 <= readout_65;
    readout_68_d1 <= readout_68;
    readout_69_d1 <= readout_69;
    readout_72_d1 <= readout_72;
    readout_73_d1 <= readout_73;
    readout_79_d1 <= readout_79;
    readout_81_d1 <= readout_81;
    readout_82_d1 <= readout_82;
    readout_83_d1 <= readout_83;
    readout_84_d1 <= readout_84;
    readout_89_d1 <= readout_89;
    readout_89_d2 <= readout_89_d1;
    readout_94_d1 <= readout_94;
    readout_94_d2 <= readout_94_d1;
    readout_100_d1 <= readout_100;
    readout_105_d1 <= readout_105;
    readout_105_d2 <= readout_105_d1;
    readout_107_d1 <= readout_107;
    readout_108_d1 <= readout_108;
    readout_109_d1 <= readout_109;
    readout_110_d1 <= readout_110;
    readout_113_d1 <= readout_113;
    readout_114_d1 <= readout_114;
    readout_115_d1 <= readout_115;
    readout_116_d1 <= readout_116;
    readout_123_d1 <= readout_123;
    readout_130_d1 <= readout_130;
    readout_137_d1 <= readout_137;
    readout_137_d2 <= readout_137_d1;
    readout_145_d1 <= readout_145;
    readout_145_d2 <= readout_145_d1;
    readout_153_d1 <= readout_153;
    readout_153_d2 <= readout_153_d1;
    readout_161_d1 <= readout_161;
    readout_161_d2 <= readout_161_d1;
    readout_162_d1 <= readout_162;
    readout_163_d1 <= readout_163;
    readout_163_d2 <= readout_163_d1;
    readout_165_d1 <= readout_165;
    readout_166_d1 <= readout_166;
    readout_167_d1 <= readout_167;
    readout_168_d1 <= readout_168;
    readout_169_d1 <= readout_169;
    readout_170_d1 <= readout_170;
    readout_171_d1 <= readout_171;
    readout_172_d1 <= readout_172;
    readout_173_d1 <= readout_173;
    readout_174_d1 <= readout_174;
    readout_175_d1 <= readout_175;
    readout_183_d1 <= readout_183;
    readout_183_d2 <= readout_183_d1;
    accept_185_d1 <= accept_185;

    // The swap propagates through the pipeline directly after the last event of the old constants.
    swapping <= swap[3:0];
    if (cfg_word0) readout_30_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_30 <= readout_30_next;
    if (cfg_word1) readout_32_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_32 <= readout_32_next;
    if (cfg_word2) readout_36_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_36 <= readout_36_next;
    if (cfg_word3) readout_38_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_38 <= readout_38_next;
    if (cfg_word4) readout_42_next[6:0] <= cfg_data[6:0];
    if (swap[1]) readout_42 <= readout_42_next;
    if (cfg_word5) readout_46_next[6:0] <= cfg_data[6:0];
    if (swap[1]) readout_46 <= readout_46_next;
    if (cfg_word6) readout_50_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_50 <= readout_50_next;
    if (cfg_word7) readout_54_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_54 <= readout_54_next;
    if (cfg_word8) readout_58_next[6:0] <= cfg_data[6:0];
    if (swap[1]) readout_58 <= readout_58_next;
    if (cfg_word9) readout_62_next[6:0] <= cfg_data[6:0];
    if (swap[1]) readout_62 <= readout_62_next;
    if (cfg_word10) readout_67_next[6:0] <= cfg_data[6:0];
    if (swap[1]) readout_67 <= readout_67_next;
    if (cfg_word11) readout_71_next[6:0] <= cfg_data[6:0];
    if (swap[1]) readout_71 <= readout_71_next;
    if (cfg_word12) readout_75_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_75 <= readout_75_next;
    if (cfg_word13) readout_80_next[6:0] <= cfg_data[6:0];
    if (swap[1]) readout_80 <= readout_80_next;
    if (cfg_word14) readout_85_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_85 <= readout_85_next;
    if (cfg_word15) readout_90_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_90 <= readout_90_next;
    if (cfg_word16) readout_95_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_95 <= readout_95_next;
    if (cfg_word17) readout_101_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_101 <= readout_101_next;
    if (cfg_word18) readout_106_next[6:0] <= cfg_data[6:0];
    if (swap[1]) readout_106 <= readout_106_next;
    if (cfg_word19) readout_112_next[6:0] <= cfg_data[6:0];
    if (swap[1]) readout_112 <= readout_112_next;
    if (cfg_word20) readout_118_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_118 <= readout_118_next;
    if (cfg_word21) readout_124_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_124 <= readout_124_next;
    if (cfg_word22) readout_131_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_131 <= readout_131_next;
    if (cfg_word23) readout_138_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_138 <= readout_138_next;
    if (cfg_word24) readout_146_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_146 <= readout_146_next;
    if (cfg_word25) readout_154_next[6:0] <= cfg_data[6:0];
    if (swap[0]) readout_154 <= readout_154_next;
    if (cfg_word26) readout_162_next[14:0] <= cfg_data[14:0];
    if (swap[0]) readout_162 <= readout_162_next;
    if (cfg_word27) accept_184_next[16:0] <= cfg_data[16:0];
    if (swap[3]) accept_184 <= accept_184_next;
  end

  wire [17:0] result = {accept_185_d1[18], readout_183_d2[17:1]};
  assign out_valid = valid[4];
  assign out_data = result[17:0];
endmodule

// Tables and counters instantiate AMD's LUT primitives, because synthesis would otherwise remap
// across them and use more LUTs. Define PHOTRIG_GENERIC to leave the mapping to the tool; a flow
// without those primitives requires it.

module top_reloadable_lut2 #(parameter [3:0] TRUTH = 0) (output wire o, input wire [1:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT2 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_reloadable_lut3 #(parameter [7:0] TRUTH = 0) (output wire o, input wire [2:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT3 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_reloadable_lut4 #(parameter [15:0] TRUTH = 0) (output wire o, input wire [3:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT4 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]), .I3(i[3]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_reloadable_lut5 #(parameter [31:0] TRUTH = 0) (output wire o, input wire [4:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT5 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]), .I3(i[3]), .I4(i[4]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_reloadable_lut6 #(parameter [63:0] TRUTH = 0) (output wire o, input wire [5:0] i);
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
