# Services may share a board, so the GPU rules group by its address and fire once for it.
# Each replica reports the same gauges of its database, so those are never summed over instances.
groups:
  - name: misa
    rules:
      # DNS forgets a container that has stopped, so it has no `up` that could be 0.
      - record: service:misa_serving:sum
        expr: |
          sum by (service) (misa_serving{job="misa"})
            or absent(misa_serving{service="gateway"}) * 0
            or absent(misa_serving{service="ingestion"}) * 0
            or absent(misa_serving{service="route"}) * 0
            or absent(misa_serving{service="anomaly"}) * 0
            or absent(misa_serving{service="habitat"}) * 0
            or absent(misa_serving{service="memory"}) * 0
            or absent(misa_serving{service="story"}) * 0

      - alert: MisaServiceDown
        expr: service:misa_serving:sum == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.service }} is not serving. Read `docker compose logs {{ $labels.service }}`."

      # Fewer replicas serve than DNS lists, or than did for most of the last six hours.
      - alert: MisaReplicaDown
        expr: |
          0 < service:misa_serving:sum < count by (service) (up{job="misa"})
            or 0 < service:misa_serving:sum < quantile_over_time(0.5, service:misa_serving:sum[6h])
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.service }} has lost a replica, and serves with {{ $value }}."

      # A deployment may have no trainer, so only one that has been there is missed.
      - alert: MisaTrainerDown
        expr: |
          max by (service) (max_over_time(up{job="trainers"}[6h]))
            unless max by (service) (misa_serving{job="trainers"}) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.service }} is down, so jobs for several devices may wait or be refused."

      # A caller's own mistakes do not count.
      - alert: MisaCallsFailing
        expr: |
          sum by (service) (rate(misa_calls_total{code=~"INTERNAL|UNKNOWN|DATA_LOSS|UNAVAILABLE|DEADLINE_EXCEEDED|RESOURCE_EXHAUSTED"}[5m]))
            / sum by (service) (rate(misa_calls_total[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.service }} fails {{ $value | humanizePercentage }} of its calls."

      - alert: MisaCpuFallback
        expr: max by (service, cause) (misa_device_fallback) == 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.service }} has fallen back to the CPU ({{ $labels.cause }}). `misa doctor` gives the fix."

      # Within 5 degrees of the sensor's own limit, or above 95 where it states none.
      - alert: MisaGpuHot
        expr: |
          max by (pci_address, sensor) (
            misa_gpu_temperature_celsius > misa_gpu_temperature_limit_celsius - 5
            or misa_gpu_temperature_celsius > 95 unless misa_gpu_temperature_limit_celsius)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "The {{ $labels.sensor }} sensor of the GPU at {{ $labels.pci_address }} reads {{ $value }} °C."

      # An APU's VRAM is a carve-out of up to 2 GiB that is often full, and its GTT is what counts.
      - alert: MisaGpuMemoryFull
        expr: |
          max by (pci_address, pool) (
            misa_gpu_memory_used_bytes / misa_gpu_memory_size_bytes
            unless misa_gpu_memory_size_bytes <= 2 ^ 31
          ) > 0.95
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.pool }} of the GPU at {{ $labels.pci_address }} is {{ $value | humanizePercentage }} full."

      - alert: MisaBatchesShrinking
        expr: sum by (service) (increase(misa_device_out_of_memory_total[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.service }} ran out of GPU memory, and works in smaller batches."

      # The callers notice nothing, since the CPU gives the same results.
      - alert: MisaGpuFailing
        expr: sum by (service) (increase(misa_automaton_gpu_failures_total[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "The GPU of {{ $labels.service }} has failed a batch, and the CPU took over. Read `docker compose logs {{ $labels.service }}`."

      - alert: MisaMemoriesNearLimit
        expr: |
          max by (service) (
            sum by (service, instance) (misa_memory_vectors)
              / sum by (service, instance) (misa_memory_vector_limit)
          ) > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.service }} holds {{ $value | humanizePercentage }} of the vectors that it may. Forget some, or raise MISA_MAX_MEMORIES."

      # The callers get a card all the same, from the template, and documents matched by words.
      - alert: MisaModelServerFailing
        expr: |
          sum by (server) (increase(misa_model_server_requests_total{code!="200"}[15m])) > 0
            unless sum by (server) (increase(misa_model_server_requests_total{code="200"}[15m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Every recent request to the {{ $labels.server }} server has failed. Read `docker compose logs story {{ $labels.server }}`."

      # A mail that fails is tried again at least every 5 minutes.
      - alert: MisaBriefingUndelivered
        expr: sum(increase(misa_briefing_mails_total{outcome="failed"}[10m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "A briefing has waited half an hour to be mailed. `misa briefing schedules` says why."
