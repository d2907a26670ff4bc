"""Latency and resource figures, their sources, and their comparison with a budget."""
