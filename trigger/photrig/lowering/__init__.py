"""Passes from a floating-point model to an integer design."""
