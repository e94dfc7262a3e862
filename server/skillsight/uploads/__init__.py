"""A skill as one zip: what goes into it, writing it, and reading one that somebody else wrote."""
