"""The one error that users see."""


class IrstepError(Exception):
    """A problem with the input or the request. Its message names the cause and needs no traceback."""


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
