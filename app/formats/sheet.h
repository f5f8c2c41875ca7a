/** Rows and numbers of delimited text as spreadsheets save it, by libcsv. */
#pragma once

#include <tonefall.h>

/** Cells past these are ignored. */
enum { SHEET_MAX_COLUMNS = 512 };

typedef enum {
    QUOTES_PLAIN,  /**< A quote is a character like any other. */
    QUOTES_STRICT, /**< As in RFC 4180. */
    QUOTES_LOOSE,  /**< The same, but stray quotes are text, and no cell spans lines. */
} sheet_quoting;

typedef struct {
    const char *text; /**< UTF-8. */
    size_t size;
    char separator;
    sheet_quoting quoting;
} sheet;

/** Spaces around a cell are dropped, unless they are inside its quotes. */
typedef struct {
    const char *cells[SHEET_MAX_COLUMNS];
    size_t count;  /**< Cells in all. */
    size_t filled; /**< Cells up to the last that is not empty. */
    size_t line;   /**< From 1. */
} sheet_row;

/** Works out what quotes mean in `text`. Programs that separate with tabs do not quote, but a
 *  spreadsheet that saves their files does. */
sheet sheet_of(const char *text, size_t size, char separator);

/** Returns false to stop. The row is valid during the call. */
typedef bool sheet_visitor(void *context, const sheet_row *row);

/** Visits each row that is not empty. Fails on a quote that is not closed, and if stopped, which
 *  leaves `error` alone. */
bool sheet_visit(const sheet *table, sheet_visitor *visit, void *context, cqt_error *error);

/** Empty for a column that the row lacks. */
const char *sheet_cell(const sheet_row *row, size_t column);

/** The decimal mark that a number shows: '.' or ','; or 0 if it has none, or if its only mark may
 *  as well separate thousands, as in 1,234. */
char sheet_decimal_mark(const char *cell);

/** The only mark of a number like 1,234 or 1.234, or else 0. */
char sheet_doubtful_mark(const char *cell);

/** Reads 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5, 1.2e3 or 20:34.5. A doubtful mark is taken as
 *  decimal unless `grouped`. */
bool sheet_number(const char *cell, bool grouped, double *value);
