"""The one implementation of each operation. Every front door calls these."""
