#include "app/formats/demuxer.h"

#include "app/formats/channel.h"
#include "app/formats/ffmpeg.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <math.h>

enum {
    /* Big packets of WAV are cheap; small ones keep a live pipe prompt. */
    FILE_PACKET_BYTES = 1 << 16,
    PIPE_PACKET_BYTES = 1 << 10,
    MAX_FAILED_READS = 1000,
    USUAL_BIT_RATE = 128000,
};

/* Stated lengths count the encoder's padding, which decoding drops. */
static const double PADDING_SAMPLES = 4096;

/* Formats with no header whose frames carry enough to be recognised by decoding them. */
static const char SELF_CHECKING[] = "aac,ac3,dts,eac3,flac,loas,mlp,mp3,mpeg,mpegts,truehd";

struct demuxer {
    chain_link *link;
    int64_t origin; /**< The link's place in the input. */
    bool *damaged;
    bool guessed; /**< The probe was unsure of the container. */
    bool big_endian_wav;
    unsigned track; /**< As asked for. */
    AVIOContext *io;
    AVFormatContext *format;
    const AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    int64_t position;
    int64_t last_timestamp;
    double tags_seconds; /**< The time that the demuxer has counted for tags. */
    double seconds;
    demuxer_start start;
};

static int read_bytes(void *context, uint8_t *bytes, int size) {
    const size_t got = chain_read(context, bytes, (size_t)size);
    return got > 0 ? (int)got : AVERROR_EOF;
}

static bool can_seek(const chain_link *link) {
    return link->kind == STREAM_OTHER && input_seekable(link->in);
}

static int64_t seek_bytes(void *context, int64_t offset, int whence) {
    const chain_link *link = context;
    if (whence == AVSEEK_SIZE) {
        /* Given 0 for "unknown" rather than an error, FFmpeg trims a piped MP3 as it does a file.
         */
        return can_seek(link) ? input_size(link->in) : 0;
    }
    if (!can_seek(link) || whence != SEEK_SET || offset < 0 || offset > INT64_MAX / 2) {
        return AVERROR(ESPIPE);
    }
    input_seek(link->in, offset);
    return offset;
}

