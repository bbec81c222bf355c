# MISA's pods may do nothing but ask DNS, and what the policies below allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: deny-by-default }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/part-of: misa } }
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
# Prometheus scrapes each process. Each may reach PostgreSQL, and any service that admits it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: mesh }
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [server, trainer] }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: { matchLabels: { app.kubernetes.io/name: prometheus } }
      ports: [{ port: 9100 }]
  egress:
    - ports: [{ port: 5432 }]
    - to:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [server] }
              - { key: app.kubernetes.io/name, operator: NotIn, values: [gateway] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: prometheus }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: prometheus } }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/part-of: misa } }
      ports: [{ port: 9100 }]
---
# The gateway checks each caller itself.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: to-gateway }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: gateway } }
  ingress:
    - ports: [{ port: 8080 }, { port: 50051 }]
---
# Calls go only downwards.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: to-story }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: story, app.kubernetes.io/component: server } }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway] }
              - { key: app.kubernetes.io/component, operator: In, values: [server] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: to-anomaly }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: anomaly, app.kubernetes.io/component: server } }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway, story] }
              - { key: app.kubernetes.io/component, operator: In, values: [server] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: to-memory }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: memory, app.kubernetes.io/component: server } }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway, story] }
              - { key: app.kubernetes.io/component, operator: In, values: [server] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: to-route }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: route, app.kubernetes.io/component: server } }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway, story, anomaly] }
              - { key: app.kubernetes.io/component, operator: In, values: [server] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: to-habitat }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: habitat, app.kubernetes.io/component: server } }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway, story, route] }
              - { key: app.kubernetes.io/component, operator: In, values: [server] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: to-ingestion }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: ingestion, app.kubernetes.io/component: server } }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [server, trainer] }
              - { key: app.kubernetes.io/name, operator: NotIn, values: [ingestion] }
      ports: [{ port: 50051 }]
---
# Movebank, webhooks and a hosted LLM. Users name the webhooks, so private addresses stay closed.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: https }
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [ingestion, anomaly, story] }
      - { key: app.kubernetes.io/component, operator: In, values: [server] }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: { cidr: "2000::/3" }
      ports: [{ port: 443 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: mail }
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [anomaly, story] }
      - { key: app.kubernetes.io/component, operator: In, values: [server] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 465 }, { port: 587 }]
---
# Your own LLM and embedding servers, in any namespace.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: model-servers }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: story } }
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {}
          podSelector: { matchLabels: { app.kubernetes.io/component: model-server } }
