find_package(ZLIB REQUIRED)

misa_test(tables_test
  SOURCES read_tables.cc tables_property_test.cc tables_test.cc
  PRIVATE misa_ingestion)

misa_test(ingestion_test
  SOURCES fixture.cc areas_test.cc import_test.cc model_test.cc queries_test.cc reading_test.cc
          readings_test.cc seasons_test.cc simplifier_test.cc
          speed_filter_test.cc storage_test.cc undo_test.cc
  PRIVATE misa_ingestion_service ZLIB::ZLIB)

misa_test(export_test SOURCES fixture.cc export_test.cc PRIVATE misa_ingestion_service)
add_subdirectory(movebank)
misa_test(containers_test SOURCES containers_test.cc PRIVATE misa_ingestion misa_markup_readers)
