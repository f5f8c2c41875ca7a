/** Reading what the widgets drew. */
#pragma once

#include "render/widgets/draw_list.h"
#include "render/widgets/widgets.h"

/** The last item that shows exactly this text, or NULL. */
const draw_item *find_drawn_text(const ui_context *ui, const char *text);

/** The first text that is too wide for its place, or NULL. */
const char *find_cut_text(ui_context *ui, double scale);
