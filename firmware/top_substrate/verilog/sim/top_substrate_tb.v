// Drives top_substrate with one line of vectors.hex per cycle. Results are matched with events in their
// order of arrival, so the latency is measured rather than assumed.

module top_substrate_tb;
  localparam CYCLES = 344, LATENCY = 6, OUT = 24, IN = 166, FLAGS = OUT + IN;

  reg [191:0] lines[0:CYCLES-1];
  reg [191:0] driven;
  reg clk = 0;
  wire out_valid;
  wire [OUT-1:0] out_data;
  integer sent[0:CYCLES-1];
  integer cycle, head = 0, tail = 0, results = 0, mismatches = 0, mistimed = 0, measured = 0;

  top_substrate dut (
      .clk(clk),
      .rst(driven[FLAGS+1]),
      .in_valid(driven[FLAGS]),
      .in_data(driven[OUT+0+:166]),
      .out_data(out_data[0+:24]),
      .out_valid(out_valid)
  );

  initial begin
    $readmemh("vectors.hex", lines);
    for (cycle = 0; cycle < CYCLES + 2 * LATENCY; cycle = cycle + 1) begin
      driven = cycle < CYCLES ? lines[cycle] : 0;
      #1;
      if (out_valid !== 1'b0 && head == tail) mistimed = mistimed + 1;
      else if (out_valid !== 1'b0) begin
        measured = cycle - sent[head];
        if (measured != LATENCY) mistimed = mistimed + 1;
        if (out_data !== lines[sent[head]][OUT-1:0]) begin
          if (mismatches == 0) $display("first mismatch: line %0d gave %h", sent[head], out_data);
          mismatches = mismatches + 1;
        end
        results = results + 1;
        head = head + 1;
      end
      if (driven[FLAGS+1]) head = tail;
      else if (driven[FLAGS]) begin
        sent[tail] = cycle;
        tail = tail + 1;
      end
      clk = 1;
      #1 clk = 0;
    end
    mistimed = mistimed + tail - head;
    $display("results %0d, mismatches %0d, mistimed %0d, latency %0d", results, mismatches,
             mistimed, measured);
    if (results == 0 || mismatches != 0 || mistimed != 0) $fatal(1, "FAIL");
    $display("PASS");
    $finish;
  end
endmodule
