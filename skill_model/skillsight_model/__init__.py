"""Facts and decisions about skills: text and plain data in, plain data out."""
