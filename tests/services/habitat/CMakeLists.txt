add_subdirectory(layers)
add_subdirectory(learner)
add_subdirectory(model)
