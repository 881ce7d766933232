"""Showing users' text, and counts."""

_UNPRINTABLE = {
    code: ascii(chr(code))[1:-1]
    for code in [*range(32), *range(127, 160), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF]
}
_CONTROLS = {code: f"\\x{code:02x}" for code in [*range(32), *range(127, 160)] if code not in (9, 10)}


def printable(value: object) -> str:
    r"""A user's name or label on one line, with no character that a terminal or XML would act on.

    >>> print(printable("a\nb\x1b"))
    a\nb\x1b
    """
    return str(value).translate(_UNPRINTABLE)


def for_terminal(*lines: str) -> str:
    """Lines for a person, in which users' text cannot steer the terminal."""
    return "\n".join(lines).translate(_CONTROLS)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
