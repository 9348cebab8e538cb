"""What a kind of entry is. Defining a subclass of `Kind` with a `name` is all that it takes to add one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, NotRequired, Self, TypedDict

import msgspec
from django.db.models import Model, Q, QuerySet

from campaigns.models import Character, Entry
from campaigns.queries.sketches import Sketch
from campaigns.queries.viewer import Viewer
from campaigns.rules.markdown import plain
from campaigns.rules.words import how_often

Mood = Literal["success", "progress", "miss", ""]
News = Literal["discovery", "roadblock", "completion", "gain", "downtime"]
Section = Literal["Undone", "Time", "Projects", "Characters", "Fees", "Also"]
# The fewest and the most characters in a role.
ONE, ANY_NUMBER = (1, 1), (0, 10_000)


class Gained(TypedDict):
    successes: int
    insight: int


class Results(TypedDict, total=False):
    """What only some kinds of entry have to show."""

    passed: Annotated[bool, "For a check or help."]
    learned: Annotated[bool, "For study or a lesson."]
    gained: Annotated[Gained, "For research."]
    approach: Annotated[str, "For an attempt that named one: what it was called at the time."]
    discoveries: Annotated[list[int], "The discoveries that it revealed."]


class Highlight(TypedDict):
    """What makes a roll stand out, such as "Natural 20"."""

    tone: Literal["best", "worst"]
    words: str


@dataclass(frozen=True)
class Wording:
    """An entry's words for one viewer."""

    headline: str
    detail: str = ""
    mood: Mood = ""
    news: tuple[News, ...] = ()
    results: Results = field(default_factory=Results)
    fee: str = ""
    # False where the number of dice would tell this viewer a secret.
    shows_dice: bool = True
    # For a roll, a page shows these in place of `detail`: the result, what it led to, and the arithmetic in small type.
    outcome: str = ""
    events: str = ""
    working: str = ""
    highlight: Highlight | None = None


class Feat(TypedDict):
    """A discovery, a roadblock or a finish, for a headline."""

    news: News
    title: str
    page: str
    # The id of the entry that brought it about.
    entry: int
    # It is a faction's, and not the party's.
    ominous: NotRequired[bool]


class RecapLine(NamedTuple):
    """A line of a recap, in Markdown.

    Lines with the same `heading` and `about` (an id) merge, listing all `details`.
    """

    section: Section
    heading: str
    details: Sequence[str] = ()
    about: int = 0


