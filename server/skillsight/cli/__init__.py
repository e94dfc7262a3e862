"""The command line: it parses, calls an operation, and prints the result."""
