/** tonefall export: the transform's numbers, streamed from the decoder to the file. */
#include "app/commands/commands.h"

#include "app/commands/batch.h"
#include "app/formats/decoder.h"
#include "app/formats/matrix.h"
#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/project/loader.h"

#include <libavutil/common.h>

enum {
    /* Frames are pulled in blocks as large as these two allow. */
    BLOCK_FLOATS = 1 << 21,
    BLOCK_SAMPLES = 1 << 21,
    TAKE_PIECE_SAMPLES = 1 << 14,
    /* How long a pipe is taken to be, in choosing a device. */
    PIPE_SECONDS = 180,
};

/** What is kept from one input to the next. All but the device depend on the rate and tuning. */
typedef struct {
    cqt_device *device;
    double a4_hz;
    cqt_plan *plan;
    cqt_engine *engine;
    size_t block_frames;
    float *block;
    float gains[CQT_MAX_BINS]; /**< To librosa's scale. */
    double hz[CQT_MAX_BINS];
    cqt_name classes[CQT_PITCH_CLASSES];
} exporter;

/** One input on its way. */
typedef struct {
    options opts; /**< With the tuning filled in. */
    batch_job *job;
    exporter *tools;
    /** Audio comes straight from `dec`; or from `load`, where the tuning had to be heard first. */
    decoder *dec;
    loader *load;
    unsigned sample_rate;
    int64_t samples;
    frame_span wanted; /**< The frames not yet written. */
    cqt_stream *stream;
    matrix *table;
    double lap_seconds;
    float piece[TAKE_PIECE_SAMPLES];
} export_run;

static void drop_plan(exporter *tools) {
    cqt_engine_destroy(tools->engine);
    cqt_plan_destroy(tools->plan);
    free(tools->block);
    tools->engine = NULL;
    tools->plan = NULL;
    tools->block = NULL;
}

static void release(void *state) {
    exporter *tools = state;
    drop_plan(tools);
    cqt_device_close(tools->device);
    free(tools);
}

/** Books the time since the last call to `stage`. */
static void lap(export_run *run, const char *stage) {
    const double now = clock_seconds();
    stats_add_time(&run->job->stats, stage, now - run->lap_seconds);
    run->lap_seconds = now;
}

static bool open_audio(export_run *run, cqt_error *error) {
    options *opts = &run->opts;
    if (!opts->settings.a4_auto) {
        run->dec = decoder_open(run->job->input, &run->job->decoding, error);
        run->sample_rate = run->dec ? decoder_format(run->dec).sample_rate : 0;
        return run->dec != NULL;
    }
    run->load = loader_start(
        run->job->input, &(loader_options){.decoding = run->job->decoding, .channel_only = true},
        error);
    if (!run->load || !loader_wait(run->load, error)) {
        return false;
    }
    take_channel view = {.audio = loader_take(run->load)};
    const cqt_source source = take_source(&view);
    run->sample_rate = take_format(view.audio).sample_rate;
    return batch_find_tuning(run->job, &source, run->sample_rate, &opts->settings.naming, error);
}

static bool read_audio(export_run *run, decoded_audio *piece, cqt_error *error) {
    if (run->dec) {
        return decoder_read(run->dec, piece, error);
    }
    const int64_t left = loader_expected_samples(run->load) - run->samples;
    *piece = (decoded_audio){.mono = run->piece, .count = (size_t)FFMIN(left, TAKE_PIECE_SAMPLES)};
    return take_read(loader_take(run->load), run->samples, piece->count, run->piece, error);
}

/** Where decoding is likely to stop, or 0 if there is no telling. */
static int64_t expected_end(const export_run *run) {
    const int64_t whole =
        run->dec ? decoder_expected_samples(run->dec) : loader_expected_samples(run->load);
    return FFMIN(whole, (run->wanted.last + 1) * run->opts.settings.hop_samples);
}

static short_string string_of_bytes(double bytes) {
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < FF_ARRAY_ELEMS(units); unit++) {
        bytes /= 1000;
    }
    return string_of("%.3g %s", bytes, units[unit]);
}

/** Only a warning, as the length that a file states may be wrong. */
static void warn_of_size(const export_run *run, const matrix_shape *shape) {
    const double frames =
        (double)expected_end(run) / (double)shape->hop_samples - (double)shape->first_frame;
    const double bytes =
        frames * (double)shape->bins * sizeof(float) * (shape->complex_values ? 2 : 1);
    const double room = output_room_bytes(run->job->out);
    if (bytes > room) {
        report_warning("%s needs %s or more, but its disk has %s free; make room, raise --hop, or "
                       "use fewer bins",
                       output_path(run->job->out), string_of_bytes(bytes).text,
                       string_of_bytes(room).text);
    }
}

