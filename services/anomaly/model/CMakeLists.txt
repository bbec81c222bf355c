misa_library(misa_anomaly_model
  SOURCES atlas.cc autoencoder.cc autoencoder_torch.cc days.cc detector.cc episode.cc evaluation.cc
          explanation.cc gauges.cc monitor.cc norms.cc planting.cc schooling.cc season_score.cc
          signals.cc stillness.cc tag.cc thresholds.cc timing.cc trail.cc training.cc
  PUBLIC misa_torch misa_track
  PRIVATE torch)

# Torch's macros and its compile time stay in the file that includes it.
set_source_files_properties(autoencoder_torch.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
