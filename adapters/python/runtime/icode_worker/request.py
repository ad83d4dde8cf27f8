"""One request of icode's while it is being worked on: its progress, its prints and its questions."""

from __future__ import annotations

import asyncio
import itertools
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import asdict
from typing import Any, TextIO

from chrys.workflows import Answer, Question

from .wire import Channel, Message, NodeError

MAX_PRINTED_BYTES = 64 << 10
MAX_EMITS_A_SECOND = 200
MAX_EMITS = 10_000
MAX_EMITTED_BYTES = 8 << 20

current: ContextVar[Request | None] = ContextVar("current", default=None)


class Request:
    """Once it has ended, nothing more is sent for it, though an abandoned thread may still use it."""

    def __init__(self, channel: Channel, message: Message) -> None:
        self.message = message
        self.ended = False
        self.task: Future[None] | None = None
        self._channel = channel
        self._lock = threading.RLock()
        self._printed = 0
        self._emits = 0
        self._emitted = 0
        self._recent: deque[float] = deque(maxlen=MAX_EMITS_A_SECOND)
        self._numbers = itertools.count(1)
        self._questions: dict[int, Future[list[Message]]] = {}

    def _send(self, **fields: object) -> None:
        with self._lock:
            if not self.ended:
                self._channel.send({"id": self.message["id"], **fields})

    def end(self, **fields: object) -> None:
        with self._lock:
            self._send(truncated=self._printed > MAX_PRINTED_BYTES, **fields)
            self.ended = True

    def cancel(self) -> None:
        """Stops a coroutine. A thread cannot be stopped, and is left behind."""
        self.ended = True
        for future in [self.task, *self._questions.values()]:
            if future is not None:
                future.cancel()

    def print(self, text: str) -> None:
        with self._lock:
            room, encoded = MAX_PRINTED_BYTES - self._printed, text.encode(errors="replace")
            self._printed += len(encoded)
            if room > 0 and text:
                self._send(printed=encoded[:room].decode(errors="ignore"))

    def emit(self, text: str) -> None:
        with self._lock:
            now = time.monotonic()
            self._emits += 1
            self._emitted += len(text.encode(errors="replace"))
            hasty = len(self._recent) == MAX_EMITS_A_SECOND and now - self._recent[0] < 1
            self._recent.append(now)
            if hasty or self._emits > MAX_EMITS or self._emitted > MAX_EMITTED_BYTES:
                message = f"emit is over its limit of {MAX_EMITS_A_SECOND} a second, {MAX_EMITS} in all, or 8 MiB"
                # The attempt fails even if the function catches the error.
                self.end(failure={"class": "protocol_limit", "message": message})
                raise NodeError("protocol_limit", message)
            self._send(emitted=text)

    async def ask(self, questions: Sequence[Question]) -> list[Answer]:
        if self.ended or not self.message.get("attended"):
            raise NodeError("ask_unavailable", "nobody is there to answer ctx.ask; run the workflow in the chat")
        number = next(self._numbers)
        future = self._questions[number] = Future()
        self._send(question=number, form={"fields": [asdict(question) for question in questions]})
        choices = await asyncio.wrap_future(future)
        return [read_answer(question, choice) for question, choice in zip(questions, choices)]

    def answer(self, number: int, choices: list[Message]) -> None:
        future = self._questions.pop(number, None)
        if future is not None and future.set_running_or_notify_cancel():
            future.set_result(choices)


def read_answer(question: Question, choice: Message) -> Answer:
    values = [value.strip() for value in choice.get("values", [])]
    selected = tuple(option.label for option in question.options if option.label in values)
    written = [value for value in values if value not in selected]
    return Answer(selected, "\n".join([*written, choice.get("note", "")]).strip())


class PrintRouter:
    """Stands in for a standard stream, and gives what is written to the request that wrote it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        request = current.get()
        if request is None or not isinstance(text, str):
            return self._stream.write(text)
        request.print(text)
        return len(text)

    def writelines(self, lines: Sequence[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
