add_subdirectory(automaton)

misa_program(misa-memory
  SOURCES main.cc
  PRIVATE misa_server)
