"""The file formats and parsers that several agents share."""
