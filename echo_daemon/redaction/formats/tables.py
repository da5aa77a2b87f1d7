"""The password column of a table, in Markdown, CSV, or with tabs or spaces between its cells."""

from collections.abc import Iterator

from echo_daemon.redaction.patterns import regex, verbose
from echo_daemon.redaction.rule import Matches, Rule, Span
from echo_daemon.redaction.values.passwords import stands_out

_LONGEST_ROW = 400  # a longer line is prose or minified code
_HEADING = r"(?i:pass(?:word|wd)?|pwd|密码|口令)"
_IS_HEADING = regex(rf"""["*]* (?:\w+_|初始|登录)? {_HEADING} ["*]*""")
_NAME_OF_A_COLUMN = regex(r"(?!import$|from$) [^=(){}:;]{1,24}")  # a longer cell is a clause of a sentence
_HEADER_ROW = verbose(
    rf"""(?m) [|,\t ] ["*]* (?:\w+_|初始|登录)? {_HEADING} ["*]* (?: [ ]*[|,\t] | [ ][ ] | [ ]*\r?$ )"""
)
_CELLS_BY_SEPARATOR = {"|": regex(r"[^|\n]+"), "\t": regex(r"[^\t\n]+"), ",": regex(r"[^,\n]+"), " ": regex(r"\S+")}
_ROW = regex(rf"\n ([^\n]{{1,{_LONGEST_ROW}}}+) (?![^\n])")
_RULED_LINE = regex(r"[-+|:= \r]+")
_PADDING = " \r\"'`"


def _password_cells(text: str, headings: Matches) -> Iterator[Span]:
    done = 0
    for heading in headings:
        line_break = text.rfind("\n", max(0, heading.start() - _LONGEST_ROW), heading.start())
        end = text.find("\n", heading.start(), heading.start() + _LONGEST_ROW)
        if end <= done or (line_break < 0 and heading.start() > _LONGEST_ROW):
            continue
        header = text[line_break + 1 : end]
        cell = next((cell for separator, cell in _CELLS_BY_SEPARATOR.items() if separator in header), None)
        names = [name.strip() for name in cell.findall(header.rstrip())] if cell else []
        column = next((index for index, name in enumerate(names) if _IS_HEADING.fullmatch(name)), None)
        if not cell or column is None or len(names) < 2 or not all(map(_NAME_OF_A_COLUMN.fullmatch, names)):
            continue
        while row := _ROW.match(text, end):
            end = done = row.end()
            if _RULED_LINE.fullmatch(row[1]):
                continue
            cells = list(cell.finditer(text, row.start(1), row.start(1) + len(row[1].rstrip())))
            if len(cells) != len(names):
                done = row.start() - 1
                break
            value = cells[column][0].strip(_PADDING)
            if " " not in value and stands_out(value):
                start = text.index(value, cells[column].start())
                yield start, start + len(value)


RULES = (
    Rule(
        "password",
        _HEADER_ROW,
        "\n| host | user | password |\n|---|---|---|\n| web01 | al | «{name}» |\n| web02 | bo | «{word}{d2}» |\n",
        "\n| field | password |\n|---|---|\n| type | varchar(255) |\n",
        _password_cells,
        trigger=rf"{_HEADING}[\"*]*[ |,\t\r\n]",
    ),
)
