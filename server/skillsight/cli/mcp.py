"""`mcp`."""

import asyncio
from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path

from skillsight.cli.output import Output
from skillsight_protocol.errors import ErrorCode, SkillsightError


def mcp(arguments: Namespace, out: Output) -> int:
    if find_spec("mcp") is None:
        hint = 'Install Skillsight with its extra: `pip install ".[mcp]"` in its folder.'
        raise SkillsightError(ErrorCode.UNAVAILABLE, "The MCP SDK is not installed.", hint)
    from skillsight.mcp_server.server import serve

    asyncio.run(serve(Path.cwd(), arguments.mode))
    return 0
