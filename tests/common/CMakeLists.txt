misa_test(common_test
  SOURCES area_test.cc cache_test.cc shared_reads_test.cc
          batcher_test.cc console_test.cc database_test.cc geo_test.cc jobs_test.cc
          model_store_test.cc region_test.cc rpc_test.cc seasons_test.cc selection_test.cc
          replicas_test.cc retraining_test.cc simulator_test.cc visits_test.cc
  PRIVATE misa_console misa_interval misa_training)

misa_test(features_test SOURCES features_test.cc PRIVATE misa_features)

add_subdirectory(device)
