import re
import sys
from unicodedata import normalize

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import ingest
from ingest.derivatives import addresses
from ingest.derivatives.addresses import document_slug, former_document_slugs, image_path, page_slug
from tests.ingest.archives import catalogued, configure, contents, page, save

FOLDER, NAME = "Zürich", "é.jpg"
DECOMPOSED = normalize("NFD", f"{FOLDER}/{NAME}")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs both forms of a name")

stems = st.text("aA1.é\u0301 #%'~-_東", min_size=1, max_size=4) | st.sampled_from(
    ["con", "x" * 250]
)
names = st.builds(
    str.__add__, stems, st.sampled_from([".jpg", ".JPG", ".jpeg", ".tif", ".left", ""])
)
leaves = st.tuples(stems, names, st.integers(0, 1), st.sampled_from([None, "left"]))


@given(st.sets(leaves, min_size=2, max_size=30))
@example({("a", "a.jpg", 0, "left"), ("a", "a.left", 0, None), ("a", "A.jpg", 0, "left")})
def test_names_that_differ_never_share_an_output_even_on_a_case_blind_disk(sources):
    paths = {
        image_path(document_slug(folder), page_slug(name, index, 1 + index, False, half), "large")
        for folder, name, index, half in sources
    }
    assert len(paths) == len({(normalize("NFC", f"{a}/{b}"), *rest) for a, b, *rest in sources})
    for part in "/".join(paths).split("/"):
        assert re.fullmatch(r"(?!con(\.|$))[a-z0-9][a-z0-9._~-]{0,99}", part)


@given(stems, names)
def test_both_unicode_forms_have_the_same_addresses(folder, name):
    def of(form):
        document, named = normalize(form, folder), (normalize(form, name), 0, 1, False, None)
        former = former_document_slugs(document), addresses.former_page_slugs(*named)
        return document_slug(document), page_slug(*named), former

    assert of("NFC") == of("NFD")


def test_the_addresses_of_the_first_release_stay_or_are_former_ones():
    assert (document_slug(FOLDER), former_document_slugs(FOLDER)) == (
        "zurich~f44fd8527ac0",
        ("zurich~9c336207fa5f",),
    )
    assert former_document_slugs("Letters 1/a") == former_document_slugs("東") == ()


def test_an_image_stays_at_its_former_address_until_it_is_withheld(tmp_path, monkeypatch):
    save(tmp_path, DECOMPOSED, page(1))
    save(tmp_path, "other/1.jpg", page(2))
    with monkeypatch.context() as earlier:
        earlier.setattr(addresses, "document_slug", addresses.exact_document_slug)
        earlier.setattr(addresses, "page_slug", addresses.exact_page_slug)
        earlier.setattr(addresses, "_former", lambda *_: ())
        ingest.build(tmp_path, jobs=1)
    _, cited = catalogued(tmp_path)
    image = contents(tmp_path / "site")[cited["images"]["large"]["path"]]

    for title in ("Once", "Again"):
        configure(tmp_path, f'site.title = "{title}"')
        assert ingest.build(tmp_path, jobs=1).summary.pages_encoded == 0
        (_, now), files = catalogued(tmp_path), contents(tmp_path / "site")
        assert now["former_slugs"] == [cited["slug"]] != [now["slug"]]
        assert [files[each["images"]["large"]["path"]] for each in (cited, now)] == [image] * 2
    configure(tmp_path, f'documents."{FOLDER}".publish = false')
    ingest.build(tmp_path, jobs=1)
    assert image not in contents(tmp_path / "site").values()


@linux
def test_both_forms_of_a_name_side_by_side_never_share_an_address(tmp_path):
    for seed, form in enumerate(["NFC", "NFD"]):
        save(tmp_path, f"{FOLDER}/{normalize(form, NAME)}", page(seed))
    ingest.build(tmp_path, jobs=1)
    slugs = [
        slug for each in catalogued(tmp_path) for slug in (each["slug"], *each["former_slugs"])
    ]
    assert len(set(slugs)) == len(slugs) == 2
    save(tmp_path, DECOMPOSED, page(3))
    with pytest.raises(ingest.IngestError, match="differ only in how the accents are stored"):
        ingest.build(tmp_path)
