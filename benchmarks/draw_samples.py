"""Draw the sample photos and their questions: `python -m benchmarks.draw_samples`. All of it is invented."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import segno
from PIL import Image, ImageDraw

from benchmarks.drawing import font, photograph
from rosa_core.paths import ASSETS

FOLDER = ASSETS / "samples"
INK, WHITE = "#22201e", "#fbfaf6"


class Sheet:
    """A flat thing to draw on."""

    def __init__(self, width: int, height: int, colour: str | None = None, radius: int = 8) -> None:
        self.image = Image.new("RGBA", (width, height))
        self.draw = ImageDraw.Draw(self.image)
        if colour:
            self.box((0, 0, width - 1, height - 1), colour, radius)

    def box(self, corners: Sequence[int], colour: str, radius: int = 0) -> None:
        self.draw.rounded_rectangle(corners, radius, colour)

    def centred(self, y: int, text: str, size: int, colour: str = INK, family: str = "Sans") -> None:
        self.draw.text((self.image.width / 2, y), text, colour, font(size, family), anchor="mm")

    def left(self, x: int, y: int, text: str, size: int, colour: str = INK, family: str = "Sans") -> None:
        self.draw.text((x, y), text, colour, font(size, family), anchor="lm")

    def row(self, y: int, item: str, amount: str, size: int, family: str = "Sans") -> None:
        self.left(60, y, item, size, INK, family)
        self.draw.text((self.image.width - 60, y), amount, INK, font(size, family), anchor="rm")

    def rule(self, y: int, thickness: int = 3) -> None:
        self.box((60, y, self.image.width - 60, y + thickness), INK)

    def wrapped(self) -> Image.Image:
        """As if round a cylinder: squeezed and shaded towards the sides."""
        across = np.linspace(-1, 1, self.image.width)
        source = (np.arcsin(0.8 * across) / np.arcsin(0.8) + 1) / 2 * (self.image.width - 1)
        pixels = np.asarray(self.image)[:, source.round().astype(int)].astype(float)
        pixels[..., :3] *= (1 - 0.45 * np.abs(across + 0.1) ** 3)[:, None]
        return Image.fromarray(pixels.astype(np.uint8))


def soup() -> Image.Image:
    tin = Sheet(900, 1200, "#b5b9bd", 36)
    tin.box((0, 50, 900, 1150), "#b3261e")
    tin.box((0, 700, 900, 1150), "#f6edd8")
    tin.centred(160, "Three Acres", 60, "#f7d77c", "Serif-Italic")
    tin.centred(330, "TOMATO", 150, WHITE, "Sans-Bold")
    tin.centred(490, "SOUP", 150, WHITE, "Sans-Bold")
    tin.draw.ellipse((320, 620, 580, 850), "#e2452f", "#f6edd8", 10)
    tin.draw.polygon(
        [(450, 640), (520, 660), (472, 676), (490, 722), (448, 690), (400, 718), (422, 674), (378, 655)], "#2f7a3a"
    )
    tin.centred(940, "Heat for 4 minutes", 58)
    tin.centred(1050, "400 g", 72, "#b3261e", "Sans-Bold")
    return tin.wrapped()


def medicine() -> Image.Image:
    box = Sheet(1300, 760, WHITE, 14)
    box.box((0, 600, 1300, 760), "#14579b", 14)
    box.box((0, 575, 1300, 615), "#f08a24")
    box.left(80, 160, "Ibuprofen", 160, "#14579b", "Sans-Bold")
    box.left(80, 340, "200 mg", 130, INK, "Sans-Bold")
    box.left(80, 480, "24 tablets", 70)
    box.box((900, 340, 1200, 470), "#f08a24", 65)
    box.box((1046, 340, 1054, 470), WHITE)
    box.centred(688, "Take with food or water", 58, WHITE)
    return box.image


def letter() -> Image.Image:
    page = Sheet(1100, 1300, WHITE)
    page.box((0, 0, 1100, 210), "#1d6a6a", 8)
    page.centred(110, "Riverside Dental", 92, WHITE, "Serif-Bold")
    body = [
        "Dear patient,",
        "",
        "Your next appointment is on",
        "Tuesday at 10:30.",
        "",
        "Please arrive ten minutes early",
        "and bring your health card.",
        "",
        "Kind regards,",
        "The reception team",
    ]
    for index, line in enumerate(body):
        page.left(90, 330 + 92 * index, line, 56, INK, "Serif")
    return page.image


def receipt() -> Image.Image:
    slip = Sheet(800, 1150, WHITE, 0)
    slip.centred(120, "CORNER MARKET", 76, INK, "SansMono-Bold")
    slip.rule(210)
    for index, (item, cost) in enumerate([("Bread", 2.4), ("Milk", 1.35), ("Apples", 3.1), ("Coffee", 5.95)]):
        slip.row(310 + 105 * index, item, f"{cost:.2f}", 60, "SansMono")
    slip.rule(720)
    slip.row(820, "TOTAL", "12.80", 84, "SansMono-Bold")
    slip.centred(1000, "Thank you", 54, INK, "SansMono")
    for x in range(0, 800, 40):
        slip.draw.polygon([(x, 1150), (x + 20, 1128), (x + 40, 1150)], (0, 0, 0, 0))
    return slip.image


def coffee() -> Image.Image:
    bag = Sheet(900, 1250, "#2e2019", 50)
    for y in range(30, 110, 22):
        bag.box((30, y, 870, y + 7), "#4a362b")
    bag.box((80, 220, 820, 1120), "#efe0c0", 30)
    bag.centred(330, "Early Heron", 64, "#8a4b20", "Serif-Italic")
    bag.centred(490, "COFFEE", 150, "#2e2019", "Serif-Bold")
    for x in (290, 405, 520):
        bag.draw.ellipse((x, 620, x + 90, 750), "#6b3a1c")
        bag.draw.line((x + 40, 625, x + 52, 685, x + 42, 745), "#efe0c0", 6)
    bag.centred(860, "Dark roast", 88, "#2e2019", "Sans-Bold")
    bag.centred(1010, "Ground, 250 g", 58)
    return bag.image


def milk() -> Image.Image:
    carton = Sheet(820, 1300)
    carton.box((70, 0, 750, 60), "#dfe5ea")
    carton.draw.polygon([(70, 60), (750, 60), (820, 240), (0, 240)], "#c9d6e2")
    carton.box((0, 240, 820, 1300), WHITE)
    carton.box((0, 240, 820, 720), "#1f6fb8")
    carton.centred(370, "Whole", 100, WHITE, "Serif-Italic")
    carton.centred(550, "MILK", 220, WHITE, "Sans-Bold")
    carton.centred(840, "Use by", 70)
    carton.centred(960, "14 March", 112, INK, "Sans-Bold")
    carton.box((0, 1120, 820, 1300), "#3d8b40")
    carton.centred(1210, "1 litre", 76, WHITE)
    return carton.image


def shampoo() -> Image.Image:
    bottle = Sheet(760, 1350)
    bottle.box((230, 0, 530, 220), "#ece9e1", 30)
    bottle.box((0, 180, 760, 1350), "#1b7f79", 130)
    bottle.centred(400, "Sea Meadow", 64, "#d5f2e6", "Serif-Italic")
    bottle.centred(590, "Shampoo", 122, WHITE, "Sans-Bold")
    bottle.draw.polygon([(380, 730), (446, 860), (314, 860)], "#a9e4d0")
    bottle.draw.ellipse((308, 818, 452, 958), "#a9e4d0")
    bottle.centred(1060, "For dry hair", 72, WHITE)
    bottle.centred(1200, "300 ml", 60, "#d5f2e6")
    return bottle.wrapped()


def ticket() -> Image.Image:
    card = Sheet(1400, 800, "#fff7e3", 36)
    card.box((0, 0, 1400, 200), "#52307c", 36)
    card.box((0, 150, 1400, 200), "#52307c")
    card.centred(104, "TRAIN TICKET", 110, WHITE, "Sans-Bold")
    card.left(80, 340, "To Northgate", 100, INK, "Sans-Bold")
    card.left(80, 510, "Departs 09:15", 84)
    card.left(80, 660, "Platform 6", 84)
    modules = np.array(list(segno.make_qr("Northgate 09:15 platform 6").matrix_iter(scale=12)), dtype=bool)
    card.image.paste(Image.fromarray(~modules), (930, 300))
    return card.image


def nutrition() -> Image.Image:
    panel = Sheet(950, 1150, WHITE)
    panel.draw.rectangle((20, 20, 930, 1130), outline=INK, width=8)
    panel.centred(130, "Nutrition Facts", 98, INK, "Sans-Bold")
    panel.centred(250, "Oat cereal, one bowl", 56)
    panel.rule(320, 20)
    panel.row(430, "Calories", "180", 92, "Sans-Bold")
    for index, (item, amount) in enumerate(
        [("Fat", "3 g"), ("Sugar", "9 g"), ("Protein", "6 g"), ("Sodium", "140 mg")]
    ):
        panel.rule(530 + 140 * index)
        panel.row(602 + 140 * index, item, amount, 66)
    return panel.image


def book() -> Image.Image:
    cover = Sheet(900, 1300, "#16294d", 12)
    cover.draw.ellipse((340, 720, 560, 940), "#f3cf6b")
    cover.draw.polygon([(0, 1080), (230, 850), (430, 1020), (660, 880), (899, 1060), (899, 1299), (0, 1299)], "#2c5577")
    cover.box((30, 0, 38, 1299), "#0d1a33")
    for index, word in enumerate(["The Quiet", "Harbour"]):
        cover.centred(260 + 190 * index, word, 136, "#f7efd9", "Serif-Bold")
    cover.centred(1170, "A novel", 70, "#f7efd9", "Serif-Italic")
    return cover.image


def yerba() -> Image.Image:
    packet = Sheet(900, 1250, "#f0c636", 40)
    packet.box((0, 330, 900, 800), "#1d5b34")
    packet.centred(190, "Monte Claro", 84, "#8f2318", "Serif-BoldItalic")
    packet.centred(470, "YERBA", 180, WHITE, "Sans-Bold")
    packet.centred(660, "MATE", 180, WHITE, "Sans-Bold")
    packet.centred(930, "Suave, con palo", 72)
    packet.centred(1090, "500 g", 100, "#8f2318", "Sans-Bold")
    return packet.image


def thermostat() -> Image.Image:
    case = Sheet(1100, 900, "#ecebe7", 110)
    case.box((120, 110, 980, 620), "#16252b", 40)
    case.centred(200, "Heating", 66, "#f5a65b")
    case.centred(420, "21°C", 270, "#dff6f2", "Sans-Bold")
    for x, colour in ((400, "#4b86c2"), (580, "#d9633c")):
        case.draw.ellipse((x, 700, x + 120, 820), colour)
    return case.image


@dataclass(frozen=True)
class Sample:
    draw: Callable[[], Image.Image]
    angle: int
    caption: str
    question: str
    answers: tuple[str, ...]


SAMPLES = (
    Sample(soup, 180, "A tin, upside down", "What is in this tin?", ("tomato soup",)),
    Sample(medicine, 90, "A medicine box, on its side", "How many milligrams is each tablet?", ("200 mg", "200")),
    Sample(receipt, 270, "A receipt, on its side", "What is the total?", ("12.80",)),
    Sample(letter, 180, "A letter, upside down", "What day is my appointment?", ("tuesday",)),
    Sample(ticket, 0, "A ticket with a QR code", "Which platform do I go to?", ("6", "platform 6")),
    Sample(coffee, 215, "A bag of coffee, tilted", "What roast is this coffee?", ("dark roast", "dark")),
    Sample(milk, 90, "A carton, on its side", "What is the use by date?", ("14 march", "march 14")),
    Sample(shampoo, 270, "A bottle, on its side", "Is this shampoo or conditioner?", ("shampoo",)),
    Sample(nutrition, 180, "A nutrition table, upside down", "How many calories does it have?", ("180",)),
    Sample(book, 90, "A book, on its side", "What is the title of this book?", ("the quiet harbour",)),
    Sample(yerba, 270, "A packet in Spanish, on its side", "What is this?", ("yerba mate",)),
    Sample(thermostat, 0, "A thermostat, upright", "What temperature is it set to?", ("21", "21°c", "21 degrees")),
)


def draw_samples() -> Iterator[dict[str, object]]:
    """Save each photo and yield its row. `angle` is how far the thing is turned counter-clockwise."""
    for seed, sample in enumerate(SAMPLES):
        thing, name = sample.draw(), f"{sample.draw.__name__}.jpg"
        frame = (960, 720) if thing.width > thing.height else (720, 960)
        fill = 0.94 if sample.angle % 90 else 0.84
        photograph(thing, angle=sample.angle, seed=seed, size=frame, fill=fill).save(FOLDER / name, quality=82)
        yield {
            "image": name,
            "question": sample.question,
            "answers": sample.answers,
            "caption": sample.caption,
            "angle": sample.angle,
        }


if __name__ == "__main__":
    rows = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in draw_samples())
    (FOLDER / "samples.jsonl").write_text(rows, encoding="utf-8")
