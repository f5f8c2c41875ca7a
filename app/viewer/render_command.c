#include "app/viewer/render_command.h"

#include "app/formats/numbers.h"
#include "app/project/defaults.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_printable(const char *text) {
    while (text_printable_bytes(text) > 0) {
        text += text_printable_bytes(text);
    }
    return !*text;
}

/** Writes `prefix` and `text` as one word that a shell takes literally. */
static void write_word(FILE *line, const char *prefix, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789+,-./:_";
    fprintf(line, " %s", prefix);
    if (*text && !text[strspn(text, plain)]) {
        fputs(text, line);
        return;
    }
    /* A clipboard and a terminal would alter other bytes, so those are written as escapes. */
    const bool escaped = !is_printable(text);
    fputs(escaped ? "$'" : "'", line);
    while (*text) {
        const size_t bytes = text_printable_bytes(text);
        if (escaped && (bytes == 0 || *text == '\'' || *text == '\\')) {
            fprintf(line, "\\%03o", (unsigned char)*text++);
        } else if (*text == '\'') {
            fputs("'\\''", line);
            text++;
        } else {
            text += fwrite(text, 1, bytes, line) ? bytes : 1;
        }
    }
    fputc('\'', line);
}

static void write_path(FILE *line, const char *path) {
    write_word(line, path[0] == '-' && path[1] ? "./" : "", path);
}

static void write_option(FILE *line, const value_spec *spec, const char *value) {
    if (spec->kind == VALUE_SWITCH) {
        fprintf(line, " --%s", strcmp(value, "yes") == 0 ? spec->name : spec->opposite);
    } else if (strncmp(value, "--", 2) == 0) {
        write_word(line, string_of("--%s=", spec->name).text, value);
    } else {
        fprintf(line, " --%s", spec->name);
        write_word(line, "", value);
    }
}

/** Whether it changes what a still picture shows. A preset's values are spelt out. The tuner and
 * the chroma ring read a present moment, which a still lacks. */
static bool shapes_picture(setting_id id) {
    return id != SETTING_PRESET && id != SETTING_SPAN && id != SETTING_TUNER &&
           id != SETTING_CHROMA && value_serves(&setting_table[id], COMMAND_RENDER);
}

/** What render would take for a setting if the command left it out. */
static user_settings with_default(const user_settings *settings, setting_id id) {
    user_settings assumed = *settings;
    assumed.command = COMMAND_RENDER;
    defaults_restore(&assumed, id);
    defaults_adapt(&assumed);
    return assumed;
}

static void write_number(FILE *line, const char *name, double value) {
    if (value > 0) {
        fprintf(line, " --%s %s", name, string_of_number(value).text);
    }
}

static void write_settings(FILE *line, const user_settings *settings, bool of_project) {
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        const user_settings assumed = with_default(settings, id);
        short_string buffers[2];
        const char *value = settings_text(settings, id, &buffers[0]);
        const char *otherwise = settings_text(&assumed, id, &buffers[1]);
        /* Left out, this one would let the key spell each note in its own way. */
        const bool overrides_key =
            id == SETTING_FLATS && settings->key_name[0] && settings_given(settings, id);
        const bool differs =
            value && (overrides_key || !otherwise || strcmp(value, otherwise) != 0);
        /* A view that is zoomed in has a range of its own. */
        const bool is_range = id == SETTING_FMIN || id == SETTING_BINS;
        if (shapes_picture(id) && differs &&
            (!of_project || is_range || !(setting_table[id].kept & KEPT_IN_PROJECT))) {
            write_option(line, &setting_table[id], value);
        }
    }
}

char *render_command_write(const render_recipe *recipe) {
    char *command = NULL;
    size_t size;
    FILE *line = open_memstream(&command, &size);
    if (!line) {
        return NULL;
    }
    fputs("tonefall render", line);
    write_path(line, recipe->path);
    if (recipe->has_config) {
        fputs(" --config /dev/null", line);
    }
    write_number(line, "track", recipe->decoding.track);
    write_number(line, "rate", recipe->decoding.sample_rate);
    write_number(line, "start", recipe->start_seconds);
    write_number(line, "duration", recipe->duration_seconds);
    if (recipe->compare) {
        fputs(" --compare", line);
        write_path(line, recipe->compare);
    }
    write_settings(line, &recipe->settings, recipe->of_project);
    fputs(recipe->of_project ? " --no-tuner --no-chroma" : "", line);
    fputs(" -o", line);
    write_path(line, recipe->output);
    const bool failed = ferror(line);
    if (fclose(line) != 0 || failed) {
        free(command);
        return NULL;
    }
    return command;
}
