"""Serves the report to this machine's browser, and takes its edits.

Every address begins with a token made for this run, so other users and other sites can neither
read nor write. Only what the report names is served; no path is ever taken from a request.
"""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import msgspec
from flask import Flask, Response, abort, jsonify, redirect, request, send_file
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Response as Reply

from editorial import Clash, EditorialError
from ingest.editing.review import actions
from ingest.editing.review.built import IMAGES
from ingest.editing.review.pictures import Pictures
from ingest.editing.review.session import Session
from ingest.errors import IngestError
from ingest.report.html import HOME

_HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Not `mimetypes`, which on Windows believes the registry.
_TYPES = {".css": "text/css", ".js": "text/javascript"}
_ASSETS = {f"assets/{path.name}": path for path in HOME.glob("assets/*") if path.suffix in _TYPES}


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_: object) -> None:
        pass


@contextmanager
def serving(session: Session, port: int) -> Iterator[str]:
    """Serve on other threads, and give the address to open. Port 0 is any free one."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise IngestError(f"port {port}: {error.strerror}. Leave out --port.") from None
    with listener, closing(Pictures(session.project)) as pictures:
        host, token = f"{_HOST}:{listener.getsockname()[1]}", secrets.token_urlsafe(18)
        app = application(session, pictures, host, token)
        server = make_server(_HOST, port, app, True, request_handler=_Quiet, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{host}/{token}/index.html"
        finally:
            server.shutdown()


def application(session: Session, pictures: Pictures, host: str, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 1 << 23  # An edit names every page of its run.

    @app.before_request
    def admit() -> None:
        is_ours = request.method in ("GET", "HEAD") or request.origin == f"http://{host}"
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
        if not (request.host == host and is_ours and has_token):
            abort(403, "Open the address that `ingest review` printed when it started.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(IngestError)
    @app.errorhandler(EditorialError)
    @app.errorhandler(msgspec.DecodeError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[Response, int]:
        return jsonify(error=str(error)), 409 if isinstance(error, Clash) else 400

    @app.get(f"/{token}/<path:name>")
    def report_file(name: str) -> Reply:
        built, project = session.built, session.project
        if asset := _ASSETS.get(name):
            return Response(asset.read_bytes(), mimetype=_TYPES[asset.suffix])
        if name.endswith(".html"):
            # A part of a list, or a sheet, goes when its last page does.
            page = built.html(name)
            return Response(page) if page else redirect(f"/{token}/index.html")
        if name.startswith(IMAGES) and name.removeprefix(IMAGES) in built.images:
            return send_file(project.out / name.removeprefix(IMAGES), "image/jpeg")
        if name not in built.previews:
            abort(404)
        return send_file(project.report / name, "image/jpeg")

    @app.get(f"/{token}/api/picture")
    def picture() -> Response:
        asked = request.args
        leaf = session.built.leaf(asked["document"], asked["page"], asked["picture"])
        flips = asked.get("mirror") == "true", asked.get("invert") == "true"
        data = (
            pictures.thumb(leaf) if "small" in asked else pictures.frame(session.built, leaf, flips)
        )
        return Response(data, mimetype="image/jpeg")

    @app.get(f"/{token}/api/list")
    def one_list() -> Response:
        return _json(session.built.queue(request.args["list"]))

    @app.get(f"/{token}/api/pages")
    def pages() -> Response:
        return _json(session.pages(request.args["document"]))

    @app.get(f"/{token}/api/state")
    def state() -> Response:
        return _json(session.state())

    @app.post(f"/{token}/api/edit")
    def edit() -> Response:
        return _json(session.edit(msgspec.json.decode(request.get_data(), type=actions.Request)))

    @app.post(f"/{token}/api/undo")
    def undo() -> Response:
        session.undo(msgspec.json.decode(request.get_data(), type=int))
        return _json(None)

    return app


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")
