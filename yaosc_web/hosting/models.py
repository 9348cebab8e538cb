"""What the copies of one server share. None of it belongs to a campaign, and none moves to another database."""

from django.db import models


class Allowance(models.Model):
    """How much of one limit someone has used."""

    key = models.CharField(primary_key=True, max_length=64)
    used = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField(db_index=True)


class SharedKey(models.Model):
    """The one row holds the secret key of the first copy that started on this database."""

    secret = models.TextField()


class SetupCode(models.Model):
    """The one row holds the code that a public site's first account needs, unless the host has set their own."""

    code = models.CharField(max_length=64)
