import pytest
import zxingcpp
from PIL import Image

from rosa_core import Assistant
from rosa_core.photo.labels import photograph


def photo_of_code(text, kind, angle):
    code = Image.fromarray(zxingcpp.create_barcode(text, kind).to_image(scale=6))
    return photograph(code, angle=angle, fill=0.6)


@pytest.mark.parametrize("angle", [0, 45, 90, 200])
@pytest.mark.parametrize(
    ("text", "kind"), [("4006381333931", zxingcpp.EAN13), ("https://example.com/<b>{x}</b>", zxingcpp.QRCode)]
)
def test_a_code_is_announced_as_text_at_any_angle(text, kind, angle):
    look = Assistant().look(photo_of_code(text, kind, angle))
    assert look.codes == (text,)
    assert f"There is a code that reads: {text}." in look.spoken
