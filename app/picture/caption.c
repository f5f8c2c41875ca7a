#include "app/picture/caption.h"

#include "app/project/settings.h"
#include "render/color.h"
#include "render/layout.h"

#include <string.h>

/** `text` with U+FFFD for each byte that is no part of a printable character. */
static short_string printable(const char *text) {
    short_string clean = {{0}};
    for (size_t used = 0; *text;) {
        const size_t valid = text_printable_bytes(text);
        const size_t bytes = valid ? valid : strlen("\uFFFD");
        if (used + bytes >= sizeof clean.text) {
            break;
        }
        memcpy(clean.text + used, valid ? text : "\uFFFD", bytes);
        used += bytes;
        text += valid ? valid : 1;
    }
    return clean;
}

static void add(caption_fields *list, const char *key, const char *text) {
    if (text && list->count < CAPTION_MAX_FIELDS) {
        list->fields[list->count++] = (caption_field){key, printable(text)};
    }
}

static void add_number(caption_fields *list, const char *key, double value) {
    add(list, key, string_of("%.10g", value).text);
}

static void add_option(caption_fields *list, const user_settings *settings, setting_id option) {
    short_string buffer;
    add(list, setting_table[option].name, settings_text(settings, option, &buffer));
}

caption_fields caption_settings(const render_scene *scene, const user_settings *settings,
                                const cqt_params *params) {
    const pixel_rect area = layout_scene(scene).areas[AREA_WATERFALL];
    caption_fields list = {.dpi = settings->dpi};
    add(&list, "Title", scene->title);
    add(&list, "Software", "Tonefall " TONEFALL_VERSION);
    add(&list, "compare", scene->layers[1].name);
    add_number(&list, "sample-rate", params->sample_rate);
    add_option(&list, settings, SETTING_CHANNEL);
    add_number(&list, "start", scene->view.start_seconds);
    add_number(&list, "duration", scene->view.span_seconds);
    add_number(&list, "fmin", params->fmin_hz);
    add_number(&list, "fmax", params->fmax_hz);
    add_number(&list, "bins", (double)params->bins);
    add_number(&list, "bins-per-octave", params->bins_per_octave);
    /* ImageMagick would take a plain "gamma" for the image's own. */
    add_number(&list, "gamma-hz", params->gamma_hz);
    add_number(&list, "filter-scale", params->filter_scale);
    add_option(&list, settings, SETTING_SHARPEN);
    add_number(&list, "a4", scene->naming.a4_hz);
    add_option(&list, settings, SETTING_TRANSPOSE);
    add_option(&list, settings, SETTING_NOTE_NAMES);
    add_option(&list, settings, SETTING_KEY);
    add_number(&list, "floor", scene->floor_db);
    add_number(&list, "ceiling", scene->ceiling_db);
    add(&list, "colormap",
        color_scheme_of(scene).layered ? "blue and orange"
                                       : settings_word(SETTING_COLORMAP, (int)scene->colormap));
    add_option(&list, settings, SETTING_THEME);
    add_option(&list, settings, SETTING_LAYOUT);
    add(&list, "waterfall", string_of("%dx%d+%d+%d", area.width, area.height, area.x, area.y).text);
    add_number(&list, "low-hz", scene->view.low_hz);
    add_number(&list, "high-hz", scene->view.high_hz);
    return list;
}

static void append(short_string *line, const char *part) {
    *line = string_of("%s%s%s", line->text, *line->text ? SUBTITLE_SEPARATOR : "", part);
}

short_string caption_subtitle(const render_scene *scene, const user_settings *settings,
                              const cqt_params *params) {
    short_string line = {""};
    /* First, as the last items give way in a small picture, and this one changes every name. */
    if (scene->naming.transpose_semitones != 0) {
        append(&line, string_of("notes transposed %+d", scene->naming.transpose_semitones).text);
    }
    append(&line, string_of("%g kHz", params->sample_rate / 1000).text);
    if (settings->channel.kind != CHANNEL_MIX) {
        short_string buffer;
        append(&line,
               string_of("channel %s", settings_text(settings, SETTING_CHANNEL, &buffer)).text);
    }
    append(&line, string_of("%u bins per octave", params->bins_per_octave).text);
    append(&line, string_of("gamma %g Hz", params->gamma_hz).text);
    if (params->filter_scale != 1) {
        append(&line, string_of("filter scale %g", params->filter_scale).text);
    }
    if (scene->sharpen) {
        append(&line, "sharpened");
    }
    append(&line, string_of("A4 = %.4g Hz", scene->naming.a4_hz).text);
    if (settings->key_name[0]) {
        append(&line, settings->key_name);
    }
    return line;
}
