"""A project's design as a file: its settings, story, pictures and prerequisites, and none of its play."""

import json
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from typing import IO, Annotated, Any, NamedTuple

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Model

from campaigns.actions.pictures import pieces_of
from campaigns.actions.writer import Writer
from campaigns.files import Unreadable
from campaigns.models import Campaign, Picture, PicturePiece, Text
from campaigns.queries.pictures import encoded_picture
from campaigns.queries.viewer import Viewer
from campaigns.rules.former_amounts import Spelling
from campaigns.rules.pictures import Encoded
from research.actions.designs import TEXT_SETTINGS, NumberedDesign, create_from_designs, designs_of, pictures_in
from research.models import Discovery, Project, Roadblock
from research.queries.project_settings import OF_ONE_CAMPAIGN, SETTINGS
from yaosc_web.transfer import schemas
from yaosc_web.transfer.checking import require_no_loop
from yaosc_web.transfer.layout import sections
from yaosc_web.transfer.pictures import whole_pictures
from yaosc_web.transfer.scanning import MOST_ROWS, Document, scanned
from yaosc_web.transfer.versions import DESIGN

MOST_PROJECTS = 100
MOST_PARTS = 1000


class Designs(NamedTuple):
    """What a design's file holds. The pictures are by digest."""

    projects: list[NumberedDesign]
    pictures: dict[str, Encoded]


def _parts(designs: list[NumberedDesign]) -> int:
    return sum(len(design["discoveries"]) + len(design["roadblocks"]) + len(design["texts"]) for design in designs)


def _too_large() -> ValidationError:
    """The refusal to save a design that could not be loaded. Better to hear it now than from whoever is sent it."""
    message = (
        f"A design holds at most {MOST_PROJECTS} projects, {MOST_PARTS:,} discoveries and roadblocks, and "
        f"{settings.MAX_DESIGN_UPLOAD_BYTES // 2**20} MB. Save its prerequisites one by one, or export the campaign."
    )
    return ValidationError({"project": message})


def _written_pieces(viewer: Viewer, designs: list[NumberedDesign]) -> Iterator[dict[str, Any]]:
    size = 0
    for digest in pictures_in(designs):
        for small, content in pieces_of(encoded_picture(viewer, digest)):
            if (size := size + len(content)) > settings.MAX_DESIGN_UPLOAD_BYTES:
                raise _too_large()
            yield {"picture": digest, "small": small, "content": b64encode(content).decode()}


def design_file(viewer: Viewer, project_id: int) -> bytes:
    designs = designs_of(viewer, project_id)
    document = {"format": DESIGN.name, "version": DESIGN.version, "projects": designs}
    if pieces := list(_written_pieces(viewer, designs)):
        document["picture_pieces"] = pieces
    content = json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n"
    if len(designs) > MOST_PROJECTS or _parts(designs) > MOST_PARTS or len(content) > settings.MAX_DESIGN_UPLOAD_BYTES:
        raise _too_large()
    return content


def _part_type(model: type[Model], *more: Any) -> Any:
    section, figures = sections()[model], (*getattr(model, "COUNTS", ()), *getattr(model, "STATES", ()))
    left_out = (*section.keys, *figures, "picture_alt")
    return schemas.record([schemas.column(f) for name, f in section.columns.items() if name not in left_out] + [*more])


@cache
def _design_type() -> Any:
    project = sections()[Project]
    types = {name: schemas.type_of(column) for name, column in project.columns.items()}
    types |= {name: schemas.list_type(listing) for name, listing in project.listings.items()}
    types["approaches"] = list[dict[str, Any]]
    names = [name for name in (*SETTINGS, "crossed") if name not in OF_ONE_CAMPAIGN]
    text = [schemas.column(column) for name, column in sections()[Text].columns.items() if name in TEXT_SETTINGS]
    alt = schemas.type_of(project.columns["picture_alt"])
    picture = (
        "picture",
        schemas.record([schemas.column(sections()[Picture].columns["digest"]), ("alt", alt, "")]),
        msgspec.UNSET,
    )
    lists = {
        "discoveries": _part_type(Discovery, ("gives", list[dict[str, Any]], []), picture),
        "roadblocks": _part_type(Roadblock),
        "prerequisites": schemas.Id,
        "rereadings": Spelling,
        "texts": schemas.record([("id", schemas.Id), ("skills", list[str]), *text, picture]),
    }
    terms = schemas.record(
        [(name, types[name], msgspec.NODEFAULT if name == "title" else msgspec.UNSET) for name in names]
    )
    unit = ("time_unit", Annotated[str, msgspec.Meta(max_length=Campaign._meta.get_field("time_unit").max_length)], "")
    parts: list[Any] = [(name, list[lists[name]], []) for name in lists]  # type: ignore[valid-type]
    return schemas.record([("id", schemas.Id), ("settings", terms), unit, picture, *parts])


def _read_pieces(document: Document) -> Iterator[dict[str, Any]]:
    columns = sections()[PicturePiece].columns
    piece = schemas.record([("picture", str), schemas.column(columns["small"]), schemas.column(columns["content"])])
    for position, row in enumerate(document.rows("picture_pieces"), start=1):
        with schemas.at(f"“picture_pieces”, row {position:,}"):
            yield msgspec.structs.asdict(msgspec.convert(row, piece))


def read_designs(file: IO[bytes]) -> Designs:
    designs: list[NumberedDesign] = []
    with scanned(file, DESIGN, {"projects": MOST_PROJECTS, "picture_pieces": MOST_ROWS}) as document:
        pictures = {encoded.digest: encoded for _, encoded in whole_pictures(_read_pieces(document))}
        for position, row in enumerate(document.rows("projects"), start=1):
            with schemas.at(f"“projects”, row {position}"):
                design = msgspec.to_builtins(msgspec.convert(row, _design_type()))
                if designs and design["id"] <= designs[-1]["id"]:
                    raise ValueError("“id” must be higher than that of the row before")
            designs.append(design)
    if not designs:
        raise Unreadable("The file holds no project.")
    if _parts(designs) > MOST_PARTS:
        raise Unreadable(f"The file has more than the limit of {MOST_PARTS:,} discoveries and roadblocks.")
    require_no_loop({design["id"]: design["prerequisites"] for design in designs})
    if not pictures.keys() >= set(pictures_in(designs)):
        raise Unreadable("One of the file's pictures is missing or damaged. Save the design again.")
    return Designs(designs, pictures)


def load_designs(writer: Writer, *, designs: Designs) -> list[Project]:
    try:
        return create_from_designs(writer, designs=designs.projects, picture_of=designs.pictures.__getitem__)
    except ValidationError as error:
        raise Unreadable(error.messages[0]) from error
