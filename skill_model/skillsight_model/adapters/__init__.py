"""Site adapters: from a YAML pipeline to one script. The source's format ends at `compiler`."""
