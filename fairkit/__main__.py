"""`python -m fairkit` is the `fairkit` command."""

from fairkit.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
