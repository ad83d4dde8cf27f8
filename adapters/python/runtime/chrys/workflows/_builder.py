"""The calls that declare a workflow. Each refuses a mistake at the line that makes it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ._graph import (
    Case,
    Definition,
    Edge,
    Function,
    Loop,
    Node,
    Retry,
    Workflow,
    check_function,
    is_count,
    is_seconds,
    require,
)
from ._values import SourceValue, WorkflowValue

Predicate = Callable[[WorkflowValue], object]
JOIN_PREFIX = "join:"


@dataclass(frozen=True)
class NodeHandle:
    """Stands for a node in later declarations."""

    node_id: str


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _seconds(timeout: float | None) -> float | None:
    require(timeout is None or (is_seconds(timeout) and timeout > 0), "timeout must be seconds above 0, or None")
    return None if timeout is None else float(timeout)


def _attempts(retry: Retry | None, default: int) -> Retry:
    require(retry is None or isinstance(retry, Retry), "retry must be a Retry, such as Retry(3)")
    return retry or Retry(default)


class _Draft:
    """The graph that the scopes of one builder add to."""

    def __init__(self, graph: Definition) -> None:
        self.graph = graph
        self.handles: dict[str, NodeHandle] = {}
        self.names: set[str] = set()
        self.open_loop: str | None = None
        self.built = False

    def reserve(self, name: str) -> str:
        require(_is_text(name), "a node's name must be a str that is not empty")
        require(not name.startswith(JOIN_PREFIX), f"the name {name!r} must not start with {JOIN_PREFIX!r}")
        require("->" not in name, f"the name {name!r} must not contain '->'")
        require(name not in self.names, f"the name {name!r} is used twice")
        self.names.add(name)
        return name

    def add_node(self, node: Node) -> NodeHandle:
        self.graph.nodes[node.id] = node
        self.graph.incoming[node.id], self.graph.outgoing[node.id] = [], []
        self.handles[node.id] = NodeHandle(node.id)
        return self.handles[node.id]

    def add_edge(self, edge: Edge) -> None:
        require(edge.src != edge.dst, f"the node {edge.src!r} cannot lead to itself; use loop() to repeat work")
        require(edge.id not in self.graph.edges, f"the edge {edge.id} is declared twice")
        joined = JOIN_PREFIX + edge.dst in self.graph.nodes and edge.src != JOIN_PREFIX + edge.dst
        require(not joined, f"the node {edge.dst!r} follows a join, so no other edge may lead to it")
        self.graph.edges[edge.id] = edge
        self.graph.outgoing[edge.src].append(edge)
        self.graph.incoming[edge.dst].append(edge)


class BuilderScope:
    """Declares nodes and edges: those of the top level, or of one loop's body."""

    def __init__(self, draft: _Draft, loop: str | None) -> None:
        self._draft = draft
        self._loop = loop

    def _check_open(self) -> None:
        require(not self._draft.built, "the workflow has been built, and cannot change")
        require(self._loop in (None, self._draft.open_loop), f"the body of the loop {self._loop!r} has returned")

    def _own(self, handle: NodeHandle) -> str:
        self._check_open()
        given = isinstance(handle, NodeHandle) and self._draft.handles.get(handle.node_id) is handle
        require(given, f"{handle!r} is not a node of this builder; pass what python(), agent() or loop() returned")
        parent = self._draft.graph.nodes[handle.node_id].parent
        place = "outside" if parent is None else "inside"
        require(parent == self._loop, f"the node {handle.node_id!r} is {place} the loop {parent or self._loop!r}")
        return handle.node_id

    def python(
        self, name: str, fn: Function, *, timeout: float | None = 300.0, retry: Retry | None = None
    ) -> NodeHandle:
        """Add a node that calls fn(value) or fn(value, ctx), which returns a str or a WorkflowValue."""
        self._check_open()
        function = check_function(f"the function of {name!r}", fn, is_body=True)
        seconds, attempts = _seconds(timeout), _attempts(retry, 1)
        return self._draft.add_node(Node(self._draft.reserve(name), "python", self._loop, seconds, attempts, function))

    def agent(
        self,
        name: str,
        *,
        profile: str,
        model: str | None = None,
        instructions_suffix: str | None = None,
        timeout: float | None = None,
        retry: Retry | None = None,
    ) -> NodeHandle:
        """Add a node that gives its input's text to an agent."""
        self._check_open()
        require(_is_text(profile), "profile must name an agent")
        require(model is None or _is_text(model), "model must name a model, or be None")
        require(isinstance(instructions_suffix, (str, type(None))), "instructions_suffix must be a str, or None")
        agent = {"profile": profile, "model": model, "instructions_suffix": instructions_suffix}
        seconds, attempts = _seconds(timeout), _attempts(retry, 3)
        node = Node(self._draft.reserve(name), "agent", self._loop, seconds, attempts, agent=agent)
        return self._draft.add_node(node)

    def edge(self, src: NodeHandle, dst: NodeHandle, *, when: Predicate | None = None) -> None:
        """Pass src's value to dst, if when(value) is true."""
        predicate = None if when is None else check_function("when", when)
        self._draft.add_edge(Edge(self._own(src), self._own(dst), predicate))

    def chain(self, *nodes: NodeHandle) -> None:
        """Pass each node's value to the next."""
        require(len(nodes) >= 2, "chain takes two nodes or more")
        for src, dst in zip(nodes, nodes[1:]):
            self.edge(src, dst)

    def switch(self, src: NodeHandle, cases: Iterable[tuple[Predicate, NodeHandle]], default: NodeHandle) -> None:
        """Pass src's value to the first case whose predicate is true, or else to default."""
        name = self._own(src)
        require(not any(edge.case for edge in self._draft.graph.outgoing[name]), f"{name!r} has a switch already")
        for position, case in enumerate(cases):
            require(isinstance(case, tuple) and len(case) == 2, "each case must be a tuple (predicate, node)")
            predicate = check_function("a case's predicate", case[0])
            self._draft.add_edge(Edge(name, self._own(case[1]), predicate, Case(name, position, False)))
        self._draft.add_edge(Edge(name, self._own(default), None, Case(name, None, True)))

    def join(
        self,
        sources: Sequence[NodeHandle],
        dst: NodeHandle,
        *,
        combine: Callable[[list[SourceValue]], str | WorkflowValue] | None = None,
    ) -> None:
        """Wait for the sources, and pass dst one value made of those that delivered."""
        target = self._own(dst)
        require(isinstance(sources, Iterable), "join takes a list of sources")
        names = [self._own(source) for source in sources]
        require(names, "join takes one source or more")
        require(not self._draft.graph.incoming[target], f"another edge leads to {target!r}, so it cannot follow a join")
        function = None if combine is None else check_function("combine", combine)
        join = self._draft.add_node(Node(JOIN_PREFIX + target, "join", self._loop, function=function)).node_id
        for name in names:
            self._draft.add_edge(Edge(name, join))
        self._draft.add_edge(Edge(join, target))


