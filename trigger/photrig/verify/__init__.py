"""Bit-exact comparison of each back end with the emulator."""
