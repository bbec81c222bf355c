"""What the public gets, and what it cannot learn or cause."""

import json
import re

import pytest
from animals import TODAY, as_csv, migrant
from doors import GrpcDoor, HttpDoor, methods, option
from harness import fix, tracks_csv
from server import OWNER, grant

PUBLIC_VIEW = OWNER | {"misa-precision": "public"}
SMALL = tracks_csv(animals=2, days=5)
STUDY = "godwits"


@pytest.fixture
def published(server, name):
    return server.add_study(name, SMALL, published=True)["name"]


def count(server, outcome):
    found = re.search(
        rf'misa_public_calls_total{{outcome="{outcome}".* (\d+)', server.do("/metrics")
    )
    return int(found[1]) if found else 0


def test_the_public_gets_the_public_view_whatever_it_asks_for(server, door, published):
    def export(headers):
        return door.call("Ingestion.ExportFixes", {"study": published}, headers)

    asking = {"misa-precision": "precise", "misa-as-of-time": "2999-01-01T00:00:00Z"}
    assert export(asking) == export({}) == export(PUBLIC_VIEW)
    assert export({}).body not in (b"", export(OWNER).body)


def test_a_list_of_studies_tells_of_no_other(start_server):
    server = start_server("--services", "ingestion")
    for name in "abcde":
        server.add_study(name, SMALL, published=name in "bd")
    member = server.token(grant("viewer", "c"))

    def listed(headers, **query):
        page = server.call("/v1/studies", None, headers, **query)
        precise = [(study["name"], study["revision"] > 0) for study in page["studies"]]
        return precise, page["next_page_token"]

    assert listed(member) == ([("b", False), ("c", True), ("d", False)], "")
    first, token = listed({}, page_size=1)
    assert (first, listed({}, page_size=1, page_token=token)) == (
        [("b", False)],
        ([("d", False)], ""),
    )


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("/v1/studies:update", {"public_grid_degrees": 5}),
        ("/v1/studies:update", {"public_delay_days": TODAY - 2}),
        ("/v1/studies:setHiddenFromPublic", {"animal": "a0", "hidden": True}),
        (
            "/v1/fixes:hide",
            {"animal": "a0", "start_time": fix(1)["time"], "end_time": fix(2)["time"]},
        ),
        ("/v1/animals:delete", {"animal": "a0"}),
    ],
)
def test_a_reply_is_cached_until_the_view_changes(server, published, path, change):
    def export(headers=None):
        return server.call("/v1/fixes:export", None, headers, study=published)

    before, hits = export(), count(server, "hit")
    assert (export(), count(server, "hit")) == (before, hits + 1)
    server.do(path, {"study": published, **change})
    assert before != export() == export(PUBLIC_VIEW)


def test_the_cache_does_not_outlast_unpublishing_nor_tell_of_a_live_fix(server, published):
    server.call("/v1/animals", study=published)
    server.do("/v1/fixes:append", {"study": published, "animal": "a0", "fixes": [fix(TODAY)]})
    hits = count(server, "hit")
    server.call("/v1/animals", study=published)
    assert count(server, "hit") == hits + 1
    server.update(published, published=False)
    assert server.refusal("/v1/animals", study=published) == (404, "STUDY_NOT_FOUND")


def test_the_cache_does_not_outlast_a_cards_withdrawal(server, name):
    server.add_study(name, as_csv(a=migrant(364, 450)), published=True)
    card = {"study": name, "card": publish_card(server, name, "a")}
    assert server.call("/v1/cards:get", **card)
    server.do("/v1/cards:unpublish", card)
    assert server.refusal("/v1/cards:get", **card)[0] == 404


def test_the_public_is_limited_by_address_and_members_are_not(start_server):
    server = start_server(
        *("--services", "ingestion"),
        MISA_PUBLIC_CALLS_PER_SECOND="1",
        MISA_TRUSTED_PROXIES="127.0.0.1",
    )
    server.add_study("s", SMALL, published=True)
    one, other = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in (1, 2))
    replies = (server.open("/v1/studies:get", None, one, study="missing") for _ in range(1000))
    refused = next(reply for reply in replies if reply.status != 404)
    assert (refused.status, json.load(refused)["error"]["reason"]) == (429, "RATE_LIMITED")
    assert refused.headers["Retry-After"]
    assert server.call("/v1/animals", None, other, study="s")
    assert server.call("/v1/animals", None, one | server.token(grant("viewer", "s")), study="s")


