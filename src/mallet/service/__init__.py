"""The HTTP service that selects premises and runs provers, as the local engine or as a team's server."""

#: The version in the routes' paths.
PROTOCOL = 1
