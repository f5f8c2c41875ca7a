#include "app/practice/listener.h"

#include "app/platform/clock.h"
#include "app/practice/follower.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* While a take grows, the thread rests between rounds: at least this long, and long enough to use
 * no more than a fifth of a core. */
#define REST_SECONDS 0.05
#define REST_RATIO 4
#define PUBLISH_SECONDS 0.5 /* How often a long file shows its progress. */

typedef struct {
    assessment_rules rules;
    cqt_temperament *temperament;
    cqt_target *targets;
} owned_rules;

struct listener {
    void (*wake)(void *context);
    void *context;
    pthread_t thread;
    assessment shown; /* The caller's. */
    take_extent extent;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    listener_subject subject;
    owned_rules next_rules;
    assessment fresh;
    bool has_rules, has_fresh, asked, busy, awaited, stopping;
    cqt_error failure;

    /* The thread's. */
    take_follower follower;
    owned_rules current;
    listener_subject worked;
    double published_clock;
    bool stale;
};

static void release_rules(owned_rules *owned) {
    cqt_temperament_destroy(owned->temperament);
    free(owned->targets);
    *owned = (owned_rules){0};
}

static bool same_audio(const listener_subject *a, const listener_subject *b) {
    return a->audio.audio == b->audio.audio && a->offset_seconds == b->offset_seconds &&
           memcmp(&a->audio.channel, &b->audio.channel, sizeof a->audio.channel) == 0;
}

static bool same_selection(const listener_subject *a, const listener_subject *b) {
    return a->selection_start_seconds == b->selection_start_seconds &&
           a->selection_end_seconds == b->selection_end_seconds;
}

static void hold_subject(listener_subject *holder, const listener_subject *subject) {
    take *old = holder->audio.audio;
    *holder = *subject;
    if (subject->audio.audio) {
        take_retain(subject->audio.audio);
    }
    take_destroy(old);
}

/** With the lock held. */
static void take_orders(listener *ear) {
    if (!same_audio(&ear->worked, &ear->subject)) {
        follower_release(&ear->follower);
        ear->follower.audio = ear->subject.audio;
        ear->follower.offset_seconds = ear->subject.offset_seconds;
        ear->stale = true;
    }
    ear->stale |= ear->has_rules || !same_selection(&ear->worked, &ear->subject);
    hold_subject(&ear->worked, &ear->subject);
    if (ear->has_rules) {
        release_rules(&ear->current);
        ear->current = ear->next_rules;
        ear->next_rules = (owned_rules){0};
    }
    ear->has_rules = ear->asked = false;
}

/** One round. Sets `made` if `out` has a new assessment. */
static bool work(listener *ear, assessment *out, bool *made, bool *more, cqt_error *error) {
    const listener_subject *subject = &ear->worked;
    take_follower *follower = &ear->follower;
    assessment_rules rules = ear->current.rules;
    if (subject->audio.audio &&
        !follower_advance(follower, subject->head_seconds, rules.a4_hz, &ear->stale, more, error)) {
        return false;
    }
    /* A take with its own time is aligned once it is whole. */
    const bool whole = !*more && follower->ended;
    if (rules.timing == CQT_OWN_TIME && !whole) {
        rules.target_count = 0;
    }
    *made = ear->stale && (!*more || clock_seconds() > ear->published_clock + PUBLISH_SECONDS);
    if (!*made) {
        return true;
    }
    ear->stale = false;
    ear->published_clock = clock_seconds();
    const bool judged = assessment_make(&follower->sung, &rules, follower->reached, out, error);
    ear->current.rules.octave = out->octave;
    out->take = subject->audio.audio ? take_id(subject->audio.audio) : 0;
    return judged &&
           assessment_select(out, &follower->sung, &rules, subject->selection_start_seconds,
                             subject->selection_end_seconds, error);
}

/** With the lock held. False once the clock has passed `deadline`. */
static bool wait_until(listener *ear, double deadline) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const double seconds = fmax(0, deadline - clock_seconds()) + (double)time.tv_nsec / 1e9;
    time.tv_sec += (time_t)seconds;
    time.tv_nsec = (long)(fmod(seconds, 1) * 1e9);
    return pthread_cond_timedwait(&ear->changed, &ear->lock, &time) == 0;
}

static void *run(void *context) {
    listener *ear = context;
    pthread_mutex_lock(&ear->lock);
    while (!ear->stopping) {
        if (!ear->busy) {
            pthread_cond_wait(&ear->changed, &ear->lock);
            continue;
        }
        take_orders(ear);
        pthread_mutex_unlock(&ear->lock);
        const double began = clock_seconds();
        assessment judged = {0};
        cqt_error error;
        bool made = false, more = false;
        const bool fine = work(ear, &judged, &made, &more, &error);
        const double ended = clock_seconds();
        pthread_mutex_lock(&ear->lock);
        if (fine && made) {
            assessment_release(&ear->fresh);
            ear->fresh = judged;
            ear->has_fresh = true;
        } else {
            assessment_release(&judged);
        }
        if (!fine) {
            ear->failure = error;
        }
        ear->busy = fine && (more || ear->asked);
        pthread_cond_broadcast(&ear->changed);
        if (ear->wake && (made || !ear->busy)) {
            ear->wake(ear->context);
        }
        const double rested = ended + fmin(1, fmax(REST_SECONDS, REST_RATIO * (ended - began)));
        while (!more && !ear->stopping && !ear->awaited && !ear->has_rules &&
               wait_until(ear, rested)) {
        }
    }
    pthread_mutex_unlock(&ear->lock);
    return NULL;
}

