/* tonefall audio: writes a file as the player would play it. */
#include "app/commands/batch.h"
#include "app/commands/commands.h"
#include "app/formats/decoder.h"
#include "app/platform/report.h"
#include "app/sound/filter/box_text.h"
#include "app/sound/playback/heard_export.h"

#include <math.h>

/* More than the decoder gives at once. */
enum { DECODER_PIECE_SAMPLES = 1 << 18 };

/** Release `how` even after a failure. */
static bool read_hearing(const options *opts, hearing *how, cqt_error *error) {
    const user_settings *settings = &opts->settings;
    const double a4_hz = settings->naming.a4_hz;
    *how = (hearing){.speed = settings->speed,
                     .shift_semitones = settings->shift_semitones,
                     .tape = settings->tape,
                     .channel = settings->channel};
    return hearing_check(how, error) &&
           (how->lists[HEARING_KEEP] = box_list_parse(&opts->keep, "--keep", a4_hz, error)) &&
           (how->lists[HEARING_REMOVE] = box_list_parse(&opts->remove, "--remove", a4_hz, error));
}

static bool decode_more(decoder *dec, take *audio, cqt_error *error) {
    decoded_audio piece;
    if (!decoder_read(dec, &piece, error)) {
        return false;
    }
    if (piece.count == 0) {
        take_finish(audio);
    }
    return take_append(audio, piece.samples, piece.count, error);
}

static sample_range range_of(const options *opts, unsigned sample_rate) {
    const int64_t first = llround(opts->start_seconds * sample_rate);
    const int64_t length = llround(fmax(1, opts->duration_seconds * sample_rate));
    return (sample_range){first, opts->duration_seconds > 0 ? first + length : INT64_MAX};
}

static bool run_export(batch_job *job, heard_export *writer, decoder *dec, take *audio,
                       sample_range range, cqt_error *error) {
    for (export_state state; (state = heard_export_step(writer, error)) != EXPORT_DONE;) {
        if (state == EXPORT_FAILED ||
            (state == EXPORT_STARVED && !decode_more(dec, audio, error))) {
            return false;
        }
        const double end = fmin((double)range.end, (double)decoder_expected_samples(dec));
        const double done = (double)(heard_export_position(writer) - range.first);
        if (!batch_progress(
                job, end > (double)range.first ? done / (end - (double)range.first) : -1, error)) {
            return false;
        }
    }
    return true;
}

/** Decodes up to the range's first sample, so that nothing is written if there is none. */
static bool reach_start(batch_job *job, const options *opts, decoder *dec, take *audio,
                        int64_t first, cqt_error *error) {
    take_extent extent;
    while ((extent = take_measure(audio)).kept.end <= first && extent.growing) {
        if (!decode_more(dec, audio, error) || !batch_progress(job, 0, error)) {
            return false;
        }
    }
    return extent.kept.end > first ||
           cqt_fail(error, CQT_ERROR_RANGE, "--start %g is past the end of the audio, at %g s",
                    opts->start_seconds, (double)extent.kept.end / take_format(audio).sample_rate);
}

static bool convert(batch_lane *lane, batch_job *job, cqt_error *error) {
    const options *opts = lane->opts;
    decoder *dec = decoder_open(job->input, &job->decoding, error);
    if (!dec) {
        return false;
    }
    const audio_format format = decoder_format(dec);
    const sample_range range = range_of(opts, format.sample_rate);
    const double keep_seconds =
        HEARD_EXPORT_KEEP_SECONDS + (double)DECODER_PIECE_SAMPLES / format.sample_rate;
    hearing how;
    take *audio = NULL;
    heard_export *writer = NULL;
    const bool done =
        read_hearing(opts, &how, error) && (audio = take_create(format, keep_seconds, error)) &&
        reach_start(job, opts, dec, audio, range.first, error) &&
        (writer = heard_export_create(&(play_course){.audio = audio, .how = how}, range, job->out,
                                      opts->format == FORMAT_FLAC, false, error)) &&
        run_export(job, writer, dec, audio, range, error);
    heard_export_destroy(writer);
    take_destroy(audio);
    hearing_release(&how);
    decoder_close(dec);
    return done;
}

int command_audio(const options *opts) {
    hearing how;
    cqt_error error;
    const bool usable = read_hearing(opts, &how, &error);
    hearing_release(&how);
    if (!usable) {
        report_error(&error);
        return STATUS_USAGE;
    }
    return batch_run(opts, &(batch_command){.convert = convert});
}
