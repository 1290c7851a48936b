"""The `teammode` command."""

import os
import sys

lazy from teammode import hooks
lazy from teammode.cli import start


def main() -> None:
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        status = hooks.main(sys.argv[2:])
        sys.stdout.flush()
        os._exit(status)  # It runs before every edit, and taking the interpreter apart would be a tenth of its time.
    sys.exit(start.run(sys.argv[1:]))


if __name__ == "__main__":
    main()
