/** `tonefall pitch`: one voice's pitch as CSV, or its notes as MIDI, written as the audio loads. */
#include "app/commands/batch.h"
#include "app/commands/commands.h"
#include "app/formats/midi.h"
#include "app/formats/scala.h"
#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/project/loader.h"

#include <math.h>

enum {
    MOST_BLOCK_FRAMES = 512,
    BLOCK_SECONDS = 4,
    CONTEXT_SECONDS = 2, /* Beyond the tracker's reach at any rate. */
};

#define WAIT_SECONDS 0.1

typedef struct {
    const options *opts;
    batch_job *job;
    loader *load;
    take_channel audio;
    unsigned sample_rate;
    frame_span frames;
    cqt_naming naming;
    cqt_temperament *temperament;
    cqt_tracker *tracker;
    cqt_segmenter *segmenter; /**< These two for MIDI only. */
    midi_track *midi;
} pitch_run;

static double frame_seconds(const pitch_run *run, int64_t frame) {
    return (double)frame * run->opts->settings.hop_samples / run->sample_rate;
}

static double fraction_done(const pitch_run *run, int64_t frame) {
    const int64_t expected = loader_expected_samples(run->load) / run->opts->settings.hop_samples;
    const int64_t last = expected < run->frames.last ? expected : run->frames.last;
    const int64_t first = run->frames.first;
    return last > first ? (double)(frame - first) / (double)(last - first) : -1;
}

/** Waits for this many samples, or all that there are, with the output done up to `frame`. */
static bool wait_for(pitch_run *run, int64_t samples, int64_t frame, cqt_error *error) {
    take_extent extent;
    do {
        extent = take_wait(run->audio.audio, samples, WAIT_SECONDS);
        if (!batch_progress(run->job, fraction_done(run, frame), error)) {
            return false;
        }
    } while (extent.growing && extent.kept.end < samples);
    return loader_check(run->load, error);
}

static bool find_tuning(pitch_run *run, cqt_error *error) {
    if (!wait_for(run, INT64_MAX, run->frames.first, error)) {
        return false;
    }
    const cqt_source source = take_source(&run->audio);
    return batch_find_tuning(run->job, &source, run->sample_rate, &run->naming, error);
}

static void write_row(const pitch_run *run, int64_t frame, cqt_pitch pitch) {
    output *out = run->job->out;
    const double seconds = frame_seconds(run, frame);
    if (pitch.hz == 0) {
        output_printf(out, NULL, "%.6f,,,,0.000\n", seconds);
        return;
    }
    const cqt_note note = cqt_temperament_note(run->temperament, pitch.hz, run->naming.a4_hz);
    const double cents = fabs(note.cents) < 0.005 ? 0 : note.cents; /* Never "-0.00". */
    output_printf(out, NULL, "%.6f,%.4f,%s,%.2f,%.3f\n", seconds, pitch.hz,
                  cqt_note_name(note.number, &run->naming, CQT_ASCII).text, cents,
                  pitch.confidence);
}

static bool write_block(pitch_run *run, const cqt_source *source, int64_t first, size_t count,
                        cqt_error *error) {
    const unsigned hop = run->opts->settings.hop_samples;
    cqt_pitch pitches[MOST_BLOCK_FRAMES];
    const double began = clock_seconds();
    if (!cqt_track(run->tracker, source, first * hop, hop, count, pitches, error)) {
        return false;
    }
    stats_add_time(&run->job->stats, "pitch", clock_seconds() - began);
    if (!run->midi && first == run->frames.first) {
        output_printf(run->job->out, NULL, "time,hz,note,cents,confidence\n");
    }
    for (size_t i = 0; i < count; i++) {
        cqt_note_event note;
        if (!run->midi) {
            write_row(run, first + (int64_t)i, pitches[i]);
        } else if (cqt_segmenter_push(run->segmenter, pitches[i], &note)) {
            midi_add(run->midi, note, frame_seconds(run, run->frames.first));
        }
    }
    return output_check(run->job->out, error);
}

