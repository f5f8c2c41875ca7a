#include "app/sound/playback/playhead.h"

#include <math.h>

/* Far beyond any take, and safe to do arithmetic on. */
static const double ENDLESS_SAMPLES = 1e18;

void course_retain(const play_course *course) {
    if (course->audio) {
        take_retain(course->audio);
    }
    hearing_retain(&course->how);
    for (size_t i = 0; i < PLAYER_PARTS; i++) {
        if (course->parts[i].notes) {
            event_list_retain(course->parts[i].notes);
        }
    }
}

void course_release(const play_course *course) {
    take_destroy(course->audio);
    hearing_release(&course->how);
    for (size_t i = 0; i < PLAYER_PARTS; i++) {
        event_list_destroy(course->parts[i].notes);
    }
}

double course_count_in_seconds(const play_course *course) {
    return course->count_in.beats * course->count_in.beat_seconds / course->how.speed;
}

sample_range course_samples(const play_course *course) {
    const double rate = take_format(course->audio).sample_rate;
    const take_extent extent = take_measure(course->audio);
    const double limit = extent.growing ? ENDLESS_SAMPLES : (double)extent.kept.end;
    const int64_t end = llround(fmax(1, fmin(course->range.end_seconds * rate, limit)));
    const int64_t first = llround(fmax(0, fmin(course->range.start_seconds * rate, limit)));
    return (sample_range){first < end ? first : end - 1, end};
}

double course_fold(const play_course *course, double seconds) {
    const double rate = take_format(course->audio).sample_rate;
    const sample_range range = course_samples(course);
    const double start = (double)range.first / rate, end = (double)range.end / rate;
    if (seconds < end) {
        return fmax(seconds, start);
    }
    return course->range.loop ? start + fmod(seconds - start, end - start) : end;
}

bool course_is_over(const play_course *course, double seconds) {
    return seconds >= (double)course_samples(course).end / take_format(course->audio).sample_rate;
}

void history_add(mark_history *history, play_mark mark) {
    history->marks[history->added++ % MARK_HISTORY] = mark;
}

void history_cut(mark_history *history, double clock) {
    play_mark *newest = &history->marks[(history->added - 1) % MARK_HISTORY];
    if (isinf(newest->duration_seconds)) {
        newest->duration_seconds = clock - newest->sounded_seconds;
    }
}

const play_mark *history_find(const mark_history *history, double clock) {
    for (size_t age = 1; age <= history->added && age <= MARK_HISTORY; age++) {
        const play_mark *mark = &history->marks[(history->added - age) % MARK_HISTORY];
        if (mark->sounded_seconds <= clock) {
            return mark;
        }
    }
    return NULL;
}

double mark_position(const play_mark *mark, double clock) {
    const double elapsed = fmin(clock - mark->sounded_seconds, mark->duration_seconds);
    return mark->position_seconds + elapsed * mark->speed;
}
