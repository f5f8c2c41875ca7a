#include "app/viewer/ui/settings_rows.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { FIELD_POINTS = 100, MAX_OPTIONS = SOUND_MAX_DEVICES + 1 };

/** The most used come first. The rest of SECTION_NOTES is what is drawn over the sound. */
static const struct {
    const char *heading;
    value_section section;
    bool leading, others;
} GROUPS[] = {{"Sound", SECTION_AUDIO, true, true},
              {"Tuning and names", SECTION_NOTES, true, false},
              {"Range and resolution", SECTION_TRANSFORM, true, true},
              {"Picture", SECTION_PICTURE, true, true},
              {"Over the picture", SECTION_NOTES, false, true},
              {"Listening", SECTION_LISTENING, true, true},
              {"Window", SECTION_WINDOW, true, true}};

/** These come before the rest of their sections. */
static const setting_id LEADING[] = {SETTING_INPUT,     SETTING_OUTPUT_DEVICE, SETTING_A4,
                                     SETTING_KEY,       SETTING_NOTE_NAMES,    SETTING_FLATS,
                                     SETTING_TRANSPOSE, SETTING_TEMPERAMENT,   SETTING_TONIC,
                                     SETTING_TOLERANCE, SETTING_COLORMAP,      SETTING_THEME};

/** The useful part of each range, pitches as MIDI numbers. Any other value can be typed. */
static const ui_slider_spec SLIDERS[SETTING_COUNT] = {
    [SETTING_FMIN] = {.least = 12, .most = 96, .step = 1},
    [SETTING_FMAX] = {.least = 48, .most = 135, .step = 1},
    [SETTING_BINS_PER_OCTAVE] = {.least = 12, .most = 192, .step = 12},
    [SETTING_GAMMA] = {.least = 0, .most = 40, .step = 1},
    [SETTING_A4] = {.least = 410, .most = 470, .step = 1},
    [SETTING_TOLERANCE] = {.least = 5, .most = 100, .step = 5},
    [SETTING_SPEED] = {.least = 0.2, .most = 2, .step = 0.05},
    [SETTING_SHIFT] = {.least = -12, .most = 12, .step = 1},
    [SETTING_FLOOR] = {.least = -130, .most = -30, .step = 5},
    [SETTING_CEILING] = {.least = -60, .most = 10, .step = 5},
};

static const char *const TONICS[] = {"C",  "C#", "D",  "Eb", "E",  "F",
                                     "F#", "G",  "Ab", "A",  "Bb", "B"};

typedef struct {
    ui_context *ui;
    const settings_facts *facts;
    setting_id id;
    const char *text; /**< The setting's value, or "". */
    setting_change change;
} setting_row;

/** The entries of a choice, and what each one sets. */
typedef struct {
    const char *labels[MAX_OPTIONS], *values[MAX_OPTIONS];
    size_t count;
    char store[4096];
    size_t stored;
} option_list;

short_string settings_word_label(const char *word) {
    static const char *const LABELS[][2] = {{"letter", "C D E"},
                                            {"solfege", "Do re mi"},
                                            {"german", "German, with H"},
                                            {"werckmeister3", "Werckmeister III"},
                                            {"kirnberger3", "Kirnberger III"},
                                            {"mix", "All, mixed"},
                                            {"side", "Left minus right"},
                                            {"upper", "I/Q, upper side"},
                                            {"lower", "I/Q, lower side"},
                                            {"gray", "Grey"},
                                            {"pitch", "By note"}};
    for (size_t i = 0; i < COUNT(LABELS); i++) {
        if (strcmp(word, LABELS[i][0]) == 0) {
            return string_of("%s", LABELS[i][1]);
        }
    }
    if (isupper((unsigned char)word[0]) && (word[1] == '#' || word[1] == 'b') && !word[2]) {
        return string_of("%c%s", word[0], word[1] == '#' ? "♯" : "♭");
    }
    return string_of("%c%s", toupper((unsigned char)word[0]), word[0] ? word + 1 : "");
}

static void set(setting_row *row, const char *text) {
    row->change.id = row->id;
    snprintf(row->change.text, sizeof row->change.text, "%s", text);
}

