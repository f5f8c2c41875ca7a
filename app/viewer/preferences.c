#include "app/project/defaults.h"
#include "app/project/project_file.h"
#include "app/project/settings_json.h"
#include "app/project/unsaved.h"
#include "app/viewer/viewer_internal.h"

#include <string.h>
#include <unistd.h>

enum { MOST_FILES = 200, MOST_BYTES = 4 << 20 };

static file_path state_path(void) {
    return paths_user_state("state.json");
}

/** The member, made afresh if it is not of the type of `empty`, which this takes over. */
static json_t *member(json_t *object, const char *name, json_t *empty) {
    const json_t *found = json_object_get(object, name);
    if (found && empty && json_typeof(found) == json_typeof(empty)) {
        json_decref(empty);
    } else {
        json_object_set_new(object, name, empty);
    }
    return json_object_get(object, name);
}

static json_t *load(const viewer *v) {
    file_stamp stamp;
    json_t *root = v->preferences.enabled && file_stamp_read(state_path().text, &stamp, NULL) &&
                           stamp.bytes < MOST_BYTES
                       ? json_load_file(state_path().text, 0, NULL)
                       : NULL;
    if (!json_is_object(root)) {
        json_decref(root);
        root = json_object();
    }
    return root;
}

static void list_recent(view_preferences *preferences, json_t *root) {
    const json_t *files = json_object_get(root, "files");
    preferences->recent_count = 0;
    for (size_t i = 0;
         i < json_array_size(files) && preferences->recent_count < PREFERENCES_MAX_RECENT; i++) {
        const char *path = json_string_value(json_object_get(json_array_get(files, i), "path"));
        if (path) {
            preferences->recent[preferences->recent_count++] = json_to_bytes(path);
        }
    }
}

/** Takes over `root`. */
static void save(viewer *v, json_t *root) {
    char *text = v->preferences.enabled ? json_dumps(root, JSON_INDENT(1)) : NULL;
    output *out = text && folder_make(path_folder(state_path().text).text, true, NULL)
                      ? output_open(state_path().text, OUTPUT_REPLACE, NULL)
                      : NULL;
    if (out) {
        output_make_private(out);
        output_printf(out, NULL, "%s\n", text);
        output_commit(out, NULL);
        list_recent(&v->preferences, root);
    }
    output_close(out);
    free(text);
    json_decref(root);
}

/** One that cannot be read, as from another version, does not spoil the others. */
static void read_settings(user_settings *settings, const json_t *object) {
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        const char *name = setting_table[id].name;
        json_t *one = json_pack("{s:O*}", name, json_object_get(object, name));
        user_settings read = *settings;
        cqt_error error;
        if (settings_from_json(&read, one, KEPT_AS_PREFERENCE, ORIGIN_REMEMBERED, &error)) {
            *settings = read;
        }
        json_decref(one);
    }
}

void preferences_load(viewer *v) {
    view_preferences *preferences = &v->preferences;
    preferences->enabled = !viewer_is_scripted(v) && state_path().text[0];
    preferences->first_start = preferences->enabled && access(state_path().text, F_OK) != 0;
    json_t *root = load(v);
    user_settings remembered = settings_default(COMMAND_VIEW), settings = v->request->settings;
    read_settings(&remembered, json_object_get(root, "settings"));
    defaults_yield_presets(&remembered, &settings);
    cqt_error error;
    const bool usable = settings_overlay(&settings, &remembered, &error);
    preferences->start = preferences->noted = v->state.settings =
        usable ? settings : v->request->settings;
    preferences->maximized = json_is_true(json_object_get(root, "maximized"));
    list_recent(preferences, root);
    json_decref(root);
}

void preferences_carry_over(user_settings *settings, const user_settings *present) {
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        short_string buffer;
        if (present->origin[id] == ORIGIN_WINDOW && !(setting_table[id].kept & KEPT_IN_PROJECT)) {
            settings_set(settings, id, settings_text(present, id, &buffer), ORIGIN_WINDOW, NULL);
        }
    }
}

/** A remembered device that is not connected gives way to the system's, and is still remembered. */
static void replace_absent(viewer *v, setting_id id, sound_state device, const char *what) {
    user_settings *settings = &v->state.settings;
    const char *name = settings_text(settings, id, &(short_string){""});
    if (device == SOUND_ABSENT && settings->origin[id] == ORIGIN_REMEMBERED && name && *name) {
        settings_set(settings, id, NULL, ORIGIN_REMEMBERED, NULL);
        settings_set(&v->preferences.start, id, NULL, ORIGIN_REMEMBERED, NULL);
        view_say(&v->state, "The %s of last time is not connected. Using the system's", what);
    }
}

static void replace_absent_devices(viewer *v) {
    if (v->sources.input) {
        replace_absent(v, SETTING_INPUT, capture_read_status(v->sources.input).device.state,
                       "microphone");
    }
    replace_absent(v, SETTING_OUTPUT_DEVICE, player_read_status(v->sources.speaker).device.state,
                   "output");
}

