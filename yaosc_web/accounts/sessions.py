"""Django's sessions and logins, read by prepared queries. Every page begins with both."""

from typing import Any

from django.contrib import auth
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject

from campaigns.queries.prepared import rows_where
from yaosc_web.accounts.models import User


class SessionStore(db.SessionStore):
    """Its name is the salt of what it stores."""

    def _get_session_from_db(self) -> Session | None:
        for session in rows_where(Session, session_key=self.session_key or ""):
            if session.expire_date > timezone.now():
                return session
        self._session_key = None
        return None


def _user(request: HttpRequest) -> Any:
    """Django deals with anything but a sound login."""
    session = request.session
    for user in rows_where(User, pk=int(session[auth.SESSION_KEY])) if auth.HASH_SESSION_KEY in session else ():
        if user.is_active and constant_time_compare(session[auth.HASH_SESSION_KEY], user.get_session_auth_hash()):
            return user
    return auth.get_user(request)


class AuthenticationMiddleware(MiddlewareMixin):
    def process_request(self, request: Any) -> None:
        request.user = SimpleLazyObject(lambda: _user(request))
