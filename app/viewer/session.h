/** Which project the window has: opening another, giving it a name, and leaving it with nothing
 * lost.
 *
 *  What is to come is first got ready beside the present work, so a file that does not open costs
 *  nothing. If leaving would then lose something, the user is asked. */
#pragma once

#include "app/project/store.h"
#include "app/viewer/command.h"

enum { QUESTION_MAX_ANSWERS = 4 };

typedef enum {
    ANSWER_CANCEL, /**< Also what dismissing a question means. */
    ANSWER_SAVE,
    ANSWER_DISCARD,
    ANSWER_DISCARD_ALWAYS,
    ANSWER_RECOVER,
    ANSWER_DELETE,
} answer_kind;

/** The window shows it while it has answers, and replies with the command "answer", whose `number`
 *  is an answer_kind. The last answer is the usual one. */
typedef struct {
    short_string title;
    char text[2 * sizeof(short_string)];
    size_t answer_count;
    struct {
        answer_kind kind;
        const char *label, *key;
    } answers[QUESTION_MAX_ANSWERS];
} view_question;

/** A project that is about to take the present one's place. */
typedef struct {
    project *work; /**< NULL for none. */
    project_store *store;
    file_path path; /**< What was opened; empty for a live input. */
    bool demo, copied, recovered;
} next_project;

/** Start from all zeros. */
typedef struct {
    project_store *store;
    project_store *successor; /**< Under a new name. It takes over once it has everything. */
    file_path path;           /**< The file or project that was opened. */
    short_string live_stem;
    bool unsaved_from_start; /**< It was recovered, and so is worth keeping before any edit. */
    bool is_project;         /**< It was read from a project file, with a view to come back to. */
    bool left_first;         /**< It is not the project that the viewer started with. */
    bool failed;             /**< Some of it could not be kept. */
    track_audio *pipe;       /**< Standard input, which --record outlasts its project for. */

    view_question question;
    file_path offered;
    next_project next;
    bool quitting, discarding;

    file_path left_path; /**< The file that a live input took the place of, or empty. */
    int inputs_to_go;    /**< Before that file has its turn again. */
} view_session;

/** Makes the first project from the request, and waits until its files are open. No window yet. */
bool session_prepare(viewer *v, cqt_error *error);

/** Then, with the sources open: starts its inputs, and offers work that a crash left. */
bool session_start(viewer *v, cqt_error *error);

/** Keeps the project on the disk, and carries on with opening or leaving. */
void session_poll(viewer *v);

/** Completes a named project. Unnamed work is deleted, unless the user had no chance to save it. */
void session_finish(viewer *v, bool unexpected);
void session_close(view_session *session, project *work);

/** The start of a name for something saved from this work: "song", "tonefall-20240131-201500". */
short_string session_stem(viewer *v);

/** The first track whose file is missing or has changed, or NULL. */
const project_track *session_troubled_track(const project *work);

/** Starts to write the project as it now is, even if nothing in it is worth keeping. */
void session_flush(viewer *v);

/** Once that is done, its path; until then, and after a failure, NULL. */
const char *session_stored_path(viewer *v);

/* Commands. `text` is a path. */
void session_open(viewer *v, const command_args *args);
void session_drop(viewer *v, const command_args *args);
void session_next_input(viewer *v, const command_args *args);
void session_demo(viewer *v, const command_args *args);
void session_save(viewer *v, const command_args *args);
void session_save_as(viewer *v, const command_args *args);
void session_answer(viewer *v, const command_args *args);
void session_quit(viewer *v, const command_args *args);
void session_add_track(viewer *v, const command_args *args);
void session_find_track(viewer *v, const command_args *args);
void session_sing_along(viewer *v, const command_args *args);

/* Between session.c, which saves and leaves, and opening.c. */

/** Leaves for `session.next`, or quits, as soon as nothing would be lost. */
void session_try_to_leave(viewer *v);
void session_enter_next(viewer *v);
void session_drop_next(view_session *session);
void session_offer_unsaved(viewer *v);
