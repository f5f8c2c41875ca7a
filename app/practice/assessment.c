#include "app/practice/assessment.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_OCTAVES = 4 };

#define TUNE_OCTAVES (0.75 / 12) /* Notes that lie closer are one pitch. */
#define IN_STEP_SECONDS 0.3
#define CHORD_SECONDS 0.03
#define BEHIND_SECONDS 0.15 /* The tuner stays this long with a note that is still being sung. */
#define AHEAD_SECONDS 0.25  /* The tuner turns to a target this long before it starts. */

static double badness(const cqt_result *result) {
    return result->verdict == CQT_MISSED ? CQT_WRONG_CENTS : round(fabs(result->cents));
}

static int compare_badness(const void *a, const void *b) {
    const cqt_result *left = a, *right = b;
    const double order = badness(left) != badness(right)
                             ? badness(right) - badness(left)
                             : left->sung.start_seconds - right->sung.start_seconds;
    return (order > 0) - (order < 0);
}

static int compare_starts(const void *a, const void *b) {
    const double left = ((const scene_bar *)a)->result.sung.start_seconds;
    const double right = ((const scene_bar *)b)->result.sung.start_seconds;
    return (left > right) - (left < right);
}

/** How many octaves above the target most notes were sung. */
static int usual_octave(const assessment *judged, int assumed) {
    size_t votes[2 * MOST_OCTAVES + 1] = {0};
    int best = assumed;
    for (size_t i = 0; i < judged->target_count; i++) {
        const cqt_result *answer = &judged->answers[i];
        const int octave = (int)lround(log2(answer->target_hz / judged->written[i].hz));
        if (answer->verdict != CQT_MISSED && abs(octave) <= MOST_OCTAVES &&
            ++votes[MOST_OCTAVES + octave] > votes[MOST_OCTAVES + best]) {
            best = octave;
        }
    }
    return best;
}

static void add_extra_bars(assessment *judged, const performance *sung,
                           const assessment_rules *rules) {
    const size_t answered = judged->bar_count;
    qsort(judged->bars, answered, sizeof *judged->bars, compare_starts);
    for (size_t i = 0, bar = 0; i < sung->notes.count; i++) {
        const cqt_measurement *note = &sung->notes.notes[i];
        const double middle = (note->start_seconds + note->end_seconds) / 2;
        while (bar < answered && judged->bars[bar].result.sung.end_seconds < middle) {
            bar++;
        }
        if (bar == answered || judged->bars[bar].result.sung.start_seconds > middle) {
            judged->bars[judged->bar_count++] = (scene_bar){
                cqt_judge(*note, rules->temperament, rules->a4_hz, rules->tolerance_cents),
                rules->target_count > 0};
        }
    }
    qsort(judged->bars, judged->bar_count, sizeof *judged->bars, compare_starts);
}

/** One voice can sing only one note of a chord: whether another than this one was sung, or is to
 *  stand for the chord if none was. */
static bool is_spare(const assessment *judged, size_t index) {
    const cqt_target *written = judged->written;
    if (index + 1 < judged->target_count &&
        written[index + 1].start_seconds - written[index].start_seconds < CHORD_SECONDS) {
        return true;
    }
    for (size_t i = index;
         i-- > 0 && written[index].start_seconds - written[i].start_seconds < CHORD_SECONDS;) {
        if (judged->answers[i].verdict != CQT_MISSED) {
            return true;
        }
    }
    return false;
}

/** Returns how many targets count, which it has put in `ranked`. */
static size_t place_targets(assessment *judged, cqt_timing timing, reached_time reached) {
    const double octave_ratio = exp2(judged->octave);
    size_t counted = 0;
    for (size_t i = 0; i < judged->target_count; i++) {
        const cqt_result *answer = &judged->answers[i];
        cqt_target note = judged->written[i];
        const bool missed = answer->verdict == CQT_MISSED;
        const bool passed = timing == CQT_OWN_TIME ||
                            (note.start_seconds >= reached.start_seconds - AHEAD_SECONDS &&
                             note.end_seconds <= reached.end_seconds);
        const bool counts = !missed || (passed && !is_spare(judged, i));
        if (timing == CQT_OWN_TIME) {
            note.start_seconds = answer->sung.start_seconds;
            note.end_seconds = answer->sung.end_seconds;
        }
        note.hz *= octave_ratio;
        judged->targets[i] = (scene_target){note, missed && counts, answer->sung.hz, NULL};
        judged->longest_target_seconds =
            fmax(judged->longest_target_seconds, note.end_seconds - note.start_seconds);
        if (counts) {
            judged->ranked[counted++] = *answer;
        }
        if (!missed) {
            judged->bars[judged->bar_count++] = (scene_bar){*answer, false};
        }
    }
    return counted;
}

