#include "app/commands/transcription.h"

#include "app/platform/clock.h"
#include "app/project/loader.h"
#include "app/project/note_edits.h"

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
    double origin_seconds;     /**< Of its first sample, in the project. */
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

static void shift_notes(cqt_note_list list, double seconds) {
    for (size_t i = 0; i < list.count; i++) {
        list.notes[i].start_seconds += seconds;
        list.notes[i].end_seconds += seconds;
    }
}

static const event_list *edits_of(const excerpt *part, const char *role) {
    return part->job->work ? project_events(part->job->work, role) : NULL;
}

static bool find_notes(const options *opts, excerpt *part, double a4_hz, cqt_note_list *notes,
                       cqt_error *error) {
    const cqt_source source = {.read = read_excerpt, .context = part, .samples = part->count};
    const cqt_transcriber_options wanted = {
        .sample_rate = part->sample_rate, .a4_hz = a4_hz, .threads = opts->threads};
    cqt_transcriber *transcriber = cqt_transcriber_create(&wanted, error);
    const bool done =
        transcriber && cqt_transcribe(transcriber, &source, 0, INT64_MAX, notes, error);
    cqt_transcriber_destroy(transcriber);
    cqt_notes_select(notes, (float)opts->settings.confidence);
    shift_notes(*notes, part->origin_seconds);
    return done && (!part->job->work || note_edits_apply(part->job->work, notes, error));
}

static bool find_beats(excerpt *part, transcription *result, cqt_error *error) {
    const cqt_source source = {.read = read_excerpt, .context = part, .samples = part->count};
    const cqt_note_list list = result->notes;
    shift_notes(list, -part->origin_seconds);
    cqt_beats *found = cqt_find_beats(&source, part->sample_rate, list.notes, list.count, error);
    shift_notes(list, part->origin_seconds);
    beat_list shifted = {0};
    bool done = found && beat_list_copy(*found, &shifted, error);
    for (size_t i = 0; done && i < shifted.count; i++) {
        shifted.beats[i].seconds += part->origin_seconds;
    }
    done = done && beats_corrected(edits_of(part, ROLE_BEATS), beats_of(shifted),
                                   &result->beat_memory, error);
    free(shifted.beats);
    cqt_beats_destroy(found);
    return done;
}

static bool find_chords(const excerpt *part, transcription *result, cqt_error *error) {
    const double seconds = fmax(0, part->origin_seconds + (double)part->count / part->sample_rate);
    cqt_chords *found = cqt_find_chords(result->notes.notes, result->notes.count,
                                        beats_of(result->beat_memory), seconds, error);
    const bool done = found && chords_corrected(edits_of(part, ROLE_CHORDS), *found,
                                                &result->chord_memory, error);
    cqt_chords_destroy(found);
    return done;
}

/** Goes from the project's times to the file's, and keeps what lies from `start` to `end`. */
static void crop(transcription *result, double offset_seconds, double start, double end) {
    cqt_note_list *notes = &result->notes;
    shift_notes(*notes, -offset_seconds);
    size_t kept = 0;
    for (size_t i = 0; i < notes->count; i++) {
        cqt_heard_note note = notes->notes[i];
        note.end_seconds = fmin(note.end_seconds, end);
        if (note.start_seconds >= start && note.start_seconds < end) {
            notes->notes[kept++] = note;
        }
    }
    notes->count = kept;

    cqt_beat *beats = result->beat_memory.beats;
    result->beats = (cqt_beats){beats, 0};
    for (size_t i = 0; i < result->beat_memory.count; i++) {
        const cqt_beat beat = {beats[i].seconds - offset_seconds, beats[i].number};
        if (beat.seconds >= start && beat.seconds <= end) {
            beats[result->beats.count++] = beat;
        }
    }

    cqt_chord_span *spans = result->chord_memory.spans;
    result->chords = (cqt_chords){spans, 0};
    for (size_t i = 0; i < result->chord_memory.count; i++) {
        const cqt_chord_span span = {
            i ? fmax(spans[i].start_seconds - offset_seconds, start) : start,
            fmin(spans[i].end_seconds - offset_seconds, end), spans[i].chord};
        if (span.end_seconds > span.start_seconds) {
            spans[result->chords.count++] = span;
        }
    }
}

/** It works in the project's times, which are those of its corrections. */
static bool analyse(const options *opts, excerpt *part, double a4_hz, transcription *result,
                    cqt_error *error) {
    const project_track *main_track = part->job->work ? project_audio(part->job->work, 0) : NULL;
    const double offset_seconds = main_track ? main_track->offset_seconds : 0;
    const bool notes_only = opts->command == COMMAND_NOTES && opts->format != FORMAT_MID;
    const double began = clock_seconds();
    part->origin_seconds = offset_seconds + (double)part->first / part->sample_rate;
    part->share = notes_only ? 1 : NOTES_SHARE;
    bool done = find_notes(opts, part, a4_hz, &result->notes, error);
    const double heard = clock_seconds();
    stats_add_time(&part->job->stats, "notes", heard - began);
    if (done && !notes_only) {
        part->done_before = NOTES_SHARE;
        part->share = 1 - NOTES_SHARE;
        done = find_beats(part, result, error) &&
               (opts->command != COMMAND_CHORDS || find_chords(part, result, error));
        stats_add_time(&part->job->stats, "beats", clock_seconds() - heard);
    }
    crop(result, offset_seconds, opts->start_seconds, end_seconds(opts));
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
    free(result->beat_memory.beats);
    free(result->chord_memory.spans);
}
