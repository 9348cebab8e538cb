"""The library, and what each character can make of it."""

from django.http import Http404

from campaigns.models import Character, Reading, Score, Skill, Text
from campaigns.queries.characters import names_of, roll_refusal, sheet_of, terms_in_words
from campaigns.queries.viewer import View, Viewer, pick, refusal_view
from campaigns.rules import study
from campaigns.rules.refusals import Refused

PUBLIC = (
    "title",
    "description",
    "skills",
    "die",
    "points",
    "ceiling",
    "beginner",
    "cost",
    "fee",
    "holders",
    "archived",
)
SECRET = ("gm_notes", "hidden")
SETTINGS = (*PUBLIC, *SECRET)


def knows_text(viewer: Viewer, text: Text) -> bool:
    return viewer.is_gm or not text.hidden


def known_texts(viewer: Viewer) -> list[Text]:
    return [text for text in viewer.rows.all(Text) if knows_text(viewer, text)]


def find_text(viewer: Viewer, text_id: int) -> Text:
    text = viewer.rows.get(Text, text_id)
    if text is None or not knows_text(viewer, text):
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


def reading_row(viewer: Viewer, character: Character, text: Text, skill: str) -> Reading:
    found = (row for row in viewer.rows.under(character, Reading) if row.text_id == text.pk and row.skill == skill)
    return next(found, None) or Reading(character_id=character.pk, text_id=text.pk, skill=skill)


def text_refusal(viewer: Viewer, character: Character, text: Text, skill: str) -> Refused | None:
    """Why this text is of no use to this character, whatever their downtime."""
    if text.archived:
        return Refused("archived", "This text has been put away. The GM can bring it back.")
    if text.holders and character.pk not in text.holders:
        return Refused("not_holder", f"{character.name} does not have this text. Ask the GM.")
    points_had = reading_row(viewer, character, text, skill).points if text.points else 0
    return book_of(viewer, text).refusal(sheet_of(viewer, character).score(skill), points_had)


def study_refusal(viewer: Viewer, character: Character, text: Text, skill: str) -> Refused | None:
    costs = [(character, book_of(viewer, text).cost)]
    return roll_refusal(viewer, costs, text_refusal(viewer, character, text, skill))


def text_view(viewer: Viewer, text: Text) -> View:
    book = book_of(viewer, text)
    return {
        **pick(text, ("id", *(SETTINGS if viewer.is_gm else PUBLIC))),
        "holder_names": names_of(viewer, text.holders),
        "in_effect": {"cost": book.cost, "ceiling": book.top, "beginner": book.beginner},
    }


def text_views(viewer: Viewer) -> list[View]:
    return [text_view(viewer, text) for text in known_texts(viewer)]


def study_option(viewer: Viewer, character: Character, text: Text, skill: str) -> View:
    """A period of study, as the character's player sees it before rolling."""
    book, own = book_of(viewer, text), text_refusal(viewer, character, text, skill)
    refusal = roll_refusal(viewer, [(character, book.cost)], own)
    cost = 0 if character.npc else book.cost
    option = {
        "kind": "study",
        "key": f"text-{text.pk}-{text.skills.index(skill)}-{character.pk}",
        "text": text.pk,
        "title": text.title,
        "character": character.pk,
        "character_name": character.name,
        "skill": skill,
        "die": text.die,
        "cost": cost,
        "terms": terms_in_words(viewer, cost, text.fee),
        "fee": text.fee,
        "useful": own is None,
        "refusal": refusal_view(refusal),
    }
    if viewer.sees_sheet(character):
        score = sheet_of(viewer, character).score(skill)
        option |= {"score": score, "chance": 0.0 if own else book.chance(score)}
    return option


def study_options(viewer: Viewer, character: Character) -> list[View]:
    """Everything in the library that this character could learn from."""
    options = (
        study_option(viewer, character, text, skill)
        for text in known_texts(viewer)
        if not text.archived
        for skill in text.skills
    )
    return [option for option in options if option["useful"]]


def known_skills(viewer: Viewer) -> list[str]:
    """Names to suggest. One that only a hidden text or an NPC has is a secret too."""
    if viewer.is_gm:
        return sorted((skill.name for skill in viewer.rows.all(Skill)), key=str.casefold)
    sheets = (viewer.rows.under(each, Score) for each in viewer.rows.all(Character) if viewer.sees_sheet(each))
    names = {row.skill for sheet in sheets for row in sheet if row.on_sheet}
    return sorted(names.union(*(text.skills for text in known_texts(viewer))), key=str.casefold)
