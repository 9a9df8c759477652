find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)

add_executable(foldwise_program program/survival.cpp program/regression.cpp program/laboratory.cpp program/analyses.cpp
                                program/main.cpp)
target_link_libraries(foldwise_program PRIVATE foldwise_own CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(foldwise_program PROPERTIES OUTPUT_NAME foldwise RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(example_embed embed.cpp)
target_link_libraries(example_embed PRIVATE foldwise_own)

foreach(example breast_cancer sepsis_study benchmark_fitter)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE foldwise_own)
endforeach()

add_executable(from_plates from_plates.cpp)
target_link_libraries(from_plates PRIVATE foldwise_own nlohmann_json::nlohmann_json)

add_executable(validation_simulation simulation/validation_simulation.cpp)
target_link_libraries(validation_simulation PRIVATE foldwise_own)

add_executable(linear_simulation simulation/linear_simulation.cpp)
target_link_libraries(linear_simulation PRIVATE foldwise_own CLI11::CLI11)

if(FOLDWISE_MPI)
  add_executable(cluster cluster.cpp)
  target_link_libraries(cluster PRIVATE foldwise_own MPI::MPI_CXX nlohmann_json::nlohmann_json)
endif()
