#include "render/renderer.h"

#include "render/gl/context.h"
#include "render/gl/program.h"
#include "render/parts/parts.h"
#include "render/parts/practice.h"
#include "render/plots/scroller.h"
#include "render/plots/spectrum.h"
#include "render/plots/waterfall.h"
#include "render/tiles/storage.h"
#include "render/widget_margins.h"

#include <stdlib.h>

enum {
    PROGRAM_CANVAS,
    PROGRAM_WATERFALL,
    PROGRAM_PEAKS,
    PROGRAM_SPECTRUM,
    PROGRAM_CURVE,
    PROGRAM_COUNT
};

static const char *const PROGRAM_NAMES[PROGRAM_COUNT] = {"canvas", "waterfall", "peaks", "spectrum",
                                                         "curve"};

struct scene_renderer {
    renderer_options options;
    const char *device_name;
    shader_program programs[PROGRAM_COUNT];
    /** An edit can link and still not draw, as when a uniform changes type. Once there has been
     *  one, OpenGL's errors are shown as the log instead of ending the program. */
    bool edited;
    cqt_error edit_failure;
    shape_canvas *canvas;
    color_palette palette;
    spectrum_curve curves[SCENE_LAYERS];
    frame_buffer offscreen; /**< What captures are drawn into. */
    widget_margins margins;
    bool scrolling;
    waterfall_scroller scroller;
};

static bool start(scene_renderer *renderer, cqt_error *error) {
    renderer->device_name = (const char *)glGetString(GL_RENDERER);
    if (renderer->options.debug) {
        context_debug(&renderer->options);
    }
    glDisable(GL_DITHER);
    for (size_t i = 0; i < PROGRAM_COUNT; i++) {
        if (!program_load(&renderer->programs[i], PROGRAM_NAMES[i], renderer->options.shader_dir,
                          error)) {
            return false;
        }
    }
    renderer->canvas = canvas_create(error);
    return renderer->canvas && context_check(error);
}

scene_renderer *renderer_create(const renderer_options *options, cqt_error *error) {
    if (!context_load(error)) {
        return NULL;
    }
    scene_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        cqt_out_of_memory(error);
        return NULL;
    }
    renderer->options = *options;
    if (start(renderer, error)) {
        return renderer;
    }
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(scene_renderer *renderer) {
    if (!renderer) {
        return;
    }
    framebuffer_release(&renderer->offscreen);
    widget_margins_release(&renderer->margins);
    for (size_t layer = 0; layer < SCENE_LAYERS; layer++) {
        spectrum_release(&renderer->curves[layer]);
    }
    scroller_release(&renderer->scroller);
    palette_release(&renderer->palette);
    canvas_destroy(renderer->canvas);
    for (size_t i = 0; i < PROGRAM_COUNT; i++) {
        program_release(&renderer->programs[i]);
    }
    context_debug(NULL);
    free(renderer);
}

const char *renderer_device_name(const scene_renderer *renderer) {
    return renderer->device_name;
}

bool renderer_lacks_glyphs(scene_renderer *renderer, const char *text) {
    return canvas_lacks_glyphs(renderer->canvas, text);
}

bool renderer_reload_shaders(scene_renderer *renderer) {
    bool changed = false;
    for (size_t i = 0; i < PROGRAM_COUNT; i++) {
        changed |= program_reload(&renderer->programs[i]);
    }
    if (changed) {
        renderer->edited = true;
        renderer->edit_failure.code = CQT_OK;
    }
    return changed;
}

const char *renderer_shader_log(const scene_renderer *renderer) {
    for (size_t i = 0; i < PROGRAM_COUNT; i++) {
        if (renderer->programs[i].failure.code != CQT_OK) {
            return renderer->programs[i].failure.message;
        }
    }
    return renderer->edit_failure.code == CQT_OK ? NULL : renderer->edit_failure.message;
}

/** Leaves the holes alone: at 4K, to fill a pixel twice costs a small GPU half of its frame. */
static void fill_around(const scene_painter *painter, pixel_rect rect, const pixel_rect *holes,
                        size_t count) {
    if (count == 0) {
        target_fill(painter->target, rect, painter->theme.background);
    }
    for (rect_side side = 0; count > 0 && !rect_is_empty(rect) && side < SIDE_COUNT; side++) {
        fill_around(painter, rect_beside(rect, holes[0], side), holes + 1, count - 1);
    }
}

static void draw_plots(scene_renderer *renderer, const scene_painter *painter, tile_cache *tiles) {
    const shader_program *programs = renderer->programs;
    const pixel_rect *areas = painter->layout->areas;
    const pixel_rect covered[] = {areas[AREA_WATERFALL], areas[AREA_SPECTRUM], areas[AREA_OVERVIEW],
                                  layout_keys(painter->layout)};
    if (renderer->scrolling) {
        scroller_draw(&renderer->scroller, painter, tiles, &renderer->palette,
                      programs[PROGRAM_WATERFALL].id, renderer->offscreen.name);
    } else {
        draw_waterfalls(painter, tiles, &renderer->palette, programs[PROGRAM_WATERFALL].id);
    }
    fill_around(painter, rect_intersection(painter->target->piece, renderer->margins.rest), covered,
                sizeof covered / sizeof *covered);
    for (size_t layer = 0; layer < SCENE_LAYERS; layer++) {
        spectrum_draw_fill(&renderer->curves[layer], painter, &renderer->palette, layer,
                           programs[PROGRAM_SPECTRUM].id);
    }
    for (size_t layer = 0; layer < SCENE_LAYERS; layer++) {
        spectrum_draw_lines(&renderer->curves[layer], painter, layer, programs[PROGRAM_CURVE].id);
    }
}

