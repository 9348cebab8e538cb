"""The demo's map of the Drowned Coast, drawn in ink and wash. It is the same every time."""

import math
import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

from campaigns.rules.pictures import Encoded, encode

Point = tuple[float, float]

# Places are given on a sheet of this size. It is drawn larger and then halved, which smooths its lines.
WIDTH, HEIGHT, SCALE = 1500, 1000, 2
INK, RED, PAPER = (58, 42, 28), (150, 42, 28), (240, 226, 192)
SEA, SHALLOWS, LEAF, SHADE = (158, 186, 180), (205, 216, 196), (164, 172, 118), (186, 162, 122)

MAINLAND = [(-60, -60), (930, -60), (880, 90), (960, 200), (850, 270), (700, 260), (610, 360), (690, 470)]
MAINLAND += [(560, 520), (450, 610), (500, 720), (640, 770), (590, 870), (440, 890), (380, 1060), (-60, 1060)]
ABBEY_ISLE = [(930, 560), (1010, 505), (1110, 540), (1130, 620), (1040, 670), (950, 640)]
LIGHT_ROCK = [(1215, 275), (1270, 245), (1330, 275), (1310, 325), (1240, 325)]
TEETH = [(720, 815), (765, 850), (700, 885), (815, 820), (660, 925)]
RIVER = [(170, 250), (215, 350), (180, 440), (270, 520), (370, 540), (470, 625)]
ROAD = [(40, 660), (170, 640), (300, 680), (385, 655), (430, 520), (530, 460), (650, 458)]
CAUSEWAY = [(650, 458), (740, 480), (800, 545), (880, 555), (965, 590)]
HOUSES = [(345, 640), (378, 628), (408, 648), (325, 668), (362, 672), (396, 684)]
NAMES = [
    ("SALTMARKET", (335, 722), 26),
    ("THE SALT KINGS' HILLS", (400, 262), 21),
    ("GALLOWS WOOD", (215, 905), 21),
    ("THE ABBEY", (1035, 712), 26),
    ("THE OLD LIGHT", (1275, 372), 22),
    ("WRECKERS' TEETH", (850, 905), 19),
]


def _ragged(points: Sequence[Point], luck: random.Random, roughness: float, times: int) -> list[Point]:
    """A line through the points, made irregular by pushing the middle of each stretch aside, again and again."""
    line = list(points)
    for _ in range(times):
        finer = line[:1]
        for (x, y), (u, v) in pairwise(line):
            push = luck.uniform(-roughness, roughness)
            finer += [((x + u) / 2 + (v - y) * push, (y + v) / 2 - (u - x) * push), (u, v)]
        line = finer
    return line


def _around(centre: Point, radius: float, turn: float) -> Point:
    return centre[0] + radius * math.sin(turn * math.tau), centre[1] - radius * math.cos(turn * math.tau)


def _coasts(luck: random.Random) -> Iterator[list[Point]]:
    rocks = [[_around(tooth, luck.uniform(7, 17), n / 5) for n in range(5)] for tooth in TEETH]
    shores: list[Sequence[Point]] = [MAINLAND, ABBEY_ISLE, LIGHT_ROCK, *rocks]
    for shore in shores:
        yield _ragged([*shore, shore[0]], luck, 0.19, 4)


def _wash(coasts: list[list[Point]], luck: random.Random) -> Image.Image:
    """Stained paper, with a sea that pales and ripples towards the shore."""
    land = Image.new("L", (WIDTH, HEIGHT))
    for coast in coasts:
        ImageDraw.Draw(land).polygon(coast, 255)
    nearness = land.filter(ImageFilter.GaussianBlur(30))
    sheet = ImageOps.colorize(nearness, SEA, SHALLOWS, whitepoint=110)
    for blur in (6, 13, 22):
        ripple = land.filter(ImageFilter.GaussianBlur(blur)).point(lambda level: max(0, 95 - 14 * abs(level - 22)))
        sheet.paste(INK, mask=ripple.point(lambda level: level * 0.7))
    sheet.paste(PAPER, mask=land)
    for cells, depth in ((12, 16), (60, 9), (500, 9)):
        stains = Image.frombytes("L", (cells, cells), luck.randbytes(cells**2)).resize(
            sheet.size, Image.Resampling.BICUBIC
        )
        sheet = ImageChops.multiply(sheet, ImageOps.colorize(stains, (255 - depth, 252 - depth, 245 - depth), "white"))
    edges = Image.radial_gradient("L").resize(sheet.size).point(lambda level: max(0, level - 140) * 0.8)
    sheet.paste((120, 84, 44), mask=edges)
    return sheet.resize((WIDTH * SCALE, HEIGHT * SCALE))


