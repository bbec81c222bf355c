apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  replicas: 1
  template:
    spec:
      containers:
        - name: misa
          env:
            - { name: MISA_ROLE, value: trainer }
            - { name: MISA_HABITAT_ADDRESS, $patch: delete }
            - { name: MISA_ROUTE_ADDRESS, $patch: delete }
          envFrom:
            - configMapRef: { name: misa-settings }
          resources:
            limits: { cpu: "8", memory: 16Gi }
          volumeMounts:
            - { name: shm, mountPath: /dev/shm }
      volumes:
        - { name: shm, emptyDir: { medium: Memory, sizeLimit: 1Gi } }
