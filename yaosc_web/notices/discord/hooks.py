"""Registers Discord's hooks with the rest of the site."""

from campaigns.actions.writer import AFTER_ENTRY
from yaosc_web.accounts.account_views import MORE_ACCOUNT
from yaosc_web.accounts.passwords import MORE_TO_REVOKE
from yaosc_web.notices.discord.account import account_section
from yaosc_web.notices.discord.linking import unlink
from yaosc_web.notices.discord.outbox import note_entry
from yaosc_web.notices.discord.queries import chat_info, chat_needs
from yaosc_web.play.queries.dashboard import MORE_NEEDS
from yaosc_web.play.views.setup import MORE_SETUP

AFTER_ENTRY.append(note_entry)
MORE_NEEDS.append(chat_needs)
MORE_SETUP["notices/discord/setup.html"] = chat_info
MORE_ACCOUNT["notices/discord/account.html"] = account_section
MORE_TO_REVOKE.append(unlink)
