"""The wire: operations, their params, results and errors. It carries URIs and ids, never paths."""

PROTOCOL_VERSION = 1
"""Rises only when an old client would misread a new server. Additions leave it as it is."""

SERVER_SCHEME = "skillsight"
"""Stands for `file` in the URI of a server's file that no `--path-map` covers."""
