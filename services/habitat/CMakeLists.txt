add_subdirectory(layers)
add_subdirectory(learner)
add_subdirectory(model)

misa_library(misa_habitat
  SOURCES models.cc question.cc reply.cc service.cc suitability_handlers.cc
  PUBLIC misa_habitat_model misa_layer_handlers misa_server misa_training)

misa_program(misa-habitat
  SOURCES main.cc tools/evaluate.cc tools/tools.cc
  PRIVATE misa_console misa_habitat misa_habitat_benchmarks absl::flags absl::flags_parse)
