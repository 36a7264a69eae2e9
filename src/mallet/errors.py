class MalletError(Exception):
    """A problem that the user can put right. The message says how."""
