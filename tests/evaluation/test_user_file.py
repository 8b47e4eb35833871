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
    ("content", "message"),
    [
        (PLAIN.replace("007", "1,5"), "line 3 has more cells than the header"),
        ("Title\n" + PLAIN.replace("007", ""), "line 4 has nothing under answers"),
        (PLAIN.replace("Which", '"Which'), "line 2 has a quotation mark out of place"),
        (PLAIN.replace("007", "['a' oops"), "line 3 has a list of answers that cannot be read"),
        (PLAIN.encode("cp1252"), "line 2, is not UTF-8"),
        (PLAIN.replace("question", "prompt"), "no line that names the columns"),
        (PLAIN.replace("a.png", "b.png"), "the first should be photos/b.png"),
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