static void release(listener *ear) {
    follower_release(&ear->follower);
    take_destroy(ear->subject.audio.audio);
    take_destroy(ear->worked.audio.audio);
    release_rules(&ear->current);
    release_rules(&ear->next_rules);
    assessment_release(&ear->fresh);
    assessment_release(&ear->shown);
    pthread_cond_destroy(&ear->changed);
    pthread_mutex_destroy(&ear->lock);
    free(ear);
}

listener *listener_create(void (*wake)(void *context), void *context, cqt_error *error) {
    listener *ear = calloc(1, sizeof *ear);
    if (!ear) {
        cqt_out_of_memory(error);
        return NULL;
    }
    ear->wake = wake;
    ear->context = context;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&ear->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&ear->lock, NULL);
    if (pthread_create(&ear->thread, NULL, run, ear) != 0) {
        cqt_fail(error, CQT_ERROR_MEMORY, "cannot start a thread to measure notes");
        release(ear);
        return NULL;
    }
    return ear;
}

void listener_destroy(listener *ear) {
    if (!ear) {
        return;
    }
    pthread_mutex_lock(&ear->lock);
    ear->stopping = true;
    pthread_cond_broadcast(&ear->changed);
    pthread_mutex_unlock(&ear->lock);
    pthread_join(ear->thread, NULL);
    release(ear);
}

/** With the lock held. */
static void ask(listener *ear) {
    ear->asked = ear->busy = true;
    pthread_cond_broadcast(&ear->changed);
}

void listener_follow(listener *ear, const listener_subject *subject) {
    take *audio = subject->audio.audio;
    const take_extent extent = audio ? take_measure(audio) : (take_extent){0};
    pthread_mutex_lock(&ear->lock);
    if (!same_audio(subject, &ear->subject) || !same_selection(subject, &ear->subject) ||
        subject->head_seconds != ear->subject.head_seconds ||
        extent.kept.end != ear->extent.kept.end || extent.growing != ear->extent.growing) {
        hold_subject(&ear->subject, subject);
        ear->extent = extent;
        ask(ear);
    }
    pthread_mutex_unlock(&ear->lock);
}

bool listener_set_rules(listener *ear, const assessment_rules *rules, cqt_error *error) {
    owned_rules copy = {*rules, NULL, calloc(rules->target_count + 1, sizeof *copy.targets)};
    if (!copy.targets || (rules->temperament &&
                          !(copy.temperament = cqt_temperament_copy(rules->temperament, error)))) {
        release_rules(&copy);
        return cqt_out_of_memory(error);
    }
    for (size_t i = 0; i < rules->target_count; i++) {
        copy.targets[i] = rules->targets[i];
    }
    copy.rules.temperament = copy.temperament;
    copy.rules.targets = copy.targets;
    pthread_mutex_lock(&ear->lock);
    release_rules(&ear->next_rules);
    ear->next_rules = copy;
    ear->has_rules = true;
    ask(ear);
    pthread_mutex_unlock(&ear->lock);
    return true;
}

assessment *listener_read(listener *ear) {
    pthread_mutex_lock(&ear->lock);
    if (ear->has_fresh) {
        assessment_release(&ear->shown);
        ear->shown = ear->fresh;
        ear->fresh = (assessment){0};
        ear->has_fresh = false;
    }
    pthread_mutex_unlock(&ear->lock);
    return &ear->shown;
}

bool listener_has_news(listener *ear) {
    pthread_mutex_lock(&ear->lock);
    const bool news = ear->has_fresh;
    pthread_mutex_unlock(&ear->lock);
    return news;
}

bool listener_is_busy(listener *ear) {
    pthread_mutex_lock(&ear->lock);
    const bool busy = ear->busy;
    pthread_mutex_unlock(&ear->lock);
    return busy;
}

bool listener_wait(listener *ear, double seconds, cqt_error *error) {
    const double deadline = clock_seconds() + seconds;
    pthread_mutex_lock(&ear->lock);
    if (seconds > 0) {
        ear->awaited = true;
        pthread_cond_broadcast(&ear->changed);
        while (ear->busy && wait_until(ear, deadline)) {
        }
        ear->awaited = false;
    }
    const bool fine = ear->failure.code == CQT_OK ||
                      cqt_fail(error, ear->failure.code, "%s", ear->failure.message);
    ear->failure.code = CQT_OK;
    pthread_mutex_unlock(&ear->lock);
    return fine;
}
