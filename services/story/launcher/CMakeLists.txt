misa_program(misa-llm SOURCES main.cc PRIVATE misa_device prometheus-cpp::pull)
