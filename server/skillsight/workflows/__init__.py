"""Workflows: their files, the engine, and the gateway."""
