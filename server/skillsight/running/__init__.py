"""Carrying out a run: agents, the cloud, and the jobs that are due."""
