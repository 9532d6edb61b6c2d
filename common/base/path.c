#include "base/path.h"

#include "base/cstring.h"
#include "base/memory.h"

char *path_from_sheet(const char *sheet, const char *path)
{
    const char *slash = strrchr(sheet, '/');

    if (*path == '/' || !slash || starts_with(sheet, "/dev/fd/") || same_text(sheet, "/dev/stdin"))
        return copy_text(path);
    return format_text("%.*s/%s", (int)(slash - sheet), sheet, path);
}

char *path_stem(const char *path)
{
    const char *slash = strrchr(path, '/');
    char *name = copy_text(slash ? slash + 1 : path);

    if (ends_with(name, ".gz"))
        name[strlen(name) - 3] = '\0';
    char *dot = strrchr(name, '.');
    if (dot && dot != name && !is_digit(dot[1]))
        *dot = '\0';
    return name;
}
