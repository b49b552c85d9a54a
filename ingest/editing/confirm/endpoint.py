"""One question with one picture, put to an OpenAI-compatible chat completions endpoint."""

import base64
import urllib.request
from contextlib import suppress

import msgspec
import urllib3

from ingest.errors import IngestError

_THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")
_PATH = "/chat/completions"
_MOST_BYTES = 1 << 20
_RETRY = urllib3.Retry(
    total=4,
    allowed_methods=["POST"],
    status_forcelist=[408, 429, 500, 502, 503, 504],
    backoff_factor=1,
    backoff_jitter=0.5,
    retry_after_max=120,
    raise_on_status=False,
)


class NoReply(Exception):
    """The endpoint failed this time. The message is the cause."""


class Part(msgspec.Struct):
    type: str = "text"
    text: object = None


class Message(msgspec.Struct):
    content: str | list[Part] | None = None

    def text(self) -> str:
        """Without the parts in which a model thinks aloud, or declines."""
        if not isinstance(self.content, list):
            return self.content or ""
        said = (part.text for part in self.content if part.type in ("text", "output_text"))
        return "".join(text for text in said if isinstance(text, str))


class Choice(msgspec.Struct):
    message: Message


class Completion(msgspec.Struct):
    choices: list[Choice]


class Endpoint:
    def __init__(self, address: str, model: str, key: str, timeout: float, jobs: int) -> None:
        url = _checked(address, key)
        self.host, self.model, self._key, self._url = str(url.netloc), model, key, url.url
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._timeout = timeout
        proxy = urllib.request.getproxies().get(str(url.scheme))
        if proxy and url.host not in _THIS_MACHINE and not urllib.request.proxy_bypass(self.host):
            self._pool: urllib3.PoolManager = urllib3.ProxyManager(proxy, maxsize=jobs)
        else:
            self._pool = urllib3.PoolManager(maxsize=jobs)

    def ask(self, question: str, jpeg: bytes) -> str:
        """The model's reply, empty if it declined. Rate limits and time-outs are retried."""
        image = {"url": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"}
        content = [{"type": "text", "text": question}, {"type": "image_url", "image_url": image}]
        try:
            # No temperature or token limit, which reasoning models reject. No redirects, so that
            # pages go only where the user said.
            reply = self._pool.request(
                "POST",
                self._url,
                json={"model": self.model, "messages": [{"role": "user", "content": content}]},
                headers=self._headers,
                timeout=self._timeout,
                retries=_RETRY,
                redirect=False,
                preload_content=False,
            )
            with reply:
                body = reply.read(_MOST_BYTES)
        except urllib3.exceptions.HTTPError as error:
            raise NoReply(self._shown(str(getattr(error, "reason", error)))) from None
        if reply.status != 200:
            cause = f"status {reply.status}: {self._shown(body.decode(errors='replace'))}"
            if reply.status in (401, 402, 403, 404, 405) or 300 <= reply.status < 400:
                raise IngestError(f"{self._url}: {cause}\nCheck the endpoint, model and key.")
            raise NoReply(cause)
        try:
            return msgspec.json.decode(body, type=Completion).choices[0].message.text()
        except (ValueError, msgspec.DecodeError, IndexError):
            raise NoReply("the reply is not a chat completion") from None

    def close(self) -> None:
        self._pool.clear()

    def _shown(self, text: str) -> str:
        """Some servers quote the key back."""
        text = text.replace(self._key, "…") if self._key else text
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:300]


def _checked(address: str, key: str) -> urllib3.util.Url:
    url = urllib3.util.Url()
    with suppress(urllib3.exceptions.LocationParseError):
        url = urllib3.util.parse_url(address)
    if url.scheme not in ("http", "https") or not url.host or url.auth:
        raise IngestError("--endpoint takes a plain address, such as https://api.example.org/v1")
    if key and url.scheme == "http" and url.host not in _THIS_MACHINE:
        raise IngestError(f"{address}: the key would travel unencrypted. Use https, or no key.")
    if not (key.isascii() and key.isprintable()):
        raise IngestError("The key holds characters that no key has. Copy it again.")
    return url._replace(path=(url.path or "").rstrip("/").removesuffix(_PATH) + _PATH)
