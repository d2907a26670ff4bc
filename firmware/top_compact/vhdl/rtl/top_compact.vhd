-- Written by photrig for xcvu13p-flga2577-2-e at 360 MHz. It accepts one event per cycle.
--
-- Latency: 2. An event that is on the inputs with in_valid high in cycle t is on the outputs with
-- out_valid high in cycle t + 2. Outputs come directly from registers; inputs are not registered.
--
-- Reset: rst is synchronous and active high. It drops the events in flight, and nothing else.
--
-- A value is its code times the step. Signed codes are in two's complement.
--   in_data[10:0]    signed   step 2^-7     "zlogz", -8 to 7.9921875: "code -412 if missing"
--   in_data[21:11]   unsigned step 2^-12    "c1_b0_mmdt", 0 to 0.4997558594: "code 1893 if missing"
--   in_data[30:22]   unsigned step 2^-11    "c1_b1_mmdt", 0 to 0.2495117188: "code 91 if missing"
--   in_data[39:31]   unsigned step 2^-12    "c1_b2_mmdt", 0 to 0.1247558594: "code 31 if missing"
--   in_data[48:40]   unsigned step 2^-10    "c2_b1_mmdt", 0 to 0.4990234375: "code 53 if missing"
--   in_data[58:49]   unsigned step 2^-12    "c2_b2_mmdt", 0 to 0.2497558594: "code 23 if missing"
--   in_data[67:59]   unsigned step 2^-7     "d2_b1_mmdt", 0 to 3.9921875: "code 179 if missing"
--   in_data[76:68]   unsigned step 2^-7     "d2_b2_mmdt", 0 to 3.9921875: "code 159 if missing"
--   in_data[85:77]   unsigned step 2^-7     "d2_a1_b1_mmdt", 0 to 3.9921875: "code 179 if missing"
--   in_data[94:86]   unsigned step 2^-10    "d2_a1_b2_mmdt", 0 to 0.4990234375: "code 229 if missing"
--   in_data[103:95]  unsigned step 2^-11    "m2_b1_mmdt", 0 to 0.2495117188: "code 205 if missing"
--   in_data[112:104] unsigned step 2^-12    "m2_b2_mmdt", 0 to 0.1247558594: "code 196 if missing"
--   in_data[121:113] unsigned step 2^-10    "n2_b1_mmdt", 0 to 0.4990234375: "code 330 if missing"
--   in_data[130:122] unsigned step 2^-10    "n2_b2_mmdt", 0 to 0.4990234375: "code 177 if missing"
--   in_data[139:131] unsigned step 1        "mass_mmdt", 0 to 511: "code 83 if missing"
--   in_data[147:140] unsigned step 1        "multiplicity", 0 to 255: "code 62 if missing"
--   out_data[10:0]   signed   step 2^-6     "score", -15.421875 to 11.953125
--   out_data[11:11]  unsigned step 1        "accept default", 0 to 1: "code of score >= 0"
--
-- A sum a + b + carry is written as (a, carry) - (not b, 1), and read without its lowest bit. Synthesis
-- then gives it a carry chain of its own, and merges the logic of b into that chain's LUTs.
-- A lutN returns the bit of its truth table at its address. name_d2 is name delayed by two cycles.
-- The attributes keep products in DSP blocks, sums out of them, and delays in flip-flops.

library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity top_compact is
  port (
    clk : in std_logic;
    rst : in std_logic;
    in_valid : in std_logic;
    in_data : in std_logic_vector(147 downto 0);
    out_valid : out std_logic;
    out_data : out std_logic_vector(11 downto 0)
  );
  attribute shreg_extract : string;
  attribute shreg_extract of top_compact : entity is "no";
end entity;

