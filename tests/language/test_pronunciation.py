import re
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rosa_core.answers.codes import facts_in
from rosa_core.language.numerals import table
from rosa_core.language.pronunciation import pronounced
from rosa_core.language.wording import LANGUAGES

ENGLISH = {
    "1-2 tablets every 4-6 hrs": "one to two tablets every four to six hours",
    "1/2-1 tablet": "one half to one tablet",
    "1-1/2 tsp or 1½ tsp": "one and a half teaspoons or one and a half teaspoons",
    "50 mcg, 1 g, 1.0 g": "fifty micrograms, one gram, one point zero grams",
    "Store below 77°F.": "Store below seventy-seven degrees Fahrenheit.",
    "Keep at -18": "Keep at minus eighteen",
    "2°C-8°C": "two degrees Celsius to eight degrees Celsius",
    "Amount due $12.50.": "Amount due twelve dollars and fifty cents.",
    "£0.99/lb": "ninety-nine pence per pound",
    "12.00 -2.00": "twelve point zero zero, minus two point zero zero",
    "Soup - 4.50": "Soup - four point five zero",
    "2,5 ml or .5 mg": "two point five milliliters or zero point five milligrams",
    "250 mg/5 mL": "two hundred and fifty milligrams per five milliliters",
    "Take 2 500 mg tablets": "Take two, five hundred milligrams tablets",
    "10 000 IU": "ten thousand international units",
    "Sugars <1 g": "Sugars less than one gram",
    "Rx 1/2 tablet, ref 1-2 days": "Rx one half tablet, ref one to two days",
    "Take.5 mg, max.4 doses": "Take dot five milligrams, max.four doses",
    "$-5.00 and $1": "minus five dollars and one dollar",
    "1-0-1": "one dash zero dash one",
    "Use by 17 MAY 2029.": "Use by the seventeenth of May twenty twenty-nine.",
    "by the 3rd of March": "by the third of March",
    "EXP 17/05/2029": "EXP the seventeenth of May twenty twenty-nine",
    "2029-05-06": "the sixth of May twenty twenty-nine",
    "03/04/2027": "three slash four slash twenty twenty-seven",
    "EXP 05/29": "EXP May twenty-nine",
    "Losartan 10/25": "Losartan ten slash twenty-five",
    "Due 1/2": "Due one slash two",
    "9:05 am-14:00": "nine oh five A-M to fourteen o'clock",
    "Call (800) 555-0199.": "Call eight zero zero, five five five, zero one nine nine.",
    "Account no. 4417": "Account no. four four one seven",
    "Sort code 20-11-45": "Sort code two zero, one one, four five",
    "5012345678900": "five zero one two, three four five six, seven eight nine zero zero",
    "Seat 14G": "Seat fourteen, G",
    "Network: Home-5G": "Network: Home-five G",
    "NET WT 400G": "NET WT four hundred grams",
    "Password: Tr0u&.x!": "Password: capital T, r, zero, u, ampersand, dot, x, exclamation mark",
    "Password sun.": "Password s, u, n.",
    "Wi-Fi key: Be 4. Thanks.": "Wi-Fi key: capital B, e, space, four. Thanks.",
    "I see no password here. Enter your password to go on.": "I see no password here. Enter your password to go on.",
    "What is the wifi password please?": "What is the wifi password please?",
    "Password (case sensitive): sun!": "Password (case sensitive): s, u, n, exclamation mark",
    "Take one; then rest.": "Take one, then rest.",
}
SPANISH = {
    "1-2 comprimidos cada 4-6 h": "uno a dos comprimidos cada cuatro a seis horas",
    "1 comprimido, 1 hora, 21 días": "un comprimido, una hora, veintiún días",
    "1/2 pastilla": "media pastilla",
    "2,5 ml": "dos coma cinco mililitros",
    "1.000 UI": "mil unidades internacionales",
    "1.250 g": "uno punto dos cinco cero gramos",
    "1.234,56 €": "mil doscientos treinta y cuatro euros con cincuenta y seis céntimos",
    "-18 °C": "menos dieciocho grados Celsius",
    "CAD 17/05/2029": "CAD diecisiete de mayo de dos mil veintinueve",
    "Contraseña: Ay_9": "Contraseña: A mayúscula, i griega, guion bajo, nueve",
}
FOR_A_SCREEN_READER = {
    "1-2 tablets every 4-6 hrs": "1 to 2 tablets every 4 to 6 hours",
    "1/2 tsp at -18°C": "one half teaspoon at minus 18 degrees Celsius",
    "2,5 ml by 17/05/2029": "2.5 milliliters by 17 May 2029",
    "Password: aB_1": "Password: a, capital B, underscore, 1",
}


@pytest.mark.parametrize(
    ("language", "in_words", "text", "said"),
    [
        (*form, *pair)
        for form, pairs in ((("en", True), ENGLISH), (("es", True), SPANISH), (("en", False), FOR_A_SCREEN_READER))
        for pair in pairs.items()
    ],
)
def test_figures_are_said_as_a_person_would(language, in_words, text, said):
    assert pronounced(text, language, in_words=in_words) == said


