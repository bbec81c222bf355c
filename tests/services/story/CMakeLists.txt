add_subdirectory(places)
