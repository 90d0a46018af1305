# cmake -DCHENGXIANG=COMMAND -DPAPER=FOLDER -DOUTPUT=FOLDER -P Typeset.cmake
# Makes OUTPUT/NAME.pdf from PAPER/NAME.tex and the .cx files beside it, working in
# OUTPUT/typeset/NAME. All three paths are absolute.
cmake_minimum_required(VERSION 3.20)
get_filename_component(name "${PAPER}" NAME)
get_filename_component(styles "${CMAKE_CURRENT_LIST_DIR}/../papers" ABSOLUTE)
set(work "${OUTPUT}/typeset/${name}")
set(advice "On Debian: apt-get install texlive-xetex texlive-pictures lmodern fonts-wqy-microhei")

find_program(xelatex xelatex NO_CMAKE_SYSTEM_PATH)
if(NOT xelatex)
    message(FATAL_ERROR "The papers need XeLaTeX.\n ${advice}")
endif()

# A file left by a table since renamed must not be found. Old labels stay, and save a pass.
file(REMOVE_RECURSE "${work}/generated" "${OUTPUT}/${name}.pdf")
file(GLOB sources "${PAPER}/*.cx")
execute_process(COMMAND "${CHENGXIANG}" gen ${sources} -o "${work}/generated"
                        --format latex,figures,claims
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
if(EXISTS "${work}/generated/${name}.tex")
    message(FATAL_ERROR "A table or a figure has the paper's own name, ${name}.")
endif()

set(ENV{TEXINPUTS} "${work}/generated:${PAPER}:${styles}:")
set(ENV{max_print_line} 1000)
foreach(pass RANGE 1 5)
    execute_process(COMMAND "${xelatex}" -interaction=batchmode -halt-on-error -file-line-error
                            "${PAPER}/${name}.tex"
                    WORKING_DIRECTORY "${work}" RESULT_VARIABLE failed OUTPUT_QUIET)
    set(log "")
    if(EXISTS "${work}/${name}.log")
        file(READ "${work}/${name}.log" log)
    endif()
    if(failed OR NOT log MATCHES "Rerun to get|Rerun LaTeX")
        break()
    endif()
endforeach()

if(failed)
    file(REMOVE "${work}/${name}.aux")
    string(REGEX MATCH "\n(! |[^\n:]+:[0-9]+: )[^\n]*\n[^\n]*\n[^\n]*\n[^\n]*" error "${log}")
    if(error STREQUAL "" OR error MATCHES "\\.(sty|cls)' not found|[Ff]ont")
        string(APPEND error "\n${advice}")
    endif()
    string(REPLACE "\n" "\n " error "${error}")
    message(FATAL_ERROR "XeLaTeX failed; see ${work}/${name}.log${error}")
endif()

# TeX reports these and still succeeds.
set(faults "Overfull|Float too large|Missing character|(Reference|Citation) [^\n]* undefined"
           "Label [^\n]* multiply defined|Rerun to get|Rerun LaTeX")
list(JOIN faults "|" faults)
string(REGEX MATCHALL "(${faults})[^\n]*" found "${log}")
if(found)
    list(JOIN found "\n " found)
    message(FATAL_ERROR "${work}/${name}.pdf is not fit to print:\n ${found}")
endif()
configure_file("${work}/${name}.pdf" "${OUTPUT}/${name}.pdf" COPYONLY)
