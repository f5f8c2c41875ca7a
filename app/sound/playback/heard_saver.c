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

static bool start(heard_saver *saver, const play_course *heard, cqt_error *error) {
    const sample_range range = saver->range;
    if (!heard->audio || range.end <= range.first) {
        return cqt_fail(error, CQT_ERROR_RANGE, "there is no sound to export");
    }
    const take_extent extent = take_measure(heard->audio);
    if (extent.growing && extent.kept.end < range.end) {
        return cqt_fail(error, CQT_ERROR_RANGE, "the file is still loading");
    }
    const bool flac = output_has_extension(output_path(saver->out), "flac");
    return (saver->writer = heard_export_create(heard, range, saver->out, flac, true, error)) &&
           (saver->task = job_start(save, saver, error));
}

heard_saver *heard_saver_start(player *speaker, sample_range range, output *out, cqt_error *error) {
    heard_saver *saver = malloc(sizeof *saver);
    if (!saver) {
        output_close(out);
        cqt_out_of_memory(error);
        return NULL;
    }
    *saver = (heard_saver){.range = range, .out = out};
    play_course heard;
    player_copy_course(speaker, &heard);
    const bool started = start(saver, &heard, error);
    course_release(&heard);
    if (!started) {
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
