"""The size past which an input is refused, so that it costs only itself."""

KIB = 1024
MIB = 1024 * KIB

FILE_BYTES = 2 * MIB
FRONT_MATTER_BYTES = 64 * KIB
JSON5_CHARACTERS = 128 * KIB
"""Of settings that need more of JSON5 than comments and last commas. Its parser is slow."""
NESTING_LEVELS = 64
NODES = 100_000
ROOT_ENTRIES = 250_000
FINDINGS_PER_FILE = 500
CATALOG_BYTES = 20 * MIB
DEFINITION_BYTES = 1 * MIB
"""An adapter's or a workflow's file, or one of trigger tests."""
OUTPUT_BYTES = 10 * MIB
SLOT_FILE_CHARACTERS = 500_000
USE_LOG_BYTES = 256 * MIB
"""Of one agent's session logs, the newest first."""
REQUEST_CHARACTERS = 100_000
"""Of one trigger test."""
PLACES_OF_A_KIND = 500
"""How many commands, paths or variables in one skill are examined for failures on call."""
