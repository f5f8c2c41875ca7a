/* The ways into a project: from the command line, a file, or a live input. */
#include "app/platform/report.h"
#include "app/project/defaults.h"
#include "app/project/inputs.h"
#include "app/project/project_file.h"
#include "app/project/unsaved.h"
#include "app/viewer/notice.h"
#include "app/viewer/viewer_internal.h"

#include <string.h>
#include <unistd.h>

void session_drop_next(view_session *session) {
    store_destroy(session->next.store, false);
    project_destroy(session->next.work);
    session->next = (next_project){0};
}

static void start_opening(const project *work) {
    for (size_t i = 0; project_audio(work, i); i++) {
        track_audio_open(project_audio(work, i)->sound, (loader_options){.rests_on_signal = true});
    }
}

/** With no `path`, an empty project. */
static bool read_next(next_project *next, const char *path, cqt_error *error) {
    if (path) {
        next->path = path_absolute(path);
        next->recovered = unsaved_contains(next->path.text);
        return (next->store = store_open(path, &next->work, &next->copied, error));
    }
    return (next->work = project_create(error)) &&
           (next->store = store_create_unnamed(next->work, error));
}

/** A project's settings lie over the config's and under the flags'. */
static void adopt_settings(viewer *v, const project *work) {
    user_settings settings = v->preferences.start;
    cqt_error error;
    preferences_carry_over(&settings, &v->state.settings);
    if (settings_overlay(&settings, &work->settings, &error)) {
        v->state.settings = settings;
    } else {
        notice_failure(&v->state, &error);
    }
}

static void adopt(viewer *v) {
    view_session *session = &v->session;
    const next_project next = session->next;
    const bool left_first = v->state.work != NULL;
    project_destroy(v->state.work);
    v->state.work = next.work;
    v->state.message = (view_message){0};
    v->begun = false;
    *session = (view_session){next.store,
                              .path = next.path,
                              .unsaved_from_start = next.recovered,
                              .is_project = project_is_name(next.path.text),
                              .left_first = left_first,
                              .pipe = session->pipe,
                              .left_path = session->left_path,
                              .inputs_to_go = session->inputs_to_go};
    if (session->is_project) {
        adopt_settings(v, next.work);
    } else if (v->state.settings.origin[SETTING_TITLE] == ORIGIN_PROJECT) {
        defaults_restore(&v->state.settings, SETTING_TITLE);
    }
    preferences_note_opened(v);
    if (next.copied) {
        cqt_error notice;
        cqt_fail(&notice, CQT_ERROR_IO,
                 "%s is open in another window or cannot be written, so this is a copy. Save it "
                 "under another name to keep changes",
                 path_name(next.path.text));
        notice_failure(&v->state, &notice);
    }
}

static void begin_features(viewer *v) {
    for (const viewer_feature *const *feature = viewer_features; *feature; feature++) {
        if ((*feature)->begin) {
            (*feature)->begin(v);
        }
    }
}

/** A project with no audio yet gets the live input as its main track. */
static bool start_inputs(viewer *v, bool demo, cqt_error *error) {
    const bool live = !project_audio(v->state.work, 0);
    if (live && !sources_listen(&v->sources, &v->state.settings, demo, error)) {
        return false;
    }
    v->sources.input_is_main = live;
    take *main = sources_main(v->state.work);
    defaults_adapt_to_source(&v->state.settings, live || (main && take_is_limited(main)),
                             v->sources.dub);
    return true;
}

void session_enter_next(viewer *v) {
    view_session *session = &v->session;
    const bool demo = session->next.demo, live = !session->next.path.text[0];
    if (!live || !v->sources.input_is_main) {
        session->left_path =
            live && !unsaved_contains(session->path.text) ? session->path : (file_path){""};
    }
    preferences_poll(v, false); /* The answer to the question may have changed one. */
    display_release_takes(&v->display);
    sources_leave_project(&v->sources);
    if (!outputs_need_input(&v->outputs, v->sources.input)) {
        sources_stop_listening(&v->sources);
    }
    if (session->pipe && !outputs_cover(&v->outputs, session->pipe->audio)) {
        track_audio_destroy(session->pipe);
        session->pipe = NULL;
    }
    adopt(v);
    cqt_error error;
    if (!start_inputs(v, demo, &error)) {
        notice_failure(&v->state, &error);
    }
    session->inputs_to_go = demo ? 0 : sources_count_other_inputs(&v->sources);
    if (demo && session->left_path.text[0]) {
        view_say(&v->state, "Press I to return to the file");
    }
    begin_features(v);
}

