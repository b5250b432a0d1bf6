"""Aliases (`#map1`, `!type`, `#loc7`) are spelling: IR is compared with each one written out."""

import re

from xxhash import xxh3_64_hexdigest

_DEFINITION = re.compile(rb"\n([#!][\w$.-]+) = (.*(?:(?<=[\[,{])\n(?:[ ].*\n)*[\]}].*)?)")
_USE = {sigil: re.compile(rb"(%s[A-Za-z_][\w$-]*+)(?![.<])" % sigil) for sigil in (b"#", b"!")}
_LOCATION = re.compile(rb' ?\bloc\((?:[^()"\n]++|"(?:[^"\\\n]|\\.)*+"|\((?:[^()"\n]++|"(?:[^"\\\n]|\\.)*+")*+\))*+\)')
_LOCATION_PART = re.compile(rb'"(?:[^"\\]|\\.)*+"|[()]')
_MOST_GROWTH = 1 << 13


def read_aliases(definitions: bytes) -> dict[bytes, bytes]:
    """Each alias with its value written out. `definitions` is the text above and below the op."""
    table: dict[bytes, bytes] = {}
    found = _DEFINITION.findall(b"\n" + definitions)
    for name, value in found:
        value = value.rstrip()
        table[name] = value[4:-1] if name.startswith(b"#loc") and value.startswith(b"loc(") else value
    # The printer defines an alias before the aliases that use it, so one pass in order resolves them all.
    sigils = _sigils(table)
    for name, value in table.items():
        if b"#" in value or b"!" in value:
            written_out = _expand(value, table, sigils)
            if len(written_out) > len(value) + _MOST_GROWTH:  # Debug info refers to itself enough to grow without end.
                written_out = b"<%s>" % xxh3_64_hexdigest(written_out).encode()
            table[name] = written_out
    return table


def expand(text: bytes, table: dict[bytes, bytes]) -> bytes:
    return _expand(text, table, _sigils(table)) if table and len(text) > 1 else text


def on_one_line(table: dict[bytes, bytes]) -> dict[bytes, bytes]:
    """The table for where line numbers must hold, and a huge constant need not be copied to each use."""
    return {
        name: b"<%s>" % xxh3_64_hexdigest(value).encode() if len(value) > 1 << 16 else join_lines(value)
        for name, value in table.items()
    }


def join_lines(text: bytes) -> bytes:
    return b"".join(map(bytes.strip, text.split(b"\n")))


def without_locations(text: bytes) -> bytes:
    if b"loc(" not in text:
        return text
    text = _LOCATION.sub(b"", text)
    return b"\n".join(map(_without_deep_locations, text.split(b"\n"))) if b" loc(" in text else text


def _without_deep_locations(line: bytes) -> bytes:
    """Call sites nest deeper than a regular expression can count."""
    position = 0
    while (start := line.find(b" loc(", position)) >= 0:
        depth, position = 0, start + 1
        for part in _LOCATION_PART.finditer(line, start):
            depth += {b"(": 1, b")": -1}.get(part[0], 0)
            if not depth:
                line, position = line[:start] + line[part.end() :], start
                break
        else:
            break
    return line


def _sigils(table: dict[bytes, bytes]) -> set[bytes]:
    return {name[:1] for name in table}


def _expand(text: bytes, table: dict[bytes, bytes], sigils: set[bytes]) -> bytes:
    for sigil in sigils:
        parts = _USE[sigil].split(text)
        names = parts[1::2]
        parts[1::2] = map(table.get, names, names)
        text = b"".join(parts)
    return text
