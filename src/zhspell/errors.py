"""The one exception that users are meant to see."""


class UserError(Exception):
    """Bad input. The message names the cause and the way out; commands print it alone."""
