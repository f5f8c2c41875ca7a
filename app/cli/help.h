/** The options table, put into words. */
#pragma once

#include "app/cli/table.h"
#include "app/platform/text.h"

#include <stdio.h>

/** "-o, --output OUT" or "--sharpen, --no-sharpen". */
short_string help_flags(const value_spec *spec);

/** The default of an option, saying for which command if those in `commands` differ. It is empty
 *  where the default is to do without. */
short_string help_default(option_id option, unsigned commands);

/** "tonefall render [OPTION]... FILE... -o OUT" */
short_string help_usage(command_id command);

/** One command's usage, options and examples. */
void help_write_command(FILE *out, command_id command);

/** Every command, and every option. */
void help_write_overview(FILE *out);
