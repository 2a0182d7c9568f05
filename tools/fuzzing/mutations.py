"""Changes to bytes, texts, documents and archives. Each takes the input and a source of chance, and gives another."""

import contextlib
import copy
import fnmatch
import functools
import gzip
import io
import json
import math
import re
import struct
import zipfile

import atheris
import numpy as np
import yaml

from nd4j2onnx.readers.dl4j.arrays import Stream

INTEGERS = [0, 0, 1, 1, 2, 3, 4, 5, 7, -1, -1, -2, -5, 40, 1000, 10**5, 10**6, 10**9, 2**31 - 1, -(2**31)]
LONGS = [*INTEGERS, 2**40, 2**63 - 1, -(2**63)]
FLOATS = [0.0, 1.0, -1.0, 0.5, 2.0, 1e-40, 1e9, 1e30, math.inf, -math.inf, math.nan]
TEXTS = [
    *("", " ", "x", "\0", "\ud800", "\n", "é", "²", "٣", "\U0001f600", "ß", "İ", "{0}", "%s", "a:0", "^a", "a/b", "*"),
    *("-1", "0", "1e999", "NaN", "1_0", "0x10", "9" * 20, "9" * 5000, "x" * 300, "(" * 300, "[" * 300, "a:b"),
]
_WHOLE_KINDS = {b"LONG": ">i8", b"INT": ">i4", b"BYTE": "i1"}
_REAL_KINDS = {b"DOUBLE": ">f8", b"FLOAT": ">f4", b"HALF": ">f2", b"BFLOAT16": ">f2"}
_TOKEN = re.compile(rb"\w+(?:\.\d+)?|\*\*|//|[^\w\s]")
_ODD_TOKENS = [
    *b"0 1 -1 1000000000 1e400 nan None True [] [[]] {} () 'a' [0]*1000000 x[9] * ** // % @ [1.5] 1j ... b''".split(),
    *b"~ &a *a << ? !!set !!int !!float !!bool !!binary !!timestamp !!map !!seq !!omap".split(),
    *b"2001-02-30 1:30 .inf 0b_".split(),
    b"0x" + b"f" * 5000,
    *(text.encode(errors="surrogatepass") for text in TEXTS),
    *(json.dumps(text).encode() for text in TEXTS),
]


def varied(items, choices, chance):
    """The list with an entry changed, added or dropped."""
    items, kind = list(items), chance.random()
    if not items or kind < 0.2:
        items.insert(chance.randint(0, len(items)), chance.choice(choices))
    elif kind < 0.4:
        del items[chance.randrange(len(items)) : None if kind < 0.25 else chance.randint(1, len(items))]
    else:
        items[chance.randrange(len(items))] = chance.choice(choices)
    return items


def raw(data, _):
    return atheris.Mutate(data, len(data) + 256)


def any_of(*mutators):
    """One of these, or libFuzzer's own change. That also stands in where the input is too broken for the others."""

    def mutate(data, chance):
        with contextlib.suppress(Exception):
            return chance.choice([*mutators, raw])(data, chance)
        return raw(data, chance)

    return mutate


def numbers(data, chance):
    """Overwrites what may be a count or an offset, which has zeros in it, with an extreme."""
    at = chance.choice([found.start() for found in re.finditer(rb"\0[^\0]|[^\0]\0", data)])
    order, code = chance.choice("<>"), chance.choice("iiq")
    packed = struct.pack(order + code, chance.choice(INTEGERS if code == "i" else LONGS))
    at = max(at + 2 - len(packed), 0) if order == ">" else at
    return data[:at] + packed + data[at + len(packed) :]


