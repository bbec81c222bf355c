find_package(Torch CONFIG REQUIRED)

misa_library(misa_route_model
  SOURCES analogues.cc days.cc ensemble.cc features.cc forecaster.cc gaussian_mixture.cc library.cc
          model.cc network.cc origins.cc regions.cc sampling.cc scoring.cc summary.cc timeline.cc
          torch_runtime.cc training.cc workload.cc ${PROJECT_SOURCE_DIR}/common/geo/area.cc
  PUBLIC misa_track
  PRIVATE absl::crc32c torch)
