"""The rules of declaring a workflow."""

from __future__ import annotations

import sys
import unittest
from collections.abc import Callable

from chrys.workflows import (
    BuilderScope,
    NodeHandle,
    Retry,
    WorkflowBuilder,
    WorkflowValidationError,
    WorkflowValue,
)


def echo(value: WorkflowValue) -> str:
    return value.text


async def slow(value: WorkflowValue) -> str:
    return value.text


def one_node(scope: BuilderScope) -> tuple[NodeHandle, NodeHandle]:
    node = scope.python("inner", echo)
    return node, node


class BuilderTest(unittest.TestCase):
    def setUp(self) -> None:
        self.wf = WorkflowBuilder("Title")
        self.a, self.b, self.c = (self.wf.python(name, echo) for name in "abc")
        self.wf.start(self.a)
        self.wf.output(self.c)
        self.wf.edge(self.a, self.b)

    def test_a_mistake_is_refused_where_it_is_made(self) -> None:
        mistakes: dict[str, Callable[[WorkflowBuilder], object]] = {
            "title": lambda wf: WorkflowBuilder(" "),
            "used twice": lambda wf: wf.python("a", echo),
            "not empty": lambda wf: wf.python("", echo),
            "must not start": lambda wf: wf.python("join:x", echo),
            "must not contain": lambda wf: wf.python("x->y", echo),
            r"\(value, ctx\)": lambda wf: wf.python("x", lambda: ""),
            "has a default": lambda wf: wf.python("x", lambda value, n=1: ""),
            "kwargs": lambda wf: wf.python("x", lambda *values: ""),
            "needs the keyword": lambda wf: wf.python("x", lambda value, *, n: ""),
            "timeout": lambda wf: wf.python("x", echo, timeout=float("nan")),
            "max_attempts": lambda wf: Retry(0),
            "backoff": lambda wf: Retry(1, -1),
            "profile": lambda wf: wf.agent("x", profile=""),
            "not be async": lambda wf: wf.edge(self.b, self.c, when=slow),
            "itself": lambda wf: wf.edge(self.a, self.a),
            "declared twice": lambda wf: wf.switch(self.b, [(echo, self.c)], self.c),
            "not a node of this": lambda wf: wf.edge(self.a, NodeHandle("c")),
            "two nodes": lambda wf: wf.chain(self.a),
            "cannot follow a join": lambda wf: wf.join([self.c], self.b),
            "outside the loop": lambda wf: wf.loop("x", lambda scope: (self.a, self.a), echo, 1),
            "inside the loop": lambda wf: wf.loop("x", lambda _: (wf.loop("y", one_node, echo, 1), self.a), echo, 1),
            "max_iterations": lambda wf: wf.loop("x", one_node, echo, 0),
            "on_exhausted": lambda wf: wf.loop("x", one_node, echo, 1, "stop"),
            "start is": lambda wf: wf.start(self.b),
            "output already": lambda wf: wf.output(self.c),
            "'c' cannot be reached": lambda wf: wf.build(),
        }
        for message, mistake in mistakes.items():
            self.setUp()
            with self.subTest(message), self.assertRaisesRegex(WorkflowValidationError, message):
                mistake(self.wf)

    def test_a_cycle_names_a_line_of_its_edges(self) -> None:
        self.wf.chain(self.b, self.c, self.b)
        line = sys._getframe().f_lineno - 1
        with self.assertRaisesRegex(WorkflowValidationError, "cycle") as caught:
            self.wf.build()
        self.assertEqual(caught.exception.site, (__file__, line))

    def test_nothing_else_leads_to_what_follows_a_join(self) -> None:
        self.wf.join([self.b], self.c)
        with self.assertRaisesRegex(WorkflowValidationError, "follows a join"):
            self.wf.edge(self.a, self.c)

    def test_the_manifest(self) -> None:
        loop = self.wf.loop("loop", one_node, echo, 3, "fail")
        agent = self.wf.agent("agent", profile="QA")
        self.wf.switch(self.b, [(echo, loop)], agent)
        self.wf.join([agent, loop], self.c)
        manifest = self.wf.build().manifest()
        nodes = {node["id"]: node for node in manifest["nodes"]}
        self.assertEqual(list(nodes), ["a", "b", "c", "inner", "loop", "agent", "join:c"])
        self.assertEqual(nodes["a"]["callable"], {"name": "echo", "arity": 1, "async": False})
        self.assertEqual((nodes["a"]["timeout"], nodes["agent"]["retry"]["max_attempts"]), (300, 3))
        self.assertEqual((nodes["inner"]["parent_loop"], nodes["loop"]["loop"]["body"]), ("loop", ["inner"]))
        self.assertEqual(manifest["edges"][2]["switch"], {"group": "b", "position": None, "default": True})
        with self.assertRaisesRegex(WorkflowValidationError, "has been built"):
            self.wf.python("late", echo)
