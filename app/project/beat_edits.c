#include "app/project/beat_edits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_INTERVAL_SECONDS 0.05

enum { USUAL_METRE = 4 };

bool beat_list_copy(cqt_beats beats, beat_list *copy, cqt_error *error) {
    *copy = (beat_list){calloc(2 * beats.count + 1, sizeof *copy->beats), beats.count};
    if (copy->beats && beats.count) {
        memcpy(copy->beats, beats.beats, beats.count * sizeof *copy->beats);
    }
    return copy->beats || cqt_out_of_memory(error);
}

/** How many beats come before this time. */
static size_t count_before(cqt_beats beats, double seconds) {
    size_t count =
        (size_t)fmin(fmax(0, floor(cqt_beats_position(beats, seconds))), (double)beats.count);
    while (count < beats.count && beats.beats[count].seconds < seconds) {
        count++;
    }
    return count;
}

beat_range beats_between(cqt_beats beats, double start_seconds, double end_seconds) {
    return (beat_range){count_before(beats, start_seconds),
                        count_before(beats, nextafter(end_seconds, INFINITY))};
}

size_t beats_nearest(cqt_beats beats, double seconds) {
    return (size_t)fmin(fmax(0, round(cqt_beats_position(beats, seconds))),
                        (double)beats.count - 1);
}

unsigned beats_metre(cqt_beats beats, beat_range range) {
    for (size_t i = range.first + 1; i < range.end; i++) {
        if (beats.beats[i].number == 1 && beats.beats[i - 1].number > 1) {
            return cqt_beats_per_bar(
                (cqt_beats){beats.beats + range.first, range.end - range.first});
        }
    }
    return range.first > 0 || range.end < beats.count
               ? beats_metre(beats, (beat_range){0, beats.count})
               : USUAL_METRE;
}

/** Numbers the beats from `first` on from the one before, up to the next bar line that stays. */
static void count_on(beat_list *list, size_t first) {
    for (size_t i = first; i < list->count && list->beats[i].number != 1; i++) {
        list->beats[i].number = i ? list->beats[i - 1].number + 1 : list->beats[i].number;
    }
}

void beats_count_bars(beat_list *list, beat_range range, size_t one, unsigned per_bar) {
    for (size_t i = range.first; i < range.end; i++) {
        list->beats[i].number = (unsigned)((i + per_bar - one % per_bar) % per_bar) + 1;
    }
    count_on(list, range.first);
    count_on(list, range.end);
}

/** Makes `count` places, with no values yet, where the range was. */
static void replace(beat_list *list, beat_range range, size_t count) {
    memmove(list->beats + range.first + count, list->beats + range.end,
            (list->count - range.end) * sizeof *list->beats);
    list->count = list->count - (range.end - range.first) + count;
}

void beats_tap(beat_list *list, double seconds, double last_tap_seconds, bool exact) {
    const cqt_beats beats = beats_of(*list);
    const bool series = seconds > last_tap_seconds + LEAST_INTERVAL_SECONDS;
    const double position = floor(cqt_beats_position(beats, seconds));
    const double around =
        exact
            ? 0
            : fmin(1, cqt_beats_seconds(beats, position + 1) - cqt_beats_seconds(beats, position));
    const double half =
        fmax(LEAST_INTERVAL_SECONDS, (series ? seconds - last_tap_seconds : around) / 2);
    const beat_range gone = beats_between(
        beats, series ? nextafter(last_tap_seconds, INFINITY) : seconds - half, seconds + half);
    const unsigned per_bar = beats_metre(beats, (beat_range){0, beats.count});
    const unsigned before = gone.first ? beats.beats[gone.first - 1].number : 0;
    unsigned number = before < per_bar || (exact && gone.end < beats.count) ? before + 1 : 1;
    if (!series && gone.end > gone.first) {
        number = beats.beats[gone.first].number;
    }
    replace(list, gone, 1);
    list->beats[gone.first] = (cqt_beat){seconds, number};
    count_on(list, gone.first + 1);
}

void beats_move(beat_list *list, size_t index, double seconds) {
    cqt_beat *beat = &list->beats[index];
    const double least = index ? beat[-1].seconds + LEAST_INTERVAL_SECONDS : 0;
    const double most =
        index + 1 < list->count ? beat[1].seconds - LEAST_INTERVAL_SECONDS : INFINITY;
    beat->seconds = least <= most ? fmin(fmax(seconds, least), most) : beat->seconds;
}

void beats_remove(beat_list *list, size_t index) {
    const unsigned number = list->beats[index].number;
    replace(list, (beat_range){index, index + 1}, 0);
    if (index < list->count && list->beats[index].number != 1) {
        list->beats[index].number = number;
        count_on(list, index + 1);
    }
}

void beats_clear(beat_list *list, beat_range range) {
    replace(list, range, 0);
    count_on(list, range.first);
}

