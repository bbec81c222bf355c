misa_test(places_test SOURCES gazetteer_test.cc outlines_test.cc PRIVATE misa_story_places)
