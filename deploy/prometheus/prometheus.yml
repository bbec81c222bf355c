global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: misa
    # The services label their own series. This gives `up` the same label.
    honor_labels: true
    relabel_configs:
      - { source_labels: [__address__], regex: "(.+):\\d+", target_label: service }
    static_configs:
      - targets: ["gateway:9100", "ingestion:9100", "route:9100", "anomaly:9100", "habitat:9100", "memory:9100", "story:9100"]

  # Its GPU. A deployment may have no LLM container, so this job's absence raises no alert.
  - job_name: llm
    static_configs:
      - targets: ["llm:9100"]
