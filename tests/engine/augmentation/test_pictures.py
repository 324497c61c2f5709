import io

import numpy as np
import pytest
from PIL import Image

from engine import InputError
from engine.augmentation.changes import changed_pictures, color_shift
from engine.augmentation.geometry import crop_places, flipped_position, turned_position
from engine.augmentation.pictures import FORMATS, draw_picture, read_picture


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_is_read_and_shrunk(kind):
    picture = read_picture(saved(Image.new("RGB", (600, 300), (200, 30, 30)), kind))
    assert picture.size == (128, 64) and np.allclose(picture, (200, 30, 30), atol=4)


@pytest.mark.parametrize(
    ("mode", "color", "options", "grey"),
    [
        ("L", 90, {}, 90),
        ("1", 0, {}, 0),
        ("I;16", 100 * 257, {}, 100),
        ("RGBA", (0, 0, 0, 0), {}, 255),
        ("LA", (0, 128), {}, 127),
        ("P", 0, {"transparency": 0}, 255),
        ("CMYK", (0, 0, 0, 255), {"kind": "TIFF"}, 0),
    ],
)
def test_modes(mode, color, options, grey):
    picture = read_picture(saved(Image.new(mode, (300, 200), color), **options))
    assert picture.mode == "RGB" and np.allclose(picture, grey, atol=1)


def test_a_photograph_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert read_picture(saved(Image.new("RGB", (40, 20)), "JPEG", exif=exif)).size == (20, 40)


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2", saved(draw_picture("house"))[:300]], ids=len)
def test_what_is_no_picture_is_refused(content):
    with pytest.raises(InputError, match="could not be read as a picture"):
        read_picture(content)


def test_too_many_pixels_are_refused_from_the_header_alone():
    with pytest.raises(InputError, match="too many pixels"):
        read_picture(saved(Image.new("1", (6000, 5000)))[:200])


def test_strength_decides_whether_anything_changes():
    house = draw_picture("house")
    assert [name for name, copy in changed_pictures(house, 0).items() if not np.array_equal(copy, house)] == [
        "flip"
    ]
    assert not [name for name, copy in changed_pictures(house, 0.2).items() if np.array_equal(copy, house)]


@pytest.mark.parametrize("size", [(1, 1), (128, 1), (3, 77)])
def test_thin_pictures_keep_their_size(size):
    assert {copy.size for copy in changed_pictures(Image.new("RGB", size, "red"), 1).values()} == {size}


def test_grey_pixels_shift_along_grey():
    pixels = np.repeat([[0.0], [0.5], [1.0]], 3, axis=1)
    assert np.allclose(np.abs(color_shift(pixels, [1, 1, 1])), 0.75 / 3**0.5)


def test_positions_agree_with_numpy():
    cells = np.arange(15).reshape(3, 5)
    for (r, c), value in np.ndenumerate(cells):
        assert np.fliplr(cells)[flipped_position(r, c, 3, 5, True)] == value
        assert np.flipud(cells)[flipped_position(r, c, 3, 5, False)] == value
        assert np.rot90(cells, -1)[turned_position(r, c, 3, 5, True)] == value
        assert np.rot90(cells)[turned_position(r, c, 3, 5, False)] == value


def test_crop_places_agree_with_sliding_windows():
    windows = np.lib.stride_tricks.sliding_window_view(np.arange(20), 7)
    assert [crop_places(20, 7, s) for s in range(1, 16)] == [len(windows[::s]) for s in range(1, 16)]


def test_a_color_shift_moves_every_pixel_of_a_channel_alike():
    pixels = np.random.default_rng(0).integers(60, 200, (40, 50, 3), np.uint8)
    moved = np.asarray(changed_pictures(Image.fromarray(pixels), 1)["color"], int) - pixels
    assert moved.any() and (moved == moved[0, 0]).all()
