"""Small made-up archives for the tests of editorial.toml."""

import pytest

from editorial import EditorialError, Scan, load, resolve


def frames(count):
    return [Scan(f"{number:04}.jpg", digest=f"d{number}") for number in range(1, count + 1)]


ARCHIVE = {
    "brief": frames(60),
    "box-2/letters": frames(3),
    "ledger": [Scan("ledger.pdf", 9, "l", is_pdf=True)],
}


def write(folder, text):
    path = folder / "editorial.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def resolved(folder, text, archive=ARCHIVE):
    return resolve(load(write(folder, text)), archive)


def refusal(folder, text, archive=ARCHIVE):
    with pytest.raises(EditorialError) as caught:
        resolved(folder, text, archive)
    return str(caught.value)


def pins(document):
    return {page.number: page.pin for page in document.pages if page.pin is not None}
