"""Declare a graph of functions and agents for icode to run."""

from ._builder import BuilderScope, NodeHandle, WorkflowBuilder
from ._graph import Retry, Workflow, WorkflowValidationError
from ._values import Answer, NodeContext, Option, Question, SourceValue, WorkflowValue

__all__ = [
    "Answer",
    "BuilderScope",
    "NodeContext",
    "NodeHandle",
    "Option",
    "Question",
    "Retry",
    "SourceValue",
    "Workflow",
    "WorkflowBuilder",
    "WorkflowValidationError",
    "WorkflowValue",
]
