/** Notes in the window: their analysis, the piano roll, hearing them, and their page. */
#include "app/analysis/music_track.h"
#include "app/viewer/notes/notes_internal.h"
#include "app/viewer/ui/page.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

/** While only the keys need notes, this much after the playhead is analysed. */
static const double AHEAD_SECONDS = 4;
static const double CONFIDENCE_STEP = 0.05;

static const char *const HEARING_NAMES[HEAR_COUNT] = {"The recording", "Recording and notes",
                                                      "The notes alone"};

const note_track *notes_view_track(const viewer *v) {
    return &v->notes->track;
}

cqt_note_list notes_view_shown(const viewer *v) {
    return v->state.settings.notes ? v->notes->track.notes : (cqt_note_list){0};
}

cqt_note_list notes_view_chosen(const viewer *v) {
    return v->notes->editor.chosen;
}

double notes_a4_hz(const viewer *v) {
    const user_settings *settings = &v->state.settings;
    return settings->a4_auto ? v->display.scene.naming.a4_hz : settings->naming.a4_hz;
}

static bool needs_everything(const viewer *v) {
    const user_settings *settings = &v->state.settings;
    return settings->notes || music_is_wanted(settings) ||
           v->state.settings.hear_notes != HEAR_RECORDING;
}

/** A box of time and pitch selects the notes in it. */
static void follow_selection(viewer *v) {
    struct notes_view *own = v->notes;
    const scene_selection box = v->state.selection, was = own->selection;
    own->selection = box;
    if (box.high_hz > 0 &&
        (box.start_seconds != was.start_seconds || box.end_seconds != was.end_seconds ||
         box.low_hz != was.low_hz || box.high_hz != was.high_hz)) {
        note_editor_choose(&own->editor, notes_view_shown(v), box, notes_a4_hz(v), NULL);
    }
}

void notes_refresh(viewer *v) {
    struct notes_view *own = v->notes;
    const view_state *state = &v->state;
    own->lit_seconds = v->hidden ? own->lit_seconds : view_focus_seconds(state);
    const double now = own->lit_seconds, start = state->view.start_seconds;
    const note_request request = {
        .subject = {{v->display.shown.shown[0], v->display.accepted.channel},
                    notes_a4_hz(v),
                    state->facts.kind == SOURCE_LIVE,
                    own->threads},
        .work = state->work,
        .confidence = (float)state->settings.confidence,
        .time = needs_everything(v) ? (scene_interval){start, start + state->view.span_seconds}
                                    : (scene_interval){now, now + AHEAD_SECONDS},
        .everything = needs_everything(v)};
    cqt_error error;
    const bool done = note_track_update(&own->track, &request, &error);
    if (!done && !own->failure_told) {
        view_complain(&v->state, &error);
    }
    own->failure_told = !done;
    note_editor_refresh(&own->editor, notes_view_shown(v));
    follow_selection(v);
}

static void follow_hearing(viewer *v) {
    struct notes_view *own = v->notes;
    const bool audible = v->state.settings.hear_notes != HEAR_RECORDING;
    const bool outdated =
        audible && own->heard_revision != own->track.revision && v->state.facts.playing;
    if (own->heard == v->state.settings.hear_notes && !outdated) {
        return;
    }
    event_list *events = audible ? note_events(own->track.notes, notes_a4_hz(v), NULL) : NULL;
    player_set_part(v->sources.speaker, PART_NOTES, (player_part){events, SYNTH_PIANO, 1});
    event_list_destroy(events);
    if ((own->heard == HEAR_NOTES) != (v->state.settings.hear_notes == HEAR_NOTES)) {
        player_mute_take(v->sources.speaker, v->state.settings.hear_notes == HEAR_NOTES);
    }
    own->heard = v->state.settings.hear_notes;
    own->heard_revision = own->track.revision;
}

static bool update(viewer *v) {
    notes_refresh(v);
    follow_hearing(v);
    /* A view that follows a live take is redrawn as the take grows. */
    return v->notes->drawn_revision != v->notes->track.revision && !v->state.following &&
           (v->state.settings.notes || v->state.facts.kind != SOURCE_LIVE);
}

static double progress(const viewer *v) {
    const note_finder *finder = v->notes->track.finder;
    return finder && needs_everything(v) ? fmax(note_finder_progress(finder), 0.01) : 1;
}

static void prepare_scene(viewer *v, render_scene *scene) {
    struct notes_view *own = v->notes;
    const double now = scene->spectrum.time_seconds;
    scene->notes =
        (scene_notes){v->state.settings.notes, .chosen = own->editor.chosen.notes,
                      .chosen_count = own->editor.chosen.count, .progress = (float)progress(v)};
    note_track_show(&own->track, (scene_interval){now, now}, &scene->notes);
    scene->pointer.shown &= !own->drag.held; /* The notice names the note in hand. */
    own->drawn_revision = own->track.revision;
}

