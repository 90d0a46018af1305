#include "tests/gen/generated.h"

cx_status
generate(const char *text, const char *formats)
{
    const char *path = write_test_file("t.cx", text);

    return cx_generate(NULL, &path, 1, format_text("%s/out", test_folder()), formats, CX_GEN_WRITE,
                       1, test_ctx);
}

const char *
generated(const char *name)
{
    const char *text = read_test_file(format_text("out/%s", name));

    ck_assert_msg(text != NULL, "gen did not write %s", name);
    return text;
}

size_t
occurrences(const char *text, const char *part)
{
    size_t count = 0;

    for (; (text = strstr(text, part)) != NULL; text += strlen(part))
        count++;
    return count;
}
