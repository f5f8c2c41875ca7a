#include "app/picture/page.h"

#include "app/picture/png.h"
#include "app/practice/roles.h"
#include "app/practice/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 3, MOST_SIDE_PIXELS = 4096 };

#define ROW_SECONDS 25.0
#define MARGIN_OCTAVES (3.5 / 12)
#define LEAST_OCTAVES 1.25
#define HEADER_SHARE 0.025 /* Of the page: what the heading, or the advice, adds to its row. */

void page_adapt(user_settings *settings) {
    /* The size is A4 at 200 dots an inch. */
    static const char *const paper[SETTING_COUNT] = {
        [SETTING_SIZE] = "2339x1654", [SETTING_DPI] = "200",       [SETTING_THEME] = "light",
        [SETTING_COLORMAP] = "print", [SETTING_LAYOUT] = "across", [SETTING_PITCH] = "yes",
        [SETTING_BARS] = "yes",       [SETTING_TUNER] = "no",      [SETTING_CHROMA] = "no",
        [SETTING_GAMMA] = "10",       [SETTING_SHARPEN] = "yes",   [SETTING_FLOOR] = "-50",
        [SETTING_CEILING] = "10",     [SETTING_AUTO_LEVEL] = "no"};
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        if (paper[id] && settings->origin[id] != ORIGIN_FLAG) {
            settings_set(settings, id, paper[id], ORIGIN_FLAG, NULL);
        }
    }
}

/** Narrows the view to what was sung, with room above it for marks and below for the legend. */
static void frame_notes(const assessment *judged, scene_view *view) {
    const double octaves = log2(judged->high_hz / judged->low_hz);
    const double margin = fmax(MARGIN_OCTAVES, (LEAST_OCTAVES - octaves) / 2) + 0.1 * octaves;
    const double low_hz = fmax(view->low_hz, judged->low_hz / exp2(margin));
    const double high_hz = fmin(view->high_hz, judged->high_hz * exp2(margin));
    if (judged->high_hz > 0 && low_hz < high_hz) {
        view->low_hz = low_hz;
        view->high_hz = high_hz;
    }
}

static bool write_rows(offscreen *screen, const picture_clip *clip, const render_scene *page,
                       png_writer *writer, uint8_t *pixels, const progress_meter *progress,
                       cqt_error *error) {
    const int rows = (int)clamp(ceil(page->view.span_seconds / ROW_SECONDS), 1, MOST_ROWS);
    const double header = HEADER_SHARE * page->height;
    for (int row = 0, top = 0; row < rows; row++) {
        const bool first = row == 0, last = row == rows - 1;
        const int bottom =
            last ? page->height : (int)(header + (page->height - 2 * header) * (row + 1) / rows);
        render_scene scene = *page;
        scene.height = bottom - top;
        scene.view.span_seconds /= rows;
        scene.view.start_seconds += row * scene.view.span_seconds;
        scene.title = first ? page->title : NULL;
        scene.subtitle = first ? page->subtitle : NULL;
        scene.status_left = last ? page->status_left : NULL;
        const progress_meter part = progress_part(progress, row, rows);
        if (!offscreen_analyse(screen, &scene, NULL, &part, error)) {
            return false;
        }
        clip_finish_scene(clip, &scene);
        scene.practice.legend = first;
        if (!renderer_capture(screen->renderer, analysis_tiles(screen->analysis), &scene, NULL,
                              pixels, 4 * (size_t)scene.width, error) ||
            !png_writer_add(writer, pixels, scene.height, error)) {
            return false;
        }
        top = bottom;
    }
    return true;
}

bool page_write(offscreen *screen, const picture_clip *clip, render_scene scene, output *out,
                const progress_meter *progress, run_stats *stats, cqt_error *error) {
    if (max_int(scene.width, scene.height) > MOST_SIDE_PIXELS || scene.height < 100 * MOST_ROWS) {
        return cqt_fail(error, CQT_ERROR_RANGE, "a page is from %d to %d pixels a side",
                        100 * MOST_ROWS, MOST_SIDE_PIXELS);
    }
    const practice_session *session = clip_practice(clip);
    const assessment *judged = practice_assessment(session);
    const project_track *singer = roles_singer(clip->request.work);
    const bool sang_along = singer && singer != project_audio(clip->request.work, 0);
    const short_string title =
        string_of("%.100s%s%.100s:  %s", scene.title, sang_along ? SUBTITLE_SEPARATOR : "",
                  sang_along ? singer->name.text : "", wording_score(&judged->summary).text);
    const short_string figures = wording_figures(&judged->summary, practice_temperament(session),
                                                 &scene.naming, SUBTITLE_SEPARATOR);
    const short_string advice = wording_advice(judged, &scene.naming);
    const char *temperament = clip->request.settings.temperament;
    const bool tempered = strcmp(temperament, "equal") != 0;
    const short_string subtitle =
        string_of("%s" SUBTITLE_SEPARATOR "A4 = %.4g Hz%s%s", figures.text, scene.naming.a4_hz,
                  tempered ? ", " : "", tempered ? path_name(temperament) : "");
    scene.title = title.text;
    scene.subtitle = subtitle.text;
    scene.status_left = advice.text;
    frame_notes(judged, &scene.view);
    const caption_fields fields =
        caption_settings(&scene, &clip->request.settings, analysis_params(screen->analysis));
    png_writer *writer = png_writer_create(out, clip->request.settings.size, &fields, error);
    uint8_t *pixels = malloc(4 * (size_t)scene.width * (size_t)scene.height);
    const bool written = writer && (pixels || cqt_out_of_memory(error)) &&
                         write_rows(screen, clip, &scene, writer, pixels, progress, error);
    stats->frames_drawn += written;
    png_writer_destroy(writer);
    free(pixels);
    return written;
}
