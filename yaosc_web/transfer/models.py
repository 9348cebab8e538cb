"""Who played an imported character, and who asks to play them now."""

from django.db import models

from campaigns.models import Character, Member


class FormerPlayer(models.Model):
    """A username on another server, which is only ever shown. A file has it as the character's `player`."""

    EXPORTED = False

    character = models.OneToOneField(Character, models.CASCADE, related_name="former_player")
    username = models.CharField(max_length=150)


class Claim(models.Model):
    """A member's request for a character who has had no player since an import."""

    EXPORTED = False

    character = models.ForeignKey(Character, models.CASCADE, related_name="+", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    # A declined claim is kept, so that the member can be told.
    declined = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "member"], name="member_asks_once")]
