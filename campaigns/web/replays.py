"""Brings a stored result up to date before it is shown again."""

from campaigns.queries.undo import count_undone
from campaigns.web.forms import Done


def as_it_stands(done: Done) -> Done:
    """The result, or word that it was undone between the request and this reply, as after a lost connection."""
    undone = count_undone([entry["id"] for entry in done.entries])
    if not undone:
        return done
    what = "This has" if undone == len(done.entries) else "Part of this has"
    return Done(f"{done.entries[0]['headline']}. {what} since been undone, as the log shows.", goto=done.goto)
