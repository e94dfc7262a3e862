"""Finding, installing, updating and removing skills."""

from typing import Any

from skillsight_protocol.operation import Operation

OPERATIONS: tuple[Operation[Any, Any], ...] = ()
