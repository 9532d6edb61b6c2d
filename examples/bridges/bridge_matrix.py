"""Matrices as the text of grnutils(5), put in the order of their rows through a temporary file."""

from __future__ import annotations

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge import Refusal, steps

Array = NDArray[Any]

# Values that are formatted at once, entries that are sorted at once, and values of a dense tile.
TEXT_VALUES = 1 << 18
SORTED_ENTRIES = 1 << 21
TILE_VALUES = 1 << 23

ENTRY = np.dtype([("row", "u4"), ("column", "u4"), ("value", "f4")])


def field(name: bytes) -> bytes:
    """A name as it is written. Names of rows pass through here before any long work."""
    if not name.strip() or b"\t" in name or b"\n" in name or b"\r" in name:
        shown = name.decode(errors="replace")
        raise Refusal(f"the name {shown!r} is empty, or holds a tab or a line break; rename it")
    return b'"' + name.replace(b'"', b'""') + b'"' if name.startswith((b"#", b'"')) else name


def header(row_kind: bytes, columns: Sequence[bytes], directive: bytes = b"") -> bytes:
    if len(set(columns)) < len(columns):
        name = Counter(columns).most_common(1)[0][0].decode(errors="replace")
        raise Refusal(f"the name {name!r} appears twice; make the names unique")
    line = b"\t".join([b"#" + row_kind, *map(field, columns)]) + b"\n"
    return b"##matrix=" + directive + b"\n" + line if directive else line


def finite(values: Array) -> Array:
    with np.errstate(over="ignore"):
        values = values.astype(np.float32, copy=False)
    if not np.isfinite(values).all():
        raise Refusal("a value is missing, NaN or infinite; replace such values or drop their rows")
    return values


@cache
def four_digits() -> tuple[Array, Array, Array]:
    """The texts of 0 .. 9999: whole, without leading zeros, and without trailing zeros."""
    texts = [b"%04d" % number for number in range(10000)]
    return (
        np.array(texts),
        np.array([text[:3].lstrip(b"0") + text[3:] for text in texts], "S4"),
        np.array([text.rstrip(b"0") for text in texts], "S4"),
    )


