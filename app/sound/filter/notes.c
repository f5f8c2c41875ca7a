#include "app/sound/filter/notes.h"

#include "app/sound/filter/frames.h"
#include "app/sound/filter/overtones.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OVERLAP = 4 };

/* The window is long enough to part the lowest chosen note from its neighbours, and no longer, to
 * follow quick notes. */
static const double WINDOW_PERIODS = 32, SHORTEST_WINDOW_SECONDS = 0.08,
                    LONGEST_WINDOW_SECONDS = 0.17;
/* A note is heard for this long after its end, as it dies away. */
static const double RELEASE_SECONDS = 0.03;
/* Pitches with a ratio below this are one note: two thirds of a semitone. */
static const double SAME_NOTE_RATIO = 1.04;

struct note_filter {
    audio_reader input;
    const hearing *how;
    frame_cache output;
    fft spectrum;
    float *window, *power, *spare, *gains, *samples;
};

typedef struct {
    sounding_note notes[OVERTONES_MAX_NOTES];
    size_t count;
} chord;

static void add_pitch(chord *sounding, double line, bool chosen) {
    for (size_t i = 0; i < sounding->count; i++) {
        sounding_note *note = &sounding->notes[i];
        if (line > note->low / SAME_NOTE_RATIO && line < note->high * SAME_NOTE_RATIO) {
            if (chosen == note->chosen) {
                *note = (sounding_note){fmin(note->low, line), fmax(note->high, line), chosen};
            }
            return;
        }
    }
    if (sounding->count < OVERTONES_MAX_NOTES) {
        sounding->notes[sounding->count++] = (sounding_note){line, line, chosen};
    }
}

/** Adds the notes of a list that sound in the middle half of the window from `first`. */
static void add_notes(const note_filter *filter, hearing_list list, int64_t first, bool chosen,
                      chord *sounding) {
    const double rate = filter->input.format.sample_rate, size = (double)filter->spectrum.size;
    const double from = ((double)first + 0.25 * size) / rate - RELEASE_SECONDS;
    const double to = ((double)first + 0.75 * size) / rate;
    const event_span near = event_list_near(filter->how->lists[list], from, to);
    for (size_t i = 0; i < near.count; i++) {
        const timed_event *note = &near.events[i];
        const double line = sqrt(note->low_hz * note->high_hz) * size / rate;
        if (note->end_seconds > from && note->start_seconds < to && line >= 1 && line < size / 2) {
            add_pitch(sounding, line, chosen);
        }
    }
}

static int compare_notes(const void *a, const void *b) {
    const double left = ((const sounding_note *)a)->low, right = ((const sounding_note *)b)->low;
    return (left > right) - (left < right);
}

static void measure_power(note_filter *filter) {
    const unsigned channels = filter->input.format.channels;
    const size_t size = filter->spectrum.size;
    const float *re = filter->spectrum.re, *im = filter->spectrum.im;
    /* Scaled so that the loudest audio that the decoder passes does not overflow. */
    const float scale = 1 / (float)size;
    memset(filter->power, 0, (size / 2 + 1) * sizeof *filter->power);
    for (unsigned channel = 0; channel < channels; channel += 2) {
        transform_channel_pair(filter->samples, channels, channel, filter->window,
                               &filter->spectrum);
        for (size_t i = 0; i < size; i++) {
            const float x = scale * re[i], y = scale * im[i];
            filter->power[i <= size / 2 ? i : size - i] += x * x + y * y;
        }
    }
}

static bool compute_frame(void *context, int64_t first, float *frame, cqt_error *error) {
    note_filter *filter = context;
    const unsigned channels = filter->input.format.channels;
    const size_t size = filter->spectrum.size, lines = size / 2 + 1;
    const bool solo = hearing_has(filter->how, HEARING_SOLO);
    chord sounding = {0};
    add_notes(filter, solo ? HEARING_SOLO : HEARING_MUTE, first, true, &sounding);
    if (solo && sounding.count == 0) {
        return true;
    }
    if (!filter->input.read(filter->input.context, first, size, filter->samples, error)) {
        return false;
    }
    add_notes(filter, HEARING_MUTE, first, !solo, &sounding);
    add_notes(filter, HEARING_NOTES, first, false, &sounding);
    qsort(sounding.notes, sounding.count, sizeof *sounding.notes, compare_notes);
    measure_power(filter);
    overtones_divide(sounding.notes, sounding.count, filter->power, lines, filter->spare,
                     filter->gains);
    for (size_t line = 0; !solo && line < lines; line++) {
        filter->gains[line] = 1 - filter->gains[line];
    }
    for (unsigned channel = 0; channel < channels; channel += 2) {
        if (channels > 2) {
            transform_channel_pair(filter->samples, channels, channel, filter->window,
                                   &filter->spectrum);
        }
        transform_back_with_gains(&filter->spectrum, filter->gains, &filter->spectrum);
        for (size_t i = 0; i < size; i++) {
            /* The squares of Hann windows a quarter apart add up to 1.5. */
            const float weight = filter->window[i] / 1.5F;
            frame[i * channels + channel] = weight * filter->spectrum.re[i];
            if (channel + 1 < channels) {
                frame[i * channels + channel + 1] = weight * filter->spectrum.im[i];
            }
        }
    }
    return true;
}

static double window_seconds(const hearing *how) {
    const event_span chosen =
        event_list_all(how->lists[hearing_has(how, HEARING_SOLO) ? HEARING_SOLO : HEARING_MUTE]);
    double seconds = SHORTEST_WINDOW_SECONDS;
    for (size_t i = 0; i < chosen.count; i++) {
        seconds = fmax(seconds, WINDOW_PERIODS / fmax(1, chosen.events[i].low_hz));
    }
    return fmin(seconds, LONGEST_WINDOW_SECONDS);
}

note_filter *note_filter_create(audio_reader input, const hearing *how, cqt_error *error) {
    const size_t size = fft_size_for((size_t)(window_seconds(how) * input.format.sample_rate));
    note_filter *filter = malloc(sizeof *filter);
    float *floats = malloc((4 + input.format.channels) * size * sizeof *floats);
    if (!filter || !floats) {
        free(floats);
        free(filter);
        cqt_out_of_memory(error);
        return NULL;
    }
    *filter = (note_filter){
        .input = input,
        .how = how,
        .output = {input.format.channels, size / OVERLAP, OVERLAP, compute_frame, .filter = filter},
        .window = floats,
        .power = floats + size,
        .spare = floats + 2 * size,
        .gains = floats + 3 * size,
        .samples = floats + 4 * size,
    };
    for (size_t i = 0; i < size; i++) {
        filter->window[i] = (float)(0.5 - 0.5 * cos(2 * M_PI * (double)i / (double)size));
    }
    if (!frame_cache_init(&filter->output, error) || !fft_init(&filter->spectrum, size, error)) {
        note_filter_destroy(filter);
        return NULL;
    }
    return filter;
}

void note_filter_destroy(note_filter *filter) {
    if (filter) {
        frame_cache_free(&filter->output);
        fft_free(&filter->spectrum);
        free(filter->window);
    }
    free(filter);
}

audio_reader note_filter_output(note_filter *filter) {
    return (audio_reader){frame_cache_read, &filter->output, filter->input.format,
                          filter->input.reach_samples + filter->spectrum.size};
}
