misa_library(misa_habitat_model
  SOURCES conditions.cc findings.cc folds.cc grid.cc map.cc map_files.cc model.cc response_curves.cc
          held_out.cc sample.cc scorer.cc stopover_sites.cc training.cc validation.cc
  PUBLIC misa_api misa_habitat_learner misa_layers)
