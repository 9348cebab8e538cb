"""Entries for a GM's login code. Every member sees them, since the code would let the GM log in as that player."""

from campaigns.models import Entry
from campaigns.queries.kinds import Kind, Wording, actor
from campaigns.queries.viewer import Viewer


class AboutLogin(Kind, frozen=True):
    voidable = in_recap = in_chat = False


class CodeMade(AboutLogin, frozen=True):
    name, label = "code_made", "Login code made"

    # For whom: their username, and their name at the table.
    player: str
    called: str

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"{actor(entry)} made a code to let {self.called} back in")


class CodeUsed(AboutLogin, frozen=True):
    name, label = "code_used", "Login code used"

    def words(self, viewer: Viewer, entry: Entry) -> Wording:
        return Wording(f"{actor(entry)} came back in with a GM's code", "Their other devices are logged out.")