static bool open_device(export_run *run, batch_lane *lane, cqt_error *error) {
    const int64_t ahead = expected_end(run) - run->wanted.first * run->opts.settings.hop_samples;
    const size_t samples = ahead > 0 ? (size_t)ahead : (size_t)PIPE_SECONDS * run->sample_rate;
    cqt_device_options choice = lane->device;
    choice.expected_flop = cqt_plan_flop(run->tools->plan, samples) * (double)run->job->inputs_left;
    run->tools->device = cqt_device_open(&choice, error);
    lane->broken = !run->tools->device;
    lap(run, "device");
    return !lane->broken;
}

static void describe_bins(exporter *tools, const options *opts) {
    for (size_t bin = 0; bin < cqt_plan_params(tools->plan)->bins; bin++) {
        tools->hz[bin] = cqt_plan_bin_hz(tools->plan, (double)bin);
        tools->gains[bin] = (float)(sqrt(cqt_plan_window_samples(tools->plan, bin)) / 2);
    }
    for (int class = 0; opts->settings.chroma && class < CQT_PITCH_CLASSES; class ++) {
        enum { MIDDLE_C = 60 };
        tools->hz[class] = cqt_note_to_hz(MIDDLE_C + class, tools->a4_hz);
        tools->classes[class] = cqt_class_name(MIDDLE_C + class, &opts->settings.naming, CQT_ASCII);
    }
}

static bool prepare_engine(export_run *run, batch_lane *lane, cqt_error *error) {
    exporter *tools = run->tools;
    const options *opts = &run->opts;
    if (tools->engine && cqt_plan_params(tools->plan)->sample_rate == run->sample_rate &&
        tools->a4_hz == opts->settings.naming.a4_hz) {
        return true;
    }
    drop_plan(tools);
    tools->a4_hz = opts->settings.naming.a4_hz;
    tools->plan = settings_plan(&opts->settings, run->sample_rate, error);
    lap(run, "plan");
    if (!tools->plan || (!tools->device && !open_device(run, lane, error))) {
        return false;
    }
    describe_bins(tools, opts);
    const size_t bins = cqt_plan_params(tools->plan)->bins;
    const size_t floats = FFMAX(bins * (opts->complex_values ? 2 : 1), CQT_PITCH_CLASSES);
    tools->block_frames =
        FFMIN(BLOCK_FLOATS / floats, BLOCK_SAMPLES / opts->settings.hop_samples + 1);
    tools->block = malloc(tools->block_frames * floats * sizeof *tools->block);
    if (!tools->block) {
        return cqt_out_of_memory(error);
    }
    tools->engine = cqt_engine_create(tools->device, tools->plan, error);
    lap(run, "plan");
    return tools->engine != NULL;
}

static bool begin_output(export_run *run, cqt_error *error) {
    const options *opts = &run->opts;
    const exporter *tools = run->tools;
    const cqt_params *params = cqt_plan_params(tools->plan);
    report_verbose("%s: %zu bins from %.6g to %.6g Hz, a frame every %u samples at %u Hz, on %s",
                   decoder_name(run->job->input), params->bins, params->fmin_hz, params->fmax_hz,
                   opts->settings.hop_samples, run->sample_rate, cqt_device_name(tools->device));
    const matrix_shape shape = {.csv = opts->format == FORMAT_CSV,
                                .complex_values = opts->complex_values,
                                .no_axes = !opts->axes,
                                .bins = opts->settings.chroma ? CQT_PITCH_CLASSES : params->bins,
                                .hz = tools->hz,
                                .names = opts->settings.chroma ? tools->classes : NULL,
                                .first_frame = run->wanted.first,
                                .hop_samples = opts->settings.hop_samples,
                                .sample_rate = run->sample_rate};
    warn_of_size(run, &shape);
    const cqt_output kind = opts->complex_values     ? CQT_COMPLEX
                            : opts->settings.sharpen ? CQT_SHARPENED
                                                     : CQT_MAGNITUDE;
    return (run->table = matrix_create(run->job->out, &shape, error)) &&
           (run->stream = cqt_stream_create(tools->engine, kind, run->wanted.first, error));
}

static void scale_as_librosa(const export_run *run, size_t frames) {
    const size_t bins = cqt_plan_params(run->tools->plan)->bins;
    const unsigned shift = run->opts.complex_values;
    float *frame = run->tools->block;
    for (size_t t = 0; t < frames; t++, frame += bins << shift) {
        for (size_t i = 0; i < bins << shift; i++) {
            frame[i] *= run->tools->gains[i >> shift];
        }
    }
}

