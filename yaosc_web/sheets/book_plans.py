"""What importing a book list would do."""

from collections import defaultdict
from dataclasses import dataclass
from typing import cast

from campaigns.files import Problems, Unreadable, quoted
from campaigns.models import Character, Text, TextSkill
from campaigns.queries.characters import names_of
from campaigns.queries.skills import names_in_files
from campaigns.queries.texts import COLUMNS, TextInfo, text_info
from campaigns.queries.viewer import Viewer
from campaigns.rules.sheets import skill_key
from yaosc_web.sheets.memory import present_names, renaming_warnings
from yaosc_web.sheets.plans import ImportOutcome
from yaosc_web.sheets.readers.book_lists import BookList, ReadText, TextFields, read_book_list
from yaosc_web.sheets.readers.sheets import title_key


@dataclass(frozen=True)
class TextPlan:
    """What importing one row would do. `values` holds only what would change, and `result` is the text afterwards."""

    id: int | None
    row: int
    values: TextFields
    result: TextInfo

    @property
    def outcome(self) -> ImportOutcome:
        return "created" if self.id is None else "updated" if self.values else "unchanged"

    @property
    def changed(self) -> list[str]:
        return [name.replace("gm_", "GM ") for name in self.values]


@dataclass(frozen=True)
class LibraryPlan:
    texts: list[TextPlan]
    warnings: list[str]


def book_list_in(viewer: Viewer, content: bytes) -> BookList:
    viewer.require_gm()
    characters = [(character.pk, character.name) for character in viewer.rows.all(Character)]
    unit = viewer.campaign.time_unit
    return read_book_list(content, skills=names_in_files(viewer), characters=characters, time_unit=unit)


def plan_library(viewer: Viewer, book_list: BookList) -> LibraryPlan:
    viewer.require_gm()
    shelf: dict[str, list[Text]] = defaultdict(list)
    for text in viewer.rows.all(Text):
        shelf[title_key(text.title)].append(text)
    plans, warnings, problems = [], list[str](), Problems()
    for read in book_list.texts:
        same = shelf[title_key(read.title)]
        same = [text for text in same if not text.archived] or same
        with problems.gathered():
            if len(same) > 1:
                raise Unreadable(f"Row {read.row}: more than one text here is called {quoted(read.title)}. Rename one.")
            plans.append(plan := _plan_text(viewer, read, same[0] if same else None, warnings))
            if plan.result["archived"]:
                warnings.append(f"{quoted(read.title)} has been put away, and stays so.")
            if same and plan.values.get("hidden") is False:
                warnings.append(f"The file shows players {quoted(read.title)}, which was hidden.")
            if same and plan.values.get("holders") == []:
                warnings.append(f"The file lets everyone study {quoted(read.title)}, which only its holders could.")
    problems.settle()
    return LibraryPlan(plans, [*dict.fromkeys(warnings), *book_list.warnings])


def _plan_text(viewer: Viewer, read: ReadText, text: Text | None, warnings: list[str]) -> TextPlan:
    present = dict(text_info(viewer, text)) if text else {}
    skills = present_names(viewer, read.fields["skills"], viewer.rows.listed(text, TextSkill) if text else (), ())
    warnings += renaming_warnings(read.fields["skills"], skills)
    fields = {**read.fields, "skills": list({skill_key(name): name for name in skills}.values())}
    values = {name: value for name, value in fields.items() if not _same(present.get(name), value)}
    cleared = {"die": None, "points": None} if {"die", "points"} & values.keys() else {}
    settings = {"title": read.title} | present | cleared | values
    result = text_info(viewer, Text(**{name: settings[name] for name in COLUMNS if name in settings}))
    lists = cast(TextFields, settings)
    result["skills"], result["holders"] = lists["skills"], lists.get("holders", [])
    result["holder_names"] = names_of(viewer, result["holders"])
    if text:
        result["id"] = text.pk
    return TextPlan(text.pk if text else None, read.row, cast(TextFields, values), result)


def _same(present: object, wanted: object) -> bool:
    if isinstance(present, list) and isinstance(wanted, list):
        return {skill_key(str(each)) for each in present} == {skill_key(str(each)) for each in wanted}
    return present == wanted
