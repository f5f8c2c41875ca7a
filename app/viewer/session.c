/* Keeping the work, and leaving it. opening.c has the way in. */
#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/platform/signals.h"
#include "app/project/defaults.h"
#include "app/project/project_file.h"
#include "app/project/unsaved.h"
#include "app/viewer/adjust.h"
#include "app/viewer/notice.h"
#include "app/viewer/viewer_internal.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

/** What unnamed work holds that is nowhere else. */
typedef struct {
    bool edits, singing, live_take;
} unsaved_parts;

static bool is_saved_elsewhere(const viewer *v, const track_audio *sound) {
    return exports_cover(&v->exports, sound->audio) || outputs_cover(&v->outputs, sound->audio);
}

/** With `at_all`, a take counts even if a key or --record has saved it. */
static unsaved_parts find_unsaved(const viewer *v, bool at_all) {
    const project *work = v->state.work;
    unsaved_parts parts = {.edits = v->session.unsaved_from_start || project_has_work(work)};
    for (const project_track *track = work->tracks; track < work->tracks + work->track_count;
         track++) {
        const track_audio *sound = track->sound;
        if (sound && sound->needs_keeping && take_measure(sound->audio).kept.end > 0 &&
            (at_all || !is_saved_elsewhere(v, sound))) {
            parts.singing |= track_has_role(track, ROLE_SINGING);
            parts.live_take |=
                !track_has_role(track, ROLE_SINGING) && (sound->load || v->sources.heard_device);
        }
    }
    return parts;
}

short_string session_stem(viewer *v) {
    view_session *session = &v->session;
    const project_track *main = project_audio(v->state.work, 0);
    if (store_path(session->store)) {
        return path_stem(store_path(session->store));
    }
    if (main && main->sound->path.text[0] && !unsaved_contains(main->sound->path.text)) {
        return path_stem(main->sound->path.text);
    }
    if (!session->live_stem.text[0]) {
        struct tm now;
        localtime_r(&(time_t){time(NULL)}, &now);
        strftime(session->live_stem.text, sizeof session->live_stem.text, "tonefall-%Y%m%d-%H%M%S",
                 &now);
    }
    return session->live_stem;
}

static bool same_kept_settings(const user_settings *a, const user_settings *b) {
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        if (setting_table[id].kept & KEPT_IN_PROJECT && !settings_agree(a, b, id)) {
            return false;
        }
    }
    return true;
}

/** Gives the project the settings and the view. A view that has no audio to lie on is not kept. */
static void note_view(viewer *v) {
    project *work = v->state.work;
    const project_view view = v->begun && sources_main(work) ? view_to_keep(&v->state) : work->view;
    project_view moved = work->view;
    moved.selection = view.selection;
    const bool edited = !project_view_equal(&moved, &work->view) ||
                        !same_kept_settings(&work->settings, &v->state.settings);
    if (edited || !project_view_equal(&view, &work->view)) {
        store_touch(v->session.store, clock_seconds());
    }
    if (edited) {
        store_hurry(v->session.store);
    }
    work->view = view;
    work->settings = v->state.settings;
}

static void note_store_failure(viewer *v, cqt_error *error) {
    if (store_path(v->session.store)) {
        v->session.failed = true;
        notice_failure(&v->state, error);
    } else {
        report_warning("unsaved work would not survive a crash: %s", error->message);
        cqt_fail(error, error->code, "Unsaved work would not survive a crash: %s", error->message);
        view_complain(&v->state, error);
    }
}

static void keep(viewer *v) {
    cqt_error error;
    if (!store_poll(v->session.store, clock_seconds(), &error)) {
        note_store_failure(v, &error);
    }
    v->session.failed &= !store_is_safe(v->session.store);
}

static void stay(view_session *session) {
    session->quitting = session->discarding = false;
    session->question.answer_count = 0;
    session_drop_next(session);
}

static void finish_renaming(viewer *v, bool waits) {
    view_session *session = &v->session;
    cqt_error error;
    if (!(waits ? store_finish(session->successor, &error)
                : store_poll(session->successor, clock_seconds(), &error))) {
        viewer_note_failure(v, &error);
        store_destroy(session->successor, false);
        session->successor = NULL;
        stay(session);
    } else if (waits || store_is_safe(session->successor)) {
        if (store_path(session->store)) {
            store_finish(session->store, NULL);
        }
        store_destroy(session->store, true);
        session->store = session->successor;
        session->successor = NULL;
        session->failed = false;
        store_touch(session->store, clock_seconds());
        preferences_note_project(v, store_path(session->store));
        notice_saved(&v->state, store_path(session->store));
    }
}

