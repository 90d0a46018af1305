# cmake -DPROGRAM=... -DVERSION=... -DTEMPLATE=... -DOUTPUT=... -P Manual.cmake
# Fills the manual page's COMMANDS and COMMON OPTIONS from the command's own --help.
cmake_minimum_required(VERSION 3.20)

function(read_help result)
    execute_process(COMMAND "${PROGRAM}" ${ARGN} --help OUTPUT_VARIABLE text
                    COMMAND_ERROR_IS_FATAL ANY)
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Escapes text in place, so that an option or an example can be pasted from the page.
function(escape_roff name)
    string(REPLACE "\\" "\\e" text "${${name}}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REPLACE "'" "\\(aq" text "${text}")
    string(REPLACE "^" "\\(ha" text "${text}")
    string(REPLACE "\n." "\n\\&." text "${text}")
    set(${name} "${text}" PARENT_SCOPE)
endfunction()

# Turns, in place, lines such as "  -f, --file FILE  what it does" into tagged paragraphs.
function(format_options name)
    escape_roff(${name})
    string(REGEX REPLACE "\n  ((\\\\-., )?\\\\-\\\\-[^ ]+)( [^ ]*) +"
           "\n.TP\n\\\\fB\\1\\\\fI\\3\\\\fR\n" text "${${name}}")
    string(STRIP "${text}" text)
    set(${name} "${text}" PARENT_SCOPE)
endfunction()

read_help(overview)
string(REGEX MATCH "\nCommands:(\n  [^\n]+)+" listing "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" names "${listing}")
string(REPLACE "\n  " "" names "${names}")

set(COMMANDS "")
foreach(name IN LISTS names)
    read_help(help ${name})
    # The options that every command has start with the first limit.
    if(NOT help MATCHES "^usage: chengxiang ${name} ([^\n]*)\n(.*)\nOptions:(.*)(\n  --max-input.*)")
        message(FATAL_ERROR "The help of '${name}' has an unexpected form:\n${help}")
    endif()
    set(usage "${CMAKE_MATCH_1}")
    set(details "${CMAKE_MATCH_2}")
    set(options "${CMAKE_MATCH_3}")
    set(COMMON_OPTIONS "${CMAKE_MATCH_4}")
    escape_roff(usage)
    escape_roff(details)
    string(REGEX REPLACE "((\n  [^\n]+)+)" "\n.EX\\1\n.EE" details "${details}")
    string(REPLACE "\n\n" "\n.PP\n" details "${details}")
    string(STRIP "${details}" details)
    format_options(options)
    string(APPEND COMMANDS ".SS \"chengxiang ${name} ${usage}\"\n${details}\n${options}\n")
endforeach()
string(REPLACE "\n\n" "\n" COMMANDS "${COMMANDS}")
string(STRIP "${COMMANDS}" COMMANDS)
format_options(COMMON_OPTIONS)

file(READ "${TEMPLATE}" page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "${page}")
