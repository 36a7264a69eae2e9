"""The engine as a client of a server that the user names."""
