#include "app/sound/filter/boxes.h"

#include "app/sound/filter/frames.h"

#include <libavutil/macros.h>
#include <math.h>
#include <stdlib.h>

/* An edge in pitch is a step smoothed by a Gaussian, which rings the least for its steepness. This
 * deviation puts a semitone 3.6 deviations away, where the step is within -76 dB of its end. */
static const double DEVIATION_PER_HZ = 0.0155, LEAST_DEVIATION_HZ = 0.8, MOST_DEVIATION_HZ = 20;
/* Both the slope and its ringing are taken this many deviations out. */
static const double DEVIATIONS = 4.2;
static const double FADE_SECONDS = 0.02, SHORTEST_STEP_SECONDS = 0.3;

/** Where a box starts or ends, in seconds or in hertz, and what that adds to the boxes' counts. */
typedef struct {
    double at;
    int kept, removed;
} edge;

struct box_filter {
    audio_reader input;
    const hearing *how;
    size_t reach_samples;
    frame_cache output;
    fft spectrum, filtered;
    float *samples, *gains;
    edge *times, *pitches;
};

static double deviation_hz(double hz) {
    return fmin(MOST_DEVIATION_HZ, fmax(LEAST_DEVIATION_HZ, DEVIATION_PER_HZ * hz));
}

static int compare_edges(const void *a, const void *b) {
    const double left = ((const edge *)a)->at, right = ((const edge *)b)->at;
    return (left > right) - (left < right);
}

static double start_of(const timed_event *box) {
    return box->start_seconds > 0 ? box->start_seconds : -INFINITY;
}

/** Writes the sorted edges, in time or in pitch, of the boxes that touch a time. Returns how many.
 */
