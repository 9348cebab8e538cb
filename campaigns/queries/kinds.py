"""The kinds of entry. Each app adds its own when it is loaded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from campaigns.models import Entry
from campaigns.queries.viewer import View, Viewer


@dataclass(frozen=True)
class Wording:
    """An entry's words for one viewer."""

    headline: str
    detail: str = ""
    # "success", "progress" or "miss" for a roll.
    mood: str = ""
    # What makes it news: "discovery", "roadblock", "completion", "gain" or "downtime".
    news: tuple[str, ...] = ()
    # More fields for the entry's view.
    extra: View = field(default_factory=dict)


@dataclass(frozen=True)
class Kind:
    name: str
    label: str
    tell: Callable[[Viewer, Entry], Wording]
    is_roll: bool = False
    voidable: bool = False
    # The entries which, if they came later and still stand, must be voided before this one.
    rests_on_it: Callable[[Viewer, Entry], Q] | None = None


KINDS: dict[str, Kind] = {}

# Each gives the entries that it lets a player see. It lists what is known, not what is secret, so that
# something made while a page is being read stays hidden.
PLAYER_FILTERS: list[Callable[[Viewer], Q]] = []


def register(*kinds: Kind) -> None:
    KINDS.update({kind.name: kind for kind in kinds})


def and_list(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def actor(entry: Entry) -> str:
    return entry.actor_name or "The clock"
