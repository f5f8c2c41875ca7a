#include "app/formats/decoder.h"

#include "app/formats/channel_stream.h"
#include "app/formats/converter.h"
#include "app/formats/energy.h"
#include "app/formats/timeline.h"
#include "app/platform/report.h"
#include "app/platform/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The highest rate that is read, to be resampled, is that of DSD1024's bytes. */
enum { MAX_PIECE_SAMPLES = 1 << 15, MAX_SOURCE_RATE = 6144000 };

/* The transform takes anything larger for infinite. */
static const float LARGEST_SAMPLE = 1e15F;

/* Unrelated channels sum to their total energy. A sum this far below it is cancellation, once
 * enough has been heard. */
static const double CANCELLED_ENERGY_RATIO = 0.1, CANCELLING_EVIDENCE_SECONDS = 10;
static const double AUDIBLE_POWER = 1e-7; /* Above dither. */

/** A fault, to be reported once. */
typedef struct {
    bool found, reported;
} finding;

struct decoder {
    char *name;
    decoder_options choices;
    audio_format format;
    audio_format source; /**< Of the first frame. */
    input *in;
    chain_link link;
    demuxer *demux; /**< NULL after the last link. */
    timeline clock;
    const AVFrame *frame;   /**< Decoded, and not yet converted. */
    double silence_seconds; /**< Comes before `frame`. */
    bool silence_lost;
    int64_t silence_left; /**< Samples of it that are due now. */
    converter to_float;
    converter to_format; /**< In use while the stream's format is not `format`. */
    const float *pending;
    size_t pending_count;
    float silence[MAX_PIECE_SAMPLES];
    channel_stream channel;

    int64_t samples;
    int64_t first_position; /**< Of the first frame, as tags and pictures come before it. */
    int64_t position, samples_before_position;
    double mix_energy, channel_energy;
    finding damage, non_finite, cancelling, reduced, gap, leap;
    bool tracks_noted;
};

static audio_format format_of(const AVFrame *frame) {
    return (audio_format){(unsigned)frame->sample_rate, (unsigned)frame->ch_layout.nb_channels};
}

static bool check_format(const decoder *dec, audio_format format, cqt_error *error) {
    const bool high = format.sample_rate > CQT_MAX_SAMPLE_RATE;
    if (high && format.sample_rate <= MAX_SOURCE_RATE) {
        if (!dec->choices.sample_rate && !demuxer_describe_start(dec->demux).dsd) {
            return cqt_fail(error, CQT_ERROR_IO,
                            "has a sample rate of %u Hz; the limit is %d, so lower it with --rate",
                            format.sample_rate, CQT_MAX_SAMPLE_RATE);
        }
    } else if (high || format.sample_rate < CQT_MIN_SAMPLE_RATE) {
        return cqt_fail(error, CQT_ERROR_IO, "has a sample rate of %u Hz; the limits are %d and %d",
                        format.sample_rate, CQT_MIN_SAMPLE_RATE, CQT_MAX_SAMPLE_RATE);
    }
    return (format.channels >= 1 && format.channels <= AUDIO_MAX_CHANNELS) ||
           cqt_fail(error, CQT_ERROR_IO, "has %u channels; the limit is %d", format.channels,
                    AUDIO_MAX_CHANNELS);
}

static bool open_link(decoder *dec, cqt_error *error) {
    dec->link = chain_begin(dec->in);
    dec->demux = demuxer_open(&dec->link, dec->choices.track, &dec->damage.found, error);
    return dec->demux != NULL;
}

/** Moves on to the next link that opens, if there is one. */
static void next_link(decoder *dec) {
    timeline_end_link(&dec->clock);
    demuxer_close(dec->demux);
    dec->demux = NULL;
    for (bool more = true; more && !dec->demux;) {
        more = chain_continues(&dec->link);
        dec->damage.found |= dec->link.faulty;
        dec->damage.found |= more && !open_link(dec, NULL);
    }
}

static void warn_once(const decoder *dec, finding *fault, const char *sentence) {
    if (fault->found && !fault->reported) {
        fault->reported = true;
        report_warning("%s: %s", dec->name, sentence);
    }
}

static void accept_frame(decoder *dec, const timed_frame *next) {
    dec->frame = next->frame;
    dec->silence_seconds = next->silence_seconds;
    dec->silence_lost = next->lost;
    const double at_seconds =
        dec->format.channels ? (double)dec->samples / dec->format.sample_rate : 0;
    if (next->leap_seconds > 0) {
        dec->leap.found = true;
        warn_once(
            dec, &dec->leap,
            string_of("its timestamps leap by %.0f s at %.2f s, which is too far to fill with "
                      "silence; later sound comes that much earlier",
                      next->leap_seconds, at_seconds)
                .text);
    }
    if (next->lost && next->silence_seconds > 0 && !dec->damage.found) {
        dec->gap.found = true;
        warn_once(dec, &dec->gap,
                  string_of("%.2f s of sound are missing at %.2f s; this and any later gap are "
                            "filled with silence",
                            next->silence_seconds, at_seconds)
                      .text);
    }
    if (demuxer_position(dec->demux) > dec->position) {
        dec->position = demuxer_position(dec->demux);
        dec->samples_before_position = dec->samples;
    }
}

