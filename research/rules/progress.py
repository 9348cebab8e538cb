"""How far a project has come, and what stands in its way."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol, TypeVar, get_args

Status = Literal["draft", "template", "complete", "expired", "paused", "locked", "blocked", "open"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Barrier(Protocol):
    @property
    def at(self) -> int: ...
    @property
    def cleared(self) -> bool: ...


B = TypeVar("B", bound=Barrier)


def progress(*, successes: int, goal: int, roadblocks: Sequence[Barrier]) -> int:
    """How far a project has come: its successes, up to the goal or the first roadblock that is not cleared."""
    return min(successes, goal, *(roadblock.at for roadblock in roadblocks if not roadblock.cleared))


def reached(roadblocks: Sequence[B], *, progress: int, goal: int, furthest: int = 0) -> list[B]:
    """Those of the roadblocks, given in order, that progress has reached with every earlier one cleared.

    One that is cleared stays reached when a roll loses steps: `furthest` is where the work had been.
    """
    found = []
    for roadblock in roadblocks:
        if roadblock.at > max(progress, furthest * roadblock.cleared) or roadblock.at >= goal:
            break
        found.append(roadblock)
        if not roadblock.cleared:
            break
    return found


def fit_story(discoveries: Sequence[dict[str, Any]], roadblocks: Sequence[dict[str, Any]], goal: int) -> None:
    """Bring each part's `at` within the goal, moving none further than it must and keeping their order.

    With too few steps for that, a roadblock still stays behind the discoveries that came before it, if it has a step.
    """
    story = [(part, False) for part in discoveries] + [(part, True) for part in roadblocks]
    story.sort(key=lambda each: (each[0]["at"], each[1]))
    first_discovery = min((part["at"] for part in discoveries), default=goal)
    last_discovery, last_roadblock = goal, goal - 1
    for part, is_roadblock in reversed(story):
        if is_roadblock:
            earliest = min(1, goal - 1) if first_discovery <= part["at"] else 0
            last_discovery = part["at"] = max(min(part["at"], last_roadblock), earliest)
        else:
            part["at"] = max(min(part["at"], last_discovery), 1)
            last_roadblock = part["at"] - 1


def status(
    *, draft: bool, template: bool, complete: bool, expired: bool, paused: bool, locked: bool, blocked: bool
) -> Status:
    applies = (draft, template, complete, expired, paused, locked, blocked, True)
    return STATUSES[applies.index(True)]


def makes_loop(project: int, wanted: Sequence[int], prerequisites: Mapping[int, Sequence[int]]) -> bool:
    """Whether giving `project` the `wanted` prerequisites would make it wait for itself."""
    waiting, seen = list(wanted), set()
    while waiting:
        current = waiting.pop()
        if current == project:
            return True
        if current not in seen:
            seen.add(current)
            waiting.extend(prerequisites.get(current, ()))
    return False
