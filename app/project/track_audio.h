/** The sound of one track: a file, a take that is recorded here, or standard input.
 *
 *  A file is opened, and compared with what it was, in the background. Use the functions from one
 *  thread. The fields may be read, and are set here alone unless they say otherwise. */
#pragma once

#include "app/platform/files.h"
#include "app/platform/job.h"
#include "app/project/loader.h"

/** What a file held when the user last chose it. All zeros is unknown. */
typedef struct {
    file_stamp stamp;
    char hash[33]; /**< Of all its bytes, in hexadecimal; empty until it has been read through. */
} file_identity;

typedef enum {
    AUDIO_CLOSED,
    AUDIO_OPENING,
    AUDIO_READY,
    AUDIO_CHANGED, /**< It is open, but is not the file that it was. */
    AUDIO_MISSING, /**< It cannot be found or decoded. */
} audio_state;

typedef struct {
    unsigned holders;
    file_path path;  /**< Absolute; empty for sound that came from no file. */
    file_path given; /**< As it was named, for messages. */
    decoder_options decoding;
    file_identity identity;
    /** Whether it would be gone, were the project not to keep it. */
    bool needs_keeping;
    /* Its owner sets these. */
    bool may_be_pipe; /**< The user named it, so it may be anything that can be read, or "-". */
    bool trouble_told;

    audio_state state;
    cqt_error trouble; /**< For AUDIO_CHANGED and AUDIO_MISSING. It does not name the file. */
    take *audio;       /**< NULL until it is open. */
    loader *load;      /**< NULL for a recorded take. */

    loader_options loading;
    background_job *task;
    loader *opened;
    file_identity found;
} track_audio;

/** A closed file. */
track_audio *track_audio_of_file(const char *path, decoder_options decoding, file_identity identity,
                                 cqt_error *error);

/** These retain the take, or take over the loader even on failure. */
track_audio *track_audio_of_take(take *audio, cqt_error *error);
track_audio *track_audio_of_loader(loader *load, cqt_error *error);

track_audio *track_audio_retain(track_audio *sound);
void track_audio_destroy(track_audio *sound);

/** Starts to open a closed file. Its own track and rate replace those of `how`. */
void track_audio_open(track_audio *sound, loader_options how);

/** Takes in what the background has found, and returns whether the state or the identity changed.
 *  With `identify`, a file that has never been read through for its hash now is. */
bool track_audio_poll(track_audio *sound, bool identify);

/** Waits until it is open, and fails if it is missing. With `compared`, also until it has been
 *  compared with what it was. */
bool track_audio_wait(track_audio *sound, bool compared, cqt_error *error);

/** Compares a closed file with what it was, at once, and sets its state. */
void track_audio_compare(track_audio *sound);

/** Fails, naming the file, if it is missing or has changed, if loading it failed, or if its take
 * has met a full disk. */
bool track_audio_check(const track_audio *sound, cqt_error *error);

/** How much has loaded, from 0 to 1. */
double track_audio_progress(const track_audio *sound);

/** Its length; while it loads, a guess. */
double track_audio_seconds(const track_audio *sound);
