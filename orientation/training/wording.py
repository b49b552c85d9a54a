"""Chooses the words that are rendered, and spells them as a scribe or a clerk would."""

import unicodedata
from typing import Literal

import numpy as np

from orientation.training.fonts import Face, Typecase
from orientation.training.scripts import MARKS, MINUSCULE, OPERATORS, SQUARE, SYMBOLS

Content = Literal["prose", "capitals", "figures", "formulas", "names", "minuscule"]

TERMS = (
    *"xyabnktuvz123AFS",
    *("f(x)", "dx", "dy", "(n+1)", "sin t", "cos", "log p", "4ac", "lim", "g'(t)", "(a-b)", "2n"),
)
_MONEY = ("", "", "", ".", ",50", "/7", ".25", " 6", " -", ".00")


def texts(
    rng: np.random.Generator, case: Typecase, face: Face, content: Content, count: int
) -> list[str]:
    """`count` words in one language, less the characters that the face cannot draw."""
    languages = case.words[face.script]
    source = languages[rng.integers(len(languages))]
    words = [source[index] for index in rng.integers(len(source), size=count)]
    if face.script in SQUARE:
        words = [word[rng.integers(len(word))] for word in words]
    elif content == "capitals":
        words = [word.upper() for word in words]
    elif content == "formulas":
        terms = [*TERMS, *(symbol for symbol in SYMBOLS if symbol not in face.lacks)]
        signs = [sign for sign in OPERATORS if sign not in face.lacks] or ["+"]
        words = [f"{rng.choice(terms)} {rng.choice(signs)}" for _ in words]
    elif content == "minuscule":
        words = _minuscule(rng, words, face.lacks)
    elif face.script in MARKS and rng.random() < 0.25:
        marks = [*MARKS[face.script], "", ""]
        words = ["".join(c + rng.choice(marks) for c in word) for word in words]
    else:
        names = 1 if content == "names" else rng.choice([0.1, 0.1, 0.7])
        words = [word.capitalize() if rng.random() < names else word for word in words]
    if face.script == "Latin" and rng.random() < 0.15 and "ſ" not in face.lacks:
        words = [word[:-1].replace("s", "ſ") + word[-1] for word in words]
    if face.script == "Cyrillic" and rng.random() < 0.3:  # As Russian was spelt before 1918.
        words = [word + "ъ" * (word[-1] in "бвгдзклмнпрстх") for word in words]
    digits, ending = rng.uniform(1.5, 5), rng.choice(_MONEY)
    for index in np.flatnonzero(rng.random(count) < (0.8 if content == "figures" else 0.02)):
        words[index] = f"{int(10 ** rng.uniform(0.3, digits))}{rng.choice(['', ending])}"
    return ["".join(c for c in word if c not in face.lacks) for word in words]


def letters(word: str) -> list[str]:
    """Each letter with its marks, from left to right. Only for scripts that do not join."""
    found: list[str] = []
    for character in word:
        if found and unicodedata.combining(character):
            found[-1] += character
        else:
            found.append(character)
    return found[::-1] if any(unicodedata.bidirectional(c) == "R" for c in word) else found


def _minuscule(rng: np.random.Generator, words: list[str], lacks: str) -> list[str]:
    """Greek in one scribe's choice of the medieval letter forms and ligatures."""
    for modern, forms in MINUSCULE.items():
        form, habit = forms[rng.integers(len(forms))], rng.choice([0, 0.6, 1])
        if form not in lacks:
            words = [w.replace(modern, form) if rng.random() < habit else w for w in words]
    return words
