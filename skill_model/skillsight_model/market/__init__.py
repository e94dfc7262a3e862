"""Where skills are installed from, and the locks that record it."""
