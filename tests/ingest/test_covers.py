import json

from PIL import Image, ImageDraw, ImageFont

import ingest
from tests.ingest.archives import blank, configure, page, save


def test_the_cover_skips_a_leader_a_target_and_a_blank_unless_one_is_named(tmp_path):
    card = blank()
    ImageDraw.Draw(card).text((90, 250), "START\nREEL 12", "black", ImageFont.load_default(110))
    for number, frame in enumerate([Image.new("L", (600, 800)), card, blank(), page(), page(1)], 1):
        save(tmp_path, f"reel/{number:04}.jpg", frame)

    def cover():
        encoded = ingest.build(tmp_path).summary.pages_encoded
        [document] = json.loads((tmp_path / "site/catalogue.json").read_bytes())["documents"]
        assert f"{document['cover']}.thumb.jpg" in (tmp_path / "site/index.html").read_text()
        return document["cover"], encoded

    assert cover() == ("0004", 5)
    configure(tmp_path, 'documents.reel.cover = "0002.jpg"')
    assert cover() == ("0002", 0)
