apiVersion: 1

providers:
  - name: misa
    folder: MISA
    type: file
    options: { path: /etc/grafana/dashboards }
