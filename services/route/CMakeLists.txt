add_subdirectory(model)

misa_library(misa_route
  SOURCES export.cc habitat.cc models.cc question.cc reply.cc sampler.cc service.cc subjects.cc
  PUBLIC misa_device misa_route_model misa_server misa_training
  PRIVATE misa_result_tables)

misa_program(misa-route
  SOURCES main.cc tools/bench.cc tools/check.cc tools/evaluate.cc tools/tools.cc
  PRIVATE misa_route misa_console misa_rank_check absl::flags absl::flags_parse)
