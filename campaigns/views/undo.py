"""Voiding an entry, after being shown what goes with it."""

from typing import Any, cast

from django import forms

from campaigns.actions.undo import void_entry
from campaigns.actions.work_undone import figures_after_undo
from campaigns.actions.writer import Writer
from campaigns.models import Entry
from campaigns.queries.kinds import ran_by_itself
from campaigns.queries.log import entry_infos, find_entry, resting_on
from campaigns.queries.undo import kinds_among, out_of_range, restored_settings, what_comes_back
from campaigns.queries.undo_warnings import undo_warnings
from campaigns.rules.refusals import Refused
from campaigns.web import inputs
from campaigns.web.forms import ActionForm, Done

MOST_LISTED, MOST_EFFECTS = 20, 100
# Longer lists than these are folded.
FEW_ENTRIES, FEW_EFFECTS = 3, 8


class VoidForm(ActionForm):
    title = "Take this back"
    button = "Undo it"
    gm_only = dangerous = True
    nav = "log"
    preface = "campaigns/void.html"

    reason = inputs.note("Why", "Whoever can see the entry sees this in the log.")
    shown = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def prepare(self, **ids: Any) -> None:
        self.entry = find_entry(self.viewer, **ids)

    def before_showing(self) -> None:
        if self.entry.voided_by_id:
            self.obstacle = "This has been undone already."
            return
        later = resting_on(self.viewer, self.entry)
        # Turns of what runs by itself are only counted, or twelve characters' rent would fill the list.
        listed = [each for each in later if not ran_by_itself(each)][:MOST_LISTED]
        *later_infos, info = entry_infos(self.viewer, [*listed, self.entry])
        folded = len(listed) > FEW_ENTRIES
        self.extra |= {
            "entry": [info],
            "later": later_infos,
            "count": len(later),
            "count_in_words": f"{len(later):,}",
            "later_folded": folded,
            "kinds": kinds_among([each for each in later if folded or each not in listed]),
        }
        if not info["voidable"]:
            self.obstacle = "This is only a record of what happened, and cannot be undone by itself."
        elif refusal := out_of_range(self.viewer, [*later, self.entry]):
            self.show_what_is_in_the_way(refusal)
        else:
            self.show_what_would_change([*later, self.entry])
        if later:
            self.button = f"Undo all {len(later) + 1:,}"
        self.show_afresh(shown=[str(later[0].pk if later else 0)])

    def show_what_would_change(self, undone: list[Entry]) -> None:
        figures, settings = figures_after_undo(self.viewer, undone), restored_settings(self.viewer, undone)
        effects = what_comes_back(self.viewer, figures, settings)
        # The action may have warned of something more, which must be shown for the GM to confirm it.
        self.warnings = self.warnings or undo_warnings(self.viewer, undone, figures, settings)
        self.extra |= {
            "effects": effects[:MOST_EFFECTS],
            "more_effects": len(effects[MOST_EFFECTS:]),
            "effects_folded": len(effects) > FEW_EFFECTS,
        }

    def show_what_is_in_the_way(self, refusal: Refused) -> None:
        ids = cast(list[int], refusal.extra["in_the_way"])
        found = self.viewer.rows.named_in_log(Entry, ids[:MOST_LISTED])
        self.title, self.obstacle = "Undo something else first", refusal.cause
        self.below_obstacle = "campaigns/in_the_way.html"
        self.extra["in_the_way"] = entry_infos(self.viewer, [found[pk] for pk in ids[:MOST_LISTED]])
        self.extra["more_in_the_way"] = len(ids[MOST_LISTED:])

    def perform(self, writer: Writer, data: dict[str, Any]) -> Done:
        shown = data["shown"] or 0
        return self.logged(void_entry(writer, reason=data["reason"], cascade=True, shown=shown, **self.ids))
