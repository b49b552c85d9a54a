"""A build, stage by stage: discover, read, settle, derive, publish, report."""

from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace

from ingest.files import is_racy, size_in
from ingest.pipeline import stamp
from ingest.pipeline.cache import Cache
from ingest.pipeline.cataloguing import list_contents
from ingest.pipeline.locking import locked
from ingest.pipeline.options import Options
from ingest.pipeline.output import Output, outputs
from ingest.pipeline.ownership import CATALOGUE
from ingest.pipeline.page_work import PageWork
from ingest.pipeline.plan import Plan, make_plan
from ingest.pipeline.publishing import publish_report, publish_site, write_lock
from ingest.pipeline.reporting import compose_report
from ingest.pipeline.stock import Stock
from ingest.project import Project
from ingest.report import store
from ingest.report.model import Report, Summary
from ingest.scans.walk import Listing, walk
from ingest.workers.pool import Pool, local_pool


def run(project: Project, options: Options, listing: Listing | None) -> Report:
    """The caller holds the lock and has listed the scans, unless the project has no state yet."""
    cache = Cache(project.cache)
    with ExitStack() as held:
        pool = held.enter_context(_pool(project, options))
        if listing is None:
            # Even the lock is a write, so bad configuration has to show before it is taken.
            _prepare(project, walk(project), options, cache, pool)
            held.enter_context(locked(project))
            listing = walk(project)
        inputs = stamp.inputs_of(project, listing)
        may_change_unseen = any(map(is_racy, listing.files.values()))
        cache.load()
        plan, site, desk = _prepare(project, listing, options, cache, pool)

        stamp.clear(project)
        with cache.saving():
            report = _carry_out(plan, cache, pool, site, desk)
        store.save(project, report)
        if not report.failures and not may_change_unseen:
            stamp.save(
                project, inputs, plan.transcripts.files, site.signatures(), desk.signatures()
            )
        return report


def _pool(project: Project, options: Options) -> AbstractContextManager[Pool]:
    if options.scheduler is None:
        return local_pool(options.jobs, options.progress)
    from ingest.workers.cluster import cluster_pool

    return cluster_pool(options.scheduler, project, options.progress)


def _prepare(
    project: Project, listing: Listing, options: Options, cache: Cache, pool: Pool
) -> tuple[Plan, Output, Output]:
    """Every mistake of the user's shows here, and nothing is written."""
    plan = make_plan(project, listing, cache, pool, options)
    site, desk = outputs(project, cache)
    site.check_free(CATALOGUE)
    if plan.settings.site.html:
        site.check_free("index.html")
    return plan, site, desk


def _carry_out(plan: Plan, cache: Cache, pool: Pool, site: Output, desk: Output) -> Report:
    plan.project.staging.mkdir(exist_ok=True)
    stock = Stock(plan.project.staging, [site, desk])
    work = PageWork(plan, cache, stock)
    work.read(pool)
    work.derive(pool)

    contents = list_contents(plan, work, site)
    write_lock(plan)
    publish_site(plan, contents, stock, site, desk)
    stock.clear_staging()

    report = compose_report(plan, work, contents, site)
    publish_report(replace(report, changes=store.latest_changes(plan.project, report)), site, desk)
    sizes = [size_in(seen) for seen in site.signatures() if seen]
    counts = (work.pages_read, len(work.encoded), site.written, site.removed)
    return replace(report, summary=Summary(*counts, site_files=len(sizes), site_bytes=sum(sizes)))
