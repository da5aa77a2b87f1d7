"""The ways in: the command line, the socket, MCP, the page and the DSH plugin."""
