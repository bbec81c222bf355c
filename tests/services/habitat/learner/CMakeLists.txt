misa_test(habitat_learner_test
  SOURCES learners_test.cc
  PRIVATE misa_habitat_learner)
