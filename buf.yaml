version: v2
modules:
  - path: proto
lint:
  use: [STANDARD, COMMENTS]
  ignore:
    - proto/grpc # gRPC chose these names.
  ignore_only:
    RPC_REQUEST_RESPONSE_UNIQUE: # Every service with models has the RPCs of training.proto.
      - proto/misa/v1/anomaly.proto
      - proto/misa/v1/habitat.proto
      - proto/misa/v1/route.proto
breaking:
  use: [FILE]
