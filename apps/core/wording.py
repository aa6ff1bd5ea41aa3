def counted(number: int, one: str, many: str = "") -> str:
    """Return "1 flag" or "1,200 flags"."""
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"
