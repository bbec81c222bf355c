# What every service has. Each one labels a copy, and ../naming then puts its name in place of NAME.
resources: [service.yaml]
labels:
  - pairs: { app.kubernetes.io/component: server }
    includeSelectors: true
