/** The commands, and the options that are not settings. With the table of settings, this is the one
 *  description of the command line: the flags, the config's keys, the help, the man page, the
 *  completions and the option table of docs/command-line.md all come from it. */
#pragma once

#include "app/cli/options.h"

typedef struct {
    const char *name, *operands, *summary;
    size_t least_files, most_files;
    /** What a command that takes -o writes, the default first. */
    size_t format_count;
    output_format formats[3];
    const char *examples[4]; /**< Ends with NULL. */
} command_spec;

extern const command_spec command_table[COMMAND_COUNT];

const value_spec *option_spec(option_id option);

/** A command's default, as it would be typed; NULL if it is zero or absent. */
const char *option_default(command_id command, option_id option);

/** The option at this place, below OPTION_COUNT, in the help. */
option_id option_in_help_order(size_t place);

/** The heading of the section that holds this option. */
const char *option_heading(option_id option);

/** Finds an option by its name, or by its `opposite`, which sets `negated`. */
bool option_find(const char *name, option_id *option, bool *negated);

/** The name of an option that `typed` may be a slip for, or NULL. */
const char *option_suggest(const char *typed);

/** The ending of a file of this format, without its dot. */
const char *format_ending(output_format format);

bool format_is_binary(output_format format);

/** What a command writes, as "csv or mid", or as ".csv or .mid". */
short_string command_formats(command_id command, bool as_endings);

/** How a sentence names it: "the viewer", "render". */
const char *command_title(command_id command);

/** Ignores letter case. */
bool command_find(const char *name, command_id *command);
const char *command_suggest(const char *typed);
