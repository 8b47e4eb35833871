"""The entry point for `python app.py` and for Hugging Face Spaces: the same as `rosa serve`."""

import sys

from rosa_core.cli import main

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))
