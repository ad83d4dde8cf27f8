"""Takes icode's requests. Coroutines run on the main thread, and each other function on a thread of its own."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import json
import os
import sys
import threading
from collections.abc import Awaitable, Iterator
from typing import BinaryIO

from chrys.workflows import Workflow

from . import loading, steps
from .request import PrintRouter, Request, current
from .wire import Channel, Message, NodeError, encode_value


class Server:
    def __init__(self, channel: Channel, workflow: Workflow, entry: str, loop: asyncio.AbstractEventLoop) -> None:
        self._channel = channel
        self._workflow = workflow
        self._entry = entry
        self._loop = loop
        self._requests: dict[int, Request] = {}

    def read(self, lines: BinaryIO) -> None:
        """Runs on a thread of its own, so that a coroutine that blocks holds up only other coroutines."""
        try:
            for line in lines:
                self._dispatch(json.loads(line))
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)

    def _dispatch(self, message: Message) -> None:
        number, operation = message["id"], message["op"]
        if operation == "answer":
            if request := self._requests.get(number):
                request.answer(message["question"], message["choices"])
        elif operation == "cancel":
            if request := self._requests.pop(number, None):
                request.cancel()
        else:
            request = self._requests[number] = Request(self._channel, message)
            threading.Thread(target=self._call, args=(request,), daemon=True).start()

    @contextlib.contextmanager
    def _reporting(self, request: Request) -> Iterator[None]:
        current.set(request)
        try:
            yield
        except BaseException as error:  # sys.exit() ends the attempt, and not the worker
            failure = loading.describe(error, self._entry)
            node = self._workflow.definition.nodes[request.message["node"]]
            is_body = request.message["op"] == "work" and node.kind == "python"
            failure["class"] = "python_exception" if is_body else "evaluation_error"
            if isinstance(error, NodeError):
                failure.update({"class": error.failure_class, "message": str(error), "traceback": ""})
            request.end(failure={**loading.site(*node.site), **failure})
        if request.ended:
            self._requests.pop(request.message["id"], None)

    def _call(self, request: Request) -> None:
        with self._reporting(request):
            if request.message["op"] != "work":
                evaluate = steps.route if request.message["op"] == "route" else steps.until
                request.end(result=evaluate(self._workflow, request.message))
                return
            result = steps.work(self._workflow, request)
            if not inspect.isawaitable(result):
                request.end(result={"value": encode_value(result)})
                return
            request.task = asyncio.run_coroutine_threadsafe(self._await(request, result), self._loop)
            if request.ended:  # it was cancelled before it had a task
                request.cancel()

    async def _await(self, request: Request, result: Awaitable[object]) -> None:
        with self._reporting(request):
            request.end(result={"value": encode_value(await result)})


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Moves the protocol to descriptors of its own, which no print or child process can reach."""
    lines, output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = PrintRouter(sys.stderr)
    return lines, output


def _load(request: Request) -> Workflow | None:
    message = request.message
    token = current.set(request)
    try:
        workflow = loading.load(message["path"], message["source"], message.get("files"))
        sites = {name: loading.site(*node.site) for name, node in workflow.definition.nodes.items()}
        request.end(graph={"manifest": workflow.manifest(), "sites": sites})
        return workflow
    except BaseException as error:
        request.end(fault=loading.load_fault(error, message["path"]))
        return None
    finally:
        current.reset(token)


def serve() -> None:
    """Loads one workflow, and works until its input ends."""
    lines, output = _take_streams()
    channel = Channel(output)
    channel.send({"version": ".".join(map(str, sys.version_info[:3]))})
    first = lines.readline()
    if not first:
        return
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)  # before 3.10, a lock that is made at the top level looks for it
    request = Request(channel, json.loads(first))
    workflow = _load(request)
    if workflow is not None:
        server = Server(channel, workflow, request.message["path"], loop)
        threading.Thread(target=server.read, args=(lines,), daemon=True).start()
        asyncio.set_event_loop(loop)
        loop.run_forever()
