#include "app/sound/playback/heard_saver.h"

#include <stdlib.h>

struct heard_saver {
    sample_range range;
    output *out;
    heard_export *writer;
    background_job *task;
};

static bool save(background_job *self, void *context, cqt_error *error) {
    heard_saver *saver = context;
    const double samples = (double)(saver->range.end - saver->range.first);
    for (export_state state; (state = heard_export_step(saver->writer, error)) != EXPORT_DONE;) {
        const int64_t done = heard_export_position(saver->writer) - saver->range.first;
        if (state != EXPORT_GOING || !job_report(self, (double)done / samples, error)) {
            return false;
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
    *saver = (heard_saver){.range = range, .out = out};
    const take_extent extent = take_measure(audio);
    if (range.end <= range.first || (extent.growing && extent.kept.end < range.end)) {
        cqt_fail(error, CQT_ERROR_RANGE, "%s",
                 range.end <= range.first ? "there is no sound to export"
                                          : "the file is still loading");
        heard_saver_destroy(saver);
        return NULL;
    }
    const bool flac = output_has_extension(output_path(out), "flac");
    if (!(saver->writer = heard_export_create(audio, how, range, out, flac, true, error)) ||
        !(saver->task = job_start(save, saver, error))) {
        heard_saver_destroy(saver);
        return NULL;
    }
    return saver;
}

background_job *heard_saver_job(const heard_saver *saver) {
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
