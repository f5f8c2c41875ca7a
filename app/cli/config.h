/** The config file: the long options as keys, for every command or in a section for one. */
#pragma once

#include "app/cli/options.h"

enum { CONFIG_MAX_BYTES = 1 << 20 };

/** Holds the strings that a config gave to options. Starts as all zeros. */
typedef struct {
    char *path;
    char *values[OPTION_COUNT];
} config_strings;

/** Reads `opts->config`, or else the user's own config if there is one, into the options that no
 *  flag has set. Keys for other commands are checked, then ignored. */
bool config_load(options *opts, config_strings *strings, cqt_error *error);

/** As config_load, for the `size` bytes of a file called `opts->config`, then a zero byte. */
bool config_parse(const char *text, size_t size, options *opts, config_strings *strings,
                  cqt_error *error);

/** Names the keys by which the user's own config changes the numbers that a command writes. It
 *  was probably written with pictures in mind, and nothing on the command line shows it. */
void config_announce(const options *opts);

void config_strings_free(config_strings *strings);
