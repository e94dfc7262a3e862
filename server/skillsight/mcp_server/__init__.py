"""The MCP front door: any agent can list, load and read the skills of every ecosystem."""
