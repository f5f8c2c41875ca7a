/** Practice in the window: what its files share. */
#pragma once

#include "app/practice/roles.h"
#include "app/practice/strobe.h"
#include "app/viewer/viewer_internal.h"

#include <time.h>

typedef struct alignment_job alignment_job;

typedef struct {
    track_id track;
    unsigned run;
    time_t began;
    double end_seconds; /**< How far it had been sung when it was last scored. */
    size_t number;      /**< 0 until it has been kept. */
} running_attempt;

typedef struct practice_view {
    practice_session *session;
    file_path next_target; /**< A file that is being opened in order to be sung along with. */
    bool wants_page, was_singing;
    strobe_state strobe;
    cqt_tracker *tracker; /**< Of the microphone whose take has this id. */
    uint64_t tracked_take;

    bool drone[SCENE_NOTES], metronome;
    bool clicks_with_song; /**< The player's metronome part is this feature's. */

    running_attempt attempt;
    alignment_job *alignment;
    scene_interval looped_note, loop; /**< The last that the list chose, and with its lead-in. */
    bool resings; /**< That note is being sung once more, and this is how far. */
    double resung_seconds;
    double shown_sum;
} practice_view;

/* commands.c */
extern const view_command practice_commands[];
enum { PRACTICE_COMMANDS = 19 };

void practice_show_page(viewer *v, const command_args *args);
bool practice_set_part(project *work, const char *part, cqt_error *error);

/* note_loop.c */
bool practice_loops_note(const viewer *v);
void practice_loop_note(viewer *v, const command_args *args);
void practice_sing_note(viewer *v, const command_args *args);
void practice_end_loop(viewer *v, const command_args *args);
void practice_follow_loop(viewer *v);

/* sound.c */
void practice_follow_sound(viewer *v);
bool practice_has_drone(const viewer *v);

/* takes.c: attempts, and one take laid over another. */
void practice_keep_score(viewer *v);
void practice_sing_again(viewer *v, const command_args *args);

/** The track that still has the singing of this attempt, counted from the oldest; or NULL. */
const project_track *practice_attempt_track(const project *work, size_t index);

/** Shows and plays that of attempt `number`, in place of the others. */
void practice_show_attempt(viewer *v, const command_args *args);

void practice_align(viewer *v, const command_args *args);
void practice_switch_take(viewer *v, const command_args *args);
bool practice_has_two_takes(const viewer *v);

/** Returns whether the alignment has ended. */
bool practice_poll_alignment(viewer *v);
void practice_cancel_alignment(practice_view *practice);

/* page.c */
void practice_page(viewer *v, ui_context *ui);
