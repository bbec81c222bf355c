add_subdirectory(places)
add_subdirectory(llm)
add_subdirectory(briefing)
add_subdirectory(events)

misa_test(story_cards_test SOURCES cards_test.cc facts_test.cc PRIVATE misa_story_cards)
misa_test(story_prose_test SOURCES checker_test.cc prose_test.cc PRIVATE misa_story_evaluation)