/** The piano roll shows its own progress. */
static void finish_scene(viewer *v, render_scene *scene) {
    if (!scene->notes.shown && !(scene->progress > 0 && scene->progress < 1)) {
        scene->progress = (float)progress(v);
    }
}

static bool start(viewer *v, cqt_error *error) {
    v->notes = calloc(1, sizeof *v->notes);
    if (!v->notes) {
        return cqt_out_of_memory(error);
    }
    v->notes->threads = MAX(g_get_num_processors() / 2, 1); /* The rest are for drawing. */
    return true;
}

static void begin(viewer *v) {
    note_track_free(&v->notes->track);
    v->notes->editor.chosen.count = 0;
    v->notes->drag.held = false;
}

static void stop(viewer *v) {
    if (v->notes) {
        note_track_free(&v->notes->track);
        note_editor_free(&v->notes->editor);
        free(v->notes);
    }
}

static void set_confidence(view_state *state, double confidence) {
    view_set(state, SETTING_CONFIDENCE, string_of("%.2f", clamp(confidence, 0.05, 1)).text);
}

static view_effects step_confidence(view_state *state, double step) {
    set_confidence(state, state->settings.confidence + step);
    view_say(state, "Notes with a confidence of %.2f or more", state->settings.confidence);
    return 0;
}

static view_effects more_notes(view_state *state, const command_args *args) {
    (void)args;
    return step_confidence(state, -CONFIDENCE_STEP);
}

static view_effects fewer_notes(view_state *state, const command_args *args) {
    (void)args;
    return step_confidence(state, CONFIDENCE_STEP);
}

static void hear(viewer *v, notes_hearing wanted) {
    static const char *const WORDS[HEAR_COUNT] = {"off", "over", "alone"};
    view_set(&v->state, SETTING_HEAR_NOTES, WORDS[wanted]);
    const bool silent = wanted != HEAR_RECORDING && !v->state.facts.playing;
    view_say(&v->state, silent ? "%s. Play to hear them" : "You hear: %s", HEARING_NAMES[wanted]);
}

static bool hears_both(const viewer *v) {
    return v->state.settings.hear_notes == HEAR_BOTH;
}

static bool hears_notes_alone(const viewer *v) {
    return v->state.settings.hear_notes == HEAR_NOTES;
}

static void toggle_both(viewer *v, const command_args *args) {
    (void)args;
    hear(v, hears_both(v) ? HEAR_RECORDING : HEAR_BOTH);
}

static void toggle_notes_alone(viewer *v, const command_args *args) {
    (void)args;
    hear(v, hears_notes_alone(v) ? HEAR_RECORDING : HEAR_NOTES);
}

static bool has_audio(const viewer *v) {
    return view_has_audio(&v->state);
}

static void open_page(viewer *v, const command_args *args) {
    (void)args;
    view_queue(&v->state, "show-page", (command_args){.text = "Notes"});
}

static bool has_roll(const viewer *v) {
    return v->state.settings.notes && view_has_audio(&v->state);
}

static bool has_chosen(const viewer *v) {
    return v->notes->editor.chosen.count > 0;
}

static bool has_corrections(const viewer *v) {
    return event_list_all(project_events(v->state.work, ROLE_ADDED_NOTES)).count +
               event_list_all(project_events(v->state.work, ROLE_REMOVED_NOTES)).count >
           0;
}

#define NOTES "Notes"

#define MOVE NOTES "/Move and resize"

