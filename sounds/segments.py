"""From a transcription to its segments. docs/inputs.md states each rule for users."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from loanscope.sounds.classes import TONE, UNKNOWN, VOWEL, sonority, sound_class

MORPHEME_BREAK = "+"
MAX_SEGMENTS = 150  # keeps the edit kernel's sums within 32 bits

# One spelling for what keyboards and fonts offer several of. None marks invisible characters.
_LOOKALIKES = str.maketrans(
    {"ɡ": "g", "ǝ": "ə", "ε": "ɛ", ":": "ː", "꞉": "ː", "·": "ˑ", "’": "ʼ", "'": "ʼ", "‘": "ʼ"}
    | {"˳": "\u0325", "\u035c": "\u0361"}
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad")
)
_TONE_DIGITS = str.maketrans("0123456789₀₁₂₃₄₅₆₇₈₉˩˨˧˦˥", "⁰¹²³⁴⁵⁶⁷⁸⁹⁰¹²³⁴⁵⁶⁷⁸⁹¹²³⁴⁵")
_TONE_ACCENTS = dict(
    zip("\u030f\u0300\u0304\u0301\u030b\u030c\u0302", [*"¹²³⁴⁵", "¹⁵", "⁵¹"], strict=True)
)
_COMPOSING_DIACRITICS = set("\u0303\u0306\u0308\u030a\u0324\u0325\u0330")

# Ligatures, because LingPy classes `tʃ` and `t͡ʃʰ` with the plosives but `ʧʰ` as an affricate.
LIGATURES = {"ts": "ʦ", "dz": "ʣ", "tʃ": "ʧ", "dʒ": "ʤ", "tɕ": "ʨ", "dʑ": "ʥ"}
_SPELLED_OUT = str.maketrans({one: two for two, one in LIGATURES.items()} | {"\u0361": None})
_AFFRICATE = re.compile("t\u0361?[sʃɕ]|d\u0361?[zʒʑ]")
_RETROFLEX_AFFRICATE = re.compile("([tʈ](?=ʂ)|[dɖ](?=ʐ))")


class _Roles(dict[int, str]):
    """A translation table from each character to its role in a segment."""

    def __missing__(self, point: int) -> str:
        char = chr(point)
        category = unicodedata.category(char)
        if char.isspace() or char in "+_-=#◦‐‑–":
            role = "+"
        elif char in "ˈˌ.‿":
            role = "."  # stress and syllable marks part sounds, but are none
        elif char in "⁰¹²³⁴⁵⁶⁷⁸⁹":
            role = "T"
        elif char == "\u0361":
            role = "J"
        elif char in "ⁿᵐᵑᶮᶯᶬᶰˀ":
            role = "P"  # leans on a following consonant
        elif category[0] == "M":
            role = "M"
        elif category == "Lm" or (category == "Sk" and not char.isascii()):
            role = "L"
        elif sonority(char) == VOWEL:
            role = "V"
        else:
            role = "C" if category[0] == "L" else "X"
        self[point] = role
        return role


_ROLES = _Roles()
_ONSET = "(?:(?<![CVMLPJ])[LP]+)"
_SEGMENT = re.compile(
    rf"(?P<consonant>(?:{_ONSET}|P)?C(?:[ML]|P(?!C)|JC?)*)"
    rf"|(?P<vowel>{_ONSET}?V(?:[VMLJ]|P(?!C))*)"
    r"|(?P<tone>T+)|(?P<boundary>\++)|(?P<stray>[MJ]+)|(?P<symbol>[XLP][ML]*)"
)


class Segmented(NamedTuple):
    """A word's segments, and what had to be changed or left out to get them."""

    segments: tuple[str, ...]
    notes: tuple[str, ...] = ()


def tidy(text: str) -> str:
    """The one spelling that is kept of a transcription's look-alike spellings."""
    return unicodedata.normalize("NFC", " ".join(text.translate(_LOOKALIKES).split()))


def segment(text: str) -> Segmented:
    """Segment an IPA transcription. Every letter ends up in a segment or in a note."""
    text = tidy(text)
    if len(text) > 2 and text[0] + text[-1] in ("//", "[]"):
        text = text[1:-1].strip()
    # People who segment for themselves write one sound between each pair of spaces.
    if " " in text and all(len(_cut(part).segments) <= 1 for part in text.split()):
        parts = [_cut(part) for part in text.split()]
        sounds = (part.segments[0] if part.segments else MORPHEME_BREAK for part in parts)
        return Segmented(_trim_breaks(sounds), tuple(n for part in parts for n in part.notes))
    return _cut(text)


