"""The calibration file: one model's thresholds, by strategy."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from rosa_core.answers.certainty import Thresholds
from rosa_core.errors import RosaError
from rosa_core.paths import ASSETS

FORMAT_VERSION = 1
SHIPPED = ASSETS / "calibration.json"


@dataclass(frozen=True)
class Calibration:
    model: str
    strategies: dict[str, Thresholds]

    @classmethod
    def read(cls, path: Path) -> "Calibration":
        try:
            stored = json.loads(path.read_bytes())
            if stored["format_version"] == FORMAT_VERSION:
                return cls(stored["model"], {name: _thresholds(**each) for name, each in stored["strategies"].items()})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise RosaError("calibration.unreadable", path=path) from error
        raise RosaError("calibration.unreadable", path=path)

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=2) + "\n"


def thresholds_for(model: str, path: str = "") -> dict[str, Thresholds]:
    """The thresholds in the user's file, or else the shipped ones if they are this model's."""
    calibration = Calibration.read(Path(path) if path else SHIPPED)
    if calibration.model == model:
        return calibration.strategies
    if path:
        raise RosaError("calibration.other_model", path=path, fitted=calibration.model, model=model)
    return {}


def _thresholds(weights: dict[str, float], sure: float, cannot_tell: float) -> Thresholds:
    return Thresholds({name: float(weight) for name, weight in weights.items()}, float(sure), float(cannot_tell))
