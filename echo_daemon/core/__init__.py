"""What every layer shares: the config, errors and notices, files, projects, and a message."""
