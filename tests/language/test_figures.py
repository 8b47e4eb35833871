import pytest

from rosa_core.language.ages import ages_in
from rosa_core.language.cues import lexicon
from rosa_core.language.figures import figures_in
from rosa_core.language.wording import LANGUAGES


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("Give 2.5 mL, at most 7,5 ml", [("2.5 mL", "measure"), ("7,5 ml", "measure")]),
        ("Take 1-2 tablets every 4 to 6 hours", [("1-2 tablets", "count"), ("4 to 6 hours", "duration")]),
        ("Take half a tablet or 1½ tsp", [("half a tablet", "count"), ("1½ tsp", "count")]),
        ("1 500 mg", [("1 500 mg", "measure")]),
        ("Total RM 1,204.50 paid -$3", [("RM 1,204.50", "money"), ("-$3", "money")]),
        ("EXP18/06/2028 14:27", [("18/06/2028", "date"), ("14:27", "time")]),
        ("BB 12MAR29, cad 08/2027", [("12MAR29", "date"), ("08/2027", "date")]),
        ("el 3 de marzo de 2029", [("3 de marzo de 2029", "date")]),
        ("Jan 15, 2027 at 2:30 pm", [("Jan 15, 2027", "date"), ("2:30 pm", "time")]),
        ("Call (555) 201-7788", [("(555) 201-7788", "phone")]),
        ("Store at -18°C", [("-18°C", "temperature")]),
        ("99/99/99", [("99/99/99", "number")]),
        ("Dos Equis", []),
        ("Vitamin B12", []),
        ("May contain one of these", []),
    ],
)
def test_each_figure_is_one_piece_of_one_kind(text, figures):
    assert [(each.text, each.kind) for each in figures_in(text)] == figures


@pytest.mark.parametrize(
    ("claim", "printed", "is_borne_out"),
    [
        ("500 milligrams", "500MG", True),
        ("500", "500 mg", True),
        ("two tablets", "2 caplets", True),
        ("2.5 ml", "2,5 ml", True),
        ("14 March", "14 MAR 2027", True),
        ("½ tablet", "1/2 tablet", True),
        ("50 mg", "50 mcg", False),
        ("5 mg", "0.5 mg", False),
        ("5 mg", ".5 mg", False),
        ("25 ml", "2.5 ml", False),
        ("500 mg", "1 500 mg", False),
        ("2 tablets", "1-2 tablets", False),
        ("5 degrees", "-5°", False),
        ("0 mg", "00 mg", False),
        ("3 April", "3 March", False),
        ("5 March", "3 May", False),
    ],
)
def test_print_bears_out_only_the_same_value_in_the_same_unit(claim, printed, is_borne_out):
    assert figures_in(claim)[0].is_borne_out_by(figures_in(printed)[0]) == is_borne_out


@pytest.mark.parametrize(
    ("text", "holds", "lacks"),
    [
        ("Adults and children 12 years and over", 12, 11),
        ("Children under 12", 11, 12),
        ("Children 6-11 years", 11, 12),
        ("children 2 to under 6 years", 5, 6),
        ("Niños menores de 6 años", 5, 6),
        ("Babies 3 to 6 months", 0.25, 1),
        ("Adults", 40, 10),
    ],
)
def test_ages(text, holds, lacks):
    ages = ages_in(text)
    assert [ages.least <= age < ages.under for age in (holds, lacks)] == [True, False]


def test_a_stretch_of_time_is_no_age():
    assert ages_in("Use within 6 months") is None


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_cue_file_has_no_list_that_the_english_one_lacks(language):
    assert all(lexicon(language)[section].keys() <= lists.keys() for section, lists in lexicon("en").items())