architecture rtl of top_compact is
  -- Each lut function returns truth(to_integer(address)), as multiplexers, which simulate faster.
  subtype lutbit is unsigned(0 downto 0);

  function lut3(truth : unsigned(7 downto 0); address : unsigned(2 downto 0)) return lutbit is
    variable remaining : unsigned(7 downto 0) := truth;
  begin
    if address(2) = '1' then remaining(3 downto 0) := remaining(7 downto 4); end if;
    if address(1) = '1' then remaining(1 downto 0) := remaining(3 downto 2); end if;
    if address(0) = '1' then remaining(0 downto 0) := remaining(1 downto 1); end if;
    return remaining(0 downto 0);
  end function;

  function lut4(truth : unsigned(15 downto 0); address : unsigned(3 downto 0)) return lutbit is
    variable remaining : unsigned(15 downto 0) := truth;
  begin
    if address(3) = '1' then remaining(7 downto 0) := remaining(15 downto 8); end if;
    if address(2) = '1' then remaining(3 downto 0) := remaining(7 downto 4); end if;
    if address(1) = '1' then remaining(1 downto 0) := remaining(3 downto 2); end if;
    if address(0) = '1' then remaining(0 downto 0) := remaining(1 downto 1); end if;
    return remaining(0 downto 0);
  end function;

  function lut5(truth : unsigned(31 downto 0); address : unsigned(4 downto 0)) return lutbit is
    variable remaining : unsigned(31 downto 0) := truth;
  begin
    if address(4) = '1' then remaining(15 downto 0) := remaining(31 downto 16); end if;
    if address(3) = '1' then remaining(7 downto 0) := remaining(15 downto 8); end if;
    if address(2) = '1' then remaining(3 downto 0) := remaining(7 downto 4); end if;
    if address(1) = '1' then remaining(1 downto 0) := remaining(3 downto 2); end if;
    if address(0) = '1' then remaining(0 downto 0) := remaining(1 downto 1); end if;
    return remaining(0 downto 0);
  end function;

  function lut6(truth : unsigned(63 downto 0); address : unsigned(5 downto 0)) return lutbit is
    variable remaining : unsigned(63 downto 0) := truth;
  begin
    if address(5) = '1' then remaining(31 downto 0) := remaining(63 downto 32); end if;
    if address(4) = '1' then remaining(15 downto 0) := remaining(31 downto 16); end if;
    if address(3) = '1' then remaining(7 downto 0) := remaining(15 downto 8); end if;
    if address(2) = '1' then remaining(3 downto 0) := remaining(7 downto 4); end if;
    if address(1) = '1' then remaining(1 downto 0) := remaining(3 downto 2); end if;
    if address(0) = '1' then remaining(0 downto 0) := remaining(1 downto 1); end if;
    return remaining(0 downto 0);
  end function;

  signal in_flight : unsigned(2 downto 1) := (others => '0');
  signal readout_69_d1 : unsigned(7 downto 0);
  signal readout_71_d1 : unsigned(5 downto 0);
  signal readout_72_d1 : unsigned(0 downto 0);
  signal readout_73_d1 : unsigned(8 downto 0);
  signal readout_74_d1 : unsigned(0 downto 0);
  signal result : unsigned(11 downto 0);
  attribute use_dsp : string;
