"""The wire: operations, their params, results and errors. It carries URIs and ids, never paths."""

PROTOCOL_VERSION = 1
"""Rises only when an old client would misread a new server. Additions leave it as it is."""
