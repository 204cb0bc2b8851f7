"""``python -m homeadl`` is the ``homeadl`` command."""

from homeadl.cli import main

if __name__ == "__main__":
    main()
