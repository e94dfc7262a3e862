"""Site adapters: reading their sources, and running their scripts with or without a browser."""
