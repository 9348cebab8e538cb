"""What a browser needs to install the site, and the switch for its notifications."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaigns.queries.options import fingerprint
from campaigns.web.pages import logged_in
from yaosc_web.notices.push import actions
from yaosc_web.notices.push.client import public_key
from yaosc_web.notices.push.queries import is_offered

OFFLINE_PAGE = "notices/push/offline.html"
# A session key. The wish is kept there, since the device's row goes when a password changes or a service forgets it.
WANTED = "wants_notifications"


def offer(request: HttpRequest) -> dict[str, bool]:
    """A context processor that says whether notifications are offered."""
    return {"notifications_offered": is_offered()}


@require_safe
@cache_control(max_age=24 * 3600)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"push/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    names = {"name": "YAOSC Downtime", "short_name": "Downtime", "id": "/", "start_url": "/", "scope": "/"}
    looks = {"display": "standalone", "background_color": "#f4eddf", "theme_color": "#8a2b1e", "icons": icons}
    return JsonResponse({**names, **looks}, content_type="application/manifest+json")


@require_safe
def offline_page(request: HttpRequest) -> HttpResponse:
    """The offline page. It is rendered without the request, since the device shows it to whoever uses it next."""
    return HttpResponse(render_to_string(OFFLINE_PAGE))


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """The service worker's script.

    It holds a hash of the offline page, so browsers fetch that again when it changes.
    """
    edition = {"edition": fingerprint(render_to_string(OFFLINE_PAGE))}
    return render(None, "notices/push/service-worker.js", edition, content_type="text/javascript")


@logged_in
@require_http_methods(["GET", "POST"])
def notifications(request: HttpRequest) -> HttpResponse:
    """Give a script the site's public key, and take the address that the browser's push service made with it.

    The service worker has no page to read, so it also learns here whether they are wanted, and the CSRF token.
    """
    if not is_offered():
        return JsonResponse({"detail": "Notifications need this site to be served over https."}, status=409)
    if request.method == "GET":
        key, wanted = public_key(actions.site_key()), WANTED in request.session
        return JsonResponse({"key": key, "wanted": wanted}, headers={"X-CSRFToken": get_token(request)})
    given = {name: request.POST.get(name, "") for name in ("endpoint", "p256dh", "auth")}
    try:
        actions.turn_on(user=request.user, session_key=str(request.session.session_key), **given)
    except ValidationError as error:
        return JsonResponse({"detail": error.messages[0]}, status=400)
    if WANTED not in request.session:
        request.session[WANTED] = True
    return HttpResponse(status=204)


@logged_in
@require_POST
def notifications_off(request: HttpRequest) -> HttpResponse:
    actions.turn_off(session_key=str(request.session.session_key))
    request.session.pop(WANTED, None)
    return HttpResponse(status=204)
