"""What outlives a process: runs, jobs, trust, imports and workflows, in one SQLite file."""
