"""The `teammode` command."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        from teammode import hooks

        status = hooks.main(sys.argv[2:])
        sys.stdout.flush()
        os._exit(status)  # It runs before every edit, and taking the interpreter apart would be a tenth of its time.
    from teammode.cli import start

    sys.exit(start.run(sys.argv[1:]))


if __name__ == "__main__":
    main()
