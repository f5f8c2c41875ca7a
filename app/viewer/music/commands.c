/* Corrections of beats and chords. A command for one beat or chord takes its time from `event`,
 * and with none from the pointer or the playhead. */
#include "app/viewer/music/music.h"
#include "app/viewer/playback.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_TAP_SECONDS 2.0 /* After a longer wait, a tap starts a new series. */
#define TAP_REACH_SECONDS 0.06  /* A tap this near to the start of a note means that note. */

static cqt_beats shown_beats(const viewer *v) {
    return beats_of(v->music->track.beats);
}

static bool has_beats(const viewer *v) {
    return v->state.settings.beats && shown_beats(v).count > 0;
}

static bool has_chords(const viewer *v) {
    return v->state.settings.chords && v->music->track.chords.count > 0;
}

static bool has_audio(const viewer *v) {
    return view_has_audio(&v->state);
}

static bool has_corrections(const viewer *v) {
    return event_list_all(project_events(v->state.work, ROLE_BEATS)).count +
               event_list_all(project_events(v->state.work, ROLE_CHORDS)).count >
           0;
}

static double time_of(const viewer *v, const command_args *args) {
    return args->event ? args->event->start_seconds : music_focus_seconds(v);
}

/** The beats of the selection, or all of them. */
static beat_range chosen_range(const viewer *v) {
    const scene_selection *chosen = &v->state.selection;
    return view_has_selection(&v->state)
               ? beats_between(shown_beats(v), chosen->start_seconds, chosen->end_seconds)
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
    if (!project_set_beats(v->state.work, beats_of(list), &error)) {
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
        view_set(&v->state, SETTING_BEATS, "yes");
        finish_edit(v, list);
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
        v->music->held_seconds = list.beats[index].seconds;
        finish_edit(v, list);
    }
}

static void remove_beat(viewer *v, const command_args *args) {
    beat_list list;
    if (begin_edit(v, &list)) {
        beats_remove(&list, beats_nearest(shown_beats(v), time_of(v, args)));
        finish_edit(v, list);
    }
}

static void change_tempo(viewer *v, void (*change)(beat_list *, beat_range)) {
    beat_list list;
    if (begin_edit(v, &list)) {
        change(&list, chosen_range(v));
        finish_edit(v, list);
        const beat_range range = chosen_range(v);
        view_say(&v->state, "%.0f beats a minute",
                 cqt_beats_tempo(
                     (cqt_beats){shown_beats(v).beats + range.first, range.end - range.first}));
    }
}

static void halve(viewer *v, const command_args *args) {
    (void)args;
    change_tempo(v, beats_halve);
}

static void redouble(viewer *v, const command_args *args) {
    (void)args;
    change_tempo(v, beats_double);
}

/** Bars are counted anew to the end of the selection, or of the piece. Earlier ones are too only in
 *  a selection, or near the start, so that a slip later on can be mended alone. */
static void make_one(viewer *v, const command_args *args) {
    const size_t one = beats_nearest(shown_beats(v), time_of(v, args));
    beat_range range = chosen_range(v);
    const bool selected = view_has_selection(&v->state) && one >= range.first && one < range.end;
    range = selected ? range : (beat_range){one, shown_beats(v).count};
    const unsigned per_bar = beats_metre(shown_beats(v), range);
    range.first = range.first <= 2 * (size_t)per_bar && !selected ? 0 : range.first;
    beat_list list;
    if (begin_edit(v, &list)) {
        beats_count_bars(&list, range, one, per_bar);
        finish_edit(v, list);
    }
}

/** `text` is the number of beats. */
static void set_metre(viewer *v, const command_args *args) {
    const beat_range range = chosen_range(v);
    const unsigned per_bar = (unsigned)strtoul(args->text, NULL, 10);
    beat_list list;
    if (per_bar > 0 && begin_edit(v, &list)) {
        beats_count_bars(&list, range, beats_first_bar_line(shown_beats(v), range), per_bar);
        finish_edit(v, list);
    }
}

