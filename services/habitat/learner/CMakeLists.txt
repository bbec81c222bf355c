include(${PROJECT_SOURCE_DIR}/cmake/xgboost.cmake)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

misa_library(misa_habitat_learner
  SOURCES bins.cc booster.cc classes.cc examples.cc forest.cc library.cc logistic.cc metrics.cc
          trees.cc
  PUBLIC misa_device
  PRIVATE nlohmann_json::nlohmann_json xgboost)

# The tools that need only the learner.
misa_library(misa_habitat_benchmarks
  SOURCES ../tools/bench.cc ../tools/check.cc ../tools/nceas.cc
  PUBLIC misa_habitat_learner
  PRIVATE misa_console nlohmann_json::nlohmann_json ZLIB::ZLIB)
