/* tonefall-reference TEMPLATE OUTPUT
 *
 * Copies a template. After each line that holds "begin generated NAME" it writes that part, in
 * place of all that comes before the next line that holds "end generated". So its output is a
 * template too, and docs/command-line.md can be brought up to date from itself.
 */
#include "app/reference/parts.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *marker;
    void (*write)(FILE *out);
} parts[] = {
    {"begin generated man-commands", write_man_commands},
    {"begin generated man-options", write_man_options},
    {"begin generated man-examples", write_man_examples},
    {"begin generated markdown-options", write_markdown_options},
    {"begin generated markdown-presets", write_markdown_presets},
    {"begin generated markdown-keys", write_markdown_keys},
    {"begin generated bash-tables", write_bash_tables},
    {"begin generated zsh-tables", write_zsh_tables},
};

static void fill(FILE *template, FILE *out) {
    char *line = NULL;
    size_t capacity = 0;
    bool replacing = false;
    while (getline(&line, &capacity, template) > 0) {
        replacing = replacing && !strstr(line, "end generated");
        if (!replacing) {
            fputs(line, out);
        }
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
            if (strstr(line, parts[i].marker)) {
                parts[i].write(out);
                replacing = true;
            }
        }
    }
    free(line);
}

static int fail(const char *path) {
    perror(path);
    return EXIT_FAILURE;
}

int main(int argc, char *argv[]) {
    if (argc != 3) {
        fputs("usage: tonefall-reference TEMPLATE OUTPUT\n", stderr);
        return EXIT_FAILURE;
    }
    FILE *template = fopen(argv[1], "r");
    if (!template) {
        return fail(argv[1]);
    }
    FILE *out = fopen(argv[2], "w");
    if (out) {
        fill(template, out);
    }
    fclose(template);
    return out && fclose(out) == 0 ? EXIT_SUCCESS : fail(argv[2]);
}
