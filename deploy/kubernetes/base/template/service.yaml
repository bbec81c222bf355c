apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
spec:
  replicas: 2
  template:
    spec:
      automountServiceAccountToken: false
      # Otherwise each Service adds variables such as MISA_PORT, among MISA's own settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: {} }
      containers:
        - name: misa
          image: misa-NAME
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9100 }
          envFrom:
            - configMapRef: { name: misa-settings }
          env:
            # MISA would count the node's cores.
            - name: MISA_THREADS
              valueFrom: { resourceFieldRef: { resource: limits.cpu } }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { cpu: "4", memory: 4Gi }
          # A first start on a GPU may compile kernels for minutes.
          startupProbe: { grpc: { port: 50051 }, periodSeconds: 2, failureThreshold: 300 }
          readinessProbe: { grpc: { port: 50051 }, periodSeconds: 5, timeoutSeconds: 3 }
          livenessProbe: { grpc: { port: 50051 }, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6 }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/misa, subPath: NAME }
            - { name: mesh, mountPath: /etc/misa-secrets, readOnly: true }
            - { name: cache, mountPath: /var/cache/misa }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: data, persistentVolumeClaim: { claimName: misa-data } }
        - { name: mesh, secret: { secretName: misa-mesh, defaultMode: 0440 } }
        - { name: cache, emptyDir: { sizeLimit: 4Gi } }
        - { name: tmp, emptyDir: { sizeLimit: 4Gi } }
---
# Headless, so that DNS lists the pods and gRPC does the balancing. Callers check health themselves,
# and Prometheus should also see the pods that are not ready.
apiVersion: v1
kind: Service
metadata:
  name: NAME
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  ports:
    - { name: grpc, port: 50051, appProtocol: kubernetes.io/h2c }
    - { name: metrics, port: 9100 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: NAME
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: {} }
