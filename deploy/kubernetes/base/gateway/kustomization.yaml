resources: [../template]
labels:
  - pairs: { app.kubernetes.io/name: gateway }
    includeSelectors: true
transformers: [../naming]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_INGESTION_ADDRESS, value: "ingestion:50051" } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_HABITAT_ADDRESS, value: "habitat:50051" } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_ROUTE_ADDRESS, value: "route:50051" } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_MEMORY_ADDRESS, value: "memory:50051" } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_ANOMALY_ADDRESS, value: "anomaly:50051" } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_STORY_ADDRESS, value: "story:50051" } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_TOKEN_FILE, value: /etc/misa-owner/token } }
  - target: { kind: Deployment }
    path: front-door.yaml
