"""The reasons for which an agent drops a skill or loses its fields, shared by all dialects."""
