add_subdirectory(model)
add_subdirectory(tools)

# Alerts and their delivery, which know nothing of the detector.
misa_library(misa_alerts
  SOURCES reconcile.cc
          storage/alerts.cc storage/checkpoints.cc storage/outbox.cc storage/roster.cc
          storage/schema.cc
          delivery/courier.cc delivery/letters.cc delivery/sender.cc
          field/pack_file.cc
  PUBLIC misa_console misa_net misa_storage
  PRIVATE misa_digest)

misa_library(misa_anomaly
  SOURCES alert_handlers.cc messages.cc models.cc season_ranks.cc service.cc
          watch/approaches.cc watch/checker.cc watch/jumps.cc watch/sources.cc watch/tracker.cc
          watch/watch.cc
          field/packs.cc
  PUBLIC misa_alerts misa_anomaly_model misa_server misa_training
  PRIVATE misa_result_tables misa_torch)

misa_program(misa-anomaly SOURCES main.cc PRIVATE misa_anomaly misa_anomaly_tools)