static int refuse_to_open(AVFormatContext *format, AVIOContext **io, const char *url, int flags,
                          AVDictionary **options) {
    (void)format, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

/** Whether the container's index may follow its sound, as in most M4A files. */
static bool needs_seeking(input *in) {
    enum { HEAD_BYTES = 128 };
    const uint8_t *head;
    if (input_peek(in, HEAD_BYTES, &head) < HEAD_BYTES) {
        return false;
    }
    if (memcmp(head + 4, "ftyp", 4) == 0) {
        return !memmem(head, HEAD_BYTES, "moov", 4);
    }
    return memcmp(head, "caff", 4) == 0 || memcmp(head, "MAC ", 4) == 0;
}

static bool allocate(demuxer *demux, cqt_error *error) {
    demux->io = ffmpeg_io_create(demux->link, read_bytes, NULL, seek_bytes);
    demux->format = avformat_alloc_context();
    demux->packet = av_packet_alloc();
    demux->frame = av_frame_alloc();
    return (demux->io && demux->format && demux->packet && demux->frame) ||
           cqt_out_of_memory(error);
}

static bool fail_unknown(cqt_error *error) {
    return cqt_fail(error, CQT_ERROR_IO, "is not audio in any known format");
}

/** FFmpeg knows these only by a name's extension, from version 6.1. */
static bool is_m3u(input *in) {
    static const char START[] = "#EXTM3U";
    const uint8_t *head;
    return input_peek(in, sizeof START, &head) == sizeof START &&
           memcmp(head, START, strlen(START)) == 0;
}

static bool open_container(demuxer *demux, cqt_error *error) {
    demux->io->seekable = can_seek(demux->link) ? AVIO_SEEKABLE_NORMAL : 0;
    const AVInputFormat *container = NULL;
    const bool m3u = is_m3u(demux->link->in);
    const int score = m3u ? 0 : av_probe_input_buffer2(demux->io, &container, "", NULL, 0, 0);
    if (m3u || (score >= 0 && av_match_name(container->name, "concat,dash,hls,imf,sdp"))) {
        return cqt_fail(error, CQT_ERROR_IO, "is a playlist, not audio; name its files instead");
    }
    if (score < 0 ||
        (score < AVPROBE_SCORE_EXTENSION && !av_match_name(container->name, SELF_CHECKING))) {
        return fail_unknown(error);
    }
    demux->guessed = score <= AVPROBE_SCORE_RETRY;
    demux->format->pb = demux->io;
    demux->format->io_open = refuse_to_open;

    const bool live = !input_seekable(demux->link->in);
    AVDictionary *options = NULL;
    int code = av_dict_set(&options, "protocol_whitelist", "none", 0);
    if (demux->link->kind == STREAM_WAV) {
        av_dict_set_int(&options, "ignore_length", 1, 0);
        av_dict_set_int(&options, "max_size", live ? PIPE_PACKET_BYTES : FILE_PACKET_BYTES, 0);
        av_dict_set_int(&options, "max_probe_packets", 1, 0);
    }
    /* FFmpeg would wait for 64 KB, which can be seconds of sound, to look for S/PDIF in it. */
    demux->link->header_only = live && demux->link->kind == STREAM_WAV;
    if (code >= 0) {
        code = avformat_open_input(&demux->format, "", container, &options);
    }
    demux->link->header_only = false;
    av_dict_free(&options);
    if (code < 0) {
        return demux->guessed ? fail_unknown(error)
                              : cqt_fail(error, CQT_ERROR_IO,
                                         "is damaged, or a kind of %s file that FFmpeg cannot read",
                                         strchr(container->name, ',') ? "media" : container->name);
    }
    /* Only now: a bad tag or cover picture in the header is no damage to the sound. */
    demux->format->opaque = demux->damaged;
    return true;
}

static bool is_audio(const AVStream *stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}

/** Picks the track asked for, the default one or else the first, among the streams known so far. */
static void choose_stream(demuxer *demux) {
    for (unsigned i = 0, track = 0; i < demux->format->nb_streams; i++) {
        const AVStream *stream = demux->format->streams[i];
        track += is_audio(stream);
        const bool better = !demux->stream || (stream->disposition & ~demux->stream->disposition &
                                               AV_DISPOSITION_DEFAULT);
        if (is_audio(stream) && (demux->track ? track == demux->track : better)) {
            demux->stream = stream;
        }
    }
}

/** They are read only until the sound starts, to learn where the clock starts. */
static void discard_other_streams(const demuxer *demux) {
    for (unsigned i = 0; i < demux->format->nb_streams; i++) {
        AVStream *stream = demux->format->streams[i];
        stream->discard = stream == demux->stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    }
}

demuxer *demuxer_open(chain_link *link, unsigned track, bool *damaged, cqt_error *error) {
    ffmpeg_capture_log();
    if (link->kind == STREAM_OTHER && !input_seekable(link->in) && needs_seeking(link->in)) {
        input_make_seekable(link->in);
    }
    demuxer *demux = calloc(1, sizeof *demux);
    if (!demux) {
        cqt_out_of_memory(error);
        return NULL;
    }
    demux->link = link;
    demux->origin = input_position(link->in);
    demux->damaged = damaged;
    demux->track = track;
    demux->start.origin_seconds = INFINITY;
    demux->last_timestamp = AV_NOPTS_VALUE;
    const uint8_t *magic;
    demux->big_endian_wav = input_peek(link->in, 4, &magic) == 4 && memcmp(magic, "RIFX", 4) == 0;
    if (!allocate(demux, error) || !open_container(demux, error)) {
        demuxer_close(demux);
        return NULL;
    }
    /* avformat_find_stream_info is left out: it holds back seconds of a live pipe, and decodes
     * video, to learn what the first frame of sound will tell. */
    choose_stream(demux);
    return demux;
}

void demuxer_close(demuxer *demux) {
    if (demux) {
        av_frame_free(&demux->frame);
        av_packet_free(&demux->packet);
        avcodec_free_context(&demux->codec);
        avformat_close_input(&demux->format);
        ffmpeg_io_destroy(demux->io);
        free(demux);
    }
}

/** FFmpeg 5 reads the header of a big-endian WAV, but takes its samples for little-endian. */
static enum AVCodecID true_codec(const demuxer *demux) {
    const enum AVCodecID id = demux->stream->codecpar->codec_id;
    switch (demux->big_endian_wav ? id : AV_CODEC_ID_NONE) {
    case AV_CODEC_ID_PCM_S16LE:
        return AV_CODEC_ID_PCM_S16BE;
    case AV_CODEC_ID_PCM_S24LE:
        return AV_CODEC_ID_PCM_S24BE;
    case AV_CODEC_ID_PCM_S32LE:
        return AV_CODEC_ID_PCM_S32BE;
    case AV_CODEC_ID_PCM_F32LE:
        return AV_CODEC_ID_PCM_F32BE;
    case AV_CODEC_ID_PCM_F64LE:
        return AV_CODEC_ID_PCM_F64BE;
    default:
        return id;
    }
}

static bool open_codec(demuxer *demux, cqt_error *error) {
    const AVCodecParameters *parameters = demux->stream->codecpar;
    if (parameters->ch_layout.nb_channels > AUDIO_MAX_CHANNELS) {
        return cqt_fail(error, CQT_ERROR_IO, "has %d channels; the limit is %d",
                        parameters->ch_layout.nb_channels, AUDIO_MAX_CHANNELS);
    }
    const AVCodec *codec = avcodec_find_decoder(true_codec(demux));
    if (!codec) {
        return cqt_fail(error, CQT_ERROR_IO, "FFmpeg has no decoder for its audio (codec: %s)",
                        avcodec_get_name(parameters->codec_id));
    }
    demux->codec = avcodec_alloc_context3(codec);
    int code =
        demux->codec ? avcodec_parameters_to_context(demux->codec, parameters) : AVERROR(ENOMEM);
    if (code >= 0) {
        demux->codec->codec_id = codec->id;
        demux->codec->pkt_timebase = demux->stream->time_base;
        /* Encoders of other codecs are known to write wrong checksums. */
        demux->codec->err_recognition = codec->id == AV_CODEC_ID_FLAC ? AV_EF_CRCCHECK : 0;
        code = avcodec_open2(demux->codec, codec, NULL);
        demux->codec->opaque = demux->damaged;
    }
    return code >= 0 || ffmpeg_fail(error, code, "its audio cannot be decoded");
}

/** Tags after or between MP3 files come out of the demuxer as packets. */
static bool is_tag(const demuxer *demux) {
    const AVPacket *packet = demux->packet;
    return demux->stream->codecpar->codec_id == AV_CODEC_ID_MP3 && packet->size >= 8 &&
           (memcmp(packet->data, "ID3", 3) == 0 || memcmp(packet->data, "APETAGEX", 8) == 0 ||
            memcmp(packet->data, "LYRICSBE", 8) == 0);
}

static void note_other_start(demuxer_start *start, const AVStream *other, int64_t timestamp) {
    const bool picture = other->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                         !(other->disposition & AV_DISPOSITION_ATTACHED_PIC);
    if ((picture || is_audio(other)) && timestamp != AV_NOPTS_VALUE) {
        /* What lies before 0 is an encoder's priming, which is not played. */
        const double seconds = fmax((double)timestamp * av_q2d(other->time_base), 0);
        start->origin_seconds = fmin(start->origin_seconds, seconds);
    }
}

/** Reads the sound track's next packet, if there is one. */
static bool next_packet(demuxer *demux) {
    const bool streams_may_appear = demux->format->ctx_flags & AVFMTCTX_NOHEADER;
    for (int failures = 0; failures < MAX_FAILED_READS && (demux->stream || streams_may_appear);) {
        av_packet_unref(demux->packet);
        const int code = av_read_frame(demux->format, demux->packet);
        if (code == AVERROR_EOF || (code == AVERROR(EIO) && avio_feof(demux->io))) {
            break;
        }
        if (code < 0) {
            *demux->damaged |= code != AVERROR(EAGAIN);
            failures++;
            continue;
        }
        if (!demux->stream) {
            choose_stream(demux);
        }
        const AVStream *stream = demux->format->streams[demux->packet->stream_index];
        const double seconds = (double)demux->packet->duration * av_q2d(stream->time_base);
        if (stream != demux->stream) {
            note_other_start(&demux->start, stream, demux->packet->pts);
            demux->start.played_seconds += seconds;
        } else if (is_tag(demux)) {
            demux->tags_seconds += seconds;
        } else if (demux->packet->size > 0) {
            return true;
        }
    }
    return false;
}

static bool fail_no_track(const demuxer *demux, cqt_error *error) {
    const unsigned count = demuxer_track_count(demux);
    if (count > 0) {
        return cqt_fail(error, CQT_ERROR_IO, "has %u audio track%s, so there is no --track %u",
                        count, count == 1 ? "" : "s", demux->track);
    }
    return demux->guessed ? fail_unknown(error)
                          : cqt_fail(error, CQT_ERROR_IO, "has no audio in it");
}

/** Gives the codec a packet, or tells it that there are no more. */
static bool feed_codec(demuxer *demux, cqt_error *error) {
    const AVPacket *packet = next_packet(demux) ? demux->packet : NULL;
    if (!demux->stream) {
        return fail_no_track(demux, error);
    }
    if (!demux->codec && !open_codec(demux, error)) {
        return false;
    }
    if (packet) {
        demux->position = FFMAX(demux->position, packet->pos);
        /* With its length ignored, a WAV's last packet always seems cut short. */
        *demux->damaged |= (packet->flags & AV_PKT_FLAG_CORRUPT) && demux->link->kind != STREAM_WAV;
    }
    const int code = avcodec_send_packet(demux->codec, packet);
    *demux->damaged |= code < 0;
    return code != AVERROR(ENOMEM) || ffmpeg_fail(error, code, "cannot be decoded");
}

/** Judged only in containers that state the track's own length. chain.c judges the usual WAV. */
static bool ended_early(const demuxer *demux) {
    const bool lossy = demux->codec->codec_descriptor->props & AV_CODEC_PROP_LOSSY &&
                       demux->codec->codec_id != AV_CODEC_ID_WAVPACK;
    const double slack_seconds = (lossy ? PADDING_SAMPLES : 16) / demux->codec->sample_rate;
    return demux->link->kind != STREAM_WAV && demux->stream->duration > 0 &&
           av_match_name(demux->format->iformat->name, "aiff,ape,au,flac,mov,mp3,tta,w64,wav,wv") &&
           demux->seconds < demuxer_stated_seconds(demux) - slack_seconds;
}

static bool hand_out(demuxer *demux, AVFrame **frame, double *clock_seconds, cqt_error *error) {
    if (demux->seconds == 0) {
        discard_other_streams(demux);
    }
    demux->seconds += (double)demux->frame->nb_samples / demux->frame->sample_rate;
    /* The frames of one packet may all have its timestamp. */
    const int64_t timestamp = demux->frame->pts;
    *clock_seconds =
        timestamp == AV_NOPTS_VALUE || timestamp == demux->last_timestamp
            ? NAN
            : (double)timestamp * av_q2d(demux->stream->time_base) - demux->tags_seconds;
    demux->last_timestamp = timestamp;
    if (!(*frame = av_frame_alloc())) {
        return cqt_out_of_memory(error);
    }
    av_frame_move_ref(*frame, demux->frame);
    return true;
}

bool demuxer_read(demuxer *demux, AVFrame **frame, double *clock_seconds, cqt_error *error) {
    *frame = NULL;
    for (int failures = 0; failures < MAX_FAILED_READS;) {
        const int code =
            demux->codec ? avcodec_receive_frame(demux->codec, demux->frame) : AVERROR(EAGAIN);
        if (demux->guessed && *demux->damaged) {
            return fail_unknown(error);
        }
        if (code == AVERROR_EOF) {
            *demux->damaged |= ended_early(demux);
            return true;
        }
        if (code == AVERROR(EAGAIN)) {
            if (!feed_codec(demux, error)) {
                return false;
            }
        } else if (code < 0) {
            *demux->damaged = true;
            failures++;
        } else if (demux->frame->nb_samples > 0) {
            return hand_out(demux, frame, clock_seconds, error);
        }
    }
    return true;
}

bool demuxer_guessed(const demuxer *demux) {
    return demux->guessed;
}

void demuxer_trust(demuxer *demux) {
    demux->guessed = false;
}

demuxer_start demuxer_describe_start(const demuxer *demux) {
    const char *codec = avcodec_get_name(demux->codec->codec_id);
    demuxer_start start = demux->start;
    start.rough_clock = av_strstart(codec, "wma", NULL) || strcmp(codec, "vorbis") == 0;
    start.dsd = av_strstart(codec, "dsd_", NULL) || strcmp(codec, "dst") == 0;
    for (unsigned i = 0; i < demux->format->nb_streams; i++) {
        const AVStream *other = demux->format->streams[i];
        if (other != demux->stream) {
            note_other_start(&start, other, other->start_time);
        }
    }
    return start;
}

static unsigned count_tracks(const demuxer *demux, unsigned streams) {
    unsigned count = 0;
    for (unsigned i = 0; i < streams; i++) {
        count += is_audio(demux->format->streams[i]);
    }
    return count;
}

unsigned demuxer_track_count(const demuxer *demux) {
    return count_tracks(demux, demux->format->nb_streams);
}

unsigned demuxer_track(const demuxer *demux) {
    return count_tracks(demux, (unsigned)demux->stream->index + 1);
}

bool demuxer_lost_page(demuxer *demux) {
    const bool lost = demux->link->lost_page;
    demux->link->lost_page = false;
    return lost;
}

double demuxer_stated_seconds(const demuxer *demux) {
    if (demux->stream && demux->stream->duration > 0) {
        return (double)demux->stream->duration * av_q2d(demux->stream->time_base);
    }
    if (demux->format->duration > 0) {
        return (double)demux->format->duration / AV_TIME_BASE;
    }
    const int64_t bit_rate =
        demux->codec && demux->codec->bit_rate > 0 ? demux->codec->bit_rate : USUAL_BIT_RATE;
    return (double)input_size(demux->link->in) * 8 / (double)bit_rate;
}

int64_t demuxer_position(const demuxer *demux) {
    return demux->origin + demux->position;
}
