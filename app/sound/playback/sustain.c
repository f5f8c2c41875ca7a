#include "app/sound/playback/sustain.h"

#include "app/formats/converter.h"
#include "app/sound/filter/filtered_take.h"
#include "compute/fft.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* The window parts notes a tone apart from about G2 up. */
static const double WINDOW_SECONDS = 0.17;
/* The sound repeats after this long or more, which places a partial to within 0.1 Hz. */
static const double PERIOD_SECONDS = 5;

struct sustain {
    fft period; /* The left channel is the real part, and the right the imaginary. */
};

/** Reads the window around a moment as stereo, and transforms it. */
static bool measure(audio_reader input, double seconds, fft *spectrum, cqt_error *error) {
    const size_t size = fft_size_for((size_t)(WINDOW_SECONDS * input.format.sample_rate));
    const int64_t first = llround(seconds * input.format.sample_rate) - (int64_t)size / 2;
    float *samples = malloc(size * input.format.channels * sizeof *samples);
    converter stereo = {0};
    const bool read =
        (samples || cqt_out_of_memory(error)) && fft_init(spectrum, size, error) &&
        input.read(input.context, first, size, samples, error) &&
        converter_set(&stereo, (sample_layout){input.format, AV_SAMPLE_FMT_FLT},
                      (sample_layout){{input.format.sample_rate, 2}, AV_SAMPLE_FMT_FLT}, error) &&
        converter_run(&stereo, (const uint8_t *[]){(const uint8_t *)samples}, (int)size, error);
    for (size_t i = 0; read && i < size; i++) {
        const float *pair = (const float *)stereo.planes[0] + 2 * i;
        const float weight = (float)((1 - cos(2 * M_PI * (double)i / (double)size)) / (double)size);
        spectrum->re[i] = weight * pair[0];
        spectrum->im[i] = weight * pair[1];
    }
    if (read) {
        fft_forward(spectrum);
    }
    converter_clear(&stereo);
    free(samples);
    return read;
}

/** Of both channels together. */
static double magnitude(const fft *spectrum, size_t line) {
    const size_t mirror = (spectrum->size - line) % spectrum->size;
    return hypotf(hypotf(spectrum->re[line], spectrum->im[line]),
                  hypotf(spectrum->re[mirror], spectrum->im[mirror]));
}

/** Makes each peak of `spectrum` one line of the period's, `scale` times as far up. */
static void place_peaks(const fft *spectrum, double scale, fft *period) {
    double below = magnitude(spectrum, 0), here = magnitude(spectrum, 1);
    for (size_t line = 1; line + 1 < spectrum->size / 2; line++) {
        const double above = magnitude(spectrum, line + 1);
        if (here > below && here >= above) {
            /* Both are exact for a steady tone in a Hann window. */
            const double offset = 2 * (above - below) / (below + 2 * here + above) + 1e-9;
            const double gain = M_PI * offset * (1 - offset * offset) / sin(M_PI * offset);
            const size_t to = (size_t)llround(((double)line + offset) * scale);
            /* Spread phases keep an attack from coming back as a click once a period. */
            const double complex turn = gain * cexp(I * (double)line * (double)line);
            for (int side = 0; side < 2 && to > 0 && to < period->size / 2; side++) {
                const size_t from = side ? spectrum->size - line : line;
                const double complex value = (spectrum->re[from] + I * (double)spectrum->im[from]) *
                                             (side ? conj(turn) : turn);
                period->re[side ? period->size - to : to] += (float)creal(value);
                period->im[side ? period->size - to : to] += (float)cimag(value);
            }
        }
        below = here;
        here = above;
    }
}

sustain *sustain_create(take *audio, const hearing *how, double seconds, unsigned sample_rate,
                        cqt_error *error) {
    sustain *sound = calloc(1, sizeof *sound);
    filtered_take *filtered = NULL;
    fft spectrum = {0};
    if ((sound || cqt_out_of_memory(error)) &&
        (filtered = filtered_take_create(audio, how, error)) &&
        measure(filtered_take_output(filtered), seconds, &spectrum, error) &&
        fft_init(&sound->period, fft_size_for((size_t)(PERIOD_SECONDS * sample_rate)), error)) {
        const double line_hz = take_format(audio).sample_rate / (double)spectrum.size;
        place_peaks(&spectrum,
                    line_hz * hearing_pitch_ratio(how) * (double)sound->period.size / sample_rate,
                    &sound->period);
        fft_backward(&sound->period);
    } else {
        sustain_destroy(sound);
        sound = NULL;
    }
    fft_free(&spectrum);
    filtered_take_destroy(filtered);
    return sound;
}

void sustain_destroy(sustain *sound) {
    if (sound) {
        fft_free(&sound->period);
    }
    free(sound);
}

void sustain_add(const sustain *sound, uint64_t first, size_t count, float *stereo) {
    for (size_t i = 0; i < count; i++) {
        const size_t at = (size_t)((first + i) & (sound->period.size - 1));
        stereo[2 * i] += sound->period.re[at];
        stereo[2 * i + 1] += sound->period.im[at];
    }
}
