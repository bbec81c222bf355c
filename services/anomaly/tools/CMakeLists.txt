find_package(nlohmann_json CONFIG REQUIRED)

misa_library(misa_anomaly_tools
  SOURCES bench.cc check.cc evaluate.cc tools.cc
  PUBLIC misa_anomaly_model
  PRIVATE misa_console misa_rank_check misa_server misa_training absl::flags absl::flags_parse
          nlohmann_json::nlohmann_json)
