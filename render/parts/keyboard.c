/* The piano keyboard. Each semitone is equally wide at the black keys' end, centred on its pitch,
 * and white keys share the room beyond the black ones between them. */
#include "render/parts/parts.h"

#include <math.h>

/** In points: the end of a key that carries its name. */
enum { NAME_HEIGHT = 14 };

typedef struct {
    const scene_painter *painter;
    pixel_rect keys, black_zone;
    bool along_x;
    double semitone_pixels;
    int hovered_note;
} keyboard_geometry;

static bool is_black(const keyboard_geometry *keyboard, int note) {
    return layout_is_black_key(keyboard->painter->layout, note);
}

/** The edge of a white key towards its neighbour `side`, which is -1 or 1, as a note. */
static double white_edge(const keyboard_geometry *keyboard, int note, int side) {
    return note + side * (is_black(keyboard, note + side) ? 1 : 0.5);
}

static pixel_rect key_rect(const keyboard_geometry *keyboard, int note) {
    const scene_painter *painter = keyboard->painter;
    if (is_black(keyboard, note)) {
        return line_of(keyboard->black_zone, keyboard->along_x, note_position(painter, note),
                       max_int((int)lround(fmin(keyboard->semitone_pixels, 1e6)), 1));
    }
    return band_of(keyboard->keys, keyboard->along_x,
                   note_position(painter, white_edge(keyboard, note, -1)),
                   note_position(painter, white_edge(keyboard, note, 1)));
}

static bool is_second_note(const keyboard_geometry *keyboard, int note) {
    return note > 0 && note == keyboard->painter->scene->second_note;
}

static double key_light(const keyboard_geometry *keyboard, int note) {
    double light = note >= 0 && note < SCENE_NOTES ? keyboard->painter->scene->key_lights[note] : 0;
    return note == keyboard->hovered_note ? fmax(light, 0.4) : light;
}

static rgba_color key_color(const keyboard_geometry *keyboard, int note) {
    const scene_painter *painter = keyboard->painter;
    if (is_second_note(keyboard, note)) {
        return painter->theme.layers[1];
    }
    return color_mix(is_black(keyboard, note) ? painter->theme.black_key : painter->theme.white_key,
                     color_of_note(painter->scheme, written_class(painter, note)),
                     sqrt(key_light(keyboard, note)));
}

static bool names_overhang(const keyboard_geometry *keyboard) {
    const scene_painter *painter = keyboard->painter;
    bool solfege = painter->scene->naming.names == CQT_NAMES_SOLFEGE;
    return keyboard->along_x && 1.5 * keyboard->semitone_pixels < px(painter, solfege ? 24 : 18);
}

static void draw_keys(const keyboard_geometry *keyboard, note_range notes) {
    const scene_painter *painter = keyboard->painter;
    canvas_fill(painter->canvas, keyboard->keys, painter->theme.white_key);
    for (int note = notes.low; note <= notes.high; note++) {
        if (!is_black(keyboard, note) &&
            (key_light(keyboard, note) > 0 || is_second_note(keyboard, note))) {
            canvas_box(painter->canvas, key_rect(keyboard, note), 0, key_color(keyboard, note));
        }
    }

    /* Where keys are only a few pixels wide, their edges fade rather than turn all grey. */
    rgba_color edge =
        color_faded(painter->theme.key_edge, keyboard->semitone_pixels / px(painter, 7));
    /* They also stop short of names that are wider than a key. */
    pixel_rect edged = keyboard->keys;
    if (names_overhang(keyboard)) {
        rect_cut(&edged, SIDE_BOTTOM, px(painter, NAME_HEIGHT));
    }
    for (int note = notes.low; note <= notes.high; note++) {
        if (!is_black(keyboard, note)) {
            canvas_box(painter->canvas,
                       line_of(edged, keyboard->along_x,
                               note_position(painter, white_edge(keyboard, note, -1)),
                               px(painter, 1)),
                       0, edge);
        }
    }

    int radius = (int)fmin(px(painter, 2), keyboard->semitone_pixels / 4);

    for (int note = notes.low; note <= notes.high; note++) {
        pixel_rect key = key_rect(keyboard, note);
        if (!is_black(keyboard, note) || rect_is_empty(key)) {
            continue;
        }
        canvas_box(painter->canvas, key, radius, key_color(keyboard, note));
        /* Only the tip is round. */
        pixel_rect root = rect_cut(&key, keyboard->along_x ? SIDE_TOP : SIDE_LEFT, radius);
        canvas_box(painter->canvas, root, 0, key_color(keyboard, note));
    }
}

