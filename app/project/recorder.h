/** Saves a take as 32-bit float WAV or 24-bit FLAC, on a thread of its own. */
#pragma once

#include "app/platform/output.h"
#include "app/project/take.h"

typedef struct recorder recorder;

/** Fails unless `path` ends in .wav or .flac, or is "-", which is WAV. */
bool recorder_check_name(const char *path, cqt_error *error);

/** Starts saving `range`, which appears whole or not at all. Both functions take over `out`, even
 *  on failure; its name gives the format. The recorder retains `audio`. */
recorder *recorder_save(take *audio, sample_range range, output *out, cqt_error *error);

/** Starts saving all of the take, as it grows. The file appears with the first audio and is kept
 *  playable, so a crash costs under a second of it. */
recorder *recorder_follow(take *audio, output *out, cqt_error *error);

/** Whether the thread has ended, by finishing or by failing, so that recorder_finish is instant. */
bool recorder_done(const recorder *rec);

/** Saves the rest of the range, or what the followed take holds by now, and completes the file. */
bool recorder_finish(recorder *rec, cqt_error *error);

/** The file's name. Call it after recorder_finish. */
const char *recorder_path(const recorder *rec);

/** Without recorder_finish first, this stops promptly and a range is not saved. */
void recorder_destroy(recorder *rec);
