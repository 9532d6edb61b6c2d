#include "names/names.h"

#include "base/cstring.h"
#include "base/message.h"

static bool is_month(const char *text)
{
    return text[0] && text[1] && text[2] &&
           is_one_of((char[]){text[0], text[1], text[2], '\0'},
                     "Feb Mar Apr Sep Oct Nov Dec MAR SEP mar sep");
}

static bool is_date(const char *name)
{
    size_t n_digits = strspn(name, "0123456789");

    if (n_digits == 4) /* 2024-03-01 */
        return name[4] == '-' && strlen(name) >= 10 && name[7] == '-' &&
               strspn(name, "0123456789-") == 10;
    if (n_digits) /* 1-Mar, or 01-Mar-24 */
        return n_digits <= 2 && name[n_digits] == '-' && is_month(name + n_digits + 1) &&
               (!name[n_digits + 4] || name[n_digits + 4] == '-');
    return strlen(name) == 6 && name[3] == '-' && is_digit(name[4]) && is_month(name); /* Mar-01 */
}

void names_warn_of_dates(const struct names *names)
{
    size_t count = 0, first = 0;

    for (size_t i = 0; i < names->count; i++)
        if (is_date(names->text[i]) && !count++)
            first = i;
    if (count)
        warning("%s: %zu of %zu names look like dates, such as '%s'; a spreadsheet does that to "
                "genes like MARCH1 and SEPT2, so restore them from the original file",
                names->source, count, names->count, names->text[first]);
}
