"""What the public gets, and what it cannot learn or cause."""

import json
import queue

import grpc
import pytest
from animals import TODAY, as_csv, migrant
from doors import GrpcDoor
from harness import fix, tracks_csv, wait_for
from server import OWNER, PUBLIC_VIEW, grant

SMALL = tracks_csv(animals=2, days=5)
TRACKS = "Ingestion.ReadTracks"


@pytest.fixture
def published(server, name):
    return server.add_study(name, SMALL, published=True)["name"]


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

    before, hits = export(), server.cache_hits()
    assert (export(), server.cache_hits()) == (before, hits + 1)
    server.do(path, {"study": published, **change})
    assert before != export() == export(PUBLIC_VIEW)


def test_the_cache_does_not_outlast_unpublishing_nor_tell_of_a_live_fix(server, published):
    server.call("/v1/animals", study=published)
    server.do("/v1/fixes:append", {"study": published, "animal": "a0", "fixes": [fix(TODAY)]})
    hits = server.cache_hits()
    server.call("/v1/animals", study=published)
    assert server.cache_hits() == hits + 1
    server.update(published, published=False)
    assert server.refusal("/v1/animals", study=published) == (404, "STUDY_NOT_FOUND")


def test_the_cache_does_not_outlast_a_cards_withdrawal(server, name):
    server.add_study(name, as_csv(a=migrant(364, 450)), published=True)
    card = {"study": name, "card": server.publish_card(name, "a")}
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

    # What a client itself says comes before what the proxy adds, and does not count.
    door = GrpcDoor(server)
    claims = (
        [("x-forwarded-for", f"10.0.0.{n}"), ("x-forwarded-for", "192.0.2.1")] for n in range(99)
    )
    assert any(door.call("Access.GetCaller", {}, c).reason == "RATE_LIMITED" for c in claims)
    door.close()
    assert server.call("/v1/animals", None, one | server.token(grant("viewer", "s")), study="s")


def test_the_public_cannot_send_a_large_request(door, published):
    request = {"study": published, "history": [fix(day) for day in range(700)]}
    assert door.call("Route.ForecastRoute", request, {}).reason == "BODY_TOO_LARGE"


def test_a_public_client_that_stalls_loses_its_places(start_server):
    server = start_server("--services", "ingestion", MISA_PUBLIC_CALL_SECONDS="1")
    door, requests = GrpcDoor(server), queue.SimpleQueue()
    headers = [{}] * 16 + [OWNER]
    *public, member = (door.start(TRACKS, iter(requests.get, None), one) for one in headers)
    assert {call.code() for call in public} == {grpc.StatusCode.CANCELLED}
    wait_for(lambda: server.http("/v1/studies")[0] == 200)
    assert member.is_active()
    for _ in headers:
        requests.put(None)
    door.close()


def test_unpublishing_cuts_off_a_download_and_leaves_a_members_alone(server, name):
    server.add_study(name, tracks_csv(animals=8, days=500, per_day=48), published=True)
    small_window = [("grpc.http2.bdp_probe", 0), ("grpc.use_local_subchannel_pool", 1)]
    doors = [GrpcDoor(server, *small_window) for _ in range(3)]
    *outsiders, member = downloads = [
        door.start("Ingestion.ExportFixes", [{"study": name}], headers)
        for door, headers in zip(doors, ({}, server.stranger(), OWNER), strict=True)
    ]
    assert all(next(download) for download in downloads)
    server.update(name, published=False)
    for download in outsiders:
        with pytest.raises(grpc.RpcError, match="was changed"):
            list(download)
    assert list(member)
    for door in doors:
        door.close()
