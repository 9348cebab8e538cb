"""The chances of getting so far in so many attempts, as `walk`, `grid` and `ladder` return them."""

from collections.abc import Callable
from typing import NamedTuple

from research.rules.odds.step_chances import Chances

# A list of chances ends this close to its limit, and a horizon that leaves less than this undecided cuts nothing short.
SETTLED = 1e-10
# Work stops once this little is undecided: too little to move a mean of thousands of attempts by 1e-9.
NEGLIGIBLE = 1e-15


class Curves(NamedTuple):
    """`curve(s)[n]` is the chance of s or more further successes within n attempts. It stays level past its end."""

    curve: Callable[[int], Chances]
    truncated: bool
