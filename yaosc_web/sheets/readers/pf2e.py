"""Foundry's pf2e actors, which hold choices (boosts, picks, items' rules) and hardly any totals."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from campaigns.files import Unreadable, quoted
from campaigns.rules.sizes import MOST_SKILLS_ON_A_SHEET
from yaosc_web.sheets.readers import pf2e_rules
from yaosc_web.sheets.readers.documents import Node
from yaosc_web.sheets.readers.foundry import ARITHMETIC, RunningTotal, inner_key, is_npc, items_of, system_of
from yaosc_web.sheets.readers.pathfinder import ABILITIES, SKILLS, lore_name, proficiency
from yaosc_web.sheets.readers.pf2e_rules import Rule
from yaosc_web.sheets.readers.sheets import ReadCharacter, ReadSkill, best_of_each, modifier_of

# Before pf2e 6, skills went by three letters.
SHORT_KEYS = "acr arc ath cra dec dip itm med nat occ prf rel soc ste sur thi"
LONG_KEY = dict(zip(SHORT_KEYS.split(), SKILLS, strict=True)) | {key: key for key in SKILLS}
MODIFIER_TYPES = ("untyped", "item", "status", "circumstance", "proficiency", "ability")


def read(actor: Node, warnings: list[str]) -> ReadCharacter:
    if is_npc(actor):
        return _read_npc(actor, warnings)
    level = system_of(actor)["details.level.value"].whole(0, 30)
    tally = RunningTotal()
    rules = pf2e_rules.rules_of(actor, level)
    modifiers = _entered_modifiers(actor) or _built_modifiers(actor, level, tally)
    ranks = _ranks(actor, rules, tally)
    trained = [(key.title(), ability, ranks[key], [key]) for key, ability in SKILLS.items()]
    trained += [(name, "int", rank, [_slug(name), "lore-skill-check"]) for name, rank in _lores(actor, warnings)]

    flat: dict[str, list[Rule]] = defaultdict(list)
    for rule in rules:
        if rule.key == "FlatModifier":
            for selector in rule.targets:
                flat[LONG_KEY.get(selector, selector)].append(rule)
    skills = []
    for name, ability, rank, own in trained:
        selectors = [*own, f"{own[0]}-check", f"{ability}-based", f"{ability}-skill-check", "skill-check", "all"]
        its_rules = {id(rule): rule for selector in selectors for rule in flat[selector]}.values()
        training = proficiency(rank, level)
        total = _total(_in_force(its_rules, own[0], tally), ability, modifiers, training)
        if ability in ("str", "dex"):
            total += _armour_penalty(actor, own[0], modifiers["str"], tally)
        skills.append(ReadSkill(name, total, training, tally.unknown(own[0], ability)))
    warnings += tally.warnings()
    skills = best_of_each(skills, warnings)
    return ReadCharacter(actor["name"].text(), modifiers["int"], skills, intelligence_unknown=tally.unknown("int"))


def _read_npc(actor: Node, warnings: list[str]) -> ReadCharacter:
    """Read an NPC, whose sheet holds totals. Older ones keep every skill as a lore."""
    system = system_of(actor)
    totals = [(key, skill["base"]) for key, skill in system["skills"].members().items() if skill["base"].text()]
    totals += [(item["name"].text(), system_of(item)["mod.value"]) for item in items_of(actor, "lore")]
    adjustment = {"elite": 2, "weak": -2}.get(system["attributes.adjustment"].text(), 0)
    skills = [
        ReadSkill(name.title() if name.lower() in SKILLS else lore_name(name), total.whole(-20, 200) + adjustment)
        for name, total in totals
    ]
    intelligence = system["abilities.int.mod"].whole(-20, 20, 0)
    return ReadCharacter(actor["name"].text(), intelligence, best_of_each(skills, warnings))


def _entered_modifiers(actor: Node) -> dict[str, int]:
    """The ability modifiers of a sheet filled in by hand, or {}. Before the remaster, it holds scores instead."""
    abilities = system_of(actor)["abilities"]
    if not abilities.members():
        return {}
    return {
        each: modifier_of(abilities[each]["value"].whole(0, 100))
        if abilities[each]["value"]
        else abilities[each]["mod"].whole(-5, 10, 0)
        for each in ABILITIES
    }


def _built_modifiers(actor: Node, level: int, tally: RunningTotal) -> dict[str, int]:
    boosts: list[str] = []
    flaws: list[str] = []
    for ancestry in map(system_of, items_of(actor, "ancestry")[:1]):
        if isinstance(ancestry["alternateAncestryBoosts"].value, list):
            boosts += ancestry["alternateAncestryBoosts"].words()
        else:
            boosts += map(_chosen, ancestry["boosts"].each())
            flaws += map(_chosen, ancestry["flaws"].each())
        boosts += ancestry["voluntary.boost"].words()
        flaws += ancestry["voluntary.flaws"].words()
    later = [_chosen(slot) for item in items_of(actor, "background")[:1] for slot in system_of(item)["boosts"].each()]
    for key_ability in (system_of(item)["keyAbility"] for item in items_of(actor, "class")[:1]):
        # A subclass may offer an ability that the class does not list.
        later.append(key_ability["selected"].text() or _chosen(key_ability))
    build = system_of(actor)["build.attributes"] or system_of(actor)["build.abilities"]
    for step in (1, 5, 10, 15, 20):
        if step <= level:
            later += build["boosts"][str(step)].words()[:4]

    modifiers = {}
    for ability in ABILITIES:
        modifier = float(boosts.count(ability) - flaws.count(ability))
        for _ in range(later.count(ability)):
            modifier += 0.5 if modifier >= 4 else 1
        modifiers[ability] = math.trunc(modifier)
    for item in actor["items"].each():
        apex = system_of(item)["apex"]
        if apex["selected"] and (ability := apex["attribute"].text()) in modifiers and pf2e_rules.is_in_use(item):
            modifiers[ability] = max(modifiers[ability] + 1, 4)
            tally.counted.append(item["name"].text())
            break
    if build["apex"]:
        tally.cannot_work_out(build["apex"].text(), "the apex boost of automatic bonus progression")
    return modifiers


def _chosen(slot: Node) -> str:
    options = slot["value"].words()
    return options[0] if len(options) == 1 else slot["selected"].text()


def _ranks(actor: Node, rules: list[Rule], tally: RunningTotal) -> dict[str, int]:
    ranks = dict.fromkeys(SKILLS, 0)
    for key, skill in system_of(actor)["skills"].members().items():
        if key in LONG_KEY:
            ranks[LONG_KEY[key]] = max(ranks[LONG_KEY[key]], skill["rank"].whole(0, 4, 0))
    for item in items_of(actor, "class") + items_of(actor, "background"):
        for key in system_of(item)["trainedSkills.value"].words():
            if key in LONG_KEY:
                ranks[LONG_KEY[key]] = max(ranks[LONG_KEY[key]], 1)

    order = {mode: place for place, mode in enumerate(ARITHMETIC)}
    for rule in sorted(rules, key=lambda rule: order.get(rule.kind, 0)):
        if rule.key != "ActiveEffectLike":
            continue
        path = re.fullmatch(r"skills\.(.*)\.rank|abilities\.(\w+)\.(?:mod|value)", inner_key(rule.targets[0]))
        if not path:
            continue
        if rule.temporary:
            tally.passing.append(rule.source)
        elif rule.amount is None or rule.kind not in ARITHMETIC or path[1] not in LONG_KEY:
            tally.cannot_work_out(path[2] or LONG_KEY.get(path[1], path[1]), rule.source)
        else:
            key = LONG_KEY[path[1]]
            ranks[key] = min(max(int(ARITHMETIC[rule.kind](ranks[key], rule.amount)), 0), 4)
    return ranks


def _lores(actor: Node, warnings: list[str]) -> list[tuple[str, int]]:
    lores = [
        (lore_name(item["name"].text()), system_of(item)["proficient.value"].whole(0, 4, 0))
        for item in items_of(actor, "lore")
    ]
    if len(lores) > MOST_SKILLS_ON_A_SHEET:
        raise Unreadable(f"The character has {len(lores)} lores. A sheet takes {MOST_SKILLS_ON_A_SHEET} skills.")
    held = {_slug(name) for name, _ in lores}
    # Foundry leaves it to the player to add a background's lore, and the background may only describe a choice.
    for background in map(system_of, items_of(actor, "background")[:1]):
        for subject in (background["trainedSkills.lore"] or background["trainedLore"]).words()[:5]:
            if _slug(lore_name(subject)) in held:
                continue
            if not held and re.fullmatch(r"[\w'-]{1,30}( [\w'-]{1,30})? Lore", subject):
                lores.append((subject, 1))
                warnings.append(f"The background grants {quoted(subject)}, which was added as trained.")
            else:
                warnings.append(f"The background grants {quoted(subject)}, which is not on the sheet by that name.")
    return lores


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.casefold().replace("'", "")))


def _in_force(rules: Iterable[Rule], skill: str, tally: RunningTotal) -> list[Rule]:
    found = []
    for rule in rules:
        if rule.temporary:
            tally.passing.append(rule.source)
        elif rule.occasional:
            tally.occasional.append(rule.source)
        elif rule.amount is None or rule.kind not in MODIFIER_TYPES or rule.ability not in ("", *ABILITIES):
            tally.cannot_work_out(skill, rule.source)
        else:
            tally.counted.append(rule.source)
            found.append(rule)
    return found


def _total(rules: list[Rule], ability: str, modifiers: dict[str, int], training: int) -> int:
    """A skill's total. Of each type of modifier only the best bonus and the worst penalty count.

    Untyped ones all do.
    """
    amounts: dict[str, list[int]] = {"ability": [modifiers[ability]], "proficiency": [training]}
    for rule in sorted(rules, key=lambda rule: rule.forced):
        amount = modifiers[rule.ability] if rule.ability else rule.amount or 0
        amounts[rule.kind] = [amount] if rule.forced else [*amounts.get(rule.kind, ()), amount]
    total = max(amounts.pop("ability")) + sum(amounts.pop("untyped", ()))
    return total + sum(max(0, *typed) + min(0, *typed) for typed in amounts.values())


def _armour_penalty(actor: Node, skill: str, strength: int, tally: RunningTotal) -> int:
    for armour in filter(pf2e_rules.is_in_use, items_of(actor, "armor")):
        system = system_of(armour)
        penalty = (system["checkPenalty"] or system["check.value"]).whole(-20, 20, 0)
        # Before the remaster, the Strength that armour asks for was a score.
        old = system["strength.value"]
        needed = modifier_of(old.whole(0, 100)) if old else Node(system["strength"].text()).whole(-5, 30, 0)
        traits = system["traits.value"].words()
        excused = strength >= needed or ("flexible" in traits and skill in ("acrobatics", "athletics"))
        if penalty and (not excused or ("noisy" in traits and skill == "stealth")):
            tally.counted.append(armour["name"].text())
            return -abs(penalty)
    return 0
