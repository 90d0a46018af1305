#include "tests/support/command.h"

#include <signal.h>
#include <time.h>

static void
write_tables(const char *value, const char *check)
{
    write_test_file("t.cx", format_text("table small(n in 1..2) \"c\" { value %s; check 0 + %s }\n"
                                        "table large(n in 1..900) \"c\" { value %s; check %s }\n"
                                        "claim unchecked \"c\" { value 1; check 2 }\n",
                                        value, value, value, check));
}

/* Every name and byte in the folder, hidden files too. */
static const char *
snapshot(void)
{
    return run_shell("ls -A out; cat out/*.[ch] out/*.tex | cksum").out;
}

static const char *
generate_first(void)
{
    write_tables("n", "n + 0");
    assert_exit(chengxiang("gen", "t.cx", "-o", "out"), 0);
    return snapshot();
}

START_TEST(a_table_gives_exactly_three_files)
{
    const char *listing = "a/b/large.c\na/b/large.h\na/b/large.tex\n"
                          "a/b/small.c\na/b/small.h\na/b/small.tex\n";

    write_tables("n", "n + 0");
    ck_assert_str_eq(assert_exit(run_shell("chengxiang gen t.cx -o a/b/ | sort"), 0).out, listing);
    ck_assert_str_eq(run_shell("find a -type f | sort").out, listing);
}
END_TEST

START_TEST(the_bytes_depend_on_no_path_or_thread)
{
    generate_first();
    assert_exit(chengxiang("gen", format_text("%s/t.cx", test_folder()), "-o", "other", "-j", "3"),
                0);
    assert_exit(run_shell("diff -r out other"), 0);
}
END_TEST

START_TEST(check_finds_a_changed_or_missing_file)
{
    const char *before;

    generate_first();
    assert_exit(chengxiang("gen", "t.cx", "-o", "out", "--check"), 0);
    assert_exit(run_shell("sed -i 's/\"417\"/\"418\"/' out/large.c && rm out/small.tex && "
                          "echo >> out/small.h"),
                0);
    before = snapshot();
    assert_refused(chengxiang("gen", "t.cx", "-o", "out", "--check"), 1, "out/large.c differs");
    assert_refused(chengxiang("gen", "t.cx", "-o", "out", "--check"), 1, "out/small.h differs");
    assert_refused(chengxiang("gen", "t.cx", "-o", "out", "--check"), 1,
                   "out/small.tex is missing");
    ck_assert_str_eq(snapshot(), before);
    assert_exit(chengxiang("gen", "t.cx", "-o", "nowhere", "--check"), 1);
    assert_exit(run_shell("test -e nowhere"), 1);
}
END_TEST

START_TEST(one_wrong_cell_leaves_every_old_file)
{
    const char *before = generate_first();

    write_tables("7", "8 if n == 417 else 7");
    assert_refused(chengxiang("gen", "t.cx", "-o", "out"), 1, "n = 417");
    ck_assert_str_eq(snapshot(), before);
}
END_TEST

START_TEST(a_false_claim_gives_no_macros)
{
    const char *before = generate_first();

    assert_refused(chengxiang("gen", "t.cx", "-o", "out", "--format", "csv,claims"), 1, "differ");
    ck_assert_str_eq(snapshot(), before);
}
END_TEST

START_TEST(a_failed_write_leaves_every_old_file)
{
    const char *before = generate_first();

    write_tables("7", "6 + 1");
    assert_refused(run_shell("ulimit -f 8; chengxiang gen t.cx -o out"), 2,
                   "cannot write out/large");
    ck_assert_str_eq(snapshot(), before);
    assert_exit(run_shell("rm out/large.tex; mkdir out/large.tex"), 0);
    before = snapshot();
    assert_refused(chengxiang("gen", "t.cx", "-o", "out"), 2, "out/large.tex: Is a directory");
    ck_assert_str_eq(snapshot(), before);
}
END_TEST

START_TEST(an_interrupt_leaves_every_old_file)
{
    const char *before = generate_first();
    pid_t process;

    write_test_file("t.cx", "def endless_work(n) { loop { n += 1 } }\n"
                            "table small(n in 1..2) \"c\" { value 7; check 6 + 1 }\n"
                            "table large(n in 1..2) \"c\" { value 7; check endless_work(n) }\n");
    process = start_program((const char *[]){COMMAND_PATH, "gen", "t.cx", "-o", "out", NULL});
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    kill(process, SIGINT);
    ck_assert_int_ne(finish_program(process).status, 0);
    ck_assert_str_eq(snapshot(), before);
}
END_TEST

START_TEST(a_link_is_replaced_and_permissions_are_kept)
{
    generate_first();
    write_test_file("outside", "precious");
    assert_exit(run_shell("ln -sf ../outside out/small.c && chmod 640 out/small.h && "
                          "umask 022 && chengxiang gen t.cx -o out"),
                0);
    ck_assert_str_eq(read_test_file("outside"), "precious");
    ck_assert_str_eq(run_shell("stat -c %%a out/small.c out/small.h").out, "644\n640\n");
}
END_TEST

START_TEST(bad_requests_are_refused)
{
    write_tables("n", "n + 0");
    write_test_file("none.cx", "x = 1\n");
    assert_refused(chengxiang("gen", "t.cx"), 2, "-o DIR");
    assert_refused(chengxiang("gen", "t.cx", "-o", ""), 2, "empty");
    assert_refused(chengxiang("gen", "t.cx", "-o", "t.cx"), 2, "Not a directory");
    assert_refused(chengxiang("gen", "t.cx", "-o", "out", "--format", "c,pdf"), 2, "\"pdf\"");
    assert_refused(chengxiang("gen", "t.cx", "t.cx", "-o", "out"), 2, "written twice");
    assert_refused(chengxiang("gen", "none.cx", "-o", "out"), 2, "no table");
    assert_refused(chengxiang("gen", "absent.cx", "-o", "out"), 2, "absent.cx");
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_test(tests, a_table_gives_exactly_three_files);
    tcase_add_test(tests, the_bytes_depend_on_no_path_or_thread);
    tcase_add_test(tests, check_finds_a_changed_or_missing_file);
    tcase_add_test(tests, one_wrong_cell_leaves_every_old_file);
    tcase_add_test(tests, a_false_claim_gives_no_macros);
    tcase_add_test(tests, a_failed_write_leaves_every_old_file);
    tcase_add_test(tests, an_interrupt_leaves_every_old_file);
    tcase_add_test(tests, a_link_is_replaced_and_permissions_are_kept);
    tcase_add_test(tests, bad_requests_are_refused);
}