void preferences_poll(viewer *v, bool closing) {
    const user_settings *now = &v->state.settings, *noted = &v->preferences.noted;
    json_t *root = closing ? load(v) : NULL;
    replace_absent_devices(v);
    for (setting_id id = 0; v->preferences.enabled && id < SETTING_COUNT; id++) {
        const value_origin origin = now->origin[id];
        /* A setting goes back to its default when a preset or a workspace is chosen. */
        const bool changed = origin == ORIGIN_WINDOW
                                 ? noted->origin[id] != origin || !settings_agree(now, noted, id)
                                 : origin == ORIGIN_DEFAULT && noted->origin[id] != origin;
        if (changed && setting_table[id].kept & KEPT_AS_PREFERENCE) {
            root = root ? root : load(v);
            json_t *settings = member(root, "settings", json_object());
            json_object_del(settings, setting_table[id].name);
            if (origin == ORIGIN_WINDOW) {
                json_object_set_new(settings, setting_table[id].name, setting_to_json(now, id));
            }
        }
    }
    v->preferences.noted = *now;
    if (closing && now->origin[SETTING_SIZE] <= ORIGIN_REMEMBERED) {
        const window_geometry geometry = window_remembered_geometry(v->display.win);
        json_object_set_new(member(root, "settings", json_object()), "size",
                            json_sprintf("%dx%d", geometry.size.width, geometry.size.height));
        json_object_set_new(root, "maximized", json_boolean(geometry.maximized));
    }
    if (root) {
        save(v, root);
    }
}

/** The entry for a file, which is moved to the front. */
static json_t *bring_forward(json_t *root, const char *path) {
    json_t *files = member(root, "files", json_array()), *name = json_of_bytes(path);
    json_t *entry = json_pack("{s:O}", "path", name);
    for (size_t i = json_array_size(files); i-- > 0;) {
        const bool same = json_equal(json_object_get(json_array_get(files, i), "path"), name);
        if (same) {
            json_object_update(entry, json_array_get(files, i));
        }
        if (same || i >= MOST_FILES) {
            json_array_remove(files, i);
        }
    }
    json_decref(name);
    return json_array_insert_new(files, 0, entry) == 0 ? entry : NULL;
}

static bool is_worth_listing(const viewer *v) {
    const char *path = v->session.path.text;
    return v->preferences.enabled && !unsaved_contains(path) &&
           file_stamp_read(path, &(file_stamp){0}, NULL);
}

/** One that was saved for the file, or else one of its name beside it. */
static file_path find_project(const json_t *entry, const char *path) {
    const char *saved = json_string_value(json_object_get(entry, "project"));
    const file_path candidates[] = {
        saved ? json_to_bytes(saved) : (file_path){""},
        path_of("%s/%s." PROJECT_ENDING, path_folder(path).text, path_stem(path).text)};
    return access(candidates[0].text, R_OK) == 0   ? candidates[0]
           : access(candidates[1].text, R_OK) == 0 ? candidates[1]
                                                   : (file_path){""};
}

void preferences_note_opened(viewer *v) {
    view_preferences *preferences = &v->preferences;
    preferences->view = (project_view){0};
    preferences->project.text[0] = '\0';
    preferences->noted = v->state.settings;
    if (is_worth_listing(v)) {
        json_t *root = load(v), *entry = bring_forward(root, v->session.path.text);
        project_view view = {0};
        if (!v->session.is_project && view_from_json(&view, json_object_get(entry, "view"), NULL)) {
            preferences->view = view;
        }
        if (!v->session.is_project && !store_path(v->session.store)) {
            preferences->project = find_project(entry, v->session.path.text);
        }
        save(v, root);
    }
    if (store_path(v->session.store) && !v->session.is_project) {
        preferences_note_project(v, store_path(v->session.store));
    }
}

void preferences_note_view(viewer *v) {
    if (is_worth_listing(v) && !v->session.is_project && v->begun) {
        json_t *root = load(v);
        json_object_set_new(bring_forward(root, v->session.path.text), "view",
                            view_to_json(&v->state.work->view));
        if (store_path(v->session.store)) {
            bring_forward(root, store_path(v->session.store));
        }
        save(v, root);
    }
}

void preferences_note_project(viewer *v, const char *path) {
    json_t *root = load(v);
    if (is_worth_listing(v) && !v->session.is_project) {
        json_object_set_new(bring_forward(root, v->session.path.text), "project",
                            json_of_bytes(path));
    }
    bring_forward(root, path);
    save(v, root);
    v->preferences.project.text[0] = '\0';
}

bool preferences_flag(const viewer *v, const char *name) {
    json_t *root = load(v);
    const bool on = json_is_true(json_object_get(json_object_get(root, "window"), name));
    json_decref(root);
    return on;
}

void preferences_set_flag(viewer *v, const char *name, bool on) {
    json_t *root = load(v);
    json_object_set_new(member(root, "window", json_object()), name, json_boolean(on));
    save(v, root);
}
