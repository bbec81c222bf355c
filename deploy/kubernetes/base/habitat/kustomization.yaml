resources: [../template]
labels:
  - pairs: { app.kubernetes.io/name: habitat }
    includeSelectors: true
transformers: [../naming]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_INGESTION_ADDRESS, value: "ingestion:50051" } }