/** From the back to the front. */
static void draw_parts(const scene_renderer *renderer, const scene_painter *painter,
                       GLuint framebuffer) {
    draw_keyboard(painter);
    draw_lanes(painter);
    draw_piano_roll(painter);
    draw_filter_shade(painter);
    draw_bars_and_chords(painter);
    draw_note_bars(painter);
    draw_overlays(painter);
    draw_marks(painter);
    draw_note_labels(painter);
    const pixel_rect measures = draw_selection_measures(painter);
    draw_practice_cards(painter);
    draw_axes(painter);
    draw_header(painter);
    draw_status(painter);
    draw_tuner(painter);
    draw_chroma(painter);
    draw_pointer(painter);
    draw_banner(painter);
    draw_readout(painter, draw_toast(painter), measures);
    draw_widgets(&renderer->margins, painter, framebuffer);
    draw_shader_log(painter, renderer_shader_log(renderer));
}

static bool draw(scene_renderer *renderer, tile_cache *tiles, const render_scene *scene,
                 const draw_target *target, GLuint framebuffer, cqt_error *error) {
    scene_layout layout = layout_scene(scene);
    color_scheme scheme = color_scheme_of(scene);
    scene_painter painter = {
        .scene = scene,
        .layout = &layout,
        .target = target,
        .canvas = renderer->canvas,
        .scheme = scheme,
        .theme = color_theme_of(scene->theme),
        .plot = color_theme_of(color_floor_is_light(scheme) ? THEME_LIGHT : THEME_DARK),
        .floor = color_of_level(scheme, 0, ANY_PITCH_CLASS, 0)};

    widget_margins_update(&renderer->margins, &painter, renderer->programs[PROGRAM_CANVAS].id);
    canvas_begin(renderer->canvas, target, renderer->programs[PROGRAM_CANVAS].id);
    palette_update(&renderer->palette, &painter);
    for (size_t layer = 0; layer < SCENE_LAYERS; layer++) {
        spectrum_update(&renderer->curves[layer], &painter, tiles, layer,
                        renderer->programs[PROGRAM_PEAKS].id);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    target_begin(target);
    draw_plots(renderer, &painter, tiles);
    glFlush(); /* The GPU fills the plots while the CPU lays out the parts. */
    draw_parts(renderer, &painter, framebuffer);
    bool drawn = canvas_end(renderer->canvas, error);
    tile_cache_trim(tiles);
    cqt_error cause;
    if (renderer->edited && !context_check(&cause)) {
        cqt_fail(&renderer->edit_failure, cause.code, "with the edited shaders, %s", cause.message);
    }
    return drawn && context_check(error);
}

bool renderer_draw(scene_renderer *renderer, tile_cache *tiles, const render_scene *scene,
                   cqt_error *error) {
    draw_target target = {.piece = {0, 0, scene->width, scene->height}};
    return draw(renderer, tiles, scene, &target, 0, error);
}

static bool capture(scene_renderer *renderer, tile_cache *tiles, const render_scene *scene,
                    const pixel_rect *piece, GLenum order, uint8_t *pixels, size_t stride_bytes,
                    cqt_error *error) {
    draw_target target = {piece ? *piece : (pixel_rect){0, 0, scene->width, scene->height}, true};
    if (!framebuffer_reserve(&renderer->offscreen, target.piece)) {
        return cqt_fail(error, CQT_ERROR_DEVICE, "OpenGL cannot draw %dx%d pixels at once",
                        target.piece.width, target.piece.height);
    }
    if (!draw(renderer, tiles, scene, &target, renderer->offscreen.name, error)) {
        return false;
    }
    glPixelStorei(GL_PACK_ROW_LENGTH, (GLint)(stride_bytes / 4));
    glReadPixels(0, 0, target.piece.width, target.piece.height, order, GL_UNSIGNED_BYTE, pixels);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    return context_check(error);
}

bool renderer_capture(scene_renderer *renderer, tile_cache *tiles, const render_scene *scene,
                      const pixel_rect *piece, uint8_t *rgba, size_t stride_bytes,
                      cqt_error *error) {
    return capture(renderer, tiles, scene, piece, GL_RGBA, rgba, stride_bytes, error);
}

bool renderer_capture_bgra(scene_renderer *renderer, tile_cache *tiles, const render_scene *scene,
                           const pixel_rect *piece, uint8_t *bgra, size_t stride_bytes,
                           cqt_error *error) {
    return capture(renderer, tiles, scene, piece, GL_BGRA, bgra, stride_bytes, error);
}

void renderer_set_scrolling(scene_renderer *renderer, bool scrolling) {
    scroller_release(&renderer->scroller);
    renderer->scrolling = scrolling;
}

void renderer_finish(void) {
    glFinish();
}