static void widen_range(assessment *judged, double hz) {
    judged->low_hz = judged->high_hz > 0 ? fmin(judged->low_hz, hz) : hz;
    judged->high_hz = fmax(judged->high_hz, hz);
}

/** A note that was sung in another octave than the rest does not widen it. */
static void find_range(assessment *judged) {
    for (size_t i = 0; i < judged->target_count; i++) {
        const scene_target *target = &judged->targets[i];
        widen_range(judged, target->note.hz);
        if (target->sung_hz > 0 && fabs(log2(target->sung_hz / target->note.hz)) <= 0.5) {
            widen_range(judged, target->sung_hz);
        }
    }
    for (size_t i = 0; !judged->target_count && i < judged->bar_count; i++) {
        widen_range(judged, judged->bars[i].result.sung.hz);
    }
}

static double mean_lateness(const assessment *judged) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < judged->target_count; i++) {
        const cqt_result *answer = &judged->answers[i];
        if (answer->verdict != CQT_MISSED && answer->verdict != CQT_WRONG) {
            sum += answer->sung.start_seconds - judged->written[i].start_seconds;
            count++;
        }
    }
    return count > 1 && fabs(sum) > IN_STEP_SECONDS * count ? sum / count : 0;
}

bool assessment_make(const performance *sung, const assessment_rules *rules, reached_time reached,
                     assessment *out, cqt_error *error) {
    const size_t targets = rules->target_count, most = targets + sung->notes.count + 1;
    *out = (assessment){.bars = calloc(most, sizeof *out->bars),
                        .targets = calloc(targets + 1, sizeof *out->targets),
                        .written = calloc(targets + 1, sizeof *out->written),
                        .answers = calloc(targets + 1, sizeof *out->answers),
                        .ranked = calloc(most, sizeof *out->ranked)};
    if (!out->bars || !out->targets || !out->written || !out->answers || !out->ranked) {
        return cqt_out_of_memory(error);
    }
    const cqt_comparison comparison = {sung->contour, sung->notes,   rules->targets,
                                       targets,       rules->timing, rules->tolerance_cents};
    if (!cqt_compare(&comparison, out->answers, error)) {
        return false;
    }
    for (; out->target_count < targets; out->target_count++) {
        out->written[out->target_count] = rules->targets[out->target_count];
    }
    out->octave = usual_octave(out, rules->octave);
    size_t counted = place_targets(out, rules->timing, reached);
    add_extra_bars(out, sung, rules);
    find_range(out);
    out->late_seconds = rules->timing == CQT_TARGET_TIME ? mean_lateness(out) : 0;
    for (; !targets && counted < out->bar_count; counted++) {
        out->ranked[counted] = out->bars[counted].result;
    }
    out->summary = cqt_summarize(out->ranked, counted, targets > 0);
    size_t first = 0, end = counted;
    while (first < end &&
           out->ranked[first].sung.start_seconds < reached.run_start_seconds - AHEAD_SECONDS) {
        first++;
    }
    while (first < end && out->ranked[end - 1].sung.start_seconds > reached.run_end_seconds) {
        end--;
    }
    out->run_summary = cqt_summarize(out->ranked + first, end - first, targets > 0);
    out->run = reached.run;
    out->run_end_seconds = reached.run_end_seconds;
    qsort(out->ranked, counted, sizeof *out->ranked, compare_badness);
    return true;
}

void assessment_release(assessment *judged) {
    free(judged->bars);
    free(judged->targets);
    free(judged->written);
    free(judged->answers);
    free(judged->ranked);
    *judged = (assessment){0};
}

static int compare_result_starts(const void *a, const void *b) {
    const double left = ((const cqt_result *)a)->sung.start_seconds;
    const double right = ((const cqt_result *)b)->sung.start_seconds;
    return (left > right) - (left < right);
}

