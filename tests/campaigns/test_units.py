"""A campaign's unit of time."""

import pytest

from campaigns.rules.time import converted, date_in, span
from campaigns.rules.words import count


@pytest.mark.parametrize(
    ("unit", "one"),
    [
        ("days", "day"),
        ("activities", "activity"),
        ("watches", "watch"),
        ("passes", "pass"),
        ("waves", "wave"),
        ("bonuses", "bonus"),
        ("downtime phases", "downtime phase"),
        ("days of rest", "day of rest"),
        ("DP", "DP"),
        ("siesta", "siesta"),
    ],
)
def test_one_of_a_unit_is_in_the_singular(unit, one):
    assert (span(1, unit), span(2, unit), date_in(5, unit)) == (f"1 {one}", f"2 {unit}", f"{one} 5")


def test_several_of_what_was_typed_in_the_singular_are_in_the_plural():
    assert (span(1, "week"), span(2, "week"), count(2, "bonus")) == ("1 week", "2 weeks", "2 bonuses")


def test_downtime_days_convert_as_days_do():
    assert converted(14, "Downtime Days", "weeks") == 2
    assert converted(2, "weeks", "days of downtime") == 14
    assert converted(2, "weeks", "half days") is None
