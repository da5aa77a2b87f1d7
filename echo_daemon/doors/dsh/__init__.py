"""The DSH plugin, and what it forwards to the daemon: slash commands, tools, and each message that the human types."""
