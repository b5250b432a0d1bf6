"""Every action, with its keys. The key parser, the help, the Space menu and the palette all read this one table."""

from typing import NamedTuple


class Action(NamedTuple):
    name: str
    """The method `do_NAME` of the focused pane, or else of the app's controllers, carries it out."""
    keys: tuple[str, ...]
    """Each is a sequence of keys, with spaces between them."""
    help: str
    group: str


def _group(group: str, *rows: tuple[str, str, str]) -> list[Action]:
    return [Action(name, tuple(filter(None, keys.split(", "))), text, group) for name, keys, text in rows]


ACTIONS = (
    *_group(
        "Move",
        ("down", "j, down", "down a step or row"),
        ("up", "k, up", "up a step or row"),
        ("top", "g g, home", "to the first row, or row N"),
        ("bottom", "G, end", "to the last row; in the timeline, follow the log"),
        ("half_down", "ctrl+d", "down half a page"),
        ("half_up", "ctrl+u", "up half a page"),
        ("page_down", "ctrl+f, pagedown", "down a page"),
        ("page_up", "ctrl+b, pageup", "up a page"),
        ("left", "h, left", "left; in a tree, close the node"),
        ("right", "l, right", "right; in a tree, open the node"),
        ("word", "w", "to the next word"),
        ("word_back", "b", "to the previous word"),
        ("word_end", "e", "to the end of the word"),
        ("line_start", "0", "to the start of the line"),
        ("line_first", "^", "to the first word of the line"),
        ("line_end", "$", "to the end of the line"),
        ("scroll_left", "z h, shift+left", "scroll left"),
        ("scroll_right", "z l, shift+right", "scroll right"),
        ("center", "z z", "scroll the cursor to the middle"),
    ),
    *_group(
        "Step",
        ("next_step", "J", "next step; in the drilldown, next rewrite"),
        ("previous_step", "K", "previous step; in the drilldown, previous rewrite"),
        ("enter", "enter", "open: a step's rewrites, a rewrite's diff, a jump target, a fold"),
        ("escape", "escape", "go back, close, or cancel"),
        ("next_change", "] c", "next change"),
        ("previous_change", "[ c", "previous change"),
        ("next_diagnostic", "] e", "next error, warning or remark"),
        ("previous_diagnostic", "[ e", "previous error, warning or remark"),
    ),
    *_group(
        "Read",
        ("search", "/", "search the pane"),
        ("search_back", "?", "search the pane backward"),
        ("next_match", "n", "next match"),
        ("previous_match", "N", "previous match"),
        ("search_word", "*", "search for the word under the cursor"),
        ("definition", "g d", "go to the definition of a value, @symbol or #alias"),
        ("next_use", "g r", "go to its next use"),
        ("other_end", "g m, %", "go to the other end of a moved op, or to the other side"),
        ("jump_back", "ctrl+o", "return from a jump"),
        ("select", "v, V", "select rows"),
        ("copy", "y", "copy the row or the selection"),
    ),
    *_group(
        "Folds",
        ("open_fold", "z o", "open the fold"),
        ("close_fold", "z c", "close the fold"),
        ("toggle_fold", "z a", "open or close the fold"),
        ("open_folds", "z R", "open all folds"),
        ("close_folds", "z M", "close all folds"),
        ("toggle_unchanged", "z i", "show or fold the unchanged passes"),
    ),
    *_group(
        "Panes",
        ("next_pane", "tab, ctrl+w w, ctrl+w ctrl+w", "next pane"),
        ("previous_pane", "shift+tab", "previous pane"),
        ("pane_left", "ctrl+w h", "pane or side to the left"),
        ("pane_right", "ctrl+w l", "pane or side to the right"),
        ("pane_down", "ctrl+w j", "pane below"),
        ("pane_up", "ctrl+w k", "pane above"),
        ("zoom", "ctrl+w o", "zoom the pane, or undo that"),
        ("wider", "ctrl+w >", "widen the pane"),
        ("narrower", "ctrl+w <", "narrow the pane"),
        ("taller", "ctrl+w +", "make the pane taller"),
        ("shorter", "ctrl+w -", "make the pane shorter"),
    ),
    *_group(
        "Ask",
        ("why", "space w", "why it failed"),
        ("history", "space h", "history of the op"),
        ("pattern_table", "space p", "pattern table of the step"),
        ("log_pattern_table", "space P", "pattern table of the log"),
        ("sort_table", "space s", "sort the pattern table"),
        ("overview", "space o", "overview of dialects"),
        ("raw", "space l", "raw log of the step"),
        ("find", "space /", "find across passes"),
        ("filter", "space f", "filter by pass or @function"),
        ("mark", "space m", "mark as diff base"),
        ("compare", "space C", "compare with the other run"),
        ("slowest", "space T", "go to the slowest pass"),
        ("rerun", "space r", "rerun the compiler"),
        ("editor", "space e", "open the IR in $EDITOR"),
    ),
    *_group(
        "View",
        ("cycle_view", "space v", "split, unified, before, after"),
        ("toggle_wrap", "space z", "wrap long lines"),
        ("toggle_exact", "space x", "plain text diff"),
        ("toggle_constants", "space c", "huge constants"),
        ("toggle_locations", "space L", "locations"),
        ("toggle_declined", "space d", "declined attempts"),
        ("toggle_makers", "space g", "gutter of creating passes"),
        ("cycle_theme", "space t", "next theme"),
    ),
    *_group(
        "App",
        ("command", ":", "type a command"),
        ("palette", "ctrl+p", "command palette"),
        ("help", "f1, space ?", "help"),
        ("quit", "q, ctrl+c", "quit"),
    ),
)

COMMANDS = {
    ":N": "go to step N, or in the IR to line N",
    ":find REGEX": "the steps where the number of matches rises or falls",
    ":filter WORDS": "show only the passes with these words, or on this @function",
    ":w FILE": "save the log; :w! overwrites",
    ":stdout [FILE]": "show or save the compiler's standard output, under irstep run",
    ":theme NAME": "switch the theme",
    ":ACTION": "any action by its name, such as :why, :help or :q",
}


def spelled(keys: str) -> str:
    """As vim's help would write it: `gd`, `Space w`, `ctrl-w h`."""
    words = [key.replace("+", "-") if len(key) > 1 else key for key in keys.replace("escape", "esc").split(" ")]
    if all(len(word) == 1 for word in words):
        return "".join(words)
    return " ".join(word.capitalize() if len(word) > 1 and "-" not in word else word for word in words)
