// Written by photrig for xcvu13p-flga2577-2-e at 360 MHz. It accepts one event per cycle.
//
// Latency: 2. An event that is on the inputs with in_valid high in cycle t is on the outputs with
// out_valid high in cycle t + 2. Outputs come directly from registers; inputs are not registered.
//
// Reset: rst is synchronous and active high. It drops the events in flight, and nothing else.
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
//   out_data[10:0]   signed   step 2^-6     "score", -15.421875 to 11.953125
//   out_data[11:11]  unsigned step 1        "accept default", 0 to 1: "code of score >= 0"
//
// A sum a + b + carry is written as (a, carry) - (not b, 1), and read without its lowest bit. Synthesis
// then gives it a carry chain of its own, and merges the logic of b into that chain's LUTs.
// A lutN returns the bit of its truth table at its address. name_d2 is name delayed by two cycles.
// The attributes keep products in DSP blocks, sums out of them, and delays in flip-flops.

`default_nettype none

// verilator lint_off UNUSED
// verilator lint_off DECLFILENAME
(* shreg_extract = "no", use_dsp = "no" *)
module top_compact (
    input wire clk,
    input wire rst,
    input wire in_valid,
    input wire [147:0] in_data,
    output wire out_valid,
    output wire [11:0] out_data
);
  wire [147:0] features = in_data;
  reg [2:1] in_flight = 0;
  wire [2:0] valid = {in_flight, in_valid};
  reg [7:0] readout_69_d1;
  reg [5:0] readout_71_d1;
  reg [0:0] readout_72_d1;
  reg [8:0] readout_73_d1;
  reg [0:0] readout_74_d1;

  // Cycle 0
  wire [10:0] input_0 = features[21:11];
  wire [8:0] input_1 = features[30:22];
  wire [8:0] input_2 = features[39:31];
  wire [8:0] input_3 = features[48:40];
  wire [9:0] input_4 = features[58:49];
  wire [8:0] input_5 = features[67:59];
  wire [8:0] input_6 = features[85:77];
  wire [8:0] input_7 = features[94:86];
  wire [8:0] input_8 = features[103:95];
  wire [8:0] input_9 = features[112:104];
  wire [8:0] input_10 = features[121:113];
  wire [8:0] input_11 = features[139:131];
  wire [7:0] input_12 = features[147:140];
  wire [0:0] histogram_13;
  top_compact_lut5 #(32'hffff1e00) histogram_13_lut (histogram_13, input_7[8:4]);
  wire [0:0] histogram_14;
  top_compact_lut5 #(32'hffffe000) histogram_14_lut (histogram_14, input_7[8:4]);
  wire [0:0] histogram_15;
  top_compact_lut6 #(64'hffffffffff83e000) histogram_15_lut (histogram_15, input_12[7:2]);
  wire [0:0] histogram_16;
  top_compact_lut5 #(32'hfffffe00) histogram_16_lut (histogram_16, input_12[7:3]);
  wire [0:0] histogram_17;
  top_compact_lut6 #(64'he780000000000000) histogram_17_lut (histogram_17, input_0[10:5]);
  wire [0:0] histogram_18;
  top_compact_lut6 #(64'hf800000000000000) histogram_18_lut (histogram_18, input_0[10:5]);
  wire [0:0] histogram_19;
  top_compact_lut6 #(64'hfffffffff83e0000) histogram_19_lut (histogram_19, input_5[8:3]);
  wire [0:0] histogram_20;
  top_compact_lut5 #(32'hfffff800) histogram_20_lut (histogram_20, input_5[8:4]);
  wire [0:0] histogram_21;
  top_compact_lut6 #(64'hffffffff801fe000) histogram_21_lut (histogram_21, input_9[8:3]);
  wire [0:0] histogram_22;
  top_compact_lut6 #(64'hffffffffffe00000) histogram_22_lut (histogram_22, input_9[8:3]);
  wire [0:0] histogram_23;
  top_compact_lut6 #(64'hfffffffffe01fc00) histogram_23_lut (histogram_23, input_11[8:3]);
  wire [0:0] histogram_24;
  top_compact_lut6 #(64'hfffffffffffe0000) histogram_24_lut (histogram_24, input_11[8:3]);
  wire [0:0] histogram_25;
  top_compact_lut6 #(64'hfffffffff8631800) histogram_25_lut (histogram_25, input_12[7:2]);
  wire [0:0] histogram_26;
  top_compact_lut6 #(64'hd67fc00000000000) histogram_26_lut (histogram_26, input_0[10:5]);
  wire [0:0] histogram_27;
  top_compact_lut6 #(64'hfffffff0e3c3e000) histogram_27_lut (histogram_27, input_7[8:3]);
  wire [0:0] histogram_28;
  top_compact_lut6 #(64'hffffffff81e1c3f0) histogram_28_lut (histogram_28, input_11[8:3]);
  wire [0:0] readout_29;
  top_compact_lut6 #(64'h6ec03f0f32dd018) readout_29_lut (readout_29, input_2[8:3]);
  wire [0:0] readout_30;
  top_compact_lut6 #(64'h4e3ffe480c9f491) readout_30_lut (readout_30, input_11[8:3]);
  wire [0:0] readout_31;
  top_compact_lut6 #(64'h13fff00f1c2fe3) readout_31_lut (readout_31, input_2[8:3]);
  wire [0:0] readout_32;
  top_compact_lut6 #(64'hfb1c0000007fffe0) readout_32_lut (readout_32, input_11[8:3]);
  wire [0:0] readout_33_s0;
  top_compact_lut6 #(64'h405e62d7bfa19d28) readout_33_s0_lut (readout_33_s0, {readout_30, input_1[8:4]});
  wire [0:0] readout_33_s1;
  top_compact_lut6 #(64'h1e64ffffe19b0) readout_33_s1_lut (readout_33_s1, {readout_31, input_1[8:4]});
  wire [0:0] readout_33_s2;
  top_compact_lut6 #(64'h1e3fffffe1c0) readout_33_s2_lut (readout_33_s2, {readout_32, input_1[8:4]});
  wire [4:0] readout_33 = {1'h0, readout_32, readout_31, readout_30, readout_29} - {~{1'h0,
      (readout_33_s2 ^ readout_32), (readout_33_s1 ^ readout_31),
      (readout_33_s0 ^ readout_30)}, 1'h1};
  wire [0:0] readout_34;
  top_compact_lut6 #(64'h392c0cf37c66d016) readout_34_lut (readout_34, input_2[8:3]);
  wire [0:0] readout_35;
  top_compact_lut6 #(64'h25e3fa1b6189515a) readout_35_lut (readout_35, input_11[8:3]);
  wire [0:0] readout_36;
  top_compact_lut6 #(64'h706021fcafd0507) readout_36_lut (readout_36, {input_7[8:6], input_1[8:6]});
  wire [0:0] readout_37;
  top_compact_lut6 #(64'h4e3ffffffb60e1f) readout_37_lut (readout_37, input_11[8:3]);
  wire [0:0] readout_38_s0;
  top_compact_lut6 #(64'ha0a2a98f5f5d5670) readout_38_s0_lut (readout_38_s0, {readout_35, input_1[8:4]});
  wire [0:0] readout_38_s1;
  top_compact_lut6 #(64'hc2a4f1ff3d5b0e) readout_38_s1_lut (readout_38_s1, {readout_36, input_3[8:4]});
  wire [0:0] readout_38_s2;
  top_compact_lut6 #(64'hffc19dff003e6200) readout_38_s2_lut (readout_38_s2, {readout_37, input_3[8:4]});
  wire [4:0] readout_38 = {1'h0, readout_37, readout_36, readout_35, readout_34} - {~{1'h0,
      (readout_38_s2 ^ readout_37), (readout_38_s1 ^ readout_36),
      (readout_38_s0 ^ readout_35)}, 1'h1};
  wire [0:0] readout_39;
  top_compact_lut6 #(64'he4f5f02bd6bce6c4) readout_39_lut (readout_39, {input_7[8:6], input_1[8:6]});
  wire [0:0] readout_40;
  top_compact_lut5 #(32'hb4de095a) readout_40_lut (readout_40, {input_11[8:7], input_8[8:6]});
  wire [0:0] readout_41;
  top_compact_lut6 #(64'h111ccd809d9) readout_41_lut (readout_41, {input_11[8:5], input_9[8:7]});
  wire [0:0] readout_42;
  top_compact_lut6 #(64'hf8f8fcfc3d030303) readout_42_lut (readout_42, {input_7[8:6], input_1[8:6]});
  wire [0:0] readout_43_s0;
  top_compact_lut6 #(64'hff4c0e6900b3f196) readout_43_s0_lut (readout_43_s0, {readout_40, input_3[8:4]});
  wire [0:0] readout_43_s1;
  top_compact_lut6 #(64'hfffa7a3c000585c3) readout_43_s1_lut (readout_43_s1, {readout_41, input_12[7:3]});
  wire [0:0] readout_43_s2;
  top_compact_lut6 #(64'hfffcb3eb00034c14) readout_43_s2_lut (readout_43_s2, {readout_42, input_12[7:3]});
  wire [4:0] readout_43 = {1'h0, readout_42, readout_41, readout_40, readout_39} - {~{1'h0,
      (readout_43_s2 ^ readout_42), (readout_43_s1 ^ readout_41),
      (readout_43_s0 ^ readout_40)}, 1'h1};
  wire [0:0] readout_44;
  top_compact_lut6 #(64'h111111008c8) readout_44_lut (readout_44, {input_11[8:5], input_9[8:7]});
  wire [0:0] readout_45;
  top_compact_lut6 #(64'hf730f731ffecceee) readout_45_lut (readout_45, {histogram_24, histogram_23, histogram_22, histogram_21, histogram_16,
      histogram_15});
  wire [0:0] readout_46;
  top_compact_lut6 #(64'he3f3fffef3fffffe) readout_46_lut (readout_46, {histogram_25, histogram_16, histogram_15, input_1[8:6]});
  wire [0:0] readout_47;
  top_compact_lut6 #(64'hff01000007000002) readout_47_lut (readout_47, {histogram_26, histogram_18, histogram_17, input_11[8:6]});
  wire [0:0] readout_48;
  top_compact_lut6 #(64'heef3cef7ef77cdfe) readout_48_lut (readout_48, {histogram_28, histogram_27, histogram_24, histogram_23, histogram_14,
      histogram_13});
  wire [0:0] readout_49_s0;
  top_compact_lut6 #(64'hbcb7fc924348036d) readout_49_s0_lut (readout_49_s0, {readout_43[1], histogram_24, input_9[8:5]});
  wire [0:0] readout_49_s1;
  top_compact_lut6 #(64'h3a930c73c56cf38c) readout_49_s1_lut (readout_49_s1, {readout_33[1], histogram_24, input_9[8:5]});
  wire [0:0] readout_49_s2;
  top_compact_lut5 #(32'h96696996) readout_49_s2_lut (readout_49_s2, {readout_47, readout_46, readout_45, readout_44, readout_33[2]});
  wire [0:0] readout_49_s3;
  top_compact_lut6 #(64'ha6659aa6599a6559) readout_49_s3_lut (readout_49_s3, {readout_48, readout_47, readout_46, readout_45, readout_44,
      readout_33[3]});
  wire [0:0] readout_49_s4;
  top_compact_lut6 #(64'h599a5559aaaa9aaa) readout_49_s4_lut (readout_49_s4, {readout_48, readout_47, readout_46, readout_45, readout_44,
      readout_33[4]});
  wire [6:0] readout_49 = {1'h0, readout_33[4:1], readout_43[1], readout_38[1]} - {~{1'h0,
      (readout_49_s4 ^ readout_33[4]), (readout_49_s3 ^ readout_33[3]),
      (readout_49_s2 ^ readout_33[2]), (readout_49_s1 ^ readout_33[1]),
      (readout_49_s0 ^ readout_43[1])}, 1'h1};
  wire [0:0] readout_50;
  top_compact_lut6 #(64'h1cac4f4e2bea129c) readout_50_lut (readout_50, {histogram_16, histogram_15, input_10[8:7], input_1[8:7]});
  wire [0:0] readout_51;
  top_compact_lut6 #(64'h7133c01bf50ef714) readout_51_lut (readout_51, {histogram_18, histogram_17, histogram_16, histogram_15, input_1[8:7]});
  wire [0:0] readout_52;
  top_compact_lut6 #(64'h3e8c7fce39ee11bc) readout_52_lut (readout_52, {histogram_16, histogram_15, input_10[8:7], input_1[8:7]});
  wire [0:0] readout_53;
  top_compact_lut6 #(64'h8eefffeffffffffe) readout_53_lut (readout_53, {histogram_18, histogram_17, histogram_16, histogram_15, input_1[8:7]});
  wire [0:0] readout_54;
  top_compact_lut6 #(64'h2f008e008c3310) readout_54_lut (readout_54, {histogram_24, histogram_23, histogram_22, histogram_21, histogram_20,
      histogram_19});
  wire [0:0] readout_55;
  top_compact_lut6 #(64'hc4208481ffec4332) readout_55_lut (readout_55, {histogram_24, histogram_23, histogram_22, histogram_21, histogram_16,
      histogram_15});
  wire [0:0] readout_56;
  top_compact_lut6 #(64'h130d01fd0d013cfc) readout_56_lut (readout_56, {histogram_25, histogram_16, histogram_15, input_1[8:6]});
  wire [0:0] readout_57_s0;
  top_compact_lut6 #(64'h1013c3efefec3c1) readout_57_s0_lut (readout_57_s0, {readout_51, histogram_14, histogram_13, input_3[8:6]});
  wire [0:0] readout_57_s1;
  top_compact_lut6 #(64'h9669699669969669) readout_57_s1_lut (readout_57_s1, {readout_56, readout_55, readout_54, readout_53, readout_52,
      readout_38[2]});
  wire [0:0] readout_57_s2;
  top_compact_lut6 #(64'h596565a69a595965) readout_57_s2_lut (readout_57_s2, {readout_56, readout_55, readout_54, readout_53, readout_52,
      readout_38[3]});
  wire [0:0] readout_57_s3;
  top_compact_lut6 #(64'haa9a9a59aaaaaa9a) readout_57_s3_lut (readout_57_s3, {readout_56, readout_55, readout_54, readout_53, readout_52,
      readout_38[4]});
  wire [5:0] readout_57 = {1'h0, readout_38[4:2], readout_51, readout_50} - {~{1'h0,
      (readout_57_s3 ^ readout_38[4]), (readout_57_s2 ^ readout_38[3]),
      (readout_57_s1 ^ readout_38[2]), (readout_57_s0 ^ readout_51)}, 1'h1};
  wire [0:0] readout_58;
  top_compact_lut6 #(64'hfd2875976e153ac6) readout_58_lut (readout_58, {histogram_24, histogram_23, histogram_22, histogram_21, histogram_20,
      histogram_19});
  wire [0:0] readout_59;
  top_compact_lut6 #(64'hdedee1dedfcd81c) readout_59_lut (readout_59, {histogram_25, histogram_16, histogram_15, input_1[8:6]});
  wire [0:0] readout_60_s0;
  top_compact_lut6 #(64'hfffc21f00003de0f) readout_60_s0_lut (readout_60_s0, {readout_59, input_12[7:3]});
  wire [0:0] readout_60_s1;
  top_compact_lut6 #(64'hfffd99c00002663f) readout_60_s1_lut (readout_60_s1, {readout_43[2], input_6[8:4]});
  wire [0:0] readout_60_s2;
  top_compact_lut6 #(64'hc68ffc0c397003f3) readout_60_s2_lut (readout_60_s2, {readout_43[3], histogram_24, input_9[8:5]});
  wire [0:0] readout_60_s3;
  top_compact_lut6 #(64'h17f03fffe80fc00) readout_60_s3_lut (readout_60_s3, {readout_43[4], histogram_24, input_9[8:5]});
  wire [5:0] readout_60 = {1'h0, readout_43[4:2], readout_59, readout_58} - {~{1'h0,
      (readout_60_s3 ^ readout_43[4]), (readout_60_s2 ^ readout_43[3]),
      (readout_60_s1 ^ readout_43[2]), (readout_60_s0 ^ readout_59)}, 1'h1};
  wire [0:0] readout_61;
  top_compact_lut6 #(64'hc001060106060702) readout_61_lut (readout_61, {histogram_26, histogram_18, histogram_17, input_11[8:6]});
  wire [0:0] readout_62;
  top_compact_lut6 #(64'h9e5ee019f4aaae27) readout_62_lut (readout_62, {histogram_28, histogram_27, histogram_24, histogram_23, histogram_14,
      histogram_13});
  wire [0:0] readout_63;
  top_compact_lut6 #(64'hc50dac0bc098e211) readout_63_lut (readout_63, {histogram_28, histogram_27, histogram_24, histogram_23, histogram_14,
      histogram_13});
  wire [0:0] readout_64_s0;
  top_compact_lut6 #(64'h7b3b067084c4f98f) readout_64_s0_lut (readout_64_s0, {readout_62, input_11[8:7], input_8[8:6]});
  wire [0:0] readout_64_s1;
  top_compact_lut6 #(64'hfffe1e000001e1ff) readout_64_s1_lut (readout_64_s1, {readout_63, input_6[8:4]});
  wire [3:0] readout_64 = {1'h0, readout_63, readout_62, readout_61} - {~{1'h0, (readout_64_s1 ^
      readout_63), (readout_64_s0 ^ readout_62)}, 1'h1};
  wire [0:0] readout_65_s0;
  top_compact_lut6 #(64'hffdb55800024aa7f) readout_65_s0_lut (readout_65_s0, {readout_57[1], input_6[8:4]});
  wire [0:0] readout_65_s1;
  top_compact_lut6 #(64'hff87800300787ffc) readout_65_s1_lut (readout_65_s1, {readout_49[2], input_4[9:5]});
  wire [0:0] readout_65_s2;
  top_compact_lut6 #(64'h87c7f9f878380607) readout_65_s2_lut (readout_65_s2, {readout_49[3], input_11[8:7], input_8[8:6]});
  wire [0:0] readout_65_s3;
  top_compact_lut4 #(16'h6996) readout_65_s3_lut (readout_65_s3, {readout_64[3], readout_60[4], readout_57[4], readout_49[4]});
  wire [0:0] readout_65_s4;
  top_compact_lut6 #(64'h36c96c93c936936c) readout_65_s4_lut (readout_65_s4, {readout_60[5:4], readout_57[5:4], readout_49[5:4]});
  wire [0:0] readout_65_s5;
  top_compact_lut6 #(64'hf1e3c781e3c78f0) readout_65_s5_lut (readout_65_s5, {readout_60[4], readout_57[5:4], readout_49[6:4]});
  wire [7:0] readout_65 = {1'h0, readout_49[6], readout_60[5], readout_64[3], readout_49[3:2],
      readout_57[1], readout_49[1]} - {~{1'h0, (readout_65_s5 ^
      readout_49[6]), (readout_65_s4 ^ readout_60[5]), (readout_65_s3 ^
      readout_64[3]), (readout_65_s2 ^ readout_49[3]), (readout_65_s1 ^
      readout_49[2]), (readout_65_s0 ^ readout_57[1])}, 1'h1};
  wire [0:0] readout_66;
  top_compact_lut5 #(32'h3f1fe) readout_66_lut (readout_66, input_2[8:4]);
  wire [0:0] readout_67;
  top_compact_lut3 #(8'h7) readout_67_lut (readout_67, input_2[8:6]);
  wire [0:0] readout_68_s0;
  top_compact_lut6 #(64'hfff800000007ffff) readout_68_s0_lut (readout_68_s0, {readout_60[3], input_4[9:5]});
  wire [0:0] readout_68_s1;
  top_compact_lut6 #(64'h3f83ffffc07c00) readout_68_s1_lut (readout_68_s1, {readout_66, input_3[8:4]});
  wire [0:0] readout_68_s2;
  top_compact_lut6 #(64'h1fffffffe00) readout_68_s2_lut (readout_68_s2, {readout_67, input_1[8:4]});
  wire [4:0] readout_68 = {1'h0, readout_67, readout_66, readout_60[3], readout_57[3]} -
      {~{1'h0, (readout_68_s2 ^ readout_67), (readout_68_s1 ^ readout_66),
      (readout_68_s0 ^ readout_60[3])}, 1'h1};
  wire [0:0] readout_69_s1;
  top_compact_lut4 #(16'h6996) readout_69_s1_lut (readout_69_s1, {readout_65[2], readout_64[1], readout_60[2], readout_57[2]});
  wire [0:0] readout_69_s2;
  top_compact_lut6 #(64'h17e8e817e81717e8) readout_69_s2_lut (readout_69_s2, {readout_68[1], readout_65[3], readout_64[2:1], readout_60[2],
      readout_57[2]});
  wire [0:0] readout_69_s3;
  top_compact_lut6 #(64'h1717ffffe8e800) readout_69_s3_lut (readout_69_s3, {readout_65[4:3], readout_64[2:1], readout_60[2], readout_57[2]});
  wire [0:0] readout_69_s4;
  top_compact_lut6 #(64'h7fffffff8000) readout_69_s4_lut (readout_69_s4, {readout_65[5], input_3[8:4]});
  wire [7:0] readout_69 = {2'h0, readout_65[5:4], readout_68[1], readout_65[2], 1'h0,
      readout_60[1]} - {~{1'h0, readout_65[6], (readout_69_s4 ^
      readout_65[5]), (readout_69_s3 ^ readout_65[4]), (readout_69_s2 ^
      readout_68[1]), (readout_69_s1 ^ readout_65[2]), readout_65[1]}, 1'h1};
  wire [0:0] readout_70;
  top_compact_lut5 #(32'h1fff) readout_70_lut (readout_70, input_6[8:4]);
  wire [0:0] readout_71_s0;
  top_compact_lut6 #(64'hffff3c180000c3e7) readout_71_s0_lut (readout_71_s0, {readout_70, input_12[7:3]});
  wire [0:0] readout_71_s1;
  top_compact_lut6 #(64'hffffc00700003ff8) readout_71_s1_lut (readout_71_s1, {readout_68[3], input_12[7:3]});
  wire [5:0] readout_71 = {3'h0, readout_68[3], readout_70, readout_68[2]} - {~{1'h0,
      readout_65[7], readout_68[4], (readout_71_s1 ^ readout_68[3]),
      (readout_71_s0 ^ readout_70)}, 1'h1};
  wire [0:0] readout_72;
  top_compact_lut6 #(64'heaad49dc86098271) readout_72_lut (readout_72, {histogram_28, histogram_27, histogram_24, histogram_23, histogram_14,
      histogram_13});

  // Cycle 1
  wire [8:0] readout_73 = {1'h0, readout_71_d1[4:1], 3'h0, readout_69_d1[1]} -
      {~{readout_71_d1[5], readout_69_d1[7:2], readout_72_d1}, 1'h1};
  wire [0:0] readout_74 = ~readout_73[8];

  always @(posedge clk) begin
    in_flight <= rst ? 2'h0 : valid[1:0];
    readout_69_d1 <= readout_69;
    readout_71_d1 <= readout_71;
    readout_72_d1 <= readout_72;
    readout_73_d1 <= readout_73;
    readout_74_d1 <= readout_74;
  end

  wire [11:0] result = {readout_73_d1[8], readout_74_d1, readout_73_d1[7:1], 3'h5};
  assign out_valid = valid[2];
  assign out_data = result[11:0];
endmodule

// Tables and counters instantiate AMD's LUT primitives, because synthesis would otherwise remap
// across them and use more LUTs. Define PHOTRIG_GENERIC to leave the mapping to the tool; a flow
// without those primitives requires it.

module top_compact_lut3 #(parameter [7:0] TRUTH = 0) (output wire o, input wire [2:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT3 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_compact_lut4 #(parameter [15:0] TRUTH = 0) (output wire o, input wire [3:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT4 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]), .I3(i[3]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_compact_lut5 #(parameter [31:0] TRUTH = 0) (output wire o, input wire [4:0] i);
`ifdef PHOTRIG_GENERIC
  assign o = TRUTH[i];
`elsif SYNTHESIS
  LUT5 #(.INIT(TRUTH)) lut (.O(o), .I0(i[0]), .I1(i[1]), .I2(i[2]), .I3(i[3]), .I4(i[4]));
`else
  assign o = TRUTH[i];
`endif
endmodule

module top_compact_lut6 #(parameter [63:0] TRUTH = 0) (output wire o, input wire [5:0] i);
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
