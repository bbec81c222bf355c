import pytest
from doors import GrpcDoor, HttpDoor
from server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared. Its public calls are cached for an hour, so that a stale reply would show."""
    server = Server(
        tmp_path_factory.mktemp("server"),
        MISA_PUBLIC_CALLS_PER_SECOND="100000",
        MISA_PUBLIC_CACHE_SECONDS="3600",
    )
    yield server
    assert server.stop() == 0
    assert "Restarting" not in server.output()


@pytest.fixture
def start_server(tmp_path):
    servers = []

    def start(*arguments, **environment):
        servers.append(Server(tmp_path, *arguments, **environment))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(params=[GrpcDoor, HttpDoor], ids=["grpc", "http"])
def door(request, server):
    door = request.param(server)
    yield door
    door.close()


@pytest.fixture
def grpc_door(server):
    door = GrpcDoor(server)
    yield door
    door.close()
