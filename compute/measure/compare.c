/** A result for each note of a target. */
#include "compute/measure/align.h"

#include <math.h>
#include <stdlib.h>

#define SAME_NOTE_CENTS 50.0
#define BREAK_SECONDS 0.15
#define LEAST_OVERLAP 0.3 /* Of the target. */
#define LATE_SECONDS 0.3  /* How far a singer may trail or lead the target. */

/* A singer who is late throughout, as with wireless headphones, is looked for in these steps, and
 * is taken to be so if that puts this much more of the singing on its notes. */
enum { EARLIEST_STEP = -6, LATEST_STEP = 12 };
#define LAG_STEP_SECONDS 0.05
#define LAG_GAIN 1.05

static double overlap_seconds(const cqt_target *target, const cqt_measurement *note) {
    return fmin(target->end_seconds, note->end_seconds) -
           fmax(target->start_seconds, note->start_seconds);
}

/** How well a note answers a target on the same clock; 0 if it does not. The right pitch counts
 *  even if it is short or a little late. A wrong one must be mostly this target's. */
static double claim(const cqt_target *target, const cqt_measurement *note) {
    const double length = target->end_seconds - target->start_seconds;
    const double overlap = overlap_seconds(target, note);
    const double shorter = fmin(length, note->end_seconds - note->start_seconds);
    if (fabs(cqt_folded_cents(note->hz, target->hz)) <= CQT_WRONG_CENTS) {
        const bool starts_with = fabs(note->start_seconds - target->start_seconds) < LATE_SECONDS;
        const bool answers = overlap > (starts_with ? 0.1 : 0.5) * shorter;
        const bool near = fabs(cqt_folded_cents(note->hz, target->hz)) <= SAME_NOTE_CENTS;
        return answers ? (near ? 3 : 1.5) * overlap : 0;
    }
    return overlap > 0.5 * shorter && overlap > fmin(LEAST_OVERLAP * length, LATE_SECONDS) ? overlap
                                                                                           : 0;
}

/** How long the right pitch was sung, if the targets are moved this much later. */
static double agreement_seconds(const cqt_comparison *given, double lag_seconds) {
    const cqt_measurement *sung = given->sung.notes;
    double sum = 0;
    for (size_t i = 0, first = 0; i < given->target_count; i++) {
        cqt_target target = given->targets[i];
        target.start_seconds += lag_seconds;
        target.end_seconds += lag_seconds;
        while (first < given->sung.count && sung[first].end_seconds <= target.start_seconds) {
            first++;
        }
        for (size_t j = first; j < given->sung.count && sung[j].start_seconds < target.end_seconds;
             j++) {
            if (fabs(cqt_folded_cents(sung[j].hz, target.hz)) <= SAME_NOTE_CENTS) {
                sum += overlap_seconds(&target, &sung[j]);
            }
        }
    }
    return sum;
}

static double find_lag_seconds(const cqt_comparison *given) {
    double best = LAG_GAIN * agreement_seconds(given, 0) + LATE_SECONDS, lag_seconds = 0;
    for (int step = EARLIEST_STEP; step <= LATEST_STEP; step++) {
        const double agreement = agreement_seconds(given, step * LAG_STEP_SECONDS);
        if (agreement > best) {
            best = agreement;
            lag_seconds = step * LAG_STEP_SECONDS;
        }
    }
    return lag_seconds;
}

static void match_in_time(const cqt_comparison *given, size_t *matches) {
    const cqt_measurement *sung = given->sung.notes;
    size_t first = 0;
    for (size_t i = 0; i < given->target_count; i++) {
        const cqt_target *target = &given->targets[i];
        while (first < given->sung.count && sung[first].end_seconds <= target->start_seconds) {
            first++;
        }
        matches[i] = NOT_SUNG;
        double best = 0;
        for (size_t j = first; j < given->sung.count && sung[j].start_seconds < target->end_seconds;
             j++) {
            if (claim(target, &sung[j]) > best) {
                best = claim(target, &sung[j]);
                matches[i] = j;
            }
        }
    }
}

static bool continues(const cqt_measurement *note) {
    return note[1].start_seconds - note[0].end_seconds < BREAK_SECONDS &&
           fabs(1200 * log2(note[1].hz / note[0].hz)) < SAME_NOTE_CENTS;
}

