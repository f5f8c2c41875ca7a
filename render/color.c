#include "render/color.h"

#include "render/rect.h"

#include <math.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const uint32_t MAGMA[] = {
#include "res/colormaps/magma.inc"
};
static const uint32_t VIRIDIS[] = {
#include "res/colormaps/viridis.inc"
};
static const uint32_t INFERNO[] = {
#include "res/colormaps/inferno.inc"
};
static const uint32_t GRAY[] = {0x000000, 0xffffff};

/** It darkens steadily, so it survives a black-and-white printer. */
static const uint32_t PRINT[] = {0xffffff, 0xeef4e4, 0xc3e3cf, 0x83c6c4, 0x479fbf,
                                 0x2c71b0, 0x27458f, 0x1b1f58, 0x08071c};

/** Twelve hues of like lightness, from C up. */
static const uint32_t PITCH_CLASSES[CQT_PITCH_CLASSES] = {0xff5d6c, 0xff7d3c, 0xf5a300, 0xd2c316,
                                                          0x86cf3a, 0x1fd186, 0x00cdc0, 0x14bdf2,
                                                          0x559dff, 0x9583ff, 0xcf6ff5, 0xf75fb6};

static rgba_color opaque(uint32_t rgb) {
    return (rgba_color){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
}

static uint8_t mix_channel(uint8_t from, uint8_t to, double share) {
    return (uint8_t)(from + (to - from) * share + 0.5);
}

rgba_color color_mix(rgba_color from, rgba_color to, double share) {
    share = clamp(share, 0, 1);
    return (rgba_color){
        mix_channel(from.red, to.red, share), mix_channel(from.green, to.green, share),
        mix_channel(from.blue, to.blue, share), mix_channel(from.alpha, to.alpha, share)};
}

rgba_color color_faded(rgba_color color, double opacity) {
    color.alpha = mix_channel(0, color.alpha, clamp(opacity, 0, 1));
    return color;
}

color_theme color_theme_of(theme_kind kind) {
    if (kind == THEME_LIGHT) {
        return (color_theme){.background = opaque(0xffffff),
                             .raised = opaque(0xf0f1f5),
                             .rule = opaque(0xd3d6de),
                             .text = opaque(0x171922),
                             .dim_text = opaque(0x575c6d),
                             .accent = opaque(0x0a72d0),
                             .good = opaque(0x119955),
                             .warning = opaque(0xc77700),
                             .danger = opaque(0xd62839),
                             .white_key = opaque(0xf8f8fa),
                             .black_key = opaque(0x2a2c36),
                             .key_edge = opaque(0xb4b7c2),
                             .layers = {opaque(0x1683e0), opaque(0xf2700f), opaque(0x18a058),
                                        opaque(0xc83ab8), opaque(0xa89200), opaque(0x7a5ce0)}};
    }
    return (color_theme){.background = opaque(0x101118),
                         .raised = opaque(0x1f212c),
                         .rule = opaque(0x2d303e),
                         .text = opaque(0xeceef5),
                         .dim_text = opaque(0x9a9fb3),
                         .accent = opaque(0x62d0ff),
                         .good = opaque(0x4ade94),
                         .warning = opaque(0xffbe4d),
                         .danger = opaque(0xff5c6c),
                         .white_key = opaque(0xcfd1db),
                         .black_key = opaque(0x15161e),
                         .key_edge = opaque(0x7f8394),
                         .layers = {opaque(0x2aa4ff), opaque(0xff8a24), opaque(0x3cd878),
                                    opaque(0xf05ad8), opaque(0xe8d83c), opaque(0x9a84ff)}};
}

color_scheme color_scheme_of(const render_scene *scene) {
    return (color_scheme){scene->colormap, scene->theme, scene->layers[1].sample_rate > 0,
                          scene->practice.shown};
}

static rgba_color ramp(const uint32_t *stops, size_t count, double level) {
    double place = clamp(level, 0, 1) * (double)(count - 1);
    size_t below = (size_t)fmin(place, (double)count - 2);
    return color_mix(opaque(stops[below]), opaque(stops[below + 1]), place - (double)below);
}

/** From the floor, slowly at first so that noise stays faint, through a hue, and a little on. */
static rgba_color through_hue(rgba_color hue, bool light_floor, double level) {
    const double full = 0.8;
    rgba_color black = opaque(0x000000), white = opaque(0xffffff);
    if (level < full) {
        return color_mix(light_floor ? white : black, hue, pow(fmax(level, 0) / full, 1.7));
    }
    return color_mix(hue, light_floor ? black : white, 0.5 * (level - full) / (1 - full));
}

static rgba_color pitch_hue(int pitch_class) {
    return opaque(pitch_class == ANY_PITCH_CLASS ? 0xb4b8c6 : PITCH_CLASSES[pitch_class]);
}

rgba_color color_of_level(color_scheme scheme, size_t layer, int pitch_class, double level) {
    level *= scheme.faint ? 0.57 : 1;
    if (scheme.layered) {
        return through_hue(color_theme_of(scheme.theme).layers[layer], color_floor_is_light(scheme),
                           level);
    }
    switch (scheme.colormap) {
    case COLORMAP_VIRIDIS:
        return ramp(VIRIDIS, COUNT(VIRIDIS), level);
    case COLORMAP_INFERNO:
        return ramp(INFERNO, COUNT(INFERNO), level);
    case COLORMAP_GRAY:
        return ramp(GRAY, COUNT(GRAY), level);
    case COLORMAP_PRINT:
        return ramp(PRINT, COUNT(PRINT), level);
    case COLORMAP_PITCH:
        return through_hue(pitch_hue(pitch_class), false, level);
    default:
        return ramp(MAGMA, COUNT(MAGMA), level);
    }
}

bool color_floor_is_light(color_scheme scheme) {
    return scheme.layered ? scheme.theme == THEME_LIGHT : scheme.colormap == COLORMAP_PRINT;
}

rgba_color color_of_note(color_scheme scheme, int pitch_class) {
    scheme.faint = false;
    if (scheme.layered) {
        return color_theme_of(scheme.theme).layers[0];
    }
    if (scheme.colormap == COLORMAP_PITCH) {
        return pitch_hue(pitch_class);
    }
    if (scheme.colormap == COLORMAP_GRAY) {
        return color_theme_of(scheme.theme).accent;
    }
    return color_of_level(scheme, 0, pitch_class, scheme.colormap == COLORMAP_PRINT ? 0.5 : 0.68);
}
