/** Keeps a project on the disk as it changes: its file, replaced whole in the background, and its
 *  recorded takes in the folder NAME.takes beside it. Nothing else is ever written or deleted.
 *
 *  A store locks its file, so no two stores share one. If another program changes the file all the
 *  same, that is left alone and the store goes on under a new name. One thread. */
#pragma once

#include "app/project/project.h"

typedef struct project_store project_store;

/** For work with no name; see unsaved.h. It writes nothing before the first store_poll. */
project_store *store_create_unnamed(project *work, cqt_error *error);

/** For a file that is to be made, or replaced. Fails if another window has it open. */
project_store *store_create(project *work, const char *path, cqt_error *error);

/** Reads a project. If it is open in another window or cannot be written, the store is an unnamed
 *  one, and `copied` is set. The caller destroys `*work`, after the store. */
project_store *store_open(const char *path, project **work, bool *copied, cqt_error *error);

/** Stops promptly. With `discard`, the files of unnamed work are deleted. */
void store_destroy(project_store *store, bool discard);

/** The project file's absolute path; NULL for unnamed work. */
const char *store_path(const project_store *store);

/** The same for any work; empty before the first store_poll. */
const char *store_file(const project_store *store);

/** Whether it has begun to write, or was read from its own file. */
bool store_is_active(const project_store *store);

/** Says that the project's settings or view have changed. They are written once they have been
 * still for a moment, whereas an edit is written at once. */
void store_touch(project_store *store, double clock_seconds);

/** Has those written without that wait. */
void store_hurry(project_store *store);

/** Call it about ten times a second. It fails once for each new kind of trouble. */
bool store_poll(project_store *store, double clock_seconds, cqt_error *error);

/** Whether the file has been written with every take in it, and nothing has failed since. */
bool store_is_safe(const project_store *store);

bool store_has_failed(const project_store *store);

/** Completes the takes as far as they go, writes what has changed, and waits for that. */
bool store_finish(project_store *store, cqt_error *error);

/** The file that holds all of a recorded take from its start, or NULL. */
const char *store_take_path(const project_store *store, const track_audio *sound);

/** The moment of such a take with which its file begins. */
double store_take_start_seconds(const project_store *store, const track_audio *sound);
