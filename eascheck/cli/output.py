"""Exit statuses, and printing for people and for scripts."""

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import Any

from eascheck.runtime.text import for_terminal


class Status(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    INTERNAL_ERROR = 4
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def gravest(statuses: Iterable[Status]) -> Status:
    """The status of a batch."""
    return min(statuses, key=[Status.BAD_INPUT, Status.NO, Status.UNKNOWN, Status.YES].index)


def report(as_json: bool, facts: dict[str, Any], lines: Iterable[str]) -> None:
    """Print one JSON object, or lines for a person."""
    print(_json(facts) if as_json else for_terminal(*lines))


def _json(facts: dict[str, Any]) -> str:
    """JSON has no number for infinity or NaN, so they are written as Python spells them: "inf" and "nan"."""
    text = json.dumps(facts, default=str)
    if "Infinity" not in text and "NaN" not in text:
        return text
    return json.dumps(json.loads(text, parse_constant=lambda name: str(float(name))))


def complain(message: str, status: Status, arguments: Sequence[str]) -> Status:
    with suppress(OSError):  # the status must get out even if the message cannot
        print(f"eascheck: {for_terminal(message)}", file=sys.stderr)
        if "--json" in arguments:
            print(json.dumps({"error": message}))
    return status
