"""What a roll or a discovery gives."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db.models import Model, Q
from msgspec.structs import replace

from campaigns.entries.learning import SkillChange
from campaigns.models import Character, Entry, Text
from campaigns.queries.kinds import ONE, RecapLine, subject
from campaigns.queries.log import not_voided
from campaigns.queries.rewards import Rewarded, RewardInfo
from campaigns.queries.skills import skill_name
from campaigns.queries.viewer import Viewer
from campaigns.rules.amounts import amount_in_words
from campaigns.rules.markdown import bold, plain
from campaigns.rules.tab_units import unit_key
from campaigns.rules.words import and_list, first_capital, some_names


class SkillRewarded(Rewarded, frozen=True):
    """A reward changed a score. It is not a `SkillChange`, so undoing earlier study does not take it away."""

    name, label = "reward_skill", "Reward in a skill"
    about, roles = ("character", "skill"), {"subject": ONE}

    before: int
    after: int

    def what(self, viewer: Viewer, entry: Entry) -> str:
        move = "stays at" if self.after == self.before else f"goes from {self.before} to"
        return f"{subject(viewer, entry).name}'s {skill_name(viewer, entry.skill_id)} {move} {self.after}"

    def info(self, viewer: Viewer, entry: Entry) -> RewardInfo:
        skill = skill_name(viewer, entry.skill_id)
        return {**super().info(viewer, entry), "skill": skill, "amount": self.after - self.before}

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        return [Q(character_id=entry.character_id, skill_id=entry.skill_id, kind__in=SkillChange.names())]

    @classmethod
    def recap(cls, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
        gains = Counter[tuple[Character, str]]()
        for entry in entries:
            gains[subject(viewer, entry), skill_name(viewer, entry.skill_id)] += entry.gain
        for (character, skill), gain in gains.items():
            said = f"{bold(skill)} {gain:+}, as a {'setback' if gain < 0 else 'reward'}"
            yield RecapLine("Characters", bold(character.name), [said], character.pk)


def _on_the_tab(hundredths: int, unit: str, counted: bool) -> str:
    return f"{'loses' if hundredths < 0 else 'gains'} {amount_in_words(hundredths, unit, counted=counted)}"


class TabRewarded(Rewarded, frozen=True):
    name, label = "reward_tab", "Reward on the tab"
    about, roles = ("character",), {"subject": ONE}

    unit: str
    hundredths: int

    def what(self, viewer: Viewer, entry: Entry) -> str:
        return f"{subject(viewer, entry).name} {_on_the_tab(self.hundredths, self.unit, self.unread)}"

    def info(self, viewer: Viewer, entry: Entry) -> RewardInfo:
        return {**super().info(viewer, entry), "unit": self.unit, "amount": self.hundredths / 100}

    @classmethod
    def recap(cls, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
        by_unit: dict[tuple[Character, str], list[TabRewarded]] = defaultdict(list)
        for entry in entries:
            by_unit[subject(viewer, entry), unit_key(cls.of(entry).unit)].append(cls.of(entry))
        for (character, _), amounts in by_unit.items():
            words = _on_the_tab(sum(each.hundredths for each in amounts), amounts[0].unit, amounts[0].unread)
            yield RecapLine("Characters", bold(character.name), [plain(first_capital(words))], character.pk)


class TextRevealed(Rewarded, frozen=True):
    """A reward revealed a hidden text. If several did, it is hidden again only when all of them are undone."""

    name, label, about = "reward_text", "Text revealed", ("text",)

    # A GM has since hidden or revealed the text by hand, which no undo takes back.
    overruled: bool = False

    @classmethod
    def unvoided(cls, viewer: Viewer, text_id: int) -> list[Entry]:
        return list(not_voided(viewer).filter(kind=cls.name, text=text_id))

    @classmethod
    def holding_open(cls, viewer: Viewer, text_id: int) -> list[Entry]:
        return [each for each in cls.unvoided(viewer, text_id) if not cls.of(each).overruled]

    def what(self, viewer: Viewer, entry: Entry) -> str:
        return f"“{viewer.rows.one(Text, entry.text_id).title}” is now in the library"

    def info(self, viewer: Viewer, entry: Entry) -> RewardInfo:
        return {**super().info(viewer, entry), "text": entry.text_id or 0}

    def resting_on_it(self, viewer: Viewer, entry: Entry) -> Sequence[Q]:
        text = viewer.rows.one(Text, entry.text_id)
        earlier = any(each.pk < entry.pk for each in self.holding_open(viewer, text.pk))
        return [] if (not text.hidden if self.overruled else earlier) else [Q(text_id=text.pk, kind="study")]

    def settings_undone(self, viewer: Viewer, entry: Entry, undone: set[int]) -> Sequence[tuple[Model, str, object]]:
        text = viewer.rows.one(Text, entry.text_id)
        stays = self.overruled or any(each.pk not in undone for each in self.holding_open(viewer, text.pk))
        return [] if stays else [(text, "hidden", True)]


def _skill_phrase(viewer: Viewer, alike: Sequence[tuple[SkillRewarded, Entry]]) -> str:
    """One phrase for rewards that moved the same skill by as much."""
    data, entry = alike[0]
    if not alike[1:]:
        return data.what(viewer, entry)
    names = some_names([subject(viewer, each).name for _, each in alike])
    change = f"{data.after - data.before:+}".replace("-", "−")
    return f"{skill_name(viewer, entry.skill_id)} {change} for {names}"


def _tab_phrases(moves: Mapping[tuple[Character, bool], list[str]]) -> Iterator[str]:
    """`moves` lists the amounts for each character, by whether they were lost."""
    alike: dict[tuple[bool, str], list[str]] = defaultdict(list)
    for (character, lost), amounts in moves.items():
        alike[lost, and_list(amounts)].append(character.name)
    for (lost, amounts_in_words), names in alike.items():
        verb = "lose" if lost else "gain"
        yield f"{some_names(names)} {f'each {verb}' if names[1:] else f'{verb}s'} {amounts_in_words}"


def rewards_in_short(viewer: Viewer, entries: Iterable[Entry]) -> list[str]:
    """Sum up rewards, in one phrase for all who were given the same. `entries` are oldest first."""
    totals: dict[object, tuple[Rewarded, Entry]] = {}
    for entry in entries:
        data = Rewarded.of(entry)
        key = (entry.character_id, entry.skill_id, entry.text_id, unit_key(getattr(data, "unit", "")))
        match totals.get(key, (None,))[0], data:
            case SkillRewarded() as earlier, SkillRewarded():
                data = replace(data, before=earlier.before)
            case TabRewarded() as earlier, TabRewarded(hundredths=more):
                data = replace(data, hundredths=earlier.hundredths + more)
        totals[key] = data, entry
    moves: dict[tuple[Character, bool], list[str]] = defaultdict(list)
    skills: dict[tuple[int | None, int], list[tuple[SkillRewarded, Entry]]] = defaultdict(list)
    texts = []
    for data, entry in totals.values():
        if isinstance(data, TabRewarded):
            amount = amount_in_words(data.hundredths, data.unit, counted=data.unread)
            moves[subject(viewer, entry), data.hundredths < 0].append(amount)
        elif isinstance(data, SkillRewarded):
            skills[entry.skill_id, data.after - data.before].append((data, entry))
        else:
            texts.append(data.what(viewer, entry))
    return [*(_skill_phrase(viewer, alike) for alike in skills.values()), *_tab_phrases(moves), *texts]


def shared_rewards(viewer: Viewer, entries: Sequence[Entry]) -> list[str]:
    """Rewards as short sentences, if they went to several characters. One with dice to show keeps its own line."""
    fixed = [each for each in entries if not Rewarded.of(each).rolled()]
    if len({each.character_id for each in fixed if each.character_id}) < 2:
        return []
    rolled = [Rewarded.of(each).info(viewer, each)["summary"] for each in entries if each not in fixed]
    return [*(f"{phrase}." for phrase in rewards_in_short(viewer, fixed)), *rolled]
