#include "app/cli/rules.h"

#include "app/cli/defaults.h"
#include "app/cli/values.h"

#include <libavutil/avstring.h>
#include <string.h>
#include <sys/stat.h>

static bool is_flag(const options *opts, option_id option) {
    return opts->origin[option] == ORIGIN_FLAG;
}

/** Where `clash` holds, drops the weaker of two options. */
static bool settle(options *opts, bool clash, option_id a, option_id b, cqt_error *error) {
    if (!clash) {
        return true;
    }
    if (opts->origin[a] == opts->origin[b]) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s cannot go with %s",
                        value_cited(opts, a).text, value_cited(opts, b).text);
    }
    defaults_restore(opts, opts->origin[a] < opts->origin[b] ? a : b);
    return true;
}

/** Unless it is `useful`, refuses a flag with the reason, and drops a key of the config. */
static bool require(options *opts, option_id option, bool useful, const char *reason,
                    cqt_error *error) {
    if (useful) {
        return true;
    }
    if (is_flag(opts, option)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "--%s %s", option_table[option].name, reason);
    }
    defaults_restore(opts, option);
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

/** Finds the format that the end of a file's name stands for. */
static bool find_format(const char *ending, output_format *format) {
    const char *const *words = option_table[OPTION_FORMAT].words;
    for (*format = 0; ending && words[*format]; ++*format) {
        if (av_strcasecmp(ending, words[*format]) == 0) {
            return true;
        }
    }
    return false;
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
    return format == command->formats[0] || format == command->formats[1];
}

static bool choose_format(options *opts, cqt_error *error) {
    const command_spec *command = &command_table[opts->command];
    const short_string writes = string_of("%s writes .%s or .%s", command->name,
                                          options_word(OPTION_FORMAT, (int)command->formats[0]),
                                          options_word(OPTION_FORMAT, (int)command->formats[1]));
    const char *ending = opts->output_is_folder ? NULL : name_ending(opts->output);
    output_format named;
    const bool is_named = find_format(ending, &named);
    const bool usable = options_given(opts, OPTION_FORMAT) && command_writes(command, opts->format);
    if (is_flag(opts, OPTION_FORMAT)) {
        if (usable && (!is_named || named == opts->format)) {
            return true;
        }
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s cannot go with -o %s; %s",
                        value_cited(opts, OPTION_FORMAT).text, opts->output, writes.text);
    }
    if (ending && !(is_named && command_writes(command, named))) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "cannot write %s: %s", opts->output,
                        writes.text);
    }
    opts->format = ending ? named : usable ? opts->format : command->formats[0];
    return true;
}

static bool settle_output(options *opts, cqt_error *error) {
    const command_spec *command = &command_table[opts->command];
    if (!option_serves(&option_table[OPTION_OUTPUT], opts->command)) {
        return true;
    }
    if (!opts->output) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s needs an output, such as -o out.%s",
                        command->name, options_word(OPTION_FORMAT, (int)command->formats[0]));
    }
    if (!choose_folder(opts, error) || !choose_format(opts, error)) {
        return false;
    }
    const bool video = opts->format == FORMAT_MP4;
    return require(opts, OPTION_FPS, video, "is for video (.mp4)", error) &&
           require(opts, OPTION_SPAN, video, "is for video; a picture takes --duration", error);
}

static bool settle_sources(options *opts, cqt_error *error) {
    const bool file = opts->file_count > 0;
    return require(opts, OPTION_START, file, "needs a file", error) &&
           require(opts, OPTION_DURATION, file, "needs a file; --quit-after ends the viewer",
                   error) &&
           require(opts, OPTION_COMPARE, file, "needs a first file to compare with", error) &&
           require(opts, OPTION_WITH_MIC, file || !opts->with_mic, "needs a file to play", error) &&
           require(opts, OPTION_DEMO, !file || !opts->demo, "cannot go with a file", error) &&
           settle(opts, opts->compare && opts->with_mic, OPTION_COMPARE, OPTION_WITH_MIC, error);
}

static bool settle_transform(options *opts, cqt_error *error) {
    const bool two_tops = opts->bins && options_given(opts, OPTION_FMAX);
    if (!settle(opts, two_tops, OPTION_FMAX, OPTION_BINS, error)) {
        return false;
    }
    const cqt_params params = options_params(opts, 0);
    const bool upside_down = params.fmax_hz > 0 && params.fmax_hz < params.fmin_hz;
    const bool both_chosen = options_given(opts, OPTION_FMIN);
    if (upside_down && (!both_chosen || opts->origin[OPTION_FMIN] == opts->origin[OPTION_FMAX])) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s is below %s",
                        value_cited(opts, OPTION_FMAX).text, value_cited(opts, OPTION_FMIN).text);
    }
    const bool misses_classes = opts->command == COMMAND_EXPORT && opts->chroma &&
                                opts->bins_per_octave < CQT_PITCH_CLASSES;
    return settle(opts, upside_down, OPTION_FMIN, OPTION_FMAX, error) &&
           require(opts, OPTION_CHROMA, !misses_classes, "needs 12 or more bins per octave",
                   error) &&
           settle(opts, opts->complex_values && opts->db, OPTION_COMPLEX, OPTION_DB, error) &&
           settle(opts, opts->complex_values && opts->chroma, OPTION_COMPLEX, OPTION_CHROMA,
                  error) &&
           settle(opts, opts->complex_values && opts->sharpen, OPTION_COMPLEX, OPTION_SHARPEN,
                  error);
}

static bool settle_levels(options *opts, cqt_error *error) {
    if (opts->origin[OPTION_FLOOR] > opts->origin[OPTION_AUTO_LEVEL] ||
        opts->origin[OPTION_CEILING] > opts->origin[OPTION_AUTO_LEVEL]) {
        opts->auto_level = false;
    }
    return opts->floor_db < opts->ceiling_db ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "%s must be below %s",
                    value_cited(opts, OPTION_FLOOR).text, value_cited(opts, OPTION_CEILING).text);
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
    defaults_apply_preset(opts);
    if (!check_files(opts, error) || !settle_output(opts, error) || !settle_sources(opts, error) ||
        !settle_transform(opts, error) || !settle_levels(opts, error) ||
        !settle_devices(opts, error)) {
        return false;
    }
    defaults_adapt(opts);
    if (!options_given(opts, OPTION_FLATS)) {
        opts->naming.key = opts->key;
    }
    return true;
}
