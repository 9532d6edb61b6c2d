#include "names/regulon_name.h"

#include "base/cstring.h"
#include "base/memory.h"

/* A bracket or an underscore alone does not end the TF: Su(H) is one. */
static bool begins_suffix(const char *text)
{
    static const char *const marks[] = {"_direct", "_extended", "_+", "_-", "(+)", "(-)", " ("};

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (starts_with(text, marks[i]))
            return true;
    return false;
}

struct regulon_name regulon_name_parse(const char *name, struct names *tfs)
{
    const char *suffix = name;

    while (*suffix && (suffix == name || !begins_suffix(suffix)))
        suffix++;
    char *tf = format_text("%.*s", (int)(suffix - name), name);
    struct regulon_name parsed = {names_add(tfs, tf), starts_with(suffix, "_extended"),
                                  strchr(suffix, '-') != NULL};
    free(tf);
    return parsed;
}
