"""What a skill is: its files, their text, and the roots that hold them."""
