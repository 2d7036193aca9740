"""The error for bad input that does stop a command."""


class InputError(ValueError):
    """Something that the user can put right. The message says what, where and how."""
