/* Joins the interface to the viewer: gathers the facts that it shows, runs its passes, and has the
 * commands that open its panel and dialogs. */
#include "app/viewer/ui/feature.h"

#include "app/platform/clock.h"
#include "app/viewer/input.h"
#include "app/viewer/marks.h"
#include "app/viewer/tracks.h"
#include "app/viewer/ui/command_list.h"
#include "app/viewer/viewer_internal.h"
#include "render/ticks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double DEVICE_POLL_SECONDS = 0.5, DEVICE_SEARCH_SECONDS = 4;

struct interface_view {
    ui_context *ui;
    ui_screen screen; /**< All zeros before the first frame. */
    ui_result result;
    interface_state state;
    command_list commands;
    interface_track tracks[PROJECT_MAX_TRACKS];
    number_label lengths[PROJECT_MAX_TRACKS];
    sound_choice_list devices[SOUND_DIRECTIONS], fresh_devices;
    double next_devices_seconds, next_search_seconds;
    bool exporting;
    workspace_kind first_workspace; /**< Choosing another answers the welcome. */
};

static void set_panel(viewer *v, bool open) {
    if (v->interface->state.panel != open) {
        v->interface->state.panel = open;
        preferences_set_flag(v, "panel", open);
    }
}

static void toggle_panel(viewer *v, const command_args *args) {
    (void)args;
    set_panel(v, !v->interface->state.panel);
}

/** The feature whose page has this number, or NULL. */
static const viewer_feature *feature_of_page(size_t page) {
    const viewer_feature *const *feature = viewer_features;
    while (*feature && !((*feature)->page && page-- == 0)) {
        feature++;
    }
    return *feature;
}

static void show_tab(viewer *v, const command_args *args) {
    size_t *tab = &v->interface->state.tab;
    *tab = strcmp(args->text, "Marks") == 0 ? TAB_MARKS : TAB_TRACKS;
    for (size_t page = 0; feature_of_page(page); page++) {
        *tab = strcmp(feature_of_page(page)->page_name, args->text) == 0 ? TAB_COUNT + page : *tab;
    }
    set_panel(v, true);
}

static void show_setting(viewer *v, const command_args *args) {
    v->interface->state.tab = TAB_SETTINGS;
    v->interface->state.sought = &setting_table[args->setting];
    set_panel(v, true);
}

static void open_search(viewer *v, const command_args *args) {
    (void)args;
    v->interface->state.help = false;
    v->interface->state.search = (command_search){.open = true};
}

static void open_help(viewer *v, const command_args *args) {
    (void)args;
    v->interface->state.help = true;
    v->interface->state.help_topic = 0;
}

static void open_welcome(viewer *v, const command_args *args) {
    (void)args;
    v->interface->state.welcome = true;
    v->interface->first_workspace = v->state.settings.workspace;
}

void interface_rename_mark(viewer *v, const command_args *args) {
    (void)args;
    v->interface->state.renaming = RENAMING_STARTS;
    v->state.message.text[0] = '\0';
}

static view_effects choose_scale(view_state *state, const command_args *args) {
    view_set(state, SETTING_TEMPERAMENT, args->text);
    return 0;
}

static view_effects toggle_diagnostics(view_state *state, const command_args *args) {
    (void)args;
    state->diagnostics = !state->diagnostics;
    return 0;
}

static bool has_diagnostics(const viewer *v) {
    return v->state.diagnostics;
}

static bool has_panel(const viewer *v) {
    return v->interface && v->interface->state.panel;
}

static const char WINDOW[] = "Window", MARKS[] = "Marks and undo";

/* clang-format off */
static const view_command COMMANDS[] = {
    {"panel", WINDOW, "Settings, tracks and marks", "View", "Side panel", {"F9"},
     .starts_group = true, .act = toggle_panel, .is_on = has_panel},
    {"list-marks", MARKS, "List the marks", "Marks", "List the marks", .starts_group = true,
     .act = show_tab, .text = "Marks"},
    {"list-tracks", WINDOW, "List the tracks", "Tracks", "List the tracks", .starts_group = true,
     .act = show_tab, .text = "Tracks"},
    {"show-page", .help = "Show a page of the panel", .act = show_tab},
    {"show-setting", .help = "Show a setting", .act = show_setting},
    {"choose-scale", .help = "Choose a Scala file", .run = choose_scale,
     .chooser = &(const chooser_request){"Choose a scale", .kind = "Scala files", .extensions = "scl"}},
    {"menus", WINDOW, "Open the menus", .keys = {"F10", "Alt+initial"}},
    {"focus", WINDOW, "Go from control to control", .keys = {"Tab"}, .reverse_key = "Shift+Tab"},
    {"search", WINDOW, "Find a command or setting", "Help", "Find a command…", {"Ctrl+K"},
     .act = open_search},
    {"help", WINDOW, "Help", "Help", "Keys and gestures", {"F1", "?"}, .act = open_help},
    {"welcome", WINDOW, "Offer the ways to start", "Help", "Ways to start", .act = open_welcome},
    {"diagnostics", WINDOW, "Show the compute device and the frame rate", "Help", "Diagnostics",
     .starts_group = true, .run = toggle_diagnostics, .is_on = has_diagnostics},
};
/* clang-format on */

