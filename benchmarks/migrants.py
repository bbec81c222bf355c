"""Makes the tracks of invented migrants as CSV, at millions of rows a second."""

import functools

import numpy as np
import numpy.typing as npt

HEADER = b"individual-local-identifier,timestamp,location-lat,location-long\n"
START = np.datetime64("2020-01-01T00:00:00")

Columns = npt.NDArray[np.uint8]


def animal_name(number: int) -> str:
    return f"bird-{number:03}"


def as_columns(texts: list[str]) -> Columns:
    """A row of bytes for each text. They are all as long."""
    return np.frombuffer("".join(texts).encode(), np.uint8).reshape(len(texts), -1)


@functools.cache
def time_columns(count: int, hours_apart: int) -> Columns:
    times = START + np.arange(count) * np.timedelta64(hours_apart, "h")
    return as_columns([f",{time}Z" for time in times])


@functools.cache
def digit_tables() -> tuple[Columns, Columns]:
    whole_and_first = [f",{number // 100:02}.{number % 100:02}" for number in range(10_000)]
    return as_columns(whole_and_first), as_columns([f"{number:04}" for number in range(10_000)])


def degree_columns(degrees: npt.NDArray[np.float64]) -> Columns:
    """To six decimals, from 0 to 99."""
    high, low = np.divmod((degrees * 1e6).astype(np.int64), 10_000)
    return np.hstack([digit_tables()[0][high], digit_tables()[1][low]])


def migrants_csv(seed: int, animal_count: int, fixes_each: int, hours_apart: int) -> bytes:
    """Birds that summer in Europe and winter in Africa, each with its own sites and dates."""
    random = np.random.default_rng(seed)
    days = np.arange(fixes_each) * hours_apart / 24
    parts = [HEADER]
    for animal in range(animal_count):
        year = 2 * np.pi * (days + random.normal(0, 8)) / 365.25
        northness = 0.5 - np.tanh(5 * np.cos(year)) / 2
        wander = random.normal(0, 0.004, (2, fixes_each)).cumsum(axis=1)
        latitudes = random.uniform(12, 16) + 36 * northness + wander[0]
        longitudes = random.uniform(28, 32) - 14 * northness + wander[1]
        columns = [
            as_columns([animal_name(animal)]).repeat(fixes_each, axis=0),
            time_columns(fixes_each, hours_apart),
            degree_columns(latitudes.clip(0, 89)),
            degree_columns(longitudes.clip(0, 89)),
            as_columns(["\n"]).repeat(fixes_each, axis=0),
        ]
        parts.append(np.hstack(columns).tobytes())
    return b"".join(parts)
