"""Registers the notifications' hooks with the rest of the site."""

from campaigns.actions.writer import AFTER_ACTION
from yaosc_web.accounts.account_views import MORE_ACCOUNT
from yaosc_web.notices.push.outbox import note_action
from yaosc_web.notices.push.views import offer

# Importing this registers the hook that ends finished work, which must run before ours.
import campaigns.actions.work  # noqa: F401  # isort: skip

AFTER_ACTION.append(note_action)
MORE_ACCOUNT["notices/push/account.html"] = offer
