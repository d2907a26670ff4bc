"""One function for each command. It opens each data set once and passes it to the lower layers."""
