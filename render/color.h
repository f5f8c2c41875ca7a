/** Colours: the themes, and the maps from level to colour. */
#pragma once

#include "render/scene.h"

/** In sRGB, not multiplied by alpha. */
typedef struct {
    uint8_t red, green, blue, alpha;
} rgba_color;

rgba_color color_mix(rgba_color from, rgba_color to, double share);
rgba_color color_faded(rgba_color color, double opacity);

typedef struct {
    rgba_color background, raised, rule; /**< Raised is for buttons and cards. */
    rgba_color text, dim_text;
    rgba_color accent, good, warning, danger;
    rgba_color white_key, black_key, key_edge;
    rgba_color layers[SCENE_LAYERS];
} color_theme;

color_theme color_theme_of(theme_kind kind);

/** What decides the colour of a level. */
typedef struct {
    colormap_kind colormap;
    theme_kind theme;
    bool layered; /**< Each layer has one hue, and the colour map is not used. */
    bool faint;   /**< Only the lower part of the map is used, so that bars stand out. */
} color_scheme;

color_scheme color_scheme_of(const render_scene *scene);

/** For what stands for all pitches at once, such as the colour bar. */
enum { ANY_PITCH_CLASS = -1 };

/** The colour of a level from 0, at the floor, to 1. */
rgba_color color_of_level(color_scheme scheme, size_t layer, int pitch_class, double level);

/** Whether the floor is light, so that marks on the waterfall must be dark. */
bool color_floor_is_light(color_scheme scheme);

/** A strong colour that belongs with the waterfall's, for a note that sounds. */
rgba_color color_of_note(color_scheme scheme, int pitch_class);
