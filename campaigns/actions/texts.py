"""The GM's library."""

from django.core.exceptions import ValidationError

from campaigns.actions.input import Values, assign, require_room, skill_ids
from campaigns.actions.pictures import share_picture, store_picture
from campaigns.actions.units import cost_here
from campaigns.actions.writer import Writer
from campaigns.entries.rewards import TextRevealed
from campaigns.models import Holder, Text, TextSkill
from campaigns.models.fields import Link
from campaigns.queries.characters import named_characters
from campaigns.queries.pictures import encoded_picture, picture_use
from campaigns.queries.texts import COLUMNS, SETTINGS, find_text, text_info
from campaigns.queries.viewer import Viewer
from campaigns.rules.sizes import LONGEST_TITLE, MOST_TEXTS


def _save(writer: Writer, text: Text, values: Values) -> Text:
    values, lists = dict(values), dict[type[Link], list[int]]()
    if "skills" in values or text.pk is None:
        lists[TextSkill] = skill_ids(writer, values.pop("skills", ()))
        if not lists[TextSkill]:
            raise ValidationError({"skills": "A text covers at least one skill."})
    if "holders" in values:
        lists[Holder] = [each.pk for each in named_characters(writer.viewer, values.pop("holders"), "holders")]
    # A text has a die or points, so setting one clears the other.
    for given, other in (("die", "points"), ("points", "die")):
        if values.get(given) is not None:
            values.setdefault(other, None)
    changed = assign(text, values, COLUMNS)
    if (text.die is None) == (text.points is None):
        message = "A text has either a die or points" + (", not both." if text.die else ": give one of them.")
        raise ValidationError({"die": message, "points": message})
    if text.pk and "hidden" in changed:
        for entry in TextRevealed.holding_open(writer.viewer, text.pk):
            entry.data["overruled"] = True
            entry.save(update_fields=["data"])
    writer.save(text, changed)
    for link, ids in lists.items():
        writer.set_list(text, link, ids)
    return text


def create_text(writer: Writer, *, values: Values) -> Text:
    writer.viewer.require_gm()
    require_room("title", Text.objects.filter(campaign=writer.campaign).count(), MOST_TEXTS, "texts")
    return _save(writer, Text(campaign=writer.campaign), values)


def update_text(writer: Writer, *, text_id: int, values: Values) -> Text:
    text = find_text(writer.viewer, text_id)
    writer.viewer.require_gm()
    return _save(writer, text, values)


def copy_title(title: str) -> str:
    return f"{title[: LONGEST_TITLE - 7]} (copy)"


def duplicate_text(writer: Writer, *, source: Viewer, text_id: int) -> Text:
    """Copy a text from `source`, which may be another campaign. The copy is hidden until the GM has looked it over."""
    text = find_text(source, text_id)
    source.require_gm()
    at_home = source.campaign.pk == writer.campaign.pk
    differences: Values = {"title": copy_title(text.title)} if at_home else {"holders": []}
    settings = {name: value for name, value in text_info(source, text).items() if name in SETTINGS}
    if text.cost is not None:
        settings["cost"] = cost_here(writer, text.cost, source.campaign.time_unit)
    copy = create_text(writer, values={**settings, **differences, "hidden": True, "archived": False})
    use = picture_use(source, text).get("picture")
    if use and not at_home:
        store_picture(writer, encoded_picture(source, use["digest"]))
    share_picture(writer, owner=copy, use=use)
    return copy
