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

#define WAIT_SECONDS 0.05

struct alignment_job {
    background_job *task;
    take *reference, *other, *aligned;
    track_id reference_track, other_track;
    double offset_seconds;
};

static short_string name_moment(time_t moment) {
    struct tm parts;
    char when[64];
    localtime_r(&moment, &parts);
    strftime(when, sizeof when, "%b %H:%M", &parts);
    return string_of("%d %s", parts.tm_mday, when);
}

/** What makes two scores comparable: the part, how much of it, the speed and the tuning. */
static short_string describe_run(const viewer *v, const cqt_summary *summary) {
    size_t part;
    const song *music = practice_song(v->practice->session, &part);
    const bool names_part = music && music->part_count > 1;
    const double speed = v->state.settings.speed;
    const bool tempered = strcmp(v->state.settings.temperament, "equal") != 0;
    return string_of("%.60s%s%zu note%s%s%s%.60s", names_part ? music->parts[part].name : "",
                     names_part ? ", " : "", summary->notes, summary->notes == 1 ? "" : "s",
                     speed == 1 ? "" : string_of(" at %.0f%%", 100 * speed).text,
                     tempered ? ", " : "",
                     tempered ? path_name(v->state.settings.temperament) : "");
}

static bool is_worth_a_score(const cqt_summary *summary, const assessment *judged) {
    return summary->notes > summary->verdicts[CQT_MISSED] &&
           (summary->notes >= LEAST_SCORED_NOTES || summary->notes == judged->target_count);
}

/** Replaces `old`, which may be NULL. Returns the attempt's number. */
static size_t write_score(viewer *v, const timed_event *old, const cqt_summary *summary,
                          const char *name, track_id track) {
    project *work = v->state.work;
    const event_span kept = event_list_all(project_events(work, ROLE_ATTEMPTS));
    const size_t number = old          ? attempt_of(old).number
                          : kept.count ? attempt_of(&kept.events[kept.count - 1]).number + 1
                                       : 1;
    const timed_event event = attempt_event(
        (practice_attempt){number, summary->share_in_tune, summary->mean_error_cents, name, track});
    cqt_error error;
    if (!old || strcmp(old->text, name) != 0 ||
        fabsf(old->strength - event.strength) + fabsf(old->confidence - event.confidence) > 1e-4F) {
        project_begin_step(work, "Keep the score", true);
        if (!project_replace_event(work, ROLE_ATTEMPTS, old, &event, &error)) {
            notice_failure(&v->state, &error);
        }
    }
    return number;
}

/** The score is kept up to date while the attempt goes on, so that no way of ending loses it. A
 *  later change of part or tuning leaves it alone. The loop of one note is no attempt. */
static void score_singing(viewer *v, const project_track *singer, const assessment *judged) {
    practice_view *practice = v->practice;
    if (singer->id != practice->attempt.track || judged->run != practice->attempt.run) {
        practice->attempt = (running_attempt){singer->id, judged->run, .began = time(NULL)};
    }
    const bool goes_on = judged->run_end_seconds != practice->attempt.end_seconds;
    practice->attempt.end_seconds = judged->run_end_seconds;
    if (!goes_on || practice_loops_note(v) || !is_worth_a_score(&judged->run_summary, judged)) {
        return;
    }
    const event_span kept = event_list_all(project_events(v->state.work, ROLE_ATTEMPTS));
    const timed_event *last = kept.count ? &kept.events[kept.count - 1] : NULL;
    const short_string name =
        string_of("%s" ATTEMPT_SEPARATOR "%s", name_moment(practice->attempt.began).text,
                  describe_run(v, &judged->run_summary).text);
    practice->attempt.number =
        write_score(v, last && attempt_of(last).number == practice->attempt.number ? last : NULL,
                    &judged->run_summary, name.text, singer->id);
}

/** It is known again by its name and its date. */
static void score_recording(viewer *v, const project_track *singer, const assessment *judged) {
    const time_t made = (time_t)(singer->sound->identity.stamp.modified_ns / 1000000000);
    const short_string name =
        string_of("%s" ATTEMPT_SEPARATOR "%.200s", name_moment(made).text, singer->name.text);
    const event_span kept = event_list_all(project_events(v->state.work, ROLE_ATTEMPTS));
    const timed_event *old = NULL;
    for (size_t i = 0; i < kept.count; i++) {
        old = strcmp(kept.events[i].text, name.text) == 0 ? &kept.events[i] : old;
    }
    write_score(v, old, &judged->summary, name.text, 0);
}

/** A recording that was made elsewhere is scored only in a project that has a name. */
void practice_keep_score(viewer *v) {
    practice_session *session = v->practice->session;
    const project_track *singer = roles_singer(v->state.work);
    const assessment *judged = practice_assessment(session);
    if (!singer || judged->take != take_id(singer->sound->audio)) {
        return;
    }
    if (singer->id == v->sources.sung_track) {
        score_singing(v, singer, judged);
    } else if (track_has_role(singer, ROLE_FILE) && judged->target_count &&
               store_path(v->session.store) && !practice_is_busy(session) &&
               is_worth_a_score(&judged->summary, judged)) {
        score_recording(v, singer, judged);
    }
}

static bool put_aside(project *work, project_track track, cqt_error *error) {
    track.hidden = track.muted = true;
    return project_change_track(work, track, error);
}

