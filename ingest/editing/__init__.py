"""The commands that write pins into editorial.toml."""
