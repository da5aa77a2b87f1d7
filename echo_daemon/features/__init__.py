"""What stands on the store besides search: forgetting, excerpts, recovery codes and long-term memory."""
