/* The temperament, the bars and the target in a picture or a video. */
#include "app/picture/overlay.h"
#include "app/picture/page.h"
#include "app/practice/roles.h"

#include <stdlib.h>
#include <string.h>

struct practice_picture {
    practice_session *session;
};

static bool report(void *meter, double fraction, cqt_error *error) {
    return progress_report(meter, fraction, error);
}

static bool stage(picture_clip *clip, const progress_meter *progress, render_scene *scene,
                  cqt_error *error) {
    const picture_request *request = &clip->request;
    user_settings settings = request->settings;
    settings.channel = clip->shown;
    practice_setup setup = roles_setup(request->work, &settings, scene->naming.a4_hz);
    setup.part = request->part ? request->part : setup.part;
    if (!settings.bars && !roles_have_target(request->work) &&
        strcmp(settings.temperament, "equal") == 0) {
        return true;
    }
    if (!(clip->practice = calloc(1, sizeof *clip->practice))) {
        return cqt_out_of_memory(error);
    }
    practice_session *session = clip->practice->session = practice_create(NULL, NULL, error);
    progress_meter meter = *progress;
    if (!session || !practice_finish(session, &setup, (progress_hook){report, &meter}, error)) {
        return false;
    }
    practice_describe(session, scene);
    scene->practice.legend = request->fps == 0;
    return true;
}

static void finish_scene(const picture_clip *clip, render_scene *scene) {
    if (clip->practice) {
        for (size_t i = 0; i < SCENE_LAYERS; i++) {
            if (!roles_is_one_voice(clip->request.work, clip->line.layers[i].track)) {
                scene->layers[i].trace_count = 0;
            }
        }
        practice_aim_tuner(clip->practice->session, scene->spectrum.time_seconds, &scene->tuner);
    }
}

static void close_overlay(picture_clip *clip) {
    if (clip->practice) {
        practice_destroy(clip->practice->session);
        free(clip->practice);
    }
}

const practice_session *clip_practice(const picture_clip *clip) {
    return clip->practice->session;
}

const picture_overlay practice_overlay = {stage, finish_scene, close_overlay};
