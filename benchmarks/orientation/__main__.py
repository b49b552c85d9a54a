import shutil
from functools import partial
from pathlib import Path

import click
import cv2
from threadpoolctl import threadpool_limits

from benchmarks.orientation import comparison, real, rendered, targets, voters
from orientation.training.corpus import CHECK, corpus_pages
from orientation.training.workers import workers

HERE = Path(__file__).resolve().parent
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--shared", type=_FOLDER, default=HERE.parents[2] / "shared", help="corpus/, material/"
)
@click.option("--left-out", type=_FOLDER, default=HERE, help="Holds the without-fold-N models.")
@click.option("--fonts", type=_FOLDER, help="As training gathers them; adds the rendered pages.")
@click.option("--page-model", type=_FILE, help="PP-LCNet_x1_0_doc_ori; adds the other methods.")
@click.option("--tesseract-step", default=3, help="Tesseract reads every Nth page; 0 for none.")
@click.option("--beside", type=_FOLDER, help="Another model, to time beside the shipped one.")
def main(
    shared: Path,
    left_out: Path,
    fonts: Path | None,
    page_model: Path | None,
    tesseract_step: int,
    beside: Path | None,
) -> None:
    """Print the model card's figures."""
    cv2.setNumThreads(1)
    threadpool_limits(1)
    pages = corpus_pages(shared / "corpus", shared / "material")
    check = [page for page in pages if page.fold == CHECK]
    text = [page for page in check if page.kind == "text"]
    with workers() as pool:
        reads = list(pool.map(partial(real.read, left_out), pages, chunksize=8))
        sets = {
            "`check`": [read for read in reads if read.page.fold == CHECK],
            "Collections left out": [read for read in reads if read.page.fold != CHECK],
        }
        _show("Targets", targets.targets(sets))
        for name, own in sets.items():
            _show(f"{name}, by kind", targets.by_kind(own))
        _show("Voters", voters.ablation())
        _show("Without writing", rendered.without_writing(text))
        if fonts:
            _show("Composed pictures", rendered.composed(pool, fonts, check))
            _show("Scripts", rendered.scripts(pool, fonts))
            _show("A script left out", rendered.unfamiliar(pool, fonts, left_out))
            _show("Material", rendered.material(pool, fonts))
        if page_model:
            if tesseract_step and not shutil.which("tesseract"):
                click.echo("Tesseract is not installed, so it is left out.", err=True)
                tesseract_step = 0
            _show("Other methods", *comparison.compared(pool, reads, page_model, tesseract_step))

    timed = {
        "`check` of `corpus`": text,
        "`check` of `material`, written": [
            page for page in check if page.kind != "text" and page.content == "writing"
        ],
        "`check` of `material`, pictures and blanks": [p for p in check if p.content != "writing"],
        "All of `check`": check,
    }
    _show("Speed", real.speed(timed, {"Shipped": None} | ({"Beside": beside} if beside else {})))


def _show(title: str, *parts: str) -> None:
    click.echo("\n\n".join([f"### {title}", *parts, ""]), nl=False)


if __name__ == "__main__":
    main()
