/** What the window writes besides the project: sound, screenshots, marks, and whatever another of
 * the program's commands makes of the project. All of it is written in the background, whole or not
 *  at all, and its outcome becomes a message. */
#pragma once

#include "app/platform/child.h"
#include "app/project/recorder.h"
#include "app/sound/playback/heard_saver.h"
#include "app/viewer/command.h"
#include "app/viewer/screenshot.h"

/** A file that holds all that a recorded take had. */
typedef struct {
    uint64_t take; /**< Its take_id; 0 for none. */
    scene_interval time;
    uint64_t rewrites_seen;
    file_path path;
} saved_take;

enum { EXPORT_MAX_WORDS = 200 };

/** Start from all zeros. */
typedef struct {
    recorder *sound;
    saved_take pending, whole;
    heard_saver *heard;
    file_path heard_path;
    screenshot *picture;
    bool picture_wanted; /**< After the next frame. */

    char *words[EXPORT_MAX_WORDS + 1]; /**< Of a command that waits for the project to be stored. */
    size_t word_count;
    child_process *child;
    file_path child_output;

    bool of_whole; /**< The user has chosen all of the sound over the selection. */
    bool failed;   /**< The last thing that was to be saved was not. */
} view_exports;

/** `stem` and `ending`, with a number between them if that name is taken. */
file_path exports_free_name(const char *stem, const char *ending);

/** The stem of the names that keys give to files, which go to the current folder. */
short_string exports_quick_stem(viewer *v);

/** Whether File, Export is of the selection. The command's `text`, if any, means the whole. */
bool exports_use_selection(const viewer *v);
void exports_choose_extent(viewer *v, const command_args *args);

/** Runs `tonefall COMMAND PROJECT -o PATH` on the selection, or on all if there is none, with the
 *  present settings and `more` words, which end with NULL. `more` may be NULL. */
void exports_run(viewer *v, command_id command, const char *name, const char *path,
                 const char *const *more);

/** Whether a saved file has all of this take but its last moments. */
bool exports_cover(const view_exports *exports, take *audio);

/** Whether sound or a screenshot is being saved; and whether anything is, that can be cancelled. */
bool exports_are_saving(const view_exports *exports);
bool exports_are_running(const viewer *v);

/** From 0 to 1; 1 when there is none. */
double exports_progress(const view_exports *exports);

/** Call it after a frame has been drawn. */
void exports_after_frame(viewer *v);

/** Tells of what has finished. */
void exports_poll(viewer *v);

/** Waits for what is under way, unless a signal says not to. */
void exports_finish(viewer *v);

/* Commands. `text` is a path, but for the first it is "wav" or "flac". That one saves the untouched
 * audio of the singing if that is on, else of the chosen track, else of the main one. The second
 * saves what is heard. */
void exports_quick_sound(viewer *v, const command_args *args);
void exports_sound(viewer *v, const command_args *args);
void exports_screenshot(viewer *v, const command_args *args);
void exports_picture(viewer *v, const command_args *args);
void exports_video(viewer *v, const command_args *args);
void exports_numbers(viewer *v, const command_args *args);
void exports_marks(viewer *v, const command_args *args);
void exports_raven(viewer *v, const command_args *args);
void exports_cancel(viewer *v, const command_args *args);
