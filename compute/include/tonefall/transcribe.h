/** Every note of a recording, found by a small neural network on the constant-Q transform.
 *
 *  Analysis gives **candidates**, each with a confidence. cqt_notes_select turns candidates into
 *  notes at any threshold, with no new analysis. Candidates do not depend on how the audio
 *  arrives, on the stretches asked for, on the number of threads, or on the device.
 */
#ifndef TONEFALL_TRANSCRIBE_H
#define TONEFALL_TRANSCRIBE_H

#include <tonefall.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/** A0 to C8. */
enum { CQT_LOWEST_HEARD_NOTE = 21, CQT_HEARD_NOTES = 88 };

/** The confidence of the weakest candidates, and the threshold that suits most music. */
#define CQT_LEAST_CONFIDENCE 0.05F
#define CQT_DEFAULT_CONFIDENCE 0.5F

typedef struct {
    double start_seconds, end_seconds; /**< From the source's sample 0. */
    int note;
    int velocity;     /**< From 1 to 127, by the level of the note's partials at its start. */
    float confidence; /**< Up to 1. */
} cqt_heard_note;

/** Start with all zeros, and release with cqt_notes_free. */
typedef struct {
    cqt_heard_note *notes;
    size_t count, capacity;
} cqt_note_list;

bool cqt_notes_append(cqt_note_list *list, const cqt_heard_note *notes, size_t count,
                      cqt_error *error);
void cqt_notes_free(cqt_note_list *list);

/** Keeps the candidates with at least this confidence, in order of start and then pitch. One that
 *  is left out lengthens the note that it interrupted. Select from a copy to try other values. */
void cqt_notes_select(cqt_note_list *list, float confidence);

/** Every field but `sample_rate` may be left zero for its default. */
typedef struct {
    double sample_rate;
    /** The network follows a tuning up to about 45 cents either side of this. */
    double a4_hz;
    unsigned threads; /**< Default one per core. */
} cqt_transcriber_options;

/** Appends the notes of a whole source to `notes`, selected at CQT_DEFAULT_CONFIDENCE. */
bool cqt_find_notes(const cqt_source *source, const cqt_transcriber_options *options,
                    cqt_note_list *notes, cqt_error *error);

/** Analyses one signal forwards from a position, in constant memory. One thread at a time. */
typedef struct cqt_transcriber cqt_transcriber;

cqt_transcriber *cqt_transcriber_create(const cqt_transcriber_options *options, cqt_error *error);
void cqt_transcriber_destroy(cqt_transcriber *transcriber);

/** The network's work for a second of audio, for a device's `expected_flop`. */
#define CQT_NOTE_FLOP_PER_SECOND 5.6e8

/** Runs the network, which is nearly all the work, on this device instead of the CPU. That suits
 *  long stretches, not live audio. Call it once, before advancing; the device must outlive the
 *  transcriber. On a CPU with no fused multiply-add, candidates may then differ by rounding. */
bool cqt_transcriber_use_device(cqt_transcriber *transcriber, cqt_device *device, cqt_error *error);

/** Forgets the signal. From now on only candidates that start at or after `sample` are given.
 *  Analysis resumes 4.4 s before it, as those seconds affect them. */
void cqt_transcriber_seek(cqt_transcriber *transcriber, int64_t sample);

/** Analyses up to `sample`, or as far as the source allows, and appends the candidates that have
 *  ended. It reads only forwards, and never more than half a second behind its last read. */
bool cqt_transcriber_advance(cqt_transcriber *transcriber, const cqt_source *source, int64_t sample,
                             cqt_note_list *candidates, cqt_error *error);

/** No new candidate will start before this sample. It lies under 0.8 s behind a growing source,
 *  and is INT64_MAX once a complete source has been analysed. */
int64_t cqt_transcriber_position(const cqt_transcriber *transcriber);

/** Appends the candidates that advancing has not yet given, as they now appear. A note is among
 *  them within 0.4 s of its start; past the position, one may still change or vanish. */
bool cqt_transcriber_pending(const cqt_transcriber *transcriber, cqt_note_list *candidates,
                             cqt_error *error);

/** Appends the candidates that start from `first_sample` to before `end_sample`, following each to
 *  its end, or to that of the audio so far. Adjacent stretches add up to the whole. */
bool cqt_transcribe(cqt_transcriber *transcriber, const cqt_source *source, int64_t first_sample,
                    int64_t end_sample, cqt_note_list *candidates, cqt_error *error);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