class Kind(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base class of every kind of entry. An instance holds one entry's data.

    The class attributes and methods tell the log, undo, recaps, chat, export and import how to treat that kind.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    # What `words` needs an entry to have, which imports check: its links, its characters by role, and its fewest dice.
    about: ClassVar[tuple[str, ...]] = ()
    roles: ClassVar[Mapping[str, tuple[int, int]]] = {}
    least_dice: ClassVar[int] = 0

    is_roll: ClassVar[bool] = False
    # Several in a row, by one character at one thing, are shown as one line.
    comes_in_runs: ClassVar[bool] = False
    voidable: ClassVar[bool] = True
    gm_only: ClassVar[bool] = False
    # Its words hold the character's numbers, so players do not see one about an NPC.
    shows_sheet: ClassVar[bool] = False
    # Only GMs and the character's own player see it.
    private: ClassVar[bool] = False
    # Only GMs and the players of its cast see it, and a player is told only of their own characters.
    in_parts: ClassVar[bool] = False
    # It is a consequence of its `cause`. It cannot be undone alone, and is undone with its cause without asking.
    follows: ClassVar[bool] = False
    # It starts a project of its character's own, so undoing it ends their standing work on that.
    starts_project: ClassVar[bool] = False
    # It can still be worded and voided once its text or project has been deleted.
    outlives_links: ClassVar[bool] = False
    in_recap: ClassVar[bool] = True
    in_chat: ClassVar[bool] = True
    # It is no part of the story, so the news and Lately fold it away.
    bookkeeping: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            KINDS[cls.name] = cls

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        """Put the entry into words. Unless it is `in_parts`, they must be the same for every player."""
        raise NotImplementedError

    @classmethod
    def own_words(cls, viewer: Viewer, entry: Entry) -> str:
        """Sentences that follow its `words` in the log and the news, and may be for this viewer alone."""
        return ""

    def check(self) -> None:
        """Validate imported data: raise ValueError if it has the right types, but `words` would still fail on it."""

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        """Filters for the entries that depend on this one. Any later match must be undone before this one can be."""
        return ()

    def settings_undone(self, viewer: Viewer, entry: Entry, undone: set[int]) -> Sequence[tuple[Model, str, object]]:
        """The settings to put back when this entry is undone, each as a row, a field's name and a value.

        `undone` has the ids of all the undo's entries. A preview asks before any of them is voided.
        """
        return ()

    def is_bookkeeping(self, entry: Entry) -> bool:
        return self.bookkeeping and not entry.note.strip()

    def goes_with_cause(self, viewer: Viewer, entry: Entry) -> bool:
        return True

    @classmethod
    def sum_up(cls, viewer: Viewer, rolls: Sequence[Entry]) -> str:
        """One line for several entries of this kind, oldest first, all with the same character, skill and project."""
        return f"{data_of(rolls[0]).words(viewer, rolls[0]).headline} {how_often(len(rolls))}"

    @classmethod
    def news_in(cls, viewer: Viewer, rolls: Sequence[Entry]) -> list[News]:
        """The notable things that happened in a run of rolls, found without wording each roll."""
        return ["gain"] if any(each.gain > 0 for each in rolls) else []

    @classmethod
    def with_feats(cls, entries: QuerySet[Entry]) -> QuerySet[Entry]:
        """Those of these entries that may have `feats`, among this kind and its subclasses."""
        return entries.none()

    @classmethod
    def feats(cls, viewer: Viewer, rolls: Sequence[Entry]) -> list[Feat]:
        """What one entry, or a run of them, found, met or finished. `rolls` are oldest first."""
        return []

    @classmethod
    def sketch(cls, viewer: Viewer, rolls: Sequence[Entry]) -> Sketch:
        """The data for drawing what one entry, or a run of them, has just changed."""
        return {}

    @classmethod
    def recap(cls, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
        """The recap's lines for these entries, oldest first.

        Kinds that inherit one `recap` are passed to it together.
        """
        for entry in entries:
            yield RecapLine("Also", plain(data_of(entry).words(viewer, entry).headline), about=entry.pk)

    @classmethod
    def of(cls, entry: Entry) -> Self:
        """The data of an entry whose kind is this class or one of its subclasses."""
        data = data_of(entry)
        assert isinstance(data, cls)
        return data

    @classmethod
    def names(cls) -> tuple[str, ...]:
        """The names of this kind and of all its subclasses."""
        return tuple(name for name, kind in KINDS.items() if issubclass(kind, cls))


KINDS: dict[str, type[Kind]] = {}

# A player sees an entry only if they know of all that it links to. Each of these hooks returns, for each link, the ids
# that the viewer knows of. Listing known ids, not secret ones, keeps hidden whatever is made while a page is read.
KNOWN_LINKS: list[Callable[[Viewer], dict[str, list[int]]]] = []


# The turns of a project that runs by itself. The key is asked for, so that this can be negated where it is missing.
BY_ITSELF = Q(data__has_key="by_itself", data__by_itself=True)


def ran_by_itself(entry: Entry) -> bool:
    return bool(entry.data.get("by_itself"))


def data_of(entry: Entry) -> Kind:
    return msgspec.convert(entry.data, KINDS[entry.kind])


def in_role(viewer: Viewer, entry: Entry, role: str) -> list[Character]:
    return viewer.rows.some(Character, entry.cast.get(role, ()))


def subject(viewer: Viewer, entry: Entry) -> Character:
    return viewer.rows.one(Character, entry.character_id)


def moved(entries: Sequence[Entry], figure: str) -> tuple[Any, Any] | None:
    """The value of one row's figure before these entries and after them, or None if they did not change it."""
    moves = [(before, after) for entry in entries for name, _, before, after in entry.changes if name == figure]
    return (moves[0][0], moves[-1][1]) if moves else None


def actor(entry: Entry) -> str:
    return entry.actor_name or "The clock"


def noted(markdown: str, entry: Entry) -> str:
    return f"{markdown}: “{plain(entry.note)}”" if entry.note.strip() else markdown
