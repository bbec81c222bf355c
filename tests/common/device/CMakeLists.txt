add_library(fake_nvml MODULE fake_nvml.cc)

misa_test(device_test
  SOURCES batch_limit_test.cc device_test.cc nvml_test.cc pinning_test.cc
  PRIVATE misa_device)
target_compile_definitions(device_test PRIVATE MISA_FAKE_NVML="$<TARGET_FILE:fake_nvml>")
add_dependencies(device_test fake_nvml)
