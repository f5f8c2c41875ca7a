#include "app/commands/transcription.h"

#include "app/platform/clock.h"
#include "app/project/loader.h"

#include <math.h>
#include <stdlib.h>

#define CONTEXT_SECONDS 15.0 /* What lies this near an excerpt affects its beats and chords. */
#define WAIT_SECONDS 0.1
#define NOTES_SHARE 0.8 /* Of the time that analysis takes. */

/** Part of a take as a source of its own. Reading it shows progress, and fails on a signal. */
typedef struct {
    batch_job *job;
    cqt_source whole;
    int64_t first, count;
    double sample_rate;
    double done_before, share; /**< Of the whole job: what came before this pass, and this pass. */
} excerpt;

static bool read_excerpt(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    const excerpt *part = context;
    const double done = part->done_before + part->share * (double)first / (double)part->count;
    return batch_progress(part->job, done, error) &&
           part->whole.read(part->whole.context, part->first + first, count, out, error);
}

static double end_seconds(const options *opts) {
    return opts->duration_seconds > 0 ? opts->start_seconds + opts->duration_seconds : INFINITY;
}

static bool keep_beats(cqt_beats found, double origin, const options *opts, transcription *out,
                       cqt_error *error) {
    cqt_beat *beats = calloc(found.count + 1, sizeof *beats);
    out->beats.beats = out->beat_memory = beats;
    for (size_t i = 0; beats && i < found.count; i++) {
        const double seconds = origin + found.beats[i].seconds;
        if (seconds >= opts->start_seconds && seconds <= end_seconds(opts)) {
            beats[out->beats.count++] = (cqt_beat){seconds, found.beats[i].number};
        }
    }
    return beats || cqt_out_of_memory(error);
}

static bool keep_chords(cqt_chords found, double origin, const options *opts, transcription *out,
                        cqt_error *error) {
    cqt_chord_span *spans = calloc(found.count + 1, sizeof *spans);
    out->chords.spans = out->chord_memory = spans;
    for (size_t i = 0; spans && i < found.count; i++) {
        cqt_chord_span span = found.spans[i];
        span.start_seconds = fmax(origin + span.start_seconds, opts->start_seconds);
        span.end_seconds = fmin(origin + span.end_seconds, end_seconds(opts));
        if (span.end_seconds > span.start_seconds) {
            spans[out->chords.count++] = span;
        }
    }
    return spans || cqt_out_of_memory(error);
}

static void keep_notes(cqt_note_list *list, double origin, const options *opts) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        cqt_heard_note note = list->notes[i];
        note.start_seconds += origin;
        note.end_seconds = fmin(origin + note.end_seconds, end_seconds(opts));
        if (note.start_seconds >= opts->start_seconds && note.start_seconds < note.end_seconds) {
            list->notes[kept++] = note;
        }
    }
    list->count = kept;
}

static bool find_beats_and_chords(const options *opts, const cqt_source *source, double sample_rate,
                                  double origin, transcription *result, cqt_error *error) {
    const cqt_note_list list = result->notes;
    const double seconds = (double)source->samples / sample_rate;
    cqt_beats *beats = cqt_find_beats(source, sample_rate, list.notes, list.count, error);
    bool done = beats && keep_beats(*beats, origin, opts, result, error);
    if (done && opts->command == COMMAND_CHORDS) {
        cqt_chords *chords = cqt_find_chords(list.notes, list.count, *beats, seconds, error);
        done = chords && keep_chords(*chords, origin, opts, result, error);
        cqt_chords_destroy(chords);
    }
    cqt_beats_destroy(beats);
    return done;
}

static bool analyse(const options *opts, excerpt *part, double a4_hz, transcription *result,
                    cqt_error *error) {
    const cqt_source source = {.read = read_excerpt, .context = part, .samples = part->count};
    const cqt_transcriber_options wanted = {
        .sample_rate = part->sample_rate, .a4_hz = a4_hz, .threads = opts->threads};
    const bool notes_only = opts->command == COMMAND_NOTES && opts->format != FORMAT_MID;
    const double began = clock_seconds(), origin = (double)part->first / part->sample_rate;
    part->share = notes_only ? 1 : NOTES_SHARE;
    bool done = cqt_find_notes(&source, &wanted, &result->notes, error);
    const double heard = clock_seconds();
    stats_add_time(&part->job->stats, "notes", heard - began);
    if (done && !notes_only) {
        part->done_before = NOTES_SHARE;
        part->share = 1 - NOTES_SHARE;
        done = find_beats_and_chords(opts, &source, part->sample_rate, origin, result, error);
        stats_add_time(&part->job->stats, "beats", clock_seconds() - heard);
    }
    keep_notes(&result->notes, origin, opts);
    result->key = cqt_find_key(result->notes.notes, result->notes.count);
    return done;
}

static bool analyse_take(const options *opts, batch_job *job, take *audio, transcription *result,
                         cqt_error *error) {
    take_channel channel = {.audio = audio};
    const unsigned rate = take_format(audio).sample_rate;
    excerpt part = {.job = job, .whole = take_source(&channel), .sample_rate = rate};
    job->stats = (run_stats){.backend = CQT_BACKEND_CPU,
                             .device = "CPU",
                             .sample_rate = rate,
                             .samples = part.whole.samples};
    cqt_naming naming = opts->settings.naming;
    if (!batch_check_start(opts, rate, part.whole.samples, error) ||
        (opts->settings.a4_auto && !batch_find_tuning(job, &part.whole, rate, &naming, error))) {
        return false;
    }
    /* From a whole second, so that frames fall where they do for the whole file. */
    part.first = (int64_t)fmax(0, opts->start_seconds - CONTEXT_SECONDS) * rate;
    part.count =
        (int64_t)fmin((double)part.whole.samples, (end_seconds(opts) + CONTEXT_SECONDS) * rate) -
        part.first;
    return analyse(opts, &part, naming.a4_hz, result, error);
}

bool transcription_run(const options *opts, batch_job *job, transcription *result,
                       cqt_error *error) {
    *result = (transcription){0};
    loader_options wanted = {.decoding = job->decoding, .channel_only = true};
    if (opts->duration_seconds > 0 && !opts->settings.a4_auto) {
        wanted.stop_seconds = end_seconds(opts) + CONTEXT_SECONDS;
    }
    loader *load = loader_start(job->input, &wanted, error);
    bool done = load != NULL;
    while (done && take_wait(loader_take(load), INT64_MAX, WAIT_SECONDS).growing) {
        done = batch_progress(job, 0, error);
    }
    done = done && loader_check(load, error) &&
           analyse_take(opts, job, loader_take(load), result, error);
    loader_destroy(load);
    return done;
}

void transcription_free(transcription *result) {
    cqt_notes_free(&result->notes);
    free(result->beat_memory);
    free(result->chord_memory);
}
