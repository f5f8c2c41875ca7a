#include "app/picture/still.h"

#include "app/picture/png.h"
#include "app/platform/clock.h"
#include "render/rect.h"

#include <stdlib.h>

/** A band of whole rows is kept in memory, and a piece of it in textures. */
enum { BAND_PIXELS = 1 << 23, PIECE_PIXELS = 1 << 22, PIECE_SIDE = 4096 };

typedef struct {
    offscreen *screen;
    const picture_clip *clip;
    render_scene scene;
    run_stats *stats;
    uint8_t *band;
} canvas;

static bool draw_piece(canvas *sheet, pixel_rect piece, const progress_meter *progress,
                       cqt_error *error) {
    if (!offscreen_analyse(sheet->screen, &sheet->scene, &piece, progress, error)) {
        return false;
    }
    clip_finish_scene(sheet->clip, &sheet->scene);
    const double began_seconds = clock_seconds();
    const bool drawn = renderer_capture(
        sheet->screen->renderer, analysis_tiles(sheet->screen->analysis), &sheet->scene, &piece,
        sheet->band + 4 * (size_t)piece.x, 4 * (size_t)sheet->scene.width, error);
    stats_add_time(sheet->stats, "draw", clock_seconds() - began_seconds);
    return drawn;
}

static bool draw_band(canvas *sheet, int top, int rows, const progress_meter *progress,
                      cqt_error *error) {
    const int width = sheet->scene.width, step = min_int(PIECE_SIDE, PIECE_PIXELS / rows);
    const int pieces = (width + step - 1) / step;
    bool drawn = true;
    for (int i = 0; drawn && i < pieces; i++) {
        const progress_meter part = progress_part(progress, i, pieces);
        const pixel_rect piece = {i * step, top, min_int(step, width - i * step), rows};
        drawn = draw_piece(sheet, piece, &part, error);
    }
    return drawn;
}

/** A picture has no present moment, so its tuner and chroma ring read its middle. */
static void place_readouts(render_scene *scene) {
    const scene_layout layout = layout_scene(scene);
    scene->has_playhead =
        !rect_is_empty(layout.areas[AREA_TUNER]) || !rect_is_empty(layout.areas[AREA_CHROMA]);
    scene->playhead_seconds = scene->view.start_seconds + scene->view.span_seconds / 2;
    scene->spectrum = (scene_spectrum){.time_seconds = scene->playhead_seconds};
}

static bool write_bands(canvas *sheet, png_writer *writer, int band_rows,
                        const progress_meter *progress, cqt_error *error) {
    const int height = sheet->scene.height, bands = (height + band_rows - 1) / band_rows;
    bool written = true;
    for (int i = 0; written && i < bands; i++) {
        const progress_meter part = progress_part(progress, i, bands);
        const int rows = min_int(band_rows, height - i * band_rows);
        written = draw_band(sheet, i * band_rows, rows, &part, error);
        const double began_seconds = clock_seconds();
        written = written && png_writer_add(writer, sheet->band, rows, error);
        stats_add_time(sheet->stats, "encode", clock_seconds() - began_seconds);
    }
    sheet->stats->frames_drawn += written;
    return written;
}

bool still_write(offscreen *screen, const picture_clip *clip, render_scene scene, output *out,
                 const progress_meter *progress, run_stats *stats, cqt_error *error) {
    const int band_rows = min_int(min_int(scene.height, PIECE_SIDE), BAND_PIXELS / scene.width);
    canvas sheet = {.screen = screen, .clip = clip, .scene = scene, .stats = stats};
    place_readouts(&sheet.scene);
    const caption_fields fields =
        caption_settings(&sheet.scene, &clip->request.settings, analysis_params(screen->analysis));
    png_writer *writer = png_writer_create(out, clip->request.settings.size, &fields, error);
    sheet.band = malloc(4 * (size_t)scene.width * (size_t)band_rows);
    const bool written = writer && (sheet.band || cqt_out_of_memory(error)) &&
                         write_bands(&sheet, writer, band_rows, progress, error);
    png_writer_destroy(writer);
    free(sheet.band);
    return written;
}
