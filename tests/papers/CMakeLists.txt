# The target fails on an overfull box, a missing glyph or an undefined reference.
if(TARGET papers)
    add_test(NAME papers_heavy_all
             COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target papers)
    set_tests_properties(papers_heavy_all PROPERTIES LABELS heavy)
endif()
