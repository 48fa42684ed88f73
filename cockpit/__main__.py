"""Starts the command line, and spares it the garbage collections that find nothing."""

import atexit
import gc


def main() -> None:
    gc.disable()  # until the command is imported: imports leave next to no garbage
    atexit.register(gc.freeze)  # collecting every module at exit takes a twentieth of a search
    from cockpit import cli

    cli.main()


if __name__ == "__main__":
    main()
