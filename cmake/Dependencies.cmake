# FLINT and libcsv ship no CMake or pkg-config file everywhere, so each library is found by name.
find_package(Threads REQUIRED)
add_library(chengxiang_dependencies INTERFACE)

function(chengxiang_require name header)
    find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
    find_library(${name}_LIBRARY ${name} REQUIRED)
    target_include_directories(chengxiang_dependencies SYSTEM INTERFACE "${${name}_INCLUDE_DIR}")
    target_link_libraries(chengxiang_dependencies INTERFACE "${${name}_LIBRARY}")
endfunction()

chengxiang_require(flint flint/flint.h)
chengxiang_require(mpfr mpfr.h)
chengxiang_require(gmp gmp.h)
chengxiang_require(jansson jansson.h)
chengxiang_require(csv csv.h)
chengxiang_require(utf8proc utf8proc.h)
target_link_libraries(chengxiang_dependencies INTERFACE Threads::Threads m)
