/* Attempts with their scores, and one take laid over another. */
#include "app/practice/warp.h"
#include "app/viewer/notice.h"
#include "app/viewer/playback.h"
#include "app/viewer/practice/practice_view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LEAST_SCORED_NOTES = 3 };

struct alignment_job {
    background_job *task;
    take *reference, *other, *aligned;
    track_id other_track;
    double offset_seconds;
};

static short_string name_attempt(const project_track *singer, bool sung_now) {
    struct tm now;
    char when[64];
    localtime_r(&(time_t){time(NULL)}, &now);
    strftime(when, sizeof when, "%b %H:%M", &now);
    return sung_now ? string_of("%d %s", now.tm_mday, when) : singer->name;
}

/** The score is kept up to date while the attempt goes on, so that no way of ending loses it. A
 *  recording that was made elsewhere is scored too, but only in a project that has a name. */
void practice_keep_score(viewer *v) {
    practice_view *practice = v->practice;
    project *work = v->state.work;
    const project_track *singer = roles_singer(work);
    const assessment *judged = practice_assessment(practice->session);
    const bool sung_now = singer && singer->id == v->sources.sung_track;
    const cqt_summary *summary = sung_now ? &judged->run_summary : &judged->summary;
    const bool recorded = singer && track_has_role(singer, ROLE_FILE) && judged->target_count &&
                          store_path(v->session.store) && !practice_is_busy(practice->session);
    if (!(sung_now || recorded) || judged->take != take_id(singer->sound->audio) ||
        summary->notes == summary->verdicts[CQT_MISSED] ||
        (summary->notes < LEAST_SCORED_NOTES && summary->notes != judged->target_count)) {
        return;
    }
    if (singer->id != practice->attempt.track || judged->run != practice->attempt.run) {
        practice->attempt.track = singer->id;
        practice->attempt.run = judged->run;
        practice->attempt.number = 0;
        practice->attempt.name = name_attempt(singer, sung_now);
    }
    const event_span kept = event_list_all(project_events(work, ROLE_ATTEMPTS));
    const timed_event *old = NULL;
    for (const timed_event *event = kept.events; event < kept.events + kept.count; event++) {
        const bool same = sung_now ? attempt_of(event).number == practice->attempt.number
                                   : strcmp(event->text, singer->name.text) == 0;
        old = same ? event : old;
    }
    practice->attempt.number = old          ? attempt_of(old).number
                               : kept.count ? attempt_of(&kept.events[kept.count - 1]).number + 1
                                            : 1;
    const timed_event event =
        attempt_event((practice_attempt){practice->attempt.number, summary->share_in_tune,
                                         summary->mean_error_cents, practice->attempt.name.text});
    cqt_error error;
    if (!old ||
        fabsf(old->strength - event.strength) + fabsf(old->confidence - event.confidence) > 1e-4F) {
        project_begin_step(work, "Keep the score", true);
        if (!project_replace_event(work, ROLE_ATTEMPTS, old, &event, &error)) {
            notice_failure(&v->state, &error);
        }
    }
}

static bool put_aside(project *work, project_track track, cqt_error *error) {
    track.hidden = track.muted = true;
    return project_change_track(work, track, error);
}

void practice_sing_again(viewer *v, const command_args *args) {
    view_state *state = &v->state;
    if (v->sources.dub) {
        session_sing_along(v, args);
    }
    cqt_error error;
    for (size_t i = 0; i < state->work->track_count; i++) {
        const project_track *track = &state->work->tracks[i];
        if (track_has_role(track, ROLE_SINGING) && !(track->hidden && track->muted) &&
            !put_aside(state->work, *track, &error)) {
            notice_failure(state, &error);
        }
    }
    viewer_drive_player(v, playback_review(state, false) | playback_pause(state) |
                               playback_seek(state, state->selection.start_seconds));
    session_sing_along(v, args);
}

/** The newest take that is shown over the main one. */
static const project_track *second_take(const viewer *v) {
    const project_track *singer = roles_singer(v->state.work);
    return singer != project_audio(v->state.work, 0) ? singer : NULL;
}

