#include "render/widgets/editor.h"

#include <fontconfig/fontconfig.h>
#include <string.h>

void editor_start(text_editor *editor, const char *text) {
    const size_t bytes = strlen(text);
    memmove(editor->text, text, bytes + 1);
    memcpy(editor->undo, editor->text, bytes + 1);
    editor->anchor = 0;
    editor->caret = bytes;
    editor->typed_to = SIZE_MAX;
}

size_t editor_selection_start(const text_editor *editor) {
    return editor->caret < editor->anchor ? editor->caret : editor->anchor;
}

size_t editor_selection_end(const text_editor *editor) {
    return editor->caret < editor->anchor ? editor->anchor : editor->caret;
}

/** Returns the bytes written, which are at most `room`. */
static size_t copy_as_one_line(char *line, size_t room, const char *text) {
    size_t used = 0;
    while (*text) {
        FcChar32 character;
        const int bytes = FcUtf8ToUcs4((const FcChar8 *)text, &character, (int)strnlen(text, 4));
        const bool valid = bytes > 0 &&
                           bytes == FcUcs4ToUtf8(character, (FcChar8[FC_UTF8_MAX_LEN]){0}) &&
                           character <= 0x10FFFF && (character < 0xD800 || character >= 0xE000);
        if (!valid) {
            text++;
            continue;
        }
        if (used + (size_t)bytes > room) {
            break;
        }
        if (character >= ' ') {
            memcpy(line + used, text, (size_t)bytes);
            used += (size_t)bytes;
        } else if (character != '\r' && text[1] != '\0') {
            line[used++] = ' ';
        }
        text += bytes;
    }
    return used;
}

void editor_replace(text_editor *editor, const char *text) {
    const size_t start = editor_selection_start(editor), end = editor_selection_end(editor);
    const size_t tail = strlen(editor->text + end) + 1;
    char line[UI_TEXT_BYTES];
    const size_t bytes = copy_as_one_line(line, UI_TEXT_BYTES - start - tail, text);
    if (start == end && bytes == 0) {
        return;
    }
    if (end != editor->typed_to) {
        memcpy(editor->undo, editor->text, UI_TEXT_BYTES);
    }
    memmove(editor->text + start + bytes, editor->text + end, tail);
    memcpy(editor->text + start, line, bytes);
    editor->caret = editor->anchor = editor->typed_to = start + bytes;
}

void editor_undo(text_editor *editor) {
    char undone[UI_TEXT_BYTES];
    memcpy(undone, editor->text, UI_TEXT_BYTES);
    editor_start(editor, editor->undo);
    memcpy(editor->undo, undone, UI_TEXT_BYTES);
    editor->anchor = editor->caret;
}

size_t editor_previous_code_point(const text_editor *editor, size_t position) {
    while (position > 0 && (editor->text[--position] & 0xC0) == 0x80) {
    }
    return position;
}

static bool parts_words(char byte) {
    return strchr(" /,;:()\"", byte) != NULL;
}

/** Goes past bytes that part words, or past those that do not. */
static size_t skip(const char *text, size_t position, int step, bool separators) {
    while (step > 0 ? text[position] && parts_words(text[position]) == separators
                    : position > 0 && parts_words(text[position - 1]) == separators) {
        position = step > 0 ? position + 1 : position - 1;
    }
    return position;
}

size_t editor_next_word(const text_editor *editor, size_t position, int step) {
    return skip(editor->text, skip(editor->text, position, step, true), step, false);
}

void editor_select_word(text_editor *editor, size_t position) {
    editor->anchor = skip(editor->text, position, -1, false);
    editor->caret = skip(editor->text, position, 1, false);
}