/** Leaves `frame` NULL at the end of the input. */
static bool next_frame(decoder *dec, cqt_error *error) {
    while (dec->demux && !dec->frame) {
        cqt_error fault;
        timed_frame next;
        if (!timeline_read(&dec->clock, dec->demux, &next, &fault) ||
            (next.frame && !check_format(dec, format_of(next.frame), &fault))) {
            if (dec->format.channels == 0 || fault.code == CQT_ERROR_MEMORY) {
                return cqt_fail(error, fault.code, "%s", fault.message);
            }
            dec->damage.found = true;
            next.frame = NULL;
        }
        if (next.frame) {
            accept_frame(dec, &next);
        } else {
            next_link(dec);
        }
    }
    return true;
}

static bool start(decoder *dec, cqt_error *error) {
    const uint8_t *first_byte;
    if (input_peek(dec->in, 1, &first_byte) == 0) {
        return cqt_fail(error, CQT_ERROR_IO, "is empty");
    }
    if (!open_link(dec, error) || !next_frame(dec, error)) {
        return false;
    }
    if (!dec->frame) {
        return cqt_fail(error, CQT_ERROR_IO, "%s",
                        dec->damage.found ? "is damaged, and no audio is left in it"
                                          : "is empty: it has no audio samples");
    }
    dec->format = dec->source = format_of(dec->frame);
    if (dec->choices.sample_rate) {
        dec->format.sample_rate = dec->choices.sample_rate;
    }
    while (dec->format.sample_rate > CQT_MAX_SAMPLE_RATE) {
        dec->format.sample_rate /= 2;
    }
    dec->first_position = dec->position;
    dec->channel = (channel_stream){.choice = dec->choices.channel, .format = dec->format};
    return channel_check(dec->choices.channel, dec->format.channels, error);
}

const char *decoder_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

decoder *decoder_open(const char *path, const decoder_options *choices, cqt_error *error) {
    decoder *dec = calloc(1, sizeof *dec);
    if (!dec || !(dec->name = strdup(decoder_name(path)))) {
        cqt_out_of_memory(error);
    } else if ((dec->in = input_open(path, error))) {
        dec->choices = *choices;
        const bool started = start(dec, error);
        /* A read that failed is the better explanation of whatever followed from it. */
        if (input_check(dec->in, error) && started) {
            return dec;
        }
    }
    decoder_close(dec);
    return NULL;
}

static void judge_cancelling(decoder *dec) {
    const double sum_energy = dec->mix_energy * dec->format.channels * dec->format.channels;
    dec->cancelling.found = sum_energy < dec->channel_energy * CANCELLED_ENERGY_RATIO &&
                            dec->channel_energy > (double)dec->samples * AUDIBLE_POWER;
    warn_once(dec, &dec->cancelling,
              "its channels cancel in the mix; try --channel left or --channel side");
}

void decoder_close(decoder *dec) {
    if (dec) {
        judge_cancelling(dec);
        converter_clear(&dec->to_format);
        converter_clear(&dec->to_float);
        channel_stream_clear(&dec->channel);
        timeline_end_link(&dec->clock);
        demuxer_close(dec->demux);
        input_close(dec->in);
        free(dec->name);
        free(dec);
    }
}

audio_format decoder_format(const decoder *dec) {
    return dec->format;
}

int64_t decoder_expected_samples(const decoder *dec) {
    if (!dec->demux) {
        return dec->samples;
    }
    if (!input_seekable(dec->in)) {
        return 0;
    }
    const double total_bytes = (double)(input_size(dec->in) - dec->first_position);
    const double share = (double)(dec->position - dec->first_position) / fmax(total_bytes, 1);
    const double projected = share > 0 ? (double)dec->samples_before_position / share : 0;
    /* The stated length holds still, so it serves until enough of the file has belied it. */
    const double stated = demuxer_stated_seconds(dec->demux) * dec->format.sample_rate;
    const bool belied = stated < (double)dec->samples ||
                        (share > 0.02 && fabs(log(stated / projected)) > 1 - share);
    return llround(fmin(fmax(belied ? projected : stated, (double)dec->samples + 1), 1e15));
}

/** Returns whether any value had to be made zero. */
static bool zero_non_finite(float *values, size_t count) {
    int found = 0;
    for (size_t i = 0; i < count; i++) {
        const int bad = !(fabsf(values[i]) <= LARGEST_SAMPLE);
        values[i] = bad ? 0 : values[i];
        found |= bad;
    }
    return found;
}

static void set_pending(decoder *dec, const converter *from) {
    dec->pending = (const float *)from->planes[0];
    dec->pending_count = (size_t)from->count;
}

