"""What stands above the IR: a title for each side, and the document's banner."""

from textual.strip import Strip

from irstep.pipeline.side import Side
from irstep.report.document import Document
from irstep.ui.ir.cursor import IrCursor
from irstep.ui.ir.widths import even_widths, side_by_side

_TALLEST_BANNER = 6


def draw_heading(pane: IrCursor, width: int) -> list[Strip]:
    document = pane.document
    if not document:
        return [pane.title_bar([], [], width)]
    banner = []
    for line in document.banner:
        is_prose = len(line.parts) == 1 and line.parts[0][1] != "code"
        if is_prose:
            banner += pane.wrapped(line.parts, width, most_lines=2)
        else:
            banner.append(pane.brush.bar(line.parts, [], width, "text"))
    heading = [_titles(pane, document, width), *banner[: min(_TALLEST_BANNER, pane.size.height // 4)]]
    if pane.excerpt:
        *about, certainty = pane.excerpt.caption.parts
        heading.append(pane.brush.bar(about, [certainty, (" ", "text")], width, "text"))
    return heading


def _titles(pane: IrCursor, document: Document, width: int) -> Strip:
    if pane.is_split:
        widths = even_widths(width)
    elif pane.view == "before" and document.diff:
        widths = {Side.BEFORE: width}
    else:
        widths = {Side(document.last_side): width}
    titles = []
    for side, room in widths.items():
        text = document.texts[side]
        title = f" {text.title}" if text else ""
        modes = _modes(pane, document) if side is max(widths) else ""
        has_cursor = pane.is_active and (side is pane.side or not pane.is_split)
        role = "title_focused" if has_cursor else "title"
        titles.append(pane.brush.bar([(title, "text")], [(modes, "text")], room, role))
    return side_by_side(pane.brush, titles)


def _modes(pane: IrCursor, document: Document) -> str:
    modes = ""
    if document.exact:
        modes += " [plain text]"
    if pane.view == "unified" and document.diff:
        modes += " [unified]"
    if document.pending:
        modes += " [comparing\u2026]"
    return modes + " "
