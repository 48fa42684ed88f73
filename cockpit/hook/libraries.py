"""Makes the installed packages importable in an interpreter that was started with -S."""

import os
import sys


def enable_libraries() -> None:
    """Adds their folder to the path. Running `site` would too, but costs an interpreter start."""
    if not sys.flags.no_site:
        return
    root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    environment = os.path.dirname(os.path.dirname(sys.executable))
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    for folder in (
        root,
        os.path.join(environment, "lib", version, "site-packages"),
        os.path.join(environment, "Lib", "site-packages"),
    ):
        if os.path.isdir(os.path.join(folder, "msgspec")):
            if folder not in sys.path:
                sys.path.append(folder)
            return
    import site

    site.main()
