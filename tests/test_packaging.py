import ast
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
# transformers imports these for us: for 4-bit weights, SmolVLM2's processor and every image processor.
USED_THROUGH_TRANSFORMERS = {"accelerate", "bitsandbytes", "num2words", "torchvision"}


def imported_modules():
    for path in (ROOT / "rosa_core").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.split(".")[0]


def test_requirements_are_what_the_source_imports():
    listed = {
        canonicalize_name(Requirement(line).name) for line in (ROOT / "requirements.txt").read_text().splitlines()
    }
    providers = packages_distributions()
    used = {
        module: {canonicalize_name(name) for name in providers.get(module, [module])}
        for module in set(imported_modules()) - sys.stdlib_module_names - {"rosa_core"}
    }
    assert {module for module, names in used.items() if not names & listed} == set()
    assert listed - set().union(*used.values()) - USED_THROUGH_TRANSFORMERS == set()


def test_the_wheel_holds_every_file_and_finds_its_assets(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("rosa_core", "assets"):
        shutil.copytree(ROOT / folder, source / folder)
    for name in ("pyproject.toml", "requirements.txt", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    expected = {
        path.relative_to(source).as_posix().removeprefix("rosa_core/")
        for path in source.glob("*/**/*")
        if path.is_file() and not {"__pycache__", "screenshots"} & set(path.parts)
    }
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
        assert {name.removeprefix("rosa_core/") for name in wheel.namelist() if ".dist-info" not in name} == expected
    program = "from rosa_core.paths import ASSETS; print(ASSETS / 'samples/samples.jsonl', end='')"
    found = Path(subprocess.check_output([sys.executable, "-c", program], cwd=site, text=True))
    assert found.is_file()
    assert found.is_relative_to(site)
