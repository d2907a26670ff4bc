"""File formats. Each is a module with `FormatReader` and `write_blocks`, listed in `registry`."""
