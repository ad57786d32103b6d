"""The `lnnkb` program. It imports nothing before it can take a Ctrl-C."""

import sys


def main() -> None:
    try:
        from lnnkb.cli.main import main as run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
