#include "app/reference/parts.h"

#include "app/cli/help.h"
#include "app/project/defaults.h"
#include "app/viewer/command.h"

#include <libavutil/avstring.h>
#include <string.h>

/** "view, render", or "all". */
static short_string commands_served(const value_spec *spec) {
    short_string made = {""};
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        if (value_serves(spec, command)) {
            av_strlcatf(made.text, sizeof made.text, "%s%s", *made.text ? ", " : "",
                        command_table[command].name);
        }
    }
    return spec->commands == IN_ALL ? string_of("all") : made;
}

static bool starts_section(size_t place) {
    return place == 0 || option_spec(option_in_help_order(place))->section !=
                             option_spec(option_in_help_order(place - 1))->section;
}

static bool has_limits(const value_spec *spec) {
    return spec->kind != VALUE_SWITCH && (spec->words || !value_is_text(spec->kind));
}

/** Writes a line in which a hyphen or a quote stays what it is, so that it can be copied. */
static void write_roff_line(FILE *out, const char *request, const char *text) {
    fputs(request, out);
    for (; *text; text++) {
        if (*text == '-') {
            fputs("\\-", out);
        } else if (*text == '\'') {
            fputs("\\(aq", out);
        } else {
            fputc(*text, out);
        }
    }
    fputc('\n', out);
}

void write_man_commands(FILE *out) {
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        write_roff_line(out, ".TP\n.B ", help_usage(command).text);
        write_roff_line(out, "", sentence_of(command_table[command].summary).text);
    }
}

void write_man_options(FILE *out) {
    for (size_t place = 0; place < OPTION_COUNT; place++) {
        const option_id option = option_in_help_order(place);
        const value_spec *spec = option_spec(option);
        const short_string initial = help_default(option, IN_ALL);
        if (starts_section(place)) {
            write_roff_line(out, ".SS ", option_heading(option));
        }
        write_roff_line(out, ".TP\n.B ", help_flags(spec).text);
        write_roff_line(out, "", sentence_of(spec->help).text);
        if (has_limits(spec)) {
            write_roff_line(out, "Takes ", string_of("%s.", value_limits(spec).text).text);
        }
        if (*initial.text) {
            write_roff_line(out, "Default: ", string_of("%s.", initial.text).text);
        }
        if (spec->commands != IN_ALL) {
            fprintf(out, ".RI ( \"%s\" )\n", commands_served(spec).text);
        }
    }
}

void write_man_examples(FILE *out) {
    for (const command_spec *spec = command_table; spec < command_table + COMMAND_COUNT; spec++) {
        for (const char *const *example = spec->examples; *example; example++) {
            write_roff_line(out, "", *example);
        }
    }
}

static void write_markdown_option(FILE *out, option_id option) {
    const value_spec *spec = option_spec(option);
    const short_string flags = help_flags(spec);
    fputs("| `", out);
    for (const char *at = flags.text; *at; at++) {
        fprintf(out, "%s%c", *at == '|' ? "\\" : "", *at);
    }
    fprintf(out, "` | %s", sentence_of(spec->help).text);
    if (has_limits(spec)) {
        fprintf(out, " Takes %s.", value_limits(spec).text);
    }
    fprintf(out, " | %s | %s |\n", help_default(option, IN_ALL).text, commands_served(spec).text);
}

void write_markdown_options(FILE *out) {
    for (size_t place = 0; place < OPTION_COUNT; place++) {
        const option_id option = option_in_help_order(place);
        if (starts_section(place)) {
            fprintf(out,
                    "\n### %s\n\n| Option | Meaning | Default | Commands |\n|---|---|---|---|\n",
                    option_heading(option));
        }
        write_markdown_option(out, option);
    }
    fputc('\n', out);
}

void write_markdown_presets(FILE *out) {
    fputs("\n| Preset | Sets |\n|---|---|\n", out);
    for (preset_id preset = 0; preset < PRESET_COUNT; preset++) {
        short_string keys = {""};
        for (setting_id option = 0; option < SETTING_COUNT; option++) {
            const char *value = preset_value(preset, option);
            if (value) {
                av_strlcatf(keys.text, sizeof keys.text, "%s`%s = %s`", *keys.text ? ", " : "",
                            option_spec(option)->name, value);
            }
        }
        fprintf(out, "| `%s` | %s |\n", settings_word(SETTING_PRESET, (int)preset),
                *keys.text ? keys.text : "Nothing: the defaults suit it");
    }
    fputc('\n', out);
}

static bool is_listed_in(const view_command *command, const char *section) {
    return command->keys[0] && command->section && strcmp(command->section, section) == 0;
}

static void write_markdown_section(FILE *out, const char *section) {
    fprintf(out, "\n## %s\n\n| Keys | Does | Menu |\n|---|---|---|\n", section);
    for (size_t i = 0; i < command_count(); i++) {
        const view_command *command = command_at(i);
        if (is_listed_in(command, section)) {
            char keys[COMMAND_KEYS_BYTES];
            command_describe_keys(command, keys);
            fprintf(out, "| `%s` | %s | %s |\n", keys, command->help,
                    command->menu ? command->menu : "");
        }
    }
}

void write_markdown_keys(FILE *out) {
    for (size_t i = 0; i < command_count(); i++) {
        const char *section = command_at(i)->section;
        size_t first = 0;
        while (section && first < i && !is_listed_in(command_at(first), section)) {
            first++;
        }
        if (section && first == i && command_at(i)->keys[0]) {
            write_markdown_section(out, section);
        }
    }
    fputc('\n', out);
}
