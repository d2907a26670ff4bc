"""Designs: graphs with their ports, working points and metadata, and their file format."""