bool practice_has_two_takes(const viewer *v) {
    return second_take(v) && sources_main(v->state.work) && !v->sources.dub &&
           v->state.facts.kind == SOURCE_FILE;
}

void practice_switch_take(viewer *v, const command_args *args) {
    (void)args;
    if (!practice_has_two_takes(v)) {
        view_say(&v->state, "Add a track to compare first");
        return;
    }
    project_track first = *project_audio(v->state.work, 0), second = *second_take(v);
    first.muted = second.muted;
    second.muted = !second.muted;
    cqt_error error;
    if (project_change_track(v->state.work, first, &error) &&
        project_change_track(v->state.work, second, &error)) {
        view_say(&v->state, "Hearing %s", (first.muted ? second : first).name.text);
    } else {
        notice_failure(&v->state, &error);
    }
}

static bool report(void *task, double fraction, cqt_error *error) {
    return job_report(task, fraction, error);
}

static bool align(background_job *self, void *context, cqt_error *error) {
    alignment_job *alignment = context;
    alignment->aligned =
        take_align((take_channel){.audio = alignment->reference},
                   (take_channel){.audio = alignment->other}, (progress_hook){report, self}, error);
    return alignment->aligned != NULL;
}

void practice_cancel_alignment(practice_view *practice) {
    alignment_job *alignment = practice->alignment;
    if (alignment) {
        job_destroy(alignment->task);
        take_destroy(alignment->reference);
        take_destroy(alignment->other);
        take_destroy(alignment->aligned);
        free(alignment);
        practice->alignment = NULL;
    }
}

void practice_align(viewer *v, const command_args *args) {
    (void)args;
    if (!practice_has_two_takes(v) || timeline_progress(v->state.work) < 1) {
        view_say(&v->state, practice_has_two_takes(v) ? "The takes are still loading"
                                                      : "Add a track to compare first");
        return;
    }
    practice_cancel_alignment(v->practice);
    const project_track *first = project_audio(v->state.work, 0), *second = second_take(v);
    cqt_error error;
    alignment_job *alignment = v->practice->alignment = calloc(1, sizeof *alignment);
    if (alignment) {
        *alignment = (alignment_job){.reference = take_retain(first->sound->audio),
                                     .other = take_retain(second->sound->audio),
                                     .other_track = second->id,
                                     .offset_seconds = first->offset_seconds};
    }
    if (alignment ? (alignment->task = job_start(align, alignment, &error)) != NULL
                  : cqt_out_of_memory(&error)) {
        view_say(&v->state, "Aligning %s…", second->name.text);
    } else {
        practice_cancel_alignment(v->practice);
        notice_failure(&v->state, &error);
    }
}

static bool add_aligned(project *work, const alignment_job *alignment, project_track other,
                        cqt_error *error) {
    track_audio *sound = track_audio_of_take(alignment->aligned, error);
    project_track track =
        track_of_audio(ROLE_ALIGNED, string_of("%.200s, aligned", other.name.text).text, sound);
    track.offset_seconds = alignment->offset_seconds;
    track.muted = other.muted;
    project_begin_step(work, "Align the takes", false);
    const bool added =
        sound && project_add_track(work, track, error) && put_aside(work, other, error);
    track_audio_destroy(sound);
    return added;
}

bool practice_poll_alignment(viewer *v) {
    const alignment_job *alignment = v->practice->alignment;
    if (!alignment || !job_is_done(alignment->task)) {
        return false;
    }
    const project_track *other = project_find(v->state.work, alignment->other_track);
    cqt_error error;
    if (!job_check(alignment->task, &error) ||
        (other && !add_aligned(v->state.work, alignment, *other, &error))) {
        notice_failure(&v->state, &error);
    } else if (other) {
        view_say(&v->state, "Aligned. Shift+A switches which take is heard");
    }
    practice_cancel_alignment(v->practice);
    return true;
}
