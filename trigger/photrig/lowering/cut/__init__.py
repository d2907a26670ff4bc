"""Lowering of a cut to ports and layers that gate the accept bits."""
