find_package(benchmark REQUIRED CONFIG)

add_executable(foldwise_benchmarks main.cpp linear.cpp survival.cpp metrics.cpp study.cpp tables.cpp)
target_compile_definitions(foldwise_benchmarks PRIVATE FOLDWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(foldwise_benchmarks PRIVATE foldwise_own benchmark::benchmark)
set_target_properties(foldwise_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
