"""Puts off the modules that msgspec, orjson and pathlib import but do not need for the hook's work.

Together they cost more than an interpreter start. Each is still loaded if it is ever used.
"""

import os
import sys
from types import ModuleType

# Each module, with the functions that another one imports from it by name.
_DEFERRED = {
    "copy": (),
    "inspect": (),
    "ipaddress": (),
    "msgspec.inspect": (),
    "msgspec.toml": (),
    "msgspec.yaml": (),
    "msgspec._json_schema": ("schema", "schema_components"),
    "shlex": (),
}


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name == "__path__":  # `from ... import` asks whether it is a package
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        __import__(self.__name__)
        return getattr(sys.modules[self.__name__], name)

    def defer_function(self, name: str) -> None:
        def function(*arguments: object, **options: object) -> object:
            return self.__getattr__(name)(*arguments, **options)  # type: ignore[operator]

        setattr(self, name, function)


def defer_modules() -> None:
    for module, functions in _DEFERRED.items():
        stand_in = _defer(module)
        for function in functions:
            stand_in.defer_function(function)
    if sys.platform != "win32":
        _defer("ntpath")
        _defer("platform", system=lambda: os.uname().sysname)  # all that uuid asks of it
        if sys.version_info >= (3, 14):  # where Path.as_uri would bring in ssl, http and email
            _defer("urllib.request", pathname2url=_file_url)
    # msgspec does without it on Python 3.11 and later, and None makes the import fail.
    sys.modules.setdefault("typing_extensions", None)  # type: ignore[arg-type]


def _defer(module: str, **answers: object) -> _StandIn:
    stand_in = _StandIn(module)
    vars(stand_in).update(answers)
    sys.modules.setdefault(module, stand_in)
    return stand_in


def _file_url(path: str, *, add_scheme: bool = False) -> str:
    from urllib.parse import quote

    return "file:" * add_scheme + "//" + quote(os.fsencode(path))