static bool convert_frame(decoder *dec, cqt_error *error) {
    const AVFrame *frame = dec->frame;
    const sample_layout given = {format_of(frame), frame->format};
    const sample_layout floats = {given.format, AV_SAMPLE_FMT_FLT};
    dec->frame = NULL;
    if (!converter_set(&dec->to_float, given, floats, error) ||
        !converter_run(&dec->to_float, (const uint8_t *const *)frame->extended_data,
                       frame->nb_samples, error)) {
        return false;
    }
    const enum AVSampleFormat type = av_get_packed_sample_fmt(given.type);
    if (type == AV_SAMPLE_FMT_FLT || type == AV_SAMPLE_FMT_DBL) {
        dec->non_finite.found |= zero_non_finite(
            (float *)dec->to_float.planes[0], (size_t)dec->to_float.count * given.format.channels);
    }
    if (audio_format_equal(given.format, dec->format)) {
        set_pending(dec, &dec->to_float);
        return true;
    }
    dec->reduced.found |=
        (!dec->choices.sample_rate && given.format.sample_rate > dec->source.sample_rate) ||
        given.format.channels > dec->format.channels;
    const bool converted =
        converter_set(&dec->to_format, floats, (sample_layout){dec->format, floats.type}, error) &&
        converter_run(&dec->to_format, (const uint8_t *const *)dec->to_float.planes,
                      dec->to_float.count, error);
    set_pending(dec, &dec->to_format);
    return converted;
}

/** Leaves nothing pending at the end of the input. */
static bool refill(decoder *dec, cqt_error *error) {
    while (dec->pending_count == 0 && dec->silence_left == 0) {
        if (!next_frame(dec, error)) {
            return false;
        }
        const bool format_ends =
            !dec->frame || dec->silence_seconds > 0 ||
            !audio_format_equal(format_of(dec->frame), dec->to_format.from.format);
        if (dec->to_format.context && format_ends) {
            if (!converter_run(&dec->to_format, NULL, 0, error)) {
                return false;
            }
            set_pending(dec, &dec->to_format);
            if (dec->pending_count == 0) {
                converter_clear(&dec->to_format);
            }
        } else if (!dec->frame) {
            break;
        } else if (dec->silence_seconds > 0) {
            dec->silence_left = llround(dec->silence_seconds * dec->format.sample_rate);
            dec->silence_seconds = 0;
        } else if (!convert_frame(dec, error)) {
            return false;
        }
    }
    return true;
}

static void take_silence(decoder *dec, decoded_audio *piece) {
    const int64_t count = FFMIN(dec->silence_left, MAX_PIECE_SAMPLES / dec->format.channels);
    *piece = (decoded_audio){dec->silence, NULL, (size_t)count, dec->silence_lost};
    dec->silence_left -= count;
}

static void take_pending(decoder *dec, decoded_audio *piece) {
    const unsigned channels = dec->format.channels;
    const size_t count = FFMIN(dec->pending_count, MAX_PIECE_SAMPLES);
    *piece = (decoded_audio){dec->pending, NULL, count, false};
    dec->pending = count < dec->pending_count ? dec->pending + count * channels : NULL;
    dec->pending_count -= count;
}

/** Some containers make a track known only when its first packet comes. */
static void note_tracks(decoder *dec) {
    if (dec->demux && !dec->choices.track && !dec->tracks_noted &&
        demuxer_track_count(dec->demux) > 1) {
        dec->tracks_noted = true;
        report_note("%s: has %u audio tracks; using track %u (--track N chooses another)",
                    dec->name, demuxer_track_count(dec->demux), demuxer_track(dec->demux));
    }
}

static bool next_piece(decoder *dec, decoded_audio *piece, cqt_error *error) {
    channel_piece ready;
    do {
        if (!refill(dec, error) || !input_check(dec->in, error)) {
            return false;
        }
        if (dec->silence_left > 0) {
            take_silence(dec, piece);
        } else {
            take_pending(dec, piece);
        }
        if (!channel_stream_push(&dec->channel, piece->samples, piece->count, &ready, error)) {
            return false;
        }
    } while (ready.count == 0 && piece->count > 0);
    *piece = (decoded_audio){ready.samples, ready.mono, ready.count, piece->lost};
    return true;
}

bool decoder_read(decoder *dec, decoded_audio *piece, cqt_error *error) {
    if (!next_piece(dec, piece, error)) {
        return false;
    }
    if (piece->count > 0 && dec->format.channels > 1 && dec->choices.channel.kind == CHANNEL_MIX) {
        dec->mix_energy += energy_of(piece->mono, piece->count);
        dec->channel_energy += energy_of(piece->samples, piece->count * dec->format.channels);
    }
    dec->samples += (int64_t)piece->count;
    note_tracks(dec);

    warn_once(dec, &dec->damage, "is damaged or truncated; using the audio that it holds");
    warn_once(dec, &dec->non_finite,
              "has samples that are NaN, infinite or too large (beyond 1e15), which count as zero");
    warn_once(dec, &dec->reduced,
              "a later part has a higher rate or more channels than the first, and is reduced to "
              "match it");
    if ((double)dec->samples > CANCELLING_EVIDENCE_SECONDS * dec->format.sample_rate) {
        judge_cancelling(dec);
    }
    return true;
}

void decoder_interrupt(decoder *dec) {
    input_interrupt(dec->in);
}
