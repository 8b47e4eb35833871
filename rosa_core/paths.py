"""Where the product's own files are."""

from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent

# A wheel carries the checkout's top-level assets/ inside the package.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
WARM_UP_PHOTO = ASSETS / "samples" / "book.jpg"
DATA = platformdirs.user_data_path("rosa")
