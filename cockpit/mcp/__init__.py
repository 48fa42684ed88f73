"""The MCP server, through which agents search history and keep notes themselves."""
