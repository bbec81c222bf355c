find_package(Arrow CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(PROJ CONFIG REQUIRED)
find_package(re2 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

misa_library(misa_ingestion_text SOURCES rows/text.cc PUBLIC misa_base PRIVATE utf8_range::utf8_validity)
add_subdirectory(containers)

# The logic, which knows nothing of gRPC. Each folder uses only those before it.
misa_library(misa_ingestion
  SOURCES
    rows/cells.cc rows/digest.cc rows/records.cc rows/row.cc
    judging/judge.cc judging/merge.cc judging/speed_filter.cc judging/speed_limits.cc
    reading/columns.cc reading/csv_parser.cc reading/geojson_reader.cc reading/location_error.cc
    reading/readings.cc reading/reference_reader.cc reading/spool.cc reading/track_reader.cc
    reading/column_names.cc reading/csv_splitter.cc reading/name_reader.cc reading/notation.cc
    reading/place_reader.cc reading/preamble.cc reading/reading_settings.cc reading/table_body.cc
    reading/table_scanner.cc reading/tables.cc reading/text_decoder.cc reading/time_reader.cc
    reading/written_time.cc
    reading/unpacker.cc reading/upload.cc reading/values.cc
    reading/crs.cc reading/datums.cc reading/last_cells.cc reading/time_columns.cc
    storage/annotations.cc storage/catalog.cc storage/change_log.cc storage/chunk.cc
    storage/import_log.cc storage/journal.cc storage/packing.cc storage/schema.cc
    storage/submissions.cc storage/tracks.cc
    writing/annotate.cc writing/chunk_writer.cc writing/commit.cc writing/corrections.cc
    writing/draft.cc writing/editor.cc writing/import.cc writing/live.cc writing/placement.cc
    writing/reference_data.cc writing/revise.cc writing/stage.cc writing/undo.cc
    writing/warnings.cc
    queries/areas.cc queries/change_feed.cc queries/lists.cc
    queries/paging.cc queries/read_tracks.cc queries/seasons.cc queries/study_metrics.cc
    queries/public_rules.cc queries/study_view.cc
    queries/map_tracks.cc queries/simplifier.cc queries/fix_revision.cc
  PUBLIC misa_containers misa_rpc misa_storage
  PRIVATE Arrow::arrow_shared utf8_range::utf8_validity ZLIB::ZLIB zstd::libzstd_shared
          ${XXHASH_LIBRARY} misa_proj PROJ::proj Iconv::Iconv re2::re2)

find_package(Parquet CONFIG REQUIRED)
misa_library(misa_ingestion_export
  SOURCES exporting/fix_features.cc exporting/fix_selection.cc exporting/formats.cc
          exporting/geopackage_writer.cc exporting/parquet_writer.cc exporting/resampler.cc
          backlog.cc export_handlers.cc
  PUBLIC misa_ingestion misa_result_tables
  PRIVATE Parquet::parquet_shared SQLite3::SQLite3)
add_subdirectory(movebank)

misa_library(misa_ingestion_service
  SOURCES area_handlers.cc messages.cc season_handlers.cc service.cc sharing_handlers.cc
          undo_handlers.cc
  PUBLIC misa_ingestion misa_ingestion_export misa_movebank misa_server)

misa_program(misa-ingestion SOURCES main.cc PRIVATE misa_ingestion_service)
add_dependencies(misa_ingestion_service misa-ingestion-convert)
