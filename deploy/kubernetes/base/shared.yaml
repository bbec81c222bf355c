apiVersion: v1
kind: Namespace
metadata:
  name: misa
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# Models and rasters. Each service mounts only its own directory of it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: misa-data
spec:
  accessModes: [ReadWriteMany]
  resources: { requests: { storage: 100Gi } }
---
# The way in: one address for the gateways that are ready.
apiVersion: v1
kind: Service
metadata:
  name: misa
spec:
  selector: { app.kubernetes.io/name: gateway }
  ports:
    - { name: http, port: 8080 }
    - { name: grpc, port: 50051, appProtocol: kubernetes.io/h2c }
