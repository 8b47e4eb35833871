from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """Test data that is not ours to ship, in a folder beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the shared test data is not beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def assistant():
    """The default assistant on the real CPU model, loaded once."""
    from rosa_core import Assistant

    return Assistant(device="cpu")
