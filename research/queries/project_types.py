"""The types of a project's infos, which say what players may know and what only GMs may."""

from typing import Annotated, Any, NotRequired, TypedDict

from campaigns.queries.pictures import PictureInfo
from campaigns.queries.sketches import Track
from campaigns.queries.viewer import PageOnly
from research.queries.approaches import ApproachInfo
from research.queries.researchers import ResearcherInfo
from research.rules.progress import Status
from research.rules.rewards import Gift
from research.rules.sizing import Sizing


class Handout(TypedDict):
    id: int
    at: int
    title: str
    body: str


class DiscoveryInfo(Handout):
    revealed: bool
    picture: PictureInfo | None
    gives: NotRequired[Annotated[list[Gift], "For GMs only."]]
    gives_words: NotRequired[PageOnly[str]]


class RoadblockInfo(Handout):
    announced: bool
    cleared: bool
    reached: bool


RowNumbers = TypedDict("RowNumbers", {"from": int | None, "steps": int}, total=False)


class RowInfo(RowNumbers, total=False):
    """A row of a table. Players get `text` and `gives` only with `show_rows`, and never `tell_gm`."""

    text: str
    tell_gm: bool
    gives: list[dict[str, Any]]


class OpenSettings(TypedDict):
    title: str
    description: str
    step_name: str
    mark: Annotated[str, "Its drawing and its words on the pages. If blank, they follow from its other settings."]
    verb: Annotated[str, "What its button says. If blank, the mark's own."]
    draft: bool
    paused: bool
    archived: bool
    hide_numbers: bool
    private: bool
    template: bool
    less_intelligence: bool
    once: Annotated[bool, "In a template: a character with an unfinished or complete copy cannot start another."]
    endless: bool
    method: str
    die: int
    head_start: int
    bonus: int
    team_only: bool
    roll: str
    adds_mod: bool
    against_dc: bool
    naturals: bool
    pool: bool
    roll_under: Annotated[bool, "The total is mod less the dice."]
    counts_total: Annotated[bool, "The total is itself the steps gained, and at least 1."]
    show_rows: Annotated[bool, "Players read each row's `text` and `gives` beforehand."]
    limit: str
    limit_base: int
    pace: int | None
    deadline: int | None
    cost: int
    par_skill: int | None
    fee: str
    every: Annotated[int | None, "It runs by itself, with a turn each time that the clock has gone on by this much."]
    whole_party: Annotated[bool, "With `every`: it runs for every active player character, and names no participants."]


class HiddenNumbers(TypedDict, total=False):
    """What `hide_numbers` keeps from players."""

    goal: int
    dc: int | None
    learning_dc: int | None
    margin: int
    double_margin: int | None
    difficulty: int
    minimum_skill: int | None


class ProjectTerms(TypedDict):
    dc: int
    learning_dc: int


class ProjectSecrets(TypedDict, total=False):
    gm_notes: str
    complication: Annotated[int, "For GMs only. The percent chance, for each attempt."]
    successes: Annotated[int, "For GMs only. Some may be waiting behind a roadblock."]


class ProjectCard(OpenSettings, HiddenNumbers, ProjectSecrets):
    """What a list of projects needs: no discoveries, and no line for each researcher."""

    id: int
    started_by: Annotated[int | None, "The character whose own project it is."]
    started_from: Annotated[int | None, "The template of which it is a copy, if the caller knows of that."]
    starter: PageOnly[str]
    faction: PageOnly[str]
    picture: PictureInfo | None
    size: Annotated[Sizing | None, "In a template: starting takes a size, which sets the copy's goal and price."]
    skills: list[str]
    secondary_skills: list[str]
    participants: list[int]
    prerequisites: list[int]
    in_effect: NotRequired[Annotated[ProjectTerms, "With the defaults filled in."]]
    dc_now: NotRequired[PageOnly[int]]
    outcomes: NotRequired[Annotated[list[RowInfo], "Under `hide_numbers`, players get no `from` or `steps`."]]
    approaches: Annotated[list[ApproachInfo], "If there are any, each attempt names one."]
    status: Status
    exhausted: Annotated[bool, "Every researcher has run out of attempts."]
    reopens: NotRequired[Annotated[str, "When exhausted: what would let the work go on."]]
    next_turn: Annotated[int | None, "With `every`, while it is open: the clock's reading at its next turn."]
    why_stopped: PageOnly[str]
    # For a GM: why nobody could roll though it is open, and whether there are enough for a team.
    why_no_roll: NotRequired[PageOnly[str]]
    could_team_up: NotRequired[PageOnly[bool]]
    insight: int
    crossed: Annotated[list[int], "The numbers crossed off the card."]
    progress: int
    roadblocks: list[RoadblockInfo]
    progress_words: PageOnly[str]
    badge: PageOnly[str]
    method_title: PageOnly[str]
    # The mark that it shows, what sort of project that makes it, and its progress if that is drawn as a clock.
    mark_name: PageOnly[str]
    sort: PageOnly[str]
    dial: PageOnly[Track | None]
    # What its button says.
    button: PageOnly[str]
    uses: PageOnly[tuple[str, ...]]
    uses_card: PageOnly[bool]
    has_insight: PageOnly[bool]
    rolls_dice: PageOnly[bool]
    teamwork: PageOnly[bool]
    needs_team: PageOnly[bool]
    is_upkeep: PageOnly[bool]
    in_the_way: PageOnly[RoadblockInfo | None]


class ProjectInfo(ProjectCard):
    discoveries: list[DiscoveryInfo]
    researchers: list[ResearcherInfo]
    method_blurb: PageOnly[str]
    insight_means: PageOnly[str]
    participant_names: PageOnly[list[str]]


HIDDEN_NUMBERS = tuple(HiddenNumbers.__annotations__)
