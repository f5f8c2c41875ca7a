#include "app/sound/playback/heard_saver.h"

#include <stdlib.h>

static const double POLL_SECONDS = 0.05;

struct heard_saver {
    take *audio; /* The writer holds it. */
    sample_range range;
    output *out;
    heard_export *writer;
    job *task;
};

static bool save(job *self, void *context, cqt_error *error) {
    heard_saver *saver = context;
    const double samples = (double)(saver->range.end - saver->range.first);
    for (export_state state; (state = heard_export_step(saver->writer, error)) != EXPORT_DONE;) {
        const int64_t done = heard_export_position(saver->writer) - saver->range.first;
        if (state == EXPORT_FAILED || !job_report(self, (double)done / samples, error)) {
            return false;
        }
        if (state == EXPORT_STARVED) {
            take_wait(saver->audio, INT64_MAX, POLL_SECONDS);
        }
    }
    return output_commit(saver->out, error);
}

heard_saver *heard_saver_start(take *audio, const hearing *how, sample_range range, output *out,
                               cqt_error *error) {
    heard_saver *saver = malloc(sizeof *saver);
    if (!saver) {
        output_close(out);
        cqt_out_of_memory(error);
        return NULL;
    }
    *saver = (heard_saver){.audio = audio, .range = range, .out = out};
    const bool flac = output_has_extension(output_path(out), "flac");
    if (!(saver->writer = heard_export_create(audio, how, range, out, flac, error)) ||
        !(saver->task = job_start(save, saver, error))) {
        heard_saver_destroy(saver);
        return NULL;
    }
    return saver;
}

job *heard_saver_job(const heard_saver *saver) {
    return saver->task;
}

void heard_saver_destroy(heard_saver *saver) {
    if (saver) {
        job_destroy(saver->task);
        heard_export_destroy(saver->writer);
        output_close(saver->out);
    }
    free(saver);
}
