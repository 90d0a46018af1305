# Every NAME.c is one benchmark, built as bench_NAME. They print ratios, and are not tests.
file(GLOB benchmarks CONFIGURE_DEPENDS *.c)
foreach(benchmark IN LISTS benchmarks)
    get_filename_component(name ${benchmark} NAME_WE)
    add_executable(bench_${name} ${benchmark})
    target_include_directories(bench_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_compile_definitions(bench_${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(bench_${name} PRIVATE chengxiang_static)
endforeach()
