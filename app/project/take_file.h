/** A recorded take on its way into a project's folder of takes, as a WAV that is kept playable. */
#pragma once

#include "app/project/project_file.h"
#include "app/project/recorder.h"

/** Where the files go. */
typedef struct {
    file_path folder;
    bool owner_only;
    /** Keeps only about the newest so much of a take that goes on growing; 0 keeps all. */
    double keep_seconds;
} take_folder;

/** Start from all zeros but `sound`. */
typedef struct {
    track_audio *sound;
    file_path path;         /**< Empty until there is a file. */
    int64_t first_sample;   /**< What that file begins with. */
    file_identity identity; /**< Once it is complete. */
    file_path outdated;     /**< An earlier file, to delete once no project names it. */
    bool failed;

    recorder *writing, *successor;
    int64_t successor_first, successor_goal;
} take_file;

/** Starts, continues or completes the file. Sets `changed` if the project should be written again.
 *  Fails once, and then writes no more. */
bool take_file_poll(take_file *file, const take_folder *folder, const char *role, bool *changed,
                    cqt_error *error);

/** Whether all that the take had when its file was begun is in that file. */
bool take_file_is_current(const take_file *file);

/** Completes the file with what the take holds by now. */
bool take_file_finish(take_file *file, cqt_error *error);

/** Stops promptly. The files stay. */
void take_file_release(take_file *file);
