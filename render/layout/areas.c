/* Areas are cut off the sides of the picture, outermost first, and the waterfall gets the rest.
 * Lengths here are in points. */
#include "render/layout.h"

#include <math.h>

/** No part is given room that would leave less than this inside it. */
enum { LEAST_WIDTH = 110, LEAST_HEIGHT = 70 };
enum { AXIS_HEIGHT = 22 };

typedef struct {
    scene_layout *layout;
    pixel_rect rest;
    bool narrow, low;
} cutter;

/** Cuts a strip and then a gap off the rest, or nothing if too little would be left. */
static pixel_rect cut(cutter *room, rect_side side, double points, double gap_points) {
    bool sideways = side == SIDE_LEFT || side == SIDE_RIGHT;
    double width = room->rest.width / room->layout->scale - (sideways ? points + gap_points : 0);
    double height = room->rest.height / room->layout->scale - (sideways ? 0 : points + gap_points);
    if (width < LEAST_WIDTH || height < LEAST_HEIGHT) {
        return (pixel_rect){0};
    }
    pixel_rect strip = rect_cut(&room->rest, side, layout_pixels(room->layout, points));
    if (gap_points > 0) {
        rect_cut(&room->rest, side, layout_pixels(room->layout, gap_points));
    }
    return strip;
}

/** Shortens a strip that was cut early to the extent of the part that it stands beside. */
static void align(pixel_rect *strip, pixel_rect part, bool horizontal) {
    if (rect_is_empty(*strip) || rect_is_empty(part)) {
        *strip = (pixel_rect){0};
    } else if (horizontal) {
        *strip = (pixel_rect){part.x, strip->y, part.width, strip->height};
    } else {
        *strip = (pixel_rect){strip->x, part.y, strip->width, part.height};
    }
}

static void cut_frame(cutter *room, const render_scene *scene) {
    pixel_rect *areas = room->layout->areas;
    if (scene->status_left || scene->status_right) {
        areas[AREA_STATUS] = cut(room, SIDE_BOTTOM, room->low ? 22 : 28, 0);
    }

    double margin = room->narrow ? 8 : 14;
    cut(room, SIDE_LEFT, margin, 0);
    cut(room, SIDE_RIGHT, margin, 0);
    cut(room, SIDE_BOTTOM, room->low ? 5 : 10, 0);
    /* A window has a title bar of its own, so a low one keeps the header only for a legend. */
    bool titled = (scene->title || scene->subtitle) && !(room->low && scene->widgets_top > 0);
    double header = room->low ? 28 : 42;
    bool spares_axis =
        room->rest.height / room->layout->scale >= header + AXIS_HEIGHT + LEAST_HEIGHT;
    if ((titled && spares_axis) ||
        (scene->layers[1].sample_rate > 0 && !scene->practice.target_count)) {
        areas[AREA_HEADER] = cut(room, SIDE_TOP, header, 0);
    }
    if (rect_is_empty(areas[AREA_HEADER])) {
        cut(room, SIDE_TOP, room->low ? 8 : 14, 0);
    }
}

static void cut_instruments(cutter *room, const render_scene *scene) {
    enum { TUNER_HEIGHT = 120, LEAST_PLOT_WIDTH = 300 };
    scene_layout *layout = room->layout;
    if (scene->tuner.shown && scene->tuner.large) {
        const double height = room->rest.height / layout->scale;
        layout->areas[AREA_TUNER] =
            cut(room, SIDE_TOP, fmax(fmin(0.72 * height, height - 130), TUNER_HEIGHT), 12);
        if (!rect_is_empty(layout->areas[AREA_TUNER])) {
            return;
        }
    }
    double width = scene->chroma.shown ? 168 : 136;
    if (room->narrow || room->low) {
        width = scene->chroma.shown ? 116 : 92;
    }
    if (!(scene->tuner.shown || scene->chroma.shown) ||
        room->rest.width / layout->scale < width + LEAST_PLOT_WIDTH ||
        room->rest.height / layout->scale < TUNER_HEIGHT) {
        return;
    }
    pixel_rect panel = cut(room, SIDE_RIGHT, width, room->narrow ? 7 : 10);
    int gap = layout_pixels(layout, 8);
    if (scene->tuner.shown && scene->chroma.shown &&
        panel.height >= panel.width + gap + layout_pixels(layout, TUNER_HEIGHT)) {
        layout->areas[AREA_CHROMA] = rect_cut(&panel, SIDE_BOTTOM, panel.width);
        rect_cut(&panel, SIDE_BOTTOM, gap);
    }
    layout->areas[scene->tuner.shown ? AREA_TUNER : AREA_CHROMA] = panel;
}

