"""What a character can do, their journal, what needs the GM, and the demo."""

from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.queries.campaign import CampaignInfo, campaign_info
from campaigns.queries.characters import find_character, own_character
from campaigns.queries.options import Option
from campaigns.queries.viewer import Viewer, viewer_for
from campaigns.web.endpoints import Endpoint, Lists, Shows
from yaosc_web.play.demo import make_demo
from yaosc_web.play.demo_map import demo_map
from yaosc_web.play.queries.characters import JournalInfo, journal_info
from yaosc_web.play.queries.dashboard import NeedInfo, needs
from yaosc_web.play.queries.options import options


class Options(Lists):
    """What a character can do now, with the cost and chances of each. For their player and for GMs."""

    replies = Option
    find = find_character

    def list_all(self, viewer: Viewer, character_id: int) -> list[Option]:
        return options(viewer, own_character(viewer, character_id))


class Journal(Shows):
    """A character's skills over time, what they read, who taught them and what they found."""

    replies = JournalInfo
    find, info_of = find_character, journal_info


class Needs(Lists):
    """What needs a GM: roadblocks reached, researchers out of attempts, approvals and deadlines."""

    replies = NeedInfo
    list_all = staticmethod(needs)


class Demo(Endpoint):
    """Make a demo campaign in mid-play, with the caller as its GM."""

    replies = CampaignInfo

    def post(self, request: Request) -> Response:
        demo_map()  # Drawn and cached before anything is locked.
        return self.created(lambda: campaign_info(viewer_for(request.user, make_demo(request.user).pk)))
