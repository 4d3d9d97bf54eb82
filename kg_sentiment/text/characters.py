"""What each character is, and the one spelling that stands for its variants."""

import unicodedata
from functools import cache
from html.entities import name2codepoint
from typing import NamedTuple

import numpy as np

from kg_sentiment.text.compiled import ABSENT, KeyTable, find, inlined, key_of, key_table, step, text_keys

# Letters come first and digits next, so that one comparison tells a letter or a word character.
LOWER, UPPER, DIGIT, SPACE, LINE_BREAK, SYMBOL, PICTOGRAPH, IDEOGRAPH, JOINER, IGNORED = range(10)

_TABLE_SIZE = 0x20000
_FIRST_ACCENT, _ACCENTS, _ACCENT_BASES = 0x300, 0x70, 0x2000
_LONGEST_ENTITY = 10
PADDING = _LONGEST_ENTITY + 2

_PICTOGRAPHS = (
    (0x231A, 0x23FF), (0x25AA, 0x27BF), (0x2B00, 0x2BFF), (0x1F000, 0x1FAFF),
)  # fmt: skip
_IDEOGRAPHS = ((0x3040, 0x30FF), (0x3400, 0x9FFF))
_IGNORED = (
    (0xAD, 0xAD), (0x200C, 0x200C), (0x200E, 0x200F), (0x202A, 0x202E), (0x2060, 0x2069), (0xFEFF, 0xFEFF),  # layout
    (0x610, 0x61A), (0x61C, 0x61C), (0x640, 0x640), (0x64B, 0x65F), (0x670, 0x670), (0x6D6, 0x6ED),  # Arabic marks
    (0x20E3, 0x20E3), (0xFE00, 0xFE0F), (0x1F3FB, 0x1F3FF),  # keycaps, variation selectors, skin tones
)  # fmt: skip
_STYLED = ((0xFB50, 0xFEFC), (0xFF01, 0xFF5E), (0x1D400, 0x1D7FF))  # Arabic shapes, full width, bold and italic
_VARIANTS = {
    "'": "’‘‛ʼ′´`\x92\x91",
    '"': "“”„«»\x93\x94",
    "-": "‐‑−",
    "—": "–―",
    ",": "،、",
    ";": "؛",
    "?": "؟",
    ".": "。।",
    "ا": "أإآٱ",
    "ي": "ىی",
    "ه": "ة",
    "ك": "ک",
    "σ": "ς",
}


class Characters(NamedTuple):
    classes: np.ndarray  # by code point
    folded: np.ndarray  # by code point: lower case, one variant
    accented: KeyTable  # a letter and a combining accent
    composed: np.ndarray
    entities: KeyTable  # the names of HTML entities
    decoded: np.ndarray


@cache
def characters() -> Characters:
    folded = np.arange(_TABLE_SIZE, dtype=np.uint32)
    glyphs = folded.view("U1")
    classes = np.full(_TABLE_SIZE, SYMBOL, np.uint8)
    classes[np.strings.isalpha(glyphs)] = LOWER
    classes[[point for point in range(0x300, 0x1E00) if unicodedata.category(chr(point))[0] == "M"]] = LOWER
    classes[np.strings.isdecimal(glyphs)] = DIGIT
    classes[np.strings.isspace(glyphs)] = SPACE
    classes[:0x20] = classes[0x200B] = SPACE
    classes[[0x0A, 0x0D, 0x2028, 0x2029]] = LINE_BREAK
    capitals = np.flatnonzero(np.strings.isupper(glyphs) & (classes == LOWER))
    classes[capitals] = UPPER
    folded[capitals] = [ord(chr(point).lower()[0]) for point in capitals.tolist()]

    variants = {ord(variant): plain for plain, spellings in _VARIANTS.items() for variant in spellings}
    styled = {point: unicodedata.normalize("NFKC", chr(point)) for a, b in _STYLED for point in range(a, b + 1)}
    for replacements in (variants, {point: plain for point, plain in styled.items() if len(plain) == 1}):
        points, plains = list(replacements), [ord(plain) for plain in replacements.values()]
        classes[points], folded[points] = classes[plains], folded[plains]
    for kind, ranges in ((PICTOGRAPH, _PICTOGRAPHS), (IDEOGRAPH, _IDEOGRAPHS), (IGNORED, _IGNORED)):
        for first, last in ranges:
            classes[first : last + 1] = kind
    classes[0x200D] = JOINER

    composed = {}
    for point in (*range(0xC0, 0x500), *range(0x1E00, _ACCENT_BASES)):
        parts = unicodedata.decomposition(chr(point)).split()
        if len(parts) == 2 and not parts[0].startswith("<") and classes[point] == LOWER:
            composed["".join(chr(int(part, 16)) for part in parts)] = point
    entities = {name.lower(): point for name, point in sorted(name2codepoint.items())} | {"apos": ord("'")}
    return Characters(
        classes,
        folded,
        key_table(text_keys(list(composed))),
        np.array(list(composed.values()), np.uint32),
        key_table(text_keys(list(entities))),
        np.array(list(entities.values()), np.uint32),
    )


