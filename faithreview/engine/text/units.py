"""Units of measure and currencies, and how they convert."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Unit:
    #: What is measured. Only units of one dimension convert into each other.
    dimension: str
    size: float = 1


COUNT = Unit("count")
PERCENT = Unit("percent")
#: A year, a day of the month or a time of day: it names a moment, so it cannot be rounded or added.
DATE = Unit("date")

_DAY = 86_400
_SPELLINGS: dict[str, dict[str, float]] = {
    "percent": {"%|percent|per cent|pc|pct": 1},
    "points": {"percentage point|pp": 1, "basis point|bp": 0.01},
    "time": {
        "ms|millisecond": 0.001,
        "second|sec": 1,
        "minute|min": 60,
        "hour|hr|h": 3600,
        "day|night|business day|working day": _DAY,
        "week|wk": 7 * _DAY,
        "fortnight": 14 * _DAY,
        "month": 30.4375 * _DAY,
        "year|yr": 365.25 * _DAY,
        "decade": 3652.5 * _DAY,
        "century|centuries": 36_525 * _DAY,
    },
    "length": {
        "nm|nanometre|nanometer": 1e-9,
        "mm|millimetre|millimeter": 0.001,
        "cm|centimetre|centimeter": 0.01,
        "metre|meter": 1,
        "km|kilometre|kilometer": 1000,
        "inch|inches": 0.0254,
        "ft|foot|feet": 0.3048,
        "yard|yd": 0.9144,
        "mile": 1609.344,
    },
    "mass": {
        "mcg|µg|μg|microgram": 1e-6,
        "mg|milligram": 0.001,
        "g|gram": 1,
        "kg|kilo|kilogram": 1000,
        "tonne|ton|metric ton": 1e6,
        "oz|ounce": 28.3495,
        "lb": 453.592,
    },
    "volume": {"ml|millilitre|milliliter": 0.001, "litre|liter": 1, "gallon": 3.785},
    "area": {"square metre|square meter": 1, "square foot|square feet|sq ft": 0.0929}
    | {"acre": 4046.86, "hectare": 1e4, "square mile": 2.59e6, "square kilometre": 1e6},
    "speed": {"km/h|kph": 1, "mph": 1.609344},
    "data": {"kb|kilobyte": 1e3, "mb|megabyte": 1e6, "gb|gigabyte": 1e9, "tb|terabyte": 1e12},
    "bandwidth": {"kbps": 1e3, "mbps": 1e6, "gbps": 1e9},
    "power": {"watt": 1, "kw|kilowatt": 1e3, "mw|megawatt": 1e6, "gw|gigawatt": 1e9},
    "energy": {"kwh": 1, "mwh": 1e3, "gwh": 1e6},
    "celsius": {"°c|degrees celsius|celsius": 1},
    "fahrenheit": {"°f|degrees fahrenheit|fahrenheit": 1},
    "dollars": {"$|usd|dollar": 1, "cent": 0.01},
    "pounds": {"£|gbp|pound": 1, "p|pence": 0.01},
    "euros": {"€|eur|euro": 1},
    "yen": {"¥|jpy|yen": 1},
    "rupees": {"₹|inr|rupee": 1},
}
UNITS = {
    spelling: Unit(dimension, size)
    for dimension, sizes in _SPELLINGS.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split("|")
}


def unit_named(spelling: str) -> Unit:
    name = " ".join(spelling.casefold().replace("-", " ").split())
    return UNITS.get(name) or UNITS.get(name.removesuffix("s"), COUNT)