static cqt_result judge_against(const cqt_target *target, cqt_measurement sung, double tolerance) {
    cqt_result result = {sung, target->note, target->hz, 0, CQT_MISSED};
    if (sung.hz > 0) {
        result.cents = cqt_folded_cents(sung.hz, target->hz);
        result.target_hz = sung.hz * exp2(-result.cents / 1200);
        result.verdict = cqt_verdict_of(result.cents, tolerance);
    }
    return result;
}

/** Shares a sung note among `count` targets, by the clock if they have the same and otherwise in
 *  proportion, and judges each share. */
static bool judge_shares(const cqt_comparison *given, const cqt_target *targets, size_t count,
                         double start, double end, cqt_result *results, cqt_error *error) {
    const double origin = targets->start_seconds;
    const double scale = (end - start) / fmax(1e-9, targets[count - 1].end_seconds - origin);
    const bool chord = targets[count - 1].start_seconds <= origin;
    double to = start;
    for (size_t i = 0; i < count; i++) {
        const double from = chord ? start : to;
        if (chord || i + 1 == count) {
            to = end;
        } else if (given->timing == CQT_TARGET_TIME) {
            to = fmax(from, fmin(end, targets[i + 1].start_seconds));
        } else {
            to = start + scale * (targets[i + 1].start_seconds - origin);
        }
        cqt_measurement share;
        if (!cqt_measure_span(given->contour, from, to, &share, error)) {
            return false;
        }
        results[i] = judge_against(&targets[i], share, given->tolerance_cents);
    }
    return true;
}

static size_t next_match(const size_t *matches, size_t from, size_t count, size_t otherwise) {
    while (from < count && matches[from] == NOT_SUNG) {
        from++;
    }
    return from < count ? matches[from] : otherwise;
}

static bool judge_matches(const cqt_comparison *given, const size_t *matches, cqt_result *results,
                          cqt_error *error) {
    const cqt_measurement *sung = given->sung.notes;
    size_t unused = 0; /* The first sung note that no result has taken. */
    for (size_t i = 0, count; i < given->target_count; i += count) {
        const cqt_target *target = &given->targets[i];
        count = 1;
        if (matches[i] == NOT_SUNG) {
            results[i] = judge_against(target, (cqt_measurement){.db = CQT_SILENCE_DB}, 0);
            continue;
        }
        while (i + count < given->target_count && matches[i + count] == matches[i]) {
            count++;
        }
        /* A note that was broken by a consonant or a change of bow is measured whole. */
        const size_t limit = next_match(matches, i + count, given->target_count, given->sung.count);
        size_t first = matches[i], last = first;
        while (first > unused && continues(&sung[first - 1])) {
            first--;
        }
        while (last + 1 < limit && continues(&sung[last])) {
            last++;
        }
        unused = last + 1;
        if (count == 1 && first == last) {
            results[i] = judge_against(target, sung[first], given->tolerance_cents);
        } else if (!judge_shares(given, target, count, sung[first].start_seconds,
                                 sung[last].end_seconds, &results[i], error)) {
            return false;
        }
    }
    return true;
}

/** Sung seconds for a second of the target, over the whole performance. */
static double mean_tempo(const cqt_target *targets, const cqt_result *results, size_t count) {
    size_t first = 0, end = count;
    while (first < end && results[first].verdict == CQT_MISSED) {
        first++;
    }
    while (first < end && results[end - 1].verdict == CQT_MISSED) {
        end--;
    }
    const double span =
        first < end ? targets[end - 1].end_seconds - targets[first].start_seconds : 0;
    return span > 0 ? (results[end - 1].sung.end_seconds - results[first].sung.start_seconds) / span
                    : 1;
}

/** Gives the missed notes `first` to `end` - 1 the times at which they were due. */
static void place_missed(const cqt_comparison *given, size_t first, size_t end, double tempo,
                         cqt_result *results) {
    const cqt_target *targets = given->targets;
    const bool before = first > 0, after = end < given->target_count;
    double origin = 0, sung_origin = 0, earliest = given->contour.start_seconds, latest = INFINITY;
    if (given->timing == CQT_TARGET_TIME || (!before && !after)) {
        tempo = 1;
        earliest = -INFINITY;
    } else {
        const size_t anchor = before ? first - 1 : end;
        origin = targets[anchor].start_seconds;
        sung_origin = results[anchor].sung.start_seconds;
        latest = after ? results[end].sung.start_seconds : latest;
        if (before && after && targets[end].start_seconds > origin) {
            tempo = (latest - sung_origin) / (targets[end].start_seconds - origin);
        }
    }
    for (size_t i = first; i < end; i++) {
        cqt_measurement *due = &results[i].sung;
        const double start = sung_origin + tempo * (targets[i].start_seconds - origin);
        const double stop = sung_origin + tempo * (targets[i].end_seconds - origin);
        due->start_seconds = due->held_start_seconds = fmax(earliest, fmin(latest, start));
        due->end_seconds = due->held_end_seconds = fmax(earliest, fmin(latest, stop));
    }
}

