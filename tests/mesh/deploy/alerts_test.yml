# For `promtool test rules`. Each rule has a case that fires it, and a near miss that must not.
rule_files: [../../../deploy/prometheus/alerts.yml]

tests:
  - name: a service that is away or never gets ready, but not one that restarts or has a replica left
    interval: 1m
    input_series:
      - { series: 'misa_serving{job="trainers", service="route-trainer"}', values: "1x5" }
      - { series: 'misa_serving{job="misa", service="gateway"}', values: "1 1 1 1 0 0" }
      - { series: 'misa_serving{job="misa", service="ingestion"}', values: "0x5" }
      - { series: 'misa_serving{job="misa", service="story", instance="a"}', values: "0x5" }
      - { series: 'misa_serving{job="misa", service="story", instance="b"}', values: "1x5" }
      - { series: 'misa_serving{job="misa", service="anomaly"}', values: "1x5" }
      - { series: 'misa_serving{job="misa", service="habitat"}', values: "1x5" }
      - { series: 'misa_serving{job="misa", service="memory"}', values: "1x5" }
    alert_rule_test:
      - alertname: MisaServiceDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: { service: route, severity: critical }
            exp_annotations: { summary: "route is not serving. Read `docker compose logs route`." }
          - exp_labels: { service: ingestion, severity: critical }
            exp_annotations: { summary: "ingestion is not serving. Read `docker compose logs ingestion`." }

  - name: a replica that has left DNS or never answers, but not the extra one of an update
    interval: 1m
    input_series:
      - { series: 'misa_serving{job="misa", service="route", instance="a"}', values: "1x30" }
      - { series: 'misa_serving{job="misa", service="route", instance="b"}', values: "1x20 stale" }
      - { series: 'misa_serving{job="misa", service="story", instance="a"}', values: "1x30" }
      - { series: 'up{job="misa", service="story", instance="a"}', values: "1x30" }
      - { series: 'up{job="misa", service="story", instance="b"}', values: "0x30" }
      - { series: 'misa_serving{job="misa", service="memory", instance="a"}', values: "1x30" }
      - { series: 'misa_serving{job="misa", service="memory", instance="b"}', values: "_x15 1 1 stale" }
    alert_rule_test:
      - alertname: MisaReplicaDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: { service: route, severity: warning }
            exp_annotations: { summary: "route has lost a replica, and serves with 1." }
          - exp_labels: { service: story, severity: warning }
            exp_annotations: { summary: "story has lost a replica, and serves with 1." }

  - name: a trainer that has left DNS, but not one that was replaced
    interval: 1m
    input_series:
      - { series: 'up{job="trainers", service="route-trainer", instance="a"}', values: "1x5 stale" }
      - { series: 'misa_serving{job="trainers", service="route-trainer", instance="a"}', values: "1x5 stale" }
      - { series: 'up{job="trainers", service="anomaly-trainer", instance="b"}', values: "1x5 stale" }
      - { series: 'misa_serving{job="trainers", service="anomaly-trainer", instance="c"}', values: "_x7 1x10" }
    alert_rule_test:
      - alertname: MisaTrainerDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: { service: route-trainer, severity: warning }
            exp_annotations: { summary: "route-trainer is down, so jobs for several devices may wait or be refused." }

  - name: the server's faults, but not the callers'
    interval: 1m
    input_series:
      - { series: 'misa_calls_total{service="route", code="OK"}', values: "0+90x15" }
      - { series: 'misa_calls_total{service="route", code="INTERNAL"}', values: "0+10x15" }
      - { series: 'misa_calls_total{service="gateway", code="NOT_FOUND"}', values: "0+50x15" }
    alert_rule_test:
      - alertname: MisaCallsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: { service: route, severity: warning }
            exp_annotations: { summary: "route fails 10% of its calls." }

  - name: a fallback
    interval: 1m
    input_series:
      - { series: 'misa_device_fallback{service="route", cause="check_failed"}', values: "1x5" }
      - { series: 'misa_device_fallback{service="route", cause="no_gpu"}', values: "0x5" }
    alert_rule_test:
      - alertname: MisaCpuFallback
        eval_time: 5m
        exp_alerts:
          - exp_labels: { service: route, cause: check_failed, severity: warning }
            exp_annotations: { summary: "route has fallen back to the CPU (check_failed). `misa doctor` gives the fix." }

  - name: heat, once for a shared board, and by the sensor's own limit
    interval: 1m
    input_series:
      - { series: 'misa_gpu_temperature_celsius{service="route", pci_address="a", sensor="mem"}', values: "91x10" }
      - { series: 'misa_gpu_temperature_celsius{service="other", pci_address="a", sensor="mem"}', values: "91x10" }
      - { series: 'misa_gpu_temperature_limit_celsius{service="route", pci_address="a", sensor="mem"}', values: "94x10" }
      - { series: 'misa_gpu_temperature_limit_celsius{service="other", pci_address="a", sensor="mem"}', values: "94x10" }
      - { series: 'misa_gpu_temperature_celsius{pci_address="b", sensor="junction"}', values: "99x10" }
      - { series: 'misa_gpu_temperature_limit_celsius{pci_address="b", sensor="junction"}', values: "110x10" }
      - { series: 'misa_gpu_temperature_celsius{pci_address="c", sensor="edge"}', values: "97x10" }
    alert_rule_test:
      - alertname: MisaGpuHot
        eval_time: 10m
        exp_alerts:
          - exp_labels: { pci_address: a, sensor: mem, severity: critical }
            exp_annotations: { summary: "The mem sensor of the GPU at a reads 91 °C." }
          - exp_labels: { pci_address: c, sensor: edge, severity: critical }
            exp_annotations: { summary: "The edge sensor of the GPU at c reads 97 °C." }

  - name: full memory, but not an APU's carve-out
    interval: 1m
    input_series:
      - { series: 'misa_gpu_memory_used_bytes{pci_address="a", partition="0", pool="vram"}', values: "9800000000x15" }
      - { series: 'misa_gpu_memory_size_bytes{pci_address="a", partition="0", pool="vram"}', values: "10000000000x15" }
      - { series: 'misa_gpu_memory_used_bytes{pci_address="b", partition="0", pool="vram"}', values: "99x15" }
      - { series: 'misa_gpu_memory_size_bytes{pci_address="b", partition="0", pool="vram"}', values: "100x15" }
    alert_rule_test:
      - alertname: MisaGpuMemoryFull
        eval_time: 15m
        exp_alerts:
          - exp_labels: { pci_address: a, pool: vram, severity: warning }
            exp_annotations: { summary: "The vram of the GPU at a is 98% full." }

  - name: running out of memory, until it has been quiet for a while
    interval: 1m
    input_series:
      - { series: 'misa_device_out_of_memory_total{service="route"}', values: "0 0 2x20" }
    alert_rule_test:
      - alertname: MisaBatchesShrinking
        eval_time: 5m
        exp_alerts:
          - exp_labels: { service: route, severity: warning }
            exp_annotations: { summary: "route ran out of GPU memory, and works in smaller batches." }
      - { alertname: MisaBatchesShrinking, eval_time: 20m, exp_alerts: [] }

  - name: a GPU that fails batches, until it has been quiet for a while
    interval: 1m
    input_series:
      - { series: 'misa_automaton_gpu_failures_total{service="memory"}', values: "0 0 1x20" }
    alert_rule_test:
      - alertname: MisaGpuFailing
        eval_time: 5m
        exp_alerts:
          - exp_labels: { service: memory, severity: warning }
            exp_annotations:
              summary: "The GPU of memory has failed a batch, and the CPU took over. Read `docker compose logs memory`."
      - { alertname: MisaGpuFailing, eval_time: 20m, exp_alerts: [] }

  - name: the memories of all studies together near the limit
    interval: 1m
    input_series:
      - { series: 'misa_memory_vectors{service="memory", study_id="a"}', values: "50x20" }
      - { series: 'misa_memory_vectors{service="memory", study_id="b"}', values: "39x9 45x10" }
      - { series: 'misa_memory_vector_limit{service="memory"}', values: "100x20" }
    alert_rule_test:
      - { alertname: MisaMemoriesNearLimit, eval_time: 9m, exp_alerts: [] }
      - alertname: MisaMemoriesNearLimit
        eval_time: 20m
        exp_alerts:
          - exp_labels: { service: memory, severity: warning }
            exp_annotations:
              summary: "memory holds 95% of the vectors that it may. Forget some, or raise MISA_MAX_MEMORIES."

  - name: a model server that fails every request, beside one that fails some
    interval: 1m
    input_series:
      - { series: 'misa_model_server_requests_total{server="llm", code="none"}', values: "0+3x10 30x30" }
      - { series: 'misa_model_server_requests_total{server="embedding", code="500"}', values: "0+1x40" }
      - { series: 'misa_model_server_requests_total{server="embedding", code="200"}', values: "0+9x40" }
    alert_rule_test:
      - alertname: MisaModelServerFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: { server: llm, severity: warning }
            exp_annotations:
              summary: "Every recent request to the llm server has failed. Read `docker compose logs story llm`."
      - { alertname: MisaModelServerFailing, eval_time: 30m, exp_alerts: [] }

  - name: a briefing that fails briefly, and one that goes on failing
    interval: 1m
    input_series:
      - { series: 'misa_briefing_mails_total{outcome="failed"}', values: "0 6x58 7+0.2x60" }
    alert_rule_test:
      - { alertname: MisaBriefingUndelivered, eval_time: 40m, exp_alerts: [] }
      - alertname: MisaBriefingUndelivered
        eval_time: 110m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: "A briefing has waited half an hour to be mailed. `misa briefing schedules` says why."
