"""How handouts, descriptions and notes are shown."""

import re

import pytest

from campaigns.web.tags import markdown


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("1846. Plague\n1851. The Order\n\n1878. Obed dies", ["1846", "1851", "1878"]),
        ("1846. Plague\n1846. Riots", ["1846", "1846"]),
        ("3. Third\n   - Aside\n   1. One\n   1. Two\n1. First", ["3", "", "", "", "1"]),
    ],
)
def test_a_list_keeps_the_numbers_that_were_typed(typed, numbers):
    assert re.findall(r'<li(?: value="(\d+)")?>', markdown(typed)) == numbers


def test_a_list_of_ones_counts_up():
    assert markdown("1. One\n1. Two") == "<ol>\n<li>One</li>\n<li>Two</li>\n</ol>\n"
