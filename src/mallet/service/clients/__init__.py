"""The engine's clients for a server that the user names."""
