"""Writers that export a design as QKeras, HLS, RTL and the experiments' formats."""
