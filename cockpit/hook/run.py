"""The script that agents run: `python -I -S run.py MODE DATA_DIR CONFIG_FILE [FLAG...]`.

Python compiles a script anew at every start, so the work is done in modules.
"""

import os
import sys

if __name__ == "__main__":
    root = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    sys.path.append(root)
    try:
        if not os.path.isdir(os.path.join(root, "cockpit", "parsers")):
            import cockpit

            cockpit.__path__.append(root)  # a checkout in which git wrote the link as a text file
        from cockpit.hook.main import main

        main(sys.argv[1:])
    finally:
        os._exit(0)  # whatever happened, and with no time spent on tidying up