/** A performance in its own time is nothing to sing along with, so the target takes its place. */
static bool bring_target_forward(viewer *v, cqt_error *error) {
    project *work = v->state.work;
    const project_track *singer = roles_singer(work);
    if (!singer || !roles_target(work) || track_has_role(singer, ROLE_SINGING) ||
        !assessment_is_out_of_step(practice_assessment(v->practice->session))) {
        return true;
    }
    project_track target = *roles_target(work);
    target.hidden = target.muted = false;
    return put_aside(work, *singer, error) && project_change_track(work, target, error);
}

void practice_sing_again(viewer *v, const command_args *args) {
    view_state *state = &v->state;
    if (v->sources.dub) {
        session_sing_along(v, args);
    }
    cqt_error error;
    bool fine = bring_target_forward(v, &error);
    for (size_t i = 0; fine && i < state->work->track_count; i++) {
        const project_track *track = &state->work->tracks[i];
        fine = !track_has_role(track, ROLE_SINGING) || (track->hidden && track->muted) ||
               put_aside(state->work, *track, &error);
    }
    if (!fine) {
        notice_failure(state, &error);
        return;
    }
    if (project_events(state->work, ROLE_TARGET_NOTES)) {
        view_set(state, SETTING_NOTES, "no"); /* The roll would cover them. */
    }
    const view_effects unlooped = practice_loops_note(v) ? playback_deselect(state) : 0;
    viewer_drive_player(v, unlooped | playback_review(state, false) | playback_pause(state) |
                               playback_seek(state, state->selection.start_seconds));
    practice_follow_sound(v); /* For the count-in, which a loop goes without. */
    session_sing_along(v, args);
    if (v->sources.dub) { /* What was sung before now belongs to the old place. */
        overdub_arm(v->sources.dub, true);
    }
}

const project_track *practice_attempt_track(const project *work, size_t index) {
    const event_span kept = event_list_all(project_events(work, ROLE_ATTEMPTS));
    if (index >= kept.count) {
        return NULL;
    }
    const track_id id = attempt_of(&kept.events[index]).track;
    const project_track *track = project_find(work, id);
    const bool sung_over =
        index + 1 < kept.count && attempt_of(&kept.events[index + 1]).track == id;
    return track && track_has_role(track, ROLE_SINGING) && !sung_over ? track : NULL;
}

void practice_show_attempt(viewer *v, const command_args *args) {
    view_state *state = &v->state;
    const project_track *wanted = practice_attempt_track(state->work, (size_t)args->number);
    if (!wanted) {
        view_say(state, "Only the score of that attempt is kept");
        return;
    }
    const track_id id = wanted->id;
    if (v->sources.dub) {
        session_sing_along(v, args);
    }
    cqt_error error;
    bool fine = true;
    for (size_t i = 0; fine && i < state->work->track_count; i++) {
        project_track track = state->work->tracks[i];
        if (track_has_role(&track, ROLE_SINGING)) {
            track.hidden = track.muted = track.id != id;
            fine = project_change_track(state->work, track, &error);
        }
    }
    /* A recording that was added later would be judged in its place. */
    for (const project_track *other;
         fine && (other = roles_singer(state->work)) && other->id != id;) {
        fine = put_aside(state->work, *other, &error);
    }
    if (fine) {
        view_say(state, "Showing that attempt");
    } else {
        notice_failure(state, &error);
    }
}

/** What the singer is laid over: the first other recording that is shown, or else the target. */
static const project_track *first_take(const project *work) {
    const project_track *track, *target = roles_target(work);
    for (size_t i = 0; (track = project_audio(work, i)); i++) {
        if (track->sound->audio && !track->hidden && !roles_is_song(track) &&
            track != roles_singer(work)) {
            return track;
        }
    }
    return target && target->sound->audio && !roles_is_song(target) ? target : NULL;
}

bool practice_has_two_takes(const viewer *v) {
    return roles_singer(v->state.work) && first_take(v->state.work) && !v->sources.dub &&
           v->state.facts.kind == SOURCE_FILE;
}

void practice_switch_take(viewer *v, const command_args *args) {
    (void)args;
    project_track first = *first_take(v->state.work), second = *roles_singer(v->state.work);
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
    while (take_wait(alignment->reference, INT64_MAX, WAIT_SECONDS).growing ||
           take_wait(alignment->other, INT64_MAX, WAIT_SECONDS).growing) {
        if (!job_report(self, 0, error)) {
            return false;
        }
    }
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
    practice_cancel_alignment(v->practice);
    const project_track *first = first_take(v->state.work), *second = roles_singer(v->state.work);
    cqt_error error;
    alignment_job *alignment = v->practice->alignment = calloc(1, sizeof *alignment);
    if (alignment) {
        *alignment = (alignment_job){.reference = take_retain(first->sound->audio),
                                     .other = take_retain(second->sound->audio),
                                     .reference_track = first->id,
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
    const project_track *reference = project_find(work, alignment->reference_track);
    if (!added || !reference || !reference->hidden) {
        return added;
    }
    project_track shown = *reference;
    shown.hidden = false;
    return project_change_track(work, shown, error);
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
        view_say(&v->state, "Aligned. The key 2 switches which take is heard");
    }
    practice_cancel_alignment(v->practice);
    return true;
}