void beats_shift(beat_list *list, beat_range range) {
    cqt_beat *beats = list->beats;
    double gap = 0;
    for (size_t i = range.first; i < range.end; i++) {
        const double to_next = i + 1 < list->count ? beats[i + 1].seconds - beats[i].seconds : gap;
        /* The beat before a pause moves as far as the others. */
        gap = gap > 0 && to_next > 2 * gap ? gap : to_next;
        beats[i].seconds += gap > 2 * LEAST_INTERVAL_SECONDS ? gap / 2 : 0;
    }
}

static beat_range bar_of(cqt_beats beats, size_t index) {
    beat_range bar = {index, index + 1};
    while (bar.first > 0 && beats.beats[bar.first].number != 1) {
        bar.first--;
    }
    while (bar.end < beats.count && beats.beats[bar.end].number != 1) {
        bar.end++;
    }
    return bar;
}

/** How many beats the bar has, with those that a pick-up leaves out. */
static unsigned bar_length(cqt_beats beats, size_t index) {
    return beats.beats[bar_of(beats, index).end - 1].number;
}

/** The metre of the bars around a beat. */
static unsigned metre_near(cqt_beats beats, size_t index) {
    enum { REACH_BEATS = 12 };
    const size_t end = index + REACH_BEATS;
    return beats_metre(beats, (beat_range){index > REACH_BEATS ? index - REACH_BEATS : 0,
                                           end < beats.count ? end : beats.count});
}

/** The first bar line after `index` at which two whole bars of another length begin. */
static size_t next_metre(cqt_beats beats, size_t index, unsigned per_bar) {
    size_t first = bar_of(beats, index).end;
    while (first < beats.count) {
        const size_t second = bar_of(beats, first).end;
        const unsigned length = bar_length(beats, first);
        if (length != per_bar && second + length < beats.count &&
            bar_length(beats, second) == length) {
            break;
        }
        first = second;
    }
    return first;
}

void beats_start_bar(beat_list *list, size_t one) {
    const cqt_beats beats = beats_of(*list);
    const unsigned per_bar = metre_near(beats, one);
    beats_count_bars(list, (beat_range){one, next_metre(beats, one, per_bar)}, one, per_bar);
}

void beats_make_first(beat_list *list, size_t one) {
    const cqt_beats beats = beats_of(*list);
    const unsigned per_bar = metre_near(beats, one);
    size_t first = bar_of(beats, one).first;
    while (first > 0 && bar_length(beats, first - 1) == per_bar) {
        first = bar_of(beats, first - 1).first;
    }
    /* The odd bar before the run is counted anew too, which mends it if it was a slip. */
    if (first > 0) {
        const size_t odd = bar_of(beats, first - 1).first;
        first = odd == 0 || (one - odd) % per_bar == 0 ? odd : first;
    }
    const bool starts_bar = first > 0;
    beats_count_bars(list, (beat_range){first, next_metre(beats, one, per_bar)}, one, per_bar);
    if (starts_bar) {
        list->beats[first].number = 1;
        count_on(list, first + 1);
    }
}

void beats_append(beat_list *list, cqt_beats more, double after_seconds) {
    const size_t joint = list->count;
    for (size_t i = count_before(more, after_seconds); i < more.count; i++) {
        list->beats[list->count++] = more.beats[i];
    }
    count_on(list, joint);
}

size_t beats_first_bar_line(cqt_beats beats, beat_range range) {
    for (size_t i = range.first; i < range.end; i++) {
        if (beats.beats[i].number == 1) {
            return i;
        }
    }
    return range.first;
}

void beats_halve(beat_list *list, beat_range range) {
    const unsigned per_bar = beats_metre(beats_of(*list), range);
    const size_t skipped = beats_first_bar_line(beats_of(*list), range) - range.first;
    size_t end = range.first;
    for (size_t i = range.first + skipped % 2; i < range.end; i += 2) {
        list->beats[end++] = list->beats[i];
    }
    replace(list, (beat_range){end, range.end}, 0);
    beats_count_bars(list, (beat_range){range.first, end}, range.first + skipped / 2,
                     per_bar == 6 ? 3 : per_bar);
}

void beats_double(beat_list *list, beat_range range) {
    const unsigned per_bar = beats_metre(beats_of(*list), range);
    const size_t one = beats_first_bar_line(beats_of(*list), range), last = list->count;
    cqt_beat *beats = list->beats;
    /* The old beats move to the end of the room, so that the new ones cannot overtake them. */
    const cqt_beat *old = memmove(beats + last, beats, last * sizeof *beats);
    beat_range counted = {range.first, range.first};
    size_t new_one = one;
    list->count = range.first;
    for (size_t i = range.first; i < last; i++) {
        const cqt_beat beat = old[i];
        const double gap = i < range.end && i + 1 < last ? old[i + 1].seconds - beat.seconds : 0;
        new_one = i == one ? list->count : new_one;
        beats[list->count++] = beat;
        if (gap > 2 * LEAST_INTERVAL_SECONDS) {
            beats[list->count++] = (cqt_beat){.seconds = beat.seconds + gap / 2};
        }
        counted.end = i < range.end ? list->count : counted.end;
    }
    beats_count_bars(list, counted, new_one, per_bar);
}
