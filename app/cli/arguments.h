/** From the command line and the config to options. */
#pragma once

#include "app/cli/config.h"

/** The options, and the memory that they point into besides `argv`. */
typedef struct {
    options opts;
    bool command_named; /**< False if the viewer runs because no command was typed. */
    const char **operands;
    config_strings strings;
} arguments;

/** Wrong usage is CQT_ERROR_ARGUMENT. With --help or --version nothing else need make sense, and
 *  no config is read. Free `parsed` even on failure. One thread only, as getopt_long demands. */
bool arguments_parse(int argc, char *const argv[], arguments *parsed, cqt_error *error);
void arguments_free(arguments *parsed);
