"""Pages among 1,000 campaigns and among 100: `uv run python -m benchmarks.many [--postgres]`. It takes five minutes."""

import sys

from benchmarks.harness import make_campaigns, sites
from benchmarks.pages import RATE_LIMIT, compare, pages_of
from tests.servers import Site

ROLLS_EACH = 45


def database_size(site: Site) -> int:
    sql = (
        "'select page_count * page_size from pragma_page_count, pragma_page_size' if c.vendor == 'sqlite' "
        "else 'select pg_database_size(current_database())'"
    )
    return int(
        site.shell(f"from django.db import connection as c; k = c.cursor(); k.execute({sql}); print(k.fetchone()[0])")
    )


def main() -> None:
    with sites(__doc__) as new_site:
        few, many = new_site(YAOSC_RATE_LIMIT=RATE_LIMIT), new_site(YAOSC_RATE_LIMIT=RATE_LIMIT)
        hundred, thousand = make_campaigns(few, 100, rolls=ROLLS_EACH), make_campaigns(many, 1000, rolls=ROLLS_EACH)
        print(f"       1,000 campaigns of {ROLLS_EACH} rolls each take {database_size(many) / 1e6:.0f} MB")
        small, large = pages_of(few.serve().port, hundred[50]), pages_of(many.serve().port, thousand[500])
        met = compare("1,000 campaigns / 100", small, large)
    sys.exit(not met)


if __name__ == "__main__":
    main()
