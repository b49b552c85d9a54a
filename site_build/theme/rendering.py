"""Jinja2, which is imported only once a page has to be rendered."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import jinja2

from site_build.addresses import image_url, root_from
from site_build.bundle import SiteError
from site_build.catalogue import Image
from site_build.languages import language_tag
from site_build.rights import between_addresses
from site_build.tiles import TILE_SIDE


class Renderer:
    def __init__(self, folders: Sequence[Path], shared: Mapping[str, object]) -> None:
        """`folders` are searched in order, and the last holds the built-in templates."""
        *self._overrides, built_in = folders
        default = jinja2.PrefixLoader({"default": jinja2.FileSystemLoader(built_in)})
        self._jinja = jinja2.Environment(
            loader=jinja2.ChoiceLoader([default, jinja2.FileSystemLoader(folders, "utf-8-sig")]),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        self._jinja.globals.update(shared, tile_side=TILE_SIDE)
        self._jinja.filters.update(url=image_url, srcset=_srcset, language_tag=language_tag)
        self._jinja.filters.update(between_addresses=between_addresses)
        self._jinja.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": ",:"}

    def render(self, path: str, template: str, context: Mapping[str, object]) -> bytes:
        with self._explained():
            page = self._jinja.get_template(template)
            return page.render(context, path=path, root=root_from(path)).encode()

    def compile(self, template: str) -> None:
        with self._explained():
            self._jinja.get_template(template)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # An expression in a project's template can raise anything. Ours should not, so a
            # fault with no such template on the stack keeps its traceback.
            place = self._place_in_overrides(error)
            if place is None:
                raise
            missing = isinstance(error, jinja2.TemplateNotFound)
            cause = f"there is no template {error}" if missing else str(error).rstrip(".")
            raise SiteError(
                f"{place}: {cause}. Mend the template, or remove it to use the built-in one."
            ) from error

    def _place_in_overrides(self, error: Exception) -> str | None:
        for folder in self._overrides:
            for frame in reversed(traceback.extract_tb(error.__traceback__)):
                if Path(frame.filename).is_relative_to(folder):
                    return f"{frame.filename}, line {frame.lineno}"
            if isinstance(error, UnicodeDecodeError | RecursionError):
                return str(folder)
        return None


def _srcset(images: Mapping[str, Image], root: str) -> str:
    """A small scan has several sizes of one width, and a srcset may name a width only once."""
    by_width = {image.width: image for image in images.values()}
    return ", ".join(f"{root}{image_url(by_width[width])} {width}w" for width in sorted(by_width))
