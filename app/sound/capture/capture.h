/** Live sound flowing into one take, from whichever input is chosen.
 *
 *  The take's format is that of the first input; later ones are converted to it, so the history
 *  and a recording survive a switch. While the input is lost the take keeps growing, as a gap.
 *  None of these functions waits for a device. */
#pragma once

#include "app/project/take.h"
#include "app/sound/device/system.h"

typedef struct capture capture;

typedef struct {
    bool demo;              /**< Start with the demo signal instead of a device. */
    const char *device;     /**< An index or part of a name; NULL is the default input. */
    channel_choice channel; /**< At most two channels are opened unless this needs more. */
    double keep_seconds;    /**< As for take_create. */
} capture_options;

/** A named device that does not exist shows later, as SOUND_FAILED. */
capture *capture_create(sound_system *sound, const capture_options *options, cqt_error *error);

/** Destroys the take too. */
void capture_destroy(capture *input);

/** Stops listening and finishes the take, so that it and the counts no longer change. */
void capture_stop(capture *input);

/** NULL until the first audio arrives, then always the same. */
take *capture_take(capture *input);

/** Moves to the next input in the device list, monitors included, and from the demo to the
 *  device in use before it. */
void capture_next_input(capture *input);

/** Moves to this input, named as in capture_options or by a sound_choice's key. One that is
 *  missing shows as SOUND_ABSENT, and is waited for. */
void capture_use_input(capture *input, const char *device);
void capture_use_demo(capture *input);

/** While nobody watches the newest audio, it may reach the take up to 0.2 s late,
 *  which costs less. None is lost. */
void capture_set_unhurried(capture *input, bool unhurried);

typedef struct {
    sound_status device;
    bool demo;
    int64_t samples_dropped; /**< Gaps, apart from the moment that a switch of inputs takes. */
    float peak;              /**< The largest amplitude lately, falling by 24 dB a second. */
    bool clipping;           /**< Full scale was reached in the last second or two. */
} capture_status;

capture_status capture_read_status(capture *input);

/** When, by clock_seconds, PortAudio's callback delivered this sample of the take. NAN if that
 *  was over some ten seconds ago, is yet to come, or never happened because it lies in a gap. */
double capture_arrival_seconds(capture *input, int64_t sample);

/** When, by clock_seconds, this sample reached the microphone. NAN as above. */
double capture_sounded_seconds(capture *input, int64_t sample);
