import pytest
import zxingcpp
from PIL import Image, ImageOps

from benchmarks.drawing import photograph
from rosa_core import Assistant
from tests.printed import saying

GS1 = "(01)09521234543213(17)290200(10)AB12"  # day 00 is the month's last


def photo_of_code(text, kind, angle=0, **options):
    code = Image.fromarray(zxingcpp.create_barcode(text, kind, **options).to_image(scale=6))
    return photograph(code, angle=angle, fill=0.6)


@pytest.mark.parametrize("angle", [0, 45, 90, 200])
@pytest.mark.parametrize(("text", "kind"), [("4006381333931", zxingcpp.EAN13), ("<b>{x}</b>", zxingcpp.QRCode)])
def test_a_code_is_announced_as_text_at_any_angle(text, kind, angle):
    look = Assistant().look(photo_of_code(text, kind, angle))
    assert look.codes == (text,)
    assert f"There is a code that reads: {text}." in look.spoken


def test_light_bars_on_a_dark_ground_are_read():
    assert Assistant().look(ImageOps.invert(photo_of_code("4006381333931", zxingcpp.EAN13))).codes == ("4006381333931",)


def test_a_link_is_named_by_its_real_site():
    look = Assistant().look(photo_of_code("https://bank.example@www.example.org/pay?id=1", zxingcpp.QRCode))
    assert "There is a code with a link to example.org." in look.spoken


@pytest.mark.parametrize(
    ("text", "question", "reply"),
    [
        (r"WIFI:T:WPA;S:Attic;P:Fig\;Owl9;;", "What is the password?", "The password is: Fig;Owl9"),
        ("WIFI:S:Attic;T:nopass;;", "What is the network called?", "The code is for the Wi-Fi network Attic."),
        (GS1, "When does it expire?", "The code gives the expiry date as 28 February 2029."),
        (GS1, "What is the batch number?", "The code gives the batch as AB12."),
    ],
)
def test_a_code_answers_in_words(text, question, reply):
    photo = photo_of_code(text, zxingcpp.DataMatrix, gs1=True) if text == GS1 else photo_of_code(text, zxingcpp.QRCode)
    assert saying("Guest").ask(photo, question).spoken == reply
