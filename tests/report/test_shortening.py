import random

from irstep.report.shortening import shorten

OPTIONS = ", ".join(f"option_{number} = true" for number in range(40))
LINE = f"  %0 = arith.constant {{{OPTIONS}}} 202 : i32"


def span_of(word, text=LINE):
    return text.index(word), text.index(word) + len(word)


def test_a_line_whose_changes_fit_is_left_alone():
    assert shorten(LINE, [span_of("option_0")], 60) is None
    assert shorten(LINE, [], 60) is None


def test_the_op_and_whole_words_before_the_change_stay():
    assert shorten(LINE, [span_of("202")], 60).of(LINE) == "  %0 = arith.constant \u2026option_39 = true} 202 : i32"


def test_a_wider_pane_keeps_more():
    narrow, wide = (shorten(LINE, [span_of("202")], width).of(LINE) for width in (60, 120))
    assert len(narrow) < len(wide) <= 120


def test_deep_indentation_gives_way_to_the_change():
    text = " " * 40 + LINE
    shortened = shorten(text, [span_of("202", text)], 60)
    assert shortened.needed <= 60
    assert shortened.of(text).startswith("\u2026  %0 = arith.constant ")


def test_no_change_is_ever_left_out_and_columns_map_both_ways():
    choose = random.Random(1)
    for _ in range(500):
        text = " " * choose.randrange(30) + LINE
        edges = sorted(choose.sample(range(len(text) + 1), 2 * choose.randint(1, 5)))
        changes = list(zip(edges[::2], edges[1::2], strict=True))
        shortened = shorten(text, changes, choose.randint(1, 200))
        if shortened:
            shown = shortened.of(text)
            for start, end in changes:
                start = max(start, len(text) - len(text.lstrip()))
                if start < end:
                    column = shortened.column_of(start)
                    assert shown[column : column + end - start] == text[start:end]
                    assert column + end - start <= shortened.needed
                    assert shortened.original_of(column) == start
