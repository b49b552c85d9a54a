import re

from hypothesis import example, given
from hypothesis import strategies as st

from ingest.derivatives.addresses import document_slug, image_path, page_slug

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
    assert len(paths) == len(sources)
    for part in "/".join(paths).split("/"):
        assert re.fullmatch(r"(?!con(\.|$))[a-z0-9][a-z0-9._~-]{0,99}", part)
