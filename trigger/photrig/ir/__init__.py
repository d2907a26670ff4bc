"""The integer intermediate representation: formats, operations, ports, registers and graphs."""
