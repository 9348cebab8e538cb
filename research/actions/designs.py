"""Making projects out of other projects."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import starmap
from typing import Any

from django.core.exceptions import ValidationError

from campaigns.actions.input import Values, require_within
from campaigns.actions.pictures import share_picture, store_picture
from campaigns.actions.texts import copy_title, create_text
from campaigns.actions.units import cost_here
from campaigns.actions.writer import Writer
from campaigns.models import Character, Text
from campaigns.queries.pictures import encoded_picture, picture_use
from campaigns.queries.texts import SETTINGS, text_info
from campaigns.queries.viewer import Viewer
from campaigns.rules.former_amounts import Spelling, spellings_in
from campaigns.rules.pictures import Encoded
from campaigns.rules.sizes import LONGEST_TITLE
from research.actions.projects import create_project, update_project, with_prerequisites
from research.actions.rereadings import note_rereadings
from research.actions.story import add_discovery, add_roadblock
from research.models import Project
from research.queries.project_settings import Design, design_of, settings_of
from research.queries.rereadings import reread
from research.queries.state import find_project, is_complete, prerequisites

MOST_PARTS = 20
TEXT_SETTINGS = tuple(name for name in SETTINGS if name not in ("holders", "hidden", "archived"))


class NumberedDesign(Design):
    """One of several designs, which name each other by these ids."""

    id: int
    # The unit that its costs are in. A file of version 1 does not say, and leaves this empty.
    time_unit: str
    prerequisites: list[int]
    # The settings of the texts that it gives, each with the `id` by which its rewards name it.
    texts: list[dict[str, Any]]
    # Those of its amounts that are now read differently, and that no GM has dealt with.
    rereadings: list[Spelling]


def _text_gifts(design: Design) -> list[dict[str, Any]]:
    sources = [*design["discoveries"], *design["settings"].get("outcomes", ())]
    return [gift for source in sources for gift in source.get("gives", ()) if "text" in gift]


def create_from_design(
    writer: Writer, *, design: Design, settings: Values, started_by: Character | None = None
) -> Project:
    """Make a draft project from what `design_of` gives. `settings` overrides the design's own."""
    project = create_project(writer, values={**design["settings"], "draft": True, **settings}, started_by=started_by)
    share_picture(writer, owner=project, use=design.get("picture"))
    for discovery in map(dict, design["discoveries"]):
        use = discovery.pop("picture", None)
        share_picture(writer, owner=add_discovery(writer, project_id=project.pk, values=discovery), use=use)
    for roadblock in design["roadblocks"]:
        add_roadblock(writer, project_id=project.pk, values=roadblock)
    return project


def designs_of(viewer: Viewer, project_id: int) -> list[NumberedDesign]:
    numbers = {project: number for number, project in enumerate(with_prerequisites(viewer, project_id), start=1)}
    designs: list[NumberedDesign] = []
    text_numbers: dict[int, int] = {}
    for project, number in numbers.items():
        design, texts = design_of(viewer, project), {}
        for gift in _text_gifts(design):
            row = viewer.rows.one(Text, gift["text"])
            text: Mapping[str, Any] = text_info(viewer, row)
            gift["text"] = text_numbers.setdefault(gift["text"], len(text_numbers) + 1)
            texts[gift["text"]] = {"id": gift["text"], **{name: text[name] for name in TEXT_SETTINGS}}
            texts[gift["text"]].update(picture_use(viewer, row))
        waits_for = [numbers[each] for each in prerequisites(viewer, project)]
        unit = viewer.campaign.time_unit
        listed = list(texts.values())
        rereadings = sorted(reread(viewer) & set(spellings_in([design, listed])))
        designs.append(
            {
                "id": number,
                "time_unit": unit,
                **design,
                "prerequisites": waits_for,
                "texts": listed,
                "rereadings": rereadings,
            }
        )
    return designs


def _in_our_unit(writer: Writer, design: NumberedDesign) -> NumberedDesign:
    design = deepcopy(design)
    for settings in (design["settings"], *design["texts"]):
        for name in ("cost", "every"):
            if settings.get(name) is not None:
                settings[name] = cost_here(writer, settings[name], design["time_unit"])
    return design


