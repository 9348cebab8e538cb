from typing import Any

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from campaigns.rules.names import name_key


class User(AbstractUser):
    is_host = models.BooleanField(default=False, help_text="May use the host's page. It gives no GM's view.")
    # The username without letter case, which SQLite can ignore only in ASCII. Folding can turn one letter into three.
    username_key = models.CharField(max_length=450, editable=False)
    # Releases up to 1.1.0 let "Émile" and "émile" be two accounts. Those are numbered here, and all others are 0.
    twin = models.IntegerField(default=0, editable=False)
    # The mark of the browser that last logged in by an invite or a code. See `arrivals.py`.
    arrival = models.CharField(max_length=64, blank=True, db_index=True, editable=False)
    # Set, with `is_active` off, while the account is being deleted.
    deletion_started = models.DateTimeField(null=True, db_index=True, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["username_key", "twin"], name="username_in_one_case")]

    def save(self, **options: Any) -> None:
        self.username_key = name_key(self.username)
        super().save(**options)

    def clean(self) -> None:
        super().clean()
        if self.pk is None and User.objects.filter(username_key=name_key(self.username or "")).exists():
            raise ValidationError({"username": "A user with that username already exists."})


class Token(models.Model):
    """A key to the API. Only its hash is kept, so it can be shown only when it is made."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    request_digest = models.CharField(max_length=64, blank=True, help_text="Of the idempotency key that made it.")
    created = models.DateTimeField(default=timezone.now)


class LoginCode(models.Model):
    """A short code that logs one browser in as `user`. It is not hashed, so that it can be shown while it lasts."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="login_codes")
    # Who made it, unless that was the user. Only a GM's code ends the user's other logins.
    gm = models.ForeignKey(User, on_delete=models.CASCADE, null=True, related_name="+")
    code = models.CharField(max_length=20, unique=True)
    expires = models.DateTimeField()


class SignupLink(models.Model):
    """A link from the host with which one person can make an account. Only its hash is kept."""

    host = models.ForeignKey(User, on_delete=models.CASCADE, related_name="signup_links")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
