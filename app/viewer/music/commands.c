/* Corrections of beats and chords. A command for one beat or chord takes its time from `event`,
 * and with none from the pointer or the playhead. */
#include "app/viewer/music/music.h"
#include "app/viewer/playback.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_TAP_SECONDS 2.0 /* After a longer wait, a tap starts a new series. */
#define TAP_REACH_SECONDS 0.06  /* A tap this near to the start of a note means that note. */
#define SLACK_SECONDS 0.001     /* The project rounds the times of beats. */

static const char *const CORRECTED_ROLES[] = {ROLE_BEATS, ROLE_CHORDS, ROLE_KEY};
enum { CORRECTED_ROLE_COUNT = sizeof CORRECTED_ROLES / sizeof *CORRECTED_ROLES };

static cqt_beats shown_beats(const viewer *v) {
    return beats_of(v->music->track.beats);
}

static bool has_beats(const viewer *v) {
    return (v->state.settings.beats || v->state.settings.bar_axis) && shown_beats(v).count > 0;
}

static bool has_chords(const viewer *v) {
    return v->state.settings.chords && v->music->track.chords.count > 0;
}

static bool has_audio(const viewer *v) {
    return view_has_audio(&v->state);
}

static bool has_corrections(const viewer *v) {
    size_t count = 0;
    for (size_t i = 0; i < CORRECTED_ROLE_COUNT; i++) {
        count += event_list_all(project_events(v->state.work, CORRECTED_ROLES[i])).count;
    }
    return count > 0;
}

static double time_of(const viewer *v, const command_args *args) {
    return args->event ? args->event->start_seconds : music_focus_seconds(v);
}

beat_range music_chosen_beats(const viewer *v) {
    const scene_selection *chosen = &v->state.selection;
    return view_has_selection(&v->state)
               ? beats_between(shown_beats(v), chosen->start_seconds - SLACK_SECONDS,
                               chosen->end_seconds - SLACK_SECONDS)
               : (beat_range){0, shown_beats(v).count};
}

static bool begin_edit(viewer *v, beat_list *list) {
    cqt_error error;
    if (!beat_list_copy(shown_beats(v), list, &error)) {
        view_complain(&v->state, &error);
        return false;
    }
    return true;
}

static void finish_edit(viewer *v, beat_list list) {
    cqt_error error;
    if (!project_set_beats(v->state.work, shown_beats(v), beats_of(list), &error)) {
        view_complain(&v->state, &error);
    }
    free(list.beats);
    music_refresh(v);
}

static double nearest_start(cqt_note_list notes, double seconds) {
    double nearest = seconds, reach = TAP_REACH_SECONDS;
    for (size_t i = 0; i < notes.count; i++) {
        if (fabs(notes.notes[i].start_seconds - seconds) < reach) {
            nearest = notes.notes[i].start_seconds;
            reach = fabs(nearest - seconds);
        }
    }
    return nearest;
}

static void tap(viewer *v, const command_args *args) {
    music_refresh(v); /* The beats may have been hidden, and so not kept up to date. */
    const bool placed = args->event || !view_is_moving(&v->state);
    const double at =
        fmax(0, args->event ? args->event->start_seconds : view_focus_seconds(&v->state));
    const double seconds = placed ? at : nearest_start(notes_view_track(v)->notes, at);
    const double gap = placed ? NAN : seconds - v->music->last_tap_seconds;
    const bool series = gap > 0 && gap < LONGEST_TAP_SECONDS;
    beat_list list;
    if (begin_edit(v, &list)) {
        project_begin_step(v->state.work, "Tap the beat", series);
        beats_tap(&list, seconds, series ? v->music->last_tap_seconds : NAN, placed);
        v->music->last_tap_seconds = round(1e4 * seconds) / 1e4 + 1e-4;
        finish_edit(v, list);
        view_set(&v->state, SETTING_BEATS, "yes");
    }
    if (series) {
        view_say(&v->state, "Tapping at %.0f beats a minute", 60 / gap);
    }
}

/** `number` is where to. */
static void move_beat(viewer *v, const command_args *args) {
    beat_list list;
    if (begin_edit(v, &list)) {
        const size_t index = beats_nearest(shown_beats(v), time_of(v, args));
        beats_move(&list, index, args->number);
        v->music->drag.seconds = list.beats[index].seconds;
        finish_edit(v, list);
    }
}

static void edit_beat(viewer *v, const command_args *args, void (*edit)(beat_list *, size_t)) {
    beat_list list;
    if (begin_edit(v, &list)) {
        edit(&list, beats_nearest(shown_beats(v), time_of(v, args)));
        finish_edit(v, list);
    }
}

static void remove_beat(viewer *v, const command_args *args) {
    edit_beat(v, args, beats_remove);
}

