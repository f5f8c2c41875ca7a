#include "app/cli/rules.h"

#include "app/cli/table.h"
#include "app/platform/output.h"
#include "app/project/defaults.h"

#include <libavutil/avstring.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_flag(const options *opts, option_id option) {
    return options_origin(opts, option) == ORIGIN_FLAG;
}

/** Where `clash` holds, drops the weaker of two options. */
static bool settle(options *opts, bool clash, option_id a, option_id b, cqt_error *error) {
    if (!clash) {
        return true;
    }
    if (options_origin(opts, a) == options_origin(opts, b)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s cannot go with %s",
                        options_cited(opts, a).text, options_cited(opts, b).text);
    }
    options_restore(opts, options_origin(opts, a) < options_origin(opts, b) ? a : b);
    return true;
}

/** Unless it is `useful`, refuses a flag with the reason, and drops a key of the config. */
static bool require(options *opts, option_id option, bool useful, const char *reason,
                    cqt_error *error) {
    if (useful) {
        return true;
    }
    if (is_flag(opts, option)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "--%s %s", option_spec(option)->name, reason);
    }
    options_restore(opts, option);
    return true;
}

static bool check_files(const options *opts, cqt_error *error) {
    const command_spec *command = &command_table[opts->command];
    if (opts->file_count < command->least_files) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s needs a file: tonefall %s %s", command->name,
                        command->name, command->operands);
    }
    if (opts->file_count > command->most_files) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s takes %s file, so '%s' is one too many%s",
                        command_title(opts->command), command->most_files ? "one" : "no",
                        opts->files[command->most_files],
                        opts->command == COMMAND_VIEW ? "; --compare overlays a second" : "");
    }
    size_t pipes = opts->compare && strcmp(opts->compare, "-") == 0;
    for (size_t i = 0; i < opts->file_count; i++) {
        pipes += strcmp(opts->files[i], "-") == 0;
    }
    return pipes <= 1 ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "standard input (-) can be read only once");
}

/** What follows the last dot of a file's name, or NULL. */
static const char *name_ending(const char *path) {
    const char *dot = strrchr(av_basename(path), '.');
    return dot ? dot + 1 : NULL;
}

static bool choose_folder(options *opts, cqt_error *error) {
    struct stat status;
    const bool exists = stat(opts->output, &status) == 0;
    const bool is_pipe = strcmp(opts->output, "-") == 0;
    opts->output_is_folder = !is_pipe && (opts->output[strlen(opts->output) - 1] == '/' ||
                                          (exists && S_ISDIR(status.st_mode)));
    if (opts->output_is_folder || opts->file_count == 1) {
        return true;
    }
    if (is_pipe || exists || name_ending(opts->output)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%zu files need a folder to go into: -o DIR/",
                        opts->file_count);
    }
    opts->output_is_folder = true;
    return true;
}

static bool command_writes(const command_spec *command, output_format format) {
    for (size_t i = 0; i < command->format_count; i++) {
        if (command->formats[i] == format) {
            return true;
        }
    }
    return false;
}

/** Finds the format that the end of a file's name stands for. Raven's own ending tells its tables
 *  from Audacity's labels. */
static bool find_format(const char *path, output_format *format) {
    for (*format = 0; name_ending(path) && *format < FORMAT_COUNT; ++*format) {
        if (av_strcasecmp(name_ending(path), format_ending(*format)) == 0) {
            *format = av_stristr(path, ".selections.txt") ? FORMAT_RAVEN : *format;
            return true;
        }
    }
    return false;
}

static bool choose_format(options *opts, cqt_error *error) {
    const command_spec *command = &command_table[opts->command];
    const short_string writes =
        string_of("%s writes %s", command->name, command_formats(opts->command, true).text);
    const bool by_json =
        opts->json && options_origin(opts, OPTION_JSON) > options_origin(opts, OPTION_FORMAT);
    if (!settle(opts, opts->json && !by_json && opts->format != FORMAT_JSON, OPTION_JSON,
                OPTION_FORMAT, error)) {
        return false;
    }
    const option_id chooser = by_json ? OPTION_JSON : OPTION_FORMAT;
    opts->format = by_json ? FORMAT_JSON : opts->format;
    const bool has_ending = !opts->output_is_folder && name_ending(opts->output);
    output_format named = FORMAT_COUNT;
    const bool is_named = has_ending && find_format(opts->output, &named);
    const bool usable = options_given(opts, chooser) && command_writes(command, opts->format);
    const bool agrees = is_named && strcmp(format_ending(named), format_ending(opts->format)) == 0;
    /* An ending such as .txt or .lab, which many kinds of file have, says nothing against a flag.
     */
    const bool misleads =
        named <= FORMAT_MID || (named < FORMAT_AUDACITY && command_writes(command, named));
    if (is_flag(opts, chooser)) {
        return (usable && (agrees || !misleads)) ||
               cqt_fail(error, CQT_ERROR_ARGUMENT, "%s cannot go with -o %s; %s",
                        options_cited(opts, chooser).text, opts->output, writes.text);
    }
    if (has_ending && !command_writes(command, named)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "cannot write %s: %s", opts->output,
                        writes.text);
    }
    if (!usable || (has_ending && !agrees)) {
        opts->format = has_ending ? named : command->formats[0];
    }
    return true;
}

