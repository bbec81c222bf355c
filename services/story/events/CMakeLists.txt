find_package(re2 CONFIG REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

misa_library(misa_story_events
  SOURCES chunker.cc fields.cc periods.cc reader.cc table.cc words.cc relevance.cc
          encoder.cc event_handlers.cc indexer.cc retriever.cc store.cc verdict.cc
  PUBLIC misa_rpc misa_storage misa_story_places
  PRIVATE misa_console misa_digest misa_story_facts re2::re2 ${UTF8PROC_LIBRARY})
