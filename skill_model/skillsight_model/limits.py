"""The size past which an input is refused, so that it costs only itself."""

KIB = 1024
MIB = 1024 * KIB

FILE_BYTES = 2 * MIB
FRONT_MATTER_BYTES = 64 * KIB
NESTING_LEVELS = 64
NODES = 100_000
ROOT_ENTRIES = 250_000
FINDINGS_PER_FILE = 500
