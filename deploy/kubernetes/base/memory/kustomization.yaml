resources: [../template]
labels:
  - pairs: { app.kubernetes.io/name: memory }
    includeSelectors: true
transformers: [../naming]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_INGESTION_ADDRESS, value: "ingestion:50051" } }
      - { op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 8Gi }
