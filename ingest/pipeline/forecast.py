"""What a build would redo, and why. Nothing is written."""

from collections.abc import Iterator
from dataclasses import dataclass

from ingest.pipeline.cache import Cache
from ingest.pipeline.cataloguing import list_contents
from ingest.pipeline.options import Options
from ingest.pipeline.output import Output, outputs
from ingest.pipeline.ownership import CATALOGUE, last_catalogue
from ingest.pipeline.page_work import PageWork, SettledPage
from ingest.pipeline.plan import Plan, PlannedPage, make_plan
from ingest.pipeline.publishing import site_bundles
from ingest.pipeline.stock import Stock
from ingest.project import Project
from ingest.scans.walk import walk
from ingest.workers.pool import local_pool
from site_build.catalogue import Page


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    subject: str
    why: str


def forecast(project: Project, options: Options) -> list[Step]:
    project.check()
    cache = Cache(project.cache)
    cache.load()
    with local_pool(options.jobs, options.progress) as pool:
        plan = make_plan(project, walk(project), cache, pool, options)
    site, desk = outputs(project, cache)
    stock = Stock(project.staging, [site, desk])
    work = PageWork(plan, cache, stock)
    unread, unmade = work.unread(), work.settle()
    steps = [
        *(Step("fail", page.source, error) for page, error in work.errors.items()),
        *(_reading(page, plan, stock) for page in unread),
        *(Step("encode", page.planned.source, _why_encode(page, plan, site)) for page in unmade),
        *_removals(plan),
    ]
    if not (unread or unmade):
        steps += _files(plan, work, site)
    elif plan.settings.site.html:
        steps.append(Step("write", "the site's pages", "those that show the pages above"))
    return steps


def _published(page: PlannedPage, plan: Plan) -> list[Page]:
    return list(last.halves) if (last := plan.inventory.before.get(page.source)) else []


def _reading(page: PlannedPage, plan: Plan, stock: Stock) -> Step:
    if stock.of_page(page.facts.digest, page.entry.index):
        return Step("read", page.source, "no reading is cached for this model and these settings")
    why = "the scan has changed" if _published(page, plan) else "the page is new"
    return Step("read and encode", page.source, why)


def _why_encode(page: SettledPage, plan: Plan, site: Output) -> str:
    before = _published(page.planned, plan)
    if not before:
        return "the page is not in the site"
    if before[0].turn != page.decision.turn:
        turns = f"from {before[0].turn} to {page.decision.turn}"
        return f"its turn changes {turns} ({page.decision.reason})"
    if not all(site.label(image.path) for half in before for image in half.images.values()):
        return "an image is missing or damaged"
    return "its sizes, quality, tiles, cut or tilt may have changed"


def _removals(plan: Plan) -> Iterator[Step]:
    staying = {page.source for pages in plan.pages.values() for page in pages}
    for source, page in plan.inventory.before.items():
        why = "it is no longer published" if page.scan in plan.listing.files else "the scan is gone"
        if source not in staying:
            yield Step("remove", source, why)


def _files(plan: Plan, work: PageWork, site: Output) -> Iterator[Step]:
    contents = list_contents(plan, work, site)
    for entry in (entry for entry in contents.entries if not entry.leaf.dropped):
        if any(site.label(path) != tag for path, tag in entry.files()):
            yield Step("copy", entry.page.source, "its images exist under another name")
    for bundle in site_bundles(plan, contents):
        if site.files_of(bundle) is None:
            yield Step("write", bundle.name, "it is missing, or what it shows has changed")
    if contents.catalogue != last_catalogue(site.folder):
        yield Step("write", CATALOGUE, "it is missing, or what it lists has changed")
