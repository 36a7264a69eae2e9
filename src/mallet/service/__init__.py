"""The HTTP service that selects premises and runs provers, as the local engine or as the server of a team."""