class Pen:
    """Draws on the sheet. A shape's points are measured from the place `at`."""

    def __init__(self, sheet: Image.Image) -> None:
        self.draw = ImageDraw.Draw(sheet, "RGBA")

    def _placed(self, points: Sequence[Point], at: Point) -> list[Point]:
        return [((at[0] + x) * SCALE, (at[1] + y) * SCALE) for x, y in points]

    def line(self, points: Sequence[Point], at: Point = (0, 0), width: float = 1.5, ink: tuple[int, ...] = INK) -> None:
        self.draw.line(self._placed(points, at), ink, round(width * SCALE), "curve")

    def fill(self, points: Sequence[Point], at: Point, colour: tuple[int, ...]) -> None:
        self.draw.polygon(self._placed(points, at), colour)

    def shape(self, points: Sequence[Point], at: Point, colour: tuple[int, ...] = PAPER) -> None:
        self.fill(points, at, colour)
        self.line([*points, points[0]], at)

    def box(self, left: float, top: float, right: float, bottom: float, at: Point, colour: tuple[int, ...]) -> None:
        self.shape([(left, top), (right, top), (right, bottom), (left, bottom)], at, colour)

    def words(self, text: str, at: Point, size: int, ink: tuple[int, ...] = INK) -> None:
        """Centred, and with its letters spaced out."""
        font = ImageFont.load_default(size * SCALE)
        widths = [font.getlength(letter) + size * SCALE * (0.2 if text.isupper() else 0.03) for letter in text]
        x = at[0] * SCALE - sum(widths) / 2
        for letter, width in zip(text, widths, strict=True):
            self.draw.text((x + width / 2, at[1] * SCALE), letter, ink, font, "mm", stroke_width=0.6)
            x += width


def _scattered(luck: random.Random, centre: Point, reach: Point, count: int, apart: float) -> list[Point]:
    """Places within an ellipse that keep their distance, from the back to the front."""
    places: list[Point] = []
    for _ in range(count):
        x, y = _around((0, 0), math.sqrt(luck.random()), luck.random())
        place = centre[0] + x * reach[0], centre[1] + y * reach[1]
        if all(math.dist(place, other) > apart for other in places):
            places.append(place)
    return sorted(places, key=lambda place: place[1])


def _country(pen: Pen, luck: random.Random) -> None:
    river = _ragged(RIVER, luck, 0.2, 3)
    for number, stretch in enumerate(pairwise(river)):
        pen.line(stretch, width=1.5 + number / 9, ink=(84, 122, 126))
    for at in _scattered(luck, (410, 165), (340, 62), 200, 42):
        size = luck.uniform(32, 54)
        left, right = (_ragged([(0, -size), (side * size, 0)], luck, 0.13, 2) for side in (-1, 1))
        pen.fill([*reversed(left), *right], at, PAPER)
        pen.fill([*right, (size * 0.15, 0), (-size * 0.08, -size * 0.4), (size * 0.06, -size * 0.65)], at, SHADE)
        pen.line([*reversed(left), *right], at, 2)
    for centre, reach in (((225, 820), (165, 55)), ((400, 385), (130, 55)), ((100, 500), (45, 85))):
        for at in _scattered(luck, centre, reach, 220, 19):
            pen.line([(0, 0), (0, -9)], at, 2)
            pen.shape([_around((0, -16), luck.uniform(9, 12), n / 11) for n in range(11)], at, LEAF)
    for dash in list(pairwise(_ragged(ROAD, luck, 0.09, 4)))[::2]:
        pen.line(dash, width=2)
    for dash in list(pairwise(_ragged(CAUSEWAY, luck, 0.07, 3)))[::2]:
        pen.line(dash, width=5, ink=RED)
    for x, y in ((1090, 130), (1130, 420), (1370, 480), (900, 370), (760, 680), (1290, 570), (540, 945), (930, 790)):
        pen.line([(n, -5 * abs(math.sin(n / 5))) for n in range(48)], (x, y), 1.5, (*INK, 130))


