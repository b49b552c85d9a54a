"""A built copy of the demo for each test, made from one build."""

import functools
import shutil
import tomllib

import ingest
from tests.ingest.archives import DEMO

UNSURE = "wrappers/0002.jpg"


@functools.cache
def _built(base):
    project = base / "built-demo"
    shutil.copytree(DEMO, project, ignore=shutil.ignore_patterns("site", "report", ".ingest"))
    ingest.build(project, jobs=1)
    return project


def built_demo(tmp_path_factory):
    project = tmp_path_factory.mktemp("demo") / "demo"
    shutil.copytree(_built(tmp_path_factory.getbasetemp()), project)
    return project


def toml(project):
    return (project / "editorial.toml").read_text(encoding="utf-8")


def table(project, document, name="pins"):
    return tomllib.loads(toml(project)).get("documents", {}).get(document, {}).get(name, {})
