"""A workspace at one moment: its roots, its skills, and who loads which."""
