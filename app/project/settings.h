/** How sound is analysed, drawn, named and played: plain values that own their text, so a copy may
 *  be changed, kept or saved. setting_table.c gives each its name, limits and help.
 *
 *  Every field holds a usable value, which has been checked against its limits. */
#pragma once

#include "app/formats/channel.h"
#include "app/project/value.h"
#include "render/rect.h"
#include "render/style.h"

typedef enum {
    SETTING_CHANNEL,
    SETTING_INPUT,
    SETTING_OUTPUT_DEVICE,

    SETTING_PRESET,
    SETTING_FMIN,
    SETTING_FMAX,
    SETTING_BINS,
    SETTING_BINS_PER_OCTAVE,
    SETTING_HOP,
    SETTING_GAMMA,
    SETTING_FILTER_SCALE,
    SETTING_SHARPEN,

    SETTING_A4,
    SETTING_TEMPERAMENT,
    SETTING_TONIC,
    SETTING_TOLERANCE,
    SETTING_TRANSPOSE,
    SETTING_FLATS,
    SETTING_NOTE_NAMES,
    SETTING_KEY,
    SETTING_PITCH,
    SETTING_TUNER,
    SETTING_CHROMA,
    SETTING_NOTES,
    SETTING_CONFIDENCE,
    SETTING_CHORDS,
    SETTING_BEATS,
    SETTING_BAR_AXIS,
    SETTING_SNAP,
    SETTING_BARS,

    SETTING_SPEED,
    SETTING_SHIFT,
    SETTING_TAPE,
    SETTING_HEAR_NOTES,
    SETTING_SPEED_STEP,
    SETTING_NAMES_FOLLOW,
    SETTING_HEAR_CHANNEL,
    SETTING_OWN_PART,
    SETTING_COUNT_IN,
    SETTING_METRONOME_TEMPO,
    SETTING_METRONOME_BEATS,

    SETTING_SIZE,
    SETTING_LAYOUT,
    SETTING_SPAN,
    SETTING_FLOOR,
    SETTING_CEILING,
    SETTING_AUTO_LEVEL,
    SETTING_COLORMAP,
    SETTING_THEME,
    SETTING_TITLE,
    SETTING_BARE,
    SETTING_PAGE,
    SETTING_UI_SCALE,
    SETTING_HZ_AXIS,
    SETTING_AXIS_TITLES,
    SETTING_DPI,

    SETTING_WORKSPACE,
    SETTING_FULLSCREEN,
    SETTING_PEAK_HOLD,
    SETTING_HISTORY,
    SETTING_ASK_LIVE_TAKES,
    SETTING_COUNT,
} setting_id;

typedef enum { PRESET_MUSIC, PRESET_VOICE, PRESET_BASS, PRESET_RHYTHM, PRESET_COUNT } preset_id;

typedef enum { OWN_PART_LOUDER, OWN_PART_EVEN, OWN_PART_SOFTER, OWN_PART_SILENT } own_part_level;

typedef enum { HEAR_RECORDING, HEAR_BOTH, HEAR_NOTES, HEAR_COUNT } notes_hearing;

enum { SETTING_NAME_BYTES = 256, SETTING_TEXT_BYTES = 1024 };

typedef struct user_settings {
    command_id command; /**< Whose defaults these started from. */

    channel_choice channel;
    /** An index or part of a name; empty for the system's default. */
    char input_device[SETTING_NAME_BYTES], output_device[SETTING_NAME_BYTES];

    preset_id preset;     /**< Already applied to the other fields. */
    frequency fmin, fmax; /**< No `fmax` and no `bins` is up to 20 kHz; never both. */
    unsigned bins, bins_per_octave, hop_samples;
    double gamma_hz, filter_scale;
    bool sharpen;

    cqt_naming naming;
    bool a4_auto; /**< `naming.a4_hz` is 440 until the estimate is put there, in a copy. */
    char temperament[SETTING_TEXT_BYTES]; /**< A name, or the path of a Scala file. */
    int tonic;                            /**< A pitch class. */
    double tolerance_cents;
    cqt_key key;
    char key_name[SETTING_NAME_BYTES]; /**< `key` as it was typed; empty for none. */
    bool pitch_trace, tuner;
    bool chroma; /**< The ring in pictures; 12 rows in an export. */
    bool notes, chords, beats, bar_axis, snap;
    double confidence;
    bool bars; /**< A target brings them in any case. */

    double speed, shift_semitones;
    bool tape;
    notes_hearing hear_notes;
    double speed_step;
    bool names_follow, hear_channel;
    own_part_level own_part;
    bool count_in;
    double metronome_tempo;
    unsigned metronome_beats;

    pixel_size size;
    layout_kind layout;
    double span_seconds;
    double floor_db, ceiling_db;
    bool auto_level;
    colormap_kind colormap;
    theme_kind theme;
    char title[SETTING_TEXT_BYTES]; /**< Only if given; it may be empty. */
    bool bare, page;
    double ui_scale; /**< 0 follows the monitor, or the picture's size. */
    bool hz_axis, axis_titles;
    double dpi; /**< 0 if the picture has no size on paper. */

    workspace_kind workspace; /**< Already applied to the other fields. */
    bool fullscreen, peak_hold;
    double history_seconds;
    bool ask_live_takes;

    value_origin origin[SETTING_COUNT];
} user_settings;

extern const value_spec setting_table[SETTING_COUNT];

/** What a command does when given no flag, no preset and no config. */
user_settings settings_default(command_id command);

bool settings_given(const user_settings *settings, setting_id id);

/** Reads `text` as it would be typed; NULL is the default. A failure changes nothing. */
bool settings_set(user_settings *settings, setting_id id, const char *text, value_origin origin,
                  cqt_error *error);

/** The value as it would be typed, or NULL for one that is absent. It may lie in `buffer`. */
const char *settings_text(const user_settings *settings, setting_id id, short_string *buffer);

/** Whether both have the same value for it. */
bool settings_agree(const user_settings *a, const user_settings *b, setting_id id);

/** For a message: "--fmax 30000", or "fmax = 30000 in the config". */
short_string settings_cited(const user_settings *settings, setting_id id);

/** The word for an enum value of a setting that takes words: "magma" for COLORMAP_MAGMA. */
const char *settings_word(setting_id id, int value);

/** The title that was given, or else `otherwise`. */
const char *settings_title(const user_settings *settings, const char *otherwise);

/** Completes settings that were set one by one. Of two that clash, the one with the stronger origin
 *  stays; between equals it is an error. Defaults that depend on other settings follow them. */
bool settings_reconcile(user_settings *settings, cqt_error *error);

/** Takes each value of `other` whose origin is stronger, and reconciles. */
bool settings_overlay(user_settings *settings, const user_settings *other, cqt_error *error);

/** The transform as it was asked for, with notes turned into Hz. It may not fit the rate. */
cqt_params settings_params(const user_settings *settings, double sample_rate);

/** The transform for audio at this rate; cqt_plan_params has its final parameters. A range that a
 *  flag or the config named is refused if it does not fit, and any other shrinks. */
cqt_plan *settings_plan(const user_settings *settings, double sample_rate, cqt_error *error);

/** A sentence if the lowest bins cannot show true levels; else empty. */
short_string settings_caveat(const user_settings *settings);
