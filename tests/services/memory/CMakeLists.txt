add_subdirectory(automaton)

misa_test(memory_test
  SOURCES index_test.cc journeys_test.cc store_test.cc
  PRIVATE misa_memory_journeys misa_memory_store)
