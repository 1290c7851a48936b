"""Records to JSON and back. The text is `json`'s, since msgspec's refuses a file name that is not valid Unicode."""

import json
from typing import Any

import msgspec

from teammode.core import words
from teammode.core.refusal import Code, Refusal


def fields(record: Any) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__}


_to_json = json.JSONEncoder(separators=(",", ":"), default=fields).encode


def encode(value: object) -> str:
    """No seat's key is ever stored, whatever text it came in."""
    return words.without_keys(_to_json(value))


def decode[T](kind: type[T], data: str) -> T:
    try:
        return msgspec.convert(json.loads(data), kind)
    except (ValueError, msgspec.ValidationError) as error:
        raise Refusal(
            Code.UNAVAILABLE,
            f"A stored {kind.__name__} record is damaged, or comes from a newer Team Mode.",
            "Restart or upgrade Team Mode, or put back a backup.",
        ) from error
