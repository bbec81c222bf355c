misa_test(anomaly_model_test
  SOURCES autoencoder_test.cc explanation_test.cc learned_rules_test.cc plain_rules_test.cc
          storage_test.cc training_test.cc
  PRIVATE misa_anomaly_model)

misa_test(anomaly_ranks_test
  SOURCES shared_training.cc ${PROJECT_SOURCE_DIR}/tests/support/shared_training_test.cc
  PRIVATE misa_anomaly_model)
