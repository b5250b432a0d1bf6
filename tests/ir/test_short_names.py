from irstep.ir.short_names import ShortNames

ROWS, COLUMNS = "#ttg.blocked<{order = [1, 0]}>", "#ttg.blocked<{order = [0, 1]}>"


def dump(*definitions):
    return "".join([*(f"{each}\n" for each in definitions), "module {\n}\n"]).encode()


def test_a_name_that_the_step_gave_to_another_value_is_told_apart():
    names = ShortNames(dump(f"#blocked = {ROWS}"), dump(f"#blocked = {COLUMNS}"))
    assert names.in_line(f"{ROWS} -> {COLUMNS}") == "#blocked_before -> #blocked"


def test_an_alias_inside_another_does_not_hide_it():
    names = ShortNames(None, dump(f"#blocked = {ROWS}", "#slice = #ttg.slice<{parent = #blocked}>"))
    assert names.in_line(f"#ttg.slice<{{parent = {ROWS}}}>, {ROWS}") == "#slice, #blocked"


def test_strings_and_values_without_brackets_stay():
    names = ShortNames(None, dump(f"#blocked = {ROWS}", "!word = i3"))
    line = f'toy.print "{ROWS}" : i32'
    assert names.in_line(line) == line


def test_an_op_gets_the_definitions_that_it_uses_unless_it_has_its_own():
    names = ShortNames(None, dump(f"#blocked = {ROWS}", f"#blocked1 = {COLUMNS}"))
    shortened = names.in_op(f"module {{\n  toy.a {{at = {COLUMNS}}}\n}}\n".encode())
    assert shortened == f"#blocked1 = {COLUMNS}\nmodule {{\n  toy.a {{at = #blocked1}}\n}}\n".encode()
    assert names.in_op(shortened) == shortened
