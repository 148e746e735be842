"""The one exception that the command line prints without a traceback."""


class RegbookError(Exception):
    """A problem that the user can cure. The message says how."""
