class RefusedError(Exception):
    """An action is not possible as things stand. The message tells the user why."""
