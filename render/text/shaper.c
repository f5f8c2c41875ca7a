#include "render/text/shaper.h"

#include FT_ADVANCES_H
#include <fontconfig/fontconfig.h>
#include <limits.h>
#include <raqm.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHARACTERS = 4096, CACHE_SETS = 256, CACHE_WAYS = 8 };
enum { ELLIPSIS = 0x2026, REPLACEMENT = 0xFFFD };

typedef struct {
    char *text;
    line_format format;
    shaped_line line;
    uint64_t used;
} cached_line;

struct text_shaper {
    font_set *fonts;
    cached_line lines[CACHE_SETS][CACHE_WAYS];
    uint64_t uses;
};

text_shaper *shaper_create(cqt_error *error) {
    text_shaper *shaper = calloc(1, sizeof *shaper);
    if (!shaper) {
        cqt_out_of_memory(error);
        return NULL;
    }
    shaper->fonts = fonts_open(error);
    if (shaper->fonts) {
        return shaper;
    }
    free(shaper);
    return NULL;
}

static void forget(cached_line *cached) {
    free(cached->text);
    free(cached->line.glyphs);
    *cached = (cached_line){0};
}

void shaper_destroy(text_shaper *shaper) {
    if (!shaper) {
        return;
    }
    for (size_t set = 0; set < CACHE_SETS; set++) {
        for (size_t way = 0; way < CACHE_WAYS; way++) {
            forget(&shaper->lines[set][way]);
        }
    }
    fonts_close(shaper->fonts);
    free(shaper);
}

/** `offsets` receives the byte at which each character starts, and at which the last one ends. */
static size_t decode(const char *text, uint32_t characters[MAX_CHARACTERS],
                     unsigned offsets[MAX_CHARACTERS + 1]) {
    const char *start = text;
    size_t count = 0;
    while (*text && count < MAX_CHARACTERS) {
        FcChar32 character;
        int bytes = FcUtf8ToUcs4((const FcChar8 *)text, &character, (int)strnlen(text, 4));
        if (bytes <= 0 || character > 0x10FFFF || (character >= 0xD800 && character < 0xE000)) {
            character = REPLACEMENT;
        }
        /* Unicode's line and paragraph separators would start a second line too. */
        bool is_control = character < 0x20 || (character >= 0x7F && character < 0xA0) ||
                          character == 0x2028 || character == 0x2029;
        characters[count++] = is_control ? ' ' : character;
        text += bytes > 0 ? bytes : 1;
        offsets[count] = (unsigned)(text - start);
    }
    return count;
}

static bool lay_out(raqm_t *raqm, font_set *fonts, const uint32_t *characters, size_t count,
                    line_format format) {
    if (!raqm_set_text(raqm, characters, count)) {
        return false;
    }
    FT_Face face = NULL;
    for (size_t i = 0; i < count; i++) {
        FT_Face before = face;
        face = fonts_face_for(fonts, format.weight, characters[i], before);
        if (face != before) {
            font_set_size(face, format.size_64ths);
        }
        raqm_set_freetype_face_range(raqm, face, i, 1);
    }
    raqm_set_freetype_load_flags(raqm, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP);
    return raqm_layout(raqm);
}

/** How much narrower than a zero a digit is, in pixels. The font's own tabular digits would serve
 *  better, but libraqm 0.7 leaks memory for every font feature that is asked for. */
static double digit_padding(const raqm_glyph_t *glyph, uint32_t character) {
    FT_Fixed zero;
    if (character < '0' || character > '9' ||
        FT_Get_Advance(glyph->ftface, FT_Get_Char_Index(glyph->ftface, '0'), FT_LOAD_NO_HINTING,
                       &zero) != 0) {
        return 0;
    }
    return (double)zero / 65536 - glyph->x_advance / 64.0;
}

static shaped_line shape(font_set *fonts, const uint32_t *characters, size_t count,
                         line_format format) {
    shaped_line line = {0};
    size_t glyph_count = 0;
    raqm_t *raqm = count > 0 ? raqm_create() : NULL;
    const raqm_glyph_t *glyphs = raqm && lay_out(raqm, fonts, characters, count, format)
                                     ? raqm_get_glyphs(raqm, &glyph_count)
                                     : NULL;
    if (glyphs && glyph_count > 0) {
        line.glyphs = calloc(glyph_count, sizeof *line.glyphs);
    }
    for (; line.glyphs && line.count < glyph_count; line.count++) {
        const raqm_glyph_t *glyph = &glyphs[line.count];
        double padding = format.tabular ? digit_padding(glyph, characters[glyph->cluster]) : 0;
        line.glyphs[line.count] =
            (placed_glyph){glyph->ftface,
                           glyph->index,
                           (float)(line.width + padding / 2 + glyph->x_offset / 64.0),
                           (float)(-glyph->y_offset / 64.0),
                           .first_byte = glyph->cluster,
                           .left = (float)line.width};
        line.width += padding + glyph->x_advance / 64.0;
        line.glyphs[line.count].right = (float)line.width;
    }
    raqm_destroy(raqm);
    return line;
}

