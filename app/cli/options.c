#include "app/cli/options.h"

#include "app/cli/table.h"
#include "app/platform/report.h"

bool options_given(const options *opts, option_id option) {
    return opts->origin[option] != ORIGIN_DEFAULT;
}

const char *options_word(option_id option, int value) {
    return option_table[option].words[value];
}

static double frequency_hz(frequency pitch, const options *opts) {
    return pitch.is_note ? cqt_note_to_hz(pitch.note, opts->naming.a4_hz) : pitch.hz;
}

cqt_params options_params(const options *opts, double sample_rate) {
    return (cqt_params){
        .sample_rate = sample_rate,
        .fmin_hz = frequency_hz(opts->fmin, opts),
        .fmax_hz = frequency_hz(opts->fmax, opts),
        .bins = opts->bins,
        .bins_per_octave = opts->bins_per_octave,
        .hop_samples = opts->hop_samples,
        .gamma_hz = opts->gamma_hz,
        .filter_scale = opts->filter_scale,
    };
}

static void warn(void *context, const char *sentence) {
    (void)context;
    report_warning("%s", sentence);
}

cqt_device_options options_device(const options *opts, size_t index) {
    return (cqt_device_options){
        .backend = opts->backend,
        .device = index < opts->devices.count ? opts->devices.names[index] : NULL,
        .threads = opts->threads,
        .notice = warn,
    };
}
