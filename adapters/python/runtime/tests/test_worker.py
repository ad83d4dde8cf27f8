"""Values, questions and limits, as a node's function meets them."""

from __future__ import annotations

import asyncio
import hashlib
import io
import json
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from chrys.workflows import Answer, NodeContext, Option, Question, WorkflowBuilder, WorkflowValue
from icode_worker import steps
from icode_worker.loading import TrustedFolder
from icode_worker.request import MAX_PRINTED_BYTES, Request, read_answer
from icode_worker.wire import MAX_STRING_CHARS, MAX_VALUES, Channel, NodeError, encode_value


def nested(depth: int) -> object:
    return [nested(depth - 1)] if depth else 0


class ValueTest(unittest.TestCase):
    def test_what_is_at_a_limit_passes(self) -> None:
        for data in (nested(64), [0] * (MAX_VALUES - 1), {"a": [None, True, 1.5, 10**30]}):
            self.assertEqual(encode_value(WorkflowValue("", data))["data"], data)

    def test_what_json_would_change_is_refused(self) -> None:
        unfit = [WorkflowValue("", data) for data in ((1,), {1}, b"", float("nan"), {1: 2}, ["\ud800"])]
        large = [WorkflowValue("", nested(65)), WorkflowValue("", [0] * MAX_VALUES), "x" * (MAX_STRING_CHARS + 1)]
        for failure_class, values in (("value_not_serializable", [None, 3, *unfit]), ("value_too_large", large)):
            for index, value in enumerate(values):
                with self.subTest(failure_class, index=index):
                    with self.assertRaises(NodeError) as caught:
                        encode_value(value)
                    self.assertEqual(caught.exception.failure_class, failure_class)


class QuestionTest(unittest.TestCase):
    def test_bad_questions(self) -> None:
        bad: list[dict[str, Any]] = [
            {"question": " "},
            {"header": "h" * 65},
            {"options": ["a", Option(" a ")]},
            {"options": list("abcdefghi")},
            {"multi_select": True},
        ]
        for fields in bad:
            with self.subTest(fields), self.assertRaises(ValueError):
                Question(**{"question": "Which?", **fields})

    def test_answers(self) -> None:
        question = Question("Which?", options=["a", "b"], multi_select=True)
        self.assertEqual(read_answer(question, {"values": ["b", "a"], "note": "both"}), Answer(("a", "b"), "both"))
        self.assertEqual(read_answer(question, {"values": [" b "]}).choice, "b")
        self.assertEqual(read_answer(question, {"values": ["neither"]}), Answer((), "neither"))
        self.assertFalse(read_answer(question, {}).answered)
        with self.assertRaises(ValueError):
            _ = Answer(("a", "b")).choice

    def test_an_answer_has_the_form_of_its_question(self) -> None:
        async def person(questions: Sequence[Question]) -> list[Answer]:
            return [Answer((), question.question) for question in questions]

        context = NodeContext(print, person)
        self.assertEqual(asyncio.run(context.ask("x")), "x")
        self.assertEqual(asyncio.run(context.ask(Question("x"))), Answer((), "x"))
        self.assertEqual(asyncio.run(context.ask([Question("x")])), (Answer((), "x"),))
        with self.assertRaises(ValueError):
            asyncio.run(context.ask([Question("x")] * 6))


class RequestTest(unittest.TestCase):
    def setUp(self) -> None:
        self.output = io.BytesIO()
        self.request = Request(Channel(self.output), {"id": 1})

    def sent(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.getvalue().splitlines()]

    def test_a_flood_of_emits_ends_the_attempt_even_if_it_is_caught(self) -> None:
        with self.assertRaises(NodeError):
            self.request.emit("x" * (9 << 20))
        self.request.end(result={})
        self.assertEqual([message["failure"]["class"] for message in self.sent()], ["protocol_limit"])

    def test_only_the_first_prints_are_kept(self) -> None:
        for _ in range(100):
            self.request.print("x" * 1000)
        self.request.end(result={})
        self.assertEqual(sum(len(message.get("printed", "")) for message in self.sent()), MAX_PRINTED_BYTES)
        self.assertTrue(self.sent()[-1]["truncated"])


class StepTest(unittest.TestCase):
    def test_a_switch_stops_at_its_first_case_and_leaves_other_edges_alone(self) -> None:
        wf = WorkflowBuilder("Title")
        start, a, b, c, d = (wf.python(name, lambda value: "") for name in "sabcd")
        wf.switch(start, [(lambda value: value.text, a), (lambda value: 1 / (len(value.text) - 1) > 0, b)], c)
        wf.edge(start, d, when=lambda value: True)
        wf.start(start)
        wf.output(start)
        workflow = wf.build()
        for text, passed in (("x", ["a", "d"]), ("", ["c", "d"])):
            message = {"node": "s", "value": {"text": text, "data": None}}
            self.assertEqual(steps.route(workflow, message), {"passed": passed})


class TrustTest(unittest.TestCase):
    def test_a_file_that_has_changed_is_not_read(self) -> None:
        with tempfile.TemporaryDirectory() as root:
            file = Path(root, "helper.py")
            folder = TrustedFolder(root, {"helper.py": hashlib.sha256(b"x = 1").hexdigest()})
            file.write_bytes(b"x = 1")
            self.assertEqual(folder.read(str(file)), b"x = 1")
            file.write_bytes(b"x = 2")
            with self.assertRaisesRegex(ImportError, "has changed"):
                folder.read(str(file))
