resources: [../template]
labels:
  - pairs: { app.kubernetes.io/name: route }
    includeSelectors: true
transformers: [../naming]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_INGESTION_ADDRESS, value: "ingestion:50051" } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_HABITAT_ADDRESS, value: "habitat:50051" } }
