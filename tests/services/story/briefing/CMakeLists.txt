misa_test(story_briefing_test
  SOURCES news_test.cc page_test.cc schedules_test.cc
  PRIVATE misa_story_briefing)
