misa_test(anomaly_model_test
  SOURCES autoencoder_test.cc explanation_test.cc learned_rules_test.cc plain_rules_test.cc
          storage_test.cc training_test.cc
  PRIVATE misa_anomaly_model)
