/** The values that the user did not type: each command's defaults, and the presets. */
#pragma once

#include "app/cli/options.h"

/** A command's default for an option, as it would be typed; NULL if it is zero or absent. */
const char *default_value(command_id command, option_id option);

/** What a preset gives an option, as it would be typed; NULL if it leaves the default. */
const char *preset_value(preset_id preset, option_id option);

/** Applies the preset that was given, if any, to the options that nothing stronger has set. */
void defaults_apply_preset(options *opts);

/** Sets the defaults that depend on the files or on other options. */
void defaults_adapt(options *opts);

/** Puts an option back to its command's default. */
void defaults_restore(options *opts, option_id option);
