/** Where playback is to go, and where it has been heard to be. No threads and no devices. */
#pragma once

#include "app/sound/device/callback_queue.h"
#include "app/sound/playback/player.h"

/** What is played. A pass is one run of it with no jump; a revision changes it on the way. */
typedef struct play_course {
    uint64_t pass, revision;
    take *audio; /**< The functions on positions need one. */
    play_range range;
    double from_seconds;
    hearing how;
    player_part parts[PLAYER_PARTS];
    bool take_muted;
    play_count_in count_in;
    bool continues; /**< It takes over from sound that is playing, so it does not fade in. */
    bool draft;     /**< As in a retiming. */
} play_course;

/** Adds a holder to the take and to each list, or takes one away. */
void course_retain(const play_course *course);
void course_release(const play_course *course);

/** How long the count-in is heard for. */
double course_count_in_seconds(const play_course *course);

/** The range, cut short where a finished take ends. It is never empty. */
sample_range course_samples(const play_course *course);

/** A position on the range: past its end a loop comes round, and anything else stays there. */
double course_fold(const play_course *course, double seconds);

bool course_is_over(const play_course *course, double seconds);

enum { MARK_HISTORY = 1024 };

/** The newest marks, in order. Start from all zeros. */
typedef struct {
    play_mark marks[MARK_HISTORY];
    size_t added;
} mark_history;

/** A mark's duration may be INFINITY, for a playhead that moves by the clock. */
void history_add(mark_history *history, play_mark mark);

/** Stops such a playhead. */
void history_cut(mark_history *history, double clock);

/** The mark most recently begun by `clock`, or NULL. INFINITY gives the newest. */
const play_mark *history_find(const mark_history *history, double clock);

/** The position at `clock`, or at the mark's end if that is sooner. */
double mark_position(const play_mark *mark, double clock);
