"""Who is looking, and at which campaign."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, TypedDict, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.urls import reverse

from campaigns.models import Campaign, Character, Member, Text
from campaigns.queries.rows import Rows, membership
from campaigns.rules.refusals import Refused

T = TypeVar("T")

# Marks a field of an info that the API leaves out of its replies.
PAGE_ONLY = object()
PageOnly = Annotated[T, PAGE_ONLY]


def pick(row: object, info: Callable[..., T]) -> T:
    """A TypedDict, filled from a row's attributes. A column is secret until such a type lists it."""
    return cast(T, {name: getattr(row, name) for name in info.__annotations__})


class RefusalInfo(TypedDict):
    code: str
    detail: str


def refusal_info(refusal: Refused | None) -> RefusalInfo | None:
    return {"code": refusal.code, "detail": refusal.detail} if refusal else None


@dataclass
class Viewer:
    campaign: Campaign
    member: Member | None
    is_gm: bool
    rows: Rows
    memo: dict[Any, Any] = field(default_factory=dict)
    # See `as_player_of`.
    playing: Character | None = None

    @property
    def user_id(self) -> int | None:
        return self.member.user_id if self.member else None

    @property
    def table_closed(self) -> bool:
        return not self.campaign.rolls_open and not self.is_gm

    @property
    def may_enter_dice(self) -> bool:
        return self.is_gm or self.campaign.physical_dice

    def owns(self, character: Character) -> bool:
        if self.playing:
            return character.pk == self.playing.pk or character.owner_id == (self.playing.owner_id or 0)
        return self.member is not None and character.owner_id == self.member.user_id

    def may_act_for(self, character: Character) -> bool:
        return self.is_gm or self.owns(character)

    def sees_sheet(self, character: Character) -> bool:
        return self.is_gm or not character.npc

    def knows_character(self, character: Character) -> bool:
        return self.is_gm or not character.hidden

    def knows_text(self, text: Text) -> bool:
        return self.is_gm or not text.hidden

    def worded(self, refusal: Refused | None) -> Refused | None:
        """The refusal as this viewer should read it, so that a GM is never told to ask the GM."""
        return refusal.to_gm() if refusal and self.is_gm else refusal

    def require_gm(self) -> None:
        if not self.is_gm:
            raise PermissionDenied("Only a GM can do this.")

    def require_owner(self) -> None:
        if not (self.member and self.member.is_owner):
            raise PermissionDenied("Only the campaign's owner can do this.")

    def as_everyone(self) -> "Viewer":
        """A player with no characters, who therefore sees only what every player may see."""
        return Viewer(self.campaign, None, False, self.rows)

    def as_player_of(self, character: Character) -> "Viewer":
        """A viewer with the rights and knowledge of this character's player, even if it has none or a GM plays it."""
        return Viewer(self.campaign, None, False, self.rows, self.memo, character)

    def cached(self, query: Callable[..., T], *args: Any) -> T:
        """`query(viewer, *args)`, worked out once. An action calls `forget` whenever it changes something."""
        key = (query, self.is_gm, self.user_id, self.playing and self.playing.pk, *args)
        if key not in self.memo:
            self.memo[key] = query(self, *args)
        return self.memo[key]

    def shared(self, query: Callable[..., T], *args: Any) -> T:
        """Like `cached`, but with one result for all GMs and one for all players, kept with the `Rows`.

        `query` gets a viewer with no member, so it cannot return anything that is one player's own.
        """
        # A row is keyed by its id, which is far quicker to hash.
        key, memo = (query, self.is_gm, *[getattr(each, "id", None) or each for each in args]), self.rows.memo
        if (found := memo.get(key, memo)) is memo:
            found = memo[key] = query(Viewer(self.campaign, None, self.is_gm, self.rows), *args)
        return found

    def forget(self) -> None:
        self.memo.clear()
        self.rows.memo.clear()


def campaign_url(viewer: Viewer, name: str = "campaign", *ids: int) -> str:
    return reverse(name, args=[viewer.campaign.pk, *ids])


def viewer_of(member: Member) -> Viewer:
    return Viewer(member.campaign, member, member.role == "gm", Rows(member.campaign_id))


def viewer_for(user: Any, campaign_id: int) -> Viewer:
    """Load the campaign and the user's rights in it. A non-member gets 404, and so is not told that it exists."""
    member = membership(user.pk, campaign_id)
    if member is None:
        raise Http404("No such campaign.")
    return viewer_of(member)


def viewers_for(user: Any) -> list[Viewer]:
    """A viewer for each of the user's campaigns, newest first."""
    members = Member.objects.select_related("campaign").filter(user_id=user.pk).order_by("-campaign_id")
    return [viewer_of(member) for member in members]
