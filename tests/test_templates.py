from pathlib import Path

TEMPLATES = Path(__file__).parent.parent / "templates"


def test_every_template_fits_a_screens_width():
    lines = {
        f"{path.relative_to(TEMPLATES)}:{number}": line
        for path in TEMPLATES.rglob("*.html")
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    }
    assert lines
    assert [place for place, line in lines.items() if len(line) > 120] == []