static void make_one(viewer *v, const command_args *args) {
    edit_beat(v, args, beats_make_first);
}

static void start_bar(viewer *v, const command_args *args) {
    edit_beat(v, args, beats_start_bar);
}

static void edit_range(viewer *v, void (*edit)(beat_list *, beat_range)) {
    beat_list list;
    if (!begin_edit(v, &list)) {
        return;
    }
    edit(&list, music_chosen_beats(v));
    finish_edit(v, list);
    const beat_range range = music_chosen_beats(v);
    if (range.end > range.first + 1) {
        view_say(&v->state, "%.0f beats a minute%s",
                 cqt_beats_tempo(
                     (cqt_beats){shown_beats(v).beats + range.first, range.end - range.first}),
                 view_has_selection(&v->state) ? " in the selection" : "");
    }
}

static void halve(viewer *v, const command_args *args) {
    (void)args;
    edit_range(v, beats_halve);
}

static void redouble(viewer *v, const command_args *args) {
    (void)args;
    edit_range(v, beats_double);
}

static void shift(viewer *v, const command_args *args) {
    (void)args;
    edit_range(v, beats_shift);
}

static void clear(viewer *v, const command_args *args) {
    (void)args;
    edit_range(v, beats_clear);
}

/** `text` is the number of beats. */
static void set_metre(viewer *v, const command_args *args) {
    const beat_range range = music_chosen_beats(v);
    const unsigned per_bar = (unsigned)strtoul(args->text, NULL, 10);
    beat_list list;
    if (per_bar > 0 && begin_edit(v, &list)) {
        beats_count_bars(&list, range, beats_first_bar_line(shown_beats(v), range), per_bar);
        finish_edit(v, list);
    }
}

scene_selection music_whole_bars(const viewer *v, scene_selection time) {
    const cqt_beats beats = shown_beats(v);
    const double from = time.start_seconds + SLACK_SECONDS;
    const double to = fmax(from + SLACK_SECONDS, time.end_seconds - SLACK_SECONDS);
    time.start_seconds = 0;
    time.end_seconds = v->state.facts.time.end_seconds;
    for (const cqt_beat *beat = beats.beats; beats.count && beat < beats.beats + beats.count;
         beat++) {
        if (beat->number == 1 && beat->seconds <= from) {
            time.start_seconds = beat->seconds;
        } else if (beat->number == 1 && beat->seconds >= to) {
            time.end_seconds = fmin(time.end_seconds, beat->seconds);
        }
    }
    return time;
}

static void select_bars(viewer *v, const command_args *args) {
    const double at = time_of(v, args);
    const scene_selection time = view_has_selection(&v->state)
                                     ? v->state.selection
                                     : (scene_selection){.start_seconds = at, .end_seconds = at};
    viewer_drive_player(v, playback_select(&v->state, music_whole_bars(v, time)));
}

cqt_chord_span music_chord_at(const viewer *v, double seconds) {
    const chord_list chords = v->music->track.chords;
    cqt_chord_span span = {0};
    for (size_t i = 0; i < chords.count && chords.spans[i].start_seconds <= seconds; i++) {
        span = chords.spans[i];
    }
    return span;
}

cqt_chord_span music_chord_to_rename(const viewer *v, double seconds) {
    const scene_selection box = v->state.selection;
    if (!view_has_selection(&v->state) || seconds < box.start_seconds - SLACK_SECONDS ||
        seconds > box.end_seconds + SLACK_SECONDS) {
        return music_chord_at(v, seconds);
    }
    return (cqt_chord_span){box.start_seconds, box.end_seconds,
                            music_chord_at(v, (box.start_seconds + box.end_seconds) / 2).chord};
}

/** With no `text`, it is then typed into the lane. Names are at written pitch, as on the screen. */
static void rename_chord(viewer *v, const command_args *args) {
    struct music_view *music = v->music;
    cqt_chord_span span = music_chord_to_rename(v, time_of(v, args));
    if (args->event && args->event->end_seconds > args->event->start_seconds) {
        span.start_seconds = args->event->start_seconds;
        span.end_seconds = args->event->end_seconds;
    }
    cqt_error error;
    if (span.end_seconds <= span.start_seconds) {
        view_say(&v->state, "There is no chord here yet");
    } else if (!args->text) {
        music->typing = true;
        music->renamed = span;
        music->typed[0] = 0;
        view_say(&v->state, "Type a chord such as F#m7, G7/B or N, then Enter");
    } else if (!cqt_chord_parse(args->text, &span.chord, &error)) {
        view_complain(&v->state, &error);
    } else {
        const int transposed =
            span.chord.quality == CQT_NO_CHORD ? 0 : v->state.settings.naming.transpose_semitones;
        span.chord.root = cqt_pitch_class(span.chord.root - transposed);
        music->typing = false;
        v->state.message.text[0] = 0;
        if (!project_name_chord(v->state.work, span, music_key(v), &error)) {
            view_complain(&v->state, &error);
        }
        music_refresh(v);
    }
}

