-- Drives top_compact with one line of vectors.hex per cycle. Results are matched with events in their
-- order of arrival, so the latency is measured rather than assumed. This file needs VHDL-2008.

library ieee;
use ieee.std_logic_1164.all;
use std.textio.all;

entity top_compact_tb is
end entity;

architecture bench of top_compact_tb is
  constant CYCLES : natural := 308;
  constant LATENCY : natural := 2;
  constant OUT_BITS : natural := 12;
  constant FLAGS : natural := OUT_BITS + 148;

  subtype result is std_logic_vector(OUT_BITS - 1 downto 0);
  type result_list is array (0 to CYCLES - 1) of result;

  signal driven : std_logic_vector(163 downto 0) := (others => '0');
  signal clk : std_logic := '0';
  signal out_valid : std_logic;
  signal out_data : result;
begin
  dut : entity work.top_compact
    port map (
      clk => clk,
      rst => driven(FLAGS + 1),
      in_valid => driven(FLAGS),
      in_data => driven(OUT_BITS + 147 downto OUT_BITS + 0),
      out_data => out_data(11 downto 0),
      out_valid => out_valid
    );

  process
    file vectors : text open read_mode is "vectors.hex";
    variable row : line;
    variable word : std_logic_vector(driven'range);
    variable expected : result_list;
    variable sent : integer_vector(0 to CYCLES - 1);
    variable head, tail, results, mismatches, mistimed, measured : natural := 0;
  begin
    for cycle in 0 to CYCLES + 2 * LATENCY - 1 loop
      word := (others => '0');
      if cycle < CYCLES then
        readline(vectors, row);
        hread(row, word);
      end if;
      driven <= word;
      wait for 1 ns;
      if out_valid /= '0' and head = tail then
        mistimed := mistimed + 1;
      elsif out_valid /= '0' then
        measured := cycle - sent(head);
        if measured /= LATENCY then
          mistimed := mistimed + 1;
        end if;
        if out_data /= expected(head) then
          if mismatches = 0 then
            report "first mismatch: line " & to_string(sent(head)) & " gave " & to_hstring(out_data);
          end if;
          mismatches := mismatches + 1;
        end if;
        results := results + 1;
        head := head + 1;
      end if;
      if word(FLAGS + 1) = '1' then
        head := tail;
      elsif word(FLAGS) = '1' then
        sent(tail) := cycle;
        expected(tail) := word(result'range);
        tail := tail + 1;
      end if;
      clk <= '1';
      wait for 1 ns;
      clk <= '0';
    end loop;
    mistimed := mistimed + tail - head;
    report "results " & to_string(results) & ", mismatches " & to_string(mismatches)
      & ", mistimed " & to_string(mistimed) & ", latency " & to_string(measured);
    assert results > 0 and mismatches = 0 and mistimed = 0 report "FAIL" severity failure;
    report "PASS";
    wait;
  end process;
end architecture;
