/** One job analyses pieces of the take, each by itself. Another follows a live take's edge. */
#include "app/analysis/note_finder.h"

#include "app/platform/clock.h"
#include "app/platform/job.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIECE_SECONDS = 16,
    LIVE_LEAD_SECONDS = 2, /* How far before the edge following begins. */
    LIVE_STEP_SECONDS = 4, /* The most to do between reports, when behind. */
    FORGET_SECONDS = 60,   /* How often candidates go whose audio a live take has dropped. */
    CATCH_UP_SECONDS = 10, /* After a longer rest, starting afresh reaches the edge sooner. */
};

static const double WAIT_SECONDS = 0.05, LIVE_WAKE_SECONDS = 0.01;
/** From cqt_transcriber_position to the newest frame that pending candidates cover. */
static const double PENDING_SECONDS = 0.41;

/** What the jobs have found. */
typedef struct {
    cqt_note_list ended, pending;
    GByteArray *done; /**< For each piece. Those past its length are not done. */
    double edge_seconds;
} findings;

struct note_finder {
    note_subject subject;
    double rate;
    int64_t live_from; /**< The sample where pieces end and the live edge's job takes over. */
    background_job *pieces_job, *edge_job;

    pthread_mutex_t lock; /**< For the next six. */
    pthread_cond_t aimed;
    scene_interval aim;
    bool everything, fresh;
    bool resting;    /**< The live edge's job has passed the aim, and waits. */
    findings shared; /**< Its `ended` holds only what has not been polled. */

    findings polled; /**< Its `ended` is in order of start. */
    take_extent extent;
};

/** A source whose reads fail once its job is cancelled. */
typedef struct {
    background_job *task;
    take_channel channel;
    cqt_source whole;
} job_source;

static bool read_unless_cancelled(void *context, int64_t first, size_t count, float *out,
                                  cqt_error *error) {
    const job_source *reader = context;
    return job_report(reader->task, 0, error) &&
           reader->whole.read(reader->whole.context, first, count, out, error);
}

static cqt_source source_now(job_source *reader) {
    reader->whole = take_source(&reader->channel);
    return (cqt_source){read_unless_cancelled, reader, reader->whole.samples,
                        .growing = reader->whole.growing};
}

static bool is_done(const findings *found, int64_t piece) {
    return piece < found->done->len && found->done->data[piece];
}

static int64_t piece_samples(const note_finder *finder) {
    return PIECE_SECONDS * (int64_t)finder->rate;
}

/** The pieces that hold audio, and of those the ones that this time touches. */
static sample_range pieces_of(const note_finder *finder, take_extent extent, scene_interval time) {
    const double size = (double)piece_samples(finder);
    const double end = fmin((double)extent.kept.end, (double)finder->live_from);
    const double first = fmax((double)extent.kept.first, time.start_seconds * finder->rate);
    return (sample_range){
        (int64_t)floor(fmin(first, end + size) / size),
        (int64_t)ceil(fmax(fmin(end, time.end_seconds * finder->rate + 1), 0) / size)};
}

/** The piece to do next, or -1. Call it with the lock held. */
static int64_t choose_piece(const note_finder *finder, take_extent extent) {
    const sample_range all = pieces_of(finder, extent, (scene_interval){0, INFINITY});
    const sample_range aimed = pieces_of(finder, extent, finder->aim);
    const sample_range allowed = finder->everything ? all : aimed;
    /* The last piece of a file that is loading has to wait for the rest of its audio. */
    const bool loading = extent.growing && !finder->subject.live;
    int64_t best = -1, least = INT64_MAX;
    for (int64_t piece = allowed.first; piece < MIN(allowed.end, all.end - loading); piece++) {
        const int64_t distance = MAX(MAX(aimed.first - piece, piece + 1 - aimed.end), 0);
        if (distance < least && !is_done(&finder->shared, piece)) {
            best = piece;
            least = distance;
        }
    }
    return best;
}

static bool share_piece(note_finder *finder, int64_t piece, cqt_note_list found, cqt_error *error) {
    pthread_mutex_lock(&finder->lock);
    const bool done = cqt_notes_append(&finder->shared.ended, found.notes, found.count, error);
    while (finder->shared.done->len <= piece) {
        g_byte_array_append(finder->shared.done, &(guint8){0}, 1);
    }
    finder->shared.done->data[piece] = done;
    finder->fresh = true;
    pthread_mutex_unlock(&finder->lock);
    return done;
}

