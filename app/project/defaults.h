/** The values that the user did not type: each command's defaults, presets and workspaces. */
#pragma once

#include "app/project/settings.h"

/** A command's default, as it would be typed; NULL if it is zero or absent. */
const char *default_value(command_id command, setting_id id);

/** What a preset gives a setting, as it would be typed; NULL if it leaves the default. */
const char *preset_value(preset_id preset, setting_id id);

/** Applies the workspace and the preset that a flag or the config gave, if any, to the settings
 * that nothing stronger has set. */
void defaults_apply_presets(user_settings *settings);

/** Changes every setting that presets cover, or workspaces, as when one is chosen in the window. */
void defaults_switch_preset(user_settings *settings, preset_id preset);
void defaults_switch_workspace(user_settings *settings, workspace_kind workspace);

/** Takes back what their workspace and their preset gave to settings that were remembered, where
 *  `stronger` names another. */
void defaults_yield_presets(user_settings *remembered, const user_settings *stronger);

/** Sets the defaults that depend on other settings. */
void defaults_adapt(user_settings *settings);

/** Sets those that depend on what is shown. */
void defaults_adapt_to_source(user_settings *settings, bool live, bool singing);

/** Puts a setting back to its command's default. */
void defaults_restore(user_settings *settings, setting_id id);