def _buildings(pen: Pen) -> None:
    for at in HOUSES:
        pen.box(-11, -13, 11, 0, at, PAPER)
        pen.shape([(-14, -13), (-7, -25), (7, -25), (14, -13)], at, RED)
    abbey = (1030, 615)
    pen.shape([(-14, 0), (-14, -44), (18, -44), (26, -31), (36, -38), (46, -18), (58, -22), (58, 0)], abbey, SHADE)
    pen.box(-42, -72, -14, 0, abbey, PAPER)
    pen.shape([(-46, -72), (-28, -116), (-10, -72)], abbey, RED)
    for x, y in ((-28, -46), (-28, 0), (0, -10), (16, -10), (33, -6)):
        pen.fill([(x - 4, y), (x - 4, y - 13), (x, y - 19), (x + 4, y - 13), (x + 4, y)], abbey, INK)
    light = (1272, 298)
    for side in (-1, 1):
        pen.fill([(0, -108), (side * 150, -138), (side * 150, -84)], light, (255, 236, 160, 120))
    pen.shape([(-20, 0), (-11, -96), (11, -96), (20, 0)], light)
    for low, high in ((20, 38), (58, 76)):
        sides = [(20 - height * 9 / 96, -height) for height in (low, high)]
        pen.shape([*sides, *((-x, y) for x, y in reversed(sides))], light, RED)
    pen.box(-9, -116, 9, -98, light, (250, 214, 110))
    pen.box(-16, -100, 16, -95, light, INK)
    pen.shape([(-14, -116), (0, -132), (14, -116)], light, INK)


def _ornaments(pen: Pen) -> None:
    rose = (1320, 690)
    for radius in (50, 56):
        pen.line([_around((0, 0), radius, n / 60) for n in range(61)], rose)
    for point in (1, 3, 5, 7, 0, 2, 4, 6):
        tip = _around((0, 0), 52 if point % 2 else 82, point / 8)
        for side, colour in ((-1, PAPER), (1, INK if point else RED)):
            pen.shape([(0, 0), tip, _around((0, 0), 17, (point + side) / 8)], rose, colour)
    pen.words("N", (1320, 590), 24)
    title = (1240, 875)
    pen.box(-200, -62, 200, 62, title, PAPER)
    pen.box(-193, -55, 193, 55, title, PAPER)
    pen.words("THE DROWNED COAST", (1240, 858), 24)
    pen.line([(-70, 8), (70, 8)], title, ink=RED)
    pen.words("as Sister Avel walked it", (1240, 903), 20)
    for inset, width, ink in ((6, 30, PAPER), (21, 3.5, INK), (30, 1.5, INK)):
        corners = (inset, inset), (WIDTH - inset, inset), (WIDTH - inset, HEIGHT - inset), (inset, HEIGHT - inset)
        pen.line([*corners, *corners[:2]], width=width, ink=ink)


@cache
def demo_map() -> Encoded:
    luck = random.Random(13)
    coasts = list(_coasts(luck))
    sheet = _wash(coasts, luck)
    pen = Pen(sheet)
    _country(pen, luck)
    for coast in coasts:
        pen.line(coast, width=2.5)
    _buildings(pen)
    for name, at, size in NAMES:
        pen.words(name, at, size)
    pen.words("dry for one hour,", (868, 448), 22, RED)
    pen.words("at the new moon", (880, 475), 22, RED)
    _ornaments(pen)
    return encode(sheet.reduce(SCALE))