@step
def _entity_at(raw: np.ndarray, start: int, table: Characters, scratch: np.ndarray) -> tuple[int, int]:
    """The character that `name;` or `#123;` at `start` stands for, and where it ends."""
    length = 0
    while start + length < len(raw) and length < _LONGEST_ENTITY and raw[start + length] < 128:
        if raw[start + length] == ord(";"):
            break
        scratch[length] = table.folded[raw[start + length]]
        length += 1
    end = start + length + 1
    if length < 2 or end > len(raw) or raw[end - 1] != ord(";"):
        return ABSENT, start
    if scratch[0] != ord("#"):
        entity = find(table.entities, key_of(scratch, 0, length))
        if entity == ABSENT:
            return ABSENT, start
        point = np.int64(table.decoded[entity])
        is_capital = table.classes[raw[start]] == UPPER and 0xE0 <= point <= 0xFE
        return int(point - 32 * is_capital), end
    is_hex = scratch[1] == ord("x")
    base, value = (16 if is_hex else 10), 0
    for position in range(1 + is_hex, length):
        digit = scratch[position] - (ord("0") if scratch[position] <= ord("9") else ord("a") - 10)
        if not 0 <= digit < base:
            return ABSENT, start
        value = value * base + digit
    return (value, end) if 0 < value < _TABLE_SIZE else (ABSENT, start)


@inlined
def clean(raw: np.ndarray, table: Characters, text: np.ndarray, classes: np.ndarray, origins: np.ndarray) -> int:
    """Fold a post into `text` and `classes`, with each character's offset in `origins`, and return the length.

    Spaces follow the end, so that patterns can look ahead without checking the length.
    """
    length = position = 0
    while position < len(raw):
        place, point = np.uint64(length), np.int64(raw[np.uint64(position)])  # unsigned indices need no check
        origins[place] = position
        position += 1
        if point < 128 and point != ord("&"):
            text[place], classes[place] = table.folded[point], table.classes[point]
            length += 1
            continue
        while point == ord("&"):  # a loop, since feeds escape twice
            decoded, position = _entity_at(raw, position, table, text[length:])
            if decoded == ABSENT:
                break
            point = np.int64(decoded)
        if point >= _TABLE_SIZE:
            text[length], classes[length] = point, IDEOGRAPH
            length += int(point < 0xE0000)  # beyond lie invisible tags and private use
            continue
        text[length], classes[length] = table.folded[point], table.classes[point]
        if _FIRST_ACCENT <= point < _FIRST_ACCENT + _ACCENTS and length:
            pair = find(table.accented, key_of(text, length - 1, length + 1))
            if pair != ABSENT:
                text[length - 1] = table.composed[pair]
                continue
        length += classes[length] != IGNORED
    for padding in range(length, length + PADDING):
        text[padding], classes[padding], origins[padding] = ord(" "), SPACE, len(raw)
    return length