/** In place: forwards if frames shrink, and backwards if they grow. */
static void fold_to_chroma(const exporter *tools, size_t frames) {
    const cqt_params *params = cqt_plan_params(tools->plan);
    for (size_t i = 0; i < frames; i++) {
        const size_t t = params->bins >= CQT_PITCH_CLASSES ? i : frames - 1 - i;
        float chroma[CQT_PITCH_CLASSES];
        cqt_chroma(tools->block + t * params->bins, params->bins, params->fmin_hz,
                   params->bins_per_octave, tools->a4_hz, chroma);
        memcpy(tools->block + t * CQT_PITCH_CLASSES, chroma, sizeof chroma);
    }
}

static void to_decibels(float *values, size_t count) {
    const float silence = powf(10, CQT_SILENCE_DB / 20.0F), db_per_doubling = 20 * log10f(2);
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] > silence ? db_per_doubling * log2f(values[i]) : CQT_SILENCE_DB;
    }
}

static bool write_block(export_run *run, size_t frames, cqt_error *error) {
    const options *opts = &run->opts;
    const exporter *tools = run->tools;
    if (!cqt_stream_pull(run->stream, frames, tools->block, error)) {
        return false;
    }
    lap(run, "transform");
    if (opts->scale == SCALE_LIBROSA) {
        scale_as_librosa(run, frames);
    }
    if (opts->settings.chroma) {
        fold_to_chroma(tools, frames);
    }
    if (opts->db) {
        const size_t rows =
            opts->settings.chroma ? CQT_PITCH_CLASSES : cqt_plan_params(tools->plan)->bins;
        to_decibels(tools->block, frames * rows);
    }
    run->wanted.first += (int64_t)frames;
    const bool written = matrix_write(run->table, tools->block, frames, error);
    lap(run, "write");
    return written;
}

static bool show_progress(const export_run *run, cqt_error *error) {
    const int64_t end = expected_end(run);
    return batch_progress(run->job, end > 0 ? (double)run->samples / (double)end : -1, error);
}

/** Writes the whole blocks that are ready, and at the end the rest. */
static bool write_ready(export_run *run, bool ended, cqt_error *error) {
    while (run->wanted.first <= run->wanted.last) {
        const size_t full = (size_t)FFMIN((int64_t)run->tools->block_frames,
                                          run->wanted.last - run->wanted.first + 1);
        const size_t frames = FFMIN(cqt_stream_ready(run->stream), full);
        if (frames == 0 || (frames < full && !ended)) {
            break;
        }
        if (!write_block(run, frames, error) || !show_progress(run, error)) {
            return false;
        }
    }
    return true;
}

static bool stream_frames(export_run *run, cqt_error *error) {
    for (bool ended = false; !ended && run->wanted.first <= run->wanted.last;) {
        decoded_audio piece;
        if (!read_audio(run, &piece, error)) {
            return false;
        }
        lap(run, "decode");
        run->samples += (int64_t)piece.count;
        ended = piece.count == 0;
        if (ended) {
            cqt_stream_finish(run->stream);
        } else if (!cqt_stream_push(run->stream, piece.mono, piece.count, error)) {
            return false;
        }
        lap(run, "transform");
        if (!show_progress(run, error) || !write_ready(run, ended, error)) {
            return false;
        }
    }
    return batch_check_start(&run->opts, run->sample_rate, run->samples, error);
}

static bool export_input(export_run *run, batch_lane *lane, cqt_error *error) {
    if (!open_audio(run, error)) {
        return false;
    }
    lap(run, "decode");
    run->wanted = batch_frames(&run->opts, run->sample_rate);
    if (!prepare_engine(run, lane, error) || !begin_output(run, error) ||
        !stream_frames(run, error) || !matrix_finish(run->table, error)) {
        return false;
    }
    lap(run, "write");
    stats_set_device(&run->job->stats, run->tools->device);
    run->job->stats.sample_rate = run->sample_rate;
    run->job->stats.samples = run->samples;
    return true;
}

static bool convert(batch_lane *lane, batch_job *job, cqt_error *error) {
    if (!lane->state && !(lane->state = calloc(1, sizeof(exporter)))) {
        return cqt_out_of_memory(error);
    }
    export_run run = {
        .opts = *lane->opts, .job = job, .tools = lane->state, .lap_seconds = clock_seconds()};
    const bool done = export_input(&run, lane, error);
    cqt_stream_destroy(run.stream);
    matrix_destroy(run.table);
    decoder_close(run.dec);
    loader_destroy(run.load);
    return done;
}

int command_export(const options *opts) {
    return batch_run(opts, &(batch_command){.convert = convert, .release = release});
}
