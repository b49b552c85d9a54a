"""What the search index costs at 40,000 transcribed pages: to build, to edit and to ask.

    python -m benchmarks.search

It needs Chromium. The server compresses nothing, so a real host sends less.
"""

import argparse
import random
import shutil
import tempfile
import threading
import time
import tracemalloc
from collections.abc import Iterable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from site_build.bundle import Bundle
from site_build.catalogue import About, listing, read_listing
from site_build.page_text import Text
from site_build.site import Site
from tests.site_build.sample import document

WORDS_A_PAGE, WORDS_A_LINE, VOCABULARY = 200, 10, 200_000
NAMES = {"Armstrong": 1, "Theodore": 30, "Smith": 2000, "John Smith": 300}
"""With the number of pages that each is put on."""
QUERIES = [*NAMES, '"John Smith"', "Nobody"]
LETTERS = "eeeeeeetttttaaaaooooiiiinnnnsssshhhrrrddllcumwfgypbvk"


class Archive:
    """Made-up words whose frequencies follow Zipf's law, the commonest being the shortest."""

    def __init__(self, documents: int, pages: int) -> None:
        seeded = random.Random(0)
        spelt = ("".join(seeded.choices(LETTERS, k=seeded.randint(2, 10))) for _ in range(300_000))
        words = list(dict.fromkeys(spelt))[:VOCABULARY]
        words[:300] = sorted(words[:300], key=len)
        weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
        self.listings = {
            f"volume-{n}": listing(document(f"volume-{n}", pages, shelfmark=f"HC {n}"))
            for n in range(documents)
        }
        self.texts: dict[str, dict[int, str]] = {name: {} for name in self.listings}
        everywhere = [(name, n) for name in self.listings for n in range(1, pages + 1)]
        for name, number in everywhere:
            drawn = seeded.choices(words, cum_weights=weights, k=WORDS_A_PAGE)
            lines = (drawn[at : at + WORDS_A_LINE] for at in range(0, WORDS_A_PAGE, WORDS_A_LINE))
            self.texts[name][number] = f'<p dir="auto">{"<br>".join(map(" ".join, lines))}</p>'
        for person, count in NAMES.items():
            for name, number in seeded.sample(everywhere, min(count, len(everywhere))):
                self.texts[name][number] += f"<p>{person}</p>"
        self.site = Site(About("Papers", base_url="https://example.org/papers/"), None)
        self.outlines = {name: self.site.outline(*self.load(name)) for name in self.listings}

    def load(self, name):
        listed, texts = read_listing(self.listings[name]), self.texts[name]
        return listed, {page.slug: Text(texts[page.number]) for page in listed.pages}

    def shared(self) -> list[Bundle]:
        return list(self.site.shared_bundles(list(self.outlines.values()), self.load))


def write(folder: Path, bundles: Iterable[Bundle]) -> list[int]:
    sizes = []
    for bundle in bundles:
        for path, content in bundle.render().items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            sizes.append((folder / path).write_bytes(content))
    return sizes


def measure_building(archive: Archive, folder: Path) -> None:
    index = [bundle for bundle in archive.shared() if bundle.name.endswith(("/", ".gz"))]
    started = time.process_time()
    sizes = write(folder, index)
    print(f"Building: {time.process_time() - started:.1f} s of CPU")
    print(f"Index: {len(sizes)} files, {sum(sizes) / 1e6:.1f} MB")
    tracemalloc.start()
    index[0].render()
    print(f"Memory for a part: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
    tracemalloc.stop()

    times, counts = [], []
    for name in list(archive.texts)[:9]:
        keys = {bundle.key for bundle in archive.shared()}
        archive.texts[name][1] += "<p>amended</p>"
        started = time.process_time()
        archive.outlines[name] = archive.site.outline(*archive.load(name))
        counts.append(len(write(folder, (b for b in archive.shared() if b.key not in keys))))
        times.append(time.process_time() - started)
    print(f"An edit: {median(times):.2f} s of CPU (most {max(times):.2f}), {median(counts)} files")


def measure_searching(archive: Archive, folder: Path) -> None:
    write(folder, (b for b in archive.shared() if b.name.startswith(("assets/", "search/index"))))
    sent: list[int] = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            path = self.path[1:].partition("?")[0]
            if path.startswith("documents/"):  # Only the pages that are asked for are rendered.
                loaded = archive.load(path.split("/")[1])
                bundles = archive.site.document_bundles(*loaded, lambda _: ())
                write(folder, (bundle for bundle in bundles if bundle.name == path))
            sent.append((folder / path).stat().st_size)
            super().do_GET()

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for query in QUERIES:
            sent.clear()
            tab = browser.new_context().new_page()
            tab.goto(f"http://127.0.0.1:{server.server_port}/search/index.html?q={query}")
            status = tab.locator("#status:not(:has-text('Searching'))").inner_text(timeout=120_000)
            tab.wait_for_load_state("networkidle")
            print(f"{query}: {sum(sent) / 1000:.0f} kB in {len(sent)} files. {status}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=400)
    parser.add_argument("--pages", type=int, default=100, help="in each document")
    archive = Archive(**vars(parser.parse_args()))
    with tempfile.TemporaryDirectory() as folder:
        measure_building(archive, Path(folder))
        measure_searching(archive, Path(folder))


if __name__ == "__main__":
    main()
