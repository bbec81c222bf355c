find_package(re2 CONFIG REQUIRED)

misa_library(misa_story_checker
  SOURCES amounts.cc checker.cc claims.cc dates.cc known_fact.cc lexicon.cc passage.cc reading.cc
          swaps.cc tokens.cc values.cc vocabulary.cc words.cc
  PUBLIC misa_api misa_base
  PRIVATE re2::re2 utf8proc)