/* clang-format off */
static const view_command COMMANDS[] = {
    {"notes", NOTES, "Piano roll", NOTES, "Piano roll", {"Ctrl+N"}, .toggles = "notes"},
    {"notes-page", NOTES, "The slider, hearing and corrections", NOTES, "Notes panel", .act = open_page},
    {"more-notes", NOTES, "More notes, and more false ones", NOTES, "More notes", {"Ctrl+]"},
     .repeats = true, .run = more_notes, .is_enabled = has_roll},
    {"fewer-notes", NOTES, "Fewer and surer notes", NOTES, "Fewer notes", {"Ctrl+["},
     .repeats = true, .run = fewer_notes, .is_enabled = has_roll},
    {"hear-notes", NOTES, "Hear the notes with the recording", NOTES, "Hear with the recording", {"Shift+O"},
     .starts_group = true, .act = toggle_both, .is_on = hears_both, .is_enabled = has_audio},
    {"hear-notes-alone", NOTES, "Hear the notes alone", NOTES, "Hear the notes alone", {"Ctrl+Shift+N"},
     .act = toggle_notes_alone, .is_on = hears_notes_alone, .is_enabled = has_audio},
    {"select-notes", NOTES, "Select all, or those in the selection", NOTES, "Select all notes", {"Ctrl+A"},
     .starts_group = true, .act = notes_choose_all, .is_enabled = has_roll},
    {"next-note", NOTES, "Select the next or previous note", NOTES, "Select the next note", {"Ctrl+."}, "Ctrl+,",
     .repeats = true, .act = notes_choose_next, .is_enabled = has_roll},
    {"add-note", NOTES, "Add a note", NOTES, "Add a note", {"Ctrl+I"},
     .starts_group = true, .act = notes_add, .is_enabled = has_roll},
    {"delete-notes", NOTES, "Delete the selected notes", NOTES, "Delete notes",
     .act = notes_delete, .is_enabled = has_chosen},
    {"split-notes", NOTES, "Split the selected notes", NOTES, "Split notes", {"Ctrl+B"},
     .act = notes_split, .is_enabled = has_chosen},
    {"join-notes", NOTES, "Join the selected notes", NOTES, "Join notes", {"Ctrl+J"},
     .act = notes_join, .is_enabled = has_chosen},
    {"raise-notes", NOTES, "Move the selected notes up", MOVE, "Raise notes", .act = notes_raise, .is_enabled = has_chosen},
    {"lower-notes", NOTES, "Move the selected notes down", MOVE, "Lower notes", .act = notes_lower, .is_enabled = has_chosen},
    {"advance-notes", NOTES, "Move the selected notes earlier", MOVE, "Move notes earlier", .act = notes_advance, .is_enabled = has_chosen},
    {"delay-notes", NOTES, "Move the selected notes later", MOVE, "Move notes later", .act = notes_delay, .is_enabled = has_chosen},
    {"lengthen-notes", NOTES, "Lengthen the selected notes", MOVE, "Lengthen notes", .act = notes_lengthen, .is_enabled = has_chosen},
    {"shorten-notes", NOTES, "Shorten the selected notes", MOVE, "Shorten notes", .act = notes_shorten, .is_enabled = has_chosen},
    {"reset-notes", NOTES, "Discard all corrections of notes", NOTES, "Discard corrections",
     .starts_group = true, .act = notes_reset, .is_enabled = has_corrections},
    {"click-note", NOTES, "Add a note there, or split one", .keys = {"Double click roll"}},
    {"drag-note", NOTES, "Move it, or resize it by an end", .keys = {"Drag a note"}},
    {"key-notes", NOTES, "Move or delete the selected notes", .keys = {"Arrows, Delete"}},
};
/* clang-format on */

static void page(viewer *v, ui_context *ui) {
    struct notes_view *own = v->notes;
    page_toggle(v, ui, "notes");
    double confidence = v->state.settings.confidence;
    ui_heading(ui, "More notes, or surer ones");
    const short_string least = string_of("%.2f", confidence);
    const ui_slider_spec slider = {"confidence", 0.05, 1, 0.01, .shown = least.text};
    if (ui_slider(ui, ui_row(ui, UI_ROW_POINTS), &slider, &confidence)) {
        set_confidence(&v->state, confidence);
    }
    const size_t found = own->track.notes.count;
    ui_paragraph(ui,
                 needs_everything(v) ? string_of("%zu note%s", found, found == 1 ? "" : "s").text
                                     : "The piano roll is off",
                 ui_theme(ui)->dim_text);
    size_t choice = v->state.settings.hear_notes;
    if (ui_choice(ui, ui_labelled_row(ui, "Hear"),
                  &(ui_choice_spec){"hear", HEARING_NAMES, .count = HEAR_COUNT}, &choice)) {
        hear(v, (notes_hearing)choice);
    }
    ui_heading(ui, "Correct");
    ui_paragraph(ui,
                 "Click a note to select it, and drag it or its ends. Shift+Click and Ctrl+Drag "
                 "select several. Double-click to add a note, or on a note to split it.",
                 ui_theme(ui)->dim_text);
    page_buttons(v, ui,
                 (const char *[]){"add-note", "Add", "delete-notes", "Delete", "split-notes",
                                  "Split", "join-notes", "Join", NULL});
    page_buttons(v, ui,
                 (const char *[]){"raise-notes", "Up", "lower-notes", "Down", "advance-notes",
                                  "Earlier", "delay-notes", "Later", NULL});
    page_buttons(v, ui,
                 (const char *[]){"solo", "Solo", "reset-notes", "Discard corrections", NULL});
}

const viewer_feature notes_feature = {.commands = COMMAND_ROWS(COMMANDS),
                                      .start = start,
                                      .stop = stop,
                                      .begin = begin,
                                      .update = update,
                                      .handle = notes_handle,
                                      .prepare_scene = prepare_scene,
                                      .finish_scene = finish_scene,
                                      .page_name = "Notes",
                                      .page = page};
