"""Setting what discoveries and rows give, and giving it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from campaigns.actions.input import skill_for
from campaigns.actions.paying import put_on_tab
from campaigns.actions.undo import AFTER_UNDO
from campaigns.actions.work import review_work
from campaigns.actions.writer import Writer
from campaigns.entries.rewards import SkillRewarded, TabRewarded, TextRevealed
from campaigns.models import Character, Entry, Text
from campaigns.queries.characters import score_row
from campaigns.rules.former_amounts import present_reading
from campaigns.rules.sheets import HIGHEST_SCORE, LOWEST_SCORE, MOST_RANKS
from campaigns.rules.words import some_names
from research.entries.base import Movement
from research.entries.running import HandedOut, Rerouted
from research.models import Discovery, Project, Researcher, Reward, Share
from research.queries.rereadings import reread
from research.queries.rewards import discovery_rewards, gifts, row_rewards
from research.queries.state import found_up_to, found_with_rewards
from research.rules.rewards import Gift, added_gifts, read_gifts, tab_amounts


def _new_reward(writer: Writer, gift: Gift) -> Reward:
    if "text" in gift and not writer.rows.get(Text, gift["text"]):
        raise ValueError(f"This campaign has no text with the id {gift['text']}.")
    skill = skill_for(writer, gift["skill"]) if "skill" in gift else None
    return Reward(skill=skill, amount=gift.get("amount", ""), tab=gift.get("tab", ""), text_id=gift.get("text"))


def set_rewards(
    writer: Writer, project: Project, given: object, *, discovery: Discovery | None = None, row: int | None = None
) -> None:
    """Replace the rewards of a discovery, or of a row of the table, counted from 1."""
    old = discovery_rewards(writer.viewer, discovery) if discovery else row_rewards(writer.viewer, project, row or 0)
    try:
        if (wanted := read_gifts(given, reread(writer.viewer))) == gifts(writer.viewer, old):
            return
        new = [_new_reward(writer, gift) for gift in wanted]
    except (ValueError, ValidationError) as error:
        why = error.messages[0] if isinstance(error, ValidationError) else str(error)
        raise ValidationError({"outcomes": f"Row {row}: {why}"} if row else {"gives": why}) from None
    for reward in old:
        writer.delete(reward)
    for reward in new:
        reward.project, reward.discovery, reward.row = project, discovery, row
        writer.save(reward)


def _give_points(writer: Writer, character: Character, reward: Reward, cause: Entry, at: int) -> None:
    assert reward.skill_id
    line, read = score_row(writer.viewer, character, reward.skill_id), present_reading("points", reward.amount)
    hundredths, faces = read[0].roll() if read else (0, [])
    after = min(max(line.score + (points := hundredths // 100), LOWEST_SCORE), HIGHEST_SCORE)
    data = SkillRewarded(line.score, after, at=at, written=reward.amount, faces=faces, unread=not read)
    writer.set(line, "ranks", min(max(line.ranks + points, 0), max(MOST_RANKS, line.ranks)))
    writer.set(line, "score", after)
    writer.log(data, character=character, skill_id=reward.skill_id, project_id=cause.project_id, cause=cause)


def _give_on_tab(writer: Writer, character: Character, reward: Reward, cause: Entry, at: int) -> None:
    """Log one entry for each unit."""
    for amount in tab_amounts(reward.tab):
        hundredths, faces = amount.roll()
        put_on_tab(writer, character, amount, hundredths)
        data = TabRewarded(amount.unit, hundredths, at=at, written=reward.tab, faces=faces, unread=amount.counted)
        writer.log(data, character=character, project_id=cause.project_id, cause=cause)


def _mark_rewarded(cause: Entry) -> None:
    if not cause.data.get("rewarded"):
        cause.data["rewarded"] = True
        cause.save(update_fields=["data"])


def _reveals(writer: Writer, reward: Reward, at: int) -> bool:
    """Whether this reward should be logged as revealing its text. A discovery reveals a text only once.

    It is logged even if another reward has already revealed the text, so that the text stays if that one is undone.
    """
    text = writer.rows.one(Text, reward.text_id)
    unvoided = TextRevealed.unvoided(writer.viewer, text.pk)
    again = any((each.project_id, TextRevealed.of(each).at) == (reward.project_id, at) for each in unvoided)
    if text.hidden:
        return not (again and reward.discovery_id)
    return not again and any(not TextRevealed.of(each).overruled for each in unvoided)


def give(writer: Writer, rewards: Sequence[Reward], character: Character | None, cause: Entry, at: int = 0) -> None:
    """Give rewards. A text is revealed to everyone, and the others go to the character, unless they are an NPC."""
    for reward in rewards:
        if reward.text_id and _reveals(writer, reward, at):
            text = writer.rows.one(Text, reward.text_id)
            text.hidden = False
            writer.save(text, ["hidden"])
            writer.log(TextRevealed(at=at), text=text, project_id=cause.project_id, cause=cause)
            _mark_rewarded(cause)
        elif not reward.text_id and character and not character.npc:
            (_give_points if reward.skill_id else _give_on_tab)(writer, character, reward, cause, at)
            _mark_rewarded(cause)
    if character and any(reward.skill_id for reward in rewards):
        review_work(writer, [character], cause)


def _shares(writer: Writer, project: Project, discovery: Discovery) -> dict[int, Share]:
    return {each.character_id: each for each in writer.rows.under(project, Share) if each.discovery_id == discovery.pk}


def _shares_due(writer: Writer, project: Project, discovery: Discovery) -> list[Share]:
    """The shares of a discovery still to give: to each player character who has made an attempt, or
    whose project it is.
    """
    had = _shares(writer, project, discovery)
    tried = {row.character_id for row in writer.rows.under(project, Researcher) if row.attempts_used}
    shares = (
        had.get(each.pk) or Share(project=project, discovery=discovery, character=each)
        for each in writer.rows.some(Character, sorted(filter(None, {*tried, project.started_by_id})))
        if not each.npc
    )
    return [share for share in shares if not share.given]


def _hand_out(writer: Writer, project: Project, discoveries: Sequence[Discovery], cause: Entry | None) -> None:
    for discovery in discoveries:
        rewards = discovery_rewards(writer.viewer, discovery)
        texts = [each for each in rewards if each.text_id and _reveals(writer, each, discovery.at)]
        personal = [each for each in rewards if not each.text_id]
        shares = _shares_due(writer, project, discovery) if personal else []
        if not shares and not texts:
            continue
        characters = writer.rows.some(Character, [share.character_id for share in shares])
        if cause is None or cause.kind in (HandedOut.name, Rerouted.name):
            whom = some_names([each.name for each in characters]) or "the table"
            writer.warnings.append(f"What “{discovery.title}” gives goes to {whom} at once.")
        cause = cause or writer.log(HandedOut(), project=project)
        for share, character in zip(shares, characters, strict=True):
            writer.set(share, "given", True)
            give(writer, personal, character, cause, discovery.at)
        give(writer, texts, None, cause, discovery.at)


def change_rewards(writer: Writer, project: Project, discovery: Discovery, given: object) -> None:
    """Set what a discovery gives. Those who have had its rewards get any that are added, and keep what they had."""
    old = gifts(writer.viewer, discovery_rewards(writer.viewer, discovery))
    set_rewards(writer, project, given, discovery=discovery)
    rewards, found = discovery_rewards(writer.viewer, discovery), discovery.at <= found_up_to(writer.viewer, project)
    new = gifts(writer.viewer, rewards)
    added = [rewards[place] for place in added_gifts(old, new)]
    had = writer.rows.some(Character, [pk for pk, share in _shares(writer, project, discovery).items() if share.given])
    if not had:
        _hand_out(writer, project, [discovery] if added and found else [], None)
        return
    whom = some_names([each.name for each in had])
    if any(gift not in new for gift in old):
        writer.warnings.append(f"What “{discovery.title}” has already given {whom} stays as it was given.")
    personal = [each for each in added if not each.text_id]
    texts = [each for each in added if each.text_id and found and _reveals(writer, each, discovery.at)]
    if personal or texts:
        writer.warnings.append(
            f"What you added to “{discovery.title}” goes to {whom if personal else 'the table'} at once."
        )
        cause = writer.log(HandedOut(added=True), project=project)
        for character in had:
            give(writer, personal, character, cause, discovery.at)
        give(writer, texts, None, cause, discovery.at)


@contextmanager
def rewarding(writer: Writer, project: Project) -> Iterator[None]:
    """Wrap anything that may reveal a discovery, to hand out its rewards afterwards.

    Their cause is the entry that moved the project.
    """
    before, start = set(found_with_rewards(writer.viewer, project)), len(writer.logged)
    yield
    cause = next((entry for entry in writer.logged[start:] if entry.kind in Movement.names()), None)
    _hand_out(
        writer, project, [each for each in found_with_rewards(writer.viewer, project) if each not in before], cause
    )


def reward_what_undo_uncovers(writer: Writer, undone: Sequence[Entry]) -> None:
    """After an undo has given back lost steps, hand out the rewards of any discovery that they now reach."""
    lowest: dict[int, int] = {}
    for figure, pk, before, after in (change for entry in undone for change in entry.changes):
        if figure == "project.successes" and after < before:
            lowest[pk] = min(after, lowest.get(pk, after))
    for project in writer.rows.some(Project, lowest):
        given = {share.discovery_id for share in writer.rows.under(project, Share) if share.given}
        found = found_with_rewards(writer.viewer, project)
        _hand_out(writer, project, [x for x in found if x.at > lowest[project.pk] and x.pk not in given], None)


AFTER_UNDO.append(reward_what_undo_uncovers)
