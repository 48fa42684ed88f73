"""The script that agents run: `python -I -S run.py MODE DATA_DIR CONFIG_FILE [FLAG...]`.

Python compiles a script anew at every start, so the work is done in modules.
"""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))
    try:
        from cockpit.hook.main import main

        main(sys.argv[1:])
    finally:
        os._exit(0)  # whatever happened, and with no time spent on tidying up
