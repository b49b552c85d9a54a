"""The templates, words and assets in this folder, with a project's own laid over them."""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from site_build.bundle import Bundle, SiteError, digest
from site_build.languages import direction, language_tag, primary_language

if TYPE_CHECKING:
    from site_build.theme.rendering import Renderer

BUILT_IN = Path(__file__).parent

_CODE = "*.py", "pages/*.py", "theme/*.py", "theme/*.html"
_SCRIPTS = {
    "home.js": ("home",),
    "document.js": ("going",),
    "reading.js": ("reading", "going", "citing", "marks", "lines"),
    "search.js": ("folding", "index", "matching", "similar", "excerpts", "search"),
}
"""Each asset is joined from these files of `scripts/`. Modules would not load from `file://`."""

Words = Mapping[str, str]


class Theme:
    def __init__(self, overrides: Path | None, language: str) -> None:
        self._folders = [BUILT_IN] if overrides is None else [overrides, BUILT_IN]
        self.words = words_of(overrides, language)
        # The project's file is the later entry, and so the one that stays.
        self._assets = {name: _script(parts) for name, parts in _SCRIPTS.items()} | {
            name: content
            for folder in reversed(self._folders)
            for name, content in _read(folder / "assets").items()
        }
        self._globals = {
            "words": self.words,
            "language": language_tag(language) or "en",
            "direction": direction(language),
            "assets": {
                name: f"assets/{name}?v={digest(content)[:8]}"
                for name, content in self._assets.items()
            },
        }
        own = {} if overrides is None else _read(overrides, without="assets")
        self._own_templates = [name for name in own if name.endswith(".html")]
        # The package's code counts too, so that no release can forget to say that it changed.
        code = [_read(BUILT_IN.parent, pattern) for pattern in _CODE]
        self.key = digest(own, code, self._globals)

    def check(self) -> None:
        """Raise `SiteError` for a template of the project's that does not even compile."""
        for template in self._own_templates:
            self._renderer.compile(template)

    def asset_bundles(self) -> Iterator[Bundle]:
        for name, content in self._assets.items():
            path = f"assets/{name}"
            yield Bundle(path, digest(content), partial(dict, {path: content}))

    def html(self, path: str, template: str, context: Mapping[str, object]) -> Bundle:
        """A page whose key is the very context it is rendered from, so the two cannot part."""
        return self.html_from(path, template, lambda given: given, context)

    def html_from(
        self,
        path: str,
        template: str,
        context: Callable[..., Mapping[str, object]],
        *inputs: object,
    ) -> Bundle:
        """For a context that is slow to make. It must be made from the `inputs` alone."""
        return Bundle(
            path,
            digest(self.key, path, template, inputs),
            lambda: {path: self._renderer.render(path, template, context(*inputs))},
        )

    @cached_property
    def _renderer(self) -> "Renderer":
        from site_build.theme.rendering import Renderer

        return Renderer(self._folders, self._globals)


def _script(parts: tuple[str, ...]) -> bytes:
    sources = ((BUILT_IN / "scripts" / f"{part}.js").read_bytes() for part in parts)
    return b"\n".join([b'"use strict";\n', *sources])


def _read(folder: Path, pattern: str = "**/*", without: str = "") -> dict[str, bytes]:
    """The folder's files by relative path, less hidden ones and the subfolder `without`."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.glob(pattern))
    return {
        name: (folder / name).read_bytes()
        for name in names
        if "/." not in f"/{name}"
        and name.partition("/")[0] != without
        and (folder / name).is_file()
    }


def words_of(overrides: Path | None, language: str) -> Words:
    languages = tomllib.loads((BUILT_IN / "words.toml").read_text("utf-8"))
    words: Words = languages.get(primary_language(language), languages["en"])
    if overrides is None or not (path := overrides / "words.toml").is_file():
        return words
    try:
        own = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise SiteError(f"{path}: {error}. Save it as TOML in UTF-8.") from error
    for name, value in own.items():
        if name not in words or not isinstance(value, str):
            raise SiteError(
                f"{path}: cannot use {name!r}. "
                f'Write lines such as search = "Zoeken", for any of: {", ".join(words)}.'
            )
    return {**words, **own}
