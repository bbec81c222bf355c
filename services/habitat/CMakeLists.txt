add_subdirectory(layers)
add_subdirectory(learner)

misa_program(misa-habitat
  SOURCES main.cc
  PRIVATE misa_layer_handlers misa_server)
