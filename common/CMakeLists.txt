misa_library(misa_base
  SOURCES base/files.cc base/random_id.cc base/status.cc
  PUBLIC absl::absl_check absl::absl_log absl::cleanup absl::flat_hash_map absl::flat_hash_set
         absl::status absl::status_builder absl::statusor absl::str_format absl::strings
         absl::synchronization absl::time)

misa_library(misa_geo SOURCES geo/sphere.cc PUBLIC misa_base)

misa_library(misa_track SOURCES track/simulator.cc PUBLIC misa_geo)
