"""What a build found, for the terminal, as JSON and as pages."""
