"""Where a model lies, whether it is whole, and what identifies it. Standard library only."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

SHIPPED = Path(__file__).with_name("model")

MANIFEST = "model.json"
NETWORK = "network.onnx"
FUSION = "fusion.npz"
EXAMPLES = "examples.npz"
PAGE_MODEL = "page-model.onnx"

FORMAT = 2
"""Of a model's files and of the measures that its trees were fitted on.

Projects keep their refitted models, so whoever raises it must still read the older ones.
"""
REVISION = 4
"""Raise it with any change of code that can change a reading: it is part of the cache key."""


class ModelError(Exception):
    """A model cannot be used. The message gives the cause and the remedy."""


def model_id(model: Path | None = None) -> str:
    """A digest of all that shapes a reading, bar the page and the settings."""
    if model is not None:
        verify(model)
    manifest = json.loads(((model or SHIPPED) / MANIFEST).read_bytes())
    return _digest(json.dumps([REVISION, manifest], sort_keys=True).encode())


def seal(folder: Path) -> None:
    """Write the manifest, which ties the fusion to the network whose scores it was fitted on."""
    manifest = {"format": FORMAT, "digests": _digests(folder)}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def install(
    folder: Path, save_fusion: Callable[[Path], None], page_model: Path | None, scratch: Path
) -> None:
    """Put a refitted model into `folder`, once all of it has been written under `scratch`."""
    import shutil
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(dir=scratch) as staging:
        staged = Path(staging)
        save_fusion(staged / FUSION)
        # With its own network, the model outlives the release that fitted it.
        shutil.copyfile(SHIPPED / NETWORK, staged / NETWORK)
        if page_model:
            shutil.copyfile(page_model, staged / PAGE_MODEL)
        seal(staged)
        folder.mkdir(exist_ok=True)
        (folder / PAGE_MODEL).unlink(missing_ok=True)
        for file in staged.iterdir():
            shutil.move(file, folder / file.name)


def verify(folder: Path) -> None:
    """Raise ModelError unless the folder holds what its manifest says."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version, sealed = manifest["format"], dict(manifest["digests"])
        found = _digests(folder)
    except OSError as error:
        name = Path(error.filename or folder).name
        raise _unusable(folder, f"{name} cannot be read ({error.strerror})") from error
    except (ValueError, KeyError, TypeError) as error:
        raise _unusable(folder, f"{MANIFEST} is damaged") from error
    if version not in range(1, FORMAT + 1):
        raise _unusable(folder, "it was fitted with a newer version of archive-ingest")
    for name in (NETWORK, FUSION, PAGE_MODEL):
        if sealed.get(name) != found.get(name):
            raise _unusable(folder, f"{name} is damaged or missing")


def _digests(folder: Path) -> dict[str, str]:
    paths = [folder / NETWORK, folder / FUSION, *folder.glob(PAGE_MODEL)]
    return {path.name: _digest(path.read_bytes()) for path in paths}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _unusable(folder: Path, cause: str) -> ModelError:
    remedy = (
        "Install archive-ingest again."
        if folder == SHIPPED
        else "Run `ingest train` again, or delete that folder to use the shipped model."
    )
    return ModelError(f"The model in {folder} cannot be used: {cause}. {remedy}")
