import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFile, ImageOps

from benchmarks.drawing import draw_label
from rosa_core.errors import RosaError
from rosa_core.photo.opening import MAX_PHOTO_BYTES, open_photo
from rosa_core.photo.pixels import MAX_PIXELS
from rosa_core.photo.views import View

FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF"]
LABEL = draw_label(["Tomato soup", "400 g"], size=(240, 180))


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def opened(source):
    return open_photo(source).render(View())


def difference(one, other):
    assert one.size == other.size
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()


def refusal(source):
    with pytest.raises(RosaError) as error:
        open_photo(source)
    assert error.value.sentence("en") != error.value.sentence("es")
    return error.value.key


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_opens_whatever_the_file_is_called(format, tmp_path):
    (tmp_path / "photo.txt").write_bytes(saved(LABEL, format))
    assert difference(opened(tmp_path / "photo.txt"), LABEL) < 5


@pytest.mark.parametrize("format", ["EPS", "ICO", "JPEG2000", "PPM", "TGA"])
def test_no_other_decoder_runs(format):
    assert refusal(saved(LABEL, format)) == "photo.not_a_photo"


def test_heif_opens_and_a_cut_one_is_refused(shared):
    content = (shared / "media/photo.heif").read_bytes()
    assert open_photo(content).size == (640, 426)
    assert refusal(content[: len(content) // 2]) == "photo.damaged"


def test_the_public_orientation_files_give_one_picture(shared):
    first, *others = (opened(shared / f"media/exif_orientation_{digit}.jpg") for digit in range(1, 9))
    assert first.size == (1200, 1800)
    assert max(difference(first, other) for other in others) < 5


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_once(format, orientation):
    undo = LABEL.copy()
    undo.getexif()[ExifTags.Base.Orientation] = {6: 8, 8: 6}.get(orientation, orientation)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    content = saved(ImageOps.exif_transpose(undo), format, exif=exif)
    assert difference(opened(content), LABEL) < 5
    assert difference(opened(Image.open(io.BytesIO(content))), LABEL) < 5


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_broken_metadata_does_not_cost_the_photo(format):
    assert difference(opened(saved(LABEL, format, exif=b"Exif\0\0nonsense here")), LABEL) < 5


@pytest.mark.parametrize("inks", [[0], [255], [127], [0, 255]])
@pytest.mark.parametrize(("format", "mode"), [("PNG", "RGBA"), ("PNG", "LA"), ("GIF", "RGBA"), ("TIFF", "RGBA")])
def test_any_ink_on_transparency_stays_legible(inks, format, mode):
    image = Image.new("RGBA", (60, 20), (inks[0],) * 3 + (0,))
    for index, ink in enumerate(inks):
        image.paste((ink, ink, ink, 255), (10 + 20 * index, 5, 20 + 20 * index, 15))
    grey = opened(saved(image.convert(mode), format)).convert("L")
    for index in range(len(inks)):
        assert abs(grey.getpixel((15 + 20 * index, 10)) - grey.getpixel((0, 0))) > 120


@pytest.mark.parametrize(
    ("format", "dtype", "white"),
    [("PNG", "<u2", 65535), ("TIFF", ">u2", 65535), ("TIFF", "<u2", 4095), ("TIFF", "i4", 255), ("TIFF", "f4", 1)],
)
def test_deep_grey_keeps_its_shades(format, dtype, white):
    grey = LABEL.convert("L")
    deep = Image.fromarray((np.asarray(grey) / 255 * white).astype(dtype))
    assert difference(opened(saved(deep, format)).convert("L"), grey) < 1


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk_keeps_its_colours(format):
    assert difference(opened(saved(LABEL.convert("CMYK"), format)), LABEL) < 5


@pytest.mark.parametrize("mode", Image.MODES)
def test_a_callers_image_of_any_mode_opens_and_is_not_changed(mode):
    image = Image.new(mode, (30, 20))
    image.info["comment"] = "private"
    image.getexif()[ExifTags.Base.Orientation] = 6
    before = image.copy()
    photo = open_photo(image)
    assert (photo.size, photo.pixels.mode, photo.pixels.info) == ((20, 30), "RGB", {})
    assert image == before
    assert image.getexif()[ExifTags.Base.Orientation] == 6


def test_a_phone_photo_is_kept_whole_and_a_larger_one_is_shrunk():
    assert open_photo(saved(Image.new("RGB", (4032, 3024)), "JPEG")).size == (4032, 3024)
    assert open_photo(Image.new("RGB", (4800, 3600))).size == pytest.approx((4096, 3072), abs=1)


@pytest.mark.parametrize("size", [(1, 1), (1, 5000), (5000, 1), (2, 65000)])
def test_slivers_get_a_shape_that_models_accept(size):
    width, height = open_photo(saved(Image.new("RGB", size))).size
    assert max(width, height) < 100 * min(width, height)
    assert width * height <= MAX_PIXELS


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("lenient", [False, True])
def test_a_cut_off_file_is_refused_whatever_pillow_was_told(format, lenient, monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", lenient)
    content = saved(LABEL, format)
    assert {refusal(content[:length]) for length in (20, len(content) // 2)} == {"photo.damaged"}
    assert lenient == ImageFile.LOAD_TRUNCATED_IMAGES


def test_what_is_no_photo_is_named(tmp_path):
    (tmp_path / "empty.jpg").touch()
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MAX_PHOTO_BYTES + 1)
    assert refusal(tmp_path / "empty.jpg") == refusal(b"") == refusal(Image.new("RGB", (0, 5))) == "photo.empty"
    assert refusal(tmp_path / "huge.jpg") == refusal(bytes(MAX_PHOTO_BYTES + 1)) == "photo.too_many_bytes"
    assert refusal(tmp_path / "absent.jpg") == refusal("nul\0.jpg") == "photo.missing"
    assert refusal(tmp_path) == "photo.folder"
    assert refusal(b"Dear patient") == "photo.not_a_photo"
    assert refusal(Image.new("1", (1, 70_000))) == "photo.too_large"


def open_under_a_memory_cap(path, megabytes):
    """The size or the refusal, and the most megabytes that were resident."""
    script = f"""
import re, resource, sys
from rosa_core.photo.opening import RosaError, open_photo
def status(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") + {megabytes} * 10**6,) * 2)
try:
    print(open_photo(sys.argv[1]).size)
except RosaError as error:
    print(error.key)
print(status("VmHWM") // 10**6)
"""
    process = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True)
    assert not process.stderr
    result, peak = process.stdout.splitlines()
    return result, int(peak)


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads memory use from /proc")


@on_linux
def test_a_200_megapixel_jpeg_opens_in_little_memory(tmp_path):
    Image.new("RGB", (16320, 12240), "teal").save(tmp_path / "phone.jpg")
    assert open_under_a_memory_cap(tmp_path / "phone.jpg", 400)[0] == "(4080, 3060)"


@on_linux
def test_a_small_png_of_168_megapixels_is_refused_before_memory_is_spent(tmp_path):
    Image.new("1", (14000, 12000)).save(tmp_path / "bomb.png")
    result, peak = open_under_a_memory_cap(tmp_path / "bomb.png", 400)
    assert result == "photo.too_large"
    assert peak < 120
