"""The workspace as it was at an earlier commit, for `check --since` and `diff`."""
