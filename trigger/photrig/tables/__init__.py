"""The compact form: the search for a sparse substrate of tables with the highest AUC per LUT."""
