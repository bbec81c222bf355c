# With no GPU.
resources: [../../base]
images:
  - { name: misa-route, newTag: cpu }
  - { name: misa-anomaly, newTag: cpu }
  - { name: misa-habitat, newTag: cpu }
  - { name: misa-memory, newTag: cpu }
