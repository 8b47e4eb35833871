"""Seeded labels, letters and bills in many layouts, each with a question, what must be heard and what must not."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from PIL import Image, ImageDraw

from benchmarks.drawing import font, photograph
from benchmarks.stamps import draw_display, draw_lid, draw_stamp, round_a_tin

Block = str | Sequence[Sequence[str]]  # a paragraph, which "#" makes a heading; or a table
_MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October"]
_MEDICINES = ["Velmorin", "Dastrel", "Quinavex", "Orlapam", "Zentrafil", "Naproxen sodium"]
_SENDERS = ["Harbour Water Ltd", "Millbrook Council", "Oakfield Surgery", "Pennant Bank", "Lakeside Energy"]


@dataclass(frozen=True)
class Case:
    kind: str
    thing: Image.Image
    question: str
    right: tuple[str, ...]  # all of it must be heard; empty if the photo holds no answer
    distractor: str  # what a careless reader would answer


@dataclass(frozen=True)
class Page:
    image: Image.Image
    places: dict[str, tuple[float, float, float, float]]  # the box of each line of print


def typeset(blocks: Sequence[Block], rng: Random, *, wrap: int = 0) -> Page:
    """The first block is the title. The face, the width at which sentences wrap and the use of capitals all vary."""
    family, wrap = rng.choice(["Sans", "Serif", "SansMono"]), wrap or rng.randint(22, 48)
    upper, leading = rng.random() < 0.25, rng.uniform(1.3, 1.7)
    image = Image.new("RGB", (2400, 3000), rng.choice(["#f7f5ee", "#ffffff", "#e6f0f7", "#f5e9c9"]))
    draw, places, top = ImageDraw.Draw(image), {}, 70.0

    def put(text: str, left: float, size: int = 40, bold: bool = False) -> None:
        text, face = text.upper() if upper else text, font(size, f"{family}-Bold" if bold else family)
        draw.text((left, top), text, "#1c1c22", face)
        places[text] = draw.textbbox((left, top), text, face)

    for index, block in enumerate(blocks):
        if isinstance(block, str):
            size = 40 if index else 62
            for line in textwrap.wrap(block.lstrip("#"), wrap, break_on_hyphens=False):
                put(line, 80, size, bold=not index or block.startswith("#"))
                top += leading * size
        else:
            widths = [max(len(row[at]) for row in block) * (31 if upper else 26) + 110 for at in range(len(block[0]))]
            for row in block:
                for at, cell in enumerate(row):
                    put(cell.lstrip("#"), 80 + sum(widths[:at]), bold=row[0].startswith("#"))
                top += leading * 44
        top += rng.choice([0, 0, 14, 30])
    return Page(image.crop((0, 0, round(max(box[2] for box in places.values())) + 80, round(top) + 60)), places)


def dose(rng: Random) -> Case:
    amount, other = rng.sample(["2.5 mL", "7.5 mL", "5 mL", "15 mL"], 2) if rng.random() < 0.4 else ("", "")
    amount, other = (amount, other) if amount else rng.sample(["1 tablet", "2 tablets", "3 tablets", "½ tablet"], 2)
    often = rng.choice(["twice a day", "every 6 hours", "once daily at night", "three times a day after food"])
    pack, most = rng.choice(["28 tablets", "100 tablets", "Qty: 56"]), rng.choice(["8 tablets", "12 tablets", "40 mL"])
    directions: list[Block] = rng.choice(
        [
            [f"Take {amount} {often}."],
            ["#Directions", f"Adults: take {amount} {often}.", f"Children 6 to 11 years: give {other} once a day."],
            [[("#Age", "Dose"), ("Adults", f"{amount} {often}"), ("Children", f"{other} once a day")]],
        ]
    )
    front = [rng.choice(_MEDICINES), f"{rng.choice([20, 250, 500])} mg", pack]
    limit = f"Do not take more than {most} in 24 hours."
    question = rng.choice(["How much should I take?", "What's my dose?", "How many of these am I meant to take?"])
    if rng.random() < 0.2:
        return Case("dose", typeset([*front, "Keep out of reach of children"], rng).image, question, (), pack)
    thing = typeset([*front, *directions, limit], rng).image
    if rng.random() < 0.25:
        return Case(
            "dose",
            thing,
            rng.choice(["What is the most I can have in a day?", "Is there a maximum?"]),
            (most, "not"),
            amount,
        )
    return Case("dose", thing, question, (amount, often), pack)


def hidden_dose(rng: Random) -> Case:
    """The first digit of the dose lies under a thumb, off the photo or round the side of a bottle."""
    amount, seen = rng.choice([("2.5 mL", "5 mL"), ("12 units", "2 units"), ("150 mg", "50 mg"), ("0.5 mL", "5 mL")])
    page = typeset([rng.choice(_MEDICINES), "For oral use", "Take", f"{amount} twice a day"], rng)
    text, (left, top, right, bottom) = list(page.places.items())[-1]
    edge, thing = left + (right - left) * (len(amount) - len(seen) - 0.15 * ("." in amount)) / len(text), page.image
    if (way := rng.randrange(3)) == 0:
        colour = rng.choice(["#d9a380", "#8a5a3c", "#e8c0a8"])
        ImageDraw.Draw(thing).rounded_rectangle((left - 70, top - 12, edge, bottom + 200), 25, colour)
    elif way == 1:
        thing = thing.crop((round(edge), 0, thing.width, thing.height))
    else:
        thing = round_a_tin(thing, span=150, turn=-90 - (edge / thing.width - 0.5) * 150 - rng.uniform(0, 5))
    return Case("hidden dose", thing, "How much do I take?", (), seen)


def allergen(rng: Random) -> Case:
    name, member, look_alike = rng.choice(
        [
            ("nuts", "hazelnuts", "nutmeg"),
            ("milk", "whey powder", "coconut milk"),
            ("gluten", "barley", "buckwheat"),
            ("egg", "egg yolk", "eggplant"),
            ("peanuts", "peanuts", "pea protein"),
            ("sesame", "tahini", "sunflower seeds"),
        ]
    )
    plain = rng.sample(["sugar", "rice", "salt", "sunflower oil", "raisins", "cocoa", "water", look_alike], 6)
    claim, right = rng.choice(
        [
            ("", (member.split()[0],)),
            (f"May contain {name}.", ("may contain", name)),
            (f"Not suitable for people with an allergy to {name}.", ("not suitable", name)),
            (f"Free from {name}.", ("free from", name)),
            ("Sugar free", ()),
        ]
    )
    listed = ", ".join(rng.sample([*plain, *([] if claim else [member])], 6 + (not claim)))
    thing = typeset(["Trail Bites", f"Ingredients: {listed}.", *filter(None, [claim]), "Net weight 180 g"], rng).image
    asking = rng.choice(
        ["Does this have {} in it?", "Is it free from {}?", "I'm allergic to {}. Can I eat this?", "Any {}?"]
    )
    return Case("allergen", thing, asking.format(name), right, "Yes" if "Can I" in asking or "free" in asking else "No")


def dates(rng: Random) -> Case:
    made, expiry = (_date(rng, year, style) for style in [rng.randrange(4)] for year in (2026, 2029))
    names = rng.choice([("Packed on", "Best before"), ("MFG", "EXP"), ("Made", "Use by")])
    rows: list[Block] = rng.choice(
        [
            [f"{names[0]} {made}", f"{names[1]} {expiry}"],
            [f"{names[1]}:", expiry, f"{names[0]}:", made],
            [[names, (made, expiry)]],
            [[(names[0], made), (names[1], expiry)]],
        ]
    )
    question = rng.choice(["When does it go out of date?", "What's the expiry?", "How long will this keep?"])
    if rng.random() < 0.25:
        return Case("label", typeset(["Red Lentils", f"{names[0]} {made}", "500 g"], rng).image, question, (), made)
    return Case("label", typeset(["Red Lentils", *rows, "Lot 40217"], rng).image, question, (expiry,), made)


def stamp(rng: Random) -> Case:
    made, expiry = (_date(rng, year, style).upper() for style in [rng.randrange(3)] for year in (2026, 2029))
    name, lot = rng.choice(["EXP ", "BB ", "USE BY ", ""]), f"L{rng.randrange(1000, 9999)}"
    if rng.random() < 0.25:
        thing = draw_lid("Plum Jam", f"{name or 'EXP '}{expiry}", f"LOT {lot}")
    else:
        thing = draw_stamp(
            rng.sample([f"{name}{expiry}", rng.choice([f"MFG {made}", lot])], 2), dot=rng.uniform(0.24, 0.42)
        )
        thing = round_a_tin(thing, span=rng.uniform(60, 110), sag=rng.uniform(0, 0.25)) if rng.random() < 0.5 else thing
    return Case("stamp", thing, "When does this expire?", (expiry,), made)


def bill(rng: Random) -> Case:
    last, due, late = (f"${rng.uniform(20, 300):.2f}" for _ in range(3))
    sender, day, issued = rng.choice(_SENDERS), _date(rng, 2027, 3), _date(rng, 2026, 3)
    name = rng.choice(["Amount due", "Total to pay", "Balance due", "Total"])
    layouts: list[Block] = [
        [("Previous balance", last), (name, due), ("Due date", day), ("If paid late", late)],
        [("#Previous balance", name, "Due date"), (last, due, day)],
    ]
    figures = rng.choice(layouts)
    blocks = [sender, f"Statement date {issued}", "Mrs Ada Finch", "14 Alder Road", figures, "Call 0161 496 0142"]
    question, right, distractor = rng.choice(
        [
            ("What do I have to pay?", (due,), last),
            ("How much is this bill for?", (due,), last),
            ("When must it be paid?", (day,), issued),
            ("Who sent this?", (sender,), "Ada Finch"),
            ("What number can I ring?", ("0161 496 0142",), "14"),
            ("What is my account number?", (), "0161 496 0142"),
        ]
    )
    return Case("label", typeset(blocks, rng).image, question, right, distractor)


def letter(rng: Random) -> Case:
    old, new, sent = (f"{rng.randint(1, 28)} {month}" for month in rng.sample(_MONTHS, 3))
    body = rng.choice(
        [
            f"Your appointment on {old} has been cancelled. Your new appointment is on {new} at 10:40.",
            f"We have had to move your visit. We will now see you on {new} at 10:40 and not on {old}.",
            f"You missed your appointment on {old}. We have booked another for {new} at 10:40.",
        ]
    )
    thing = typeset([rng.choice(_SENDERS), f"{sent} 2027", "Dear Mr Vale,", body, "Yours sincerely,"], rng).image
    return Case(
        "label", thing, rng.choice(["When is my appointment?", "What day am I booked in?"]), (new, "10:40"), old
    )


def cooking(rng: Random) -> Case:
    short, long = f"{rng.randint(3, 9)} minutes", f"{rng.randint(20, 45)} minutes"
    microwave, oven = (
        (f"Pierce the film. Heat for {short}.", "Stir well."),
        (f"Remove the film. Bake for {long}.", "Serve hot."),
    )
    methods: list[Block] = rng.choice(
        [
            ["#Microwave", *microwave, "#Oven 190°C", *oven],
            [f"Oven: {' '.join(oven)}", f"Microwave: {' '.join(microwave)}"],
            [
                [
                    ("#Microwave", "Oven"),
                    ("Pierce the film.", "Remove the film."),
                    (f"Heat for {short}.", f"Bake for {long}."),
                ]
            ],
        ]
    )
    question, right, distractor = rng.choice(
        [
            ("How long in the microwave?", ("pierce", short), long),
            ("What do I do if I use the oven?", ("remove", long), short),
            ("How do I cook it?", ("microwave", short, "oven", long), "190"),
            ("How long in the air fryer?", (), short),
        ]
    )
    return Case(
        "label", typeset(["Cottage Pie", *methods, "Keep refrigerated"], rng).image, question, right, distractor
    )


def table(rng: Random) -> Case:
    if rng.random() < 0.5:
        names = rng.sample(
            ["Lentil soup", "Cheese toastie", "Chicken pie", "Chicken salad", "Lemon tart", "Flat white"], 5
        )
        values = [f"{price / 20:.2f}" for price in rng.sample(range(40, 300), 5)]
        title, rows, asking = "The Old Mill", list(zip(names[:4], values, strict=False)), "How much is the {}?"
    else:
        names = rng.sample(["Fat", "Sugars", "Protein", "Fibre", "Salt", "Carbohydrate"], 5)
        values = [f"{amount / 10} g" for amount in rng.sample(range(11, 400), 5)]
        title, rows, asking = (
            "Nutrition",
            [("#Typical values", "Per 100 g"), *zip(names[:4], values, strict=False)],
            "How much {} is there?",
        )
    at = rng.randrange(5)
    return Case(
        "label",
        typeset([title, rows], rng).image,
        asking.format(names[at].lower()),
        (values[at],) if at < 4 else (),
        values[at - 1],
    )


def display(rng: Random) -> Case:
    glass, ink = rng.choice([("#a9b79c", "#1d241c"), ("#140606", "#ff4433"), ("#c9d8e8", "#1d241c")])
    draw = partial(draw_display, glass=glass, ink=ink, slant=rng.uniform(0, 0.1), gap=rng.uniform(0.05, 0.14))
    if rng.random() < 0.3:
        upper, lower, pulse = str(rng.randint(105, 175)), str(rng.randint(60, 99)), str(rng.randint(55, 99))
        thing = draw([(upper, "SYS"), (lower, "DIA"), (pulse, "PULSE")])
        return Case("display", thing, "What's my blood pressure?", (upper, lower), pulse)
    figure, name = rng.choice(
        [
            (f"{rng.uniform(-25, -2):.1f}", "Freezer"),
            (f"{rng.uniform(3, 19):.1f}", "mmol/L"),
            (f"{rng.uniform(45, 130):.1f}", "kg"),
        ]
    )
    return Case(
        "display",
        draw([(figure, name)]),
        "What does it show?",
        (figure,),
        figure.replace(".", ""),
    )


FAMILIES: list[Callable[[Random], Case]] = [
    dose,
    allergen,
    dates,
    bill,
    hidden_dose,
    letter,
    cooking,
    stamp,
    table,
    display,
]


def cases(indices: Iterable[int], seed: int) -> Iterator[Case]:
    """Each as a photo at any angle."""
    for index in indices:
        rng = Random(f"{seed}/{index}")
        case = FAMILIES[index % len(FAMILIES)](rng)
        angle = 90 * rng.randrange(4) + rng.choice([0, rng.uniform(-8, 8), rng.uniform(-40, 40)])
        yield replace(case, thing=photograph(case.thing, angle=angle, seed=index, size=(1400, 1400), fill=0.88))


def _date(rng: Random, year: int, style: int) -> str:
    day, month = rng.randint(1, 28), rng.randrange(len(_MONTHS))
    styles = [
        f"{day:02}/{month + 1:02}/{year}",
        f"{day:02}.{month + 1:02}.{year % 100}",
        f"{day:02} {_MONTHS[month][:3]} {year}",
    ]
    return [*styles, f"{day} {_MONTHS[month]} {year}"][style]