static const char *read_clipboard(void *win) {
    return window_clipboard(win);
}

static void write_clipboard(void *win, const char *text) {
    window_set_clipboard(win, text);
}

static bool start(viewer *v, cqt_error *error) {
    struct interface_view *view = v->interface = calloc(1, sizeof *view);
    if (!view) {
        return cqt_out_of_memory(error);
    }
    v->state.diagnostics = v->request->drawing.debug;
    view->state.panel = preferences_flag(v, "panel");
    view->state.welcome = v->preferences.first_start && !v->request->file && !v->request->project &&
                          !v->request->target;
    view->first_workspace = v->state.settings.workspace;
    view->ui = ui_create((ui_clipboard){read_clipboard, write_clipboard, v->display.win}, error);
    return view->ui != NULL;
}

static void stop(viewer *v) {
    if (v->interface) {
        ui_destroy(v->interface->ui);
        free(v->interface);
    }
}

static void begin(viewer *v) {
    interface_state *state = &v->interface->state;
    state->offer_declined = false;
    state->welcome &= v->display.pacing.frames == 0;
    state->renaming = RENAMING_NONE;
}

static bool same_devices(const sound_choice_list *a, const sound_choice_list *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        if (strcmp(a->choices[i].key, b->choices[i].key) != 0 ||
            strcmp(a->choices[i].label, b->choices[i].label) != 0) {
            return false;
        }
    }
    return a->count == b->count;
}

static bool update(viewer *v) {
    struct interface_view *view = v->interface;
    bool changed = view->exporting != exports_are_running(v);
    view->exporting = exports_are_running(v);
    view->state.welcome &= v->state.settings.workspace == view->first_workspace;
    if (!view->state.panel || view->state.tab != TAB_SETTINGS ||
        clock_seconds() < view->next_devices_seconds) {
        return changed;
    }
    view->next_devices_seconds = clock_seconds() + DEVICE_POLL_SECONDS;
    if (clock_seconds() >= view->next_search_seconds) {
        view->next_search_seconds = clock_seconds() + DEVICE_SEARCH_SECONDS;
        sound_system_refresh(v->sources.sound);
    }
    for (sound_direction direction = 0; direction < SOUND_DIRECTIONS; direction++) {
        sound_system_choices(v->sources.sound, direction, (channel_choice){0},
                             &view->fresh_devices);
        if (!same_devices(&view->fresh_devices, &view->devices[direction])) {
            view->devices[direction] = view->fresh_devices;
            changed = true;
        }
    }
    return changed;
}

static rgba_color track_color(const viewer *v, track_id id) {
    const timeline *line = &v->sources.line;
    const color_theme theme = color_theme_of(v->state.settings.theme);
    for (size_t layer = 0; layer < SCENE_LAYERS && line->shown[layer]; layer++) {
        if (line->layers[layer].track == id) {
            return line->shown[1] ? theme.layers[layer] : theme.accent;
        }
    }
    return (rgba_color){0};
}

static size_t list_tracks(const viewer *v) {
    struct interface_view *view = v->interface;
    size_t count = 0;
    for (size_t i = 0; i < v->state.work->track_count; i++) {
        const project_track *track = &v->state.work->tracks[i];
        if (!track->sound) {
            continue;
        }
        const audio_state state = track->sound->state;
        view->lengths[count] = label_time(floor(track_audio_seconds(track->sound)), 1, true);
        const char *trouble =
            state == AUDIO_MISSING ? "The file is missing" : "The file has changed";
        const char *length =
            track->id == v->state.facts.recording_track ? "Recording" : view->lengths[count].text;
        view->tracks[count++] =
            (interface_track){track->id,
                              track->name.text,
                              state >= AUDIO_CHANGED ? trouble : length,
                              track_color(v, track->id),
                              !track->hidden,
                              !track->muted,
                              state >= AUDIO_CHANGED,
                              v->state.drags_track && track == tracks_chosen(&v->state),
                              track == tracks_chosen(&v->state),
                              track->offset_seconds};
    }
    return count;
}

