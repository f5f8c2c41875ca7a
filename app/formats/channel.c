#include "app/formats/channel.h"

#include "compute/fft.h"

#include <libavutil/macros.h>
#include <math.h>
#include <string.h>

enum { PIECE_FLOATS = 16384 };

/* The sidebands are parted by a step at 0 Hz, smoothed by a Gaussian. At 100 Hz, 3.6 deviations
 * away, the other sideband is 75 dB down. */
static const double SIDEBAND_DEVIATION_HZ = 28, SIDEBAND_REACH_SECONDS = 0.02;

static bool is_sideband(channel_choice choice) {
    return choice.kind == CHANNEL_UPPER || choice.kind == CHANNEL_LOWER;
}

unsigned channel_needs(channel_choice choice) {
    if (choice.kind == CHANNEL_NUMBERED) {
        return choice.number;
    }
    return choice.kind == CHANNEL_SIDE || is_sideband(choice) ? 2 : 1;
}

bool channel_check(channel_choice choice, unsigned channels, cqt_error *error) {
    if (channel_needs(choice) <= channels) {
        return true;
    }
    if (choice.kind == CHANNEL_SIDE) {
        return cqt_fail(error, CQT_ERROR_RANGE, "--channel side needs stereo; the audio is mono");
    }
    if (is_sideband(choice)) {
        return cqt_fail(error, CQT_ERROR_RANGE,
                        "--channel %s needs two channels, I and Q; the audio is mono",
                        choice.kind == CHANNEL_UPPER ? "upper" : "lower");
    }
    return cqt_fail(error, CQT_ERROR_RANGE, "there is no --channel %u; the audio has %u",
                    choice.number, channels);
}

static void pick(const float *samples, size_t channels, size_t count, float *mono) {
    for (size_t i = 0; i < count; i++) {
        mono[i] = samples[i * channels];
    }
}

static inline void mix(const float *samples, size_t channels, size_t count, float *mono) {
    for (size_t i = 0; i < count; i++) {
        float sum = samples[i * channels];
        for (size_t c = 1; c < channels; c++) {
            sum += samples[i * channels + c];
        }
        mono[i] = sum / (float)channels;
    }
}

void channel_extract(channel_choice choice, const float *samples, unsigned channels, size_t count,
                     float *mono) {
    if (channel_needs(choice) > channels) {
        memset(mono, 0, count * sizeof *mono);
    } else if (channels == 1) {
        memcpy(mono, samples, count * sizeof *mono);
    } else if (choice.kind == CHANNEL_MIX && channels == 2) {
        mix(samples, 2, count, mono); /* The constant lets the compiler vectorise stereo. */
    } else if (choice.kind == CHANNEL_MIX) {
        mix(samples, channels, count, mono);
    } else if (choice.kind == CHANNEL_SIDE) {
        for (size_t i = 0; i < count; i++) {
            mono[i] = (samples[i * channels] - samples[i * channels + 1]) / 2;
        }
    } else if (choice.kind == CHANNEL_NUMBERED) {
        pick(samples + choice.number - 1, channels, count, mono);
    } else {
        pick(samples + (choice.kind == CHANNEL_RIGHT), channels, count, mono);
    }
}

size_t channel_reach_samples(channel_choice choice, unsigned sample_rate) {
    return is_sideband(choice) ? (size_t)ceil(SIDEBAND_REACH_SECONDS * sample_rate) : 0;
}

/** Reads `count` samples, and writes channel `choices[i]` of them to `outs[i]`. */
static bool read_plain(const audio_reader *audio, int64_t first, size_t count, size_t wanted,
                       const channel_choice *choices, float *const *outs, cqt_error *error) {
    const unsigned channels = audio->format.channels;
    float piece[PIECE_FLOATS];
    for (size_t done = 0; done < count;) {
        const size_t step = FFMIN(count - done, PIECE_FLOATS / channels);
        if (!audio->read(audio->context, first + (int64_t)done, step, piece, error)) {
            return false;
        }
        for (size_t i = 0; i < wanted; i++) {
            channel_extract(choices[i], piece, channels, step, outs[i] + done);
        }
        done += step;
    }
    return true;
}

static void keep_sideband(bool upper, unsigned sample_rate, fft *signal) {
    const size_t size = signal->size, half = size / 2;
    const double lines = M_SQRT2 * SIDEBAND_DEVIATION_HZ * (double)size / sample_rate;
    fft_forward(signal);
    for (size_t i = 0; i < size; i++) {
        /* The sidebands meet at half the rate too. */
        const double distance = (double)FFMIN(i % half, half - i % half) / lines;
        const double crossing = distance < 4 ? erfc(distance) / 2 : 0;
        const float gain = (float)(((i < half) == upper ? 1 - crossing : crossing) / (double)size);
        signal->re[i] *= gain;
        signal->im[i] *= gain;
    }
    fft_backward(signal);
}

static bool read_sideband(channel_choice choice, const audio_reader *audio, int64_t first,
                          size_t count, float *mono, cqt_error *error) {
    static const channel_choice parts[] = {{CHANNEL_LEFT, 0}, {CHANNEL_RIGHT, 0}};
    const size_t reach = channel_reach_samples(choice, audio->format.sample_rate);
    fft signal;
    bool read = fft_init(&signal, fft_size_for(2 * reach + FFMIN(count, 6 * reach)), error);
    for (size_t done = 0; read && done < count;) {
        const size_t step = FFMIN(count - done, signal.size - 2 * reach);
        fft_clear(&signal);
        read = read_plain(audio, first + (int64_t)done - (int64_t)reach, step + 2 * reach, 2, parts,
                          (float *[]){signal.re, signal.im}, error);
        keep_sideband(choice.kind == CHANNEL_UPPER, audio->format.sample_rate, &signal);
        memcpy(mono + done, signal.re + reach, step * sizeof *mono);
        done += step;
    }
    fft_free(&signal);
    return read;
}

bool channel_read(channel_choice choice, const audio_reader *audio, int64_t first, size_t count,
                  float *mono, cqt_error *error) {
    if (audio->format.channels == 1 && channel_needs(choice) == 1) {
        return audio->read(audio->context, first, count, mono, error);
    }
    if (channel_needs(choice) > audio->format.channels || audio->format.channels == 0) {
        memset(mono, 0, count * sizeof *mono);
        return true;
    }
    if (is_sideband(choice)) {
        return read_sideband(choice, audio, first, count, mono, error);
    }
    return read_plain(audio, first, count, 1, &choice, &mono, error);
}
