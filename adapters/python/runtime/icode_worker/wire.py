"""The messages between icode and the worker, and the limits of what they carry."""

from __future__ import annotations

import json
import math
import threading
from typing import Any, BinaryIO

from chrys.workflows import WorkflowValue

Message = dict[str, Any]

MAX_MESSAGE_BYTES = 16 << 20
MAX_STRING_CHARS = 4 << 20
MAX_DEPTH = 64
MAX_VALUES = 200_000


class NodeError(Exception):
    """A failure of a class that icode does not retry."""

    def __init__(self, failure_class: str, message: str) -> None:
        super().__init__(message)
        self.failure_class = failure_class


class Channel:
    """Writes whole messages, from any thread."""

    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self._lock = threading.Lock()

    def send(self, message: Message) -> None:
        line = json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        if len(line) > MAX_MESSAGE_BYTES:
            raise NodeError("value_too_large", f"a message of {len(line)} bytes is over the limit of 16 MiB")
        with self._lock:
            self._output.write(line + b"\n")
            self._output.flush()


def decode_value(value: Message) -> WorkflowValue:
    return WorkflowValue(value["text"], value["data"])


def encode_value(result: object) -> Message:
    """Refuses what would not arrive as it was returned."""
    value = WorkflowValue(result) if isinstance(result, str) else result
    if not isinstance(value, WorkflowValue):
        raise _unfit(f"the function returned {type(result).__name__}; return a str or a WorkflowValue")
    if not isinstance(value.text, str):
        raise _unfit(f"the value's text is {type(value.text).__name__}, and must be a str")
    _check_string(value.text)
    _check_data(value.data)
    return {"text": value.text, "data": value.data}


def _unfit(message: str) -> NodeError:
    return NodeError("value_not_serializable", message)


def _check_string(text: str) -> None:
    if len(text) > MAX_STRING_CHARS:
        raise NodeError("value_too_large", f"a text of {len(text)} characters is over the limit of {MAX_STRING_CHARS}")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise _unfit("a text holds a lone surrogate, which is not Unicode") from None


def _check_data(data: object) -> None:
    pending, count = [(data, 1)], 1
    while pending:
        value, depth = pending.pop()
        if isinstance(value, (list, dict)):
            count += len(value)
            if depth > MAX_DEPTH or count > MAX_VALUES:
                raise NodeError("value_too_large", f"data is over {MAX_DEPTH} levels deep, or {MAX_VALUES} values")
            pending.extend((item, depth + 1) for item in _items(value))
        elif isinstance(value, str):
            _check_string(value)
        elif isinstance(value, float) and not math.isfinite(value):
            raise _unfit(f"data holds {value}, which JSON lacks")
        elif value is not None and not isinstance(value, (int, float)):
            raise _unfit(f"data holds a {type(value).__name__}, which JSON lacks")


def _items(container: list[object] | dict[object, object]) -> list[object]:
    if isinstance(container, list):
        return container
    for key in container:
        if not isinstance(key, str):
            raise _unfit(f"data has a key of type {type(key).__name__}; keys must be str")
        _check_string(key)
    return list(container.values())
