/** Corrections to a list of beats. Each leaves the times rising and the bars counted. */
#pragma once

#include <tonefall/rhythm.h>

typedef struct {
    cqt_beat *beats;
    size_t count;
} beat_list;

static inline cqt_beats beats_of(beat_list list) {
    return (cqt_beats){list.beats, list.count};
}

/** A copy with room for any one of the edits below. Release with free(beats). */
bool beat_list_copy(cqt_beats beats, beat_list *copy, cqt_error *error);

/** Beats `first` to `end` - 1. */
typedef struct {
    size_t first, end;
} beat_range;

beat_range beats_between(cqt_beats beats, double start_seconds, double end_seconds);

/** The index of the nearest beat. There must be one. */
size_t beats_nearest(cqt_beats beats, double seconds);

/** Puts a beat at `seconds`, in place of those near it and those since `last_tap_seconds`, which is
 *  NAN for the first tap of a series. With `exact`, only a beat at the same time is near. */
void beats_tap(beat_list *list, double seconds, double last_tap_seconds, bool exact);

/** The beat stops short of its neighbours. */
void beats_move(beat_list *list, size_t index, double seconds);
void beats_remove(beat_list *list, size_t index);

/** Takes out the beats of the range. */
void beats_clear(beat_list *list, beat_range range);

/** Moves each beat half way to the next, for beats that were found on the off-beat. */
void beats_shift(beat_list *list, beat_range range);

/** Bars keep their number of beats, except that halving makes six into three. */
void beats_halve(beat_list *list, beat_range range);
void beats_double(beat_list *list, beat_range range);

/** Counts bars from beat `one` to the end of the range, and backwards to its start. */
void beats_count_bars(beat_list *list, beat_range range, size_t one, unsigned per_bar);

/** Makes beat `one` the first of a bar, by counting anew the run of like bars around it. That goes
 *  back to an odd bar, and on to the next change of metre. */
void beats_make_first(beat_list *list, size_t one);

/** The same from beat `one` onwards only, which cuts its old bar short. */
void beats_start_bar(beat_list *list, size_t one);

/** Appends the beats of `more` that come after `after_seconds`, and counts bars across the join.
 *  The list must have room for them. */
void beats_append(beat_list *list, cqt_beats more, double after_seconds);

/** The range's first beat that starts a bar, or else its first. */
size_t beats_first_bar_line(cqt_beats beats, beat_range range);

/** The commonest number of beats to a bar in the range, or 4 if it has no whole bar. */
unsigned beats_metre(cqt_beats beats, beat_range range);
