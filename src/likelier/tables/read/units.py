"""Numbers with a unit, such as 12 kg, and lengths of time: 1:30:05, 1h 30m, 2 days, PT90M."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

_SPANS = {
    0.001: "ms msec millisecond milliseconds",
    1: "s sec secs second seconds 秒",
    60: "m min mins minute minutes 分 分钟",
    3600: "h hr hrs hour hours 小时",
    86_400: "d day days 天",
    604_800: "w wk wks week weeks",
    2_629_800: "mo month months",
    31_557_600: "y yr yrs year years",
}
SECONDS = {name: span for span, names in _SPANS.items() for name in names.split()}
# Units of columns that hold lengths of time in several forms. They are read in seconds, and differ
# in whether 12:30 has hours, as a spreadsheet takes it, or minutes.
HOURS_FIRST, MINUTES_FIRST = "h:mm", "m:ss"
_AMOUNT = re.compile(r"(\d[\d.,]*)\s*([^\W\d]+)\.?[\s,]*")
_CLOCK = re.compile(r"(\d{1,6}):([0-5]\d(?:\.\d+)?)(?::([0-5]\d(?:\.\d+)?))?\s*([ap]m)?$")
_ISO = re.compile(r"p(\d+[wd])?t?((?:[\d.]+[hms])*)")
_SUFFIX = re.compile(r"[^\w\s]{0,2}\s*\d[\d.,]*\s*((?:[^\W\d]|°)[^\d\s]{0,11})")
_LONGEST = 100  # characters


def likely_units(cells: Iterable[str]) -> list[str]:
    """Units that might make numbers of these cells, the likeliest first."""
    cells = [cell for cell in cells if len(cell) <= _LONGEST]
    suffixes = Counter(match[1] for cell in cells if (match := _SUFFIX.fullmatch(cell)))
    units = [suffix for suffix, _ in suffixes.most_common(1)]
    clocks = [match for cell in cells if (match := _CLOCK.search(cell))]
    short = [match for match in clocks if not match[3]]
    minutes = any(int(m[1]) > 23 or "." in m[2] for m in short) or 0 < len(short) < len(clocks)
    if clocks or any(_AMOUNT.search(cell) for cell in cells[:20]):
        units.append(MINUTES_FIRST if minutes else HOURS_FIRST)
    return units


def in_unit(cell: str, unit: str, number: Callable[[str], float | None]) -> float | None:
    """How many of `unit` a cell holds, or None. `number` reads a bare number."""
    cell, unit = cell.casefold(), unit.casefold()
    if (amount := number(cell.removesuffix(unit).strip())) is not None:
        return amount
    if len(cell) > _LONGEST or not (unit in SECONDS or ":" in unit):
        return None
    seconds = _seconds(cell, unit, number)
    return None if seconds is None else seconds / SECONDS.get(unit, 1)


def _seconds(cell: str, unit: str, number: Callable[[str], float | None]) -> float | None:
    if iso := _ISO.fullmatch(cell):
        cell = "".join(iso.groups(""))
    sign, cell = -1 if cell.startswith("-") else 1, cell.removeprefix("-")
    total, at = 0.0, 0
    while match := _AMOUNT.match(cell, at):
        if match[2] not in SECONDS or (amount := number(match[1])) is None:
            return None
        total, at = total + amount * SECONDS[match[2]], match.end()
    if not (clock := _CLOCK.match(cell[at:].removeprefix("+"))):
        return sign * total if at == len(cell) > 0 else None
    first, second, third = (float(part or 0) for part in clock.groups()[:3])
    if clock[4]:
        first = first % 12 + 12 * (clock[4] == "pm")
    elif not clock[3] and unit == MINUTES_FIRST:
        first, second, third = 0, first, second
    # Python writes an hour ago as "-1 day, 23:00:00": the sign is the days' alone.
    return sign * total + (1 if at else sign) * (3600 * first + 60 * second + third)