def nd4j_buffer(data, chance):
    """Writes one buffer of an ND4J array again, with other numbers, as another type, or compressed."""
    start = chance.choice(list(re.finditer(rb"(?s)\0.(HEAP|DIRECT|JAVACPP|LONG_SHAPE|MIXED_DATA)", data))).start()
    stream = Stream(data[start:], "")
    elements = stream.buffer()[1]
    items, kinds = elements.tolist(), _WHOLE_KINDS if elements.dtype.kind == "i" else _REAL_KINDS
    kind = chance.choice(list(kinds if chance.random() < 0.8 else _WHOLE_KINDS | _REAL_KINDS))
    if kinds is _WHOLE_KINDS and chance.random() < 0.5:
        rank = chance.choice([-1, 0, 1, 2, 2, 3, 33])
        items = [rank, *(chance.choice([*items, *items, *LONGS[::3]]) for _ in range(2 * rank + 3))]
    elif chance.random() < 0.7:
        items = varied(items, LONGS if kinds is _WHOLE_KINDS else FLOATS, chance)
    written = _buffer(len(items), kind, np.array(items).astype((_WHOLE_KINDS | _REAL_KINDS)[kind]).tobytes())
    if chance.random() < 0.1:
        packed = gzip.compress(written, mtime=0)
        sizes = struct.pack(">qqqi", len(packed), 0, chance.choice([len(items), *LONGS]), 0)
        written = _buffer(len(items), b"COMPRESSED", b"\0\4GZIP" + sizes + packed)
    return data[:start] + written + data[len(data) - stream.remaining :]


def _buffer(count, kind, payload):
    return b"\0\x10MIXED_DATA_TYPES" + struct.pack(">qH", count, len(kind)) + kind + payload


def vector(count):
    """The parameters of a network that needs this many."""
    header = _buffer(8, b"LONG", struct.pack(">8q", 2, 1, count, count, 1, 8192, 1, 99))
    return header + _buffer(count, b"FLOAT", np.linspace(0.1, 1, count, dtype=">f4").tobytes())


def npy_header(data, chance):
    """Changes the text of a .npy file's header, and mends its length."""
    end = data.index(b"\n", data.index(b"NUMPY", 1, 6) + 9)
    text = tokens(data[10:end].rstrip(), chance)
    return data[:8] + struct.pack("<H", len(text) + 1) + text + data[end:]


def tokens(data, chance):
    """Swaps a word, a number or an operator of a text for another, or puts one before it."""
    place = chance.choice(found := list(_TOKEN.finditer(data)))
    word = chance.choice(_ODD_TOKENS) if chance.random() < 0.5 else chance.choice(found)[0]
    return data[: place.start()] + word + (b" " + place[0] if chance.random() < 0.25 else b"") + data[place.end() :]


def lines(data, chance):
    return b"\n".join(varied(data.split(b"\n"), [b"", *data.split(b"\n")], chance))


def _places(document):
    found = [(document, key) for key in (document if isinstance(document, dict) else range(len(document)))]
    for parent, key in found:  # grows while it is walked
        if isinstance(child := parent[key], dict | list) and len(found) < 10_000:
            found += [(child, key) for key in (child if isinstance(child, dict) else range(len(child)))]
    return found


def _document(data):
    return json.loads(data) if data.startswith(b"{") else yaml.load(data, yaml.CSafeLoader)


def fields(seeds):
    """Changes a field of JSON or YAML to an odd value, or to what it holds in another seed. The result is JSON."""

    @functools.cache
    def values_by_field():
        values = {}
        for parent, key in (place for seed in seeds() for place in _places(_document(seed))):
            values.setdefault(key, {})[repr(parent[key])] = parent[key]
        return {key: list(found.values()) for key, found in values.items()}

    def mutate(data, chance):
        places = _places(document := _document(data))
        parent, key = chance.choice(places)
        counts = [(each, name) for each, name in places if type(each[name]) in (int, float)]
        kind, known = chance.random(), values_by_field()
        if kind < 0.25 and counts:
            parent, key = chance.choice(counts)
            parent[key] = chance.choice([*LONGS, *LONGS, *FLOATS, 2**64, 10**400])
        elif kind < 0.45 and isinstance(parent[key], str):
            change = chance.choice([raw, tokens, lambda *_: chance.choice(TEXTS).encode(errors="surrogatepass")])
            parent[key] = change(parent[key].encode(), chance).decode(errors="surrogatepass")
        elif kind < 0.75:
            key = chance.choice(list(known)) if isinstance(parent, dict) and chance.random() < 0.2 else key
            parent[key] = copy.deepcopy(chance.choice(known.get(key, [None])))
        elif kind < 0.82:
            del parent[key]
        elif kind < 0.85 and isinstance(parent, dict):
            parent[chance.choice(TEXTS)] = parent.pop(key)
        else:
            parent[key] = chance.choice([None, True, 1, 0.5, [], {}, [[]], [{}], [None], [parent[key]] * 2, "", "x"])
        return json.dumps(document).encode()

    return mutate


