"""Telling the table what is untold."""

import re

UNTOLD = "recap/untold/"


def tell(person, **query):
    info = person.get(UNTOLD, **query)
    if info["mark"]:
        person.post(UNTOLD, mark=info["mark"])
    return info


def gone(person, **query):
    return re.findall(r"Taken back: (.*)", tell(person, **query)["markdown"])
