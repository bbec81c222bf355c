find_package(nlohmann_json CONFIG REQUIRED)

misa_test(habitat_learner_test
  SOURCES bins_test.cc booster_test.cc forest_test.cc learners_test.cc logistic_test.cc
          metrics_test.cc places.cc
  PRIVATE misa_habitat_learner absl::crc32c xgboost)

misa_test(habitat_benchmarks_test
  SOURCES benchmarks_test.cc
  PRIVATE misa_habitat_benchmarks nlohmann_json::nlohmann_json)
