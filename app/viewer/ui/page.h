/** Rows for a feature's page of the side panel. Each one queues a command. */
#pragma once

#include "app/viewer/command.h"
#include "render/widgets/widgets.h"

/** A button that shows whether its command is on or disabled, and has its help and keys as a tip.
 */
void page_button(viewer *v, ui_context *ui, pixel_rect rect, const char *name, const char *label,
                 ui_button_kind kind);

/** A row of equal buttons. `words` has each one's command and label, and ends with NULL. */
void page_buttons(viewer *v, ui_context *ui, const char *const *words);

/** A check box with the command's own label. */
void page_toggle(viewer *v, ui_context *ui, const char *name);

/** Changes a setting to `text` as it would be typed. */
void page_set(viewer *v, setting_id id, const char *text);