/** Leaves the piece undone, after a wait, if the audio so far ends too soon to settle its notes. */
static bool analyse_piece(note_finder *finder, cqt_transcriber *transcriber, job_source *reader,
                          int64_t piece, cqt_error *error) {
    const cqt_source source = source_now(reader);
    const int64_t first = piece * piece_samples(finder);
    const int64_t end = MIN(first + piece_samples(finder), finder->live_from);
    cqt_note_list found = {0};
    bool done = cqt_transcribe(transcriber, &source, first, end, &found, error);
    const int64_t position = cqt_transcriber_position(transcriber);
    const bool cut_short = source.growing && !finder->subject.live &&
                           position + (int64_t)finder->rate > source.samples;
    if (done && cut_short) {
        take_wait(reader->channel.audio, 2 * source.samples, 10 * WAIT_SECONDS);
    } else if (done) {
        done = share_piece(finder, piece, found, error);
    }
    cqt_notes_free(&found);
    return done;
}

static cqt_transcriber *start_transcriber(const note_finder *finder, unsigned threads,
                                          cqt_error *error) {
    return cqt_transcriber_create(
        &(cqt_transcriber_options){finder->rate, finder->subject.a4_hz, threads}, error);
}

static bool analyse_pieces(background_job *self, void *context, cqt_error *error) {
    note_finder *finder = context;
    job_source reader = {self, .channel = finder->subject.source};
    cqt_transcriber *transcriber = NULL;
    bool ok = true;
    while (ok) {
        const take_extent extent = take_measure(reader.channel.audio);
        pthread_mutex_lock(&finder->lock);
        const int64_t piece = choose_piece(finder, extent);
        const bool loading = extent.growing && !finder->subject.live;
        if (piece < 0 && !job_is_cancelled(self)) {
            const struct timespec deadline = clock_deadline(loading ? WAIT_SECONDS : 3600);
            pthread_cond_clockwait(&finder->aimed, &finder->lock, CLOCK_MONOTONIC, &deadline);
        }
        pthread_mutex_unlock(&finder->lock);
        ok = job_report(self, 0, error);
        if (ok && piece >= 0) {
            transcriber = transcriber ? transcriber
                                      : start_transcriber(finder, finder->subject.threads, error);
            ok = transcriber && analyse_piece(finder, transcriber, &reader, piece, error);
        }
    }
    cqt_transcriber_destroy(transcriber);
    return false;
}

static bool share_edge(note_finder *finder, const cqt_transcriber *transcriber, cqt_note_list ended,
                       cqt_error *error) {
    const int64_t position = cqt_transcriber_position(transcriber);
    pthread_mutex_lock(&finder->lock);
    findings *shared = &finder->shared;
    const size_t were_pending = shared->pending.count;
    shared->pending.count = 0;
    shared->edge_seconds =
        position == INT64_MAX ? INFINITY : (double)position / finder->rate + PENDING_SECONDS;
    const bool done = cqt_notes_append(&shared->ended, ended.notes, ended.count, error) &&
                      cqt_transcriber_pending(transcriber, &shared->pending, error);
    finder->fresh |= ended.count || were_pending || shared->pending.count || position == INT64_MAX;
    pthread_mutex_unlock(&finder->lock);
    return done;
}

/** Call it with the lock held. */
static bool edge_is_wanted(const note_finder *finder) {
    return finder->everything || finder->shared.edge_seconds <= finder->aim.end_seconds;
}

static void rest_while_unwanted(note_finder *finder, background_job *self) {
    pthread_mutex_lock(&finder->lock);
    while ((finder->resting = !edge_is_wanted(finder) && !job_is_cancelled(self))) {
        pthread_cond_wait(&finder->aimed, &finder->lock);
    }
    pthread_mutex_unlock(&finder->lock);
}