@pytest.mark.parametrize("section", ["words", "comparisons", "fractions", "units", "currencies", "signs"])
def test_every_language_can_say_the_same_things(section):
    assert len({tuple(table(section, language)) for language in LANGUAGES}) == 1


# A listener, who shares no code with the product.
SMALL = {
    "en": "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis "
    "diecisiete dieciocho diecinueve veinte veintiuno veintidós veintitrés veinticuatro veinticinco veintiséis "
    "veintisiete veintiocho veintinueve",
}
TENS = {
    "en": "twenty thirty forty fifty sixty seventy eighty ninety",
    "es": "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
}
HUNDREDS = "ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos novecientos"
VALUES = {
    **{word: value for words in SMALL.values() for value, word in enumerate(words.split())},
    **{word: 10 * value for words in TENS.values() for value, word in enumerate(words.split(), 2)},
    **{word: 100 * value for value, word in enumerate(HUNDREDS.split(), 1)},
    **{"cien": 100, "un": 1, "una": 1, "veintiún": 21, "veintiuna": 21},
}


def understood(words):
    """The values that someone would write down."""
    values, digits, sign, words = [], "", "", words.replace("por ciento", "percent")
    for word in [*re.findall(r"[\w.]+(?<!\.)|,(?= )", re.sub(r"(?<=\d),(?=\d)", ".", words)), ","]:
        word = word.replace("ientas", "ientos")
        if word in ("minus", "menos"):
            sign = "-"
        elif word in ("point", "punto", "coma"):
            digits += "."
        elif word in VALUES and "." in digits:
            digits += str(VALUES[word])
        elif word in VALUES:
            digits = str(int(digits or 0) + VALUES[word])
        elif word == "hundred":
            digits = str(int(digits) + 99 * (int(digits) % 1000))
        elif word in ("thousand", "mil"):
            digits = str(1000 * int(digits or 1))
        elif word[0].isdigit():
            digits = word
        elif word not in ("and", "y") and digits:
            values.append(Decimal(sign + digits))
            digits = sign = ""
    return values


amounts = st.builds(
    lambda whole, decimals: f"{whole}{decimals}",
    st.integers(0, 999),
    st.one_of(st.just(""), st.from_regex(r"[.,][0-9]{1,2}", fullmatch=True)),
)
units = st.sampled_from(["mg", " mg", " mcg", " mL", " hrs", "°F", "%", " tablets", " gotas", " IU"])
forms = {"language": st.sampled_from(LANGUAGES), "in_words": st.booleans()}


def value(amount):
    return Decimal(amount.replace(",", "."))


@settings(deadline=None, max_examples=400)
@given(figures=st.lists(st.tuples(st.sampled_from(["", "-"]), amounts, units), min_size=1, max_size=4), **forms)
def test_pronouncing_never_changes_a_value(figures, language, in_words):
    text = " then ".join(map("".join, figures))
    assert understood(pronounced(text, language, in_words=in_words)) == [value(a + b) for a, b, _ in figures]


@settings(deadline=None, max_examples=400)
@given(first=amounts, link=st.sampled_from(["-", "–", " - ", " "]), second=amounts, unit=units, **forms)
def test_two_figures_stay_two_and_gain_no_minus(first, link, second, unit, language, in_words):
    said = pronounced(f"Take {first}{link}{second}{unit}", language, in_words=in_words)
    assert understood(said) == [value(first), value(second)]


@settings(deadline=None)
@given(dollars=st.integers(1, 999_999), cents=st.integers(1, 99), **forms)
def test_money_keeps_its_dollars_and_cents(dollars, cents, language, in_words):
    assert understood(pronounced(f"${dollars:,}.{cents:02}", language, in_words=in_words)) == [dollars, cents]


@settings(deadline=None)
@given(st.dates(date(2000, 1, 1), date(2099, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%Y-%m-%d", "%d %b %Y"]))
def test_a_date_is_never_given_another_month(day, layout):
    text = day.strftime(layout)
    as_printed = " slash ".join(part.lstrip("0") for part in text.split("/"))
    assert pronounced(text, in_words=False) in (f"{day.day} {day:%B %Y}", as_printed)


@settings(deadline=None, max_examples=300)
@given(st.text(st.characters(min_codepoint=32, max_codepoint=126), min_size=1, max_size=20))
def test_a_codes_password_can_be_typed_from_what_is_said(password):
    escaped = re.sub(r'([\\;,:"])', r"\\\1", password)
    sentence = facts_in([f"WIFI:S:Home;P:{escaped};;"], "en")[1].sentence("en")
    said = pronounced(sentence, in_words=False).removeprefix("The password is: ")
    signs = {name: sign for sign, name in table("signs", "en").items()}
    assert "".join(signs.get(name) or name.removeprefix("capital ") for name in said.split(", ")) == password


@settings(deadline=None, max_examples=500)
@given(text=st.one_of(st.text(max_size=40), st.text("0123456789 ./,:-$%½٣gmh", max_size=30)), **forms)
def test_any_text_can_be_pronounced_and_a_voice_is_left_no_digits(text, language, in_words):
    said = pronounced(text, language, in_words=in_words)
    assert not in_words or language != "en" or not re.search("[0-9]", said)
