from importlib.metadata import version
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from rosa_core import Settings

ROOT = Path(__file__).parents[1]
REQUIRED = {
    each.name: each.specifier for each in map(Requirement, (ROOT / "requirements.txt").read_text().splitlines())
}


@pytest.fixture
def front_matter():
    before, matter, _ = (ROOT / "README.md").read_text(encoding="utf-8").split("---\n", 2)
    assert not before
    return yaml.safe_load(matter)


def test_the_gradio_versions_agree(front_matter):
    assert str(REQUIRED["gradio"]) == f"=={front_matter['sdk_version']}" == f"=={version('gradio')}"


def test_the_front_matter_describes_this_app(front_matter):
    assert (front_matter["sdk"], front_matter["python_version"]) == ("gradio", "3.12.12")
    assert (ROOT / front_matter["app_file"]).is_file()
    assert len(front_matter["short_description"]) <= 60
    assert Settings().speech_model in front_matter["preload_from_hub"]


def test_the_requirements_admit_what_zerogpu_installs():
    assert "2.11.0" in REQUIRED["torch"]
    assert "0.26.0" in REQUIRED["torchvision"]
    assert "espeak-ng" in (ROOT / "packages.txt").read_text().split()