/** `path` is a sound file or a project, or NULL for the live input. */
static void leave_for(viewer *v, const char *path, bool demo) {
    view_session *session = &v->session;
    next_project *next = &session->next;
    session_drop_next(session);
    session->quitting = session->discarding = false;
    session->question.answer_count = 0;
    cqt_error error;
    const bool is_project = path && project_is_name(path);
    if (!read_next(next, is_project ? path : NULL, &error) ||
        (path && !is_project &&
         !inputs_add_file(next->work, ROLE_FILE, path, (decoder_options){0}, &error))) {
        notice_failure(&v->state, &error);
        session_drop_next(session);
        return;
    }
    next->path = path ? path_absolute(path) : (file_path){""};
    next->demo = demo;
    project_forget_history(next->work);
    start_opening(next->work);
    v->next_poll_seconds = 0;
}

void session_open(viewer *v, const command_args *args) {
    const char *present = store_path(v->session.store);
    if (present && !output_spares(present, args->text, NULL)) {
        view_say(&v->state, "%s is already open", path_name(present));
    } else {
        leave_for(v, args->text, false);
    }
}

const project_track *session_troubled_track(const project *work) {
    for (const project_track *track = work->tracks; track < work->tracks + work->track_count;
         track++) {
        if (track->sound && track->sound->state >= AUDIO_CHANGED) {
            return track;
        }
    }
    return NULL;
}

void session_drop(viewer *v, const command_args *args) {
    const char *path = args->text;
    const bool is_marks = output_has_extension(path, "csv") || output_has_extension(path, "txt") ||
                          output_has_extension(path, "tsv");
    const bool mends = session_troubled_track(v->state.work) && !project_is_name(path);
    view_queue(&v->state, is_marks ? "import-marks" : mends ? "find-track" : "open", *args);
}

/** It is quick for all but a slow disk, and a track that cannot be opened should not be added. */
static track_audio *open_now(const char *path, decoder_options decoding, cqt_error *error) {
    track_audio *sound = track_audio_of_file(path, decoding, (file_identity){0}, error);
    if (sound) {
        track_audio_open(sound, (loader_options){.rests_on_signal = true});
    }
    if (sound && !track_audio_wait(sound, false, error)) {
        track_audio_destroy(sound);
        return NULL;
    }
    return sound;
}

void session_add_track(viewer *v, const command_args *args) {
    cqt_error error;
    track_audio *sound = open_now(args->text, (decoder_options){0}, &error);
    project_track track = track_of_audio(ROLE_FILE, inputs_name(args->text), sound);
    track.muted = true;
    const track_id id = sound ? project_add_track(v->state.work, track, &error) : 0;
    track_audio_destroy(sound);
    if (id) {
        v->state.chosen_track = id;
        view_say(&v->state, "Added %s. Ctrl+Shift+drag moves it in time", inputs_name(args->text));
    } else {
        notice_failure(&v->state, &error);
    }
}

void session_find_track(viewer *v, const command_args *args) {
    project *work = v->state.work;
    const project_track *found =
        args->track ? project_find(work, args->track) : session_troubled_track(work);
    if (!found || !found->sound || found->sound->needs_keeping) {
        view_say(&v->state, "No file is missing");
        return;
    }
    cqt_error error;
    project_track track = *found;
    if (track_has_role(found, ROLE_FILE)) {
        track.name = track_of_audio(ROLE_FILE, inputs_name(args->text), NULL).name;
    }
    track.sound = open_now(args->text, found->sound->decoding, &error);
    if (track.sound && project_change_track(work, track, &error)) {
        view_say(&v->state, "Now using %s", args->text);
    } else {
        notice_failure(&v->state, &error);
    }
    track_audio_destroy(track.sound);
}

void session_demo(viewer *v, const command_args *args) {
    (void)args;
    capture *input = v->sources.input;
    if (input && !capture_read_status(input).demo &&
        (v->sources.dub || outputs_need_input(&v->outputs, input))) {
        view_say(&v->state, "No demo while the microphone is being recorded");
    } else if (v->sources.input_is_main) {
        capture_use_demo(input);
        v->session.inputs_to_go = 0;
    } else {
        leave_for(v, NULL, true);
    }
}

