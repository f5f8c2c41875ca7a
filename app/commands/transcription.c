#include "app/commands/transcription.h"

#include "app/analysis/beat_search.h"
#include "app/analysis/music_track.h"
#include "app/platform/clock.h"
#include "app/project/loader.h"
#include "app/project/note_edits.h"

#include <math.h>
#include <stdlib.h>

#define CONTEXT_SECONDS 15.0 /* What lies this near an excerpt affects its beats and chords. */
#define WAIT_SECONDS 0.1
#define NOTES_SHARE 0.8 /* Of the time that analysis takes. */

/** Part of a take as a source of its own. */
typedef struct {
    batch_lane *lane;
    batch_job *job;
    cqt_source whole;
    int64_t first, count;
    double sample_rate;
    double origin_seconds; /**< Of its first sample, in the project. */
} excerpt;

static bool read_excerpt(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    const excerpt *part = context;
    return part->whole.read(part->whole.context, part->first + first, count, out, error);
}

/** Shows progress, and fails on a signal. */
static bool read_for_beats(void *context, int64_t first, size_t count, float *out,
                           cqt_error *error) {
    const excerpt *part = context;
    const double done = NOTES_SHARE + (1 - NOTES_SHARE) * (double)first / (double)part->count;
    return batch_progress(part->job, done, error) &&
           read_excerpt(context, first, count, out, error);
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

static bool find_candidates(excerpt *part, double a4_hz, double share, cqt_note_list *notes,
                            cqt_error *error) {
    const note_search search = {
        {read_excerpt, part, .samples = part->count}, part->sample_rate, a4_hz, share};
    const bool done = note_device_find(part->lane, part->job, &search, notes, error);
    shift_notes(*notes, part->origin_seconds);
    return done;
}

static bool find_beats(excerpt *part, transcription *result, cqt_error *error) {
    const cqt_source source = {.read = read_for_beats, .context = part, .samples = part->count};
    beat_list found = {0};
    const bool done =
        beat_search(&source, part->sample_rate, part->origin_seconds, result->notes, &found,
                    error) &&
        beats_corrected(edits_of(part, ROLE_BEATS), beats_of(found), &result->beat_memory, error);
    free(found.beats);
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
    bool done = find_candidates(part, a4_hz, notes_only ? 1 : NOTES_SHARE, &result->notes, error);
    const double heard = clock_seconds();
    stats_add_time(&part->job->stats, "notes", heard - began);
    if (done && !notes_only) {
        done = find_beats(part, result, error);
        stats_add_time(&part->job->stats, "beats", clock_seconds() - heard);
    }
    cqt_notes_select(&result->notes, (float)opts->settings.confidence);
    done = done && (!part->job->work || note_edits_apply(part->job->work, &result->notes, error)) &&
           (opts->command != COMMAND_CHORDS || find_chords(part, result, error));
    crop(result, offset_seconds, opts->start_seconds, end_seconds(opts));
    result->key = music_key_of(&opts->settings, part->job->work,
                               cqt_find_key(result->notes.notes, result->notes.count));
    return done;
}

static bool analyse_take(batch_lane *lane, batch_job *job, take *audio, transcription *result,
                         cqt_error *error) {
    const options *opts = lane->opts;
    take_channel channel = {.audio = audio};
    const unsigned rate = take_format(audio).sample_rate;
    excerpt part = {lane, job, .whole = take_source(&channel), .sample_rate = rate};
    job->stats.sample_rate = rate;
    job->stats.samples = part.whole.samples;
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

/** Opens the device while the audio is being read, if its length is known by then. */
static bool await_audio_and_device(batch_lane *lane, batch_job *job, const loader *load,
                                   cqt_error *error) {
    take *audio = loader_take(load);
    const double began = clock_seconds();
    bool done = true;
    while (done && !loader_expected_samples(load) &&
           take_wait(audio, INT64_MAX, WAIT_SECONDS).growing) {
        done = batch_progress(job, 0, error);
    }
    const double seconds = (double)loader_expected_samples(load) / take_format(audio).sample_rate;
    const double asked = clock_seconds();
    done = done && note_device_open(lane, job, seconds - lane->opts->start_seconds, error);
    const double opening_seconds = clock_seconds() - asked;
    while (done && take_wait(audio, INT64_MAX, WAIT_SECONDS).growing) {
        done = batch_progress(job, 0, error);
    }
    stats_add_time(&job->stats, "device", opening_seconds);
    stats_add_time(&job->stats, "decode", clock_seconds() - began - opening_seconds);
    return done && loader_check(load, error);
}

bool transcription_run(batch_lane *lane, batch_job *job, transcription *result, cqt_error *error) {
    const options *opts = lane->opts;
    *result = (transcription){0};
    loader_options wanted = {.decoding = job->decoding, .channel_only = true};
    if (opts->duration_seconds > 0 && !opts->settings.a4_auto) {
        wanted.stop_seconds = end_seconds(opts) + CONTEXT_SECONDS;
    }
    loader *load = loader_start(job->input, &wanted, error);
    const bool done = load && await_audio_and_device(lane, job, load, error) &&
                      analyse_take(lane, job, loader_take(load), result, error);
    loader_destroy(load);
    return done;
}

void transcription_free(transcription *result) {
    cqt_notes_free(&result->notes);
    free(result->beat_memory.beats);
    free(result->chord_memory.spans);
}
