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

/** Starts saving the take from sample `first`, as it grows, and in a WAV as it is overwritten. The
 *  take waits for the recorder rather than drop any of it. The file appears with the first audio
 * and is kept playable, so a crash costs under a second of it. */
recorder *recorder_follow(take *audio, int64_t first, output *out, cqt_error *error);

/** Whether the thread has ended, by finishing or by failing, so that recorder_finish is instant. */
bool recorder_done(const recorder *rec);

/** The sample up to which the file is playable under its name; 0 before it has appeared. */
int64_t recorder_written(const recorder *rec);

/** How much of a range has been saved, from 0 to 1. */
double recorder_progress(const recorder *rec);

/** Whether the file was deleted, and has been written again. */
bool recorder_was_restored(const recorder *rec);

/** Saves the rest of the range, or what the followed take holds by now, and completes the file. */
bool recorder_finish(recorder *rec, cqt_error *error);

/** The file's name. Call it once the file has appeared. */
file_path recorder_path(recorder *rec);

/** Without recorder_finish first, this stops promptly and a range is not saved. */
void recorder_destroy(recorder *rec);
