"""How often one photo gets the same answer at all four turns, when each turn is saved as a JPEG of its own."""

import argparse
import io
import json
from pathlib import Path

from rosa_core import Assistant
from rosa_core.language.normaliser import normalise
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import View


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a JSONL file of image and question; its odd rows are used")
    parser.add_argument("--count", type=int, default=20)
    arguments, assistant, same = parser.parse_args(), Assistant(), []
    for row in map(json.loads, arguments.data.read_text(encoding="utf-8").splitlines()[1::2][: arguments.count]):
        photo, answers = open_photo(arguments.data.parent / row["image"]), []
        for angle in (0, 90, 180, 270):
            photo.render(View(angle)).save(jpeg := io.BytesIO(), "JPEG", quality=90)
            answers.append(normalise(assistant.ask(jpeg.getvalue(), row["question"]).text))
        same.append(len(set(answers)) == 1)
        print(row["image"], answers, flush=True)
    print(f"{sum(same)} of {len(same)} photos got one answer")


if __name__ == "__main__":
    main()