/** Every note, the white ones, or the C of every so many octaves: as many as have `room` pixels. */
static bool is_named(const keyboard_geometry *keyboard, int note, double room) {
    double semitones = room / keyboard->semitone_pixels;
    int written = note + keyboard->painter->scene->naming.transpose_semitones;
    if (is_black(keyboard, note)) {
        return semitones <= 0.8;
    }
    return semitones <= 1.1 || (written - 60) % (12 * (int)ceil(semitones / 12)) == 0;
}

static void draw_name_beside(const keyboard_geometry *keyboard, int note, const char *name) {
    const scene_painter *painter = keyboard->painter;
    pixel_rect column = painter->layout->areas[AREA_KEYBOARD];
    rect_cut(&column, SIDE_RIGHT, keyboard->keys.width + px(painter, 5));
    double y = note_position(painter, note);
    if (!rect_contains(column, column.x, y) || !is_named(keyboard, note, px(painter, 15))) {
        return;
    }
    bool is_c = written_class(painter, note) == 0;
    text_style style = text_style_of(
        painter, TEXT_SMALL, is_c ? painter->theme.text : painter->theme.dim_text, ALIGN_RIGHT);
    style.weight = is_c ? WEIGHT_BOLD : WEIGHT_REGULAR;
    style = shrunk_to_fit(painter, style, name, column.width);
    canvas_label(painter->canvas, name, (pixel_point){rect_right(column), y}, style);
}

static void draw_name_on_key(const keyboard_geometry *keyboard, int note, const char *name) {
    const scene_painter *painter = keyboard->painter;
    bool black = is_black(keyboard, note);
    text_style style = text_style_of(
        painter, 10, black ? painter->theme.white_key : painter->theme.black_key, ALIGN_CENTRE);
    double widest = px(painter, painter->scene->naming.names == CQT_NAMES_LETTER ? 22 : 30);
    if (!is_named(keyboard, note, widest)) {
        return;
    }
    if (written_class(painter, note) == 0) {
        style.weight = WEIGHT_BOLD;
    }
    pixel_rect key = key_rect(keyboard, note);
    pixel_rect tip = rect_cut(&key, SIDE_BOTTOM, px(painter, NAME_HEIGHT));
    int width = (int)ceil(canvas_text_width(painter->canvas, name, style));
    pixel_rect box = {tip.x + (tip.width - width) / 2, tip.y, width, tip.height};
    if (rect_is_empty(tip) || rect_intersection(box, keyboard->keys).width < width) {
        return;
    }

    canvas_text(painter->canvas, name, box, style);
}

void draw_keyboard(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    keyboard_geometry keyboard = {
        .painter = painter, .keys = layout_keys(layout), .along_x = layout->kind == LAYOUT_DOWN};
    if (rect_is_empty(keyboard.keys)) {
        return;
    }
    layout_hit hit = pointer_hit(painter);
    note_range notes = visible_notes(painter);
    keyboard.hovered_note = hit.area == AREA_KEYBOARD ? hit.note : notes.low - 1;
    keyboard.black_zone =
        band_of(keyboard.keys, !keyboard.along_x, 0, layout_black_key_end(layout));
    keyboard.semitone_pixels = fabs(note_position(painter, 1) - note_position(painter, 0));
    draw_keys(&keyboard, notes);
    for (int note = notes.low; note <= notes.high; note++) {
        cqt_name name = cqt_note_name(note, &painter->scene->naming, CQT_UTF8);
        if (keyboard.along_x) {
            draw_name_on_key(&keyboard, note, name.text);
        } else {
            draw_name_beside(&keyboard, note, name.text);
        }
    }
}
