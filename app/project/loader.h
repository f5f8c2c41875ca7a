/** Decodes a file or a pipe into a take, on a thread of its own. */
#pragma once

#include "app/formats/decoder.h"
#include "app/project/take.h"

typedef struct loader loader;

typedef struct {
    decoder_options decoding;
    /** Keeps the chosen channel alone, as a mono take to be read as the mix: less work where
     * nothing will be played or saved. */
    bool channel_only;
    double keep_seconds; /**< As take_create has it. */
    /** Drops nothing until loader_release_start, so that a recorder can have the beginning. */
    bool claims_start;
    double stop_seconds; /**< Stops decoding once it has this much; 0 decodes everything. */
    /** A signal to stop is no failure, and leaves the take growing. Not for loader_wait. */
    bool rests_on_signal;
} loader_options;

/** Returns when the format is known, with decoder_open's errors. "-" is standard input. */
loader *loader_start(const char *path, const loader_options *options, cqt_error *error);

/** Stops promptly, and lets go of the take. */
void loader_destroy(loader *load);

void loader_release_start(loader *load);

/** Whether it is a MIDI file that is being synthesised. */
bool loader_is_song(const loader *load);

/** The take is finished when loading ends or fails. */
take *loader_take(const loader *load);

/** The likely final length: never less than what the take holds, and exact once it is finished.
 *  0 while there is no telling, as on a pipe. Progress is the take's length over this. */
int64_t loader_expected_samples(const loader *load);

/** False once loading has failed, as on a full disk. The take keeps what came before. */
bool loader_check(const loader *load, cqt_error *error);

/** Waits for the end of loading, which a signal to stop hastens, then does as loader_check. */
bool loader_wait(const loader *load, cqt_error *error);