/** The room for an axis. One that stands upright has narrower labels once its title has the unit.
 */
static double axis_points(const render_scene *scene, double plain, double unit_points) {
    return scene->axis_titles ? plain - unit_points + AXIS_TITLE_POINTS : plain;
}

/** Behind bars or under a large tuner the waterfall is only a ground, and beside a panel a narrow
 *  window has too little room. */
static bool has_color_bar(const cutter *room, const render_scene *scene) {
    return !scene->practice.shown && !scene->tuner.large &&
           !(room->narrow && scene->widgets_right > 0);
}

/** Keyboard | waterfall | spectrum | Hz | colour bar, over the time and level axes. With no
 *  keyboard, Hz takes its place. */
static void cut_across(cutter *room, const render_scene *scene) {
    pixel_rect *areas = room->layout->areas;
    areas[AREA_TIME_AXIS] = areas[AREA_LEVEL_AXIS] =
        cut(room, SIDE_BOTTOM, axis_points(scene, AXIS_HEIGHT, 0), 0);
    if (scene->music.shows_chords) {
        areas[AREA_CHORDS] = cut(room, SIDE_TOP, room->low ? 20 : 24, 3);
    }
    if (scene->music.shows_beats) {
        areas[AREA_BEATS] = cut(room, SIDE_TOP, 15, 1);
    }
    bool long_names = scene->naming.names != CQT_NAMES_LETTER;

    if (!scene->hz_axis) {
        areas[AREA_KEYBOARD] =
            cut(room, SIDE_LEFT, (room->narrow ? 50 : 62) + (long_names ? 10 : 0), 1);
    }
    if (has_color_bar(room, scene)) {
        areas[AREA_COLOR_BAR] =
            cut(room, SIDE_RIGHT, axis_points(scene, 54, 6),
                room->narrow && !scene->hz_axis && !scene->axis_titles ? 2 : 10);
    }
    areas[AREA_HZ_AXIS] =
        cut(room, scene->hz_axis ? SIDE_LEFT : SIDE_RIGHT, axis_points(scene, 52, 6), 0);
    double width = room->rest.width / room->layout->scale;
    if (scene->spectrum.shown && !scene->practice.target_count && width >= 240) {
        areas[AREA_SPECTRUM] = cut(room, SIDE_RIGHT, clamp(0.15 * width, 56, 260), 4);
    }
    align(&areas[AREA_TIME_AXIS], room->rest, true);
    align(&areas[AREA_CHORDS], room->rest, true);
    align(&areas[AREA_BEATS], room->rest, true);
    align(&areas[AREA_LEVEL_AXIS], areas[AREA_SPECTRUM], true);
}

