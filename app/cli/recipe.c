/* The inverse of parsing: options back into a command line. */
#include "app/cli/defaults.h"
#include "app/cli/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** Writes `prefix` and `text` as one word that a POSIX shell takes literally. */
static void write_word(FILE *line, const char *prefix, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789+,-./:_";
    fprintf(line, " %s", prefix);
    if (*text && !text[strspn(text, plain)]) {
        fputs(text, line);
        return;
    }
    fputc('\'', line);
    for (; *text; text++) {
        if (*text == '\'') {
            fputs("'\\'", line);
        }
        fputc(*text, line);
    }
    fputc('\'', line);
}

static void write_path(FILE *line, const char *path) {
    write_word(line, path[0] == '-' && path[1] ? "./" : "", path);
}

static void write_option(FILE *line, const option_spec *spec, const char *value) {
    if (spec->kind == VALUE_SWITCH) {
        fprintf(line, " --%s", strcmp(value, "yes") == 0 ? spec->name : spec->opposite);
    } else if (strncmp(value, "--", 2) == 0) {
        write_word(line, string_of("--%s=", spec->name).text, value);
    } else {
        fprintf(line, " --%s", spec->name);
        write_word(line, "", value);
    }
}

/** Whether the option changes what a still picture shows. A preset's values are spelt out. The
 *  tuner and the chroma ring read a present moment, which a still lacks. */
static bool shapes_picture(option_id option) {
    return option >= OPTION_CHANNEL && option <= OPTION_UI_SCALE && option != OPTION_PRESET &&
           option != OPTION_SPAN && option != OPTION_TUNER && option != OPTION_CHROMA &&
           option_serves(&option_table[option], COMMAND_RENDER);
}

/** What render would take for `option` if the command left it out. */
static options unspoken(const options *opts, option_id option) {
    options assumed = *opts;
    assumed.command = COMMAND_RENDER;
    assumed.with_mic = false;
    defaults_restore(&assumed, option);
    defaults_adapt(&assumed);
    return assumed;
}

char *options_render_command(const options *opts) {
    char *command = NULL;
    size_t size;
    FILE *line = open_memstream(&command, &size);
    if (!line) {
        return NULL;
    }
    fputs("tonefall render", line);
    write_path(line, opts->files[0]);
    if (opts->config) {
        fputs(" --config /dev/null", line);
    }
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const options assumed = unspoken(opts, option);
        short_string buffers[2];
        const char *value = value_text(opts, option, &buffers[0]);
        const char *otherwise = value_text(&assumed, option, &buffers[1]);
        /* Left out, this one would let the key spell each note in its own way. */
        const bool overrides_key =
            option == OPTION_FLATS && opts->key_name && options_given(opts, option);
        if (shapes_picture(option) && value &&
            (overrides_key || !otherwise || strcmp(value, otherwise) != 0)) {
            write_option(line, &option_table[option], value);
        }
    }
    fputs(" -o", line);
    write_path(line, opts->output);
    const bool failed = ferror(line);
    if (fclose(line) != 0 || failed) {
        free(command);
        return NULL;
    }
    return command;
}