/** Both texts must outlast the list. */
static void add_option(option_list *list, const char *label, const char *value) {
    if (list->count < MAX_OPTIONS) {
        list->labels[list->count] = label;
        list->values[list->count++] = value;
    }
}

static const char *keep(option_list *list, short_string text) {
    const size_t bytes = strlen(text.text) + 1;
    if (list->stored + bytes > sizeof list->store) {
        return "";
    }
    list->stored += bytes;
    return memcpy(list->store + list->stored - bytes, text.text, bytes);
}

static void add_words(option_list *list, const char *const *words, size_t most) {
    for (size_t i = 0; i < most && words[i]; i++) {
        add_option(list, keep(list, settings_word_label(words[i])), words[i]);
    }
}

/** Returns the value that the user chose, or NULL. A value that is not listed is shown as it is. */
static const char *choose(ui_context *ui, pixel_rect rect, const char *name,
                          const option_list *list, const char *value) {
    size_t chosen = 0;
    while (chosen < list->count && strcmp(list->values[chosen], value) != 0) {
        chosen++;
    }
    const char *file = strrchr(value, '/');
    const char *unlisted = file ? file + 1 : value;
    const ui_choice_spec choice = {name, list->labels, list->count,
                                   chosen == list->count ? unlisted : NULL};
    return ui_choice(ui, rect, &choice, &chosen) ? list->values[chosen] : NULL;
}

static void list_options(const setting_row *row, option_list *list) {
    static const char *const SIZES[][2] = {
        {"Automatic", ""}, {"100%", "1"}, {"125%", "1.25"}, {"150%", "1.5"}, {"200%", "2"}};
    const value_spec *spec = &setting_table[row->id];
    if (row->id == SETTING_INPUT || row->id == SETTING_OUTPUT_DEVICE) {
        const sound_choice_list *devices =
            &row->facts->devices[row->id == SETTING_INPUT ? SOUND_INPUT : SOUND_OUTPUT];
        for (size_t i = 0; i < devices->count; i++) {
            add_option(list, devices->choices[i].label, devices->choices[i].key);
        }
        if (devices->count == 0) {
            add_option(list, "None found", "");
        }
    }
    for (size_t i = 0; row->id == SETTING_UI_SCALE && i < COUNT(SIZES); i++) {
        add_option(list, SIZES[i][0], SIZES[i][1]);
    }
    if (spec->kind == VALUE_PITCH_CLASS) {
        add_words(list, TONICS, COUNT(TONICS));
    } else if (spec->words) {
        add_words(list, spec->words, MAX_OPTIONS);
    }
    const unsigned channels = spec->kind == VALUE_CHANNEL ? row->facts->channels : 0;
    for (unsigned channel = 1; channels > 2 && channel <= channels; channel++) {
        add_option(list, keep(list, string_of("Channel %u", channel)),
                   keep(list, string_of("%u", channel)));
    }
    if (row->id == SETTING_TEMPERAMENT) {
        add_option(list, "From a Scala file…", "");
    }
}

/** The entry that stands for the value, where the table would write it in another way. */
static const char *listed_value(const setting_row *row) {
    const user_settings *settings = row->facts->settings;
    if (row->id == SETTING_TONIC) {
        return TONICS[settings->tonic];
    }
    if (row->id != SETTING_TRANSPOSE) {
        return row->text;
    }
    static const int SEMITONES[] = {0, CQT_TRANSPOSE_B_FLAT, CQT_TRANSPOSE_E_FLAT, CQT_TRANSPOSE_F};
    for (size_t i = 0; i < COUNT(SEMITONES); i++) {
        if (SEMITONES[i] == settings->naming.transpose_semitones) {
            return setting_table[SETTING_TRANSPOSE].words[i];
        }
    }
    return row->text;
}

static void choice_row(setting_row *row) {
    const value_spec *spec = &setting_table[row->id];
    option_list list = {.count = 0};
    list_options(row, &list);
    const char *value = choose(row->ui, ui_labelled_row(row->ui, spec->label), spec->name, &list,
                               listed_value(row));
    if (value) {
        set(row, value);
        row->change.from_file = row->id == SETTING_TEMPERAMENT && !*value;
    }
    if (row->id == SETTING_INPUT) {
        const pixel_rect meter = ui_labelled_row(row->ui, "Level");
        if (isnan(row->facts->level_db)) {
            ui_label(row->ui, meter, "Shown while live or singing",
                     (ui_text_style){.color = ui_theme(row->ui)->dim_text});
        } else {
            ui_level_meter(row->ui, meter, row->facts->level_db, row->facts->level_db);
        }
    }
}

