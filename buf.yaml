version: v2
modules:
  - path: proto
lint:
  use: [STANDARD, COMMENTS]
  ignore:
    - proto/grpc # gRPC chose these names.
breaking:
  use: [FILE]