/** `text` is its name; with none, the key is found again. */
static void set_key(viewer *v, const command_args *args) {
    cqt_key key = {0};
    cqt_error error;
    if ((args->text && !cqt_key_parse(args->text, &key, &error)) ||
        !project_set_key(v->state.work, key, &error)) {
        view_complain(&v->state, &error);
    }
}

static void forget_corrections(viewer *v, const command_args *args) {
    (void)args;
    for (size_t i = 0; i < CORRECTED_ROLE_COUNT; i++) {
        const project_track *track = project_find_role(v->state.work, CORRECTED_ROLES[i]);
        cqt_error error;
        if (track && !project_remove_track(v->state.work, track->id, &error)) {
            view_complain(&v->state, &error);
        }
    }
    music_refresh(v);
}

static const chooser_request MIDI_FILE = {
    .title = "Export MIDI", .save = true, .name = ".mid", .kind = "MIDI", .extensions = "mid midi"};

#define SECTION "Beats and chords"
#define MENU "Beats"
#define METRE(beats)                                                                               \
    {                                                                                              \
        "metre-" #beats, SECTION, "Bars of " #beats, MENU "/Beats in a bar", "Bars of " #beats,    \
            .act = set_metre, .text = #beats, .is_enabled = has_beats                              \
    }

/* clang-format off */
const view_command music_commands[] = {
    {"chords", SECTION, "Chords", "View/Show", "Chords", .toggles = "chords"},
    {"beats", SECTION, "Beats and bars", "View/Show", "Beats and bars", .toggles = "beats"},
    {"bar-axis", SECTION, "Time in bars", "View/Show", "Time in bars", .toggles = "bar-axis"},

    {"tap", SECTION, "Tap the beat", MENU, "Tap the beat", {";"},
     .act = tap, .is_enabled = has_audio},
    {"beat-one", SECTION, "Count the bars with this beat as one", MENU, "This beat is one", {"1"},
     .act = make_one, .is_enabled = has_beats},
    {"start-bar", SECTION, "Count the bars anew from this beat on", MENU, "Start a new bar here",
     .act = start_bar, .is_enabled = has_beats},
    {"remove-beat", SECTION, "Remove this beat", MENU, "Remove this beat",
     .act = remove_beat, .is_enabled = has_beats},
    {"move-beat", .help = "Move the beat", .act = move_beat, .is_enabled = has_beats},
    {"drag-beat", SECTION, "Move it; right-click removes it", .keys = {"Drag a beat"}},
    {"halve-tempo", SECTION, "Halve the tempo", MENU, "Halve the tempo", {"/"},
     .starts_group = true, .act = halve, .is_enabled = has_beats},
    {"double-tempo", SECTION, "Double the tempo", MENU, "Double the tempo", {"*"},
     .act = redouble, .is_enabled = has_beats},
    {"shift-beats", SECTION, "Move the beats half a beat later", MENU, "Move to the off-beats",
     .act = shift, .is_enabled = has_beats},
    {"clear-beats", SECTION, "Remove the selected beats, or all", MENU, "Clear the beats",
     .act = clear, .is_enabled = has_beats},
    METRE(2), METRE(3), METRE(4), METRE(5), METRE(6), METRE(7),
    {"select-bars", SECTION, "Select whole bars", MENU, "Select whole bars", {"|"},
     .starts_group = true, .act = select_bars, .is_enabled = has_beats},
    {"snap", SECTION, "Snap to beats", MENU, "Snap selections to beats", .toggles = "snap"},
    {"rename-chord", SECTION, "Rename the chord", MENU, "Rename the chord", {":"},
     .starts_group = true, .act = rename_chord, .is_enabled = has_chords},
    {"click-chord", SECTION, "Select it; double-click to rename it", .keys = {"Click a chord"}},
    {"set-key", .help = "Change the key", .act = set_key},
    {"forget-beats", SECTION, "Discard the corrections of beats, chords and key", MENU,
     "Reset beats and chords", .act = forget_corrections,
     .is_enabled = has_corrections},

    {"export-midi", SECTION, "Export the selected notes, or all, as played", "File/Export",
     "MIDI as played…", .act = music_export_played, .chooser = &MIDI_FILE,
     .is_enabled = has_audio},
    {"export-quantised", SECTION, "Export them quantised", "File/Export", "MIDI, quantised…",
     .act = music_export_quantised, .chooser = &MIDI_FILE, .is_enabled = has_audio},
};
/* clang-format on */

_Static_assert(sizeof music_commands / sizeof *music_commands == MUSIC_COMMAND_COUNT,
               "music.h gives the number of commands");
