"""Puts a kRPC script on the clock of the world that "gantry run" serves. See docs/scripts.md.

Python imports this at start-up, since its folder heads PYTHONPATH. Time stays the wall's until the
program imports krpc, so the tools that merely start a script run as ever.
"""

from __future__ import annotations

import importlib
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from types import ModuleType
from typing import Callable, Sequence


class AfterImport:
    """An import hook that hands a module to a function, once the module has run."""

    def __init__(self) -> None:
        self.wanted: dict[str, Callable[[ModuleType], None]] = {}

    def add(self, name: str, then: Callable[[ModuleType], None]) -> None:
        if name in sys.modules:
            then(sys.modules[name])
        else:
            self.wanted[name] = then

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in self.wanted:
            return None
        specs = (f.find_spec(name, path, target) for f in sys.meta_path if f is not self and hasattr(f, "find_spec"))
        spec = next((s for s in specs if s is not None), None)
        if spec is None or spec.loader is None or not hasattr(spec.loader, "exec_module"):
            return spec
        execute = spec.loader.exec_module

        def execute_then(module: ModuleType) -> None:
            execute(module)
            if module.__name__ in self.wanted:  # an archive's loader serves other modules too
                self.wanted.pop(module.__name__)(module)

        setattr(spec.loader, "exec_module", execute_then)
        return spec


def install() -> None:
    hook = AfterImport()
    sys.meta_path.insert(0, hook)
    client = importlib.import_module("gantry_krpc")
    scheduler = None
    if os.environ.get("GANTRY_CLOCK") == "world":
        scheduler = importlib.import_module("gantry_scheduler").Scheduler()
        importlib.import_module("gantry_stdlib").install(scheduler, hook.add)
    hook.add("krpc", lambda krpc: client.install(krpc, scheduler))


def chain() -> None:
    """Runs the sitecustomize that this one hides, if there is one."""
    here = os.path.dirname(os.path.abspath(__file__))
    spec = PathFinder.find_spec("sitecustomize", [p for p in sys.path if os.path.abspath(p) != here])
    if spec is not None and spec.loader is not None:
        sys.modules["sitecustomize"] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


if not any(type(finder).__name__ == "AfterImport" for finder in sys.meta_path):  # one run may start another
    install()
chain()
