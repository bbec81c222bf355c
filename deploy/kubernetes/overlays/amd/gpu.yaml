# The device plugin passes a pod only its own GPUs, so the one that it sees fills any slot.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # A new pod would wait for the GPU that the old one holds.
  strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }
  template:
    spec:
      tolerations:
        - { key: amd.com/gpu, operator: Exists, effect: NoSchedule }
      containers:
        - name: misa
          env:
            # A pod that holds a GPU and cannot use it should fail, and say why.
            - { name: MISA_REQUIRE_GPU, value: "1" }
          resources:
            limits: { amd.com/gpu: 1, memory: 16Gi }