static void describe_page(viewer *v, size_t page, ui_context *ui) {
    feature_of_page(page)->page(v, ui);
}

static const char *play_label(const view_state *state) {
    if (state->following || state->facts.playing) {
        return state->following ? "Freeze" : "Pause";
    }
    if (state->facts.sings) {
        return "Sing";
    }
    return state->has_playhead ? "Play" : "Resume";
}

static ui_screen screen_of(const render_scene *scene) {
    return (ui_screen){scene->width, scene->height, scene->scale, scene->theme};
}

static void add_work(interface_facts *facts, viewer *v) {
    const view_state *state = &v->state;
    const interface_state *shown = &v->interface->state;
    facts->tracks = v->interface->tracks;
    facts->track_count = shown->panel ? list_tracks(v) : 0;
    facts->marks = event_list_all(project_events(state->work, ROLE_MARKS));
    facts->chosen_mark = marks_chosen(state);
    if (facts->chosen_mark) {
        facts->chosen_mark_rect = layout_event_label(&state->layout, facts->chosen_mark, 1);
    }
    facts->question = &v->session.question;
    facts->offered_project = v->preferences.project.text[0] ? v->preferences.project.text : NULL;
    if (exports_are_running(v)) {
        const char *path = v->exports.heard   ? v->exports.heard_path.text
                           : v->exports.sound ? v->exports.pending.path.text
                                              : v->exports.child_output.text;
        facts->exported_name = path_name(path);
        facts->quits_after_export = v->session.quitting;
        facts->exported_share = exports_progress(&v->exports);
    }
    facts->sound_is_missing = session_troubled_track(state->work) != NULL;
}

/** For the picture that is on the screen, or is about to be. */
static interface_facts gather_facts(viewer *v) {
    struct interface_view *view = v->interface;
    view_state *state = &v->state;
    const render_scene *scene = &v->display.scene;
    command_list_fill(&view->commands, v);
    interface_facts facts = {
        .screen = view->screen,
        .commands = view->commands.rows,
        .command_count = view->commands.count,
        .settings = {&state->settings, view->devices, state->facts.format.channels,
                     scene->meter.shown ? scene->meter.level_db : NAN, state->facts.floor_db,
                     state->facts.ceiling_db},
        .play_label = play_label(state),
        .speed = state->facts.playing ? player_read_status(v->sources.speaker).speed
                                      : state->settings.speed,
        .is_live = state->facts.kind == SOURCE_LIVE,
        .waterfall = state->layout.areas[AREA_WATERFALL],
        .banner = state->layout.banner,
        .banner_button = state->layout.banner_button,
        .describe_page = describe_page,
        .owner = v,
        .queue = &state->queue};
    for (; facts.page_count < INTERFACE_MAX_PAGES && feature_of_page(facts.page_count);
         facts.page_count++) {
        facts.page_names[facts.page_count] = feature_of_page(facts.page_count)->page_name;
    }
    add_work(&facts, v);
    return facts;
}

static void run_passes(viewer *v, const input_event *event) {
    struct interface_view *view = v->interface;
    const interface_facts facts = gather_facts(v);
    do {
        ui_begin(view->ui, &facts.screen, event);
        interface_describe(view->ui, &view->state, &facts);
        view->result = ui_end(view->ui);
        event = NULL;
    } while (view->result.again);
}

static bool handle(viewer *v, const input_event *event) {
    if (v->interface->screen.width == 0) {
        return false;
    }
    run_passes(v, event);
    return v->interface->result.consumed;
}

static void prepare_scene(viewer *v, render_scene *scene) {
    struct interface_view *view = v->interface;
    view->screen = screen_of(scene);
    v->state.offered_shape = POINTER_ARROW;
    const interface_margins margins =
        interface_margins_of(&view->state, &view->screen, scene->bare);
    scene->widgets = ui_drawing(view->ui);
    scene->widgets_top = margins.top;
    scene->widgets_right = margins.right;
    scene->pointer.shown &= !view->result.has_pointer;
    /* The first start's offer has the same buttons, where there is room for both. */
    scene->banner.has_button = !view->state.welcome || scene->height / scene->scale < 590 ||
                               (scene->width - margins.right) / scene->scale < 700;
}

static void finish_scene(viewer *v, render_scene *scene) {
    const ui_result *result = &v->interface->result;
    run_passes(v, NULL);
    scene->pointer.shown &= !result->has_pointer;
    window_set_pointer(v->display.win,
                       result->has_pointer ? result->shape : view_pointer_shape(&v->state));
}

const viewer_feature interface_feature = {
    COMMAND_ROWS(COMMANDS),      start, stop, begin, update, handle, prepare_scene,
    .finish_scene = finish_scene};
