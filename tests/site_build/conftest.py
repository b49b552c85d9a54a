import shutil
import threading
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from pathlib import Path

import pytest

EMPTY = '<!doctype html><link rel="icon" href="data:,"><div id="viewer" style="height: 95vh"></div>'
SUB_PATH = "papers/harbour court"
# Mirador 4.0.0 logs this about its own use of React.
MIRADORS_OWN = "Accessing element.ref was removed in React 19"


@dataclass
class Host:
    folder: Path
    url: str


class QuietHandler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass


def _served(root):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/{SUB_PATH.replace(' ', '%20')}/"
        yield Host(root / SUB_PATH, url)
        server.shutdown()


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """A folder that a web server on loopback serves under a sub-path."""
    yield from _served(tmp_path_factory.mktemp("www"))


@pytest.fixture(scope="module")
def viewers_host(tmp_path_factory):
    """Another origin, with an empty page for a viewer to fill."""
    root = tmp_path_factory.mktemp("viewer")
    (root / SUB_PATH).mkdir(parents=True)
    (root / SUB_PATH / "index.html").write_text(EMPTY)
    yield from _served(root)


@pytest.fixture(scope="session")
def node_modules():
    folder = Path(__file__).parent / "node_modules"
    if not folder.is_dir():
        pytest.skip("run `npm install --no-package-lock` in tests/site_build")
    return folder


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def engine(request, playwright):
    """Each browser in turn. Playwright drives a stock Firefox by WebDriver BiDi."""
    if request.param == "chromium":
        yield request.getfixturevalue("browser")
        return
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if executable is None:
        pytest.skip("no Firefox on PATH")
    if tuple(map(int, version("playwright").split(".")[:2])) >= (1, 65):
        pytest.skip("this Playwright cannot drive a stock Firefox: install 'playwright<1.65'")
    # Playwright loses track of a page that Back takes out of Firefox's memory.
    preferences = {"browser.sessionhistory.max_total_viewers": 0}
    firefox = playwright.firefox.launch(
        channel="moz-firefox", executable_path=executable, firefox_user_prefs=preferences
    )
    yield firefox
    firefox.close()


@pytest.fixture
def visit(engine, host):
    """Opens a page, and fails the test on any error, failed request or request to elsewhere."""
    contexts, faults = [], []

    def stay_on_host(route):
        faults.append(f"left the site: {route.request.url}")
        route.abort()

    def failed(request):
        # Leaving a page, or zooming past a tile, cancels requests.
        if request.failure not in ("net::ERR_ABORTED", "NS_BINDING_ABORTED"):
            faults.append(f"{request.failure}: {request.url}")

    def open_page(path, on=host, **options):
        if engine.browser_type.name == "firefox" and options.get("java_script_enabled") is False:
            pytest.skip("Playwright cannot turn JavaScript off in a stock Firefox")
        context = engine.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        contexts.append(context)
        context.route(lambda url: not url.startswith((host.url, on.url)), stay_on_host)
        context.on("requestfailed", failed)
        context.on("response", lambda answer: answer.status < 400 or faults.append(answer.url))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: line.type != "error" or faults.append(line.text))
        page = context.new_page()
        page.goto(on.url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert [fault for fault in faults if not str(fault).startswith(MIRADORS_OWN)] == []


@pytest.fixture
def violations(node_modules):
    """What axe-core finds wrong with an open page."""

    def check(page):
        page.add_script_tag(path=node_modules / "axe-core/axe.min.js")
        found = page.evaluate("axe.run()")["violations"]
        return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found]

    return check
