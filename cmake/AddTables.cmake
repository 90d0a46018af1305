# chengxiang_add_tables(TARGET SOURCES FILE.cx... [DEPENDS FILE...] [OPTIONS FLAG...])
#
# Makes TARGET a static library of the tables that the sources define. The build verifies and
# regenerates them whenever a source, a file under DEPENDS or the command changes.
function(chengxiang_add_tables target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS;OPTIONS")
    if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: chengxiang_add_tables(TARGET SOURCES FILE.cx... "
                            "[DEPENDS FILE...] [OPTIONS FLAG...])")
    endif()
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT "C" IN_LIST languages)
        message(FATAL_ERROR "chengxiang_add_tables compiles C: add C to project(LANGUAGES ...)")
    endif()

    # CMake must know the files before the command can run, which in a subproject is not built
    # yet. So the tables' names are read here, from the text outside comments and strings.
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.tables")
    set(outputs "")
    foreach(source IN LISTS arg_SOURCES)
        get_filename_component(path "${source}" ABSOLUTE)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
        file(READ "${path}" text)
        string(REGEX REPLACE "#[^\n]*|\"(\\\\.|[^\"\\\\\n])*\"" "" text " ${text}")
        string(REGEX MATCHALL "[^A-Za-z0-9_]table[ \t]+[A-Za-z0-9_]+[ \t]*\\(" heads "${text}")
        string(REGEX REPLACE "[^A-Za-z0-9_]table[ \t]+([A-Za-z0-9_]+)[ \t]*\\(" "\\1" names
               "${heads}")
        if(NOT names)
            message(FATAL_ERROR "chengxiang_add_tables: ${source} defines no table")
        endif()
        foreach(name IN LISTS names)
            list(APPEND outputs "${folder}/${name}.c" "${folder}/${name}.h")
        endforeach()
    endforeach()

    add_custom_command(OUTPUT ${outputs}
        COMMAND chengxiang::cli gen ${arg_SOURCES} -o "${folder}" ${arg_OPTIONS}
        COMMAND "${CMAKE_COMMAND}" -E touch_nocreate ${outputs}
        DEPENDS chengxiang::cli ${arg_SOURCES} ${arg_DEPENDS}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Verifying and generating the tables of ${target}" VERBATIM)
    add_library(${target} STATIC ${outputs})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_features(${target} PRIVATE c_std_99)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
endfunction()