static bool write_frames(pitch_run *run, cqt_error *error) {
    const int64_t hop = run->opts->settings.hop_samples;
    const int64_t reach = (int64_t)cqt_tracker_reach_samples(run->tracker);
    const int64_t block =
        (int64_t)fmin(MOST_BLOCK_FRAMES, 1 + BLOCK_SECONDS / frame_seconds(run, 1));
    int64_t last = run->frames.last;
    for (int64_t first = run->frames.first; first <= last; first += block) {
        if (!wait_for(run, (first + block) * hop + reach, first, error)) {
            return false;
        }
        const cqt_source source = take_source(&run->audio);
        if (!source.growing && source.samples / hop < last) {
            last = source.samples / hop;
        }
        const int64_t count = last + 1 - first < block ? last + 1 - first : block;
        run->job->stats.samples = source.samples;
        if (!batch_check_start(run->opts, run->sample_rate, source.samples, error) ||
            !write_block(run, &source, first, (size_t)count, error)) {
            return false;
        }
    }
    return true;
}

static bool write_midi(pitch_run *run, cqt_error *error) {
    run->segmenter = cqt_segmenter_create(frame_seconds(run, 1), run->naming.a4_hz, error);
    run->midi = midi_create(error);
    if (!run->segmenter || !run->midi || !write_frames(run, error)) {
        return false;
    }
    for (cqt_note_event note; cqt_segmenter_finish(run->segmenter, &note);) {
        midi_add(run->midi, note, frame_seconds(run, run->frames.first));
    }
    return midi_write(run->midi, run->job->out, error);
}

/** Only a range that the user named binds the tracker. */
static cqt_tracker *create_tracker(const user_settings *settings, unsigned sample_rate,
                                   cqt_error *error) {
    const cqt_params range = settings_params(settings, sample_rate);
    return cqt_tracker_create_in_range(
        sample_rate, settings_given(settings, SETTING_FMIN) ? range.fmin_hz : 0,
        settings_given(settings, SETTING_FMAX) ? range.fmax_hz : 0, error);
}

static bool open_input(pitch_run *run, cqt_error *error) {
    const options *opts = run->opts;
    loader_options wanted = {.decoding = run->job->decoding, .channel_only = true};
    if (opts->duration_seconds > 0 && !opts->settings.a4_auto) {
        wanted.stop_seconds = opts->start_seconds + opts->duration_seconds + CONTEXT_SECONDS;
    }
    run->load = loader_start(run->job->input, &wanted, error);
    if (!run->load) {
        return false;
    }
    run->audio.audio = loader_take(run->load);
    run->sample_rate = take_format(run->audio.audio).sample_rate;
    run->frames = batch_frames(opts, run->sample_rate);
    run->job->stats =
        (run_stats){.backend = CQT_BACKEND_CPU, .device = "CPU", .sample_rate = run->sample_rate};
    run->tracker = create_tracker(&opts->settings, run->sample_rate, error);
    return run->tracker != NULL;
}

static bool convert(batch_lane *lane, batch_job *job, cqt_error *error) {
    const options *opts = lane->opts;
    pitch_run run = {.opts = opts, .job = job, .naming = opts->settings.naming};
    run.temperament = temperament_open(opts->settings.temperament, opts->settings.tonic, error);
    if (!run.temperament) {
        lane->broken = true;
        return false;
    }
    const bool done =
        open_input(&run, error) && (!opts->settings.a4_auto || find_tuning(&run, error)) &&
        (opts->format == FORMAT_MID ? write_midi(&run, error) : write_frames(&run, error));
    midi_destroy(run.midi);
    cqt_segmenter_destroy(run.segmenter);
    cqt_tracker_destroy(run.tracker);
    loader_destroy(run.load);
    cqt_temperament_destroy(run.temperament);
    return done;
}

int command_pitch(const options *opts) {
    if (opts->backend == CQT_BACKEND_OPENCL) {
        report_note("pitch runs on the CPU, whatever --backend says");
    }
    return batch_run(opts, &(batch_command){.convert = convert});
}
