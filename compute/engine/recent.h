/** An engine's last few patches at the live edge. Treble settles long before the bass does, so a
 *  repaint copies most of its pixels from one of these. */
#pragma once

#include <tonefall.h>

enum { RECENT_PATCHES = 3 };

typedef struct {
    cqt_patch *patch;
    cqt_source source;
    cqt_grid grid;
    int64_t first_column;
} recent_patch;

/** Newest first. All zeros is empty. */
typedef struct {
    recent_patch entries[RECENT_PATCHES];
} recent_patches;

/** The newest that has the wanted audio, grid and first column, or NULL. */
const recent_patch *recent_find(const recent_patches *recent, const recent_patch *wanted);

/** Shares in the patch, if it is one that could serve a repaint. */
void recent_add(recent_patches *recent, const recent_patch *painted);

void recent_clear(recent_patches *recent);
