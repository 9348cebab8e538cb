"""Tables of outcomes that several tests use."""


def rows(*pairs):
    return [{"from": start, "steps": steps} for start, steps in pairs]


DEGREES = rows((None, -1), (-9, 0), (0, 1), (10, 2))
CAROUSING = [
    {"text": "A sore head"},
    {"from": 11, "steps": 1, "text": "The duke's ring.", "tell_gm": True, "gives": [{"tab": "25 gp"}]},
]


def table(game, outcomes, **settings):
    return game.project(method="table", outcomes=outcomes, skills=["Lore"], **settings)
