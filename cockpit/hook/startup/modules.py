"""Imports from one file of compiled code, instead of searching for and opening one per module."""

import marshal
import os
import sys
import time
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType

from cockpit.hook.startup.store import Store

_SETTLED_SECONDS = 5  # a source that changed since this run began may not be what it imported


class ModuleCache:
    """A finder and loader. A record holds while its source file keeps its size and time."""

    def __init__(self) -> None:
        self._store = Store("modules")
        self._earlier = set(sys.modules)
        self._began = time.time()
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        try:
            path, stamp, folders, code = marshal.loads(self._store.get(name))
            if stamp != _stamp(path):
                return None
        except (OSError, ValueError, EOFError, TypeError):
            return None
        spec = ModuleSpec(name, self, origin=path, loader_state=code)  # type: ignore[arg-type]
        spec.submodule_search_locations = folders
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        module.__file__ = module.__spec__.origin
        exec(module.__spec__.loader_state, vars(module))

    def save(self) -> None:
        """Adds the modules that were imported in the usual way."""
        records = {}
        for name in sys.modules.keys() - self._earlier if self._store.is_writable else ():
            spec = getattr(sys.modules[name], "__spec__", None)
            if spec and spec.name == name and isinstance(spec.loader, SourceFileLoader):
                stamp, folders = _stamp(spec.origin), spec.submodule_search_locations
                if stamp[0] < self._began - _SETTLED_SECONDS:
                    code = spec.loader.get_code(name)
                    records[name] = marshal.dumps((spec.origin, stamp, folders, code))
        self._store.add(records)


def _stamp(path: str) -> tuple[float, int]:
    status = os.stat(path)
    return status.st_mtime, status.st_size
