"""A local chat completions endpoint, after the types in OpenAI's Python client 3.77."""

import base64
import io
import threading
from contextlib import contextmanager
from typing import Literal

import msgspec
from PIL import Image
from werkzeug import Request, Response
from werkzeug.serving import make_server


class Strict(msgspec.Struct, forbid_unknown_fields=True):
    pass


class ImageUrl(Strict):
    url: str
    detail: Literal["auto", "low", "high", "original"] = "auto"


class TextPart(Strict, tag="text"):
    text: str


class ImagePart(Strict, tag="image_url"):
    image_url: ImageUrl


class UserMessage(Strict):
    role: Literal["user"]
    content: str | list[TextPart | ImagePart]


class Chat(Strict):
    model: str
    messages: list[UserMessage]


def completion(content):
    message = {"role": "assistant", "content": content, "refusal": None if content else "No."}
    choice = {"index": 0, "finish_reason": "stop", "logprobs": None, "message": message}
    body = {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}
    return Response(msgspec.json.encode(body), mimetype="application/json")


def error(status, message="", headers=None):
    body = {"error": {"message": message, "type": "error", "param": None, "code": None}}
    return Response(msgspec.json.encode(body), status, headers, mimetype="application/json")


@contextmanager
def model_server(reply):
    """Gives its address, and a list of each request's image and key. `reply` takes the image."""
    seen = []

    @Request.application
    def answer(request):
        if (request.path, request.mimetype) != ("/v1/chat/completions", "application/json"):
            return error(404)
        [message] = msgspec.json.decode(request.data, type=Chat).messages
        [url] = [part.image_url.url for part in message.content if isinstance(part, ImagePart)]
        jpeg = base64.b64decode(url.removeprefix("data:image/jpeg;base64,"), validate=True)
        image = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
        seen.append((image, request.headers.get("Authorization")))
        return reply(image)

    server = make_server("127.0.0.1", 0, answer, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}/v1", seen
    finally:
        server.shutdown()
