"""When a clock that runs in real time ticks."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Timetable:
    weekdays: Collection[int]
    time: time
    zone: ZoneInfo

    def _ticks(self, moment: datetime, step: timedelta) -> Iterator[datetime]:
        """Yield a month's ticks, forward or back, starting two days to the other side of the moment.

        A time that daylight saving repeats means its first passing, and one that it skips comes as much later as the
        clocks jumped. Ticks are in UTC, since Python compares two times of one zone by the wall clock.
        """
        for count in range(-2, 30):
            day = moment.astimezone(self.zone).date() + count * step
            if day.weekday() in self.weekdays:
                yield datetime.combine(day, self.time, self.zone).astimezone(UTC)

    def after(self, moment: datetime) -> datetime:
        return next(tick for tick in self._ticks(moment, DAY) if tick > moment)

    def before(self, moment: datetime) -> datetime:
        return next(tick for tick in self._ticks(moment, -DAY) if tick < moment)

    def first(self, now: datetime, last_tick: datetime | None) -> datetime:
        """The first tick of a new or changed timetable, skipping one that would repeat the last tick.

        A tick counts as a repeat if it falls on the same day as the last, or is nearer to it than the tick before is.
        So moving Monday's tick to Tuesday, just after it came, waits for next week's Tuesday.
        """
        if last_tick is None:
            return self.after(now)
        tick = self.after(max(now, last_tick))
        same_day = tick.astimezone(self.zone).date() == last_tick.astimezone(self.zone).date()
        previous = self.before(tick)
        if previous != last_tick and (same_day or tick - last_tick <= last_tick - previous):
            return self.after(tick)
        return tick
