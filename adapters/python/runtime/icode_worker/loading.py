"""Loads a workflow from the bytes that were trusted, and from no others."""

from __future__ import annotations

import hashlib
import importlib.machinery as machinery
import linecache
import os
import sys
import traceback
import types
from pathlib import Path

from chrys.workflows import Workflow, WorkflowValidationError

from .wire import Message

MODULE_NAME = "__chrys_workflow__"
MAX_ERROR_CHARS = 8000
_RUNTIME = str(Path(__file__).parent.parent) + os.sep


class MissingWorkflowError(Exception):
    pass


class TrustedFolder:
    """The folder of a workflow's entry, as imports see it: it holds only the files that were trusted."""

    def __init__(self, root: str, digests: dict[str, str]) -> None:
        self._root = Path(root)
        self._digests = {self._root / name: digest for name, digest in digests.items()}

    def install(self) -> None:
        sys.path_hooks.insert(0, self._finder)
        sys.path_importer_cache.clear()
        sys.path.insert(0, str(self._root))

    def holds(self, path: str) -> bool:
        return Path(os.path.abspath(path)) in self._digests

    def read(self, path: str) -> bytes:
        content = Path(path).read_bytes()
        if hashlib.sha256(content).hexdigest() != self._digests[Path(os.path.abspath(path))]:
            raise ImportError(f"{path} has changed since the workflow was trusted")
        return content

    def _finder(self, path: str) -> _Finder:
        folder = Path(os.path.abspath(path))
        inside = folder.is_relative_to(self._root) and folder.is_dir()
        # A hidden folder, such as .venv, belongs to the environment.
        if not inside or any(part.startswith(".") for part in folder.relative_to(self._root).parts):
            raise ImportError("not a folder of the workflow")
        return _Finder(str(folder), self)


class _Finder(machinery.FileFinder):
    def __init__(self, path: str, folder: TrustedFolder) -> None:
        super().__init__(
            path,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
        )
        self._folder = folder

    def find_spec(self, fullname: str, target: types.ModuleType | None = None) -> machinery.ModuleSpec | None:
        spec = super().find_spec(fullname, target)
        if spec is None or spec.origin is None:
            return spec
        if not self._folder.holds(spec.origin):
            return None
        content = self._folder.read(spec.origin)
        if isinstance(spec.loader, machinery.SourceFileLoader):
            spec.loader = _Loader(fullname, spec.origin, content)
        return spec


class _Loader(machinery.SourceFileLoader):
    """Compiles the bytes that were checked, where the usual loader might take cached bytecode."""

    def __init__(self, fullname: str, path: str, content: bytes) -> None:
        super().__init__(fullname, path)
        self._content = content

    def get_code(self, fullname: str | None) -> types.CodeType:
        return compile(self._content, self.path, "exec", dont_inherit=True)


def load(path: str, source: str, digests: dict[str, str] | None) -> Workflow:
    """Without digests the workflow is a built-in one, and has no folder."""
    if digests:
        TrustedFolder(os.path.dirname(path), digests).install()
    source = source.removeprefix("\ufeff")
    linecache.cache[path] = (len(source), None, [line + "\n" for line in source.split("\n")], path)
    module = sys.modules[MODULE_NAME] = types.ModuleType(MODULE_NAME)
    module.__file__ = path
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    workflow = getattr(module, "workflow", None)
    if not isinstance(workflow, Workflow):
        raise MissingWorkflowError("the file does not set `workflow` to what build() returns")
    return workflow


def site(file: str, line: int) -> Message:
    return {"file": file, "line": line, "source_line": linecache.getline(file, line).rstrip()[:500]}


def describe(error: BaseException, entry: str) -> Message:
    """An error's text, its traceback without the worker's frames, and its last place in the user's code."""
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith((_RUNTIME, "<frozen "))]
    folder = os.path.dirname(entry) + os.sep
    own = [frame for frame in trace.stack if frame.filename.startswith(folder) and "-packages" not in frame.filename]
    try:
        text = str(error)
    except Exception:
        text = ""
    return {
        "message": f"{type(error).__name__}: {text}".removesuffix(": ")[:MAX_ERROR_CHARS],
        "traceback": "".join(trace.format())[-MAX_ERROR_CHARS:],
        **(site(own[-1].filename, own[-1].lineno or 0) if own else {}),
    }


def load_fault(error: BaseException, entry: str) -> Message:
    fault = {"code": "load_error", "file": entry, **describe(error, entry)}
    if isinstance(error, MissingWorkflowError):
        fault.update(code="missing_workflow", message=str(error), traceback="", hint="add: workflow = builder.build()")
    elif isinstance(error, WorkflowValidationError):
        fault.update(site(*error.site) if error.site else {}, code="sdk_validation_error", message=str(error))
    elif isinstance(error, SyntaxError) and error.filename and error.lineno:
        fault.update(
            site(error.filename, error.lineno),
            code="syntax_error",
            message=f"{type(error).__name__}: {error.msg}",
            column=error.offset,
            end_line=getattr(error, "end_lineno", None),
            end_column=getattr(error, "end_offset", None),
        )
    elif isinstance(error, ModuleNotFoundError):
        fault["hint"] = "icode installs nothing; name an environment that has the module with [tool.chrys] python"
    return fault
