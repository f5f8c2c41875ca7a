/* The side panel's page for beats and chords. */
#include "app/viewer/ui/page.h"
#include "app/viewer/music/music.h"

#include <string.h>

#define STRAY_SECONDS 0.1 /* A selection with no more than this of other chords is of one. */

enum { QUALITIES = CQT_CHORD_POWER + 1, CAPTION_POINTS = 14 };

/** Part `index` of a row of `count` equal parts. */
static pixel_rect part_of(const ui_context *ui, pixel_rect row, int index, int count) {
    const int gap = ui_px(ui, UI_GAP_POINTS), step = (row.width + gap) / count;
    return (pixel_rect){row.x + index * step, row.y, step - gap, row.height};
}

static void toggle_pair(viewer *v, ui_context *ui, const char *left, const char *right) {
    const pixel_rect row = ui_row(ui, UI_ROW_POINTS);
    for (int i = 0; i < 2; i++) {
        const view_command *command = command_named(i ? right : left);
        bool on = command_is_on(command, v);
        if (ui_check_box(ui, part_of(ui, row, i, 2), command->help, &on)) {
            view_queue(&v->state, command->name, (command_args){0});
        }
    }
}

/** Returns whether one of the `count` names was chosen, and sets `chosen`. */
static bool choose_name(ui_context *ui, pixel_rect rect, ui_choice_spec choice,
                        const cqt_name *names, size_t *chosen) {
    const char *labels[QUALITIES];
    for (size_t i = 0; i < choice.count; i++) {
        labels[i] = names[i].text;
    }
    choice.labels = labels;
    return ui_choice(ui, rect, &choice, chosen);
}

static void key_row(viewer *v, ui_context *ui) {
    static const char *const KEYS[] = {NULL, "C",   "Db", "D",   "Eb", "E",   "F",  "F#",  "G",
                                       "Ab", "A",   "Bb", "B",   "Cm", "C#m", "Dm", "Ebm", "Em",
                                       "Fm", "F#m", "Gm", "G#m", "Am", "Bbm", "Bm"};
    enum { KEY_COUNT = sizeof KEYS / sizeof *KEYS };
    _Static_assert((int)KEY_COUNT <= (int)QUALITIES, "choose_name has room for them");
    const cqt_name own = cqt_key_name(key_corrected(v->state.work, (cqt_key){0}), CQT_UTF8);
    const cqt_name shown = cqt_key_name(music_key(v), CQT_UTF8);
    cqt_name names[KEY_COUNT] = {{"Automatic"}};
    size_t chosen = 0;
    for (size_t i = 1; i < KEY_COUNT; i++) {
        cqt_key key = {0};
        cqt_key_parse(KEYS[i], &key, NULL);
        names[i] = cqt_key_name(key, CQT_UTF8);
        chosen = strcmp(names[i].text, own.text) == 0 ? i : chosen;
    }
    const ui_choice_spec choice = {"key", .count = KEY_COUNT,
                                   .shown = *shown.text ? shown.text : NULL};
    if (choose_name(ui, ui_labelled_row(ui, "Key"), choice, names, &chosen)) {
        view_queue(&v->state, "set-key", (command_args){.text = KEYS[chosen]});
    }
}

static void metre_row(viewer *v, ui_context *ui, unsigned per_bar) {
    static const char *const LABELS[] = {"2", "3", "4", "5", "6", "7"};
    size_t chosen = (size_t)per_bar - 2;
    if (ui_tabs(ui, ui_labelled_row(ui, "Beats in a bar"), LABELS, sizeof LABELS / sizeof *LABELS,
                &chosen)) {
        view_queue(&v->state, string_of("metre-%s", LABELS[chosen]).text, (command_args){0});
    }
}

static void beat_rows(viewer *v, ui_context *ui) {
    cqt_beats beats = beats_of(v->music->track.beats);
    const bool selected = view_has_selection(&v->state);
    const beat_range range = music_chosen_beats(v);
    const unsigned per_bar = beats.count ? beats_metre(beats, range) : 0;
    if (range.end > range.first + 1) {
        beats = (cqt_beats){beats.beats + range.first, range.end - range.first};
        ui_heading(ui, string_of("%s: %.0f a minute", selected ? "Selected beats" : "Beats",
                                 cqt_beats_tempo(beats))
                           .text);
    } else {
        ui_heading(ui, selected ? "Selected beats" : "Beats");
    }
    metre_row(v, ui, per_bar);
    page_buttons(v, ui,
                 (const char *[]){"halve-tempo", "Halve", "double-tempo", "Double", "shift-beats",
                                  "Off-beat", NULL});
    page_buttons(v, ui, (const char *[]){"tap", "Tap", "beat-one", "This beat is one", NULL});
}

