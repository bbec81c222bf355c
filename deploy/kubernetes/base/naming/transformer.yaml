# Copies a service's label into its objects' names, its image, and its part of the shared volume.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: naming
replacements:
  - source:
      kind: Deployment
      fieldPath: metadata.labels.[app.kubernetes.io/name]
    targets:
      - select: { name: NAME }
        fieldPaths: [metadata.name]
      - select: { kind: Deployment }
        fieldPaths: ["spec.template.spec.containers.[name=misa].volumeMounts.[name=data].subPath"]
      - select: { kind: Deployment }
        fieldPaths: ["spec.template.spec.containers.[name=misa].image"]
        options: { delimiter: "-", index: 1 }
