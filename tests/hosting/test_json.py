import io
import json
import tracemalloc

import pytest

from campaigns.files import SAMPLE_BYTES, telling_sample, too_many_values
from tests.uploads import IMPORT, upload


def empties(size):
    return "[" + "{}," * (size // 3) + "{}]"


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("path", "wrapping"),
    [("characters/import/", "%s"), ("projects/import/", '{"projects":[%s]}'), (IMPORT, '{"campaign":{"name":%s}}')],
)
def test_a_file_of_empty_objects_is_refused_before_they_are_built(game, path, wrapping):
    content = (wrapping % empties(3_000_000)).encode()
    assert "values" in upload(game.gm, path, content, 400)["file"][0]
    # Built, they take 70.
    assert peak_megabytes(lambda: upload(game.gm, path, content, 400)) < 35


def test_so_is_a_body(game):
    assert "20,000 values" in game.gm.post("characters/", expect=400, name="Ilse", skills=[{}] * 20_000)["detail"]


def test_punctuation_in_text_is_not_counted():
    assert not too_many_values(json.dumps({"a": '\\",[{' * 100, "b": "\\"}), 2)
    assert too_many_values(json.dumps(["\\", "]]", 1, 2]), 3)


def test_an_encoding_is_told_from_a_small_sample_wherever_the_first_accent_is():
    sample = telling_sample(io.BytesIO(b" " * 1_000_000 + "forêt".encode("cp1252") + b" " * 1_000_000))
    assert b"for\xeat" in sample
    assert len(sample) <= 2 * SAMPLE_BYTES


@pytest.mark.parametrize("rows", [101, 5000, 20_000])
def test_a_table_of_any_size_is_told_how_many_rows_it_may_have(game, rows):
    outcomes = [{"from": place or None, "steps": 1} for place in range(rows)]
    assert "at most 100 rows" in str(game.gm.post("projects/", 400, title="Wages", method="table", outcomes=outcomes))
