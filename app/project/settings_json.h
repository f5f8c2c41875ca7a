/** Settings and a view as JSON, for the project file and for what the window remembers. */
#pragma once

#include "app/project/project.h"

#include <jansson.h>

/** A string with each byte that is not UTF-8, and each "%", written as %XX; and the way back. */
json_t *json_of_bytes(const char *bytes);
file_path json_to_bytes(const char *text);

/** As it would be typed, or null if it is absent. NULL is out of memory. */
json_t *setting_to_json(const user_settings *settings, setting_id id);

/** Those that a project keeps, each under its name. */
json_t *settings_to_json(const user_settings *settings);

/** Sets those that are `kept` so. Other names are passed over. */
bool settings_from_json(user_settings *settings, json_t *object, unsigned kept, value_origin origin,
                        cqt_error *error);

json_t *view_to_json(const project_view *view);
bool view_from_json(project_view *view, json_t *object, cqt_error *error);