def test_the_public_cannot_send_a_large_request(door, published):
    request = {"study": published, "history": [fix(day) for day in range(700)]}
    assert door.call("Route.ForecastRoute", request, {}).reason == "BODY_TOO_LARGE"


def publish_card(server, study, animal):
    request = {"study": study, "animal": animal, "use_template": True}
    card = server.call("/v1/cards:write", request, PUBLIC_VIEW)["card"]
    server.do("/v1/cards:publish", {"study": study, "card": card["id"], "version": card["version"]})
    return card["id"]


def add_secrets(server):
    """A study with a hidden animal, a hidden nest, and fixes that are too recent to show."""
    recent = [fix(TODAY - 3 + day, -40, -170) for day in range(3)]
    tracks = {
        "shown": migrant(364, 450) + recent,
        "peer": migrant(367, 450, -42) + [fix(day, -43, -170) for day in range(451, 455)],
        "hidden": migrant(360, 450, -41),
    }
    server.add_study(STUDY, as_csv(**tracks), published=True)
    ring = [[-170.3, -43.3], [-169.7, -43.3], [-169.7, -42.7], [-170.3, -42.7], [-170.3, -43.3]]
    nest = json.dumps({"type": "Polygon", "coordinates": [ring]}).encode()
    server.do("/v1/areas:import", nest, study=STUDY, name="nest")
    server.hide(STUDY, area="nest")
    server.hide(STUDY, animal="hidden")


def change_secrets(server):
    """Adds and takes away fixes of each kind that the public must not see."""
    for animal, fixes in {
        "shown": [fix(TODAY - 2.5, -39, -171), fix(TODAY, -38, -172)],
        "peer": [fix(452.5, -43.1, -170.1), fix(456, -42.9, -169.9)],
        "hidden": migrant(732, 800, -41),
        "just tagged": [fix(TODAY - 1, -40, 175)],
    }.items():
        request = {"study": STUDY, "animal": animal, "fixes": fixes}
        assert server.do("/v1/fixes:append", request)["stored_count"] == len(fixes)
    for animal, day in {"shown": TODAY - 3, "peer": 453, "hidden": 365}.items():
        period = {"start_time": fix(day)["time"], "end_time": fix(day)["time"]}
        assert server.do("/v1/fixes:hide", {"study": STUDY, "animal": animal, **period})[
            "hidden_count"
        ]


def public_replies(server, card):
    """What each RPC that is open to the public says of the study, and of each animal."""
    replies = {}
    for door in (GrpcDoor(server), HttpDoor(server)):
        for name in filter(lambda name: option(name, "open_to_public"), methods()):
            fields = methods()[name].input_type.fields_by_name
            for animal in ("shown", "peer", "hidden", "just tagged", ""):
                values = {"study": STUDY, "card": card, "include_paths": True}
                values |= {"animal": animal, "animals": [animal]} if animal else {}
                request = {
                    k: v for k, v in values.items() if k in fields and not fields[k].enum_type
                }
                replies[name, animal, type(door).__name__] = door.call(name, request, {})
            assert replies[name, "shown", type(door).__name__].reason == "OK", name
        door.close()
    return replies


def test_changing_a_hidden_or_too_recent_fix_changes_no_public_reply(start_server):
    server = start_server(MISA_PUBLIC_CACHE_SECONDS="0", MISA_PUBLIC_CALLS_PER_SECOND="100000")
    add_secrets(server)
    card = publish_card(server, STUDY, "shown")
    before = public_replies(server, card)

    change_secrets(server)
    assert public_replies(server, card) == before
    # The services have caches too, which could hide a difference.
    server.stop()
    server.start("--no-demo")
    assert public_replies(server, card) == before
    assert count(server, "hit") == 0

    # The comparison can fail: a fix that the public does see changes all that is made from fixes.
    visible = {
        "study": STUDY,
        "animal": "shown",
        "fixes": [fix(370.5, -39.5, -177), fix(451, -39, -170)],
    }
    server.do("/v1/fixes:append", visible)
    after = public_replies(server, card)
    unchanged = {name for name, *_ in before} - {k[0] for k in before if before[k] != after[k]}
    assert unchanged <= {"Access.GetCaller", "Story.GetCard", "Story.ListCards"}
