/** What the user asked for, as plain data. table.c gives each option its name, limits and help.
 *
 *  Every field holds a usable value, its command's default if nothing set it, and every value has
 *  been checked against its limits. A copy may be changed freely; its strings live as long as the
 *  command runs, and are NULL when not given. */
#pragma once

#include "app/formats/channel.h"
#include "render/style.h"

#include <tonefall.h>

enum {
    OPTIONS_MAX_DEVICES = 16,
    OPTIONS_MAX_DEVICE_NAME_BYTES = 127,
    OPTIONS_MAX_SIDE_PIXELS = 65535,
    OPTIONS_MAX_MEGAPIXELS = 1000,
};

typedef enum {
    COMMAND_VIEW,
    COMMAND_RENDER,
    COMMAND_EXPORT,
    COMMAND_PITCH,
    COMMAND_DEVICES,
    COMMAND_SELFTEST,
    COMMAND_BENCH,
    COMMAND_COUNT,
} command_id;

/** In the order of the help. */
typedef enum {
    OPTION_OUTPUT,
    OPTION_FORMAT,
    OPTION_SKIP_EXISTING,
    OPTION_FPS,
    OPTION_DB,
    OPTION_COMPLEX,
    OPTION_SCALE,
    OPTION_JSON,

    OPTION_CHANNEL,
    OPTION_START,
    OPTION_DURATION,
    OPTION_COMPARE,
    OPTION_WITH_MIC,
    OPTION_DEMO,
    OPTION_INPUT,
    OPTION_OUTPUT_DEVICE,

    OPTION_PRESET,
    OPTION_FMIN,
    OPTION_FMAX,
    OPTION_BINS,
    OPTION_BINS_PER_OCTAVE,
    OPTION_HOP,
    OPTION_GAMMA,
    OPTION_FILTER_SCALE,
    OPTION_SHARPEN,

    OPTION_A4,
    OPTION_TRANSPOSE,
    OPTION_FLATS,
    OPTION_NOTE_NAMES,
    OPTION_KEY,
    OPTION_PITCH,
    OPTION_TUNER,
    OPTION_CHROMA,

    OPTION_SIZE,
    OPTION_LAYOUT,
    OPTION_SPAN,
    OPTION_FLOOR,
    OPTION_CEILING,
    OPTION_AUTO_LEVEL,
    OPTION_COLORMAP,
    OPTION_THEME,
    OPTION_TITLE,
    OPTION_BARE,
    OPTION_UI_SCALE,

    OPTION_FULLSCREEN,
    OPTION_PEAK_HOLD,
    OPTION_HISTORY,
    OPTION_RECORD,
    OPTION_SCREENSHOT,
    OPTION_QUIT_AFTER,

    OPTION_BACKEND,
    OPTION_DEVICE,
    OPTION_THREADS,
    OPTION_INTEROP,
    OPTION_SHADER_DIR,
    OPTION_STATS,

    OPTION_CONFIG,
    OPTION_VERBOSE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} option_id;

/** Where a value came from. Each one here beats those before it. */
typedef enum {
    ORIGIN_DEFAULT,
    ORIGIN_CONFIG_PRESET,
    ORIGIN_CONFIG,
    ORIGIN_FLAG_PRESET,
    ORIGIN_FLAG,
} option_origin;

typedef enum { FORMAT_PNG, FORMAT_MP4, FORMAT_NPY, FORMAT_CSV, FORMAT_MID } output_format;
typedef enum { SCALE_AMPLITUDE, SCALE_LIBROSA } output_scale;
typedef enum { PRESET_MUSIC, PRESET_VOICE, PRESET_BASS, PRESET_RHYTHM, PRESET_COUNT } preset_id;

/** A frequency, or a note, whose frequency follows the tuning. All zeros is neither. */
typedef struct {
    double hz;
    bool is_note;
    int note;
} frequency;

typedef struct {
    int width, height;
} pixel_size;

typedef struct {
    char names[OPTIONS_MAX_DEVICES][OPTIONS_MAX_DEVICE_NAME_BYTES + 1];
    size_t count; /**< Above 1 only for render and export. */
} device_list;

typedef struct {
    command_id command;
    /** As many as the command takes. "-" is standard input. */
    const char *const *files;
    size_t file_count;

    const char *output;    /**< Set for render, export and pitch. "-" is standard output. */
    bool output_is_folder; /**< Always so for several files. It may not exist yet. */
    output_format format;  /**< From --format, else the output's ending; one the command writes. */
    bool skip_existing;
    double fps;
    bool db, complex_values;
    output_scale scale;
    bool json;

    channel_choice channel;
    double start_seconds;
    double duration_seconds; /**< 0 is to the end. */
    const char *compare;
    bool with_mic, demo;
    const char *input_device, *output_device;

    preset_id preset;     /**< Already applied to the other fields. */
    frequency fmin, fmax; /**< No `fmax` and no `bins` is the full range; never both. */
    unsigned bins, bins_per_octave, hop_samples;
    double gamma_hz, filter_scale;
    bool sharpen;

    cqt_naming naming;
    bool a4_auto; /**< `naming.a4_hz` is 440 until the estimate is put there, in a copy. */
    cqt_key key;
    const char *key_name; /**< `key` as it was typed. */
    bool pitch_trace, tuner;
    bool chroma; /**< The ring in pictures; 12 rows in an export. */

    pixel_size size;
    layout_kind layout;  /**< Down for live input, else across. */
    double span_seconds; /**< 10 unless given, when a file in the viewer should fit instead. */
    double floor_db, ceiling_db;
    bool auto_level;
    colormap_kind colormap;
    theme_kind theme;
    const char *title;
    bool bare;
    double ui_scale; /**< 0 follows the monitor, or the picture's size. */

    bool fullscreen, peak_hold;
    double history_seconds;
    const char *record, *screenshot, *stats;
    double quit_after_seconds; /**< Only if given; it may be 0. */

    cqt_backend backend;
    device_list devices;
    unsigned threads; /**< 0 is one per core. */
    interop_kind interop;
    const char *shader_dir;

    const char *config; /**< The file that was read, if any. */
    bool verbose, help, version;

    option_origin origin[OPTION_COUNT];
} options;

/** What a command does when given no option, no preset and no config. */
options options_default(command_id command);

/** Whether a flag, the config or a preset set this option. */
bool options_given(const options *opts, option_id option);

/** The word for an enum value of an option that takes words: "magma" for COLORMAP_MAGMA. */
const char *options_word(option_id option, int value);

/** Changes every setting that presets cover to what this one gives, as when it is chosen live. */
void options_switch_preset(options *opts, preset_id preset);

/** The transform as it was asked for, with notes turned into Hz. It may not fit the rate. */
cqt_params options_params(const options *opts, double sample_rate);

/** The transform for audio at this rate; cqt_plan_params has its final parameters.
 *  The default range and a preset's shrink to fit. Any other names its option in the error. */
cqt_plan *options_plan(const options *opts, double sample_rate, cqt_error *error);

/** How to open entry `index` of --device, or the automatic choice if there is none. Notices go to
 *  report_warning. The result points into `opts`. */
cqt_device_options options_device(const options *opts, size_t index);

/** The `tonefall render` command, quoted for a POSIX shell, that draws the first of
 *  `opts->files` with these settings to `opts->output`. Free it; NULL is out of memory. */
char *options_render_command(const options *opts);
