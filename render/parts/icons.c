#include "render/parts/icons.h"

#include <stdlib.h>

/* On a grid of 16 from the top left: "M x y" moves the pen, "L x y" draws a line to there, and
 * "O radius" draws a ring about the pen. */
static const char *const PATHS[ICON_COUNT] = {
    [ICON_NONE] = "",
    [ICON_PLAY] = "M4.5 2.5 L13.5 8 L4.5 13.5 L4.5 2.5 L5.7 4.6 L11 8 L5.7 11.4 L5.7 4.6 L7 6.5 "
                  "L9.2 8 L7 9.5 L7 6.5 L7.8 8",
    [ICON_PAUSE] = "M4.7 3 L4.7 13 L5.8 13 L5.8 3 L4.7 3 M10.2 3 L10.2 13 L11.3 13 L11.3 3 L10.2 3",
    [ICON_NOW] = "M3 3.5 L9.5 8 L3 12.5 L3 3.5 M12.5 3 L12.5 13",
    [ICON_LOOP] = "M2.5 8 L2.5 6 L4 4.5 L13.5 4.5 M11.3 2.3 L13.5 4.5 L11.3 6.7 "
                  "M13.5 8.5 L13.5 10 L12 11.5 L2.5 11.5 M4.7 9.3 L2.5 11.5 L4.7 13.7",
    [ICON_FIT] =
        "M1.5 3.5 L1.5 12.5 M14.5 3.5 L14.5 12.5 M4 8 L12 8 M6 6 L4 8 L6 10 M10 6 L12 8 L10 10",
    [ICON_ZOOM_IN] = "M7 7 O5 M10.8 10.8 L14.3 14.3 M5 7 L9 7 M7 5 L7 9",
    [ICON_ZOOM_OUT] = "M7 7 O5 M10.8 10.8 L14.3 14.3 M5 7 L9 7",
    [ICON_SHARPEN] = "M1.5 13.5 L5 13.5 L6.7 11.5 L8 2 L9.3 11.5 L11 13.5 L14.5 13.5",
    [ICON_TUNER] = "M5 1.5 L5 7.5 L5.9 9.3 L8 10.2 L10.1 9.3 L11 7.5 L11 1.5 M8 10.2 L8 14.5",
    [ICON_TRACE] =
        "M1.5 12 L4 12 L5.2 10.5 L6.5 5 L7.6 3.5 L8.8 4.7 L10 8 L11.2 9 L12.6 7.6 L14.5 7.2",
    [ICON_CHROMA] = "M8 8 O6.3 M8 1.7 L13.4 11.1 L2.6 11.1 L8 1.7",
    [ICON_HARMONICS] = "M2 13.5 L14 13.5 M4 8.5 L12 8.5 M5.5 5.5 L10.5 5.5 M7 2.5 L9 2.5",
    [ICON_LEVELS] = "M2.5 13.5 L2.5 10 M6.2 13.5 L6.2 4.5 M9.8 13.5 L9.8 7.5 M13.5 13.5 L13.5 2.5",
    [ICON_COLORS] = "M8 5.3 O3.5 M5.1 10.3 O3.5 M10.9 10.3 O3.5",
    [ICON_LAYOUT] =
        "M2.5 2.5 L13.5 2.5 L13.5 13.5 L2.5 13.5 L2.5 2.5 M2.5 6.5 L13.5 6.5 M6.5 6.5 L6.5 13.5",
    [ICON_MICROPHONE] = "M6 3 L6 7.5 L7 8.9 L9 8.9 L10 7.5 L10 3 L9 1.6 L7 1.6 L6 3 "
                        "M3.3 7.5 L4.2 10.2 L6.5 11.7 L9.5 11.7 L11.8 10.2 L12.7 7.5 M8 12 L8 14.5",
    [ICON_SPEAKER] = "M1.5 5.5 L4.5 5.5 L8.5 2.5 L8.5 13.5 L4.5 10.5 L1.5 10.5 L1.5 5.5 "
                     "M11 6 L11.7 8 L11 10 M13.2 4 L14.3 6.5 L14.3 9.5 L13.2 12",
    [ICON_MUTED] = "M1.5 5.5 L4.5 5.5 L8.5 2.5 L8.5 13.5 L4.5 10.5 L1.5 10.5 L1.5 5.5 "
                   "M11 6 L15 10 M15 6 L11 10",
    [ICON_SAVE] = "M8 2 L8 10 M5 7.2 L8 10.2 L11 7.2 M2.5 10.5 L2.5 13.5 L13.5 13.5 L13.5 10.5",
    [ICON_CAMERA] = "M1.5 4.5 L4.7 4.5 L6 2.5 L10 2.5 L11.3 4.5 L14.5 4.5 L14.5 13.5 L1.5 13.5 "
                    "L1.5 4.5 M8 8.7 O2.4",
    [ICON_FULL_SCREEN] = "M2.5 6 L2.5 2.5 L6 2.5 M10 2.5 L13.5 2.5 L13.5 6 M13.5 10 L13.5 13.5 "
                         "L10 13.5 M6 13.5 L2.5 13.5 L2.5 10",
    [ICON_START] = "M13 3.5 L6.5 8 L13 12.5 L13 3.5 M3.5 3 L3.5 13",
    [ICON_CHECK] = "M4 8.4 L6.9 11.2 L12 5",
    [ICON_SUBMENU] = "M7.5 4.5 L11 8 L7.5 11.5",
    [ICON_DROP] = "M4.5 6.5 L8 10 L11.5 6.5",
    [ICON_OPEN] =
        "M1.5 13 L1.5 3 L6 3 L7.5 4.7 L13 4.7 L13 7 M1.5 13 L3.8 7.3 L15 7.3 L12.8 13 L1.5 13",
    [ICON_PANEL] = "M1.5 2.5 L14.5 2.5 L14.5 13.5 L1.5 13.5 L1.5 2.5 M9.5 2.5 L9.5 13.5 M11.5 5.5 "
                   "L12.5 5.5 M11.5 8 L12.5 8",
    [ICON_SEARCH] = "M7 7 O5 M10.8 10.8 L14.3 14.3",
    [ICON_CLOSE] = "M4.5 4.5 L11.5 11.5 M11.5 4.5 L4.5 11.5",
    [ICON_SELECT] =
        "M5 2.5 L2.5 2.5 L2.5 13.5 L5 13.5 M11 2.5 L13.5 2.5 L13.5 13.5 L11 13.5 M6 8 L10 8",
    [ICON_MARK] = "M3.5 14.5 L3.5 2 M3.5 2.5 L13 2.5 L10.7 5.7 L13 9 L3.5 9",
    [ICON_BOX] = "M1.5 4 L14.5 4 L14.5 12 L1.5 12 L1.5 4 M4.5 9 L6.5 7 L9.5 9 L11.5 7",
    [ICON_EYE] =
        "M1.3 8 L3.8 4.9 L8 3.5 L12.2 4.9 L14.7 8 L12.2 11.1 L8 12.5 L3.8 11.1 L1.3 8 M8 8 O2",
    [ICON_EYE_CLOSED] = "M1.5 6.5 L4 9.2 L8 10.5 L12 9.2 L14.5 6.5 M8 10.5 L8 13 M4 9.2 L2.7 11.4 "
                        "M12 9.2 L13.3 11.4",
    [ICON_METRONOME] = "M6.3 2 L9.7 2 L13 14 L3 14 L6.3 2 M8 11 L13.5 4",
    [ICON_NOTES] =
        "M4 12.2 O1.9 M11.5 10.7 O1.9 M5.9 12 L5.9 3.5 L13.4 2 L13.4 10.5 M5.9 6.2 L13.4 4.7",
    [ICON_EXPLORE] = "M8 8 O6.7 M10.9 5.1 L9.2 9.2 L5.1 10.9 L6.8 6.8 L10.9 5.1",
};

void draw_icon(shape_canvas *canvas, icon_kind icon, pixel_rect square, rgba_color color) {
    double unit = square.width / 16.0, width = 1.3 * unit;
    pixel_point pen = {0};
    for (const char *path = PATHS[icon]; *path; path += *path == ' ') {
        char command = *path, *rest;
        double first = strtod(path + 1, &rest) * unit;
        if (command == 'O') {
            canvas_ring(canvas, pen, first, width, color);
        } else {
            pixel_point to = {square.x + first, square.y + strtod(rest, &rest) * unit};
            if (command == 'L') {
                canvas_line(canvas, pen, to, width, color);
            }
            pen = to;
        }
        path = rest;
    }
}
