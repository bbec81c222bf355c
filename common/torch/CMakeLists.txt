find_package(Torch CONFIG REQUIRED GLOBAL)

misa_library(misa_torch SOURCES runtime.cc PUBLIC misa_device PRIVATE torch)
