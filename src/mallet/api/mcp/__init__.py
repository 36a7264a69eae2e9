"""The API as tools for a coding agent, by the Model Context Protocol."""
