"""Names from outside: of sensors, rooms and activities."""

import re
import unicodedata

from homeadl.errors import InputError

LONGEST_NAME = 255

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def one_word(name: str) -> str:
    """Make ``name`` fit one column of a log, with its accents written one way on any system.

    >>> one_word(" Walk the  dog ")
    'Walk_the_dog'
    """
    word = "_".join(unicodedata.normalize("NFC", name).split())
    if not word:
        raise InputError("a name is empty")
    if len(word) > LONGEST_NAME:
        raise InputError(f"the name {word[:30]!r}... is longer than {LONGEST_NAME} characters")
    if not word.isprintable() and any(unicodedata.category(c) in ("Cc", "Cs") for c in word):
        raise InputError(f"the name {word!r} holds control characters")
    return word


def words(name: str) -> list[str]:
    """The words of a name, in lower case and without accents.

    >>> words("Küche/StoveLight-L002")
    ['kuche', 'stove', 'light', 'l']
    """
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return [word.lower() for word in _WORD.findall(plain.replace("ß", "ss"))]
