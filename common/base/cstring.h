/* Small helpers for C strings, and a borrowed list of them. */
#ifndef BASE_CSTRING_H
#define BASE_CSTRING_H

#include <stdbool.h>
#include <string.h>

struct strings {
    const char *const *items;
    size_t count;
};

/* A list of one, valid to the end of the enclosing block. */
#define ONE_STRING(text) ((struct strings){(const char *const[]){text}, 1})

static inline bool same_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);

    return length >= suffix_length && same_text(text + length - suffix_length, suffix);
}

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Whether `word` is one of the space-separated `words`. */
static inline bool is_one_of(const char *word, const char *words)
{
    size_t length = strlen(word);

    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

#endif