/** From a file, the first step is to the live input. After the last input, or the demo, comes that
 *  file again. */
void session_next_input(viewer *v, const command_args *args) {
    (void)args;
    view_session *session = &v->session;
    if (!v->sources.input_is_main && !v->sources.dub) {
        leave_for(v, NULL, false);
    } else if (session->left_path.text[0] && session->inputs_to_go-- <= 0) {
        leave_for(v, session->left_path.text, false);
    } else {
        capture_next_input(v->sources.input);
    }
}

/** Standard input is shown as it comes, unless something needs all of it on a timeline. */
static bool add_pipe(viewer *v, project *work, cqt_error *error) {
    const viewer_request *request = v->request;
    const bool whole = project_audio(work, 0) || request->compare || request->with_mic ||
                       request->start_seconds > 0 || request->duration_seconds > 0;
    const loader_options how = {request->decoding,
                                .keep_seconds = whole ? 0 : request->settings.history_seconds,
                                .claims_start = true, .rests_on_signal = true};
    loader *load = loader_start("-", &how, error);
    if (!load) {
        return cqt_fail(error, error->code, "%s: %s", decoder_name("-"), error->message);
    }
    v->session.pipe = track_audio_of_loader(load, error);
    return v->session.pipe &&
           project_add_track(work, track_of_audio(ROLE_LIVE, decoder_name("-"), v->session.pipe),
                             error);
}

/** A file that the project already has is not added again, so a command can be repeated. */
static bool add_named(viewer *v, const char *role, const char *path, decoder_options decoding,
                      cqt_error *error) {
    project *work = v->session.next.work;
    if (!path ||
        (inputs_find_file(work, path, decoding) && project_is_name(v->session.next.path.text))) {
        return true;
    }
    if (strcmp(path, "-") == 0) {
        return add_pipe(v, work, error);
    }
    const track_id id = inputs_add_file(work, role, path, decoding, error);
    track_audio *sound = id ? project_find(work, id)->sound : NULL;
    if (sound) {
        sound->may_be_pipe = true;
        track_audio_open(sound, (loader_options){decoding, .rests_on_signal = true});
    }
    return sound && track_audio_wait(sound, false, error);
}

bool session_prepare(viewer *v, cqt_error *error) {
    const viewer_request *request = v->request;
    next_project *next = &v->session.next;
    const bool names_project = request->file && project_is_name(request->file);
    const bool continues = request->project && access(request->project, F_OK) == 0;
    if (names_project && continues && output_spares(request->project, request->file, NULL)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "--project %s already exists, and %s is another project", request->project,
                        request->file);
    }
    const decoder_options others = {request->decoding.channel,
                                    .sample_rate = request->decoding.sample_rate};
    size_t count;
    if (!read_next(next,
                   names_project ? request->file
                   : continues   ? request->project
                                 : NULL,
                   error) ||
        (continues && next->copied &&
         !cqt_fail(error, CQT_ERROR_IO, "%s is open in another window, or cannot be written",
                   request->project)) ||
        !add_named(v, ROLE_FILE, names_project ? NULL : request->file, request->decoding, error) ||
        !add_named(v, ROLE_TARGET, request->target, others, error) ||
        !add_named(v, ROLE_FILE, request->compare, others, error) ||
        (request->marks && !inputs_add_marks(next->work, request->marks, &count, error))) {
        return false;
    }
    if (request->project && !continues) {
        store_destroy(next->store, false);
        next->copied = false;
        if (!(next->store = store_create(next->work, request->project, error))) {
            return false;
        }
    }
    if (!next->path.text[0] && request->file && strcmp(request->file, "-") != 0) {
        next->path = path_absolute(request->file);
    }
    start_opening(next->work);
    for (size_t i = 0; project_audio(next->work, i); i++) {
        track_audio_wait(project_audio(next->work, i)->sound, false, NULL);
    }
    project_forget_history(next->work);
    adopt(v);
    return true;
}

bool session_start(viewer *v, cqt_error *error) {
    const viewer_request *request = v->request;
    const bool sings = request->with_mic || (request->target && !request->file);
    if ((sings && !sources_start_singing(&v->sources, &v->state, error)) ||
        !start_inputs(v, request->demo, error)) {
        return false;
    }
    project_forget_history(v->state.work);
    session_offer_unsaved(v);
    begin_features(v);
    return true;
}
