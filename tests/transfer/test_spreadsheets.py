import csv
import io

import pytest

from tests.cast import id_of
from tests.transfer.saga import download
from yaosc_web.transfer import spreadsheets


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_each_viewer_gets_the_log_that_they_may_see_under_the_same_filters(saga, monkeypatch):
    monkeypatch.setattr(spreadsheets, "PAGE", 7)
    lengths = set()
    for person in (saga.gm, saga.anna):
        for filters in ({}, {"character": saga.odo}, {"project": id_of(saga.codex), "kind": "attempt"}):
            content = download(person, "log/csv/", **filters)
            told = [(str(entry["id"]), entry["summary"]) for entry in reversed(person.list_all("log/", **filters))]
            assert [(row["Entry"], row["What happened"]) for row in table(content)] == told
            assert person.browser().get(person.page("log/csv/"), filters).getvalue() == content
            lengths.add(len(told))
    assert len(lengths) == 5


def test_the_file_is_as_excel_wants_it(saga):
    response = saga.gm.call("get", "log/csv/", {"kind": "study"}, headers={"Accept": "text/csv"}, expect=200)
    content = response.getvalue()
    assert response.streaming
    assert content.startswith(b"\xef\xbb\xbfEntry,")
    assert content.endswith(b"\r\n")
    row = table(content)[1]
    assert [row[name] for name in ("Characters", "Dice", "Why voided")] == ["Ilse Éowyn 🐉", "d6: 2", "Wrong book"]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "a;=1+1", 'a;"=1', "a\n=1", "a\t=1"])
def test_nothing_that_a_user_typed_becomes_a_formula(game, formula):
    ilse = game.character(name=formula)
    game.roll(game.project(title=formula, fee=formula), ilse, 1)
    game.void(game.gm.post("advance/", amount=1, note=formula), reason=formula)
    text = download(game.gm, "log/csv/").decode("utf-8-sig")
    assert table(text.encode())[-1]["Note"].replace("'", "") == formula
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@＝"))] == []


def test_what_happens_during_a_download_is_left_for_the_next(game):
    game.character()
    lines = iter(game.gm.call("get", "log/csv/").streaming_content)
    heading = next(lines)
    game.character(name="Latecomer")
    assert [row["Characters"] for row in table(heading + b"".join(lines))] == ["Ilse", "Ilse"]


def test_a_download_keeps_no_more_in_memory_as_it_goes(game, monkeypatch):
    ilse, project = game.character(), game.project(method="tally")
    for _ in range(8):
        game.roll(project, ilse, 20)
    held, real = [], spreadsheets.read_log
    monkeypatch.setattr(spreadsheets, "PAGE", 2)
    monkeypatch.setattr(
        spreadsheets, "read_log", lambda viewer, **query: held.append(len(viewer.rows)) or real(viewer, **query)
    )
    download(game.gm, "log/csv/", kind="attempt")
    assert held[1:] == [held[1]] * 4
