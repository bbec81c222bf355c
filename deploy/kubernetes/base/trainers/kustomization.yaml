# A trainer is its service's image and directory in another role, under a name that nobody calls.
resources: [../route, ../anomaly]
nameSuffix: -trainer
labels:
  - pairs: { app.kubernetes.io/component: trainer }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    path: trainer.yaml
  - target: { kind: PodDisruptionBudget } # A job outlives its trainer.
    patch: |
      { $patch: delete, kind: PodDisruptionBudget, metadata: { name: any } }
