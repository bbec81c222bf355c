include(${PROJECT_SOURCE_DIR}/cmake/torch.cmake)

misa_library(misa_torch SOURCES errors.cc runtime.cc PUBLIC misa_device PRIVATE torch)
