#include "app/commands/naming.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Leaves room for a number and an extension within the 255 bytes of a file's name. */
enum { LONGEST_STEM_BYTES = 230 };

typedef enum { DETAIL_STEM, DETAIL_ENDING, DETAIL_FOLDERS, DETAIL_NUMBER } name_detail;

typedef struct {
    const char *input;
    size_t index;
    name_detail detail;
    char stem[LONGEST_STEM_BYTES + sizeof "-18446744073709551615"];
} claim;

static void make_stem(claim *entry) {
    const char *from = strcmp(entry->input, "-") == 0 ? "stdin" : entry->input;
    const char *slash = strrchr(from, '/');
    if (entry->detail >= DETAIL_FOLDERS) {
        from += strspn(from, "./");
    } else if (slash) {
        from = slash + 1;
    }
    const char *dot = strrchr(from, '.');
    const char *end = entry->detail == DETAIL_STEM && dot && dot > from ? dot : strchr(from, '\0');
    while (end - from > LONGEST_STEM_BYTES || (from < end && (*from & 0xc0) == 0x80)) {
        from++; /* By whole UTF-8 characters. */
    }
    snprintf(entry->stem, sizeof entry->stem, entry->detail == DETAIL_NUMBER ? "%.*s-%zu" : "%.*s",
             (int)(end - from), from, entry->index + 1);
    for (char *at = entry->stem; (at = strchr(at, '/'));) {
        *at = '_';
    }
}

static int by_input(const void *left, const void *right) {
    const claim *a = left, *b = right;
    const int order = strcmp(a->input, b->input);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static int by_stem(const void *left, const void *right) {
    return strcasecmp(((const claim *)left)->stem, ((const claim *)right)->stem);
}

/** Returns how many are left. */
static size_t drop_repeats(claim *claims, size_t count) {
    qsort(claims, count, sizeof *claims, by_input);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || strcmp(claims[i].input, claims[kept - 1].input) != 0) {
            claims[kept++] = claims[i];
        }
    }
    return kept;
}

/** Adds detail wherever stems clash, and returns whether any did. Numbered stems never clash with
 *  each other, so repeating this ends. */
static bool refine(claim *claims, size_t count) {
    for (size_t i = 0; i < count; i++) {
        make_stem(&claims[i]);
    }
    qsort(claims, count, sizeof *claims, by_stem);
    bool clashed = false;
    for (size_t i = 0; i < count; i++) {
        const bool clash = (i > 0 && by_stem(&claims[i - 1], &claims[i]) == 0) ||
                           (i + 1 < count && by_stem(&claims[i], &claims[i + 1]) == 0);
        if (clash && claims[i].detail < DETAIL_NUMBER) {
            claims[i].detail++;
            clashed = true;
        }
    }
    return clashed;
}

char **naming_create(const char *const *inputs, size_t count, const char *folder,
                     const char *extension) {
    char **paths = calloc(count, sizeof *paths);
    claim *claims = calloc(count, sizeof *claims);
    bool made = paths && claims;
    for (size_t i = 0; made && i < count; i++) {
        claims[i] = (claim){.input = inputs[i], .index = i};
    }
    const size_t distinct = made ? drop_repeats(claims, count) : 0;
    while (made && refine(claims, distinct)) {
    }
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (size_t i = 0; made && i < distinct; i++) {
        char *path;
        made = asprintf(&path, "%s%s%s.%s", folder, separator, claims[i].stem, extension) >= 0;
        paths[claims[i].index] = made ? path : NULL;
    }
    free(claims);
    if (!made) {
        naming_destroy(paths, count);
        return NULL;
    }
    return paths;
}

void naming_destroy(char **paths, size_t count) {
    for (size_t i = 0; paths && i < count; i++) {
        free(paths[i]);
    }
    free(paths);
}
