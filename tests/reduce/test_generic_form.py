import re

import pytest

from irstep.errors import IrstepError
from irstep.reduce.parser import parse
from irstep.reduce.printer import printed, text_of
from irstep.reduce.tree import lost_values, types_of, walk
from tests.helpers import LOGS

FOLDER = LOGS / "reduce"
MIXED = (FOLDER / "mixed.generic.mlir").read_bytes()


def skeleton(text):
    """The lines, less their values' names, their comments and their indentation."""
    text = re.sub(rb"%\w+:2 =", b"%, % =", re.sub(rb"  // .*", b"", text))
    return [line.strip() for line in re.sub(rb"%\w+(#\d)?", b"%", text).split(b"\n") if line.strip()]


@pytest.mark.parametrize("name", ["mixed.generic", "older.generic"])
def test_printing_gives_back_what_was_read(name):
    text = (FOLDER / f"{name}.mlir").read_bytes()
    program = parse(text)
    assert skeleton(text_of(program)) == skeleton(text)
    assert lost_values(program.root) == []


def test_a_name_that_is_used_again_is_another_value():
    root = parse((FOLDER / "older.generic.mlir").read_bytes()).root
    assert [types_of(op.operands) for op in walk(root) if op.name == b"math.absf"] == [[b"f32"], [b"f64"]]


def test_a_use_may_come_before_its_definition():
    root = parse(b'"a.graph"() ({\n  "a.use"(%0) : (i1) -> ()\n  %0 = "a.def"() : () -> i1\n}) : () -> ()\n').root
    use, definition = root.children
    assert use.operands == definition.results


def test_each_line_leads_back_to_its_op():
    program = parse((FOLDER / "mixed.located.mlir").read_bytes())
    text, key_at = printed(program)
    names = {op.key: op.name for op in walk(program.root)}
    lines = text.split(b"\n")
    assert len(key_at) == len(names)
    assert all(b'"%s"(' % names[key] in lines[line - 1] for line, key in key_at.items())


def test_where_locations_are_kept_nothing_is_left_to_get_one_from_the_file():
    text = text_of(parse((FOLDER / "mixed.located.mlir").read_bytes()))
    assert b"^bb0(%0: i32 loc(unknown), %1: f64 loc(unknown)):" in text


def test_a_blob_is_printed_only_while_it_is_used():
    assert b"0x0400" in text_of(parse(MIXED))
    assert b"0x0400" not in text_of(parse(MIXED.replace(b"dense_resource<table>", b"dense<1.0>")))


@pytest.mark.parametrize("text", [b"", b"module {\n}\n", MIXED[:900], b'"a.b"() ({\n' * 5000])
def test_other_text_gets_a_clear_error(text):
    with pytest.raises(IrstepError, match=r"generic form|nested too deeply"):
        parse(text)
