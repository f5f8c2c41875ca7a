#include "render/widget_margins.h"

#include "render/widgets/draw_list.h"

void widget_margins_release(widget_margins *margins) {
    for (size_t i = 0; i < WIDGET_MARGINS; i++) {
        framebuffer_release(&margins->each[i].pixels);
    }
    *margins = (widget_margins){0};
}

/** Notes each band's new hash, and returns a rectangle around those that have changed. */
static pixel_rect find_changes(widget_margin *margin, const scene_painter *painter,
                               GLuint program) {
    uint64_t seed = widget_hash(1, &margin->rect, sizeof margin->rect);
    seed = widget_hash(seed, &program, sizeof program);
    seed = widget_hash(seed, &painter->theme.background, sizeof painter->theme.background);
    pixel_rect rest = margin->rect, changed = {rest.x, .width = rest.width};
    const uint64_t whole = draw_list_hash_part(painter->scene->widgets, LAYER_BASE, rest, seed);
    const bool same = whole == margin->hash;
    margin->hash = whole;
    for (int i = 0; !same && i < MARGIN_BANDS; i++) {
        const pixel_rect band = rect_cut(&rest, SIDE_TOP, rest.height / (MARGIN_BANDS - i));
        const uint64_t hash = draw_list_hash_part(painter->scene->widgets, LAYER_BASE, band, seed);
        if (hash != margin->band_hashes[i]) {
            margin->band_hashes[i] = hash;
            changed.y = changed.height ? changed.y : band.y;
            changed.height = rect_bottom(band) - changed.y;
        }
    }
    return changed;
}

static void update(widget_margin *margin, pixel_rect rect, const scene_painter *painter,
                   GLuint program) {
    margin->rect = rect;
    const pixel_rect changed = find_changes(margin, painter, program);
    if (!rect_is_empty(changed) && framebuffer_reserve(&margin->pixels, rect)) {
        const draw_target target = {rect, true};
        glBindFramebuffer(GL_FRAMEBUFFER, margin->pixels.name);
        target_begin(&target);
        target_fill(&target, changed, painter->theme.background);
        canvas_begin(painter->canvas, &target, program);
        draw_list_paint(painter->scene->widgets, LAYER_BASE, changed, painter->canvas);
    }
}

void widget_margins_update(widget_margins *margins, const scene_painter *painter,
                           GLuint canvas_program) {
    const render_scene *scene = painter->scene;
    margins->rest = (pixel_rect){0, 0, scene->width, scene->height};
    update(&margins->each[0], rect_cut(&margins->rest, SIDE_TOP, scene->widgets_top), painter,
           canvas_program);
    update(&margins->each[1], rect_cut(&margins->rest, SIDE_RIGHT, scene->widgets_right), painter,
           canvas_program);
}

static void copy_margin(const widget_margin *margin, const draw_target *target,
                        GLuint framebuffer) {
    const pixel_rect whole = {0, 0, margin->rect.width, margin->rect.height};
    pixel_rect place = margin->rect;
    place.x -= target->piece.x;
    place.y -= target->piece.y;
    if (!target->top_first) {
        place.y = target->piece.height - place.y;
        place.height = -place.height;
    }
    framebuffer_copy(margin->pixels.name, whole, framebuffer, place);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

void draw_widgets(const widget_margins *margins, const scene_painter *painter, GLuint framebuffer) {
    const ui_draw_list *list = painter->scene->widgets;
    draw_list_paint(list, LAYER_BASE, margins->rest, painter->canvas);
    for (size_t i = 0; i < WIDGET_MARGINS; i++) {
        if (!rect_is_empty(margins->each[i].rect)) {
            copy_margin(&margins->each[i], painter->target, framebuffer);
        }
    }
    for (draw_layer layer = LAYER_BASE + 1; layer < LAYER_COUNT; layer++) {
        draw_list_paint(list, layer, painter->target->piece, painter->canvas);
    }
}
