#include "app/formats/ffmpeg.h"

#include "app/platform/report.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <pthread.h>

bool ffmpeg_fail(cqt_error *error, int code, const char *what) {
    return cqt_fail(error, code == AVERROR(ENOMEM) ? CQT_ERROR_MEMORY : CQT_ERROR_IO, "%s: %s",
                    what, av_err2str(code));
}

static bool *damage_flag(void *context) {
    const AVClass *class = *(const AVClass **)context;
    if (class == avformat_get_class()) {
        const AVFormatContext *format = context;
        return format->iformat ? format->opaque : NULL;
    }
    return class == avcodec_get_class() ? ((AVCodecContext *)context)->opaque : NULL;
}

static void log_line(void *context, int level, const char *format, va_list values) {
    if (level > AV_LOG_ERROR) {
        return;
    }
    bool *damaged = context ? damage_flag(context) : NULL;
    if (damaged) {
        *damaged = true;
    }
    char line[1024];
    av_log_format_line2(context, level, format, values, line, sizeof line, &(int){1});
    report_verbose("ffmpeg: %.*s", (int)strcspn(line, "\n"), line);
}

static void install_log(void) {
    av_log_set_callback(log_line);
}

void ffmpeg_capture_log(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_log);
}

AVIOContext *ffmpeg_io_create(void *context, int (*read)(void *, uint8_t *, int),
                              int (*write)(void *, ffmpeg_written_byte *, int),
                              int64_t (*seek)(void *, int64_t, int)) {
    enum { BUFFER_BYTES = 1 << 15 };
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    AVIOContext *io =
        buffer ? avio_alloc_context(buffer, BUFFER_BYTES, write != NULL, context, read, write, seek)
               : NULL;
    if (!io) {
        av_free(buffer);
    }
    return io;
}

void ffmpeg_io_destroy(AVIOContext *io) {
    if (io) {
        av_freep(&io->buffer);
        avio_context_free(&io);
    }
}