/** Spectrum, keyboard, waterfall and Hz from the top down, between the axes and the colour bar. */
static void cut_down(cutter *room, const render_scene *scene) {
    pixel_rect *areas = room->layout->areas;
    areas[AREA_TIME_AXIS] = areas[AREA_LEVEL_AXIS] =
        cut(room, SIDE_LEFT, axis_points(scene, 54, 12), 0);
    if (has_color_bar(room, scene)) {
        areas[AREA_COLOR_BAR] =
            cut(room, SIDE_RIGHT, axis_points(scene, 54, 6), room->narrow ? 6 : 12);
    }
    if (scene->music.shows_chords) {
        areas[AREA_CHORDS] = cut(room, SIDE_RIGHT, 72, 3);
    }
    if (scene->music.shows_beats) {
        areas[AREA_BEATS] = cut(room, SIDE_RIGHT, 28, 1);
    }
    areas[AREA_HZ_AXIS] = cut(room, SIDE_BOTTOM, axis_points(scene, AXIS_HEIGHT, 0), 0);
    double height = room->rest.height / room->layout->scale;
    if (scene->spectrum.shown && height >= 140) {
        areas[AREA_SPECTRUM] =
            cut(room, SIDE_TOP, clamp(0.24 * height, 40, 320), scene->hz_axis ? 4 : 1);
    }
    if (!scene->hz_axis) {
        areas[AREA_KEYBOARD] = cut(room, SIDE_TOP, room->low ? 32 : 48, 1);
    }
    align(&areas[AREA_TIME_AXIS], room->rest, false);
    align(&areas[AREA_CHORDS], room->rest, false);
    align(&areas[AREA_BEATS], room->rest, false);
    align(&areas[AREA_COLOR_BAR], room->rest, false);
    align(&areas[AREA_LEVEL_AXIS], areas[AREA_SPECTRUM], false);
}

static void cut_areas(cutter *room, const render_scene *scene) {
    pixel_rect *areas = room->layout->areas;
    cut_frame(room, scene);
    cut_instruments(room, scene);
    if (scene->overview.shown && !scene->tuner.large &&
        room->rest.height / room->layout->scale >= 200) {
        areas[AREA_OVERVIEW] = cut(room, SIDE_BOTTOM, room->low ? 18 : 34, room->low ? 2 : 6);
    }
    if (scene->layout == LAYOUT_ACROSS) {
        cut_across(room, scene);
    } else {
        cut_down(room, scene);
    }
    align(&areas[AREA_OVERVIEW], room->rest, true);
}

static void place_banner(scene_layout *layout, const scene_banner *banner) {
    enum { HEIGHT = 96, BUTTON_ROOM = 40 };
    int height = layout_pixels(layout, HEIGHT + (banner->has_button ? BUTTON_ROOM : 0));
    pixel_rect within = layout->areas[AREA_WATERFALL];
    int width = min_int(layout_pixels(layout, 440), within.width - within.width / 10);
    layout->banner = rect_centred(within, width, height);
    if (!banner->has_button) { /* The first start's offer lies below it. */
        layout->banner.y = (within.y + layout->banner.y) / 2;
    }
    if (!banner->has_button || layout->banner.height < height ||
        width < layout_pixels(layout, 160)) {
        return;
    }
    pixel_rect inside =
        rect_inset(layout->banner, layout_pixels(layout, 14), layout_pixels(layout, 14));
    pixel_rect row = rect_cut(&inside, SIDE_BOTTOM, layout_pixels(layout, 30));
    layout->banner_button = rect_centred(row, layout_pixels(layout, 290), row.height);
}

scene_layout layout_scene(const render_scene *scene) {
    scene_layout layout = {.kind = scene->layout,
                           .scale = scene->scale,
                           .view = scene->view,
                           .overview_time = scene->overview.time,
                           .naming = scene->naming};
    pixel_rect whole = {0, 0, scene->width, scene->height};
    cutter room = {&layout, whole,
                   .narrow = (scene->width - scene->widgets_right) / scene->scale < 860,
                   .low = scene->height / scene->scale < 500};
    rect_cut(&room.rest, SIDE_TOP, min_int(scene->widgets_top, scene->height - 1));
    rect_cut(&room.rest, SIDE_RIGHT, min_int(scene->widgets_right, scene->width - 1));
    if (!scene->bare) {
        cut_areas(&room, scene);
    }
    layout.areas[AREA_WATERFALL] = room.rest;
    if (scene->banner.heading) {
        place_banner(&layout, &scene->banner);
    }
    return layout;
}

int layout_pixels(const scene_layout *layout, double points) {
    return max_int(1, (int)lround(points * layout->scale));
}
