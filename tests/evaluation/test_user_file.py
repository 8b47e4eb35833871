import pytest

from rosa_core.errors import RosaError
from rosa_core.evaluation.data import user_file
from tests.evaluation.fakes import write_noise

PLAIN = "image,question,answers\nphotos/a.png,Which café?,None|0.50\nphotos/a.png,How many?,007\n"
OBJECTS = (
    '{"image": "photos/a.png", "question": "Which café?", "answers": [{"answer": "None"}, 0.50, null]}',
    '{"Image": "photos\\\\a.png", "Question": " How many? ", "answer": "007"}',
)
SAVED_AS = {
    "plain": PLAIN,
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "semicolons": PLAIN.replace(",", ";"),
    "no-break spaces": PLAIN.replace(" ", "\xa0"),
    "tabs": PLAIN.replace(",", "\t"),
    "spaces after commas": PLAIN.replace(",", ", "),
    "capitals in the header": PLAIN.replace("image,question,answers", "IMAGE,Question ,Answers"),
    "a title and empty rows": "My questions,,\n\n" + PLAIN.replace("\n", "\n,,\n\n"),
    "a header that repeats": PLAIN.replace("0.50\n", "0.50\nimage,question,answers\n"),
    "Windows paths": PLAIN.replace("photos/", ".\\photos\\"),
    "paths from another computer": PLAIN.replace("photos/", "C:\\Users\\me\\photos\\"),
    "a list by pandas": PLAIN.replace("None|0.50", "\"['None', '0.50']\""),
    "a list in JSON": PLAIN.replace("None|0.50", '"[""None"", 0.50]"'),
    "a column an answer": PLAIN.replace("answers", "answer 1,answer 2").replace("|", ","),
    **{
        f"a list as {written}": PLAIN.replace("None|0.50", f'"{written}"')
        for written in (
            "['None' '0.50']",
            "['None'\n '0.50' nan]",
            "('None', 0.50)",
            "{'None', '0.50'}",
            "array(['None', '0.50'], dtype=object)",
            "[{'answer': 'None'}, {'answer': '0.50'}]",
        )
    },
    **{
        f"the columns {names}": PLAIN.replace("answers", names).replace("|", ",").replace("007", "007,NaN")
        for names in ("answer,answer.1", "answer-1,answer-2", "answer,answer", "answers[0],answers[1]")
    },
    "an index by pandas": "".join(f"{at or ''},{line}\n" for at, line in enumerate(PLAIN.splitlines())),
    "Excel's Unicode text": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "NaN in JSON": "\n".join(OBJECTS).replace("null", "NaN"),
    "JSONL": "\r\n\r\n".join(OBJECTS),
    "JSON": f"\ufeff[\n{','.join(OBJECTS)}]",
}


@pytest.fixture
def read(tmp_path):
    write_noise(tmp_path / "photos/a.png")

    def save_and_read(content):
        (tmp_path / "mine.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return user_file.read(tmp_path / "mine.csv")

    return save_and_read


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_gives_the_same_questions_however_it_was_saved(read, form):
    dataset = read(SAVED_AS[form])
    assert [(question.image, question.text, question.references) for question in dataset.questions] == [
        ("photos/a.png", "Which café?", ("None", "0.50")),
        ("photos/a.png", "How many?", ("007",)),
    ]
    assert dataset.about.fingerprint == read(PLAIN).about.fingerprint


@pytest.mark.parametrize(
    ("cell", "answers"),
    [
        ("[tomato soup, soup]", ("tomato soup", "soup")),
        ("[baker's yeast]", ("baker's yeast",)),
        ("[0.50]", ("0.50",)),
        ("[1.0 2.50]", ("1.0", "2.50")),
        ("['1,000' 'a, b']", ("1,000", "a, b")),
        ("(800) 555-0199", ("(800) 555-0199",)),
        ("(blank)", ("(blank)",)),
    ],
)
def test_each_answer_in_a_cell_is_kept_as_it_was_written(read, cell, answers):
    assert read(PLAIN.replace("007", f'"{cell}"')).questions[1].references == answers


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace("007", "1,5"), "line 3 has more cells than the header"),
        ("Title\n" + PLAIN.replace("007", ""), "line 4 has nothing under answers"),
        (PLAIN.replace("Which", '"Which'), "line 2 has a quotation mark out of place"),
        (PLAIN.replace("007", "['a' oops"), "line 3 has a list of answers that cannot be read"),
        (PLAIN.replace("007", "['a' ... 'z']"), "line 3 has a list of answers that cannot be read"),
        (PLAIN.replace("007", '"[1,000]"'), "line 3 has a list of answers that cannot be read"),
        (PLAIN.replace("007", "NaN"), "line 3 has nothing under answers"),
        (PLAIN.replace("answers", "answers,").replace("007", "007,7"), "line 3 has a cell in a column with no name"),
        (PLAIN.encode("cp1252"), "line 2, is not UTF-8"),
        (PLAIN.replace("question", "prompt"), "no line that names the columns"),
        (PLAIN.replace("a.png", "b.png"), "looked for the first, photos/b.png"),
        (f"{OBJECTS[0]}\n{OBJECTS[1][:-1]}", "line 2, is not valid JSON"),
        (f"[{OBJECTS[0]}, 5]", "item 2 has nothing under image"),
        ("", "holds no questions"),
        ("image,question,answers\n", "holds no questions"),
    ],
)
def test_an_unclear_file_is_refused_with_the_cause_and_the_line(read, content, message):
    with pytest.raises(RosaError, match=message):
        read(content)


def test_a_row_that_stands_twice_is_two_questions(read):
    assert len({question.id for question in read(PLAIN + "photos/a.png,How many?,7\n").questions}) == 3
