"""Serves the report to this machine's browser, and takes its edits.

Every address begins with a token made for this run, so other users and other sites can neither
read nor write. Only what the report names is served; no path is ever taken from a request.
"""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from flask import Flask, Response, abort, jsonify, request, send_file
from werkzeug.serving import WSGIRequestHandler, make_server

from editorial import EditorialError
from ingest.editing.as_scanned import as_scanned
from ingest.editing.review import actions
from ingest.editing.review.session import IMAGES, Session
from ingest.errors import IngestError
from ingest.report.html.leaves import LISTS
from ingest.report.model import PageReport

_HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Not `mimetypes`, which on Windows believes the registry.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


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
    with listener:
        host, token = f"{_HOST}:{listener.getsockname()[1]}", secrets.token_urlsafe(18)
        app = application(session, host, token)
        server = make_server(_HOST, port, app, True, request_handler=_Quiet, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{host}/{token}/index.html"
        finally:
            server.shutdown()


def application(session: Session, host: str, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 1 << 16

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
        return jsonify(error=str(error)), 400

    @app.get(f"/{token}/<path:name>")
    def report_file(name: str) -> Response:
        built, project = session.built, session.project
        if bundle := built.bundles.get(name):
            return Response(bundle.render()[name], mimetype=_TYPES[name.rpartition(".")[2]])
        if name in built.previews:
            return send_file(project.report / name, "image/jpeg")
        if not name.startswith(IMAGES) or name.removeprefix(IMAGES) not in built.images:
            abort(404)
        return send_file(project.out / name.removeprefix(IMAGES), "image/jpeg")

    @app.get(f"/{token}/api/picture")
    def page_as_scanned() -> Response:
        leaf = session.built.leaf(request.args["document"], request.args["page"])
        size = "thumb" if "small" in request.args else "large"
        return Response(as_scanned(session.project, leaf, size).jpeg(), mimetype="image/jpeg")

    @app.get(f"/{token}/api/pages")
    def pages() -> Response:
        """One of the report's lists, or else every page of one document."""
        built = session.built
        documents, listed = built.leaves, request.args.get("list", "")
        if listed in LISTS:
            found = [leaf for each in documents.values() for leaf in each if leaf.is_on(listed)]
        else:
            found = documents.get(request.args["document"], [])
        return jsonify([_described(leaf.page, built.titles[leaf.page.document]) for leaf in found])

    @app.get(f"/{token}/api/state")
    def state() -> Response:
        return jsonify(building=session.is_behind, problem=session.problem, undo=session.can_undo)

    @app.post(f"/{token}/api/edit")
    def edit() -> Response:
        return jsonify(pinned=actions.perform(session, request.get_data()))

    return app


def _described(page: PageReport, title: str) -> dict[str, object]:
    fields = ("document", "number", "name", "source", "turn", "basis", "reason")
    return {"title": title} | {field: getattr(page, field) for field in fields}
