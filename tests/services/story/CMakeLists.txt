add_subdirectory(places)
add_subdirectory(llm)
