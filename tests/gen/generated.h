/* Running gen on a few lines of .cx, in the test's folder. */
#ifndef TESTS_GEN_GENERATED_H
#define TESTS_GEN_GENERATED_H

#include "chengxiang/gen.h"
#include "tests/support/command.h"

/* Every character that some format treats as code. */
#define AWKWARD "a_b 5% x&y #1 {z} ~ ^ \\n $1 $2 <i> \"q\" */ /* ?\?/ -- [k] |"

/* The same inside a .cx string. */
#define AWKWARD_CX "a_b 5% x&y #1 {z} ~ ^ \\n $1 $2 <i> \\\"q\\\" */ /* ?\?/ -- [k] |"

/* Saves the text as t.cx and writes its files into out/. */
cx_status generate(const char *text, const char *formats);

/* A file of out/, which must be there. */
const char *generated(const char *name);

size_t occurrences(const char *text, const char *part);

#endif
