#include "app/formats/channel.h"

#include <string.h>

unsigned channel_needs(channel_choice choice) {
    return choice.kind == CHANNEL_NUMBERED ? choice.number : choice.kind == CHANNEL_SIDE ? 2 : 1;
}

bool channel_check(channel_choice choice, unsigned channels, cqt_error *error) {
    if (channel_needs(choice) <= channels) {
        return true;
    }
    if (choice.kind == CHANNEL_SIDE) {
        return cqt_fail(error, CQT_ERROR_RANGE, "--channel side needs stereo; the audio is mono");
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