/** The longest start of the text that fits with an ellipsis, by bisection. */
static shaped_line elide(font_set *fonts, uint32_t *characters, size_t count, line_format format) {
    shaped_line best = {0};
    for (size_t fits = 0, too_long = count; too_long - fits > 1;) {
        size_t kept = (fits + too_long) / 2;
        uint32_t replaced = characters[kept];
        characters[kept] = ELLIPSIS;
        shaped_line tried = shape(fonts, characters, kept + 1, format);
        characters[kept] = replaced;
        if (tried.width <= format.max_width) {
            free(best.glyphs);
            best = tried;
            fits = kept;
        } else {
            free(tried.glyphs);
            too_long = kept;
        }
    }
    return best;
}

/** Shaping leaves each glyph with its own extent, and its first character in `first_byte`. */
static void find_clusters(const shaped_line *line, const unsigned *offsets, size_t count) {
    bool starts[MAX_CHARACTERS + 1] = {false};
    placed_glyph *glyphs = line->glyphs;
    for (size_t i = 0; i < line->count; i++) {
        starts[glyphs[i].first_byte] = true;
    }
    for (size_t first = 0, end = 0; first < line->count; first = end) {
        const size_t character = glyphs[first].first_byte;
        size_t next = character + 1;
        while (next < count && !starts[next]) {
            next++;
        }
        while (end < line->count && glyphs[end].first_byte == character) {
            end++;
        }
        const bool backward = (first > 0 && glyphs[first - 1].first_byte == offsets[next]) ||
                              (end < line->count && glyphs[end].first_byte < character &&
                               !memchr(starts + glyphs[end].first_byte + 1, true,
                                       character - glyphs[end].first_byte - 1));
        for (size_t i = first; i < end; i++) {
            glyphs[i].first_byte = offsets[character];
            glyphs[i].end_byte = offsets[next];
            glyphs[i].left = glyphs[first].left;
            glyphs[i].right = glyphs[end - 1].right;
            glyphs[i].backward = backward;
        }
    }
}

static shaped_line shape_to_fit(font_set *fonts, const char *text, line_format format) {
    uint32_t characters[MAX_CHARACTERS] = {0};
    unsigned offsets[MAX_CHARACTERS + 1] = {0};
    size_t count = decode(text, characters, offsets);
    shaped_line line = shape(fonts, characters, count, format);
    if (line.width > format.max_width) {
        free(line.glyphs);
        line = elide(fonts, characters, count, format);
    }
    find_clusters(&line, offsets, count);
    return line;
}

static bool holds(const cached_line *cached, const char *text, line_format format) {
    return cached->text && cached->format.size_64ths == format.size_64ths &&
           cached->format.weight == format.weight && cached->format.tabular == format.tabular &&
           cached->format.max_width == format.max_width && strcmp(cached->text, text) == 0;
}

const shaped_line *shaper_shape(text_shaper *shaper, const char *text, line_format format) {
    /* Names of notes differ so little that a weaker hash crowds them into a few sets, and every
     * frame then shapes them all again. */
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = ((uint64_t)format.size_64ths << 32 | (uint32_t)format.max_width) * golden;
    for (const char *byte = text; *byte; byte++) {
        hash = (hash ^ hash >> 29 ^ (unsigned char)*byte) * golden;
    }
    cached_line *set = shaper->lines[(hash >> 40) % CACHE_SETS], *cached = set;
    for (size_t way = 0; way < CACHE_WAYS && !holds(cached, text, format); way++) {
        if (holds(&set[way], text, format) || set[way].used < cached->used) {
            cached = &set[way];
        }
    }
    if (!holds(cached, text, format)) {
        forget(cached);
        *cached = (cached_line){strdup(text), format, shape_to_fit(shaper->fonts, text, format), 0};
    }
    cached->used = ++shaper->uses;
    return &cached->line;
}

/** The bytes of the longest run of clusters that fits, and at least of one. */
static size_t fit_clusters(const shaped_line *line, size_t bytes, int width) {
    float widths[SHAPER_LINE_BYTES] = {0};
    for (size_t i = 0; i < line->count; i++) {
        widths[line->glyphs[i].first_byte] = line->glyphs[i].right - line->glyphs[i].left;
    }
    double used = 0;
    for (size_t byte = 0; byte < bytes; byte++) {
        used += widths[byte];
        /* A pixel is kept spare, as kerning changes where a line is cut. */
        if (byte > 0 && widths[byte] > 0 && used > width - 1) {
            return byte;
        }
    }
    return bytes;
}

const char *shaper_wrap(text_shaper *shaper, const char *text, line_format format,
                        char line[SHAPER_LINE_BYTES]) {
    size_t bytes = 0;
    while (bytes < SHAPER_LINE_BYTES - 1 && text[bytes] && text[bytes] != '\n') {
        bytes++;
    }
    while (bytes > SHAPER_LINE_BYTES - 4 && (text[bytes] & 0xC0) == 0x80) {
        bytes--;
    }
    memcpy(line, text, bytes);
    line[bytes] = '\0';
    const int width = format.max_width;
    format.max_width = INT_MAX;
    const shaped_line *whole = shaper_shape(shaper, line, format);
    bytes = whole->width > width ? fit_clusters(whole, bytes, width) : bytes;
    if (text[bytes] && text[bytes] != '\n') {
        const char *space = memrchr(text + 1, ' ', bytes);
        bytes = space ? (size_t)(space - text) : bytes;
    }
    line[bytes] = '\0';
    return text + bytes + (text[bytes] == ' ' || text[bytes] == '\n');
}
