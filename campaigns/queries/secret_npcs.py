"""Which secret NPCs the players have come across."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q

from campaigns.models import Character, Holder, Lesson, Member, Part, Request, Text
from campaigns.queries.log import visible
from campaigns.queries.viewer import Viewer


@dataclass
class AnyPlayer(Viewer):
    """A viewer who knows whatever at least one player would, if no character were hidden."""

    players: frozenset[int] = frozenset()

    def owns(self, character: Character) -> bool:
        return character.owner_id in self.players

    def knows_character(self, character: Character) -> bool:
        return True


def _in_library(viewer: Viewer) -> Iterator[int]:
    for text in filter(viewer.knows_text, viewer.rows.all(Text)):
        yield from viewer.rows.listed(text, Holder)
    for lesson in viewer.rows.all(Lesson):
        yield from filter(None, (lesson.teacher_id, lesson.student_id))


# Hooks that each give the ids of the characters named by things that the viewer knows of, such as texts and projects.
CHARACTER_SOURCES: list[Callable[[Viewer], Iterable[int]]] = [_in_library]


def _in_log(viewer: Viewer, character: Character) -> bool:
    """Whether the viewer sees an entry that ties this character to a project, a text or someone else."""
    others = Part.objects.filter(entry=OuterRef("pk")).exclude(character=character)
    ties = Q(project__isnull=False) | Q(text__isnull=False) | Exists(others)
    return visible(viewer).filter(ties, parts__character=character).exists()


def any_player(viewer: Viewer) -> AnyPlayer:
    members = Member.objects.filter(campaign=viewer.campaign).exclude(role="gm")
    players = frozenset(members.values_list("user_id", flat=True))
    return AnyPlayer(viewer.campaign, None, False, viewer.rows, players=players)


def unmet(viewer: Viewer, characters: Iterable[Character]) -> set[Character]:
    """Those of these characters who are NPCs, are run by no player, and are named by nothing that a player knows of."""
    anyone = any_player(viewer)
    named = {pk for source in CHARACTER_SOURCES for pk in source(anyone)}
    asked = Request.objects.filter(character__campaign=viewer.campaign, author__in=anyone.players)
    named.update(asked.values_list("character", flat=True))
    return {
        each
        for each in characters
        if each.npc and not anyone.owns(each) and each.pk not in named and not _in_log(anyone, each)
    }