/** Lists of the root, the kind and the bass, each of which shows the chords that it would give. */
static void chord_row(viewer *v, ui_context *ui) {
    static const char *const PARTS[] = {"Root", "Kind", "Bass"};
    const cqt_chord_span span = music_chord_to_rename(v, view_focus_seconds(&v->state));
    if (!v->state.settings.chords || span.end_seconds <= span.start_seconds) {
        return;
    }
    const cqt_naming *naming = &v->state.settings.naming;
    const cqt_key key = music_key(v);
    const bool selected = view_has_selection(&v->state);
    const cqt_chord_span found = music_chord_at(v, (span.start_seconds + span.end_seconds) / 2);
    const bool several = found.start_seconds > span.start_seconds + STRAY_SECONDS ||
                         found.end_seconds < span.end_seconds - STRAY_SECONDS;
    ui_heading(ui, several ? "One chord for the selection"
                           : string_of("%s: %s", selected ? "Selected chord" : "Chord",
                                       cqt_chord_symbol(span.chord, key, naming, CQT_UTF8).text)
                                 .text);
    const pixel_rect captions = ui_row(ui, CAPTION_POINTS), row = ui_row(ui, UI_ROW_POINTS);
    const ui_text_style dim = {.color = ui_theme(ui)->dim_text};
    if (!selected && view_is_moving(&v->state)) {
        ui_label(ui, captions, "Click a chord to change it", dim);
        return;
    }
    const cqt_chord old = span.chord;
    const cqt_chord_quality quality = old.quality == CQT_NO_CHORD ? CQT_CHORD_MAJOR : old.quality;
    const cqt_name values[] = {
        cqt_chord_symbol((cqt_chord){CQT_CHORD_MAJOR, old.root, 0}, key, naming, CQT_UTF8),
        cqt_chord_symbol((cqt_chord){old.quality, old.root, 0}, key, naming, CQT_UTF8),
        cqt_chord_symbol((cqt_chord){CQT_CHORD_MAJOR, cqt_pitch_class(old.root + old.bass), 0}, key,
                         naming, CQT_UTF8)};
    for (int part = 0; part < 3; part++) {
        ui_label(ui, part_of(ui, captions, part, 3), PARTS[part], dim);
        const ui_choice_spec choice = {
            PARTS[part], .count = part == 1 ? QUALITIES : CQT_PITCH_CLASSES,
            .shown = several || old.quality == CQT_NO_CHORD ? "–" : values[part].text};
        cqt_chord chords[QUALITIES];
        cqt_name names[QUALITIES];
        for (int i = 0; i < (int)choice.count; i++) {
            const cqt_chord offered[] = {{quality, i, 0},
                                         {(cqt_chord_quality)i, old.root, old.bass},
                                         {quality, old.root, i}};
            chords[i] = offered[part];
            names[i] = cqt_chord_symbol(chords[i], key, naming, CQT_UTF8);
        }
        const size_t present[] = {(size_t)old.root, old.quality, (size_t)old.bass};
        size_t chosen = old.quality == CQT_NO_CHORD ? choice.count : present[part];
        if (choose_name(ui, part_of(ui, row, part, 3), choice, names, &chosen)) {
            cqt_chord written = chords[chosen];
            written.root = cqt_pitch_class(written.root + naming->transpose_semitones);
            const cqt_name label = cqt_chord_label(written, key);
            const timed_event time = {.start_seconds = span.start_seconds,
                                      .end_seconds = span.end_seconds};
            view_queue(&v->state, "rename-chord",
                       (command_args){.text = label.text, .event = &time});
        }
    }
}

static void export_rows(viewer *v, ui_context *ui) {
    const size_t notes = music_notes_to_export(v).count;
    const short_string of_notes =
        string_of("MIDI of %zu selected note%s", notes, notes == 1 ? "" : "s");
    ui_heading(ui, notes                      ? of_notes.text
                   : exports_use_selection(v) ? "MIDI of the selection"
                                              : "MIDI of all notes");
    page_buttons(
        v, ui,
        (const char *[]){"export-midi", "As played…", "export-quantised", "Quantised…", NULL});
    static const char *const GRIDS[] = {"What fits each beat", "Whole beats", "Halves of a beat",
                                        "Thirds of a beat", "Quarters of a beat"};
    size_t chosen = v->music->beat_grid;
    if (ui_choice(ui, ui_labelled_row(ui, "Quantise to"),
                  &(ui_choice_spec){"grid", GRIDS, .count = sizeof GRIDS / sizeof *GRIDS},
                  &chosen)) {
        v->music->beat_grid = (unsigned)chosen;
    }
}

void music_page(viewer *v, ui_context *ui) {
    toggle_pair(v, ui, "chords", "beats");
    toggle_pair(v, ui, "bar-axis", "snap");
    key_row(v, ui);
    beat_rows(v, ui);
    chord_row(v, ui);
    export_rows(v, ui);
    ui_paragraph(ui,
                 "Drag a beat to move it, or from between beats to select bars. Double-click a "
                 "chord to type its name.",
                 ui_theme(ui)->dim_text);
}
