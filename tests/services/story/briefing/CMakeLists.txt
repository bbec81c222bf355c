misa_test(story_briefing_test SOURCES page_test.cc schedules_test.cc PRIVATE misa_story_briefing)
