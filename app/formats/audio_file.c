#include "app/formats/audio_file.h"

enum { FLAC_MAX_CHANNELS = 8, FLAC_MAX_SAMPLE_RATE = 655350 };

muxer *audio_file_start(output *out, bool flac, audio_format format, cqt_error *error) {
    if (flac &&
        (format.channels > FLAC_MAX_CHANNELS || format.sample_rate > FLAC_MAX_SAMPLE_RATE)) {
        cqt_fail(error, CQT_ERROR_IO,
                 "FLAC holds at most %d channels at %d Hz; save this audio as WAV",
                 FLAC_MAX_CHANNELS, FLAC_MAX_SAMPLE_RATE);
        return NULL;
    }
    const audio_track track = {.codec = flac ? AV_CODEC_ID_FLAC : AV_CODEC_ID_PCM_F32LE,
                               .given = format,
                               .stored = format};
    muxer *mux = muxer_create(out, flac ? "flac" : "wav", error);
    if (mux && muxer_add_audio(mux, &track, error) &&
        muxer_start(mux, flac ? NULL : "rf64=auto", error)) {
        return mux;
    }
    muxer_destroy(mux);
    return NULL;
}
