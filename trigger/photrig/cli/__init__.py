"""The command line: parses arguments, prints results and names options in messages."""
