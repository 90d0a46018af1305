/* Generated C, compiled and read back. */
#include "tests/gen/generated.h"
#include "tests/support/compile.h"

static const char tables[] =
    "table ends(n in -1..0) \"" AWKWARD_CX " \\\\\" {\n"
    "  column u \"U ?\?/\" { value 2^64 - 1 + n; check 4^32 + n - 1; store \"uint64\" }\n"
    "  column i \"I\" { value -(2^63) - n; check -(8^21) - n; store \"int64\" }\n"
    "  column f \"F\" { value -(2^63) / 3; check -(8^21) / 3; store \"fraction\" }\n"
    "  column d \"D\" { value [1/10, 2^-1074][-n]; check [0.1, 4^-537][-n]; store \"double\" }\n"
    "  column big \"B\" { value 10^(4095 + n); check 10^n * 10^4095 }\n"
    "  column s \"S\" { value \"" AWKWARD_CX "称a\"; check [\"" AWKWARD_CX "称a\"][0] }\n"
    "}\n"
    "table int(class in [4, 52, -3], out in [1/2, 2], NULL in 0..1) \"Keywords\" {\n"
    "  where class != 52 or NULL == 1\n"
    "  value class * 100 + out * 10 + NULL; check NULL + 10 * out + 100 * class; store \"int64\"\n"
    "}\n";

static const char reader[] =
    "#include \"ends.h\"\n#include \"ends.h\"\n#include \"int.h\"\n"
    "#include <limits.h>\n#include <stdio.h>\n#include <string.h>\n"
    "#define EXPECT(c) if (!(c)) puts(\"failed: \" #c)\n"
    "int main(void) {\n"
    "  uint64_t u = 7; int64_t i; ends_fraction f; double d; const char *s;\n"
    "  EXPECT(ENDS_N_MIN == -1 && ENDS_N_MAX == 0);\n"
    "  EXPECT(!ends_u_get(-2, &u) && !ends_u_get(1, &u) && u == 7);\n"
    "  EXPECT(!ends_u_get(LONG_MIN, &u) && !ends_u_get(LONG_MAX, &u));\n"
    "  EXPECT(ends_u_get(0, &u) && u == UINT64_MAX);\n"
    "  EXPECT(ends_i_get(0, &i) && i == INT64_MIN);\n"
    "  EXPECT(ends_i_get(-1, &i) && i == INT64_MIN + 1);\n"
    "  EXPECT(ends_f_get(0, &f) && f.num == INT64_MIN && f.den == 3);\n"
    "  EXPECT(ends_d_get(0, &d) && d == 0.1);\n"
    "  EXPECT(ends_d_get(-1, &d) && d == 0x1p-1074);\n"
    "  EXPECT(ends_big_get(-1, &s) && strspn(s + 1, \"0\") == 4094 && strlen(s) == 4095);\n"
    "  EXPECT(ends_big_get(0, &s) && strspn(s + 1, \"0\") == 4095 && strlen(s) == 4096);\n"
    "  EXPECT(INT_CLASS_MIN == -3 && INT_CLASS_MAX == 52 && INT_OUT_COUNT == 2);\n"
    "  EXPECT(int_get(52, 0, 1, &i) && i == 5206);\n"
    "  EXPECT(int_get(-3, 1, 0, &i) && i == -280);\n"
    "  EXPECT(!int_get(5, 0, 0, &i) && !int_get(4, 2, 0, &i) && !int_get(52, 0, 0, &i));\n"
    "  if (ends_s_get(0, &s)) puts(s);\n"
    "  return 0;\n"
    "}\n";

START_TEST(every_store_and_axis_reads_back)
{
    assert_ok(generate(tables, "c"));
    ck_assert_str_eq(run_generated_c("out", reader), AWKWARD "称a\n");
}
END_TEST

START_TEST(a_file_opens_with_its_origin)
{
    static const char *const names[] = {"t.h", "t.c", "t.tex"};

    assert_ok(generate("table t(n in 1..2) \"c\" {\n value n + 1\n"
                       " check E(n +\n uniform([0, 2])) }",
                       NULL));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *text = generated(names[i]);

        assert_contains(text, "chengxiang gen t.cx -o DIR\n");
        assert_contains(text, "value, by formula:");
        assert_contains(text, "n + 1\n");
        assert_contains(text, "check, by draws:");
        assert_contains(text, "uniform([0, 2]))\n");
        ck_assert_ptr_null(strstr(text, test_folder()));
    }
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, every_store_and_axis_reads_back);
    tcase_add_test(tests, a_file_opens_with_its_origin);
}