static size_t list_edges(const box_filter *filter, double from, double to, bool in_pitch,
                         edge *edges) {
    size_t count = 0;
    for (hearing_list list = HEARING_KEEP; list <= HEARING_REMOVE; list++) {
        const event_span near = event_list_near(filter->how->lists[list], from, fmax(to, 0));
        const int kept = list == HEARING_KEEP, removed = !kept;
        for (const timed_event *box = near.events; near.count && box < near.events + near.count;
             box++) {
            if (start_of(box) <= to && box->end_seconds > from) {
                const double high_hz = box->high_hz > 0 ? box->high_hz : INFINITY;
                edges[count++] = (edge){in_pitch ? box->low_hz : start_of(box), kept, removed};
                edges[count++] = (edge){in_pitch ? high_hz : box->end_seconds, -kept, -removed};
            }
        }
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    return count;
}

static void add_step(box_filter *filter, double hz, float height) {
    const size_t half = filter->spectrum.size / 2;
    const double lines_per_hz = (double)filter->spectrum.size / filter->input.format.sample_rate;
    const double centre = hz * lines_per_hz, deviation = deviation_hz(hz) * lines_per_hz;
    size_t line = (size_t)fmax(0, centre - DEVIATIONS * deviation);
    for (; line <= half && (double)line < centre + DEVIATIONS * deviation; line++) {
        filter->gains[line] +=
            height * (float)(erfc((centre - (double)line) / (M_SQRT2 * deviation)) / 2);
    }
    for (; line <= half; line++) {
        filter->gains[line] += height;
    }
}

/** Sets `gains` to the filter at this moment and returns true, unless it is the same at every
 *  pitch: then `passes` says whether everything passes or nothing. */
static bool design(box_filter *filter, double seconds, bool *passes) {
    const size_t count = list_edges(filter, seconds, seconds, true, filter->pitches);
    int kept = !hearing_has(filter->how, HEARING_KEEP), removed = 0;
    bool varies = false;
    *passes = kept;
    for (size_t i = 0; i < count; i++) {
        const edge *here = &filter->pitches[i];
        kept += here->kept;
        removed += here->removed;
        const bool above = kept > 0 && removed == 0;
        if (here->at >= filter->input.format.sample_rate / 2.0 || above == *passes ||
            (i + 1 < count && here[1].at == here->at)) {
            continue;
        }
        if (here->at > 0) {
            for (size_t line = 0; !varies && line <= filter->spectrum.size / 2; line++) {
                filter->gains[line] = *passes;
            }
            varies = true;
            add_step(filter, here->at, above ? 1 : -1);
        }
        *passes = above;
    }
    return varies;
}

/** From 0 to 1 around the moment when `seconds` is 0. */
static float fade(double seconds) {
    const double x = seconds / FADE_SECONDS;
    return x <= -0.5 ? 0 : x >= 0.5 ? 1 : (float)(0.5 + 0.5 * sin(M_PI * x));
}

/** One frame's work on two channels. */
typedef struct {
    int64_t first;
    unsigned channel;
    bool transformed;
} channel_pair;

/** Adds the time from `from` to `to`, in which no box starts or ends. */
static void add_stretch(box_filter *filter, channel_pair *pair, double from, double to,
                        double inside, float *frame) {
    const unsigned channels = filter->input.format.channels;
    const double rate = filter->input.format.sample_rate;
    bool passes;
    const bool varies = design(filter, inside, &passes);
    if (!varies && !passes) {
        return;
    }
    if (varies && !pair->transformed) {
        transform_channel_pair(filter->samples, channels, pair->channel, NULL, &filter->spectrum);
        pair->transformed = true;
    }
    if (varies) {
        transform_back_with_gains(&filter->spectrum, filter->gains, &filter->filtered);
    }
    const double step = (double)filter->output.step_samples, origin = (double)pair->first;
    const size_t first = (size_t)fmin(step, fmax(0, (from - FADE_SECONDS) * rate - origin));
    const size_t end = (size_t)fmin(step, fmax(0, (to + FADE_SECONDS) * rate - origin + 1));
    for (size_t i = first; i < end; i++) {
        const double seconds = (origin + (double)i) / rate;
        const float weight = fade(seconds - from) - fade(seconds - to);
        const size_t at = filter->reach_samples + i;
        for (unsigned c = pair->channel; c < FFMIN(pair->channel + 2, channels); c++) {
            const float *part = c == pair->channel ? filter->filtered.re : filter->filtered.im;
            frame[i * channels + c] +=
                weight * (varies ? part[at] : filter->samples[at * channels + c]);
        }
    }
}

static bool compute_frame(void *context, int64_t first, float *frame, cqt_error *error) {
    box_filter *filter = context;
    if (!filter->input.read(filter->input.context, first - (int64_t)filter->reach_samples,
                            filter->spectrum.size, filter->samples, error)) {
        return false;
    }
    const double rate = filter->input.format.sample_rate;
    const double start = (double)first / rate - FADE_SECONDS;
    const double end = (double)(first + (int64_t)filter->output.step_samples) / rate + FADE_SECONDS;
    const size_t count = list_edges(filter, start, end, false, filter->times);
    for (unsigned channel = 0; channel < filter->input.format.channels; channel += 2) {
        channel_pair pair = {first, channel, false};
        double from = start;
        for (size_t i = 0; i <= count; i++) {
            const double to = i < count ? fmin(filter->times[i].at, end) : end;
            if (to > from) {
                add_stretch(filter, &pair, from, to, (from + to) / 2, frame);
                from = to;
            }
        }
    }
    return true;
}

static double longest_ringing_seconds(const hearing *how) {
    double narrowest_hz = MOST_DEVIATION_HZ;
    for (hearing_list list = HEARING_KEEP; list <= HEARING_REMOVE; list++) {
        const event_span all = event_list_all(how->lists[list]);
        for (size_t i = 0; i < all.count; i++) {
            const timed_event *box = &all.events[i];
            const double hz = box->low_hz > 0 ? box->low_hz : box->high_hz;
            narrowest_hz = hz > 0 ? fmin(narrowest_hz, deviation_hz(hz)) : narrowest_hz;
        }
    }
    return DEVIATIONS / (2 * M_PI * narrowest_hz);
}

box_filter *box_filter_create(audio_reader input, const hearing *how, cqt_error *error) {
    box_filter *filter = malloc(sizeof *filter);
    if (!filter) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const double rate = input.format.sample_rate;
    const size_t reach = (size_t)ceil(longest_ringing_seconds(how) * rate);
    const size_t size =
        fft_size_for(2 * reach + FFMAX(reach, (size_t)(SHORTEST_STEP_SECONDS * rate)));
    const size_t edges = 2 * (event_list_all(how->lists[HEARING_KEEP]).count +
                              event_list_all(how->lists[HEARING_REMOVE]).count + 1);
    *filter = (box_filter){
        .input = input,
        .how = how,
        .reach_samples = reach,
        .output = {input.format.channels, size - 2 * reach, 1, compute_frame, .filter = filter},
        .samples = malloc(size * input.format.channels * sizeof(float)),
        .gains = malloc((size / 2 + 1) * sizeof(float)),
        .times = malloc(edges * sizeof(edge)),
        .pitches = malloc(edges * sizeof(edge)),
    };
    if (((filter->samples && filter->gains && filter->times && filter->pitches) ||
         cqt_out_of_memory(error)) &&
        frame_cache_init(&filter->output, error) && fft_init(&filter->spectrum, size, error) &&
        fft_init(&filter->filtered, size, error)) {
        return filter;
    }
    box_filter_destroy(filter);
    return NULL;
}

void box_filter_destroy(box_filter *filter) {
    if (filter) {
        frame_cache_free(&filter->output);
        fft_free(&filter->spectrum);
        fft_free(&filter->filtered);
        free(filter->samples);
        free(filter->gains);
        free(filter->times);
        free(filter->pitches);
    }
    free(filter);
}

audio_reader box_filter_output(box_filter *filter) {
    return (audio_reader){frame_cache_read, &filter->output, filter->input.format,
                          filter->input.reach_samples + filter->spectrum.size -
                              filter->reach_samples};
}