static void select_bars(viewer *v, const command_args *args) {
    const cqt_beats beats = shown_beats(v);
    const double slack = 0.001, at = time_of(v, args);
    scene_selection bars = v->state.selection;
    if (args->event || !view_has_selection(&v->state)) {
        bars = (scene_selection){.start_seconds = at, .end_seconds = at + 3 * slack};
    }
    double start = 0, end = v->state.facts.time.end_seconds;
    for (size_t i = 0; i < beats.count; i++) {
        const cqt_beat beat = beats.beats[i];
        start =
            beat.number == 1 && beat.seconds <= bars.start_seconds + slack ? beat.seconds : start;
        end = beat.number == 1 && beat.seconds >= bars.end_seconds - slack ? fmin(end, beat.seconds)
                                                                           : end;
    }
    viewer_drive_player(
        v, playback_select(&v->state, (scene_selection){start, end, bars.low_hz, bars.high_hz}));
}

cqt_chord_span music_chord_at(const viewer *v, double seconds) {
    const chord_list chords = v->music->track.chords;
    const scene_selection *chosen = &v->state.selection;
    cqt_chord_span span = {0};
    for (size_t i = 0; i < chords.count && chords.spans[i].start_seconds <= seconds; i++) {
        span = chords.spans[i];
    }
    if (view_has_selection(&v->state) && seconds >= chosen->start_seconds &&
        seconds <= chosen->end_seconds) {
        span.start_seconds = chosen->start_seconds;
        span.end_seconds = chosen->end_seconds;
    }
    return span;
}

/** With no `text`, it is then typed into the lane. Names are those on the screen, so written pitch.
 */
static void rename_chord(viewer *v, const command_args *args) {
    struct music_view *music = v->music;
    cqt_chord_span span = music_chord_at(v, time_of(v, args));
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

static void forget_corrections(viewer *v, const command_args *args) {
    (void)args;
    const char *const roles[] = {ROLE_BEATS, ROLE_CHORDS};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        const project_track *track = project_find_role(v->state.work, roles[i]);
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
        "metre-" beats, SECTION, "Bars of " beats, MENU "/Beats in a bar", beats,                  \
            .act = set_metre, .text = beats, .is_enabled = has_beats                               \
    }

/* clang-format off */
const view_command music_commands[] = {
    {"chords", SECTION, "Chords", "View/Show", "Chords", .toggles = "chords"},
    {"beats", SECTION, "Beats and bars", "View/Show", "Beats and bars", .toggles = "beats"},
    {"bar-axis", SECTION, "Time in bars", "View/Show", "Time in bars", .toggles = "bar-axis"},

    {"tap", SECTION, "Tap the beat", MENU, "Tap the beat", {";"},
     .act = tap, .is_enabled = has_audio},
    {"beat-one", SECTION, "This beat starts a bar", MENU, "Start a bar at this beat", {"1"},
     .act = make_one, .is_enabled = has_beats},
    {"remove-beat", SECTION, "Remove this beat", MENU, "Remove this beat",
     .act = remove_beat, .is_enabled = has_beats},
    {"move-beat", .help = "Move the beat", .act = move_beat, .is_enabled = has_beats},
    {"drag-beat", SECTION, "Move it; right-click removes it", .keys = {"Drag a beat"}},
    {"halve-tempo", SECTION, "Halve the tempo", MENU, "Halve the tempo", {"<"},
     .starts_group = true, .act = halve, .is_enabled = has_beats},
    {"double-tempo", SECTION, "Double the tempo", MENU, "Double the tempo", {">"},
     .act = redouble, .is_enabled = has_beats},
    METRE("2"), METRE("3"), METRE("4"), METRE("5"), METRE("6"), METRE("7"),
    {"select-bars", SECTION, "Select whole bars", MENU, "Select whole bars", {"|"},
     .starts_group = true, .act = select_bars, .is_enabled = has_beats},
    {"snap", SECTION, "Snap to beats", MENU, "Snap selections to beats", .toggles = "snap"},
    {"rename-chord", SECTION, "Rename the chord", MENU, "Rename the chord", {"Shift+N"},
     .starts_group = true, .act = rename_chord, .is_enabled = has_chords},
    {"click-chord", SECTION, "Select it; double-click to rename it", .keys = {"Click a chord"}},
    {"forget-beats", SECTION, "Drop the corrections of beats and chords", MENU,
     "Drop corrections of beats and chords", .act = forget_corrections,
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
