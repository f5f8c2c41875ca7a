#include "compute/inverse/synthesis.h"

#include "compute/fft.h"
#include "compute/memory.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A bin's response is taken to this many widths (sample rate / window) on each side. */
enum { RESPONSE_WIDTHS = 4, STEPS_PER_WIDTH = 128, GATHERED_BINS = 8 };

/* Below the range, the summed response counts as at least this part of the lowest bin's. */
static const float RESPONSE_FLOOR = 0.2F;

/* Above the range the frames cannot tell a sound from its alias, so the result is cut off. */
static const double TOP_MARGIN_WIDTHS = 0.1, TOP_SLOPE_WIDTHS = 0.02;

/* A block of M frames is M * hop samples long, and its spectrum has as many lines. */
struct synthesis {
    const cqt_plan *plan;
    size_t hop, margin_frames, block_frames;
    fft series;   /* One bin over the block's frames, or every hop-th sample of the result. */
    size_t lines; /* Those that any bin reaches, rounded up to a multiple of M. */
    float *re, *im, *equaliser; /* A value for each line. */
    float *gathered;            /* The frames of GATHERED_BINS bins, bin after bin. */
    float response[RESPONSE_WIDTHS * STEPS_PER_WIDTH + 2];
};

/** Where a bin lies in the spectrum, in lines. */
typedef struct {
    double centre, width;
    int64_t first, last;
} band;

static int64_t block_samples(const synthesis *work) {
    return (int64_t)(work->series.size * work->hop);
}

static band band_of(const synthesis *work, size_t bin) {
    const double length = (double)block_samples(work);
    const double centre = cqt_plan_bin_hz(work->plan, (double)bin) * length /
                          cqt_plan_params(work->plan)->sample_rate;
    const double width = length / cqt_plan_window_samples(work->plan, bin);
    const double reach = fmin(RESPONSE_WIDTHS * width, length / 2 - 1);
    return (band){centre, width, (int64_t)ceil(centre - reach), (int64_t)floor(centre + reach)};
}

static float response_at(const synthesis *work, const band *place, int64_t line) {
    const double steps = fabs((double)line - place->centre) * (STEPS_PER_WIDTH / place->width);
    const float *pair = work->response + (int)steps;
    return pair[0] + (float)(steps - (int)steps) * (pair[1] - pair[0]);
}

/** Negative frequencies, and those past half the rate, mirror onto these lines. */
static int64_t mirrored(const synthesis *work, int64_t line) {
    return line < 0 ? -line : 2 * line > block_samples(work) ? block_samples(work) - line : line;
}

static void tabulate(synthesis *work) {
    for (size_t i = 0; i < sizeof work->response / sizeof *work->response; i++) {
        const double x = (double)i / STEPS_PER_WIDTH + 1e-7; /* Off the formula's two poles. */
        work->response[i] = (float)(sin(M_PI * x) / (M_PI * x * (1 - x * x)));
    }
    const size_t bins = cqt_plan_params(work->plan)->bins;
    float *power = work->equaliser;
    for (size_t bin = 0; bin < bins; bin++) {
        const band place = band_of(work, bin);
        for (int64_t line = place.first; line <= place.last; line++) {
            const float gain = response_at(work, &place, line);
            power[mirrored(work, line)] += gain * gain;
        }
    }
    const double lowest = band_of(work, 0).centre;
    const float least = RESPONSE_FLOOR * power[(size_t)lowest];
    const band top = band_of(work, bins - 1);
    for (size_t line = 0; line < work->lines; line++) {
        const double past = ((double)line - top.centre) / top.width - TOP_MARGIN_WIDTHS;
        const double kept = 0.5 + 0.5 * cos(M_PI * fmin(1, fmax(0, past / TOP_SLOPE_WIDTHS)));
        const double divisor = (double)line < lowest ? fmaxf(power[line], least) : power[line];
        work->equaliser[line] = kept > 0 ? (float)(kept / divisor / (double)work->series.size) : 0;
    }
}

