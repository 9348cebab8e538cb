"""The library, and what each character can make of it."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, TypedDict

from django.http import Http404

from campaigns.models import Character, Holder, Reading, Score, Text, TextSkill
from campaigns.models.work import Target
from campaigns.queries.characters import names_of, roll_refusal, sheet_of, work_row
from campaigns.queries.options import Lead, Option, link, roll_option
from campaigns.queries.pictures import PictureInfo, picture_info
from campaigns.queries.skills import skill_name, skill_names
from campaigns.queries.viewer import PageOnly, Viewer, campaign_url, pick
from campaigns.rules import study
from campaigns.rules.refusals import Refused
from campaigns.rules.words import percent


class OpenText(TypedDict):
    title: str
    description: str
    die: int | None
    points: int | None
    ceiling: int | None
    beginner: bool | None
    cost: int | None
    fee: str
    archived: bool


class TextSecrets(TypedDict, total=False):
    gm_notes: str
    hidden: bool


class TextTerms(TypedDict):
    cost: int
    ceiling: int
    beginner: bool


class TextInfo(OpenText, TextSecrets):
    id: int
    skills: list[str]
    holders: list[int]
    picture: PictureInfo | None
    in_effect: Annotated[TextTerms, "With the defaults filled in."]
    holder_names: PageOnly[list[str]]


COLUMNS = (*OpenText.__annotations__, *TextSecrets.__annotations__)
SETTINGS = (*COLUMNS, "skills", "holders")


def known_texts(viewer: Viewer) -> list[Text]:
    return [text for text in viewer.rows.all(Text) if viewer.knows_text(text)]


def find_text(viewer: Viewer, text_id: int) -> Text:
    text = viewer.rows.get(Text, text_id)
    if text is None or not viewer.knows_text(text):
        raise Http404("No such text.")
    return text


def book_of(viewer: Viewer, text: Text) -> study.Book:
    campaign = viewer.campaign
    by_die = text.die is not None and study.is_beginners_die(text.die, campaign.beginner_die)
    return study.Book(
        die=text.die,
        points=text.points,
        ceiling=text.ceiling,
        beginner=by_die if text.beginner is None else text.beginner,
        cost=campaign.study_cost if text.cost is None else text.cost,
    )


def reading_row(viewer: Viewer, character: Character, text: Text, skill_id: int) -> Reading:
    found = (row for row in viewer.rows.under(character, Reading) if (row.text_id, row.skill_id) == (text.pk, skill_id))
    return next(found, None) or Reading(character_id=character.pk, text_id=text.pk, skill_id=skill_id)


def points_had(viewer: Viewer, character: Character, text: Text, skill_id: int) -> int:
    return reading_row(viewer, character, text, skill_id).points if text.points else 0


def holds(viewer: Viewer, character: Character, text: Text) -> bool:
    holders = viewer.rows.listed(text, Holder)
    return not holders or character.pk in holders


def text_refusal(viewer: Viewer, character: Character, text: Text, skill_id: int) -> Refused | None:
    """Why this text is of no use to this character, whatever their downtime."""
    if text.archived:
        return Refused(
            "archived", "This text has been put away.", ("The GM can bring it back.", "Bring it back first.")
        )
    if not holds(viewer, character, text):
        return Refused("not_holder", f"{character.name} does not have this text.", ("Ask the GM.", "Give it to them."))
    score = sheet_of(viewer, character).score(skill_name(viewer, skill_id))
    return book_of(viewer, text).refusal(score, points_had(viewer, character, text, skill_id))


def study_refusal(viewer: Viewer, character: Character, text: Text, skill_id: int) -> Refused | None:
    costs = [(character, book_of(viewer, text).cost)]
    return roll_refusal(viewer, costs, text_refusal(viewer, character, text, skill_id), Target(text.pk, skill_id))


def study_terms(viewer: Viewer, text: Text) -> tuple[int, str, int | None]:
    return book_of(viewer, text).cost, text.fee, text.die


def text_info(viewer: Viewer, text: Text) -> TextInfo:
    book, holders = book_of(viewer, text), viewer.rows.listed(text, Holder)
    secrets: TextSecrets = pick(text, TextSecrets) if viewer.is_gm else {}
    return {
        "id": text.pk,
        **pick(text, OpenText),
        **secrets,
        "skills": skill_names(viewer, viewer.rows.listed(text, TextSkill)),
        "holders": holders,
        "picture": picture_info(viewer, text),
        "holder_names": names_of(viewer, holders),
        "in_effect": {"cost": book.cost, "ceiling": book.top, "beginner": book.beginner},
    }


def study_option(viewer: Viewer, character: Character, text: Text, skill_id: int) -> Option:
    book, skill = book_of(viewer, text), skill_name(viewer, skill_id)
    option = roll_option(
        viewer,
        character,
        "study",
        key=f"text-{text.pk}-{viewer.rows.listed(text, TextSkill).index(skill_id)}",
        title=text.title,
        page=campaign_url(viewer, "text", text.pk),
        cost=book.cost,
        fee=text.fee,
        refusal=study_refusal(viewer, character, text, skill_id),
        action={"label": "Study", "url": campaign_url(viewer, "study", text.pk), "fields": {"skill": skill}},
        agreed=study_terms(viewer, text),
        target=Target(text.pk, skill_id),
    )
    option["picture"] = picture_info(viewer, text)
    option.update({"text": text.pk, "skill": skill, "status": skill, "die": text.die})
    if viewer.sees_sheet(character):
        score = sheet_of(viewer, character).score(skill)
        barred = text_refusal(viewer, character, text, skill_id)
        chance = 0.0 if barred else book.chance(score)
        odds = [] if barred else [(percent(chance), "chance to learn")]
        option.update({"status": f"{skill} {score}", "chance": chance, "odds": odds})
    return option


def study_options(viewer: Viewer, character: Character) -> list[Option]:
    """Everything in the library that this character could learn from."""
    return [
        study_option(viewer, character, text, skill_id)
        for text in known_texts(viewer)
        for skill_id in viewer.rows.listed(text, TextSkill)
        if not text_refusal(viewer, character, text, skill_id)
    ]


def _shelf(viewer: Viewer) -> list[tuple[Text, study.Book, list[int], list[int]]]:
    """Each text in use, with its terms, holders and skills."""
    listed, texts = viewer.rows.listed, (text for text in known_texts(viewer) if not text.archived)
    return [(text, book_of(viewer, text), listed(text, Holder), listed(text, TextSkill)) for text in texts]


def _text_option(viewer: Viewer, character: Character, text: Text, scores: dict[int, int]) -> Option:
    """The option for a text, at the skill in which the character is best, with links to its other skills."""
    best, *others = sorted(scores, key=lambda skill_id: -scores[skill_id])
    option = study_option(viewer, character, text, best)
    for skill_id in others:
        skill = skill_name(viewer, skill_id)
        label = f"{skill} {scores[skill_id]}" if viewer.sees_sheet(character) else skill
        option["also"].append(link(label, option["action"]["url"], character=character.pk, skill=skill))
    return option


def study_leads(viewer: Viewer, character: Character) -> Iterator[Lead]:
    """A `Lead` for each text that this character could learn from, however many skills it has."""
    sheet = {row.skill_id: row.score for row in viewer.rows.under(character, Score)}
    had = {(row.text_id, row.skill_id): row.points for row in viewer.rows.under(character, Reading)}
    at_work = work_row(viewer, character).text_id
    for text, book, holders, skills in viewer.shared(_shelf):
        if holders and character.pk not in holders:
            continue
        pk = text.pk
        if scores := {
            skill: score for skill in skills if not book.refusal(score := sheet.get(skill, 0), had.get((pk, skill), 0))
        }:
            rank = (book.cost > character.downtime, not holders and not any(skill in sheet for skill in scores))
            yield Lead(text.title, rank, pk == at_work, partial(_text_option, viewer, character, text, scores), pk)