static void key_row(setting_row *row) {
    static const char *const SCALES[] = {"major",
                                         "minor",
                                         "harmonic minor",
                                         "melodic minor",
                                         "dorian",
                                         "phrygian",
                                         "lydian",
                                         "mixolydian",
                                         "locrian",
                                         "major pentatonic",
                                         "minor pentatonic",
                                         "blues"};
    const cqt_key key = row->facts->settings->key;
    const char *scale = SCALES[0], *tonic = key.degrees ? TONICS[key.tonic] : "";
    for (size_t i = 0; key.degrees && i < COUNT(SCALES); i++) {
        cqt_key other;
        const bool known = cqt_key_parse(string_of("%s %s", tonic, SCALES[i]).text, &other, NULL);
        scale = known && other.degrees == key.degrees ? SCALES[i] : scale;
    }
    option_list tonics = {.count = 0}, scales = {.count = 0};
    add_option(&tonics, "None", "");
    add_words(&tonics, TONICS, COUNT(TONICS));
    add_words(&scales, SCALES, COUNT(SCALES));
    pixel_rect rect = ui_labelled_row(row->ui, setting_table[row->id].label);
    const pixel_rect left =
        rect_cut(&rect, SIDE_LEFT, key.degrees ? ui_px(row->ui, 56) : rect.width);
    rect_cut(&rect, SIDE_LEFT, ui_px(row->ui, UI_GAP_POINTS));
    const char *new_tonic = choose(row->ui, left, "key's tonic", &tonics, tonic);
    const char *new_scale =
        key.degrees ? choose(row->ui, rect, "key's scale", &scales, scale) : NULL;
    if (new_tonic || new_scale) {
        tonic = new_tonic ? new_tonic : tonic;
        scale = new_scale ? new_scale : scale;
        /* D flat major has five flats, where C sharp major has seven sharps. */
        tonic = strcmp(tonic, "C#") == 0 && strstr(scale, "major") ? "Db" : tonic;
        tonic = strcmp(tonic, "Ab") == 0 && strstr(scale, "minor") ? "G#" : tonic;
        set(row, *tonic ? string_of("%s %s", tonic, scale).text : "");
    }
}

static double slider_value(const setting_row *row) {
    const user_settings *settings = row->facts->settings;
    if (setting_table[row->id].kind != VALUE_FREQUENCY) {
        return row->id == SETTING_A4 ? settings->naming.a4_hz : strtod(row->text, NULL);
    }
    const frequency pitch = row->id == SETTING_FMIN ? settings->fmin : settings->fmax;
    if (pitch.is_note) {
        return pitch.note;
    }
    return pitch.hz > 0 ? cqt_hz_to_note(pitch.hz, settings->naming.a4_hz) : SLIDERS[row->id].most;
}

/** A number typed with its unit, or with a decimal comma, reads as the number. */
static void set_typed(setting_row *row, const char *typed) {
    set(row, typed + strspn(typed, " "));
    char *text = row->change.text;
    const size_t digits = strspn(text, "+-0123456789.,");
    const char *unit = setting_table[row->id].unit,
               *rest = text + digits + strspn(text + digits, " ");
    if (digits > 0 && (!*rest || (unit && strcasecmp(rest, unit) == 0))) {
        text[digits] = '\0';
        char *comma = strchr(text, ',');
        if (comma && strlen(comma) != sizeof "000") {
            *comma = '.';
        }
    }
}

static const char *unit_of(const setting_row *row) {
    if (isalpha((unsigned char)row->text[0])) { /* A note's name, or "auto". */
        return NULL;
    }
    static const char *const SHORTER[SETTING_COUNT] = {[SETTING_SPEED] = "×",
                                                       [SETTING_BINS_PER_OCTAVE] = "/ octave",
                                                       [SETTING_METRONOME_TEMPO] = "/ minute"};
    return SHORTER[row->id] ? SHORTER[row->id] : setting_table[row->id].unit;
}

