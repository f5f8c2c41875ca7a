#include "render/text/fonts.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

enum { MAX_FACES = 24, FIRST_COMBINING_MARK = 0x300 };

typedef struct {
    FT_Face faces[MAX_FACES]; /**< The interface's first. */
    size_t count;
    FcFontSet *candidates; /**< Listed only once a character is missing, as that is slow. */
} face_list;

struct font_set {
    FT_Library library;
    FcConfig *config;
    face_list weights[WEIGHT_COUNT];
};

static FcPattern *describe(const font_set *fonts, font_weight weight) {
    FcPattern *pattern = FcNameParse(
        (const FcChar8 *)(weight == WEIGHT_BOLD ? "Inter,sans-serif:semibold:outline=true"
                                                : "Inter,sans-serif:regular:outline=true"));
    if (pattern) {
        FcConfigSubstitute(fonts->config, pattern, FcMatchPattern);
        FcDefaultSubstitute(pattern);
    }
    return pattern;
}

static FT_Face add_face(font_set *fonts, face_list *list, const FcPattern *font) {
    FcChar8 *file;
    int index = 0;
    FT_Face face;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    if (list->count == MAX_FACES || FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch ||
        FT_New_Face(fonts->library, (const char *)file, index, &face) != 0) {
        return NULL;
    }
    if (!FT_IS_SCALABLE(face)) {
        FT_Done_Face(face);
        return NULL;
    }
    list->faces[list->count++] = face;
    return face;
}

static bool open_main_face(font_set *fonts, font_weight weight) {
    FcResult result;
    FcPattern *pattern = describe(fonts, weight);
    FcPattern *font = pattern ? FcFontMatch(fonts->config, pattern, &result) : NULL;
    bool opened = font && add_face(fonts, &fonts->weights[weight], font);
    FcPatternDestroy(font);
    FcPatternDestroy(pattern);
    return opened;
}

font_set *fonts_open(cqt_error *error) {
    font_set *fonts = calloc(1, sizeof *fonts);
    if (fonts && FT_Init_FreeType(&fonts->library) == 0) {
        fonts->config = FcInitLoadConfigAndFonts();
    }
    if (fonts && fonts->config && open_main_face(fonts, WEIGHT_REGULAR) &&
        open_main_face(fonts, WEIGHT_BOLD)) {
        return fonts;
    }
    fonts_close(fonts);
    cqt_fail(error, CQT_ERROR_DEVICE,
             "no font was found; install one, such as fonts-inter or fonts-dejavu-core");
    return NULL;
}

void fonts_close(font_set *fonts) {
    if (!fonts) {
        return;
    }
    for (size_t weight = 0; weight < WEIGHT_COUNT; weight++) {
        if (fonts->weights[weight].candidates) {
            FcFontSetDestroy(fonts->weights[weight].candidates);
        }
    }
    if (fonts->config) {
        FcConfigDestroy(fonts->config);
    }
    FT_Done_FreeType(fonts->library);
    free(fonts);
}

static bool draws(const FcPattern *font, uint32_t character) {
    FcCharSet *characters;
    FcBool outline;
    return FcPatternGetBool(font, FC_OUTLINE, 0, &outline) == FcResultMatch && outline &&
           FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, character);
}

static FT_Face open_fallback(font_set *fonts, font_weight weight, uint32_t character) {
    face_list *list = &fonts->weights[weight];
    FcPattern *pattern = list->candidates ? NULL : describe(fonts, weight);
    if (pattern) {
        FcResult result;
        list->candidates = FcFontSort(fonts->config, pattern, FcFalse, NULL, &result);
        FcPatternDestroy(pattern);
    }
    for (int i = 0; list->candidates && i < list->candidates->nfont; i++) {
        const FcPattern *font = list->candidates->fonts[i];
        FT_Face face = draws(font, character) ? add_face(fonts, list, font) : NULL;
        if (face) {
            return face;
        }
    }
    return list->faces[0];
}

FT_Face fonts_face_for(font_set *fonts, font_weight weight, uint32_t character, FT_Face before) {
    const face_list *list = &fonts->weights[weight];
    if (before && character >= FIRST_COMBINING_MARK && FT_Get_Char_Index(before, character)) {
        return before;
    }
    for (size_t i = 0; i < list->count; i++) {
        if (FT_Get_Char_Index(list->faces[i], character)) {
            return list->faces[i];
        }
    }
    return open_fallback(fonts, weight, character);
}

void font_set_size(FT_Face face, int size_64ths) {
    FT_Set_Char_Size(face, 0, size_64ths, 72, 72);
}
