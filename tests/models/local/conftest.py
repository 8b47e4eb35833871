from functools import cache

import numpy as np
import pytest
import torch
from PIL import Image

from rosa_core.models import load_model
from rosa_core.photo.views import Photo
from rosa_core.settings import Settings
from tests.models.local.tiny import save_tiny


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    @cache
    def saved(kind):
        folder = tmp_path_factory.mktemp(kind)
        save_tiny(kind, folder)
        return folder

    return saved


@pytest.fixture
def load_exact(monkeypatch):
    """Load a model as a user would on a processor without bfloat16, where sums can be compared closely."""
    monkeypatch.setattr("rosa_core.runtime.cpu_dtype", lambda: torch.float32)
    return lambda name, **more: load_model(Settings(model=str(name), device="cpu", quantize="none", **more))


@pytest.fixture
def tiny(tiny_folder, load_exact):
    return load_exact(tiny_folder("qwen3_vl"))


@pytest.fixture(scope="session")
def photos():
    noise = np.random.default_rng(0)
    sizes = [(96, 160, 3), (200, 70, 3), (64, 64, 3)]
    return [Photo.of(Image.fromarray(noise.integers(0, 256, size, dtype=np.uint8))) for size in sizes]
