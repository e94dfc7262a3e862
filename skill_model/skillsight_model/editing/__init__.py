"""Skills as symbols: what stands at a cursor, and what could."""