begin
  process (clk)
    variable features : unsigned(147 downto 0);
    variable valid : unsigned(2 downto 0);
    variable input_0 : unsigned(10 downto 0);
    variable input_1 : unsigned(8 downto 0);
    variable input_2 : unsigned(8 downto 0);
    variable input_3 : unsigned(8 downto 0);
    variable input_4 : unsigned(9 downto 0);
    variable input_5 : unsigned(8 downto 0);
    variable input_6 : unsigned(8 downto 0);
    variable input_7 : unsigned(8 downto 0);
    variable input_8 : unsigned(8 downto 0);
    variable input_9 : unsigned(8 downto 0);
    variable input_10 : unsigned(8 downto 0);
    variable input_11 : unsigned(8 downto 0);
    variable input_12 : unsigned(7 downto 0);
    variable histogram_13 : unsigned(0 downto 0);
    variable histogram_14 : unsigned(0 downto 0);
    variable histogram_15 : unsigned(0 downto 0);
    variable histogram_16 : unsigned(0 downto 0);
    variable histogram_17 : unsigned(0 downto 0);
    variable histogram_18 : unsigned(0 downto 0);
    variable histogram_19 : unsigned(0 downto 0);
    variable histogram_20 : unsigned(0 downto 0);
    variable histogram_21 : unsigned(0 downto 0);
    variable histogram_22 : unsigned(0 downto 0);
    variable histogram_23 : unsigned(0 downto 0);
    variable histogram_24 : unsigned(0 downto 0);
    variable histogram_25 : unsigned(0 downto 0);
    variable histogram_26 : unsigned(0 downto 0);
    variable histogram_27 : unsigned(0 downto 0);
    variable histogram_28 : unsigned(0 downto 0);
    variable readout_29 : unsigned(0 downto 0);
    variable readout_30 : unsigned(0 downto 0);
    variable readout_31 : unsigned(0 downto 0);
    variable readout_32 : unsigned(0 downto 0);
    variable readout_33 : unsigned(4 downto 0);
    variable readout_34 : unsigned(0 downto 0);
    variable readout_35 : unsigned(0 downto 0);
    variable readout_36 : unsigned(0 downto 0);
    variable readout_37 : unsigned(0 downto 0);
    variable readout_38 : unsigned(4 downto 0);
    variable readout_39 : unsigned(0 downto 0);
    variable readout_40 : unsigned(0 downto 0);
    variable readout_41 : unsigned(0 downto 0);
    variable readout_42 : unsigned(0 downto 0);
    variable readout_43 : unsigned(4 downto 0);
    variable readout_44 : unsigned(0 downto 0);
    variable readout_45 : unsigned(0 downto 0);
    variable readout_46 : unsigned(0 downto 0);
    variable readout_47 : unsigned(0 downto 0);
    variable readout_48 : unsigned(0 downto 0);
    variable readout_49 : unsigned(6 downto 0);
    variable readout_50 : unsigned(0 downto 0);
    variable readout_51 : unsigned(0 downto 0);
    variable readout_52 : unsigned(0 downto 0);
    variable readout_53 : unsigned(0 downto 0);
    variable readout_54 : unsigned(0 downto 0);
    variable readout_55 : unsigned(0 downto 0);
    variable readout_56 : unsigned(0 downto 0);
    variable readout_57 : unsigned(5 downto 0);
    variable readout_58 : unsigned(0 downto 0);
    variable readout_59 : unsigned(0 downto 0);
    variable readout_60 : unsigned(5 downto 0);
    variable readout_61 : unsigned(0 downto 0);
    variable readout_62 : unsigned(0 downto 0);
    variable readout_63 : unsigned(0 downto 0);
    variable readout_64 : unsigned(3 downto 0);
    variable readout_65 : unsigned(7 downto 0);
    variable readout_66 : unsigned(0 downto 0);
    variable readout_67 : unsigned(0 downto 0);
    variable readout_68 : unsigned(4 downto 0);
    variable readout_69 : unsigned(7 downto 0);
    variable readout_70 : unsigned(0 downto 0);
    variable readout_71 : unsigned(5 downto 0);
    variable readout_72 : unsigned(0 downto 0);
    variable readout_73 : unsigned(8 downto 0);
    variable readout_74 : unsigned(0 downto 0);
    attribute use_dsp of readout_33, readout_38, readout_43, readout_49, readout_57,
      readout_60, readout_64, readout_65, readout_68, readout_69, readout_71, readout_73 :
      variable is "no";
  begin
    if rising_edge(clk) then
      features(147 downto 0) := unsigned(in_data);

      -- Cycle 0
      input_0 := features(21 downto 11);
      input_1 := features(30 downto 22);
      input_2 := features(39 downto 31);
      input_3 := features(48 downto 40);
      input_4 := features(58 downto 49);
      input_5 := features(67 downto 59);
      input_6 := features(85 downto 77);
      input_7 := features(94 downto 86);
      input_8 := features(103 downto 95);
      input_9 := features(112 downto 104);
      input_10 := features(121 downto 113);
      input_11 := features(139 downto 131);
      input_12 := features(147 downto 140);
      histogram_13 := lut5(unsigned'("11111111111111110001111000000000"), input_7(8 downto
          4));
      histogram_14 := lut5(unsigned'("11111111111111111110000000000000"), input_7(8 downto
          4));
      histogram_15 := lut6(unsigned'("1111111111111111111111111111111111111111100000111110000000000000"),
          input_12(7 downto 2));
      histogram_16 := lut5(unsigned'("11111111111111111111111000000000"), input_12(7 downto
          3));
      histogram_17 := lut6(unsigned'("1110011110000000000000000000000000000000000000000000000000000000"),
          input_0(10 downto 5));
      histogram_18 := lut6(unsigned'("1111100000000000000000000000000000000000000000000000000000000000"),
          input_0(10 downto 5));
      histogram_19 := lut6(unsigned'("1111111111111111111111111111111111111000001111100000000000000000"),
          input_5(8 downto 3));
      histogram_20 := lut5(unsigned'("11111111111111111111100000000000"), input_5(8 downto
          4));
      histogram_21 := lut6(unsigned'("1111111111111111111111111111111110000000000111111110000000000000"),
          input_9(8 downto 3));
      histogram_22 := lut6(unsigned'("1111111111111111111111111111111111111111111000000000000000000000"),
          input_9(8 downto 3));
      histogram_23 := lut6(unsigned'("1111111111111111111111111111111111111110000000011111110000000000"),
          input_11(8 downto 3));
      histogram_24 := lut6(unsigned'("1111111111111111111111111111111111111111111111100000000000000000"),
          input_11(8 downto 3));
      histogram_25 := lut6(unsigned'("1111111111111111111111111111111111111000011000110001100000000000"),
          input_12(7 downto 2));
      histogram_26 := lut6(unsigned'("1101011001111111110000000000000000000000000000000000000000000000"),
          input_0(10 downto 5));
      histogram_27 := lut6(unsigned'("1111111111111111111111111111000011100011110000111110000000000000"),
          input_7(8 downto 3));
      histogram_28 := lut6(unsigned'("1111111111111111111111111111111110000001111000011100001111110000"),
          input_11(8 downto 3));
      readout_29 := lut6(unsigned'("0000011011101100000000111111000011110011001011011101000000011000"),
          input_2(8 downto 3));
      readout_30 := lut6(unsigned'("0000010011100011111111111110010010000000110010011111010010010001"),
          input_11(8 downto 3));
      readout_31 := lut6(unsigned'("0000000000010011111111111111000000001111000111000010111111100011"),
          input_2(8 downto 3));
      readout_32 := lut6(unsigned'("1111101100011100000000000000000000000000011111111111111111100000"),
          input_11(8 downto 3));
      readout_33 := (unsigned'("0") & readout_32 & readout_31 & readout_30 & readout_29) -
          ((not (unsigned'("0") &
          lut5(unsigned'("11111111111111111110000111000000"), input_1(8 downto
          4)) & lut5(unsigned'("11111111111111100001100110110000"), input_1(8
          downto 4)) & lut5(unsigned'("10111111101000011001110100101000"),
          input_1(8 downto 4)))) & unsigned'("1"));
      readout_34 := lut6(unsigned'("0011100100101100000011001111001101111100011001101101000000010110"),
          input_2(8 downto 3));
      readout_35 := lut6(unsigned'("0010010111100011111110100001101101100001100010010101000101011010"),
          input_11(8 downto 3));
      readout_36 := lut6(unsigned'("0000011100000110000000100001111111001010111111010000010100000111"),
          (input_7(8 downto 6) & input_1(8 downto 6)));
      readout_37 := lut6(unsigned'("0000010011100011111111111111111111111111101101100000111000011111"),
          input_11(8 downto 3));
      readout_38 := (unsigned'("0") & readout_37 & readout_36 & readout_35 & readout_34) -
          ((not (unsigned'("0") &
          lut5(unsigned'("00000000001111100110001000000000"), input_3(8 downto
          4)) & lut5(unsigned'("11111111001111010101101100001110"), input_3(8
          downto 4)) & lut5(unsigned'("01011111010111010101011001110000"),
          input_1(8 downto 4)))) & unsigned'("1"));
      readout_39 := lut6(unsigned'("1110010011110101111100000010101111010110101111001110011011000100"),
          (input_7(8 downto 6) & input_1(8 downto 6)));
      readout_40 := lut5(unsigned'("10110100110111100000100101011010"), (input_11(8 downto
          7) & input_8(8 downto 6)));
      readout_41 := lut6(unsigned'("0000000000000000000000010001000111001100110110000000100111011001"),
          (input_11(8 downto 5) & input_9(8 downto 7)));
      readout_42 := lut6(unsigned'("1111100011111000111111001111110000111101000000110000001100000011"),
          (input_7(8 downto 6) & input_1(8 downto 6)));
      readout_43 := (unsigned'("0") & readout_42 & readout_41 & readout_40 & readout_39) -
          ((not (unsigned'("0") &
          lut5(unsigned'("00000000000000110100110000010100"), input_12(7 downto
          3)) & lut5(unsigned'("00000000000001011000010111000011"), input_12(7
          downto 3)) & lut5(unsigned'("00000000101100111111000110010110"),
          input_3(8 downto 4)))) & unsigned'("1"));
      readout_44 := lut6(unsigned'("0000000000000000000000010001000100010001000100000000100011001000"),
          (input_11(8 downto 5) & input_9(8 downto 7)));
      readout_45 := lut6(unsigned'("1111011100110000111101110011000111111111111011001100111011101110"),
          (histogram_24 & histogram_23 & histogram_22 & histogram_21 &
          histogram_16 & histogram_15));
      readout_46 := lut6(unsigned'("1110001111110011111111111111111011110011111111111111111111111110"),
          (histogram_25 & histogram_16 & histogram_15 & input_1(8 downto 6)));
      readout_47 := lut6(unsigned'("1111111100000001000000000000000000000111000000000000000000000010"),
          (histogram_26 & histogram_18 & histogram_17 & input_11(8 downto 6)));
      readout_48 := lut6(unsigned'("1110111011110011110011101111011111101111011101111100110111111110"),
          (histogram_28 & histogram_27 & histogram_24 & histogram_23 &
          histogram_14 & histogram_13));
      readout_49 := (unsigned'("0") & readout_33(4 downto 1) & readout_43(1 downto 1) &
          readout_38(1 downto 1)) - ((not (unsigned'("0") &
          lut5(unsigned'("11010100111111010000000001000000"), (readout_48 &
          readout_47 & readout_46 & readout_45 & readout_44)) &
          lut5(unsigned'("00101011010000101101010010111101"), (readout_48 &
          readout_47 & readout_46 & readout_45 & readout_44)) &
          lut4(unsigned'("0110100110010110"), (readout_47 & readout_46 &
          readout_45 & readout_44)) &
          lut5(unsigned'("11000101011011001111001110001100"), (histogram_24 &
          input_9(8 downto 5))) &
          lut5(unsigned'("01000011010010000000001101101101"), (histogram_24 &
          input_9(8 downto 5))))) & unsigned'("1"));
      readout_50 := lut6(unsigned'("0001110010101100010011110100111000101011111010100001001010011100"),
          (histogram_16 & histogram_15 & input_10(8 downto 7) & input_1(8 downto
          7)));
      readout_51 := lut6(unsigned'("0111000100110011110000000001101111110101000011101111011100010100"),
          (histogram_18 & histogram_17 & histogram_16 & histogram_15 & input_1(8
          downto 7)));
      readout_52 := lut6(unsigned'("0011111010001100011111111100111000111001111011100001000110111100"),
          (histogram_16 & histogram_15 & input_10(8 downto 7) & input_1(8 downto
          7)));
      readout_53 := lut6(unsigned'("1000111011101111111111111110111111111111111111111111111111111110"),
          (histogram_18 & histogram_17 & histogram_16 & histogram_15 & input_1(8
          downto 7)));
      readout_54 := lut6(unsigned'("0000000000101111000000001000111000000000100011000011001100010000"),
          (histogram_24 & histogram_23 & histogram_22 & histogram_21 &
          histogram_20 & histogram_19));
      readout_55 := lut6(unsigned'("1100010000100000100001001000000111111111111011000100001100110010"),
          (histogram_24 & histogram_23 & histogram_22 & histogram_21 &
          histogram_16 & histogram_15));
      readout_56 := lut6(unsigned'("0001001100001101000000011111110100001101000000010011110011111100"),
          (histogram_25 & histogram_16 & histogram_15 & input_1(8 downto 6)));
      readout_57 := (unsigned'("0") & readout_38(4 downto 2) & readout_51 & readout_50) -
          ((not (unsigned'("0") &
          lut5(unsigned'("00000100010011010000000000000100"), (readout_56 &
          readout_55 & readout_54 & readout_53 & readout_52)) &
          lut5(unsigned'("11011011101100100100110111011011"), (readout_56 &
          readout_55 & readout_54 & readout_53 & readout_52)) &
          lut5(unsigned'("01101001100101101001011001101001"), (readout_56 &
          readout_55 & readout_54 & readout_53 & readout_52)) &
          lut5(unsigned'("11111110111111101100001111000001"), (histogram_14 &
          histogram_13 & input_3(8 downto 6))))) & unsigned'("1"));
      readout_58 := lut6(unsigned'("1111110100101000011101011001011101101110000101010011101011000110"),
          (histogram_24 & histogram_23 & histogram_22 & histogram_21 &
          histogram_20 & histogram_19));
      readout_59 := lut6(unsigned'("0000110111101101111011100001110111101101111111001101100000011100"),
          (histogram_25 & histogram_16 & histogram_15 & input_1(8 downto 6)));
      readout_60 := (unsigned'("0") & readout_43(4 downto 2) & readout_59 & readout_58) -
          ((not (unsigned'("0") &
          lut5(unsigned'("11111110100000001111110000000000"), (histogram_24 &
          input_9(8 downto 5))) &
          lut5(unsigned'("00111001011100000000001111110011"), (histogram_24 &
          input_9(8 downto 5))) &
          lut5(unsigned'("00000000000000100110011000111111"), input_6(8 downto
          4)) & lut5(unsigned'("00000000000000111101111000001111"), input_12(7
          downto 3)))) & unsigned'("1"));
      readout_61 := lut6(unsigned'("1100000000000001000001100000000100000110000001100000011100000010"),
          (histogram_26 & histogram_18 & histogram_17 & input_11(8 downto 6)));
      readout_62 := lut6(unsigned'("1001111001011110111000000001100111110100101010101010111000100111"),
          (histogram_28 & histogram_27 & histogram_24 & histogram_23 &
          histogram_14 & histogram_13));
      readout_63 := lut6(unsigned'("1100010100001101101011000000101111000000100110001110001000010001"),
          (histogram_28 & histogram_27 & histogram_24 & histogram_23 &
          histogram_14 & histogram_13));
      readout_64 := (unsigned'("0") & readout_63 & readout_62 & readout_61) - ((not
          (unsigned'("0") & lut5(unsigned'("00000000000000011110000111111111"),
          input_6(8 downto 4)) &
          lut5(unsigned'("10000100110001001111100110001111"), (input_11(8 downto
          7) & input_8(8 downto 6))))) & unsigned'("1"));
      readout_65 := (unsigned'("0") & readout_49(6 downto 6) & readout_60(5 downto 5) &
          readout_64(3 downto 3) & readout_49(3 downto 2) & readout_57(1 downto
          1) & readout_49(1 downto 1)) - ((not (unsigned'("0") &
          lut5(unsigned'("11111110110010001110110010000000"), (readout_60(4
          downto 4) & readout_57(5 downto 4) & readout_49(5 downto 4))) &
          lut5(unsigned'("11001001001101101001001101101100"), (readout_60(4
          downto 4) & readout_57(5 downto 4) & readout_49(5 downto 4))) &
          lut3(unsigned'("10010110"), (readout_60(4 downto 4) & readout_57(4
          downto 4) & readout_49(4 downto 4))) &
          lut5(unsigned'("01111000001110000000011000000111"), (input_11(8 downto
          7) & input_8(8 downto 6))) &
          lut5(unsigned'("00000000011110000111111111111100"), input_4(9 downto
          5)) & lut5(unsigned'("00000000001001001010101001111111"), input_6(8
          downto 4)))) & unsigned'("1"));
      readout_66 := lut5(unsigned'("00000000000000111111000111111110"), input_2(8 downto
          4));
      readout_67 := lut3(unsigned'("00000111"), input_2(8 downto 6));
      readout_68 := (unsigned'("0") & readout_67 & readout_66 & readout_60(3 downto 3) &
          readout_57(3 downto 3)) - ((not (unsigned'("0") &
          lut5(unsigned'("11111111111111111111111000000000"), input_1(8 downto
          4)) & lut5(unsigned'("11111111110000000111110000000000"), input_3(8
          downto 4)) & lut5(unsigned'("00000000000001111111111111111111"),
          input_4(9 downto 5)))) & unsigned'("1"));
      readout_69 := (unsigned'("00") & readout_65(5 downto 4) & readout_68(1 downto 1) &
          readout_65(2 downto 2) & unsigned'("0") & readout_60(1 downto 1)) -
          ((not (unsigned'("0") & readout_65(6 downto 6) &
          lut5(unsigned'("11111111111111111000000000000000"), input_3(8 downto
          4)) & lut5(unsigned'("11111111111010001110100000000000"),
          (readout_65(3 downto 3) & readout_64(2 downto 1) & readout_60(2 downto
          2) & readout_57(2 downto 2))) &
          lut5(unsigned'("11101000000101110001011111101000"), (readout_65(3
          downto 3) & readout_64(2 downto 1) & readout_60(2 downto 2) &
          readout_57(2 downto 2))) & lut3(unsigned'("10010110"), (readout_64(1
          downto 1) & readout_60(2 downto 2) & readout_57(2 downto 2))) &
          readout_65(1 downto 1))) & unsigned'("1"));
      readout_70 := lut5(unsigned'("00000000000000000001111111111111"), input_6(8 downto
          4));
      readout_71 := (unsigned'("000") & readout_68(3 downto 3) & readout_70 & readout_68(2
          downto 2)) - ((not (unsigned'("0") & readout_65(7 downto 7) &
          readout_68(4 downto 4) &
          lut5(unsigned'("00000000000000000011111111111000"), input_12(7 downto
          3)) & lut5(unsigned'("00000000000000001100001111100111"), input_12(7
          downto 3)))) & unsigned'("1"));
      readout_72 := lut6(unsigned'("1110101010101101010010011101110010000110000010011000001001110001"),
          (histogram_28 & histogram_27 & histogram_24 & histogram_23 &
          histogram_14 & histogram_13));

      -- Cycle 1
      readout_73 := (unsigned'("0") & readout_71_d1(4 downto 1) & unsigned'("000") &
          readout_69_d1(1 downto 1)) - ((not (readout_71_d1(5 downto 5) &
          readout_69_d1(7 downto 2) & readout_72_d1)) & unsigned'("1"));
      readout_74 := (not readout_73(8 downto 8));

      valid := in_flight & in_valid;
      in_flight <= valid(1 downto 0);
      if rst = '1' then
        in_flight <= (others => '0');
      end if;
      readout_69_d1 <= readout_69;
      readout_71_d1 <= readout_71;
      readout_72_d1 <= readout_72;
      readout_73_d1 <= readout_73;
      readout_74_d1 <= readout_74;
    end if;
  end process;

  out_valid <= in_flight(2);
  result <= (readout_73_d1(8 downto 8) & readout_74_d1 & readout_73_d1(7 downto 1)
      & unsigned'("101"));
  out_data <= std_logic_vector(result(11 downto 0));
end architecture;
