misa_test(story_events_test
  SOURCES reader_test.cc relevance_test.cc verdict_test.cc
  PRIVATE misa_console misa_story_events)
