#include "compute/engine/recent.h"

#include "compute/engine/patch.h"
#include "compute/engine/source.h"

#include <string.h>

static bool same_grid(const cqt_grid *a, const cqt_grid *b) {
    return a->origin_sample == b->origin_sample && a->samples_per_column == b->samples_per_column &&
           a->low_hz == b->low_hz && a->high_hz == b->high_hz && a->rows == b->rows &&
           a->sharpen == b->sharpen;
}

const recent_patch *recent_find(const recent_patches *recent, const recent_patch *wanted) {
    for (size_t i = 0; i < RECENT_PATCHES && recent->entries[i].patch; i++) {
        const recent_patch *entry = &recent->entries[i];
        if (source_continues(&wanted->source, &entry->source) &&
            same_grid(&entry->grid, &wanted->grid) && entry->first_column <= wanted->first_column &&
            wanted->first_column < entry->first_column + (int64_t)entry->patch->columns) {
            return entry;
        }
    }
    return NULL;
}

void recent_add(recent_patches *recent, const recent_patch *painted) {
    if (painted->source.growing && painted->source.version && painted->patch->columns > 1) {
        cqt_patch_destroy(recent->entries[RECENT_PATCHES - 1].patch);
        memmove(recent->entries + 1, recent->entries, (RECENT_PATCHES - 1) * sizeof *painted);
        recent->entries[0] = *painted;
        painted->patch->owners++;
    }
}

void recent_clear(recent_patches *recent) {
    for (size_t i = 0; i < RECENT_PATCHES; i++) {
        cqt_patch_destroy(recent->entries[i].patch);
    }
    *recent = (recent_patches){0};
}
