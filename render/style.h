/** The choices that change how a scene looks, or how it reaches the screen. */
#pragma once

typedef enum {
    LAYOUT_ACROSS, /**< Time runs to the right, pitch up. */
    LAYOUT_DOWN,   /**< Pitch runs to the right, and the past falls away under the spectrum. */
    LAYOUT_COUNT,
} layout_kind;

typedef enum {
    COLORMAP_MAGMA,
    COLORMAP_VIRIDIS,
    COLORMAP_INFERNO,
    COLORMAP_GRAY,  /**< Linear in dB, from black to white. */
    COLORMAP_PRINT, /**< From white to dark ink. */
    COLORMAP_PITCH, /**< Hue by pitch class, brightness by level. */
    COLORMAP_COUNT,
} colormap_kind;

typedef enum { THEME_DARK, THEME_LIGHT, THEME_COUNT } theme_kind;

typedef enum {
    WORKSPACE_EXPLORE,
    WORKSPACE_SING,
    WORKSPACE_TRANSCRIBE,
    WORKSPACE_TUNE,
    WORKSPACE_COUNT,
} workspace_kind;

/** How patches reach textures. */
typedef enum {
    INTEROP_AUTO,
    INTEROP_SHARE, /**< OpenCL writes the texture. */
    INTEROP_COPY,  /**< Through host memory. */
    INTEROP_COUNT,
} interop_kind;