static bool sum_up_passage(assessment *judged, double start_seconds, double end_seconds,
                           cqt_error *error) {
    cqt_result *within = calloc(judged->summary.notes + 1, sizeof *within);
    if (!within) {
        return cqt_out_of_memory(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < judged->summary.notes; i++) {
        const cqt_measurement *note = &judged->ranked[i].sung;
        const double middle = (note->start_seconds + note->end_seconds) / 2;
        if (middle > start_seconds && middle < end_seconds) {
            within[count++] = judged->ranked[i];
        }
    }
    qsort(within, count, sizeof *within, compare_result_starts);
    const cqt_summary passage = cqt_summarize(within, count, judged->target_count > 0);
    free(within);
    judged->passage =
        passage.highest_hz > passage.lowest_hz * exp2(TUNE_OCTAVES) ? passage : (cqt_summary){0};
    return true;
}

bool assessment_select(assessment *judged, const performance *sung, const assessment_rules *rules,
                       double start_seconds, double end_seconds, cqt_error *error) {
    for (size_t i = 0; i < judged->summary.notes; i++) {
        const cqt_result *listed = &judged->ranked[i];
        if (listed->sung.start_seconds == start_seconds &&
            listed->sung.end_seconds == end_seconds) {
            judged->has_selection = listed->verdict != CQT_MISSED;
            judged->selection = (scene_bar){*listed, false};
            return true;
        }
    }
    cqt_measurement note = {0};
    if (!sum_up_passage(judged, start_seconds, end_seconds, error)) {
        return false;
    }
    if (end_seconds > start_seconds && sung->contour.count && !judged->passage.notes &&
        !cqt_measure_span(sung->contour, start_seconds, end_seconds, &note, error)) {
        return false;
    }
    judged->has_selection = note.hz > 0;
    cqt_result result = cqt_judge(note, rules->temperament, rules->a4_hz, rules->tolerance_cents);
    const cqt_target *target = assessment_target_at(
        judged, (note.held_start_seconds + note.held_end_seconds) / 2, note.hz);
    if (target && judged->has_selection) {
        result.note = target->note;
        result.cents = cqt_folded_cents(note.hz, target->hz);
        result.target_hz = note.hz * exp2(-result.cents / 1200);
        result.verdict = cqt_verdict_of(result.cents, rules->tolerance_cents);
    }
    judged->selection = (scene_bar){result, false};
    return true;
}

const char *assessment_syllable(const assessment *judged, const cqt_result *result) {
    for (size_t i = 0; i < judged->target_count; i++) {
        const cqt_result *answer = &judged->answers[i];
        if (answer->note == result->note && judged->targets[i].syllable &&
            answer->sung.start_seconds == result->sung.start_seconds) {
            return judged->targets[i].syllable;
        }
    }
    return "";
}

bool assessment_is_out_of_step(const assessment *judged) {
    size_t answered = 0, apart = 0;
    for (size_t i = 0; i < judged->target_count; i++) {
        const cqt_result *answer = &judged->answers[i];
        if (answer->verdict != CQT_MISSED && answer->verdict != CQT_WRONG) {
            answered++;
            apart += fabs(answer->sung.start_seconds - judged->written[i].start_seconds) >
                     IN_STEP_SECONDS;
        }
    }
    return 2 * answered > judged->bar_count && 2 * apart > answered;
}

const cqt_target *assessment_target_at(const assessment *judged, double seconds, double sung_hz) {
    size_t low = 0, end = judged->target_count;
    while (low < end) {
        const size_t middle = (low + end) / 2;
        if (judged->targets[middle].note.start_seconds <= seconds) {
            low = middle + 1;
        } else {
            end = middle;
        }
    }
    const cqt_target *best = NULL;
    for (size_t i = end; i-- > 0;) {
        const cqt_target *note = &judged->targets[i].note;
        if (note->start_seconds < seconds - judged->longest_target_seconds - BEHIND_SECONDS) {
            break;
        }
        const bool held_on =
            sung_hz > 0 && fabs(cqt_folded_cents(sung_hz, note->hz)) < CQT_WRONG_CENTS / 2.0;
        if (note->end_seconds + (held_on ? BEHIND_SECONDS : 0) > seconds &&
            (!best || (sung_hz > 0 && fabs(cqt_folded_cents(sung_hz, note->hz)) <
                                          fabs(cqt_folded_cents(sung_hz, best->hz))))) {
            best = note;
        }
    }
    const bool next_is_near = end < judged->target_count &&
                              judged->targets[end].note.start_seconds < seconds + AHEAD_SECONDS;
    return !best && next_is_near ? &judged->targets[end].note : best;
}
