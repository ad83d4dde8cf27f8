"""What a node's function is given, and what it may ask."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, overload

MAX_QUESTIONS = 5
MAX_OPTIONS = 8


@dataclass(frozen=True)
class WorkflowValue:
    """What passes along an edge: a text, and any strict JSON beside it."""

    text: str
    data: Any = None


@dataclass(frozen=True)
class SourceValue:
    """What one source delivered to a join."""

    node_id: str
    activation_id: str
    value: WorkflowValue


def _check_text(what: str, text: object, *, required: bool = False, limit: int | None = None) -> None:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    if required and not text.strip():
        raise ValueError(f"{what} is blank")
    if limit is not None and len(text.strip()) > limit:
        raise ValueError(f"{what} is longer than {limit} characters")


@dataclass(frozen=True)
class Option:
    """An answer on offer."""

    label: str
    description: str = ""

    def __post_init__(self) -> None:
        _check_text("an option's label", self.label, required=True, limit=200)
        _check_text("an option's description", self.description, limit=500)
        object.__setattr__(self, "label", self.label.strip())


@dataclass(frozen=True, init=False)
class Question:
    """A question in Markdown. The user may always write an answer of their own."""

    question: str
    header: str
    options: tuple[Option, ...]
    multi_select: bool

    def __init__(
        self, question: str, header: str = "", options: Sequence[Option | str] = (), multi_select: bool = False
    ) -> None:
        _check_text("a question", question, required=True)
        _check_text("a question's header", header, limit=64)
        if not isinstance(options, (list, tuple)):
            raise TypeError("options must be a list or a tuple")
        offered = tuple(option if isinstance(option, Option) else Option(option) for option in options)
        if len(offered) > MAX_OPTIONS:
            raise ValueError(f"a question takes at most {MAX_OPTIONS} options")
        if len({option.label for option in offered}) < len(offered):
            raise ValueError("two options have the same label")
        if multi_select and not offered:
            raise ValueError("multi_select needs at least one option")
        vars(self).update(question=question, header=header, options=offered, multi_select=bool(multi_select))


@dataclass(frozen=True)
class Answer:
    """The labels that the user picked, in the order of the options, and what they wrote."""

    selected: tuple[str, ...] = ()
    text: str = ""

    @property
    def answered(self) -> bool:
        """False if the question was skipped."""
        return bool(self.selected or self.text)

    @property
    def choice(self) -> str | None:
        """The one label that was picked, if any."""
        if len(self.selected) > 1:
            raise ValueError("several options were picked; read `selected`")
        return self.selected[0] if self.selected else None


class NodeContext:
    """The second argument of a node's function. It serves one attempt."""

    def __init__(
        self, emit: Callable[[str], None], ask: Callable[[Sequence[Question]], Awaitable[Sequence[Answer]]]
    ) -> None:
        self._emit = emit
        self._ask = ask

    def emit(self, text: str) -> None:
        """Show progress. It is no part of the node's value."""
        _check_text("the text to emit", text)
        self._emit(text)

    @overload
    async def ask(self, prompt: str) -> str: ...
    @overload
    async def ask(self, prompt: Question) -> Answer: ...
    @overload
    async def ask(self, prompt: list[Question] | tuple[Question, ...]) -> tuple[Answer, ...]: ...
    async def ask(self, prompt: object) -> str | Answer | tuple[Answer, ...]:
        """Ask the user, and wait. The answer has the form of the question."""
        if isinstance(prompt, str):
            return (await self._ask([Question(prompt)]))[0].text
        if isinstance(prompt, Question):
            return (await self._ask([prompt]))[0]
        if not isinstance(prompt, (list, tuple)) or not all(isinstance(item, Question) for item in prompt):
            raise TypeError("ask takes a str, a Question, or a list or tuple of Questions")
        if not 1 <= len(prompt) <= MAX_QUESTIONS:
            raise ValueError(f"ask takes 1 to {MAX_QUESTIONS} questions at once")
        return tuple(await self._ask(prompt))
