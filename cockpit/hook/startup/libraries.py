"""Makes the installed packages importable in an interpreter that was started with -S."""

import os
import sys

import cockpit

_NEEDED = ("msgspec", "orjson", "ahocorasick_rs")


def enable_libraries() -> None:
    """Running `site` would do it too, but costs up to a whole interpreter start."""
    if not sys.flags.no_site:
        return
    package = cockpit.__path__[0]
    root = os.path.dirname(package)
    if not os.path.isdir(os.path.join(package, "parsers")) and root not in cockpit.__path__:
        cockpit.__path__.append(root)  # a checkout in which git wrote the link as a text file
    environment = os.path.dirname(os.path.dirname(sys.executable))
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    for folder in (
        root,
        os.path.join(environment, "lib", version, "site-packages"),
        os.path.join(environment, "Lib", "site-packages"),
    ):
        if all(os.path.isdir(os.path.join(folder, name)) for name in _NEEDED):
            if folder not in sys.path:
                sys.path.append(folder)
            return
    import site

    site.main()
