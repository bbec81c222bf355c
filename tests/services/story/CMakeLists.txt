add_subdirectory(places)
add_subdirectory(llm)
add_subdirectory(briefing)
add_subdirectory(events)
