resources: [../template]
labels:
  - pairs: { app.kubernetes.io/name: anomaly }
    includeSelectors: true
transformers: [../naming]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_INGESTION_ADDRESS, value: "ingestion:50051" } }
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: MISA_ROUTE_ADDRESS, value: "route:50051" } }
      - { op: add, path: /spec/template/spec/containers/0/envFrom/-, value: { secretRef: { name: misa-mail, optional: true } } }