class WorkflowBuilder(BuilderScope):
    """Declares a workflow."""

    def __init__(self, title: str, *, description: str | None = None) -> None:
        require(_is_text(title), "the title must be a str that is not blank")
        require(isinstance(description, (str, type(None))), "description must be a str, or None")
        super().__init__(_Draft(Definition(title, description)), None)

    def loop(
        self,
        name: str,
        body: Callable[[BuilderScope], tuple[NodeHandle, NodeHandle]],
        until: Predicate,
        max_iterations: int,
        on_exhausted: str = "continue",
    ) -> NodeHandle:
        """Add a node that repeats what body(scope) declares, from its entry to its exit, until until(value)."""
        self._check_open()
        draft = self._draft
        require(draft.open_loop is None, f"a loop cannot be declared inside the loop {draft.open_loop!r}")
        require(callable(body), "body must be a function")
        require(is_count(max_iterations), "max_iterations must be a whole number, 1 or more")
        require(on_exhausted in ("continue", "fail"), "on_exhausted must be 'continue' or 'fail'")
        test = check_function("until", until)
        scope = BuilderScope(draft, draft.reserve(name))
        draft.open_loop = name
        try:
            ends = body(scope)
            require(isinstance(ends, tuple) and len(ends) == 2, f"the body of {name!r} must return (entry, exit)")
            entry, last = scope._own(ends[0]), scope._own(ends[1])
        finally:
            draft.open_loop = None
        inside = tuple(node.id for node in draft.graph.nodes.values() if node.parent == name)
        loop = Loop(entry, last, inside, test, max_iterations, on_exhausted)
        return draft.add_node(Node(name, "loop", None, loop=loop))

    def start(self, node: NodeHandle) -> None:
        """Name the node that gets the run's input."""
        name, graph = self._own(node), self._draft.graph
        require(graph.start is None, f"the start is {graph.start!r} already")
        graph.start = name

    def output(self, node: NodeHandle) -> None:
        """Make a node's value a result of the run."""
        name, graph = self._own(node), self._draft.graph
        require(name not in graph.outputs, f"{name!r} is an output already")
        graph.outputs.append(name)

    def build(self) -> Workflow:
        """Check the graph as a whole, and end its declaration."""
        self._check_open()
        require(self._draft.open_loop is None, "build() cannot be called in a loop's body")
        self._draft.graph.check()
        self._draft.built = True
        return Workflow(self._draft.graph)
