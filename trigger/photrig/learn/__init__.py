"""The floating-point estimators, with one subpackage per model family (see `registry`)."""
