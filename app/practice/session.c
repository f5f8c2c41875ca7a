#include "app/practice/session.h"

#include "app/formats/scala.h"
#include "app/practice/target.h"
#include "app/practice/words.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WAIT_SECONDS 0.05

/** What the rules were made from, besides the temperament and the target. */
typedef struct {
    double a4_hz, tolerance_cents, shift_semitones, offset_seconds;
    cqt_timing timing;
    bool shifts_sound;
} rule_values;

struct practice_session {
    listener *singer, *melody; /* The second finds the notes of a recording that is the target. */
    assessment *judged;
    bool rules_are_stale, measuring;
    double speed;
    rule_values values;

    char temperament_name[SETTING_TEXT_BYTES];
    int tonic;
    cqt_temperament *temperament;

    char *target_path, *part_name;
    target_file target;
    uint64_t recording_id;
    take *recording; /* Until its melody is known. */
    unsigned revision;
    event_list *picked;
    target_sound sound;
    target_words words;
};

practice_session *practice_create(void (*wake)(void *context), void *context, cqt_error *error) {
    practice_session *session = calloc(1, sizeof *session);
    if (!session) {
        cqt_out_of_memory(error);
        return NULL;
    }
    session->singer = listener_create(wake, context, error);
    session->melody = listener_create(wake, context, error);
    if (!session->singer || !session->melody) {
        practice_destroy(session);
        return NULL;
    }
    session->judged = listener_read(session->singer);
    return session;
}

static void release_sound(target_sound *sound) {
    event_list_destroy(sound->own);
    event_list_destroy(sound->others);
    event_list_destroy(sound->beats);
    *sound = (target_sound){0};
}

void practice_destroy(practice_session *session) {
    if (!session) {
        return;
    }
    listener_destroy(session->singer);
    listener_destroy(session->melody);
    take_destroy(session->recording);
    cqt_temperament_destroy(session->temperament);
    g_free(session->target_path);
    g_free(session->part_name);
    target_release(&session->target);
    event_list_destroy(session->picked);
    release_sound(&session->sound);
    words_release(&session->words);
    free(session);
}

static bool follow_temperament(practice_session *session, const user_settings *settings,
                               cqt_error *error) {
    if (settings->tonic == session->tonic &&
        strcmp(settings->temperament, session->temperament_name) == 0) {
        return true;
    }
    memcpy(session->temperament_name, settings->temperament, sizeof session->temperament_name);
    session->tonic = settings->tonic;
    cqt_temperament_destroy(session->temperament);
    session->temperament = temperament_open(settings->temperament, settings->tonic, error);
    session->rules_are_stale = true;
    return session->temperament != NULL;
}

/** Returns whether that changed it. */
static bool keep_text(char **kept, const char *text) {
    text = text && *text ? text : NULL;
    if (g_strcmp0(*kept, text) == 0) {
        return false;
    }
    g_free(*kept);
    *kept = g_strdup(text);
    return true;
}

static void stop_recording(practice_session *session) {
    listener_follow(session->melody, &(listener_subject){0});
    take_destroy(session->recording);
    session->recording = NULL;
}

static bool follow_target(practice_session *session, const practice_setup *setup,
                          cqt_error *error) {
    if (setup->picked != session->picked) {
        event_list_destroy(session->picked);
        session->picked = setup->picked ? event_list_retain(setup->picked) : NULL;
        session->rules_are_stale = true;
    }
    const uint64_t recording_id = setup->recording ? take_id(setup->recording) : 0;
    const bool new_path = keep_text(&session->target_path, setup->target_path) ||
                          recording_id != session->recording_id;
    session->recording_id = recording_id;
    if (!keep_text(&session->part_name, setup->part) && !new_path) {
        return true;
    }
    for (size_t i = 0; i < session->judged->target_count; i++) {
        session->judged->targets[i].syllable = NULL;
    }
    words_release(&session->words);
    target_release(&session->target);
    stop_recording(session);
    session->rules_are_stale = true;
    session->recording = setup->recording ? take_retain(setup->recording) : NULL;
    return setup->recording || !session->target_path ||
           target_open(session->target_path, setup->part, (progress_hook){0}, &session->target,
                       error);
}

