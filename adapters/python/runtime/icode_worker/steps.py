"""Calls the user's functions."""

from __future__ import annotations

from chrys.workflows import NodeContext, SourceValue, Workflow

from .request import Request
from .wire import Message, decode_value


def work(workflow: Workflow, request: Request) -> object:
    """Calls a node's function, or a join's. The result may have to be awaited."""
    message = request.message
    node = workflow.definition.nodes[message["node"]]
    assert node.function is not None
    if node.kind == "join":
        sources = [SourceValue(s["node_id"], s["activation_id"], decode_value(s)) for s in message["sources"]]
        return node.function.function(sources)
    arguments = (decode_value(message["value"]), NodeContext(request.emit, request.ask))
    return node.function.function(*arguments[: node.function.arity])


def route(workflow: Workflow, message: Message) -> Message:
    """Lists the targets of the conditional edges that pass."""
    value = decode_value(message["value"])
    passed, switched = [], False
    for edge in workflow.definition.outgoing[message["node"]]:
        if not edge.conditional or (edge.case and switched):
            continue
        if edge.predicate is None or edge.predicate.function(value):
            passed.append(edge.dst)
            switched = switched or edge.case is not None
    return {"passed": passed}


def until(workflow: Workflow, message: Message) -> Message:
    loop = workflow.definition.nodes[message["node"]].loop
    assert loop is not None
    return {"stop": bool(loop.until.function(decode_value(message["value"])))}
