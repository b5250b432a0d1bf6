"""The keys and commands that reach outside the app."""

from irstep.ui.keys.action import Command, Group, in_group

ACTIONS = [
    *in_group(Group.READ, ("copy", "y", "copy the row or the selection")),
    *in_group(
        Group.ASK,
        ("rerun", "space r", "rerun the compiler"),
        ("rerun_without_pass", "space W", "rerun without this pass, and compare"),
        ("editor", "space e", "open the IR in $EDITOR"),
    ),
]

COMMANDS = [
    Command("write", ":w FILE", "save the log; :w! overwrites", short_names=("w",)),
    Command("stdout", ":stdout [FILE]", "show or save the compiler's standard output, under irstep run"),
]
