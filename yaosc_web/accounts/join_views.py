"""The page of an invite: one screen for a newcomer, and one button for someone who has an account."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from campaigns.actions.input import Values
from campaigns.actions.invites import accept_invite
from campaigns.models import Invite
from campaigns.queries.campaign import version_for
from campaigns.queries.characters import mine, without_player
from campaigns.queries.invites import WelcomeInfo, campaign_joined, usable_invite, welcome_info
from campaigns.queries.viewer import campaign_url, viewer_for
from campaigns.rules.names import LONGEST_PERSONS_NAME
from campaigns.rules.refusals import Refused
from campaigns.rules.sheets import doubt_about_intelligence
from campaigns.rules.sizes import LONGEST_NAME
from campaigns.views import sheets
from campaigns.web import inputs
from yaosc_web.accounts.arrivals import arrival_mark, arrived_already
from yaosc_web.accounts.models import User
from yaosc_web.accounts.newcomers import join_as_newcomer
from yaosc_web.accounts.views import SIGNUPS_A_MINUTE
from yaosc_web.hosting.throttles import throttle_address


class ScoresWidget(sheets.SheetWidget):
    """A box for the score in each of the given skills, and no spare lines."""

    template_name = "accounts/parts/scores.html"

    def format_value(self, value: Any) -> Any:
        return value or []


class NewcomerForm(forms.Form):
    name = inputs.line("Your name", LONGEST_PERSONS_NAME, "What the table calls you.", autocomplete="given-name")
    character = inputs.line("Your character's name", LONGEST_NAME, required=False)
    skills = sheets.SheetField(
        label="Their skills",
        required=False,
        widget=ScoresWidget,
        help_text="The total that they roll with. Leave out any that they lack.",
    )
    intelligence = inputs.number("Intelligence modifier", required=False)
    asked_about: int | None = None

    def __init__(self, data: Any, welcome: WelcomeInfo) -> None:
        lines = [{"name": skill, "score": "", "ranks": ""} for skill in welcome["skills"]]
        super().__init__(data, initial={"skills": lines}, label_suffix="")
        self.fields["skills"].widget.attrs["ranks"] = "ranks" in welcome["numbers"]
        self.fields["character"].help_text = (
            "Is your character in this campaign already? Leave this empty, and ask for them next."
            if welcome["has_characters_to_claim"]
            else "Or leave this empty, and import a sheet next."
        )
        # What was typed is never dropped, even if the campaign has stopped using it meanwhile.
        if not lines and "skills_name" not in self.data:
            del self.fields["skills"]
        if "intelligence" not in welcome["numbers"] and "intelligence" not in self.data:
            del self.fields["intelligence"]

    def clean_intelligence(self) -> int | None:
        """Ask once about a number that looks like an ability score. The page sends back the one that it asked about."""
        modifier: int | None = self.cleaned_data["intelligence"]
        if doubt := doubt_about_intelligence(modifier or 0):
            self.asked_about = modifier
            if self.data.get("asked_about") != str(modifier):
                raise ValidationError(f"{doubt} Change it, or press “Join the table” again to keep it.")
        return modifier

    def character_values(self) -> Values | None:
        data = self.cleaned_data
        skills = [line for line in data.get("skills") or () if line["score"] or line["ranks"]]
        if data["character"]:
            return {"name": data["character"], "skills": skills, "intelligence": data.get("intelligence") or 0}
        if skills or data.get("intelligence"):
            raise ValidationError({"character": "Whose numbers are these? Give your character a name."})
        return None

    def refuse(self, error: ValidationError) -> None:
        for name, complaints in error.update_error_dict({}).items():
            self.add_error(name if name in self.fields else None, complaints)


def _dead_link(request: HttpRequest, error: Http404 | ValidationError) -> HttpResponse:
    detail = error.messages[0] if isinstance(error, ValidationError) else str(error)
    return render(request, "accounts/dead_link.html", {"detail": detail}, status=404)


def _let_in(request: HttpRequest, user: User, campaign_id: int, greeting: str) -> HttpResponse:
    login(request, user)
    messages.success(request, greeting)
    return redirect("campaign", campaign_id)


def _sign_up_and_join(request: HttpRequest, invite: Invite, form: NewcomerForm) -> HttpResponse | None:
    """Make the account and join. Returns the redirect to the campaign, or None if the form now has errors."""
    throttle_address(request, "sign-up", per_minute=SIGNUPS_A_MINUTE)
    if not form.is_valid():
        return None
    name, mark = form.cleaned_data["name"], arrival_mark(request, invite.code)
    try:
        user = join_as_newcomer(code=invite.code, name=name, character=form.character_values(), mark=mark)
    except ValidationError as error:
        form.refuse(error)
    except Refused as refusal:
        form.add_error(None, refusal.detail)
    else:
        return _let_in(request, user, invite.campaign_id, f"Welcome to {invite.campaign.name}, {user.first_name}!")
    return None


def _as_newcomer(request: HttpRequest, code: str) -> HttpResponse:
    posted = request.method == "POST"
    try:
        invite = usable_invite(code)
        form = NewcomerForm(request.POST if posted else None, welcome := welcome_info(invite))
        if posted and (way_on := _sign_up_and_join(request, invite, form)):
            return way_on
        context = {**welcome, "form": form, "name_taken": form.has_error("name", "taken")}
        page = render(request, "accounts/join.html", context, status=400 if form.errors else 200)
    except Http404 as error:
        page = _dead_link(request, error)
    # This browser may have joined already, by the other half of a double tap or a request whose reply was lost.
    user = arrived_already(arrival_mark(request, code))
    if user is None or not (campaign_id := campaign_joined(code, user)):
        return page
    if posted:
        return _let_in(request, user, campaign_id, f"You have joined as {user.first_name}, with what you sent first.")
    return render(request, "accounts/joined.html", {"name": user.first_name})


def _tell_of_a_numbered_name(request: HttpRequest, user: User, campaign_id: int) -> None:
    name = user.memberships.get(campaign=campaign_id).name
    if name != (user.get_short_name() or user.username):
        messages.info(request, f"Someone at this table has your name, so here you are {name}. A GM can change it.")


def _with_account(request: HttpRequest, code: str) -> HttpResponse:
    user = cast(User, request.user)
    try:
        invite = usable_invite(code, user)
        is_member = version_for(user, invite.campaign_id) is not None
        if request.method == "POST" and user.has_usable_password():
            viewer = viewer_for(user, accept_invite(user=user, code=code).pk)
            if not is_member:
                _tell_of_a_numbered_name(request, user, invite.campaign_id)
            has_someone = viewer.is_gm or mine(viewer) or without_player(viewer)
            return redirect(campaign_url(viewer, "campaign" if has_someone else "character-new"))
    except (Http404, ValidationError) as error:
        if campaign_id := campaign_joined(code, user):
            messages.info(request, "That link no longer works, but you are already in this campaign.")
            return redirect("campaign", campaign_id)
        return _dead_link(request, error)
    if is_member and (invite.role == "player" or not invite.usable):
        return redirect("campaign", invite.campaign_id)
    return render(request, "accounts/join.html", dict(welcome_info(invite)))


@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    """An invite's page. Only a POST changes anything, since chat apps fetch a link to preview it."""
    return _with_account(request, code) if request.user.is_authenticated else _as_newcomer(request, code)
