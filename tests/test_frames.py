"""The frame reader, the row picker and the event parser, as functions of bytes."""

import json
import random

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from echo_daemon.sources.dsh.events import Header, HumanWords
from echo_daemon.sources.dsh.frames import read_frames, read_plain
from echo_daemon.sources.dsh.rows import RowPicker
from support.logs import frame, line, typed

PICK = RowPicker("user/message")
ROWS = [line(typed(f"message {number}", 1, str(number))) for number in range(4)]
FRAMES = list(map(frame, ROWS))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(["user", "append", "text"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from("type kind source content text id title inherited".split()), inner, max_size=4
        )
    ),
)


def read(data, start=0, reader=read_frames):
    stretches = list(reader(data, start, PICK))
    rows = [row + b"\n" for stretch in stretches for row in stretch.rows]
    return rows, stretches[-1].end if stretches else start, any(stretch.damage_at is not None for stretch in stretches)


@pytest.mark.parametrize(("reader", "parts"), [(read_frames, FRAMES), (read_plain, ROWS)])
def test_a_tear_at_any_byte_yields_the_whole_frames_and_later_the_rest(reader, parts):
    data = b"".join(parts)
    for cut in range(len(data) + 1):
        whole = max(count for count in range(len(parts) + 1) if len(b"".join(parts[:count])) <= cut)
        rows, end, is_damaged = read(data[:cut], reader=reader)
        assert (rows, end, is_damaged) == (ROWS[:whole], len(b"".join(parts[:whole])), False)
        assert read(data, end, reader)[0] == ROWS[whole:]


def test_damage_at_any_byte_of_a_frame_costs_only_that_frame():
    for place in range(len(FRAMES[1])):
        hurt = bytearray(FRAMES[1])
        hurt[place] ^= 0x55
        rows, _, is_damaged = read(b"".join((FRAMES[0], hurt, *FRAMES[2:])))
        assert rows == ROWS or (is_damaged and rows == [ROWS[0], *ROWS[2:]])


def test_frames_after_a_torn_one_are_read():
    assert read(FRAMES[0] + FRAMES[1][:30] + FRAMES[2]) == ([ROWS[0], ROWS[2]], len(FRAMES[0] + FRAMES[2]) + 30, True)


def test_zero_fill_is_damage_that_does_not_move_the_offset():
    assert read(FRAMES[0] + FRAMES[1][:6] + bytes(3_000_000)) == (ROWS[:1], len(FRAMES[0]), True)


def test_skippable_sized_and_oversized_frames():
    skippable = b"\x53\x2a\x4d\x18\x02\0\0\0ab"
    noise = line({"type": "tool/result", "data": random.Random(1).randbytes(3_000_000).hex()})
    assert read(skippable + zstandard.compress(ROWS[0]) + frame(noise + ROWS[1]))[0] == ROWS[:2]


@given(st.lists(st.sampled_from(FRAMES) | st.binary(max_size=20) | st.just(zstandard.FRAME_HEADER), max_size=8))
def test_frames_among_garbage_yield_only_real_rows(parts):
    data = b"".join(parts)
    rows, end, _ = read(data)
    assert rows == [ROWS[FRAMES.index(part)] for part in parts if part in FRAMES]
    assert end <= len(data)


@given(st.integers(1, 400))
def test_rows_are_picked_in_any_key_order_however_the_bytes_are_cut(size):
    reordered = json.dumps(dict(reversed(typed("reordered", 1, "r").items()))).encode()
    other = line({"type": "tool/result", "data": {"type": "user/message", "text": "x" * 300}})
    data = other + ROWS[0] + reordered + b"\n" + other + ROWS[1]
    assert list(PICK(data[at : at + size] for at in range(0, len(data), size))) == [
        ROWS[0][:-1],
        reordered,
        ROWS[1][:-1],
    ]


@given(st.sampled_from(["user/message", "session/title", "session/end-seed"]), JSON, JSON, st.binary(max_size=30))
def test_no_row_stops_the_parser(kind, data, value, junk):
    words = HumanWords(Header.parse(b'{"type":"session","id":"s"}'))
    words.take(junk)
    words.take(line({"type": kind, "time": value, "seq": value, "surfaceOp": "append", "data": data}))
    words.take(line(typed("still heard") | {"time": value, "seq": value}))
    assert words.messages[-1].text == "still heard"
