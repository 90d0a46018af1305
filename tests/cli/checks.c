#include "tests/cli/checks.h"

#include <jansson.h>
#include <stdlib.h>

const char runaway_models[] = "def forever() {\n"
                              "    x = 0\n"
                              "    while x >= 0 { x += 1 }\n"
                              "    return x\n"
                              "}\n"
                              "def explode() {\n"
                              "    seen = []\n"
                              "    for turn in 1..200 { seen = seen + [uniform(1..2)] }\n"
                              "    return seen == reversed(seen)\n"
                              "}\n";

const char *
json_at(const char *document, const char *path)
{
    json_error_t error;
    json_t *root = json_loads(document, JSON_REJECT_DUPLICATES, &error), *part = root;
    const char *result;
    char *text;

    ck_assert_msg(root != NULL, "not JSON (%s): %.2000s", error.text, document);
    while (*path != '\0') {
        int length = (int)strcspn(path, "/");

        part = json_is_array(part) ? json_array_get(part, strtoul(path, NULL, 10))
                                   : json_object_get(part, format_text("%.*s", length, path));
        path += length + (path[length] == '/');
    }
    text = json_dumps(part, JSON_COMPACT | JSON_ENCODE_ANY);
    result = format_text("%s", text != NULL ? text : "absent");
    free(text);
    json_decref(root);
    return result;
}