static bool settle_output(options *opts, cqt_error *error) {
    const command_spec *command = &command_table[opts->command];
    if (!value_serves(option_spec(OPTION_OUTPUT), opts->command)) {
        return true;
    }
    if (!opts->output) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s needs an output, such as -o out.%s",
                        command->name, format_ending(command->formats[0]));
    }
    if (!choose_folder(opts, error) || !choose_format(opts, error)) {
        return false;
    }
    const bool video = opts->format == FORMAT_MP4;
    opts->json = opts->format == FORMAT_JSON;
    return require(opts, OPTION_AXES, opts->format == FORMAT_NPY || opts->axes,
                   "concerns only .npy", error) &&
           require(opts, OPTION_QUANTISE, opts->format == FORMAT_MID || !opts->quantise,
                   "is for MIDI (.mid)", error) &&
           require(opts, OPTION_GRID, opts->quantise, "needs --quantise", error) &&
           require(opts, OPTION_FPS, video, "is for video (.mp4)", error) &&
           require(opts, SETTING_SPAN, video, "is for video; a picture takes --duration", error);
}

static bool settle_sources(options *opts, cqt_error *error) {
    const bool file = opts->file_count > 0 || (opts->project && access(opts->project, F_OK) == 0);
    if (opts->project && !output_has_extension(opts->project, "tonefall")) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "--project %s: a project's name ends in .tonefall", opts->project);
    }
    return require(opts, OPTION_TRACK, file, "needs a file", error) &&
           require(opts, OPTION_RATE, file, "needs a file", error) &&
           require(opts, OPTION_PART, opts->target || opts->command == COMMAND_VIEW,
                   "needs a --target", error) &&
           require(opts, OPTION_START, file, "needs a file", error) &&
           require(opts, OPTION_DURATION, file, "needs a file; --quit-after ends the viewer",
                   error) &&
           require(opts, OPTION_COMPARE, file, "needs a first file to compare with", error) &&
           require(opts, OPTION_WITH_MIC, file || !opts->with_mic, "needs a file to play", error) &&
           require(opts, OPTION_DEMO, !file || !opts->demo, "cannot go with a file", error);
}

static bool settle_transform(options *opts, cqt_error *error) {
    const bool misses_classes = opts->command == COMMAND_EXPORT && opts->settings.chroma &&
                                opts->settings.bins_per_octave < CQT_PITCH_CLASSES;
    return require(opts, SETTING_CHROMA, !misses_classes, "needs 12 or more bins per octave",
                   error) &&
           settle(opts, opts->complex_values && opts->db, OPTION_COMPLEX, OPTION_DB, error) &&
           settle(opts, opts->complex_values && opts->settings.chroma, OPTION_COMPLEX,
                  SETTING_CHROMA, error) &&
           settle(opts, opts->complex_values && opts->settings.sharpen, OPTION_COMPLEX,
                  SETTING_SHARPEN, error);
}

static bool settle_devices(options *opts, cqt_error *error) {
    if (opts->devices.count > 1 && !((IN_RENDER | IN_EXPORT) >> opts->command & 1)) {
        if (is_flag(opts, OPTION_DEVICE)) {
            return cqt_fail(error, CQT_ERROR_ARGUMENT,
                            "--device takes a list only for render and export");
        }
        opts->devices.count = 1;
    }
    return settle(opts, opts->backend == CQT_BACKEND_CPU && opts->devices.count, OPTION_BACKEND,
                  OPTION_DEVICE, error);
}

bool rules_apply(options *opts, cqt_error *error) {
    defaults_apply_presets(&opts->settings);
    return check_files(opts, error) && settle_output(opts, error) && settle_sources(opts, error) &&
           settle_transform(opts, error) && settle_devices(opts, error) &&
           settings_reconcile(&opts->settings, error);
}
