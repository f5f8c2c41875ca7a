/** tonefall bench: times the transform on every device. */
#include "app/commands/commands.h"
#include "app/commands/every_device.h"
#include "app/commands/trials.h"
#include "app/formats/decoder.h"
#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/platform/signals.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The whole run must end within 30 s, so it takes only so much audio, and starts no optional
 * trial once a device has had its share of the time. */
enum { MAX_SAMPLES = 1 << 24, TOTAL_SECONDS = 18, STANDARD_RATE = 44100, STANDARD_SECONDS = 300 };
enum { LEAST_RATE = 32000 };
static const double TRIAL_SECONDS = 0.4, REQUIRED_TRIAL_SECONDS = 1.5;

typedef struct {
    device_visitor visitor;
    bench_audio audio;
    double deadline;
    json_t *rows; /**< NULL when writing a table. */
} benchmark;

/** The transform's speed does not depend on what it hears, so a chord serves. */
static void make_audio(bench_audio *audio) {
    audio->sample_rate = STANDARD_RATE;
    audio->count = (size_t)STANDARD_RATE * STANDARD_SECONDS;
    for (size_t i = 0; i < audio->count; i++) {
        const double phase = 2 * M_PI * 110 * (double)i / STANDARD_RATE;
        audio->samples[i] = i < STANDARD_RATE
                                ? (float)(0.3 * (sin(2 * phase) + sin(3 * phase) + sin(5 * phase)))
                                : audio->samples[i - STANDARD_RATE];
    }
}

static bool read_audio(const options *opts, bench_audio *audio, cqt_error *error) {
    decoder *dec =
        decoder_open(opts->files[0], &(decoder_options){.channel = opts->settings.channel}, error);
    bool ok = dec != NULL;
    decoded_audio piece = {0};
    while (ok && (ok = decoder_read(dec, &piece, error)) && piece.count &&
           audio->count + piece.count <= MAX_SAMPLES) {
        memcpy(audio->samples + audio->count, piece.mono, piece.count * sizeof(float));
        audio->count += piece.count;
    }
    audio->sample_rate = ok ? decoder_format(dec).sample_rate : 0;
    if (ok && piece.count) {
        report_note("timing the first %zu s only", audio->count / audio->sample_rate);
    }
    if (ok && audio->sample_rate < LEAST_RATE) {
        report_note("the settings reach 14 kHz, so these samples are timed as if at %d Hz",
                    STANDARD_RATE);
        audio->sample_rate = STANDARD_RATE;
    }
    decoder_close(dec);
    return ok ||
           cqt_fail(error, error->code, "%s: %s", decoder_name(opts->files[0]), error->message);
}

static json_t *describe(const bench_trial *trial, const cqt_device *device,
                        const trial_result *result) {
    json_t *row =
        json_pack("{ss ss ss sf sf sf}", "setting", trial->name, "backend",
                  cqt_backend_name(cqt_device_backend(device)), "device", cqt_device_name(device),
                  "seconds", result->seconds, "audio_seconds", result->audio_seconds,
                  "times_real_time", result->audio_seconds / result->seconds);
    if (result->frames) {
        json_object_set_new(row, "frames", json_integer((json_int_t)result->frames));
        json_object_set_new(row, "gflops", json_real(result->flop / result->seconds * 1e-9));
    }
    if (trial->kind == TRIAL_ON_DEVICE) {
        const cqt_profile *kernels = &result->kernels;
        json_object_set_new(row, "kernel_seconds",
                            json_pack("{sf sf sf}", "clean", kernels->clean_seconds, "decimate",
                                      kernels->decimate_seconds, "frames",
                                      kernels->frames_seconds));
    }
    return row;
}

static void print_row(const bench_trial *trial, const trial_result *result) {
    printf("  %-18s %9.3f ms %9.0fx real time", trial->name, result->seconds * 1e3,
           result->audio_seconds / result->seconds);
    if (result->frames) {
        printf(" %7.0f GFLOP/s", result->flop / result->seconds * 1e-9);
    }
    if (trial->kind == TRIAL_ON_DEVICE) {
        printf("\n    kernels: clean %.3f ms, decimate %.3f ms, frames %.3f ms",
               result->kernels.clean_seconds * 1e3, result->kernels.decimate_seconds * 1e3,
               result->kernels.frames_seconds * 1e3);
    }
    putchar('\n');
    fflush(stdout);
}

static bool time_device(device_visitor *visitor, cqt_device *device, size_t remaining,
                        cqt_error *error) {
    benchmark *bench = (benchmark *)visitor;
    const double start = clock_seconds(), share = (bench->deadline - start) / (double)remaining;
    if (!bench->rows) {
        printf("%s: ", cqt_backend_name(cqt_device_backend(device)));
        report_write_escaped(stdout, cqt_device_name(device));
        putchar('\n');
    }
    for (const bench_trial *trial = bench_trials; trial->name; trial++) {
        const bool required = trial < bench_trials + REQUIRED_TRIALS;
        if (signals_stop_requested()) {
            break;
        }
        if (!required && clock_seconds() > start + share) {
            report_note("no time was left for %s and the trials after it", trial->name);
            break;
        }
        trial_result result;
        if (!trial_applies(trial, device)) {
            continue;
        }
        const double budget = required ? REQUIRED_TRIAL_SECONDS : TRIAL_SECONDS;
        if (!trial_run(trial, device, &bench->audio, budget, &result, error)) {
            return cqt_fail(error, error->code, "%s: %s", trial->name, error->message);
        }
        if (bench->rows) {
            json_array_append_new(bench->rows, describe(trial, device, &result));
        } else {
            print_row(trial, &result);
        }
    }
    return true;
}

int command_bench(const options *opts) {
    benchmark bench = {{time_device},
                       {.samples = calloc(MAX_SAMPLES, sizeof(float))},
                       clock_seconds() + TOTAL_SECONDS,
                       opts->json ? json_array() : NULL};
    cqt_error error = {CQT_ERROR_MEMORY, "out of memory"};
    bool ok = bench.audio.samples && (!opts->file_count || read_audio(opts, &bench.audio, &error));
    if (ok && !opts->file_count) {
        make_audio(&bench.audio);
    }
    if (ok) {
        ok = visit_every_device(opts, &bench.visitor);
    } else {
        report_error(&error);
    }
    if (json_array_size(bench.rows)) {
        json_dumpf(bench.rows, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
    }
    json_decref(bench.rows);
    free(bench.audio.samples);
    return ok && !signals_stop_requested() ? STATUS_DONE : STATUS_FAILED;
}
