#include "app/viewer/notice.h"
#include "app/viewer/viewer_internal.h"

static file_path first_folder(const viewer *v) {
    const char *project_path = store_path(v->session.store);
    const project_track *main = project_audio(v->state.work, 0);
    if (v->choosing.folder.text[0]) {
        return v->choosing.folder;
    }
    return project_path                              ? path_folder(project_path)
           : main && track_has_role(main, ROLE_FILE) ? path_folder(main->sound->path.text)
                                                     : path_folder(path_absolute("file").text);
}

static void queue_with(viewer *v, const char *path) {
    view_queue(&v->state, v->choosing.command->name,
               (command_args){.text = path, .track = v->choosing.track});
}

/** With no chooser, work can still be saved: in the current folder, under a name that is free. */
static void do_without(viewer *v, const cqt_error *error) {
    const chooser_request *request = v->choosing.command->chooser;
    notice_failure(&v->state, error);
    if (request->save) {
        queue_with(v, exports_free_name(session_stem(v).text, request->name).text);
    }
}

void choosing_start(viewer *v, const view_command *command, track_id track) {
    choosing_close(&v->choosing);
    v->choosing.command = command;
    v->choosing.track = track;
    chooser_request request = *command->chooser;
    const file_path folder = first_folder(v);
    file_path name;
    if (request.save) {
        name = exports_free_name(path_of("%s/%s", folder.text, session_stem(v).text).text,
                                 request.name);
        request.name = path_name(name.text);
    }
    request.folder = folder.text;
    request.parent = window_x11_id(v->display.win);
    cqt_error error;
    if (!(v->choosing.chooser = chooser_start(&request, &error))) {
        do_without(v, &error);
    }
}

void choosing_poll(viewer *v) {
    view_choosing *choosing = &v->choosing;
    cqt_error error;
    const chooser_state state =
        choosing->chooser ? chooser_poll(choosing->chooser, &error) : CHOOSER_WAITING;
    if (state == CHOOSER_CHOSEN) {
        choosing->folder = path_folder(chooser_path(choosing->chooser));
        queue_with(v, chooser_path(choosing->chooser));
    } else if (state == CHOOSER_FAILED) {
        do_without(v, &error);
    }
    if (state != CHOOSER_WAITING) {
        choosing_close(choosing);
    }
}

void choosing_close(view_choosing *choosing) {
    chooser_close(choosing->chooser);
    choosing->chooser = NULL;
}
