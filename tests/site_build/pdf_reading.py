"""Reads a PDF as other programs do."""

import html
import re
import shutil
import subprocess

import pypdfium2 as pdfium
import pytest


def output_of(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"no {tool} on PATH")
    done = subprocess.run([tool, *map(str, arguments)], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check(path):
    assert "No syntax or stream encoding errors" in output_of("qpdf", "--check", path)


def by_poppler(path):
    """Its lines, without the marks that Poppler puts round each change of direction."""
    text = re.sub("[\u202a-\u202e]", "", output_of("pdftotext", "-enc", "UTF-8", path, "-"))
    return [line for line in text.splitlines() if line]


def by_pdfium(path):
    with pdfium.PdfDocument(path) as document:
        return [line for p in document for line in p.get_textpage().get_text_range().splitlines()]


def placed_words(path):
    """For each page, its words with their boxes, in fractions of the page."""
    pages = []
    for page in output_of("pdftotext", "-bbox", "-enc", "UTF-8", path, "-").split("<page ")[1:]:
        size = list(map(float, re.findall(r'"([\d.]+)"', page.partition(">")[0])))
        words = []
        for place, text in re.findall(r"<word ([^>]*)>(.*?)</word>", page):
            box = map(float, re.findall(r'"(.*?)"', place))
            words.append((html.unescape(text), [n / size[i % 2] for i, n in enumerate(box)]))
        pages.append(words)
    return pages
