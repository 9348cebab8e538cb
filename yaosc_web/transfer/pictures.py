"""Checking the pictures in a campaign's file or a design."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from campaigns.rules.pictures import Encoded, already_encoded
from yaosc_web.transfer import schemas
from yaosc_web.transfer.layout import Row

# More than any image needs at the full size.
LARGEST_FILE = 40 * 2**20


def whole_pictures(pieces: Iterable[Row]) -> Iterator[tuple[Any, Encoded]]:
    """Join pieces into pictures, one at a time, each with what the file calls it. A picture's pieces lie together."""
    seen = set()
    for name, its_pieces in groupby(pieces, itemgetter("picture")):
        with schemas.at(f"“picture_pieces”, picture {str(name)[:32]}"):
            if name in seen:
                raise ValueError("its pieces must follow one another")
            seen.add(name)
            full, small = bytearray(), bytearray()
            for piece in its_pieces:
                (small if piece["small"] else full).extend(piece["content"])
                if len(full) + len(small) > LARGEST_FILE:
                    raise ValueError("it is larger than a picture can be")
            encoded = already_encoded(bytes(full), bytes(small))
        yield name, encoded
