"""TOML for editors to paste or start from."""

from collections.abc import Mapping

import tomli_w

from editorial.statements import Keys

Value = str | float | bool | tuple["Value", ...]

_STARTER = """\
# Titles, settings and pins for `ingest build`. Everything here is optional.
# A line that begins with # is a comment. Take the # away to use the setting after it.

[site]
# title = "Papers of the Harbour Court"
# description = "Briefs and ledgers, 1780 to 1820"
# language = "en"
# base_url = "https://example.org/harbour/"  # needed for IIIF only
# html = true                 # false: no pages of ours, for another generator
# metadata = "handlist.csv"   # by default, metadata.csv or metadata.xlsx beside this file
# fields = ["Watermark"]      # further columns of that spreadsheet to publish
# tiles = false               # true: deep-zoom tiles as well
# pdf = false                 # true: a PDF of each document for readers

[build]
# sizes = { large = 2400, medium = 1200, thumb = 300 }  # long side in pixels; never enlarged
# quality = 82                # of the JPEGs, 1 to 100
# profile = "conservative"    # or "balanced", which lists more pages for review
# timeout = 120               # the seconds that one page may take
# texts = ""                  # "ocr": an export folder, with a recogniser's files in it
# deskew = false              # these four apply to each document that does not set its own
# split = false
# crop = false
# drop_blank = false

# Each document has a table below. These lines can stand under any of them:
#
#   title = "Brief for the defence"    also description, date, shelfmark, creator, subject,
#                                      place, language and rights
#   slug = "reel-12"                   a clean address; the old one goes on working
#   turn = 90                          pins every page that has no pin of its own
#   writing = "vertical"               lines run down the page when it is upright
#   publish = false                    keeps it, and every document below it, off the site
#   exclude = ["0001.jpg"]             leaves pages out
#   order = ["0002.jpg", "rescan.jpg", "0003.jpg"]    puts pages together, in this order
#   transcript = "texts/brief.docx"    or a folder of texts; false publishes no text at all
#   cover = "0003.jpg"                 the page that stands for the document
#   mirror = true                      for film scanned from the back; or a list of pages
#   invert = true                      for negatives; or a list of pages
#   crop = true                        trims film border, cradle and desk to the paper
#   deskew = true                      straightens crooked pages
#   split = true                       cuts spreads in two; reading = "rtl" swaps the halves
#   drop_blank = true                  leaves out blank pages, but for keep = ["0009.jpg"]
#
# A pin gives the clockwise degrees that make a page upright. `ingest review` writes pins for you.
#
#   [documents.NAME.pins]
#   "0012.jpg" = 0                     by file name
#   14 = 180                           by page number
#   "20-31" = 90                       a range
#   "40-60 even" = 270                 every other page
#
# [documents.NAME.skews] and [documents.NAME.cuts] name pages in the same way. A skew is the
# page's tilt in degrees. A cut is the gutter's place, such as 0.48, or false for no cut.
# Under [documents.NAME.crops], a page takes [left, top, right, bottom] in fractions, or false.
# Under [documents.NAME.labels], "7-120" = "1r" numbers those pages 1r, 1v, 2r and so on.
"""


def starter(documents: Mapping[str, int]) -> str:
    """A first editorial.toml for these documents, each with its number of files."""
    return _STARTER + "".join(
        f'\n{header(("documents", name))}  # {files} file{"s" * (files != 1)}\n# title = ""\n'
        for name, files in documents.items()
    )


def pin_line(name: str, value: Value, remark: str = "") -> str:
    """A line for a table of pins, skews, cuts or crops."""
    return f"{key(name)} = {_value(value)}" + (f"  # {remark}" if remark else "")


def table_header(document_id: str, table: str = "pins") -> str:
    """The header of one of a document's tables, or with an empty `table`, of the document."""
    return header(("documents", document_id, table) if table else ("documents", document_id))


def header(keys: Keys) -> str:
    return f"[{'.'.join(map(key, keys))}]"


def key(name: str) -> str:
    if not (name[:1].isalpha() or name.isdecimal()):
        return quoted(name)  # TOML allows a bare 20-31, which would read as a sum.
    return tomli_w.dumps({name: 0}).removesuffix(" = 0\n")


def quoted(text: str) -> str:
    return _value(text)


def _value(value: Value) -> str:
    if isinstance(value, tuple):  # tomli-w would give each item a line.
        return f"[{', '.join(map(_value, value))}]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")