static bool check_comparison(const cqt_comparison *given, const cqt_result *results,
                             cqt_error *error) {
    if (!given || (given->target_count && (!given->targets || !results)) ||
        (given->sung.count && !given->sung.notes)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "nothing to compare");
    }
    for (size_t i = 0; i < given->target_count; i++) {
        const cqt_target *target = &given->targets[i];
        if (!(target->hz > 0 && target->end_seconds >= target->start_seconds) ||
            !isfinite(target->hz + target->start_seconds + target->end_seconds) ||
            (i > 0 && target->start_seconds < target[-1].start_seconds)) {
            return cqt_fail(error, CQT_ERROR_ARGUMENT,
                            "target %zu has no pitch, or is out of order in time", i + 1);
        }
    }
    return true;
}

static bool judge_targets(const cqt_comparison *given, size_t *matches, cqt_result *results,
                          cqt_error *error) {
    const size_t count = given->target_count;
    if (given->timing == CQT_TARGET_TIME) {
        match_in_time(given, matches);
    } else if (count && !align_notes(given, matches, error)) {
        return false;
    }
    if (!judge_matches(given, matches, results, error)) {
        return false;
    }
    const double tempo = mean_tempo(given->targets, results, count);
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && results[end].verdict == CQT_MISSED;) {
            end++;
        }
        place_missed(given, first, end, tempo, results);
    }
    return true;
}

bool cqt_compare(const cqt_comparison *comparison, cqt_result *results, cqt_error *error) {
    if (!check_comparison(comparison, results, error)) {
        return false;
    }
    size_t *matches = calloc(comparison->target_count + 1, sizeof *matches);
    cqt_target *targets = calloc(comparison->target_count + 1, sizeof *targets);
    const double lag_seconds =
        comparison->timing == CQT_TARGET_TIME ? find_lag_seconds(comparison) : 0;
    for (size_t i = 0; targets && i < comparison->target_count; i++) {
        targets[i] = comparison->targets[i];
        targets[i].start_seconds += lag_seconds;
        targets[i].end_seconds += lag_seconds;
    }
    cqt_comparison moved = *comparison;
    moved.targets = targets;
    const bool done = matches && targets ? judge_targets(&moved, matches, results, error)
                                         : cqt_out_of_memory(error);
    free(matches);
    free(targets);
    return done;
}

/** Follows the straight lines between the starts of the notes, from one clock to the other. */
static double warp(const cqt_target *targets, const cqt_result *results, size_t count, bool to_sung,
                   double seconds) {
    if (!targets || !results || !count) {
        return seconds;
    }
    size_t below = 0, above = count;
    while (above - below > 1) {
        const size_t middle = (below + above) / 2;
        const double start =
            to_sung ? targets[middle].start_seconds : results[middle].sung.start_seconds;
        *(start <= seconds ? &below : &above) = middle;
    }
    const bool last = above == count;
    const double starts[2] = {targets[below].start_seconds, results[below].sung.start_seconds};
    const double ends[2] = {last ? targets[below].end_seconds : targets[above].start_seconds,
                            last ? results[below].sung.end_seconds
                                 : results[above].sung.start_seconds};
    const size_t from = !to_sung, to = to_sung;
    if (seconds <= starts[from] || seconds >= ends[from]) {
        return seconds +
               (seconds <= starts[from] ? starts[to] - starts[from] : ends[to] - ends[from]);
    }
    return starts[to] +
           (seconds - starts[from]) * (ends[to] - starts[to]) / (ends[from] - starts[from]);
}

double cqt_sung_seconds(const cqt_target *targets, const cqt_result *results, size_t count,
                        double target_seconds) {
    return warp(targets, results, count, true, target_seconds);
}

double cqt_target_seconds(const cqt_target *targets, const cqt_result *results, size_t count,
                          double sung_seconds) {
    return warp(targets, results, count, false, sung_seconds);
}