static bool follow_recording(practice_session *session, cqt_error *error) {
    if (!session->recording) {
        listener_read(session->melody);
        return true;
    }
    take *audio = session->recording;
    const bool loaded = !take_measure(audio).growing;
    listener_follow(session->melody, &(listener_subject){.audio.audio = audio});
    const bool measured = loaded && !listener_is_busy(session->melody);
    const assessment *heard = listener_read(session->melody);
    if (!measured) {
        return true;
    }
    cqt_error cause;
    cqt_measurements *melody = &session->target.melody;
    melody->notes = calloc(heard->bar_count + 1, sizeof *melody->notes);
    for (; melody->notes && melody->count < heard->bar_count; melody->count++) {
        melody->notes[melody->count] = heard->bars[melody->count].result.sung;
    }
    const bool fine =
        listener_wait(session->melody, 0, &cause) && (melody->notes || cqt_out_of_memory(&cause)) &&
        (melody->count || cqt_fail(&cause, CQT_ERROR_RANGE, "no melody is heard in it"));
    stop_recording(session);
    session->rules_are_stale = true;
    return fine || cqt_fail(error, cause.code, "%s: %s", session->target_path, cause.message);
}

static bool has_picked(const practice_session *session) {
    return event_list_all(session->picked).count > 0;
}

/** Release with free. */
static cqt_target *picked_notes(const practice_session *session, size_t *count, cqt_error *error) {
    const event_span picked = event_list_all(session->picked);
    const double a4_hz = session->values.a4_hz;
    cqt_target *notes = calloc(picked.count, sizeof *notes);
    *count = 0;
    for (size_t i = 0; notes && i < picked.count; i++) {
        const timed_event *event = &picked.events[i];
        if (event_has_pitch(event)) {
            const int note = cqt_nearest_note(event->low_hz, a4_hz).number;
            notes[(*count)++] = (cqt_target){event->start_seconds, event->end_seconds, note,
                                             cqt_temperament_hz(session->temperament, note, a4_hz)};
        }
    }
    if (!notes) {
        cqt_out_of_memory(error);
    }
    return notes;
}

static bool add_sound(event_list **list, timed_event event, double offset_seconds,
                      cqt_error *error) {
    event.start_seconds += offset_seconds;
    event.end_seconds += offset_seconds;
    return event.start_seconds < 0 ||
           ((*list || (*list = event_list_create(error))) && event_list_add(*list, event, error));
}

static bool make_sound(practice_session *session, const cqt_target *notes, size_t count,
                       cqt_error *error) {
    target_sound *sound = &session->sound;
    const double offset = session->values.offset_seconds;
    const double ratio =
        session->values.shifts_sound ? exp2(session->values.shift_semitones / 12) : 1;
    const song *music = has_picked(session) ? NULL : session->target.music;
    bool fine = true;
    for (const cqt_target *note = notes; fine && note < notes + count; note++) {
        const timed_event event = {note->start_seconds, note->end_seconds, ratio * note->hz,
                                   .high_hz = ratio * note->hz};
        fine = add_sound(&sound->own, event, 0, error);
    }
    for (size_t i = 0; fine && music && i < music->note_count; i++) {
        const song_note *note = &music->notes[i];
        const double hz =
            ratio * cqt_temperament_hz(session->temperament, note->note, session->values.a4_hz);
        const timed_event event = {note->start_seconds, note->damped_seconds, hz, hz,
                                   .strength = (float)note->velocity / 127};
        fine =
            note->part == session->target.part || add_sound(&sound->others, event, offset, error);
    }
    for (size_t i = 0; fine && music && i < music->beat_count; i++) {
        const song_beat *beat = &music->beats[i];
        const timed_event event = {beat->seconds, beat->seconds,
                                   .strength = beat->place ? 0.5F : 1};
        fine = add_sound(&sound->beats, event, offset, error);
    }
    event_list *const lists[] = {sound->own, sound->others, sound->beats};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (lists[i]) {
            event_list_sort(lists[i]);
        }
    }
    return fine;
}

static bool renew_rules(practice_session *session, cqt_error *error) {
    const rule_values *values = &session->values;
    assessment_rules rules = {session->temperament, values->a4_hz, values->tolerance_cents,
                              .timing = values->timing};
    const bool picked = has_picked(session);
    cqt_target *notes = picked ? picked_notes(session, &rules.target_count, error)
                               : target_notes(&session->target, session->temperament, values->a4_hz,
                                              &rules.target_count, error);
    for (size_t i = 0; notes && !picked && i < rules.target_count; i++) {
        notes[i].start_seconds += values->offset_seconds;
        notes[i].end_seconds += values->offset_seconds;
    }
    release_sound(&session->sound);
    const bool along = values->timing == CQT_TARGET_TIME;
    bool fine = notes && (!along || make_sound(session, notes, rules.target_count, error));
    for (size_t i = 0; fine && along && i < rules.target_count; i++) {
        notes[i].hz *= exp2(values->shift_semitones / 12);
        notes[i].note += (int)lround(values->shift_semitones);
    }
    rules.targets = notes;
    fine = fine && listener_set_rules(session->singer, &rules, error);
    free(notes);
    session->rules_are_stale = false;
    session->revision++;
    return fine;
}