def _cut(text: str) -> Segmented:
    notes = []
    if text[:1].isupper() and text[1:].islower():
        notes.append("the initial capital is read as a small letter")
        text = text[0].lower() + text[1:]
    if text[:1] == "ʼ":
        notes.append("the initial apostrophe is read as a stress mark")
        text = text[1:]
    text = _AFFRICATE.sub(_ligature, text)
    text = _RETROFLEX_AFFRICATE.sub("\\1\u0361", text)
    text = unicodedata.normalize("NFD", text.translate(_TONE_DIGITS))
    segments: list[str] = []
    accent = ""
    for match in _SEGMENT.finditer(text.translate(_ROLES)):
        kind, sound = match.lastgroup, text[match.start() : match.end()]
        if kind == "stray":
            notes.append(f"the mark ◌{sound} belongs to no sound and is left out")
            continue
        if accent and kind != "consonant":
            _close_syllable(segments, accent, before_vowel=kind == "vowel")
            accent = ""
        if len(sound) > 1:
            if kind == "vowel":
                sound, accent = _lift_accents(sound)
            sound = _compose(sound)
        if kind == "consonant" and segments[-1:] == [sound]:
            segments[-1] += sound
        else:
            segments.append(MORPHEME_BREAK if kind == "boundary" else sound)
    if accent:
        segments.append(accent)
    return Segmented(_trim_breaks(segments), tuple(notes))


@cache
def _compose(sound: str) -> str:
    """Composed, except where a letter and an IPA diacritic would make a stranger, as in ğ."""
    composed, parts = (unicodedata.normalize(form, sound) for form in ("NFC", "NFD"))
    return parts if parts[1:2] in _COMPOSING_DIACRITICS and not is_known(composed) else composed


def _ligature(match: re.Match[str]) -> str:
    return LIGATURES[match[0][0] + match[0][-1]]


def _lift_accents(vowel: str) -> tuple[str, str]:
    tone = "".join(_TONE_ACCENTS.get(char, "") for char in vowel)
    return "".join(char for char in vowel if char not in _TONE_ACCENTS), tone


def _close_syllable(segments: list[str], tone: str, before_vowel: bool) -> None:
    """Put a tone where its digits would be written: before the next syllable's onset."""
    onset = before_vowel and not is_vowel(segments[-1])
    segments.insert(len(segments) - onset, tone)


def _trim_breaks(sounds: Iterable[str]) -> tuple[str, ...]:
    kept: list[str] = []
    for sound in sounds:
        if sound != MORPHEME_BREAK or (kept and kept[-1] != MORPHEME_BREAK):
            kept.append(sound)
    return tuple(kept[:-1] if kept[-1:] == [MORPHEME_BREAK] else kept)


def read_segments(text: str) -> tuple[str, ...]:
    """A dataset's own space-separated segments, with `grapheme/sound` resolved."""
    return _trim_breaks(sound for token in text.split() for sound in _read_token(token))


@cache
def _read_token(token: str) -> tuple[str, ...]:
    sound = tidy(token.rpartition("/")[2] or token.rstrip("/"))
    sound = _AFFRICATE.sub(lambda match: _ligature(match) if len(match[0]) > 2 else match[0], sound)
    if sound in ("_", "#", "-", "◦"):
        return (MORPHEME_BREAK,)
    parts = re.split(r"(\+)", sound.translate(_TONE_DIGITS))
    return tuple(_compose(part) for part in parts if part)


def is_vowel(sound: str) -> bool:
    return sonority(sound) == VOWEL


def is_tone(sound: str) -> bool:
    return sonority(sound) == TONE or sound[0].translate(_ROLES) == "T"


def is_known(sound: str) -> bool:
    return sound_class(sound) != UNKNOWN or is_tone(sound)


def spelled_out(sound: str) -> str:
    """The same string for `ʧ`, `t͡ʃ` and `tʃ`."""
    return sound.translate(_SPELLED_OUT)


@cache
def base(sound: str) -> str:
    """A segment's letters without diacritics or length: `tʃ` for `ʧʰ`, `a` for `ãː`."""
    if is_tone(sound):
        return sound
    if is_vowel(sound):
        sound = unicodedata.normalize("NFD", sound)
    letters = [char for char in spelled_out(sound) if char.translate(_ROLES) in "CVX"]
    return "".join(dict.fromkeys(letters)) or sound
