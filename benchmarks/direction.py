"""How often the text finder gets the direction of a generated label, at any angle, within 10 degrees."""

import argparse
from random import Random

from benchmarks.drawing import draw_label
from rosa_core.photo.opening import open_photo
from rosa_core.photo.views import angle_between
from rosa_core.scene import Side

TITLES = ["Tomato soup", "OAT MILK", "Azúcar", "Loratadine", "SHAMPOO", "Green tea", "No. 68", "Crème brûlée"]
DETAILS = ["Net weight 400 g", "Keep cool and dry", "10 mg", "Best before 06/2029", "Industria argentina", "$6.99"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    count, rng, errors = parser.parse_args().count, Random(0), []
    for seed in range(count):
        lines, angle = [rng.choice(TITLES), *rng.sample(DETAILS, rng.randint(0, 3))], rng.uniform(0, 360)
        found = Side.of(open_photo(draw_label(lines, angle=angle, seed=seed, fill=rng.uniform(0.3, 0.9)))).glance
        errors.append(180 if found.angle is None else angle_between(found.angle, -angle))
        if errors[-1] > 10:
            print(f"missed: {lines} at {angle:.0f} degrees, found {found.directions}")
    print(f"{sum(error <= 10 for error in errors)} of {count} within 10 degrees")


if __name__ == "__main__":
    main()
