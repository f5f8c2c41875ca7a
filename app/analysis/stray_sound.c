#include "app/analysis/stray_sound.h"

#include <libavutil/mem.h>
#include <libavutil/tx.h>
#include <math.h>

enum { WINDOW_SAMPLES = 4096, BINS = WINDOW_SAMPLES / 2, MAX_WINDOWS = 32 };

/** The sound outside must have this many times the power of that inside, and be louder than a
 *  quiet room's hum. */
static const double LEAST_RATIO = 100, LEAST_POWER = 1e-6;

/** Nobody hears what lies above this, so it is enough for that to be most of the sound. */
static const double AUDIBLE_HZ = 20000;

typedef struct {
    AVComplexFloat in[WINDOW_SAMPLES], out[WINDOW_SAMPLES];
    float samples[WINDOW_SAMPLES], window[WINDOW_SAMPLES];
    double power[BINS]; /**< Its sum is the mean square of the sound. */
} mean_spectrum;

/** A constant offset is no sound, so the mean is taken out. */
static void fill_input(mean_spectrum *spectrum) {
    double mean = 0;
    for (size_t i = 0; i < WINDOW_SAMPLES; i++) {
        mean += (double)spectrum->samples[i] / WINDOW_SAMPLES;
    }
    for (size_t i = 0; i < WINDOW_SAMPLES; i++) {
        spectrum->in[i].re = (spectrum->samples[i] - (float)mean) * spectrum->window[i];
    }
}

static bool measure(mean_spectrum *spectrum, const cqt_source *source, sample_range range) {
    const int64_t room = range.end - range.first - WINDOW_SAMPLES;
    const int64_t windows =
        room / WINDOW_SAMPLES < MAX_WINDOWS ? room / WINDOW_SAMPLES + 1 : MAX_WINDOWS;
    AVTXContext *fft = NULL;
    av_tx_fn transform;
    bool well = room >= 0 && av_tx_init(&fft, &transform, AV_TX_FLOAT_FFT, 0, WINDOW_SAMPLES,
                                        &(float){1}, 0) == 0;
    for (size_t i = 0; i < WINDOW_SAMPLES; i++) {
        spectrum->window[i] = 0.5F - 0.5F * cosf(2 * (float)M_PI * (float)i / WINDOW_SAMPLES);
    }
    const double scale = 2 / (0.375 * WINDOW_SAMPLES * WINDOW_SAMPLES * (double)windows);
    for (int64_t w = 0; well && w < windows; w++) {
        cqt_error error;
        /* Evenly spaced windows could all fall between regular calls. */
        const double place = ((double)w + fmod((double)w * M_SQRT2, 1)) / (double)windows;
        well = source->read(source->context, range.first + (int64_t)(place * (double)room),
                            WINDOW_SAMPLES, spectrum->samples, &error);
        fill_input(spectrum);
        transform(fft, spectrum->out, spectrum->in, sizeof *spectrum->in);
        for (size_t k = 0; k < BINS; k++) {
            const AVComplexFloat value = spectrum->out[k];
            spectrum->power[k] += scale * (value.re * value.re + value.im * value.im);
        }
    }
    av_tx_uninit(&fft);
    return well;
}

typedef struct {
    double power, peak_power, peak_hz;
} sound_band;

static void add_bin(sound_band *band, double hz, double power) {
    band->power += power;
    if (power > band->peak_power) {
        band->peak_power = power;
        band->peak_hz = hz;
    }
}

double stray_sound_hz(take_channel channel, scene_view view) {
    const double rate = take_format(channel.audio).sample_rate, bin_hz = rate / WINDOW_SAMPLES;
    const sample_range kept = take_measure(channel.audio).kept;
    const sample_range range = {
        (int64_t)fmax(view.start_seconds * rate, (double)kept.first),
        (int64_t)fmin((view.start_seconds + view.span_seconds) * rate, (double)kept.end)};
    const cqt_source source = take_source(&channel);
    mean_spectrum *spectrum = av_mallocz(sizeof *spectrum);
    const bool measured = spectrum && measure(spectrum, &source, range);
    sound_band inside = {0}, outside = {0}, unheard = {0};
    for (size_t k = 1; measured && k < BINS; k++) {
        const double hz = (double)k * bin_hz, power = spectrum->power[k];
        const bool within = hz + bin_hz >= view.low_hz && hz - bin_hz <= view.high_hz;
        add_bin(within ? &inside : &outside, hz, power);
        if (!within && hz > fmax(AUDIBLE_HZ, view.high_hz)) {
            add_bin(&unheard, hz, power);
        }
    }
    av_free(spectrum);
    return outside.power > fmax(LEAST_POWER, LEAST_RATIO * inside.power) ? outside.peak_hz
           : unheard.power > fmax(LEAST_POWER, inside.power) &&
                   unheard.peak_power > inside.peak_power
               ? unheard.peak_hz
               : 0;
}

short_string stray_sound_describe(double hz, scene_view view) {
    return hz < view.low_hz ? string_of("the sound lies below the range shown")
                            : string_of("the sound lies above the range shown, around %.*f kHz",
                                        hz < 1e4, hz / 1000);
}
