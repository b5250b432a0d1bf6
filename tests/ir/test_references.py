import pytest
from hypothesis import given
from hypothesis import strategies as st

from irstep.ir import references
from irstep.ir.aliases import read_aliases, without_locations
from irstep.ir.lines import Lines

TEXT = b"""#map = affine_map<(d0) -> (d0)>
module {
  func.func @caller(%arg0: i32) {
    %0:2 = call @callee(%arg0) {m = #map}
    scf.for %i = %0#0 to %arg0 {
      %1 = toy.a %i
    }
    scf.for %i = %0#1 to %arg0 {
      %1 = toy.b %i
      toy.c %1
    }
    cf.br ^bb1
  ^bb1:
    return
  }
  func.func private @callee(i32)
}
"""


@pytest.mark.parametrize(
    ("name", "used_on", "defined_on"),
    [
        (b"%arg0", 5, 3),
        (b"%0", 8, 4),
        (b"%i", 6, 5),
        (b"%i", 9, 8),
        (b"%1", 10, 9),
        (b"@callee", 4, 16),
        (b"#map", 4, 1),
        (b"^bb1", 12, 13),
    ],
)
def test_definitions(name, used_on, defined_on):
    lines = Lines(TEXT)
    assert (
        lines.line_at(references.definition(TEXT, name, TEXT.index(name, lines.offset(used_on - 1)))) + 1 == defined_on
    )


def test_a_sibling_region_has_values_of_its_own():
    start, end = references.scope(TEXT, b"%1", TEXT.index(b"%1"))
    assert len(list(references.occurrences(TEXT, b"%1", start, end))) == 1


@given(st.lists(st.text("ab ", max_size=9000), min_size=1, max_size=12))
def test_lines_are_those_of_a_split(texts):
    lines = Lines("".join(text + "\n" for text in texts).encode())
    assert [lines[number].decode() for number in range(len(lines))] == texts
    assert [lines.line_at(lines.offset(number)) for number in range(len(lines))] == list(range(len(texts)))


def test_aliases_that_double_at_each_level_stay_small():
    definitions = b"#a0 = x\n" + b"".join(b"#a%d = [#a%d, #a%d]\n" % (n + 1, n, n) for n in range(80))
    assert max(map(len, read_aliases(definitions).values())) < 20_000


def test_locations_of_any_depth_are_removed():
    assert (
        without_locations(b'toy.a loc(callsite("f("(callsite("g"("x":1:2) at "h")) at "y":3:4)) // z') == b"toy.a // z"
    )


def test_strings_and_ports_define_nothing():
    text = b"""hw.module @m() {
  %a, %x = toy.make
  toy.print "%x = %x: "  // %x
  hw.instance @Sub(a: %x: i8)
  toy.use %x, %late
  %early, %late = toy.make
}
"""
    made = text.index(b"%x")
    assert references.definition(text, b"%x", text.rindex(b"%x")) == made
    assert len(list(references.occurrences(text, b"%x", 0, len(text)))) == 3
    assert references.definition(text, b"%late", text.index(b"%late")) == text.rindex(b"%late")
