"""Prints one animal's median path: forecast.py STUDY ANIMAL. docs/api.md has the set-up."""

import os
import sys
from pathlib import Path

import grpc
from misa.v1 import route_pb2, route_pb2_grpc


def connect(address: str) -> grpc.Channel:
    if not address.startswith("tls://"):
        return grpc.insecure_channel(address)
    authority = os.environ.get("MISA_TLS_CA")
    trust = grpc.ssl_channel_credentials(Path(authority).read_bytes() if authority else None)
    return grpc.secure_channel(address.removeprefix("tls://"), trust)


def main(study: str, animal: str) -> None:
    token = os.environ.get("MISA_TOKEN")
    metadata = [("authorization", f"Bearer {token}")] if token else []
    with connect(os.environ.get("MISA_ADDRESS", "127.0.0.1:50051")) as channel:
        request = route_pb2.ForecastRouteRequest(study=study, animal=animal, horizon_days=14)
        try:
            route = route_pb2_grpc.RouteServiceStub(channel)
            forecast = route.ForecastRoute(request, metadata=metadata)
        except grpc.RpcError as error:
            sys.exit(error.details())
    for day, point in zip(forecast.days, forecast.median.points, strict=True):
        print(f"{day.time.ToDatetime():%Y-%m-%d} {point.latitude:.3f} {point.longitude:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
