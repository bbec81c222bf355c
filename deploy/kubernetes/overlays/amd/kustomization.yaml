# On nodes with AMD GPUs and AMD's device plugin.
resources: [../../base]
images:
  - { name: misa-route, newTag: rocm }
  - { name: misa-anomaly, newTag: rocm }
  - { name: misa-habitat, newTag: rocm }
  - { name: misa-memory, newTag: rocm }
patches:
  - target: { kind: Deployment, labelSelector: "app.kubernetes.io/name in (route, anomaly, habitat, memory)" }
    path: gpu.yaml
  - target: { kind: Deployment, labelSelector: app.kubernetes.io/component=trainer }
    patch: |
      - { op: replace, path: /spec/template/spec/containers/0/resources/limits/amd.com~1gpu, value: 2 }
