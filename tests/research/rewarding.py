"""A project whose discovery gives something."""

POINTS, PAY = {"skill": "Mythos", "amount": "3"}, {"tab": "25 gp"}


def tome(game, *gives, at=2, **settings):
    project = game.project(**{"method": "steady", "goal": 5, **settings})
    game.gm.post(f"{project}discoveries/", at=at, title="The end", gives=list(gives or [POINTS]))
    return project


def mythos(game, character):
    return game.skill(character, "Mythos")["score"]


def is_known(game, book):
    return game.anna.call("get", book).status_code == 200
