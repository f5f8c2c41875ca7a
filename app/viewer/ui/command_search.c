#include "app/viewer/ui/command_search.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH_POINTS = 560, SHOWN_ROWS = 10 };

typedef enum {
    MATCH_START,
    MATCH_WORD,
    MATCH_PART,
    MATCH_ELSEWHERE,
    MATCH_DISABLED,
    MATCH_NONE
} match_rank;

static match_rank rank_word(const char *word, const search_entry *entry) {
    match_rank best = MATCH_NONE;
    for (const char *at = entry->label; (at = strcasestr(at, word)); at++) {
        if (at == entry->label) {
            return MATCH_START;
        }
        best = best == MATCH_WORD || !isalpha((unsigned char)at[-1]) ? MATCH_WORD : MATCH_PART;
    }
    const bool elsewhere =
        strcasestr(entry->place, word) || (entry->words && strcasestr(entry->words, word));
    return best == MATCH_NONE && elsewhere ? MATCH_ELSEWHERE : best;
}

/** That of the word that matches worst. */
static match_rank rank_entry(const char *query, const search_entry *entry) {
    match_rank worst = MATCH_START;
    while (*(query += strspn(query, " "))) {
        char word[128];
        const int bytes = (int)strcspn(query, " ");
        snprintf(word, sizeof word, "%.*s", bytes, query);
        const match_rank rank = rank_word(word, entry);
        worst = rank > worst ? rank : worst;
        query += bytes;
    }
    return entry->disabled && worst != MATCH_NONE ? MATCH_DISABLED : worst;
}

size_t command_search_find(const char *query, const search_entry *entries, size_t count,
                           size_t found[SEARCH_MAX_ENTRIES]) {
    match_rank ranks[SEARCH_MAX_ENTRIES];
    size_t total = 0;
    count = count < SEARCH_MAX_ENTRIES ? count : SEARCH_MAX_ENTRIES;
    for (size_t i = 0; i < count; i++) {
        ranks[i] = rank_entry(query, &entries[i]);
    }
    for (match_rank rank = MATCH_START; rank < MATCH_NONE; rank++) {
        for (size_t i = 0; i < count; i++) {
            if (ranks[i] == rank) {
                found[total++] = i;
            }
        }
    }
    return total;
}

static void add_entry(ui_context *ui, pixel_rect row, const search_entry *entry) {
    const color_theme *theme = ui_theme(ui);
    const rgba_color faint = color_faded(theme->dim_text, 0.6);
    ui_label(ui, rect_cut(&row, SIDE_LEFT, ui_px(ui, 96)), entry->place,
             (ui_text_style){.color = entry->disabled ? faint : theme->dim_text});
    ui_key_cap(ui, &row, entry->keys, entry->disabled ? faint : theme->dim_text);
    ui_label(ui, row, entry->label,
             (ui_text_style){.color = entry->disabled ? faint : theme->text});
}

size_t command_search_run(ui_context *ui, command_search *search, const search_entry *entries,
                          size_t count) {
    ui_dialog_begin(ui, "command search", NULL, WIDTH_POINTS);
    const ui_edit edit =
        ui_text_field(ui, ui_row(ui, 34),
                      &(ui_field_spec){"query", search->query, .placeholder = "Find a command"});
    if (edit.changed) {
        snprintf(search->query, sizeof search->query, "%s", edit.text);
        search->selected = 0;
    }
    size_t found[SEARCH_MAX_ENTRIES], chosen = UI_NO_ROW;
    const size_t total = command_search_find(search->query, entries, count, found);
    if (total == 0) {
        ui_label(ui, ui_row(ui, UI_ROW_POINTS), "No command has that name",
                 (ui_text_style){.color = ui_theme(ui)->dim_text, .centred = true});
    } else {
        const pixel_rect rect = ui_row(ui, UI_ROW_POINTS * min_int((int)total, SHOWN_ROWS));
        const ui_row_range rows = ui_list_begin(
            ui, rect, &(ui_list_spec){"found", total, search->selected, .is_menu = true});
        for (size_t row = rows.first; row < rows.end; row++) {
            add_entry(ui, ui_list_row(ui, row), &entries[found[row]]);
        }
        const ui_list_action action = ui_list_end(ui);
        search->selected = action.row == UI_NO_ROW ? search->selected : action.row;
        if (action.activated && !entries[found[action.row]].disabled) {
            chosen = found[action.row];
        }
    }
    const bool toggled = ui_take_key(ui, "Ctrl+K");
    if (ui_dialog_end(ui) || toggled || chosen != UI_NO_ROW) {
        *search = (command_search){0};
    }
    return chosen;
}
