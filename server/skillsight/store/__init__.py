"""What outlives a process: runs, jobs and trust, in one SQLite file."""
