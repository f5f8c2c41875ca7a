#include "app/project/mix.h"

#include "app/formats/converter.h"

#include <libavutil/common.h>
#include <libavutil/mathematics.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* More than the resampler's filter spans, at the lower of its two rates. */
    MARGIN_SAMPLES = 64,
    /* Two rates whose samples coincide less often than this are joined to the nearest sample. */
    LONGEST_PERIOD_SAMPLES = 4096,
};

take_parts *mix_create(const take_part *parts, size_t count) {
    take_parts *mix = calloc(1, sizeof *mix + count * sizeof *parts);
    for (size_t i = 0; mix && i < count; i++) {
        const audio_format format = take_format(parts[i].audio);
        mix->format.sample_rate = FFMAX(mix->format.sample_rate, format.sample_rate);
        mix->format.channels = FFMAX(mix->format.channels, format.channels);
        mix->parts[mix->count++] = parts[i];
        take_retain(parts[i].audio);
    }
    return mix;
}

void mix_destroy(take_parts *mix) {
    for (size_t i = 0; mix && i < mix->count; i++) {
        take_destroy(mix->parts[i].audio);
    }
    free(mix);
}

static int64_t offset_of(const take_parts *mix, const take_part *part) {
    return llround(part->offset_seconds * mix->format.sample_rate);
}

static int64_t to_mix(const take_parts *mix, const take_part *part, int64_t sample) {
    return av_rescale(sample, mix->format.sample_rate, take_format(part->audio).sample_rate) +
           offset_of(mix, part);
}

static int64_t to_part(const take_parts *mix, const take_part *part, int64_t sample) {
    return av_rescale(FFMIN(sample, INT64_MAX / 2 / CQT_MAX_SAMPLE_RATE) - offset_of(mix, part),
                      take_format(part->audio).sample_rate, mix->format.sample_rate);
}

static sample_range range_to_mix(const take_parts *mix, sample_range range) {
    return (sample_range){to_mix(mix, mix->parts, range.first), to_mix(mix, mix->parts, range.end)};
}

/** While any part grows, the mix ends where the shortest such part does. */
take_extent mix_wait(const take_parts *mix, int64_t samples, double seconds) {
    take_extent whole = {0};
    int64_t complete_end = INT64_MAX;
    for (const take_part *part = mix->parts; part < mix->parts + mix->count; part++) {
        const take_extent extent =
            take_wait(part->audio, seconds > 0 ? to_part(mix, part, samples) : 0,
                      seconds / (double)mix->count);
        const int64_t end = FFMAX(to_mix(mix, part, extent.kept.end), 0);
        if (part == mix->parts && extent.kept.first > 0) {
            whole.kept.first = FFMAX(to_mix(mix, part, extent.kept.first), 0);
        }
        whole.kept.end = FFMAX(whole.kept.end, end);
        whole.growing |= extent.growing;
        complete_end = extent.growing ? FFMIN(complete_end, end) : complete_end;
    }
    whole.kept.end = FFMIN(whole.kept.end, complete_end);
    whole.kept.first = FFMIN(whole.kept.first, whole.kept.end);
    return whole;
}

static void add(float *sum, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sum[i] += values[i];
    }
}

/** `first` counts from the part's start, at the mix's rate. The conversion begins on a sample that
 *  both rates have, so that any two reads join exactly. */
static bool add_part(const take_parts *mix, take *audio, int64_t first, size_t count, float *sum,
                     cqt_error *error) {
    const audio_format from = take_format(audio), to = mix->format;
    const int64_t shared = to.sample_rate / av_gcd(from.sample_rate, to.sample_rate);
    const int64_t period = shared <= LONGEST_PERIOD_SAMPLES ? shared : 1;
    const int64_t margin = from.sample_rate == to.sample_rate
                               ? 0
                               : av_rescale(MARGIN_SAMPLES, to.sample_rate, from.sample_rate);
    const int64_t start = av_rescale_rnd(first - margin, 1, period, AV_ROUND_DOWN) * period;
    const int64_t wanted = first - start + (int64_t)count;
    const size_t given = (size_t)av_rescale(wanted + margin, from.sample_rate, to.sample_rate);

    float *samples = calloc(given * from.channels, sizeof *samples);
    if (!samples) {
        return cqt_out_of_memory(error);
    }
    converter convert = {0};
    const bool same = audio_format_equal(from, to);
    const bool read =
        take_read(audio, av_rescale(start, from.sample_rate, to.sample_rate), given, samples,
                  error) &&
        (same || (converter_set(&convert, (sample_layout){from, AV_SAMPLE_FMT_FLT},
                                (sample_layout){to, AV_SAMPLE_FMT_FLT}, error) &&
                  converter_run(&convert, (const uint8_t *[]){(const uint8_t *)samples}, (int)given,
                                error)));
    if (read && (same || convert.count >= wanted)) {
        const float *result = same ? samples : (const float *)convert.planes[0];
        add(sum, result + (first - start) * to.channels, count * to.channels);
    }
    converter_clear(&convert);
    free(samples);
    return read;
}

bool mix_read(const take_parts *mix, int64_t first, size_t count, float *out, cqt_error *error) {
    if (mix->count == 1 && !mix->parts->muted) {
        return take_read(mix->parts->audio, first - offset_of(mix, mix->parts), count, out, error);
    }
    memset(out, 0, count * mix->format.channels * sizeof *out);
    for (const take_part *part = mix->parts; count > 0 && part < mix->parts + mix->count; part++) {
        if (!part->muted &&
            !add_part(mix, part->audio, first - offset_of(mix, part), count, out, error)) {
            return false;
        }
    }
    return true;
}

size_t mix_gaps(const take_parts *mix, sample_range within, sample_range *gaps, size_t capacity) {
    const sample_range own = {to_part(mix, mix->parts, within.first),
                              to_part(mix, mix->parts, within.end)};
    const size_t count = take_gaps(mix->parts->audio, own, gaps, capacity);
    for (size_t i = 0; i < count; i++) {
        gaps[i] = range_to_mix(mix, gaps[i]);
    }
    return count;
}

sample_range mix_rewritten(const take_parts *mix, uint64_t *seen) {
    return range_to_mix(mix, take_rewritten(mix->parts->audio, seen));
}
