# The target paper_NAME makes NAME.pdf from papers/NAME/NAME.tex, and the target papers makes all.
# TeX is looked for only then, by cmake/Typeset.cmake.
add_custom_target(papers)
file(GLOB styles CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/papers/*.sty")
file(GLOB documents CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/papers/*/*.tex")
foreach(document IN LISTS documents)
    get_filename_component(folder "${document}" DIRECTORY)
    get_filename_component(name "${folder}" NAME)
    if(document STREQUAL "${folder}/${name}.tex")
        set(pdf "${PROJECT_BINARY_DIR}/${name}.pdf")
        file(GLOB_RECURSE inputs CONFIGURE_DEPENDS "${folder}/*")
        add_custom_command(OUTPUT "${pdf}"
            COMMAND "${CMAKE_COMMAND}" "-DCHENGXIANG=$<TARGET_FILE:chengxiang_cli>"
                    "-DPAPER=${folder}" "-DOUTPUT=${PROJECT_BINARY_DIR}"
                    -P "${CMAKE_CURRENT_LIST_DIR}/Typeset.cmake"
            DEPENDS chengxiang_cli ${inputs} ${styles} "${CMAKE_CURRENT_LIST_DIR}/Typeset.cmake"
            COMMENT "Typesetting ${name}.pdf" VERBATIM)
        add_custom_target(paper_${name} DEPENDS "${pdf}")
        add_dependencies(papers paper_${name})
    endif()
endforeach()
