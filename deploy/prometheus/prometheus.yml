global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # Under Compose and Kubernetes alike, a service's name has an address for each replica.
  - job_name: misa
    # The services label their own series. This gives `up` the same label.
    honor_labels: true
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: service }
    dns_sd_configs:
      - names: [gateway, ingestion, route, anomaly, habitat, memory, story]
        type: A
        port: 9100
        refresh_interval: 5s

  # A trainer takes no calls, so it must not pass for a replica of its service.
  - job_name: trainers
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: service }
    metric_relabel_configs:
      - { action: labeldrop, regex: exported_service }
      - { action: drop, source_labels: [__name__], regex: "misa_model_.*|misa_jobs_unfinished" }
    dns_sd_configs:
      - { names: [route-trainer, anomaly-trainer], type: A, port: 9100 }

  # Its GPU. A deployment may have no LLM container, so this job's absence raises no alert.
  - job_name: llm
    static_configs:
      - targets: ["llm:9100"]
