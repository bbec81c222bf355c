resources: [transformer.yaml]
