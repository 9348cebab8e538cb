"""The formats, each with a step from every old version to the next.

A new column, list or kind needs no step. A released step is never edited, and uses nothing that may change,
except that amounts are compared with how they are read today.
"""

from collections import defaultdict

from campaigns.rules.former_amounts import reread_in
from yaosc_web.transfer import scanning
from yaosc_web.transfer.layout import Row
from yaosc_web.transfer.scanning import Document, Format


def _give_roles(entry: Row) -> None:
    kind = entry["data"]["kind"] if entry["kind"] == "void" else entry["kind"]
    roles = {"lesson": ("student", "teacher"), "help": ("helper", "helped"), "team_roll": ("teammate", "teammate")}
    if kind in roles:
        entry["roles"] = [roles[kind][pk != entry.get("character")] for pk in entry["cast"]]


def _prices(document: Document, offers: dict[tuple[int, int], int]) -> dict[int, tuple[int, int, str]]:
    """For each volunteer's row: the entry by which they volunteered, and today's cost and fee."""
    projects = {
        row["id"]: (row["cost"], row["par_skill"], row["skills"], row["fee"]) for row in document.rows("projects")
    }
    scores = {(row["character"], row["skill"]): row["score"] for row in document.rows("scores")}
    prices = {}
    for row in document.rows("researchers"):
        if entry := offers.get((row["project"], row["character"])):
            cost, par, skills, fee = projects[row["project"]]
            best = max([1, *(scores.get((row["character"], name), 0) for name in skills)])
            prices[row["id"]] = entry, -(-int(cost) * int(par) // best) if par else cost, fee
    return prices


def _campaign_1_to_2(document: Document) -> None:
    """What `research.0003_fill_relations` does to a database. No NPC is freed, since none arrives with a player."""
    players = {row["id"]: row["player"] for row in document.rows("characters")}
    # The file lists no members, so a GM is whoever did what only a GM could.
    gms, offers = set(), dict[tuple[int, int], int]()
    for entry in document.rows("entries"):
        kind = entry["kind"]
        if kind in ("advance", "void", "project", "adjust") or (kind == "grant" and entry["data"]["amount"] > 0):
            gms.add(entry.get("actor_name"))
        if kind == "volunteer" and not entry.get("voided_by"):
            offers.setdefault((entry["project"], entry["character"]), entry["id"])
    prices = _prices(document, offers)
    agreed = {
        entry: [["researcher.agreed_cost", pk, 0, cost], ["researcher.agreed_fee", pk, "", fee]]
        for pk, (entry, cost, fee) in prices.items()
    }

    def mend_researcher(row: Row) -> None:
        _, row["agreed_cost"], row["agreed_fee"] = prices.get(row["id"], (0, 0, ""))

    def mend_entry(entry: Row) -> None:
        kind, data, actor = entry["kind"], entry.get("data", {}), entry.get("actor_name")
        if kind == "character":
            data.pop("sheet", None)
        elif kind == "grant" and data["amount"] < 0 and actor in gms and actor not in map(players.get, entry["cast"]):
            data["taken"] = True
        elif entry["id"] in agreed:
            entry["changes"] = entry.get("changes", []) + [change for change in agreed[entry["id"]] if change[3]]

    document.mends["researchers"].append(mend_researcher)
    document.mends["entries"] += [_give_roles, mend_entry]


def _requests_2_to_3(document: Document) -> None:
    """A request gets its author's name, and its entries a link to it. A project no longer repeats its words."""

    def mend_entry(entry: Row) -> None:
        if entry["kind"] in ("request", "answer"):
            entry["request"] = entry["changes"][0][1]

    def mend_request(row: Row) -> None:
        row["author_name"] = authors.get(row["id"], "")

    def mend_project(row: Row) -> None:
        if (row.get("started_by"), row.get("description")) in texts:
            row["description"] = ""

    if not document.lengths["requests"]:
        return
    document.mends["entries"].append(mend_entry)
    asked = (entry for entry in document.rows("entries") if entry["kind"] == "request")
    authors = {entry["request"]: entry.get("actor_name", "") for entry in asked}
    texts = {(row["character"], row["text"]) for row in document.rows("requests")}
    document.mends["requests"].append(mend_request)
    document.mends["projects"].append(mend_project)


def _secret_work_2_to_3(entry: Row) -> None:
    """The entries that could give secret work away become their own character's."""
    linked = any(map(entry.get, ("text", "project", "skill", "gm_only")))
    if entry["kind"] == "work_ended" and not linked:
        entry["kind"] = "work_deleted"
    elif entry["kind"] == "time_lost" and len(entry.get("cast", ())) == 1:
        [entry["character"]] = entry["cast"]


def _copies_2_to_3(document: Document) -> None:
    """A copy is linked to the earlier template of the same title, if there is only one."""
    templates = defaultdict(list)
    for row in document.rows("projects"):
        if row.get("template"):
            templates[row["title"]].append(row["id"])
    if not templates:
        return
    started = {entry["project"] for entry in document.rows("entries") if entry["kind"] == "start"}

    def mend_project(row: Row) -> None:
        if row["id"] in started and len(ids := templates[row["title"]]) == 1 and ids[0] < row["id"]:
            row["started_from"] = ids[0]

    document.mends["projects"].append(mend_project)


def _run_2_to_3(document: Document) -> None:
    """A run of automatic rolls has one cause, and a day. All of its time has arrived."""
    if run := document.values.get("auto_rolls"):
        today, turns = document.values["campaign"].get("today", 0), run.get("turns", [])
        run.update(cause=turns[0][2] if turns else None, day=today, routines_run=today)
        run["turns"] = [[character, left, today, 0] for character, left, _ in turns]


def _amounts_2_to_3(document: Document) -> None:
    """The amounts that are now read differently are listed for the GM."""
    rows = (row for name in ("texts", "lessons", "projects", "rewards") for row in document.rows(name))
    found = sorted({each for row in rows for each in reread_in(row)})
    document.put("rereadings", [{"id": pk, **each._asdict()} for pk, each in enumerate(found, start=1)])


def _campaign_2_to_3(document: Document) -> None:
    """What `campaigns.0012_mend_private_things` and `research.0009_link_copies` do to a database."""
    _run_2_to_3(document)
    _copies_2_to_3(document)
    _amounts_2_to_3(document)
    _requests_2_to_3(document)
    document.mends["entries"].append(_secret_work_2_to_3)


def _design_1_to_2(document: Document) -> None:
    """Version 1 does not say what unit of time its costs are in, and its amounts may now be read differently."""
    document.mends["projects"].append(lambda row: row.update(time_unit="", rereadings=reread_in(row)))


CAMPAIGN = Format(scanning.CAMPAIGN, [_campaign_1_to_2, _campaign_2_to_3])
DESIGN = Format(scanning.DESIGN, [_design_1_to_2])
