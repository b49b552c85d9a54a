from PIL import Image

import ingest
from site_build.tiles import tile_plan
from tests.ingest.archives import catalogued, configure, difference, needing, page, save

TILED = '[site]\ntiles = true\nbase_url = "https://example.org/"\n'


def test_tiles_are_upright_at_full_resolution_and_cached_like_any_derivative(tmp_path):
    upright = page(1, (2101, 2803))
    save(tmp_path, "reel/1.png", needing(90, upright))
    configure(tmp_path, f"{TILED}[documents.reel]\nturn = 90")
    ingest.build(tmp_path)
    tiles = catalogued(tmp_path)[0]["tiles"]
    assert (tiles["width"], tiles["height"]) == upright.size
    for tile in tile_plan(*upright.size):
        with Image.open(tmp_path / "site" / tiles["path"] / tile.path) as image:
            assert image.size == tile.size
            assert difference(image, upright.resize(tile.size, box=tile.box)) < 4, tile.path

    (tmp_path / ".ingest/cache.sqlite").unlink()
    assert ingest.build(tmp_path).summary.pages_encoded == 0

    configure(tmp_path, f"{TILED}[documents.reel]\nturn = 0")
    ingest.build(tmp_path)
    assert not (tmp_path / "site" / tiles["path"]).exists()
    assert catalogued(tmp_path)[0]["tiles"]["width"] == upright.height
