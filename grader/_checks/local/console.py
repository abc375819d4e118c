"""Output that survives a console that is not UTF-8."""

import codecs
import io
import sys
import unicodedata

_SIGNS = {
    "−": "-",
    "–": "-",
    "—": "-",
    "×": "x",
    "·": "*",
    "∘": "*",
    "…": "...",
    "‖": "||",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "±": "+/-",
    "√": "sqrt",
    "→": "->",
    "∇": "grad ",
    "½": "(1/2)",
    "ᵀ": "^T ",
    "Σ": "sum ",
    "∑": "sum ",
    "λ": "lambda",
    "ŷ": "y_hat",
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
}


def _spell(character: str) -> str:
    name = unicodedata.name(character, "")
    if character in _SIGNS:
        return _SIGNS[character]
    if name.startswith("GREEK") and "LETTER" in name:
        return name.split()[-1].title() if character.isupper() else name.split()[-1].lower()
    parts = unicodedata.normalize("NFKD", character).replace("−", "-")
    if plain := parts.encode("ascii", "ignore").decode():
        return ("^" if "SUPERSCRIPT" in name else "_" if "SUBSCRIPT" in name else "") + plain
    return ascii(character)[1:-1]


def _replace(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_spell, error.object[error.start : error.end])), error.end


def spell_out_symbols() -> None:
    """From now on, what the console cannot show is written in ASCII: λ² as lambda^2."""
    codecs.register_error("spell", _replace)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell", line_buffering=True)
