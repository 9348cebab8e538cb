"""What a GM charges or pays by hand."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from campaigns.models import Character, Entry
from campaigns.models.tabs import MOST_HUNDREDTHS
from campaigns.queries.kinds import Kind, RecapLine, Wording, actor, in_role, noted
from campaigns.queries.viewer import Viewer
from campaigns.rules.amount_words import without_minus
from campaigns.rules.amounts import amount_in_words
from campaigns.rules.markdown import bold, plain
from campaigns.rules.words import and_list, some_names


class TabPart(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What went on one character's tab, in each of the entry's units. Negative is a charge."""

    hundredths: list[int]
    faces: list[int] = []


class TabsChanged(Kind, frozen=True):
    name, label = "tab", "Charge or payment"
    in_parts, in_chat = True, False

    units: list[str]
    # The amount as it was written, and whether it was meant as a charge, which dice that come to 0 do not tell.
    written: str
    charging: bool
    parts: list[TabPart]

    @staticmethod
    def role(place: int) -> str:
        """The role of the character whose part has this place. It still fits once another has been deleted."""
        return f"part {place + 1}"

    def check(self) -> None:
        if not self.units or any(len(part.hundredths) != len(self.units) for part in self.parts):
            raise ValueError("each part needs one amount for each unit")
        if any(abs(each) > MOST_HUNDREDTHS for part in self.parts for each in part.hundredths):
            raise ValueError("it has more than a tab can hold")

    def _seen(self, viewer: Viewer, entry: Entry) -> Iterator[tuple[Character, TabPart]]:
        for place, part in enumerate(self.parts):
            yield from ((each, part) for each in in_role(viewer, entry, self.role(place)) if viewer.may_act_for(each))

    def _deed(self, sums: Sequence[int], whom: str = "") -> str:
        by_verb = defaultdict[str, list[str]](list)
        for hundredths, unit in zip(sums, self.units, strict=True):
            verb = "charged" if hundredths < 0 or (self.charging and not hundredths) else "paid"
            by_verb[verb].append(amount_in_words(hundredths, unit))
        return and_list([" ".join(filter(None, [verb, whom, and_list(said)])) for verb, said in by_verb.items()])

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        seen, names = list(self._seen(viewer, entry)), defaultdict[tuple[int, ...], list[str]](list)
        for character, part in seen:
            names[tuple(part.hundredths)].append(character.name)
        deeds = [self._deed(amount, some_names(who)) + " each" * (len(who) > 1) for amount, who in names.items()]
        rolls = [f"{each.name} rolled {', '.join(map(str, part.faces))}" for each, part in seen if part.faces]
        return Wording(
            f"{actor(entry)} {and_list(deeds) or 'changed a tab'}",
            f"{without_minus(self.written)}: {'; '.join(rolls)}." if rolls else "",
        )

    @classmethod
    def recap(cls, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[RecapLine]:
        said = Counter[tuple[Character, str]]()
        for entry in entries:
            data = cls.of(entry)
            for character, part in data._seen(viewer, entry):
                said[character, noted(plain(f"Was {data._deed(part.hundredths)}"), entry)] += 1
        for (character, line), times in said.items():
            detail = f"{line} ({times:,} times)" if times > 1 else line
            yield RecapLine("Characters", bold(character.name), [detail], character.pk)
