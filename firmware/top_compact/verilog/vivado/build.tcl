# Synthesises, places and routes top_compact out of context, and writes its reports to reports/.
#   vivado -mode batch -nojournal -source build.tcl
# The exit status is 0 even if timing fails: reports/timing_summary.rpt gives the slack.

# Vivado reads a file name as a list, so relative names keep spaces in the path out of it.
cd [file dirname [file normalize [info script]]]
file delete -force reports
file mkdir reports

set part {xcvu13p-flga2577-2-e}
create_project -in_memory -part $part
read_verilog ../rtl/top_compact.v
read_xdc -mode out_of_context top_compact_ooc.xdc

synth_design -top top_compact -part $part -mode out_of_context
opt_design
place_design
phys_opt_design
route_design

report_utilization -file reports/utilization.rpt
report_timing_summary -max_paths 10 -file reports/timing_summary.rpt
write_checkpoint -force top_compact_routed.dcp
