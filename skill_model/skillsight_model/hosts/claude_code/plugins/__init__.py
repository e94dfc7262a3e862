"""Claude Code's plugins. This package is imported only for a user who has some."""
