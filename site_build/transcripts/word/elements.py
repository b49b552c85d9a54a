"""Reading and trimming the elements of WordprocessingML."""

from collections.abc import Container
from xml.etree.ElementTree import Element


def namespace(element: Element) -> str:
    """In braces. It differs between ordinary and Strict files."""
    return element.tag.rpartition("}")[0] + "}"


def name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get(f"{namespace(found)}val", "")


def is_on(element: Element, path: str, otherwise: bool = False) -> bool:
    if element.find(path) is None:
        return otherwise
    return value(element, path) not in ("0", "false", "off")


def keep(element: Element, names: Container[str]) -> None:
    element[:] = [child for child in element if name(child) in names]