synthesis *synthesis_create(const cqt_plan *plan, size_t frames, cqt_error *error) {
    synthesis *work = calloc(1, sizeof *work);
    if (!work) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const cqt_params *params = cqt_plan_params(plan);
    work->plan = plan;
    work->hop = params->hop_samples;
    const size_t margin = (size_t)cqt_plan_window_samples(plan, 0) / work->hop + 8;
    const size_t size = fft_size_for(2 * margin + smaller_size(frames, 2 * margin + 1024));
    work->margin_frames = margin;
    work->block_frames = smaller_size(frames, size - 2 * margin);
    if (fft_init(&work->series, size, error)) {
        const size_t reached = (size_t)band_of(work, params->bins - 1).last;
        work->lines = round_up(smaller_size(reached, size * work->hop / 2) + 1, size);
        work->re = allocate_floats(3 * work->lines + 2 * work->block_frames * GATHERED_BINS, error);
    }
    if (!work->re) {
        synthesis_destroy(work);
        return NULL;
    }
    work->im = work->re + work->lines;
    work->equaliser = work->im + work->lines;
    work->gathered = work->equaliser + work->lines;
    tabulate(work);
    return work;
}

void synthesis_destroy(synthesis *work) {
    if (work) {
        fft_free(&work->series);
        free(work->re);
    }
    free(work);
}

size_t synthesis_block_frames(const synthesis *work) {
    return work->block_frames;
}

/** `values` holds the bin's `count` real parts, then its imaginary parts. */
static void add_bin(synthesis *work, size_t bin, const float *values, size_t count) {
    fft *series = &work->series;
    fft_clear(series);
    memcpy(series->re + work->margin_frames, values, count * sizeof *values);
    memcpy(series->im + work->margin_frames, values + count, count * sizeof *values);
    fft_forward(series);
    const band place = band_of(work, bin);
    for (int64_t line = place.first; line <= place.last; line++) {
        const float gain = response_at(work, &place, line);
        const size_t from = (size_t)line & (series->size - 1);
        const int64_t to = mirrored(work, line);
        work->re[to] += gain * series->re[from];
        work->im[to] += (to == line ? gain : -gain) * series->im[from];
    }
}

/** Leaves in `series.re` the block's samples `phase`, `phase` + hop, and so on. Splitting the
 *  transform this way lets the hop be any number. */
static void sum_lines(synthesis *work, size_t phase) {
    fft *series = &work->series;
    float *re = series->re, *im = series->im;
    fft_clear(series);
    for (size_t first = 0; first < work->lines; first += series->size) {
        const size_t group = first / series->size;
        const double angle = 2 * M_PI * (double)(group * phase) / (double)work->hop;
        const float c = (float)cos(angle), s = (float)sin(angle);
        const float *line_re = work->re + first, *line_im = work->im + first;
#pragma omp simd
        for (size_t i = 0; i < series->size; i++) {
            re[i] += line_re[i] * c - line_im[i] * s;
            im[i] += line_re[i] * s + line_im[i] * c;
        }
    }
    const double complex step = cexp(2 * M_PI * I * (double)phase / (double)block_samples(work));
    double complex turn = 1;
    for (size_t i = 0; i < series->size; i++) {
        const double complex value = (re[i] + I * (double)im[i]) * turn;
        re[i] = (float)creal(value);
        im[i] = (float)cimag(value);
        turn *= step;
    }
    fft_backward(series);
}

void synthesis_add(synthesis *work, const float *frames, size_t first, size_t count, float *out,
                   size_t samples) {
    const size_t bins = cqt_plan_params(work->plan)->bins;
    memset(work->re, 0, 2 * work->lines * sizeof *work->re);
    for (size_t bin = 0; bin < bins; bin += GATHERED_BINS) {
        const size_t some = smaller_size(GATHERED_BINS, bins - bin);
        for (size_t frame = 0; frame < count; frame++) {
            for (size_t part = 0; part < 2 * some; part++) {
                work->gathered[part * count + frame] = frames[2 * (frame * bins + bin) + part];
            }
        }
        for (size_t i = 0; i < some; i++) {
            add_bin(work, bin + i, work->gathered + 2 * i * count, count);
        }
    }
    for (size_t line = 0; line < work->lines; line++) {
        work->re[line] *= work->equaliser[line];
        work->im[line] *= work->equaliser[line];
    }
    const size_t margin = work->margin_frames;
    for (size_t phase = 0; phase < smaller_size(work->hop, samples); phase++) {
        sum_lines(work, phase);
        for (size_t i = first < margin ? margin - first : 0; i < work->series.size; i++) {
            const size_t sample = (first + i - margin) * work->hop + phase;
            if (sample < samples) {
                out[sample] += work->series.re[i];
            }
        }
    }
}