def decimals(values: Array) -> Array:
    """Values of a size from 1e-4 to below 1e4 as numpy prints them, but many times faster, and
    with NULs inside."""
    sizes = np.abs(values)
    exact = sizes.astype(np.float64)
    powers = 10 ** np.arange(13)
    n_places = np.minimum(8 - np.floor(np.log10(exact)).astype(int), 12)
    trillionths = np.zeros(len(values), np.int64)
    # From nine digits down. A float holds six, so anything shorter is those six less zeros.
    for fewer in range(4):
        units = powers.take(n_places - fewer)
        rounded = np.rint(exact * units)
        fits = (rounded / units).astype(np.float32) == sizes
        trillionths = np.where(fits, rounded.astype(np.int64) * (10**12 // units), trillionths)
    whole, rest = np.divmod(trillionths, 10**12)

    padded, leading, trailing = four_digits()
    texts = np.zeros(len(values), "S1,S4,S1,S4,S4,S4")
    texts["f0"][values < 0] = b"-"
    texts["f1"], texts["f2"] = leading.take(whole), b"."
    for name, unit in (("f3", 10**8), ("f4", 10**4), ("f5", 1)):
        digits, rest = np.divmod(rest, unit)
        texts[name] = np.where(rest, padded.take(digits), trailing.take(digits))
    return texts.view("S18")


def numerals_of_list(values: Array, prefix: bytes) -> Array:
    sizes = np.abs(values)
    is_whole = (sizes < 1e9) & (values == np.floor(values))
    is_plain = ~is_whole & (sizes > 1e-4) & (sizes < 1e4)
    is_other = ~is_whole & ~is_plain
    texts = np.empty(len(values), "S18")
    texts[is_whole] = values[is_whole].astype(np.int32)
    texts[is_plain] = decimals(values[is_plain])
    texts[is_other] = values[is_other]
    texts = np.char.add(prefix, texts)
    return texts.astype(f"S{np.char.str_len(texts).max(initial=1)}")


def numerals(values: Array, prefix: bytes = b"") -> Array:
    """The shortest text of each float32, padded with NULs. Where values repeat, as counts do,
    each is printed once."""
    distinct = np.unique(values)
    if 2 * len(distinct) > values.size:
        return numerals_of_list(values.reshape(-1), prefix).reshape(values.shape)
    return numerals_of_list(distinct, prefix).take(np.searchsorted(distinct, values))


def line(name: bytes, padded: Array) -> bytes:
    return name + padded.tobytes().translate(None, b"\0") + b"\n"


def dense_lines(names: Sequence[bytes], rows: Array) -> Iterator[bytes]:
    height = max(1, TEXT_VALUES // rows.shape[1])
    for first in range(0, len(rows), height):
        texts = numerals(finite(rows[first : first + height]), b"\t")
        yield from map(line, names[first : first + height], texts)


def sparse_lines(
    names: Sequence[bytes], n_columns: int, bands: Iterable[tuple[slice, Array]]
) -> Iterator[bytes]:
    numbers = np.arange(1, n_columns + 1).astype(f"S{len(str(n_columns))}")
    labels = np.char.add(np.char.add(b"\t", numbers), b":")
    for rows, entries in bands:
        values = numerals(np.ascontiguousarray(entries["value"]))
        texts = np.empty(len(entries), [("label", labels.dtype), ("value", values.dtype)])
        texts["label"], texts["value"] = labels.take(entries["column"]), values
        starts = np.searchsorted(entries["row"], np.arange(rows.start + 1, rows.stop))
        yield from map(line, names[rows], np.split(texts, starts))


def entries_of(rows: Array, columns: Array, values: Array) -> Array:
    entries = np.empty(len(values), ENTRY)
    entries["row"], entries["column"], entries["value"] = rows, columns, finite(values)
    return entries


def sorted_by_row(pieces: list[Array]) -> Array:
    """A stable sort. With the position in the key, numpy can use its fastest unstable one."""
    entries = np.concatenate([np.empty(0, ENTRY), *pieces])
    keys = entries["row"].astype(np.int64) << 32
    keys |= np.arange(len(keys))
    keys.sort()
    keys &= 0xFFFFFFFF
    return entries.take(keys)


class Spool:
    """Arrays in a file of TMPDIR that has no name."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115

    def append(self, array: Array) -> int:
        place = self.file.tell()
        rest = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        try:
            while len(rest):
                rest = rest[self.file.write(rest.data) :]
        except OSError as error:
            advice = f"{error.strerror}; set TMPDIR to a folder with more room"
            raise OSError(error.errno, advice, tempfile.gettempdir()) from error
        return place

    def read(self, place: int, dtype: np.dtype[Any], first: int, end: int) -> Array:
        self.file.seek(place + first * dtype.itemsize)
        return np.frombuffer(self.file.read((end - first) * dtype.itemsize), dtype)


def transposed(tiles: Iterable[Array], n_rows: int) -> Iterator[tuple[slice, Array]]:
    """Takes all tiles, each of some whole columns laid out as rows; then gives bands of rows."""
    spool = Spool()
    stored = [(spool.append(finite(tile).T), len(tile)) for tile in tiles]
    height = max(1, TILE_VALUES // sum(width for _, width in stored))

    def part(rows: slice, place: int, width: int) -> Array:
        values = spool.read(place, np.dtype("f4"), rows.start * width, rows.stop * width)
        return values.reshape(-1, width)

    bands = steps("writing", n_rows, height)
    return ((rows, np.hstack([part(rows, *tile) for tile in stored])) for rows in bands)


def sorted_runs(pieces: Iterable[Array]) -> Iterator[Array]:
    waiting: list[Array] = []
    count = 0
    for piece in pieces:
        waiting.append(piece)
        count += len(piece)
        if count >= SORTED_ENTRIES // 2:
            yield sorted_by_row(waiting)
            waiting, count = [], 0
    yield sorted_by_row(waiting)


def by_row(pieces: Iterable[Array], n_rows: int) -> Iterator[tuple[slice, Array]]:
    """Takes all entries, in any order; then gives bands of rows with their entries."""
    spool = Spool()
    stored = []
    before = np.zeros(n_rows + 1, np.int64)  # entries in the rows before each
    for run in sorted_runs(pieces):
        starts = np.append(0, np.bincount(run["row"], minlength=n_rows).cumsum())
        before += starts
        stored.append((spool.append(starts.astype("u4")), spool.append(run)))
    _, cuts = np.unique(before[:-1] // SORTED_ENTRIES, return_index=True)
    bounds = [*cuts.tolist(), n_rows]

    def part(rows: slice, starts_place: int, place: int) -> Array:
        starts = spool.read(starts_place, np.dtype("u4"), rows.start, rows.stop + 1)
        return spool.read(place, ENTRY, int(starts[0]), int(starts[-1]))

    bands = (slice(bounds[i.start], bounds[i.stop]) for i in steps("writing", len(cuts), 1))
    return ((rows, sorted_by_row([part(rows, *run) for run in stored])) for rows in bands)
