"""Pictures, and what has one."""

from django.db import models

from campaigns.models.campaign import Campaign
from campaigns.models.fields import within
from campaigns.rules.pictures import FULL_SIDE

LONGEST_ALT = 500
PIECE_BYTES = 16 * 1024


class Picture(models.Model):
    """An image, which never changes. A campaign stores each once, however many rows have it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=32)
    width = models.IntegerField(validators=within(1, FULL_SIDE))
    height = models.IntegerField(validators=within(1, FULL_SIDE))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "digest"], name="picture_stored_once")]


class PicturePiece(models.Model):
    """A stretch of a picture's full or small file, which is its pieces in order of id.

    Backups, exports, imports and deleting all work on some hundreds of rows at once, so no row may be large.
    """

    picture = models.ForeignKey(Picture, models.CASCADE, related_name="+", db_index=False)
    small = models.BooleanField(default=False)
    content = models.BinaryField(max_length=PIECE_BYTES)

    class Meta:
        indexes = [models.Index(fields=["picture", "small"], name="pieces_of_a_file")]


class HasPicture(models.Model):
    """A picture's owner. Whoever may know of the owner may see its picture, which has no address of its own."""

    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    picture_alt = models.CharField(max_length=LONGEST_ALT, blank=True)

    class Meta:
        abstract = True

    @property
    def url_ids(self) -> tuple[int, ...]:
        """The ids in its address, after the campaign's."""
        return (self.pk,)
