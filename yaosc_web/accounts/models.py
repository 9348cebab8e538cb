from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    is_host = models.BooleanField(default=False, help_text="May use the host's page. It gives no GM's view.")


class Token(models.Model):
    """A key to the API. Only its hash is kept, so it can be shown only when it is made."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    request_digest = models.CharField(max_length=64, blank=True, help_text="Of the idempotency key that made it.")
    created = models.DateTimeField(default=timezone.now)


class SignupLink(models.Model):
    """The host's leave for one person to make an account. Only its hash is kept."""

    host = models.ForeignKey(User, on_delete=models.CASCADE, related_name="signup_links")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
