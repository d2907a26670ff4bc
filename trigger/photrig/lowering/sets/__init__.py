"""The substrate form of a SetQELM."""
