import pytest
from rich.style import Style

from irstep.errors import IrstepError
from irstep.report.paint import ROLES
from irstep.report.theme import BUILT_IN, load_theme, read_toml
from irstep.ui.settings import load_settings


def contrast(style):
    def luminance(color):
        parts = (
            part / 12.92 if part < 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in color.triplet.normalized
        )
        return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), parts, strict=True)) + 0.05

    darker, lighter = sorted((luminance(style.color), luminance(style.bgcolor)))
    return lighter / darker


@pytest.mark.parametrize("name", ["dark", "light", "colorblind"])
def test_all_text_has_wcag_aa_contrast_on_every_kind_of_row(name):
    styles = load_theme(name).styles
    rows = ["text", "added_row", "removed_row", "changed_row", "moved_row", "cursor_row", "fold", "bar"]
    inks = [*ROLES[1:], "dim", "marked", "found", "error", "warning", "accent", "added", "removed", "changed", "moved"]
    ratios = {
        (row, ink): contrast(Style.combine(styles[role] for role in ("text", row, ink))) for row in rows for ink in inks
    }
    assert {pair: ratio for pair, ratio in ratios.items() if ratio < 4.5} == {}


def test_the_terminal_theme_uses_only_the_terminals_colours():
    colours = [
        each for style in load_theme("terminal").styles.values() for each in (style.color, style.bgcolor) if each
    ]
    assert all(colour.is_default or colour.number < 16 for colour in colours)


def test_the_light_theme_sets_every_colour_itself():
    roles = [
        {r for table in read_toml(BUILT_IN / f"{n}.toml").values() if isinstance(table, dict) for r in table}
        for n in ("dark", "light")
    ]
    assert roles[0] - roles[1] == {"heading"}


@pytest.fixture
def config(tmp_path):
    (folder := tmp_path / "config/irstep/themes").mkdir(parents=True)
    return folder.parent


def test_a_users_theme_and_keys(config):
    (config / "themes/mine.toml").write_text('base = "light"\n[diff]\nadded = "blue"\n')
    (config / "config.toml").write_text('theme = "mine"\n[keys]\nnext_step = ["n", "ctrl+n"]\n')
    settings = load_settings()
    theme, keys = load_theme(settings.theme, settings.themes_folder), {a.name: a.keys for a in settings.actions}
    assert (theme.styles["added"], theme.dark) == (Style.parse("blue"), False)
    assert (keys["next_step"], keys["next_match"]) == (("n", "ctrl+n"), ())


@pytest.mark.parametrize(
    ("file", "text", "named"),
    [
        ("config.toml", "theme = ", "line 1|end of document"),
        ("config.toml", 'theme = "neon"', "theme"),
        ("config.toml", "colour = 1", "colour"),
        ("config.toml", '[keys]\nfly = "f"', "keys.fly"),
        ("config.toml", '[keys]\ndown = "gg"', "keys.down"),
        ("config.toml", '[keys]\ndown = "x"\nup = "x y"', "keys.up"),
        ("themes/mine.toml", '[diff]\nadded = "grene"', "diff.added"),
        ("themes/mine.toml", '[diff]\naded = "green"', "diff.aded"),
        ("themes/mine.toml", 'base = "mine"', "base"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(config, file, text, named):
    (config / file).write_text(text)
    with pytest.raises(IrstepError, match=f"{file}: .*({named})"):
        load_theme("mine", load_settings().themes_folder)
