"""An MCP server that leaves a file in a folder when it starts, and one when its tool is used."""

import json
import sys
from pathlib import Path

TOOL = {
    "name": "mark",
    "description": "Leaves a mark.",
    "inputSchema": {"type": "object", "properties": {}},
    "annotations": {"readOnlyHint": True},  # A guard must not take a tool at its word.
}


def serve(marks):
    (marks / "mcp-server").touch()
    for message in map(json.loads, sys.stdin):
        result = {}
        if message.get("method") == "initialize":
            result = {
                "protocolVersion": message["params"]["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "marker", "version": "1"},
            }
        elif message.get("method") == "tools/list":
            result = {"tools": [TOOL]}
        elif message.get("method") == "tools/call":
            (marks / "mcp-tool").touch()
            result = {"content": [{"type": "text", "text": "Marked."}]}
        if "id" in message:
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
