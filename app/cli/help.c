#include "app/cli/help.h"

#include <libavutil/avstring.h>
#include <string.h>

enum { LINE_COLUMNS = 80, FLAG_COLUMNS = 27 };

short_string help_flags(const value_spec *spec) {
    const short_string letter =
        spec->letter ? string_of("-%c, ", spec->letter) : (short_string){""};
    if (spec->lists_opposite) {
        return string_of("--%s, --%s", spec->name, spec->opposite);
    }
    return spec->placeholder ? string_of("%s--%s %s", letter.text, spec->name, spec->placeholder)
                             : string_of("%s--%s", letter.text, spec->name);
}

short_string help_default(option_id option, unsigned commands) {
    const value_spec *spec = option_spec(option);
    if (option == OPTION_OUTPUT && commands == IN_ALL) {
        return string_of("- for text");
    }
    short_string made = {""};
    const char *usual = NULL;
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        if (!(commands >> command & 1) || !value_serves(spec, command)) {
            continue;
        }
        const char *text = option_default(command, option);
        text = spec->kind == VALUE_SWITCH ? (text ? "on" : "off") : (text ? text : "");
        if (!usual) {
            usual = text;
            made = string_of("%s", text);
        } else if (strcmp(text, usual) != 0) {
            av_strlcatf(made.text, sizeof made.text, "%s%s for %s", *made.text ? "; " : "", text,
                        command_title(command));
        }
    }
    return strcmp(made.text, "off") == 0 ? (short_string){""} : made;
}

short_string help_usage(command_id command) {
    const command_spec *spec = &command_table[command];
    const short_string name =
        command == COMMAND_VIEW ? (short_string){""} : string_of(" %s", spec->name);
    return string_of("tonefall%s [OPTION]...%s%s", name.text, *spec->operands ? " " : "",
                     spec->operands);
}

/** Writes `term`, and `text` wrapped in a column to its right. */
static void write_entry(FILE *out, const char *term, const char *text) {
    int column = fprintf(out, "  %s ", term);
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length >= LINE_COLUMNS) {
            fputc('\n', out);
            column = 0;
        }
        const int gap = column < FLAG_COLUMNS ? FLAG_COLUMNS - column : 1;
        column += fprintf(out, "%*s%.*s", gap, "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', out);
}

/** The option's limits, less the formats that none of `commands` writes. */
static short_string limits_for(option_id option, unsigned commands) {
    for (command_id command = 0; option == OPTION_FORMAT && command < COMMAND_COUNT; command++) {
        if (commands == 1U << command) {
            return command_formats(command, false);
        }
    }
    return value_limits(option_spec(option));
}

static void write_option(FILE *out, option_id option, unsigned commands) {
    const value_spec *spec = option_spec(option);
    const short_string initial = help_default(option, commands);
    char text[3 * sizeof(short_string)] = "";
    av_strlcat(text, spec->help, sizeof text);
    if ((spec->words && spec->kind != VALUE_TUNING) || spec->kind == VALUE_KEY) {
        av_strlcatf(text, sizeof text, ": %s", limits_for(option, commands).text);
    }
    if (*initial.text) {
        av_strlcatf(text, sizeof text, " (default %s)", initial.text);
    }
    write_entry(out, help_flags(spec).text, text);
}

static void write_options(FILE *out, unsigned commands) {
    const char *heading = NULL;
    for (size_t place = 0; place < OPTION_COUNT; place++) {
        const option_id option = option_in_help_order(place);
        if (!(option_spec(option)->commands & commands)) {
            continue;
        }
        if (heading != option_heading(option)) {
            heading = option_heading(option);
            fprintf(out, "\n%s:\n", heading);
        }
        write_option(out, option, commands);
    }
    if (commands & IN_FRAMES) {
        fputs("\nA PITCH is in Hz, or a note such as A0, F#2 or Bb3.", out);
    }
    if (commands & IN_SOUND) {
        fputs("\nA TIME is in seconds, m:ss or h:mm:ss. A FILE of - is standard input.\n"
              "Any switch is turned off by --no- before its name.\n",
              out);
    }
}

void help_write_command(FILE *out, command_id command) {
    const command_spec *spec = &command_table[command];
    fprintf(out, "Usage: %s\n%s\n", help_usage(command).text, sentence_of(spec->summary).text);
    write_options(out, 1U << command);
    for (size_t i = 0; spec->examples[i]; i++) {
        fprintf(out, "%s  %s\n", i ? "" : "\nExamples:\n", spec->examples[i]);
    }
}

void help_write_overview(FILE *out) {
    fputs("Usage: tonefall [COMMAND] [OPTION]... [FILE]...\n"
          "Show sound as musicians hear it. With no command, open the viewer.\n\nCommands:\n",
          out);
    for (const command_spec *spec = command_table; spec < command_table + COMMAND_COUNT; spec++) {
        write_entry(out, string_of("%s %s", spec->name, spec->operands).text, spec->summary);
    }
    write_options(out, IN_ALL);
    fputs("\n'tonefall COMMAND --help' gives one command's options, with examples.\n"
          "F1 in the viewer lists its keys. 'man tonefall' has the limits and the config.\n",
          out);
}
