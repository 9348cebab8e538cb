"""Time zones: the names that are understood, and the places that are offered."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from zoneinfo import available_timezones


@cache
def zone_names() -> frozenset[str]:
    """The valid names of time zones, less two files that name no place. "localtime" would differ between servers."""
    return frozenset(available_timezones() - {"localtime", "Factory"})


def _table(name: str) -> Iterator[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo").joinpath(name).read_text("utf-8").splitlines()
    return (line.split("\t") for line in lines if not line.startswith("#"))


@cache
def places() -> dict[str, dict[str, str]]:
    """The zones to offer, as {region: {zone: "City, Country"}}, sorted.

    The tz database's other names mislead: `EST` ignores summer, and `Etc/GMT+5` is five hours behind UTC.
    """
    countries, found = {row[0]: row[1] for row in _table("iso3166.tab")}, []
    for code, _, zone, *_ in _table("zone.tab"):
        region, *_, city = zone.replace("_", " ").split("/")
        found.append((region, city if city == countries[code] else f"{city}, {countries[code]}", zone))
    regions: dict[str, dict[str, str]] = {}
    for region, place, zone in sorted(found):
        regions.setdefault(region, {})[zone] = place
    return regions


def zone_in_words(zone: str) -> str:
    """A zone's name for people. `Etc/GMT+5` has its sign the wrong way round, so it is shown as "UTC−5"."""
    if fixed := re.fullmatch(r"Etc/GMT([+-])([1-9]\d?)", zone):
        return f"UTC{'−' if fixed[1] == '+' else '+'}{fixed[2]}"
    return zone
