"""Reading, selection, splitting and simulation of labelled events."""
