/** Measures a take on a thread of its own, while it is loaded, recorded or sung over, and judges
 *  its notes. Call all of it from one thread. */
#pragma once

#include "app/practice/assessment.h"
#include "app/project/take.h"

typedef struct listener listener;

/** `wake`, which may be NULL, is called on another thread when there is a new assessment. */
listener *listener_create(void (*wake)(void *context), void *context, cqt_error *error);
void listener_destroy(listener *ear);

typedef struct {
    take_channel audio;    /**< It is retained. With no take, the targets stand alone. */
    double offset_seconds; /**< Where the take starts on the targets' clock. */
    /** If above 0, the take is being sung over, and this is where, on its own clock. */
    double head_seconds;
    double selection_start_seconds, selection_end_seconds;
} listener_subject;

/** Free unless something changed. Call it for every picture. */
void listener_follow(listener *ear, const listener_subject *subject);

/** Copies the temperament and the targets. */
bool listener_set_rules(listener *ear, const assessment_rules *rules, cqt_error *error);

/** Always the same object, which this fills with the newest assessment. The caller may change it.
 */
assessment *listener_read(listener *ear);

/** Whether listener_read has something new. */
bool listener_has_news(listener *ear);

/** Whether work is left on what it was last told. */
bool listener_is_busy(listener *ear);

/** Waits at most this long for that work to end. Fails if measuring has. */
bool listener_wait(listener *ear, double seconds, cqt_error *error);