void session_poll(viewer *v) {
    view_session *session = &v->session;
    note_view(v);
    const unsaved_parts parts = find_unsaved(v, true);
    if (store_is_active(session->store) || parts.edits || parts.singing || parts.live_take) {
        keep(v);
    }
    if (session->successor) {
        finish_renaming(v, false);
    }
    /* Whatever is to have all of standard input has begun to read it by now. */
    if (session->pipe && take_measure(session->pipe->audio).kept.end > 0 &&
        store_is_active(session->store)) {
        loader_release_start(session->pipe->load);
    }
    session_try_to_leave(v);
}

void session_flush(viewer *v) {
    note_view(v);
    store_hurry(v->session.store);
    keep(v);
}

const char *session_stored_path(viewer *v) {
    keep(v);
    return store_is_safe(v->session.store) ? store_file(v->session.store) : NULL;
}

static void ask(viewer *v, unsaved_parts parts) {
    const char *things[4] = {0};
    size_t count = 0;
    const bool recovered = v->session.unsaved_from_start;
    things[count] = recovered ? "the recovered work" : "your marks and edits";
    count += parts.edits;
    things[count] = "your singing";
    count += parts.singing;
    things[count] = "the live take";
    count += parts.live_take;
    things[count] = NULL;

    view_question *question = &v->session.question;
    *question = (view_question){
        string_of("Save before %s?", v->session.quitting ? "quitting" : "leaving this"),
        .answer_count = 3,
        .answers = {{ANSWER_DISCARD, "Discard", "D"},
                    {ANSWER_CANCEL, "Cancel", "C"},
                    {ANSWER_SAVE, "Save…", "S"}}};
    if (store_path(v->session.store)) {
        snprintf(question->text, sizeof question->text,
                 "Not all of the work could be written to %.200s. Save it somewhere else?",
                 path_name(store_path(v->session.store)));
        return;
    }
    snprintf(question->text, sizeof question->text, "Unless you save a project, %s will be gone.",
             string_of_list(things, "and").text);
    if (!parts.edits && !parts.singing) {
        memmove(question->answers + 1, question->answers,
                question->answer_count++ * sizeof *question->answers);
        question->answers[0].kind = ANSWER_DISCARD_ALWAYS;
        question->answers[0].label = "Discard, and stop asking";
        question->answers[0].key = "A";
    }
}

void session_try_to_leave(viewer *v) {
    view_session *session = &v->session;
    const project_track *main = session->next.work ? project_audio(session->next.work, 0) : NULL;
    if (main) {
        track_audio_poll(main->sound, false);
    }
    const bool opening = main && main->sound->state == AUDIO_OPENING;
    const bool saving = session->successor || v->choosing.chooser || v->state.queue.first ||
                        exports_are_saving(&v->exports) ||
                        (session->quitting && exports_are_running(v));
    if (!(session->quitting || session->next.work) || opening || saving ||
        session->question.answer_count > 0) {
        return;
    }
    if (main && main->sound->state == AUDIO_MISSING && !project_is_name(session->next.path.text)) {
        cqt_error error;
        track_audio_check(main->sound, &error);
        notice_failure(&v->state, &error);
        stay(session);
        return;
    }
    const unsaved_parts parts = find_unsaved(v, false);
    const bool loses =
        store_path(session->store)
            ? session->failed
            : parts.edits || parts.singing ||
                  (parts.live_take && v->state.settings.ask_live_takes && !session->next.recovered);
    v->stale = true;
    if (loses && !session->discarding) {
        ask(v, parts);
        report_note("asking: %s", session->question.text); /* The window may be out of sight. */
    } else if (session->quitting) {
        v->quit = true;
    } else {
        session_finish(v, false);
        session_enter_next(v);
    }
}

void session_quit(viewer *v, const command_args *args) {
    (void)args;
    choosing_close(&v->choosing);
    stay(&v->session);
    v->session.quitting = true;
    session_try_to_leave(v);
}

void session_save_as(viewer *v, const command_args *args) {
    view_session *session = &v->session;
    const file_path path = project_is_name(args->text) ? path_of("%s", args->text)
                                                       : path_of("%s." PROJECT_ENDING, args->text);
    const char *present = store_path(session->store);
    cqt_error error;
    if (present && !session->failed && strcmp(path_absolute(path.text).text, present) == 0) {
        session_save(v, args);
        return;
    }
    note_view(v);
    store_destroy(session->successor, false);
    if (!(session->successor = store_create(v->state.work, path.text, &error))) {
        notice_failure(&v->state, &error);
    }
}

