"""Searching and paginating long lists. Only the rows that are shown get their infos built."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from django.core.paginator import Paginator
from django.http import HttpRequest

from campaigns.rules.searching import search_key

R = TypeVar("R")
V = TypeVar("V")

# How many cards, or rows, make one page of a list.
CARDS, ROWS = 36, 15
# Up to this many things need no search box.
FEW = 20


class ListPage(list[V]):
    """One page of a list, for `parts/pager.html`. The query string's `name` holds its number."""

    def __init__(
        self, request: HttpRequest, name: str, rows: Sequence[Any], info: Callable[[Any], V], size: int = CARDS
    ) -> None:
        page = Paginator(rows, size).get_page(request.GET.get(name))
        super().__init__(map(info, page.object_list))

        def link(number: int) -> str:
            query = request.GET.copy()
            query[name] = str(number)
            return f"?{query.urlencode()}#{name}"

        self.total, self.start, self.end = len(rows), page.start_index(), page.end_index()
        self.previous = link(page.number - 1) if page.has_previous() else ""
        self.next = link(page.number + 1) if page.has_next() else ""
        self.turned = name in request.GET


def searched(request: HttpRequest, rows: Iterable[R], texts: Callable[[R], Iterable[str | None]]) -> list[R]:
    """The rows whose texts hold every word of `q`. They must be texts that the viewer may see."""
    if not (words := search_key(request.GET.get("q", "")).split()):
        return list(rows)
    haystacks = ((row, search_key(" ".join(filter(None, texts(row))))) for row in rows)
    return [row for row, haystack in haystacks if all(word in haystack for word in words)]