def zipped(contents, method=zipfile.ZIP_STORED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def in_zip(by_pattern, plain=None):
    """Changes a member by the mutator for its name, beneath the checksum. `plain` is for an input that is no zip."""

    def mutate(data, chance):
        try:
            members = unzipped(data)
            name = chance.choice(list(members))
        except Exception:
            return (plain or raw)(data, chance)
        if chance.random() < 0.05:
            content = members.pop(name)
            members |= chance.choice(
                [{}, {name: b""}, {f"a/{name}": content}, {name: chance.choice([b"", *members.values()])}]
            )
        else:
            change = next((by_pattern[each] for each in by_pattern if fnmatch.fnmatch(name, each)), any_of(numbers))
            members[name] = change(members[name], chance)
        return zipped(members)

    return mutate


def in_gzip(data, chance):
    return gzip.compress(any_of(numbers, tar_header)(gzip.decompress(data), chance), 1, mtime=0)


def tar_header(data, chance):
    """Changes a field of a header, and mends the checksum."""
    at = chance.choice([found.start() - 257 for found in re.finditer(b"ustar", data) if found.start() % 512 == 257])
    header = bytearray(data[at : at + 512])
    sizes = [b"0", b"1", b"7" * 11, b"-1000", b"\x80" + b"\x7f" * 11, b"\xff" * 12, b"\xff" * 10 + b"\xfe\0"]
    start, length, choices = chance.choice(
        [
            (0, 100, _ODD_TOKENS),
            (124, 12, sizes),
            (156, 1, [bytes([kind]) for kind in b"0125gxXLKS"]),
            (482, 1, [b"\1"]),
        ]
    )
    header[start : start + length] = chance.choice(choices)[:length].ljust(length, b"\0")
    header[148:156] = b" " * 8
    header[148:155] = b"%06o\0" % sum(header)
    return data[:at] + header + data[at + 512 :]


def after_first_line(mutate):
    """For an input whose first line names the case that it belongs to."""

    def changed(data, chance):
        name, _, rest = data.partition(b"\n")
        return name + b"\n" + mutate(rest, chance)

    return changed


def java_stream(data, chance):
    """Swaps two names of fields or classes, or points a reference elsewhere, so that values have the wrong class."""
    names = [m for m in re.finditer(rb"(?s)\0(.)(?=([\w.$]+))", data) if 0 < m[1][0] <= len(m[2])]
    spans = [(match.start(), match.end() + match[1][0]) for match in names]
    references = [match.start() for match in re.finditer(rb"\x71\0\x7e", data)]
    kind = chance.random()
    if kind < 0.4:
        at = chance.choice(references)
        value = chance.choice([b"\x70", b"\x71" + struct.pack(">i", 0x7E0000 + chance.randrange(len(spans)))])
        return data[:at] + value + data[at + 5 :]
    # Neighbours are mostly fields of one class.
    first = chance.randrange(len(spans) - 1)
    last = len(spans) - 1 if kind < 0.6 else min(first + 8, len(spans) - 1)
    (a, b), (c, d) = spans[first], spans[chance.randint(first + 1, last)]
    return data[:a] + data[c:d] + data[b:c] + data[a:b] + data[d:]
