"""Importing the MCP SDK without the work that a stdio server has no use for, which is a third of its time."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec, module_from_spec


@contextmanager
def lean_import() -> Iterator[None]:
    """For a process that is ours. Within it, import each of the SDK's names from the module that defines it."""
    # The import makes many objects and no garbage.
    gc.disable()
    try:
        _defer_wire_models()
        # Their `__init__` files import the SDK's client and its high-level server.
        with _left_empty("mcp"), _left_empty("mcp.server"):
            yield
    finally:
        gc.enable()


def _defer_wire_models() -> None:
    """The SDK has hundreds for each revision, and a session uses a dozen. Each now builds its validator when used."""
    # Their base class is private. If it moves, the start is only slower.
    with suppress(ImportError):
        from mcp_types._wire_base import WireModel

        WireModel.model_config["defer_build"] = True


@contextmanager
def _left_empty(package: str) -> Iterator[None]:
    """The package's modules can be imported, and its `__init__` runs only if one of its names is asked for later."""
    spec = None if package in sys.modules else find_spec(package)
    if not (spec and spec.loader):
        yield
        return
    module, loader = module_from_spec(spec), spec.loader
    sys.modules[package] = module
    parent, _, name = package.rpartition(".")
    if parent:
        setattr(sys.modules[parent], name, module)
    yield

    def fill(name: str) -> object:
        # `inspect` and `warnings` ask every module for such names.
        if name.startswith("__"):
            raise AttributeError(name)
        del vars(module)["__getattr__"]
        loader.exec_module(module)
        return getattr(module, name)

    vars(module)["__getattr__"] = fill