static void follow_values(practice_session *session, const practice_setup *setup) {
    const user_settings *settings = setup->settings;
    const rule_values old = session->values;
    const rule_values now = session->values =
        (rule_values){setup->a4_hz,
                      settings->tolerance_cents,
                      settings->shift_semitones + (settings->tape ? 12 * log2(settings->speed) : 0),
                      setup->target_offset_seconds,
                      setup->timing,
                      setup->shifts_sound};
    session->rules_are_stale |=
        now.a4_hz != old.a4_hz || now.timing != old.timing ||
        now.tolerance_cents != old.tolerance_cents || now.shift_semitones != old.shift_semitones ||
        now.offset_seconds != old.offset_seconds || now.shifts_sound != old.shifts_sound;
}

static bool collect(practice_session *session, cqt_error *error) {
    if (listener_has_news(session->singer)) {
        listener_read(session->singer);
        session->revision++;
        size_t part;
        const song *music = practice_song(session, &part);
        if (!words_lay(&session->words, music, part, session->values.offset_seconds,
                       session->values.timing, session->judged, error)) {
            return false;
        }
    }
    return listener_wait(session->singer, 0, error);
}

bool practice_update(practice_session *session, const practice_setup *setup, cqt_error *error) {
    follow_values(session, setup);
    session->speed = setup->sung_along ? setup->settings->speed : 1;
    session->measuring =
        setup->singer.audio.audio || setup->target_path || event_list_all(setup->picked).count;
    if (!follow_temperament(session, setup->settings, error) ||
        !follow_target(session, setup, error) || !follow_recording(session, error) ||
        (session->rules_are_stale && !renew_rules(session, error))) {
        return false;
    }
    listener_follow(session->singer, &setup->singer);
    return collect(session, error);
}

bool practice_finish(practice_session *session, const practice_setup *setup, progress_hook progress,
                     cqt_error *error) {
    while (practice_update(session, setup, error)) {
        if (!practice_is_busy(session) && !listener_has_news(session->singer)) {
            return true;
        }
        if (session->recording) {
            take_wait(session->recording, INT64_MAX, WAIT_SECONDS);
        }
        if (!listener_wait(session->recording ? session->melody : session->singer, WAIT_SECONDS,
                           error) ||
            (progress.report && !progress.report(progress.context, 0, error))) {
            break;
        }
    }
    return false;
}

unsigned practice_revision(const practice_session *session) {
    return session->revision;
}

bool practice_is_busy(practice_session *session) {
    return session->recording || listener_is_busy(session->singer);
}

void practice_describe(const practice_session *session, render_scene *scene) {
    const assessment *judged = session->judged;
    scene->temperament = session->temperament;
    scene->practice =
        (scene_practice){.shown = session->measuring,
                         .bars = judged->bars,
                         .bar_count = judged->bar_count,
                         .targets = judged->targets,
                         .target_count = judged->target_count,
                         .syllables = session->words.syllables,
                         .syllable_count = session->words.count,
                         .low_hz = judged->low_hz,
                         .high_hz = judged->high_hz,
                         .right_to_left = session->words.right_to_left,
                         .tolerance_cents = session->values.tolerance_cents,
                         .selection = judged->has_selection ? &judged->selection : NULL,
                         .passage = judged->passage,
                         .speed = session->speed};
}

void practice_aim_tuner(const practice_session *session, double now_seconds, scene_tuner *tuner) {
    if (session->judged->target_count) {
        const cqt_target *target = assessment_target_at(
            session->judged, now_seconds - (tuner->hz > 0 ? session->judged->late_seconds : 0),
            tuner->hz);
        tuner->reference_hz = target ? (float)target->hz : 0;
        tuner->reference_note = target ? target->note : 0;
    }
}

const cqt_temperament *practice_temperament(const practice_session *session) {
    return session->temperament;
}

const assessment *practice_assessment(const practice_session *session) {
    return session->judged;
}

const song *practice_song(const practice_session *session, size_t *part) {
    *part = session->target.part;
    return has_picked(session) ? NULL : session->target.music;
}

const target_sound *practice_sound(const practice_session *session) {
    return &session->sound;
}