def _with_new_texts(writer: Writer, design: NumberedDesign, made: dict[int, int]) -> NumberedDesign:
    """Create the texts that a design gives, hidden, and return the design with their new ids.

    `made` maps the design's numbers to ids, so each text is made once, and no foreign id is taken for one of ours.
    """
    design = deepcopy(design)
    for text in design["texts"]:
        if (number := text.pop("id")) not in made:
            use = text.pop("picture", None)
            row = create_text(writer, values={**text, "hidden": True})
            share_picture(writer, owner=row, use=use)
            made[number] = row.pk
    for gift in _text_gifts(design):
        if type(gift["text"]) is not int or gift["text"] not in made:
            raise ValidationError("A reward names a text that is not in its “texts”.")
        gift["text"] = made[gift["text"]]
    return design


def pictures_in(designs: Sequence[NumberedDesign]) -> list[str]:
    """The digests of the pictures that these designs name, each once."""
    owners: list[Any] = [owner for each in designs for owner in (each, *each["discoveries"], *each["texts"])]
    return list(dict.fromkeys(owner["picture"]["digest"] for owner in owners if "picture" in owner))


def in_order_of_work(waits_for: Mapping[int, Sequence[int]]) -> list[int]:
    try:
        return list(TopologicalSorter(waits_for).static_order())
    except CycleError as error:
        raise ValueError(f"the prerequisites of id {error.args[1][0]} make a loop") from None


def create_from_designs(
    writer: Writer, *, designs: Sequence[NumberedDesign], picture_of: Callable[[str], Encoded]
) -> list[Project]:
    """Make draft projects from designs, and return them in the same order. `picture_of` takes a digest."""
    writer.viewer.require_gm()
    for digest in pictures_in(designs):
        store_picture(writer, picture_of(digest))
    by_id, made = {design["id"]: design for design in designs}, dict[int, Project]()
    texts: dict[int, int] = {}
    for number in in_order_of_work({design["id"]: design["prerequisites"] for design in designs}):
        design = by_id[number]
        waits_for = [made[each].pk for each in design["prerequisites"]]
        note_rereadings(writer, set(starmap(Spelling, design["rereadings"])) & set(spellings_in(design)))
        try:
            design = _with_new_texts(writer, _in_our_unit(writer, design), texts)
            made[number] = create_from_design(writer, design=design, settings={"prerequisites": waits_for})
        except ValidationError as error:
            raise ValidationError({"project": f"In “{design['settings']['title']}”: {error.messages[0]}"}) from error
    return [made[number] for number in by_id]


def duplicate_project(writer: Writer, *, source: Viewer, project_id: int) -> Project:
    """Copy a project, without its play. From another campaign, what it waits for is copied with it."""
    if source.campaign.pk != writer.campaign.pk:
        designs = designs_of(source, project_id)
        return create_from_designs(writer, designs=designs, picture_of=partial(encoded_picture, source))[0]
    project = find_project(source, project_id)
    present = settings_of(source, project)
    settings = {name: present[name] for name in ("participants", "prerequisites", "deadline")}
    settings["title"] = copy_title(project.title)
    return create_from_design(writer, design=design_of(source, project), settings=settings)


def why_not_split(viewer: Viewer, project: Project) -> str:
    if project.archived:
        return "This project is archived. Bring it back before breaking it up."
    if project.template or project.endless:
        return "Only a project that can be finished can be broken up."
    if is_complete(viewer, project):
        return "This project is complete, so there is nothing left to break up. Raise its goal first."
    return ""


def split_project(writer: Writer, *, project_id: int, titles: Sequence[str], goal: int) -> list[Project]:
    """Make smaller projects on the same terms, and under the same secrecy, as prerequisites of this one."""
    project = find_project(writer.viewer, project_id)
    settings = settings_of(writer.viewer, project)
    if obstacle := why_not_split(writer.viewer, project):
        raise ValidationError({"project": obstacle})
    require_within("goal", goal, 1, project.rules.most_goal)
    if not 1 <= len(titles) <= MOST_PARTS or not all(0 < len(title) <= LONGEST_TITLE for title in titles):
        raise ValidationError({"titles": f"Give 1 to {MOST_PARTS} titles, each of at most {LONGEST_TITLE} characters."})
    settings |= {"goal": goal, "description": "", "gm_notes": ""}
    starter = writer.rows.get(Character, project.started_by_id or 0)
    parts = [create_project(writer, values={**settings, "title": title}, started_by=starter) for title in titles]
    waits_for = [*settings["prerequisites"], *(part.pk for part in parts)]
    update_project(writer, project_id=project.pk, values={"prerequisites": waits_for})
    return parts
