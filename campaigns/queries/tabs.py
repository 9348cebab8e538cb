"""What a character owes and has earned, and what fees come to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Annotated, TypedDict

from campaigns.models import Character, Entry, TabLine
from campaigns.models.tabs import Charge
from campaigns.queries.viewer import PageOnly, Viewer
from campaigns.rules.amounts import amount_in_words, fee_amounts
from campaigns.rules.tab_units import unit_key
from campaigns.rules.words import and_list


class TabLineInfo(TypedDict):
    unit: str
    amount: Annotated[float, "Negative is owed, and positive earned."]
    words: PageOnly[str]


def sees_tab(viewer: Viewer, character: Character) -> bool:
    return viewer.may_act_for(character) and not character.npc


def may_settle(viewer: Viewer, character: Character) -> bool:
    return viewer.is_gm or (viewer.owns(character) and viewer.campaign.sheet_control != "gm")


def open_lines(viewer: Viewer, character: Character) -> list[TabLine]:
    return [line for line in viewer.rows.under(character, TabLine) if line.hundredths]


def tab_info(viewer: Viewer, character: Character) -> list[TabLineInfo]:
    """Lines whose units are the same, such as "gp" and "gp.", are added together."""
    lines = _by_unit((line.unit, line.hundredths, line.counted) for line in open_lines(viewer, character))
    return [
        {"unit": unit, "amount": hundredths / 100, "words": amount_in_words(hundredths, unit, counted=counted)}
        for unit, hundredths, counted in lines
        if hundredths
    ]


def tab_in_words(tab: Iterable[TabLineInfo]) -> str:
    """A tab as a phrase, such as "owes 75 gp and a bottle of brandy; is owed 5 sp"."""
    sides: dict[str, list[str]] = {"owes": [], "is owed": []}
    for line in tab:
        sides["owes" if line["amount"] < 0 else "is owed"].append(line["words"])
    return "; ".join(f"{verb} {and_list(amounts)}" for verb, amounts in sides.items() if amounts)


def _by_unit(amounts: Iterable[tuple[str, float, bool]]) -> list[tuple[str, int, bool]]:
    """Add up the hundredths in each unit, which keeps the spelling that came first."""
    totals, first = Counter[str](), dict[str, tuple[str, bool]]()
    for unit, hundredths, counted in amounts:
        first.setdefault(unit_key(unit), (unit, counted))
        totals[unit_key(unit)] += round(hundredths)
    return [(unit, totals[key], counted) for key, (unit, counted) in first.items()]


def _total(amounts: Iterable[tuple[str, float, bool]]) -> str:
    return and_list([amount_in_words(total, unit, counted=counted) for unit, total, counted in _by_unit(amounts)])


def _charged(charges: Iterable[Charge]) -> str:
    return _total((charge.unit, charge.hundredths, charge.counted) for charge in charges if charge.hundredths)


def fees_paid(entries: Iterable[Entry]) -> str:
    return _charged(Charge(*each) for entry in entries for each in entry.charges)


def _payers(viewer: Viewer, entry: Entry) -> list[tuple[int, ...]]:
    """Whose each of an entry's charges was. A team's are in the order of its members, less NPCs, who pay nothing.

    If a member has since become an NPC, or stopped being one, they may be known only to be the whole team's.
    """
    if entry.character_id:
        return [(entry.character_id,)] * len(entry.charges)
    team, fee = viewer.rows.some(Character, entry.everyone), entry.data.get("fee", "")
    parts = len(fee_amounts(fee)) if fee.strip() else 0
    for payers in (entry.everyone, [each.pk for each in team if not each.npc]):
        if len(payers) * parts == len(entry.charges):
            return [(pk,) for pk in payers for _ in range(parts)]
    return [tuple(sorted(entry.everyone))] * len(entry.charges)


def fees_by_payer(viewer: Viewer, entries: Iterable[Entry]) -> dict[tuple[int, ...], str]:
    """What the fees came to for each character, or for a team whose shares are not known."""
    charges = defaultdict(list)
    for entry in (each for each in entries if each.charges):
        for payer, charge in zip(_payers(viewer, entry), entry.charges, strict=True):
            charges[payer].append(Charge(*charge))
    return {payer: fees for payer, theirs in charges.items() if (fees := _charged(theirs))}


def fees_in_short(entries: Iterable[Entry]) -> list[str]:
    """The phrase that ends a run's summary, if it had any fees."""
    return [f"{fees} in fees"] if (fees := fees_paid(entries)) else []


def fees_expected(rolls: Iterable[tuple[str, float]], *, rounded: bool = False) -> str:
    """What so many rolls at each fee come to, on average. If `rounded`, a total of 10 or more has no fraction."""
    fees = ((amount, times) for fee, times in rolls if fee.strip() and times for amount in fee_amounts(fee))
    totals = _by_unit(
        (fee.unit, 100 * round(times) if fee.counted else fee.mean * times, fee.counted) for fee, times in fees
    )
    return _total((unit, round(n, -2) if rounded and n >= 1000 else n, counted) for unit, n, counted in totals)


def rolled_fees(viewer: Viewer, entry: Entry, fee: str) -> list[str]:
    """What the dice in a fee came to. Where each of a team paid it, each is named."""
    charges = [Charge(*each) for each in entry.charges]
    if not any(each.faces for each in charges):
        return []
    payers = [] if entry.character_id else entry.everyone
    parts, whose = len(fee_amounts(fee)) if fee.strip() else 0, ["The"] * len(charges)
    if len(payers) > 1 and len(charges) == len(payers) * parts:
        whose = [f"{viewer.rows.one(Character, pk).name}'s" for pk in payers for _ in range(parts)]
    return [
        f"{name} fee came to {amount_in_words(each.hundredths, each.unit)} (rolled {', '.join(map(str, each.faces))})."
        for name, each in zip(whose, charges, strict=True)
        if each.faces
    ]
