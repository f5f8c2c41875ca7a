#include "app/project/settings_json.h"

#include <glib.h>
#include <math.h>

json_t *json_of_bytes(const char *bytes) {
    char *escaped = g_uri_escape_string(bytes, " !\"#$&'()*+,/:;<=>?@[\\]^`{|}", true);
    json_t *text = json_string(escaped);
    g_free(escaped);
    return text;
}

file_path json_to_bytes(const char *text) {
    char *bytes = g_uri_unescape_string(text, NULL);
    const file_path path = path_of("%s", bytes ? bytes : text);
    g_free(bytes);
    return path;
}

json_t *setting_to_json(const user_settings *settings, setting_id id) {
    short_string buffer;
    const char *text = settings_text(settings, id, &buffer);
    return text ? json_of_bytes(text) : json_null();
}

json_t *settings_to_json(const user_settings *settings) {
    json_t *object = json_object();
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        /* Once given, this one no longer lets the key spell its own notes. */
        const bool follows_key = id == SETTING_FLATS && !settings_given(settings, id);
        if (setting_table[id].kept & KEPT_IN_PROJECT && !follows_key) {
            json_object_set_new(object, setting_table[id].name, setting_to_json(settings, id));
        }
    }
    return object;
}

bool settings_from_json(user_settings *settings, json_t *object, unsigned kept, value_origin origin,
                        cqt_error *error) {
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        const value_spec *spec = &setting_table[id];
        const json_t *value = spec->kept & kept ? json_object_get(object, spec->name) : NULL;
        const char *text = json_string_value(value);
        if (value && !text && !json_is_null(value)) {
            return cqt_fail(error, CQT_ERROR_IO, "the setting %s is not text", spec->name);
        }
        if (value &&
            !settings_set(settings, id, text ? json_to_bytes(text).text : NULL, origin, error)) {
            return cqt_fail(error, CQT_ERROR_IO, "the setting %s %s", spec->name, error->message);
        }
    }
    return true;
}

json_t *view_to_json(const project_view *view) {
    const scene_selection *chosen = &view->selection;
    return json_pack("{s:f,s:f,s:f,s:f,s:f,s:{s:f,s:f,s:f,s:f}}", "start", view->view.start_seconds,
                     "span", view->view.span_seconds, "low_hz", view->view.low_hz, "high_hz",
                     view->view.high_hz, "playhead", view->playhead_seconds, "selection", "start",
                     chosen->start_seconds, "end", chosen->end_seconds, "low_hz", chosen->low_hz,
                     "high_hz", chosen->high_hz);
}

static bool is_range(double low, double high, double most) {
    return low >= 0 && low <= high && high <= most;
}

bool view_from_json(project_view *view, json_t *object, cqt_error *error) {
    scene_view *shown = &view->view;
    scene_selection *chosen = &view->selection;
    json_error_t cause;
    if (object && json_unpack_ex(object, &cause, 0, "{s:F,s:F,s:F,s:F,s:F,s:{s:F,s:F,s:F,s:F}}",
                                 "start", &shown->start_seconds, "span", &shown->span_seconds,
                                 "low_hz", &shown->low_hz, "high_hz", &shown->high_hz, "playhead",
                                 &view->playhead_seconds, "selection", "start",
                                 &chosen->start_seconds, "end", &chosen->end_seconds, "low_hz",
                                 &chosen->low_hz, "high_hz", &chosen->high_hz) != 0) {
        return cqt_fail(error, CQT_ERROR_IO, "in the view: %s", cause.text);
    }
    return (is_range(0, fabs(shown->start_seconds), EVENT_MAX_SECONDS) &&
            is_range(0, shown->span_seconds, EVENT_MAX_SECONDS) &&
            is_range(0, view->playhead_seconds, EVENT_MAX_SECONDS) &&
            is_range(shown->low_hz, shown->high_hz, EVENT_MAX_HZ) &&
            (shown->high_hz == 0 || (shown->low_hz > 0 && shown->low_hz < shown->high_hz)) &&
            is_range(chosen->start_seconds, chosen->end_seconds, EVENT_MAX_SECONDS) &&
            is_range(chosen->low_hz, chosen->high_hz, EVENT_MAX_HZ)) ||
           cqt_fail(error, CQT_ERROR_IO, "the view is out of range");
}
