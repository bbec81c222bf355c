"""Invented tracks for the tests of alerts, and ways to follow what they raise."""

import json
import math
from datetime import UTC, datetime

from harness import HEADER, START, fix, wait_for

PER_DAY = 8
TODAY = (datetime.now(UTC) - START).days


def roaming(first_day, last_day, phase=0.0):
    """A resident that is some kilometres on at each fix, but for one rest a day."""

    def at(step):
        turn = step - (step % PER_DAY == 1)
        north, east = math.sin(turn * 0.7 + phase), math.cos(turn * 0.43 + phase)
        return fix(step / PER_DAY, 40 + north / 40, 10 + east / 40)

    return [at(step) for step in range(first_day * PER_DAY, last_day * PER_DAY)]


def still(first_day, last_day, latitude=40.0, longitude=10.0):
    steps = range(first_day * PER_DAY, last_day * PER_DAY)
    return [fix(s / PER_DAY, latitude + s % 3 * 2e-5, longitude) for s in steps]


def migrant(departure, last_day, latitude=-40.0):
    """Lives 40 days in one place, and then goes east over the date line for ten."""
    return [
        fix(day, latitude, (350 + 2 * min(max(day - departure, 0), 10)) % 360 - 180)
        for day in range(departure - 40, last_day + 1)
    ]


def as_csv(**tracks):
    rows = (
        f"{animal},{one['time']},{one['latitude']},{one['longitude']}\n"
        for animal, fixes in tracks.items()
        for one in fixes
    )
    return HEADER + "".join(rows)


def append(mesh, study, animal, fixes):
    mesh.call("/v1/fixes:append", {"study": study, "animal": animal, "fixes": fixes})


def alerts(mesh, study, *flags):
    """The whole history, once everything has been checked, the earliest first."""
    wait_for(lambda: mesh.call("/v1/alerts", study=study)["up_to_date"])
    return mesh.json("alerts", "--all", "--study", study, *flags)["alerts"][::-1]


def summary(alert):
    return alert["anomaly"]["kind"].removeprefix("KIND_"), alert["state"].removeprefix("STATE_")


def morning_list(mesh, study):
    return [alert["id"] for alert in mesh.json("alerts", "--study", study)["alerts"]]


def events(mesh, study):
    """The ids of the study's events so far. One more alert, then deleted, marks their end."""
    alerts(mesh, study)
    append(mesh, study, "last", roaming(0, 20) + still(20, 26))
    found = []
    with mesh.open("/v1/alerts:watch", study=study, after_sequence=0) as stream:
        for event in filter(None, (json.loads(line).get("event") for line in stream)):
            if event["alert"]["animal"] == "last":
                break
            found.append(event["id"])
    mesh.call("/v1/animals:delete", {"study": study, "animal": "last"})
    return found


def add_area(mesh, study, name, south, west, north, east):
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    body = json.dumps({"type": "Polygon", "coordinates": [ring]}).encode()
    mesh.call("/v1/areas:import", body, study=study, name=name)