void session_save(viewer *v, const command_args *args) {
    (void)args;
    if (store_path(v->session.store) && !v->session.failed) {
        session_flush(v);
        view_say(&v->state, "%s is saved as it changes", store_path(v->session.store));
    } else {
        view_queue(&v->state, "save-project-as", (command_args){0});
    }
}

void session_offer_unsaved(viewer *v) {
    const unsaved_work found = unsaved_find();
    if (!found.path.text[0] || viewer_is_scripted(v)) {
        return;
    }
    struct tm then;
    char when[64];
    localtime_r(&(time_t){found.modified_seconds}, &then);
    strftime(when, sizeof when, "%A %d %B at %H:%M", &then);
    v->session.offered = found.path;
    view_question *question = &v->session.question;
    *question = (view_question){{"Recover unsaved work?"},
                                .answer_count = 3,
                                .answers = {{ANSWER_DELETE, "Discard it", "D"},
                                            {ANSWER_CANCEL, "Ask next time", "C"},
                                            {ANSWER_RECOVER, "Recover", "R"}}};
    snprintf(question->text, sizeof question->text,
             "Tonefall ended before the work of %s was saved. It is still here.", when);
    report_note("there is unsaved work in %s", found.path.text);
}

void session_answer(viewer *v, const command_args *args) {
    view_session *session = &v->session;
    const answer_kind answer = (answer_kind)args->number;
    session->question.answer_count = 0;
    if (answer == ANSWER_DISCARD_ALWAYS) {
        view_set(&v->state, SETTING_ASK_LIVE_TAKES, "no");
    }
    if (answer == ANSWER_CANCEL) {
        stay(session);
    } else if (answer == ANSWER_SAVE) { /* If the chooser is cancelled, the question comes again. */
        view_queue(&v->state, "save-project-as", (command_args){0});
    } else if (answer == ANSWER_RECOVER) {
        session_open(v, &(command_args){.text = session->offered.text});
    } else if (answer == ANSWER_DELETE) {
        unsaved_decline(session->offered.text);
        session_offer_unsaved(v);
    } else {
        session->discarding = true;
        session_try_to_leave(v);
    }
}

/** A track that was never sung into is no part of the work. */
static void drop_empty_singing(viewer *v) {
    const project_track *track = project_find(v->state.work, v->sources.sung_track);
    sources_stop_singing(&v->sources);
    if (track && take_measure(track->sound->audio).kept.end == 0) {
        project_begin_step(v->state.work, "Sing along", true);
        project_remove_track(v->state.work, track->id, NULL);
    }
}

void session_sing_along(viewer *v, const command_args *args) {
    (void)args;
    cqt_error error;
    if (v->sources.dub) {
        drop_empty_singing(v);
        view_say(&v->state, "Stopped singing along");
    } else if (sources_start_singing(&v->sources, &v->state, &error)) {
        defaults_adapt_to_source(&v->state.settings, false, true);
        view_say(&v->state, "Singing along. Use headphones, so that the microphone hears only you");
        if (!v->state.facts.playing) {
            view_queue(&v->state, "pause", (command_args){0});
        }
    } else {
        notice_failure(&v->state, &error);
    }
}

void session_finish(viewer *v, bool unexpected) {
    view_session *session = &v->session;
    if (!session->store) {
        return;
    }
    note_view(v);
    preferences_note_view(v);
    const unsaved_parts parts = find_unsaved(v, false);
    drop_empty_singing(v);
    if (session->successor) {
        finish_renaming(v, true);
    }
    const bool unasked = signals_stop_requested() && !v->quit;
    const bool keeps = (unexpected || unasked) &&
                       (parts.edits || parts.singing || (unexpected && parts.live_take));
    const char *path = store_path(session->store);
    session->path = path ? path_of("%s", path) : session->path;
    cqt_error error;
    if ((path || keeps) && !store_finish(session->store, &error)) {
        viewer_note_failure(v, &error);
    } else if (keeps && !path) {
        report_note("the unsaved work is kept in %s, and will be offered at the next start",
                    store_file(session->store));
    }
    store_destroy(session->store,
                  !keeps && !(session->unsaved_from_start && !session->discarding && !path));
    session->store = NULL;
}

void session_close(view_session *session, project *work) {
    session_drop_next(session);
    store_destroy(session->successor, false);
    store_destroy(session->store, false);
    project_destroy(work);
    track_audio_destroy(session->pipe);
}