static bool follow_edge(background_job *self, void *context, cqt_error *error) {
    note_finder *finder = context;
    job_source reader = {self, .channel = finder->subject.source};
    cqt_transcriber *transcriber = start_transcriber(finder, 1, error);
    cqt_transcriber_seek(transcriber, finder->live_from);
    cqt_note_list ended = {0};
    bool ok = transcriber != NULL;
    for (int64_t reached = finder->live_from;
         ok && cqt_transcriber_position(transcriber) < INT64_MAX;) {
        rest_while_unwanted(finder, self);
        take_wait(reader.channel.audio, reached + llround(LIVE_WAKE_SECONDS * finder->rate),
                  WAIT_SECONDS);
        const cqt_source source = source_now(&reader);
        reached = MIN(source.samples, reached + LIVE_STEP_SECONDS * (int64_t)finder->rate);
        ended.count = 0;
        const int64_t before = cqt_transcriber_position(transcriber);
        ok = job_report(self, 0, error) &&
             cqt_transcriber_advance(transcriber, &source, reached, &ended, error) &&
             ((before > 0 && cqt_transcriber_position(transcriber) == before) ||
              share_edge(finder, transcriber, ended, error));
    }
    cqt_notes_free(&ended);
    cqt_transcriber_destroy(transcriber);
    return ok;
}

note_finder *note_finder_start(note_subject subject, cqt_error *error) {
    note_finder *finder = malloc(sizeof *finder);
    if (!finder) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const take_extent extent = take_measure(take_retain(subject.source.audio));
    const unsigned rate = take_format(subject.source.audio).sample_rate;
    subject.live &= extent.growing;
    const int64_t live_from =
        subject.live ? MAX(0, extent.kept.end - LIVE_LEAD_SECONDS * (int64_t)rate) : INT64_MAX;
    const double edge_seconds = subject.live ? (double)live_from / rate : INFINITY;
    *finder = (note_finder){.subject = subject,
                            .rate = rate,
                            .live_from = live_from,
                            .aim = {-1, -1},
                            .shared = {.done = g_byte_array_new(), .edge_seconds = edge_seconds},
                            .polled = {.done = g_byte_array_new(), .edge_seconds = edge_seconds},
                            .extent = extent};
    pthread_mutex_init(&finder->lock, NULL);
    pthread_cond_init(&finder->aimed, NULL);
    if (!(finder->pieces_job = job_start(analyse_pieces, finder, error)) ||
        (subject.live && !(finder->edge_job = job_start(follow_edge, finder, error)))) {
        note_finder_destroy(finder);
        return NULL;
    }
    return finder;
}

static void free_findings(findings *found) {
    cqt_notes_free(&found->ended);
    cqt_notes_free(&found->pending);
    g_byte_array_unref(found->done);
}

void note_finder_destroy(note_finder *finder) {
    if (!finder) {
        return;
    }
    pthread_mutex_lock(&finder->lock);
    if (finder->pieces_job) {
        job_cancel(finder->pieces_job);
    }
    if (finder->edge_job) {
        job_cancel(finder->edge_job);
    }
    pthread_cond_broadcast(&finder->aimed);
    pthread_mutex_unlock(&finder->lock);
    job_destroy(finder->edge_job);
    job_destroy(finder->pieces_job);
    free_findings(&finder->shared);
    free_findings(&finder->polled);
    pthread_cond_destroy(&finder->aimed);
    pthread_mutex_destroy(&finder->lock);
    take_destroy(finder->subject.source.audio);
    free(finder);
}

bool note_finder_aim(note_finder *finder, scene_interval time, bool everything) {
    pthread_mutex_lock(&finder->lock);
    finder->aim = time;
    finder->everything = everything;
    const bool wakes = finder->resting && edge_is_wanted(finder);
    if (wakes || choose_piece(finder, finder->extent) >= 0) {
        pthread_cond_broadcast(&finder->aimed);
    }
    finder->resting &= !wakes;
    const double newest_seconds = (double)finder->extent.kept.end / finder->rate;
    const double needed_seconds =
        everything ? newest_seconds : fmin(time.end_seconds, newest_seconds);
    const bool near = needed_seconds - finder->shared.edge_seconds < CATCH_UP_SECONDS;
    pthread_mutex_unlock(&finder->lock);
    return !wakes || near;
}

