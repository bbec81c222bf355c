resources: [../template]
labels:
  - pairs: { app.kubernetes.io/name: ingestion }
    includeSelectors: true
transformers: [../naming]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/envFrom/-, value: { secretRef: { name: misa-movebank, optional: true } } }
      - { op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 8Gi }
