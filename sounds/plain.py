"""Text as someone would type it into a search box: small letters, and no diacritics."""

import unicodedata

_NEAREST_LETTERS = {
    "a": "ɑɒɐæʌᴀɶ", "b": "ɓʙβ", "c": "ç", "ch": "ʧʨ", "d": "ɖɗȡðɟ", "dz": "ʣ", "e": "ɛəɜɘɚɝᴇ",
    "f": "ɸ", "g": "ɡɢɠɣɰ", "h": "ɦħ", "i": "ɪɨıɿʅɩɯ", "j": "ʤʥʝ", "l": "ɫłɬɮɭʎʟȴ", "m": "ɱ",
    "n": "ɲɳɴȵ", "ng": "ŋ", "o": "ɔøœɵɞɤ", "r": "ɾɹɻɽʀʁɺɼ", "sh": "ʃʂɕ", "t": "ʈȶ", "th": "θ",
    "ts": "ʦ", "u": "ʊʉɷ", "v": "ʋⱱ", "w": "ʍɥ", "x": "χ", "y": "ʏ", "zh": "ʒʐʑ", "": "ʔʕ",
}  # fmt: skip
_TYPED = str.maketrans(
    {ipa: typed for typed, letters in _NEAREST_LETTERS.items() for ipa in letters}
)


def plain(text: str) -> str:
    parts = unicodedata.normalize("NFD", text.lower().replace("\u0361", ""))
    typed = parts.replace("tʃ", "ʧ").replace("dʒ", "ʤ").translate(_TYPED)
    return "".join(char for char in typed if unicodedata.category(char) in ("Ll", "Lo", "Nd"))
