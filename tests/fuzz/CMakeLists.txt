# Each fuzz_NAME.c is a libFuzzer harness, run by scripts/fuzz. Its test replays inputs/NAME/,
# which holds seeds and every input that once found a fault.
file(GLOB harnesses CONFIGURE_DEPENDS fuzz_*.c)
add_library(fuzz_support OBJECT harness.c $<$<NOT:$<BOOL:${CHENGXIANG_FUZZ}>>:replay.c>)
target_include_directories(fuzz_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_support PUBLIC chengxiang_static)

foreach(harness IN LISTS harnesses)
    get_filename_component(target ${harness} NAME_WE)
    string(REPLACE "fuzz_" "" name ${target})
    add_executable(${target} ${harness})
    target_link_libraries(${target} PRIVATE fuzz_support)
    target_link_options(${target} PRIVATE $<$<BOOL:${CHENGXIANG_FUZZ}>:-fsanitize=fuzzer>)
    file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
    if(inputs)
        add_test(NAME ${target} COMMAND ${target} ${inputs})
    endif()
endforeach()

target_link_options(fuzz_language PRIVATE LINKER:--wrap=cx_read_file)
target_sources(fuzz_language PRIVATE $<$<BOOL:${CHENGXIANG_FUZZ}>:language_mutator.c>)
