import pytest

from photrig.backends.devices import DEVICES, Device
from photrig.backends.families import Family
from photrig.backends.target import Target
from photrig.errors import InputError

CAPACITY = "lut = 100\nff = 200\ndsp = 3\nbram = 4"


@pytest.mark.parametrize(
    ("part_argument", "part"),
    [
        ("VU13P", "xcvu13p-flga2577-2-e"),
        ("xcvu9p-flga2104-2L-e", "xcvu9p-flga2104-2L-e"),
        ("7z020", "xc7z020clg400-1"),
        ("xc7z020-clg400-1", "xc7z020-clg400-1"),
    ],
)
def test_a_part_is_expanded_to_its_full_name(part_argument, part):
    assert Target(part_argument).part == part


@pytest.mark.parametrize("part", ["vu14p", "", "xcvu13p; exec ls", "xcvu13p-flga2577-2-e\n"])
def test_an_unknown_part_is_rejected(part):
    with pytest.raises(InputError, match="no part"):
        Target(part)


@pytest.mark.parametrize("clock", [0, -360, 360e6, float("nan"), float("inf")])
def test_a_clock_out_of_range_is_rejected(clock):
    with pytest.raises(InputError, match="outside 1 to 775 MHz"):
        Target(clock_mhz=clock)


@pytest.mark.parametrize(
    ("part", "family", "speed_grade", "max_mhz"),
    [
        ("7z020", Family.ARTIX_7, "-1", 464),
        ("7vx690t", Family.KINTEX_7, "-2", 710),
        ("vu160", Family.ULTRASCALE, "-2", 725),
        ("u250", Family.ULTRASCALE_PLUS, "-2", 775),
        ("xcvu9p-flga2104-2LV-e", Family.ULTRASCALE_PLUS, "-2LV", 725),
        ("VP1802", Family.VERSAL, "-2M", 1070),
        ("xcvp1802-lsvc4072-1LP-i-L", Family.VERSAL, "-1L", 680),
    ],
)
def test_the_clock_limit_depends_on_family_and_grade(part, family, speed_grade, max_mhz):
    target = Target(part, max_mhz)
    assert (target.device.family, target.speed_grade) == (family, speed_grade)
    with pytest.raises(InputError, match=f"outside 1 to {max_mhz} MHz"):
        Target(part, max_mhz + 1)


def test_every_built_in_die_has_a_valid_default_part():
    assert all(Target(Target(name).part).device is device for name, device in DEVICES.items())


def test_a_toml_file_describes_another_part(tmp_path):
    path = tmp_path / "board.toml"
    path.write_text(f'part = "xcvu7p-flva2104-1-e"\n{CAPACITY}')
    target = Target(path).apply_overrides(None, 400)
    assert target == Target(Device("xcvu7p-flva2104-1-e", "", 100, 200, 3, 4), 400)
    assert (target.device.family, target.speed_grade) == (Family.ULTRASCALE_PLUS, "-1")
    assert target.apply_overrides("vu9p", None).device is DEVICES["xcvu9p"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('part = "xcvu7p-flva2104-2-e"\nlut = 1', "missing required field `ff`"),
        (f'part = "xcvu7p}}; exit"\n{CAPACITY}', "only letters"),
        (f'part = "xcvu7p"\n{CAPACITY}', "no speed grade"),
        (f'part = "new1-abc100-2"\n{CAPACITY}', "no family"),
        (f'part = "new1-abc100-2"\nfamily = "agilex"\n{CAPACITY}', 'unknown family "agilex"'),
        (f'part = "xcvu7p-flva2104-2-e"\nslr_count = 0\n{CAPACITY}', "slr_count=0"),
    ],
)
def test_an_invalid_part_file_is_rejected(tmp_path, text, message):
    (tmp_path / "board.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Target(tmp_path / "board.toml")
