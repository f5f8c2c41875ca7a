/** Draws scenes with OpenGL 3.3 core, for the window, pictures and video alike. Every function
 *  needs the context in which the renderer was created to be current. */
#pragma once

#include "render/tiles.h"

#include <stdint.h>

typedef struct {
    /** A folder of shaders to use in place of the built-in ones. May be NULL. */
    const char *shader_dir;
    /** If not NULL, turns on OpenGL's debug output and receives it. */
    void (*debug)(const char *message);
} renderer_options;

typedef struct scene_renderer scene_renderer;

/** Loads OpenGL's functions and the shaders. Fonts are opened when text is first drawn. */
scene_renderer *renderer_create(const renderer_options *options, cqt_error *error);
void renderer_destroy(scene_renderer *renderer);

/** OpenGL's name for the graphics device. */
const char *renderer_device_name(const scene_renderer *renderer);

/** Whether `text`, which may be NULL, has a character that no font draws. */
bool renderer_lacks_glyphs(scene_renderer *renderer, const char *text);

/** Rebuilds the shaders whose files in `shader_dir` have changed, and returns whether any had.
 *  One that fails keeps its last good program, and its log is drawn over every scene until it is
 *  mended. Call it a few times a second. */
bool renderer_reload_shaders(scene_renderer *renderer);

/** That log, or NULL. */
const char *renderer_shader_log(const scene_renderer *renderer);

/** Draws the whole scene into the window's framebuffer. */
bool renderer_draw(scene_renderer *renderer, tile_cache *tiles, const render_scene *scene,
                   cqt_error *error);

/** Draws `piece` of the scene, or all of it if that is NULL, into memory: four bytes a pixel (red,
 *  green, blue, 255), top row first, rows `stride_bytes` apart, which is a multiple of four.
 *  Pieces, of at most PIECE_MAX_SIDE a side, join without seams. */
bool renderer_capture(scene_renderer *renderer, tile_cache *tiles, const render_scene *scene,
                      const pixel_rect *piece, uint8_t *rgba, size_t stride_bytes,
                      cqt_error *error);

/** The same with blue first, which is quicker. */
bool renderer_capture_bgra(scene_renderer *renderer, tile_cache *tiles, const render_scene *scene,
                           const pixel_rect *piece, uint8_t *bgra, size_t stride_bytes,
                           cqt_error *error);

/** While this is on, the caller only captures pieces that have the whole waterfall, of scenes with
 *  no overview whose waterfalls are complete and differ only in their start. What they share is
 *  drawn once. */
void renderer_set_scrolling(scene_renderer *renderer, bool scrolling);

/** Waits until drawing is done, so that it can be timed apart from the swap. */
void renderer_finish(void);
