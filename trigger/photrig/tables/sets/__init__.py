"""The search for compact designs on sets of elements."""
