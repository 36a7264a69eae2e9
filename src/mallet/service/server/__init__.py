"""`mallet serve`: selection and provers for a team, and for clients of the paper's server."""
