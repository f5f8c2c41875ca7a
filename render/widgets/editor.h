/** One line of UTF-8 being edited. It knows nothing of fonts; positions are in bytes. */
#pragma once

#include "render/widgets/widgets.h"

typedef struct {
    char text[UI_TEXT_BYTES];
    size_t caret, anchor; /**< The selection lies between them. */
    char undo[UI_TEXT_BYTES];
    size_t typed_to; /**< Typing on from here belongs to the same step of undo. */
} text_editor;

/** Selects all of `text`, which must fit. */
void editor_start(text_editor *editor, const char *text);

size_t editor_selection_start(const text_editor *editor);
size_t editor_selection_end(const text_editor *editor);

/** Puts as much of `text` as fits in place of the selection. Line breaks and tabs become spaces,
 *  and bytes that are not UTF-8 are left out. */
void editor_replace(text_editor *editor, const char *text);

/** Swaps the text with what it was before the last change. */
void editor_undo(text_editor *editor);

/** Where the code point, or the word, before or after a position starts or ends. */
size_t editor_previous_code_point(const text_editor *editor, size_t position);
size_t editor_next_word(const text_editor *editor, size_t position, int step);
void editor_select_word(text_editor *editor, size_t position);
