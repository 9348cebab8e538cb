"""Each way to install, into an empty environment, from the files that git tracks and run from outside the checkout."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.playing import begin, made
from tests.servers import Site, log_in

pytestmark = pytest.mark.server
CHECKOUT = Path(__file__).parents[2]


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def from_wheel(source):
    run("uv", "build", cwd=source)  # By way of the source archive, which is thereby tried too.
    return list(source.glob("dist/*.whl"))


@pytest.mark.parametrize(
    "requirement",
    [from_wheel, lambda source: [f"git+{source.as_uri()}"], lambda source: ["-e", source]],
    ids=["wheel", "git-url", "editable"],
)
def test_an_install_runs_the_whole_product(tmp_path, requirement):
    source, python = tmp_path / "source", tmp_path / "venv" / "bin" / "python"
    run("git", "clone", "-q", CHECKOUT, source, cwd=tmp_path)
    run("uv", "venv", "-q", "--python", sys.executable, "venv", cwd=tmp_path)
    arguments = requirement(source)
    run("uv", "pip", "install", "-q", "--python", python, *arguments, cwd=tmp_path)
    if "-e" not in arguments:
        shutil.rmtree(source)

    home = {"HOME": str(tmp_path / "home"), "XDG_DATA_HOME": "", "YAOSC_DATA_DIR": ""}
    with Site(tmp_path / "elsewhere", command=[str(python.with_name("yaosc"))], **home) as site:
        server, game = begin(site)
        made(game.roll(server.api("gm")))
        browser = server.browser()
        log_in(browser, "gm")
        page = browser.get("/", follow_redirects=True)
        assert "Thule" in page.text
        assert {browser.get(path).status_code for path in re.findall(r'"(/static/[^"]+)"', page.text)} == {200}
        site.run("backup")
    assert list((tmp_path / "home").glob("**/yaosc/backups/*.sqlite3"))
