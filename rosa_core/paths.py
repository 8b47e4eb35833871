"""Where the product's own files are."""

from pathlib import Path

import platformdirs

ASSETS = Path(__file__).parent.parent / "assets"
CACHE = platformdirs.user_cache_path("rosa")
DATA = platformdirs.user_data_path("rosa")
