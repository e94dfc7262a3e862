"""What an assistant is shown of skills: the listing, its changes, and a loaded skill."""
