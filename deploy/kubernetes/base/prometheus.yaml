# The image of the Compose deployment. It finds every pod by the headless Services' names.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: prometheus
spec:
  strategy: { type: Recreate }
  selector:
    matchLabels: &labels { app.kubernetes.io/name: prometheus, app.kubernetes.io/component: monitoring }
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        fsGroup: 65534
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: prometheus
          image: misa-prometheus
          ports:
            - { name: http, containerPort: 9090 }
          resources:
            requests: { cpu: 100m, memory: 512Mi }
            limits: { cpu: "2", memory: 4Gi }
          readinessProbe: { httpGet: { path: /-/ready, port: http } }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /prometheus }
      volumes:
        - { name: data, persistentVolumeClaim: { claimName: prometheus } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: prometheus
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 20Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: prometheus
spec:
  selector: { app.kubernetes.io/name: prometheus }
  ports:
    - { name: http, port: 9090 }
