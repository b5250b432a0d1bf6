"""What the top bar, the bottom bar and the menu say."""

import os
from collections.abc import Sequence

from irstep.ir.display import size_in_words
from irstep.report.listing import BLANK, Line, Part, line, paragraph
from irstep.report.timeline import headline
from irstep.ui.actions import COMMANDS, Action, spelled
from irstep.ui.steps import Steps

_HINTS = {
    "timeline": ("next_step pass", "enter patterns", "next_pane IR", "toggle_unchanged unchanged", "why why"),
    "ir": ("next_step pass", "next_change change", "definition definition", "search search", "history history"),
    "rewrites": ("next_step rewrite", "enter open", "toggle_declined declined", "escape back"),
    "drawer": ("enter go there", "search search", "zoom zoom", "escape close"),
}
_SIGNS = (
    "Timeline: ~ changed, = unchanged, ? the log lacks a side, x failed, \u2026 unfinished\n"
    "          \u25c6 has a trace, E W R error, warning, remark, \u2260 differs from the other run\n"
    "IR:       + added, - removed, ~ changed, > moved, \u00bb a change beyond the right edge"
)
_MENU_COLUMN = 34


def top_bar(name: str, steps: Steps, following: bool) -> tuple[list[Part], list[Part]]:
    state = steps.state
    left = [(f" {os.path.basename(name.rstrip('/')) or name}  ", "accent"), (headline(+steps.statuses), "text")]
    right: list[Part] = [(f" {state.notice} ", "error")] if state.notice else []
    if state.scanned < state.size:
        right.append((f" scanning {state.scanned / state.size:.0%} of {size_in_words(state.size)} ", "warning"))
    if state.exit_status is not None:
        ending = (
            f"killed by signal {-state.exit_status}" if state.exit_status < 0 else f"exit status {state.exit_status}"
        )
        right.append((f" {ending} ", "error" if state.exit_status else "added"))
    elif state.is_open and state.generation:
        right.append((" live ", "warning"))
    return left, [*right, *[(" following ", "accent")] * following]


def hints(place: str, actions: Sequence[Action], room: int) -> list[Part]:
    keys = {action.name: spelled(action.keys[0]) for action in actions if action.keys}
    keys["next_step"] = f"{keys.get('next_step', '')}/{keys.get('previous_step', '')}"
    parts: list[Part] = []
    for name, _, words in (hint.partition(" ") for hint in _HINTS[place]):
        if name in keys and (room := room - len(keys[name]) - len(words) - 3) >= 0:
            parts += [(f" {keys[name]}", "accent"), (f" {words} ", "text")]
    return parts


def last_hints(actions: Sequence[Action]) -> list[Part]:
    named = [
        ("Space", "more"),
        *((spelled(a.keys[0]), a.name) for a in actions if a.name in ("help", "quit") and a.keys),
    ]
    return [part for key, words in named for part in ((f" {key}", "accent"), (f" {words} ", "text"))]


def menu_rows(choices: Sequence[tuple[str, Action]], width: int) -> list[list[Part]]:
    height = -(-len(choices) // max(1, width // _MENU_COLUMN))
    rows: list[list[Part]] = [[] for _ in range(height)]
    for index, (key, action) in enumerate(choices):
        rows[index % height] += [(f"  {spelled(key)} ", "accent"), (f"{action.help:<{_MENU_COLUMN - 4}}", "text")]
    return rows


def help_lines(actions: Sequence[Action]) -> list[Line]:
    lines: list[Line] = []
    group = ""
    for action in actions:
        if action.group != group:
            group = action.group
            lines += [BLANK] * bool(lines) + [line((group, "heading"))]
        keys = ", ".join(map(spelled, action.keys))
        lines.append(line((f"{keys:<30}", "accent"), f"{action.help:<66}", (action.name, "dim"), depth=1))
    lines += [BLANK, line(("Commands", "heading"))]
    lines += [line((f"{command:<30}", "accent"), words, depth=1) for command, words in COMMANDS.items()]
    return [*lines, BLANK, line(("Signs", "heading")), *paragraph(_SIGNS, depth=1)]
