add_subdirectory(automaton)

misa_library(misa_memory_store
  SOURCES store/filter.cc store/index.cc store/index_log.cc store/indexes.cc store/records.cc
          store/store.cc store/writing.cc
  PUBLIC misa_automaton misa_rpc misa_storage)

misa_library(misa_memory_journeys
  SOURCES journeys/journey.cc journeys/likeness.cc journeys/messages.cc journeys/profile.cc
          journeys/search.cc journeys/wording.cc
  PUBLIC misa_automaton misa_console)

misa_library(misa_memory
  SOURCES evolver.cc journey_handlers.cc journey_library.cc memory_handlers.cc requests.cc roster.cc
          service.cc
  PUBLIC misa_memory_journeys misa_memory_store misa_server misa_training)

misa_program(misa-memory
  SOURCES main.cc tools/evaluate.cc tools/recall_bench.cc tools/samples.cc
          tools/scratch_store.cc tools/tools.cc
  PRIVATE misa_memory misa_memory_bench absl::flags absl::flags_parse)
