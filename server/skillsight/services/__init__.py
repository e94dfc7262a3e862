"""Where published service skills come from: the catalog, its cache, and the built-in set."""
