"""Bit-exact evaluation of a graph: the reference for every back end."""
