/* The side panel's page for beats and chords. */
#include "app/viewer/music/music.h"

#include <stdio.h>

static void toggle(viewer *v, ui_context *ui, const char *name) {
    const view_command *command = command_named(name);
    bool on = command_is_on(command, v);
    if (ui_check_box(ui, ui_row(ui, UI_ROW_POINTS), command->label, &on)) {
        view_queue(&v->state, name, (command_args){0});
    }
}

/** Two commands side by side: the name and the label of each. */
static void buttons(viewer *v, ui_context *ui, const char *const words[4]) {
    pixel_rect row = ui_row(ui, UI_ROW_POINTS);
    const int width = (row.width - ui_px(ui, UI_GAP_POINTS)) / 2;
    for (size_t i = 0; i < 2; i++) {
        const view_command *command = command_named(words[2 * i]);
        const ui_button_spec button = {.label = words[2 * i + 1],
                                       .disabled = !command_is_enabled(command, v)};
        if (ui_button(ui, rect_cut(&row, i ? SIDE_RIGHT : SIDE_LEFT, width), &button)) {
            view_queue(&v->state, command->name, (command_args){0});
        }
        ui_tooltip(ui, command->help, command->keys[0]);
    }
}

static void metre(viewer *v, ui_context *ui, unsigned per_bar) {
    static const char *const labels[] = {"2", "3", "4", "5", "6", "7"};
    size_t chosen = (size_t)per_bar - 2;
    if (ui_tabs(ui, ui_labelled_row(ui, "In a bar"), labels, sizeof labels / sizeof *labels,
                &chosen)) {
        char name[16];
        snprintf(name, sizeof name, "metre-%s", labels[chosen]);
        view_queue(&v->state, name, (command_args){0});
    }
}

void music_page(viewer *v, ui_context *ui) {
    const cqt_beats beats = beats_of(v->music->track.beats);
    toggle(v, ui, "chords");
    toggle(v, ui, "beats");
    toggle(v, ui, "bar-axis");
    toggle(v, ui, "snap");

    ui_heading(ui, "Tempo and key");
    char tempo[32] = "–";
    if (beats.count > 1) {
        snprintf(tempo, sizeof tempo, "%.0f a minute", cqt_beats_tempo(beats));
    }
    const cqt_name key = cqt_key_name(music_key(v), CQT_UTF8);
    ui_label(ui, ui_labelled_row(ui, "Key"), *key.text ? key.text : "–", (ui_text_style){0});
    ui_label(ui, ui_labelled_row(ui, "Beats"), tempo, (ui_text_style){0});
    metre(v, ui, cqt_beats_per_bar(beats));
    buttons(v, ui, (const char *[]){"halve-tempo", "Halve", "double-tempo", "Double"});
    buttons(v, ui, (const char *[]){"tap", "Tap", "beat-one", "Start a bar"});
    buttons(v, ui, (const char *[]){"select-bars", "Select bars", "rename-chord", "Rename chord"});

    ui_heading(ui, "Export MIDI");
    buttons(v, ui, (const char *[]){"export-midi", "As played…", "export-quantised", "Quantised…"});
}
