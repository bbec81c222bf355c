apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
spec:
  template:
    spec:
      containers:
        - name: misa
          ports:
            - { name: http, containerPort: 8080 }
          # Its callers come through kube-proxy, which takes a moment to learn that a pod is leaving.
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          volumeMounts:
            - { name: owner, mountPath: /etc/misa-owner, readOnly: true }
      volumes:
        - { name: owner, secret: { secretName: misa-owner, defaultMode: 0440 } }
