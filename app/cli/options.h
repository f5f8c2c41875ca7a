/** What the command line and the config ask for: settings, and a request to one command.
 *
 *  Every field holds a usable value, its default if nothing set it, and every value has been
 * checked against its limits. Its strings live as long as the command runs, and are NULL when not
 * given. */
#pragma once

#include "app/analysis/drawing_options.h"
#include "app/formats/decoder.h"
#include "app/project/settings.h"

/** A setting_id, or one of the request's values below. */
typedef unsigned option_id;

enum {
    OPTION_OUTPUT = SETTING_COUNT,
    OPTION_FORMAT,
    OPTION_SKIP_EXISTING,
    OPTION_FPS,
    OPTION_DB,
    OPTION_COMPLEX,
    OPTION_SCALE,
    OPTION_AXES,
    OPTION_JSON,
    OPTION_QUANTISE,
    OPTION_GRID,

    OPTION_TRACK,
    OPTION_RATE,
    OPTION_START,
    OPTION_DURATION,
    OPTION_COMPARE,
    OPTION_WITH_MIC,
    OPTION_DEMO,
    OPTION_MARKS,
    OPTION_TARGET,
    OPTION_PART,
    OPTION_KEEP,
    OPTION_REMOVE,

    OPTION_PROJECT,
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
};

typedef enum {
    FORMAT_PNG,
    FORMAT_MP4,
    FORMAT_NPY,
    FORMAT_CSV,
    FORMAT_MID,
    FORMAT_LAB,
    FORMAT_JSON,
    FORMAT_WAV,
    FORMAT_FLAC,
    FORMAT_AUDACITY,
    FORMAT_RAVEN,
    FORMAT_COUNT,
} output_format;

typedef enum { SCALE_AMPLITUDE, SCALE_LIBROSA } output_scale;

typedef struct {
    command_id command;
    user_settings settings;

    /** As many as the command takes. "-" is standard input. */
    const char *const *files;
    size_t file_count;

    const char *output;    /**< Set for every command that takes -o. "-" is standard output. */
    bool output_is_folder; /**< Always so for several files. It may not exist yet. */
    /** From --format or --json, else the output's ending; one that the command writes. */
    output_format format;
    bool skip_existing;
    double fps;
    bool db, complex_values;
    output_scale scale;
    bool axes;
    bool json;
    bool quantise;
    unsigned beat_grid;

    unsigned track, sample_rate; /**< As in decoder_options. */
    double start_seconds;
    double duration_seconds; /**< 0 is to the end. */
    const char *compare;
    bool with_mic, demo;
    const char *marks, *target;
    char part[SETTING_NAME_BYTES]; /**< Empty if not given. */
    text_list keep, remove;        /**< Boxes, as they were typed. */

    const char *project, *record, *screenshot, *stats;
    double quit_after_seconds; /**< Only if given; it may be 0. */

    cqt_backend backend;
    device_list devices; /**< More than one only for render and export. */
    unsigned threads;    /**< 0 is one per core. */
    interop_kind interop;
    const char *shader_dir;

    const char *config; /**< The file that was read, if any. */
    bool verbose, help, version;

    value_origin origin[OPTION_COUNT - SETTING_COUNT];
} options;

/** What a command does when given no option, no preset and no config. */
options options_default(command_id command);

value_origin options_origin(const options *opts, option_id option);

/** Whether a flag, the config or a preset set this option. */
bool options_given(const options *opts, option_id option);

/* As their namesakes in value.h. */
bool options_read(options *opts, option_id option, const char *text, value_origin origin,
                  cqt_error *error);
void options_invert(options *opts, option_id option);
const char *options_text(const options *opts, option_id option, short_string *buffer);
short_string options_cited(const options *opts, option_id option);

/** Puts an option back to its command's default. */
void options_restore(options *opts, option_id option);

/** How to open entry `index` of --device, or the automatic choice if there is none. Notices go to
 *  report_warning. The result points into `opts`. */
cqt_device_options options_device(const options *opts, size_t index);

drawing_options options_drawing(const options *opts, cqt_device_options device);
