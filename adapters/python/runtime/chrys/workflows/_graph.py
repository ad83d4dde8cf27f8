"""A workflow's graph, and its manifest."""

from __future__ import annotations

import graphlib
import inspect
import math
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

Function = Callable[..., Any]
Site = tuple[str, int]


class WorkflowValidationError(ValueError):
    """A declaration that breaks a rule. `site` is its place, if that is not the line that raised."""

    def __init__(self, message: str, site: Site | None = None) -> None:
        super().__init__(message)
        self.site = site


def require(condition: object, message: str, site: Site | None = None) -> None:
    if not condition:
        raise WorkflowValidationError(message, site)


def is_count(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and 1 <= value < 2**63


def is_seconds(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and 0 <= value < math.inf


def caller() -> Site:
    """The line, outside this package, that is declaring something."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


@dataclass(frozen=True)
class Retry:
    """How often a node is tried, the first time included, and the seconds between attempts."""

    max_attempts: int
    backoff: float = 0.0

    def __post_init__(self) -> None:
        require(is_count(self.max_attempts), "max_attempts must be a whole number, 1 or more")
        require(is_seconds(self.backoff), "backoff must be a finite number of seconds, 0 or more")


@dataclass(frozen=True)
class Checked:
    """A function whose signature suits its use."""

    function: Function
    name: str
    arity: int
    is_async: bool


def check_function(what: str, function: Function, *, is_body: bool = False) -> Checked:
    """Only a node's body may be async, or take a context."""
    require(callable(function), f"{what} must be a function")
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise WorkflowValidationError(f"{what} has no signature to check; wrap it in a lambda") from None
    arity = 0
    for parameter in parameters:
        has_default = parameter.default is not parameter.empty
        if parameter.kind is parameter.KEYWORD_ONLY:
            require(has_default, f"{what} needs the keyword {parameter.name!r}, which nothing would give it")
            continue
        variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        require(not variadic, f"{what} must not take *args or **kwargs")
        require(not has_default, f"{what} has a default for {parameter.name!r}; put `*,` before that parameter")
        arity += 1
    is_async = inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__)
    if is_body:
        require(arity in (1, 2), f"{what} must take (value) or (value, ctx)")
    else:
        require(arity == 1, f"{what} must take one argument")
        require(not is_async, f"{what} must not be async")
    return Checked(function, getattr(function, "__qualname__", type(function).__qualname__), arity, is_async)


@dataclass(frozen=True)
class Loop:
    entry: str
    exit: str
    body: tuple[str, ...]
    until: Checked
    max_iterations: int
    on_exhausted: str


@dataclass(frozen=True)
class Node:
    id: str
    kind: str
    parent: str | None
    timeout: float | None = None
    retry: Retry = field(default_factory=lambda: Retry(1))
    function: Checked | None = None
    agent: dict[str, str | None] | None = None
    loop: Loop | None = None
    site: Site = field(default_factory=caller)

    def manifest(self) -> dict[str, Any]:
        function, loop = self.function, self.loop
        return {
            "id": self.id,
            "kind": self.kind,
            "parent_loop": self.parent,
            "timeout": self.timeout,
            "retry": {"max_attempts": self.retry.max_attempts, "backoff": float(self.retry.backoff)},
            "agent": self.agent and dict(self.agent),
            "callable": function and {"name": function.name, "arity": function.arity, "async": function.is_async},
            "loop": loop and {**vars(loop), "body": list(loop.body), "until": loop.until.name},
        }


@dataclass(frozen=True)
class Case:
    """An edge's place in a switch. The default has no position."""

    group: str
    position: int | None
    default: bool


@dataclass(frozen=True)
class Edge:
    src: str
    dst: str
    predicate: Checked | None = None
    case: Case | None = None
    site: Site = field(default_factory=caller)

    @property
    def id(self) -> str:
        return f"{self.src}->{self.dst}"

    @property
    def conditional(self) -> bool:
        return self.predicate is not None or self.case is not None

    def manifest(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "src": self.src,
            "dst": self.dst,
            "conditional": self.conditional,
            "predicate": self.predicate and self.predicate.name,
            "switch": self.case and asdict(self.case),
        }


@dataclass
class Definition:
    """All that has been declared, in that order."""

    title: str
    description: str | None
    start: str | None = None
    outputs: list[str] = field(default_factory=list)
    nodes: dict[str, Node] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)
    incoming: dict[str, list[Edge]] = field(default_factory=dict)
    outgoing: dict[str, list[Edge]] = field(default_factory=dict)

    def check(self) -> None:
        require(self.start is not None, "the workflow has no start; call start(node)")
        require(self.outputs, "the workflow has no output; call output(node)")
        sources = {name: [edge.src for edge in edges] for name, edges in self.incoming.items()}
        try:
            graphlib.TopologicalSorter(sources).prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1]
            message = f"the edges {' -> '.join(cycle)} make a cycle; use loop() to repeat work"
            raise WorkflowValidationError(message, self.edges[f"{cycle[-2]}->{cycle[-1]}"].site) from None
        # Without cycles, whatever cannot be reached comes after a node that no edge leads to.
        firsts = {name: node.loop.entry for name, node in self.nodes.items() if node.loop}
        for name, node in self.nodes.items():
            first = self.start if node.parent is None else firsts.get(node.parent)
            require(sources[name] or name == first, f"the node {name!r} cannot be reached from {first!r}", node.site)

    def warnings(self) -> list[dict[str, str]]:
        return [
            {
                "code": "loop_exit_all_conditional",
                "node_id": name,
                "message": f"every edge into {node.loop.exit!r}, the exit of the loop {name!r}, has a condition; "
                "a round in which none passes fails the run",
            }
            for name, node in self.nodes.items()
            if node.loop and {edge.conditional for edge in self.incoming[node.loop.exit]} == {True}
        ]


@dataclass(frozen=True)
class Workflow:
    """A graph that has been checked. A workflow's file keeps it in the variable `workflow`."""

    definition: Definition

    def manifest(self) -> dict[str, Any]:
        """The graph as JSON."""
        graph = self.definition
        return {
            "schema_version": 1,
            "title": graph.title,
            "description": graph.description,
            "start": graph.start,
            "outputs": list(graph.outputs),
            "nodes": [node.manifest() for node in graph.nodes.values()],
            "edges": [edge.manifest() for edge in graph.edges.values()],
            "warnings": graph.warnings(),
        }
