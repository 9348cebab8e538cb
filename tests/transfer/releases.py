"""Each release's frozen files, and the check that one was opened whole."""

from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
RELEASES = [file.parent for file in sorted(ROOT.glob("tests/fixtures/*/campaign.json"))]


def within(new, old):
    """The new value, less any keys that a later release has added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: within(new[key], value) for key, value in old.items() if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, new, old))
    return new


def assert_whole(opened, frozen):
    mended = zip(frozen["entries"], opened["entries"], strict=True) if frozen["version"] == 1 else ()
    frozen = frozen | {"version": opened["version"], "exported": opened["exported"]}
    for entry, new in mended:
        # What the upgrade mends has tests of its own.
        entry.get("data", {}).pop("sheet", None)
        if entry["kind"] == "volunteer":
            new["changes"] = [change for change in new["changes"] if "agreed" not in change[0]]
    assert within(opened, frozen) == frozen
