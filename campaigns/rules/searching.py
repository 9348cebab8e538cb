"""Finding things by what a person types, whatever the capitals and accents. `static/app.js` does the same."""

import unicodedata

# Unicode does not take these apart into a plain letter and a mark. A phone curls the quotes that it types.
PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "þ": "th", **dict(zip("øłđðħı‘’“”", "olddhi''\"\"", strict=True))})


def search_key(text: str) -> str:
    """A key for searching, which is the same for "Søren", "SOREN" and "Sören"."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Mn").translate(PLAIN)
