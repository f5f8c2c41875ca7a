#include "app/practice/roles.h"

#include <limits.h>
#include <math.h>

enum { LARGEST_ERROR_CENTS = 600 };

bool roles_is_song(const project_track *track) {
    return track && track->sound && track->sound->load && loader_is_song(track->sound->load);
}

const project_track *roles_target(const project *work) {
    for (size_t i = work->track_count; i-- > 0;) {
        if (work->tracks[i].sound && track_has_role(&work->tracks[i], ROLE_TARGET)) {
            return &work->tracks[i];
        }
    }
    return roles_is_song(project_audio(work, 0)) ? project_audio(work, 0) : NULL;
}

static bool has_picked_notes(const project *work) {
    return event_list_all(project_events(work, ROLE_TARGET_NOTES)).count > 0;
}

const project_track *roles_singer(const project *work) {
    const project_track *reference = has_picked_notes(work) ? project_audio(work, 0) : NULL;
    for (size_t i = work->track_count; i-- > 0;) {
        const project_track *track = &work->tracks[i];
        if (track->sound && track->sound->audio && !track->hidden && track != reference &&
            !track_has_role(track, ROLE_TARGET) && !roles_is_song(track)) {
            return track;
        }
    }
    return NULL;
}

bool roles_have_target(const project *work) {
    return roles_target(work) || has_picked_notes(work);
}

bool roles_is_one_voice(const project *work, track_id id) {
    const project_track *track = project_find(work, id);
    return !roles_is_song(track) && !(has_picked_notes(work) && track == project_audio(work, 0));
}

practice_setup roles_setup(const project *work, const user_settings *settings, double a4_hz) {
    practice_setup setup = {settings, a4_hz, .picked = project_events(work, ROLE_TARGET_NOTES),
                            .timing = CQT_TARGET_TIME};
    const project_track *target = roles_target(work), *singer = roles_singer(work);
    if (target && target->sound->audio) {
        const event_span part = event_list_all(project_events(work, ROLE_TARGET_PART));
        setup.target_path = target->sound->path.text;
        setup.recording = roles_is_song(target) ? NULL : target->sound->audio;
        setup.part = part.count ? part.events->text : NULL;
        setup.target_offset_seconds = target->offset_seconds;
    }
    if (singer && (settings->bars || roles_have_target(work))) {
        setup.singer.audio.audio = singer->sound->audio;
        setup.singer.offset_seconds = singer->offset_seconds;
        if (singer == project_audio(work, 0) && take_format(singer->sound->audio).channels > 1) {
            setup.singer.audio.channel = settings->channel;
        }
        setup.sung_along = track_has_role(singer, ROLE_SINGING);
        setup.timing =
            setup.sung_along || track_has_role(singer, ROLE_LIVE) ? CQT_TARGET_TIME : CQT_OWN_TIME;
    }
    return setup;
}

timed_event attempt_event(practice_attempt attempt) {
    return (timed_event){(double)attempt.number, (double)attempt.number + attempt.track,
                         .strength = (float)attempt.share_in_tune,
                         .confidence =
                             (float)(1 - round(attempt.mean_error_cents) / LARGEST_ERROR_CENTS),
                         .text = attempt.name};
}

practice_attempt attempt_of(const timed_event *event) {
    return (practice_attempt){(size_t)event->start_seconds, event->strength,
                              (1 - event->confidence) * LARGEST_ERROR_CENTS, event->text,
                              (track_id)fmin(event->end_seconds - event->start_seconds, INT_MAX)};
}