cqt_note_list notes_from(cqt_note_list list, double seconds) {
    size_t first = list.count;
    while (first > 0 && list.notes[first - 1].start_seconds >= seconds) {
        first--;
    }
    return (cqt_note_list){first < list.count ? list.notes + first : NULL,
                           .count = list.count - first};
}

static double earliest_start(cqt_note_list list, double seconds) {
    for (size_t i = 0; i < list.count; i++) {
        seconds = fmin(seconds, list.notes[i].start_seconds);
    }
    return seconds;
}

/** Returns whether any went. */
static bool forget_dropped(note_finder *finder) {
    cqt_note_list *ended = &finder->polled.ended;
    const double kept_seconds = (double)finder->extent.kept.first / finder->rate;
    if (!ended->count || ended->notes[0].start_seconds > kept_seconds - 2 * FORGET_SECONDS) {
        return false;
    }
    const size_t count = notes_from(*ended, kept_seconds - FORGET_SECONDS).count;
    memmove(ended->notes, ended->notes + ended->count - count, count * sizeof *ended->notes);
    ended->count = count;
    return true;
}

bool note_finder_poll(note_finder *finder, double *changed_seconds, cqt_error *error) {
    findings *shared = &finder->shared, *polled = &finder->polled;
    bool done = true;
    finder->extent = take_measure(finder->subject.source.audio);
    pthread_mutex_lock(&finder->lock);
    const bool fresh = finder->fresh;
    polled->edge_seconds = shared->edge_seconds;
    const double ended_seconds = earliest_start(shared->ended, DBL_MAX);
    const size_t in_place = polled->ended.count - notes_from(polled->ended, ended_seconds).count;
    if (fresh) {
        *changed_seconds =
            earliest_start(shared->pending,
                           earliest_start(polled->pending, fmin(*changed_seconds, ended_seconds)));
        polled->pending.count = 0;
        g_byte_array_append(g_byte_array_set_size(polled->done, 0), shared->done->data,
                            shared->done->len);
        done =
            cqt_notes_append(&polled->ended, shared->ended.notes, shared->ended.count, error) &&
            cqt_notes_append(&polled->pending, shared->pending.notes, shared->pending.count, error);
        shared->ended.count = 0;
        finder->fresh = false;
    }
    pthread_mutex_unlock(&finder->lock);
    if (in_place < polled->ended.count) {
        cqt_notes_select(&(cqt_note_list){polled->ended.notes + in_place,
                                          .count = polled->ended.count - in_place},
                         0);
    }
    if (forget_dropped(finder)) {
        *changed_seconds = 0;
    }
    return done && job_check(finder->pieces_job, error) &&
           (!finder->edge_job || job_check(finder->edge_job, error));
}

bool note_finder_copy_from(const note_finder *finder, double seconds, cqt_note_list *candidates,
                           cqt_error *error) {
    const cqt_note_list ended = notes_from(finder->polled.ended, seconds),
                        pending = finder->polled.pending;
    bool done = cqt_notes_append(candidates, ended.notes, ended.count, error);
    for (size_t i = 0; done && i < pending.count; i++) {
        done = pending.notes[i].start_seconds < seconds ||
               cqt_notes_append(candidates, &pending.notes[i], 1, error);
    }
    return done;
}

bool note_finder_copy(const note_finder *finder, cqt_note_list *candidates, cqt_error *error) {
    return note_finder_copy_from(finder, 0, candidates, error);
}

static int64_t count_undone(const note_finder *finder, sample_range pieces) {
    int64_t undone = 0;
    for (int64_t piece = pieces.first; piece < pieces.end; piece++) {
        undone += !is_done(&finder->polled, piece);
    }
    return undone;
}

bool note_finder_covers(const note_finder *finder, scene_interval time) {
    const bool unloaded = finder->extent.growing && !finder->subject.live &&
                          time.end_seconds * finder->rate >= (double)finder->extent.kept.end;
    return !unloaded && !count_undone(finder, pieces_of(finder, finder->extent, time));
}

double note_finder_progress(const note_finder *finder) {
    const sample_range all = pieces_of(finder, finder->extent, (scene_interval){0, INFINITY});
    return 1 - (double)count_undone(finder, all) / (double)MAX(all.end - all.first, 1);
}

double note_finder_edge_seconds(const note_finder *finder) {
    return finder->polled.edge_seconds;
}
