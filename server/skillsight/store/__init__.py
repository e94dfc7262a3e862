"""What outlives a process: runs, jobs, trust and imports, in one SQLite file."""
