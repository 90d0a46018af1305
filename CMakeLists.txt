cmake_minimum_required(VERSION 3.20)
project(chengxiang VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Exact combinatorics for card games")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(CHENGXIANG_TESTS "Build the tests and benchmarks" ${top_level})
option(CHENGXIANG_WERROR "Treat compiler warnings as errors" OFF)
option(CHENGXIANG_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(top_level AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_XOPEN_SOURCE=700)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Werror=implicit-function-declaration
                    $<$<BOOL:${CHENGXIANG_WERROR}>:-Werror>)
if(CHENGXIANG_SANITIZE)
    set(CMAKE_C_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer")
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
     core/*.c polytope/*.c subset/*.c model/*.c gen/*.c)
file(GLOB_RECURSE bundled_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     model/library/*.cx model/library/*.csv papers/*.cx)
chengxiang_embed("${PROJECT_BINARY_DIR}/bundled_files.c" ${bundled_files})

add_library(chengxiang_static STATIC ${library_sources} "${PROJECT_BINARY_DIR}/bundled_files.c")
set_target_properties(chengxiang_static PROPERTIES
                      POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(chengxiang_static PUBLIC include PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(chengxiang_static PRIVATE CX_VERSION="${PROJECT_VERSION}")
target_link_libraries(chengxiang_static PUBLIC chengxiang_dependencies)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
if(cli_sources)
    add_executable(chengxiang_cli ${cli_sources})
    set_target_properties(chengxiang_cli PROPERTIES OUTPUT_NAME chengxiang)
    target_link_libraries(chengxiang_cli PRIVATE chengxiang_static)
endif()

if(CHENGXIANG_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
