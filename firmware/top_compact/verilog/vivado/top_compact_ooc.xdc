# Constraints for top_compact alone, at 360 MHz. In a larger design, its clock constraint replaces them.
create_clock -name clk -period 2.778 [get_ports clk]

# The inputs are not registered, so their logic is timed as if registers of the same clock drove
# them. -datapath_only excludes the clock tree's delay, which those registers would share.
set_input_delay -clock clk 0.100 [get_ports -filter {DIRECTION == IN && NAME != clk}]
set_max_delay -datapath_only -from [get_ports -filter {DIRECTION == IN && NAME != clk}] 2.778

# The outputs come directly from registers.
set_output_delay -clock clk 0.000 [all_outputs]
set_max_delay -datapath_only -from [get_clocks clk] -to [all_outputs] 2.778
