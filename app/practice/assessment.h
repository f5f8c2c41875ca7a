/** The judgement of one performance, ready to be drawn and listed. */
#pragma once

#include "app/practice/performance.h"
#include "render/practice_scene.h"

typedef struct {
    const cqt_temperament *temperament;
    double a4_hz, tolerance_cents;
    const cqt_target *targets;
    size_t target_count;
    cqt_timing timing;
    int octave; /**< How far above the targets to draw them, until the singer shows otherwise. */
} assessment_rules;

/** All zeros is empty. */
typedef struct {
    scene_bar *bars;
    size_t bar_count;
    /** One of each for every note of the rules. */
    scene_target *targets;
    cqt_target *written;
    cqt_result *answers;
    size_t target_count;
    double longest_target_seconds;
    double late_seconds;    /**< How far a singer trails the targets on average; 0 if hardly. */
    int octave;             /**< How many octaves above those written the targets are drawn. */
    double low_hz, high_hz; /**< Of the targets and their answers, or else of the bars; or 0. */

    cqt_result *ranked;      /**< The notes that count, worst first. */
    cqt_summary summary;     /**< Of those. */
    cqt_summary run_summary; /**< Of those in the latest unbroken run of singing. */
    unsigned run;            /**< Differs for each such run. */
    double run_end_seconds;
    uint64_t take; /**< The take_id of what was judged, for the maker to set. */
    bool has_selection;
    scene_bar selection;
    cqt_summary passage; /**< Of the selected notes if they make a tune, else with no notes. */
} assessment;

/** Under CQT_TARGET_TIME, only the targets between these times count: those that were reached. */
typedef struct {
    double start_seconds, end_seconds;
    double run_start_seconds, run_end_seconds; /**< The latest unbroken run of singing. */
    unsigned run;
} reached_time;

/** Release `out` with assessment_release, whether or not this fails. */
bool assessment_make(const performance *sung, const assessment_rules *rules, reached_time reached,
                     assessment *out, cqt_error *error);
void assessment_release(assessment *judged);

/** Measures a stretch as one note, against the target at its middle if there is one. One that
 *  holds notes of several pitches is summed up as a passage instead. */
bool assessment_select(assessment *judged, const performance *sung, const assessment_rules *rules,
                       double start_seconds, double end_seconds, cqt_error *error);

/** What is sung to one of the ranked notes, or "". */
const char *assessment_syllable(const assessment *judged, const cqt_result *result);

/** Whether it is a performance of the targets at a tempo or from a start of its own. */
bool assessment_is_out_of_step(const assessment *judged);

/** The target to aim at: the one that sounds at this time, or is about to. Of a chord, the note
 *  nearest to `sung_hz`, which may be 0. NULL in a rest. */
const cqt_target *assessment_target_at(const assessment *judged, double seconds, double sung_hz);
