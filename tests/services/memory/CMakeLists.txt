add_subdirectory(automaton)