static void number_row(setting_row *row) {
    ui_context *ui = row->ui;
    const value_spec *spec = &setting_table[row->id];
    pixel_rect rect = ui_labelled_row(ui, spec->label);
    const pixel_rect box = rect_cut(&rect, SIDE_RIGHT, ui_px(ui, FIELD_POINTS));
    rect_cut(&rect, SIDE_RIGHT, ui_px(ui, UI_GAP_POINTS));
    ui_slider_spec slider = SLIDERS[row->id];
    slider.name = spec->label;
    if (slider.most == slider.least) {
        slider = (ui_slider_spec){spec->label, spec->least, spec->most,
                                  .step = spec->kind == VALUE_WHOLE};
    }
    double value = slider_value(row);
    if (ui_slider(ui, rect, &slider, &value)) {
        set(row, spec->kind == VALUE_FREQUENCY
                     ? cqt_note_name((int)value, &(cqt_naming){0}, CQT_ASCII).text
                     : string_of("%g", value).text);
    }
    const ui_edit edit = ui_text_field(ui, box,
                                       &(ui_field_spec){spec->name, row->text, "Automatic",
                                                        .unit = unit_of(row), .is_value = true});
    if (edit.committed && strcmp(edit.text, row->text) != 0) {
        set_typed(row, edit.text);
    }
    bool estimated = row->facts->settings->a4_auto;
    if (row->id == SETTING_A4 &&
        ui_check_box(ui, ui_row(ui, 22), "Find A4 from the sound", &estimated)) {
        set(row, estimated ? "auto" : "440");
    }
}

static void add_row(setting_row *row) {
    const value_spec *spec = &setting_table[row->id];
    const user_settings *settings = row->facts->settings;
    short_string buffer;
    const char *text = settings_text(settings, row->id, &buffer);
    if (settings->auto_level && (row->id == SETTING_FLOOR || row->id == SETTING_CEILING)) {
        buffer = string_of("%.0f", row->id == SETTING_FLOOR ? row->facts->floor_db
                                                            : row->facts->ceiling_db);
        text = buffer.text;
    }
    row->text = text ? text : "";
    if (spec->kind == VALUE_SWITCH) {
        bool on = *(const bool *)((const char *)settings + spec->offset);
        if (ui_check_box(row->ui, ui_row(row->ui, 22), spec->label, &on)) {
            set(row, on ? "yes" : "no");
        }
    } else if (spec->kind == VALUE_KEY) {
        key_row(row);
    } else if (row->id != SETTING_UI_SCALE &&
               (spec->kind == VALUE_NUMBER || spec->kind == VALUE_WHOLE ||
                spec->kind == VALUE_FREQUENCY || spec->kind == VALUE_TUNING)) {
        number_row(row);
    } else {
        choice_row(row);
    }
    row->text = NULL;
}

static bool is_leading(setting_id id) {
    for (size_t i = 0; i < COUNT(LEADING); i++) {
        if (LEADING[i] == id) {
            return true;
        }
    }
    return false;
}

bool settings_has_row(setting_id id) {
    return setting_table[id].label && value_serves(&setting_table[id], COMMAND_VIEW) &&
           id != SETTING_WORKSPACE;
}

setting_change settings_rows(ui_context *ui, const settings_facts *facts,
                             const value_spec *sought) {
    setting_row row = {ui, facts, .change.id = SETTING_COUNT};
    for (size_t group = 0; group < COUNT(GROUPS); group++) {
        ui_heading(ui, GROUPS[group].heading);
        for (size_t i = 0; i < COUNT(LEADING) + SETTING_COUNT; i++) {
            const bool leads = i < COUNT(LEADING);
            row.id = leads ? LEADING[i] : (setting_id)(i - COUNT(LEADING));
            const value_spec *spec = &setting_table[row.id];
            if (spec->section != GROUPS[group].section ||
                !(leads ? GROUPS[group].leading : GROUPS[group].others) ||
                !settings_has_row(row.id) || leads != is_leading(row.id)) {
                continue;
            }
            if (spec == sought) {
                ui_focus_next(ui);
            }
            add_row(&row);
        }
    }
    return row.change;
}
