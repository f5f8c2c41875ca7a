/** Where an event lies on the waterfall, and which part of it is under a point. */
#pragma once

#include "render/layout.h"

/** Sets of an event's edges. All four together are the event itself. */
enum { EDGE_START = 1, EDGE_END = 2, EDGE_LOW = 4, EDGE_HIGH = 8, EDGE_ALL = 15 };

/** At least a pixel each way. It may reach a little past the waterfall, and is empty if the event
 *  is out of view. An event with no pitch covers every pitch. */
pixel_rect layout_event_rect(const scene_layout *layout, const timed_event *event);

/** Where a label of this many pixels goes: at the top left of what is in view of the event. */
pixel_rect layout_event_label(const scene_layout *layout, const timed_event *event, int width);

/** The edges near the point; 0 for none. A moment has no edges in time but itself. */
unsigned layout_event_edges(const scene_layout *layout, const timed_event *event, double x,
                            double y);

/** Whether there is room to draw each of these that is in view, rather than a tick for each pixel.
 */
bool layout_shows_each_mark(const scene_layout *layout, event_span marks);

/** EDGE_ALL on a mark's label or on the line of a moment, or else the edges near the point. */
unsigned layout_mark_hit(const scene_layout *layout, const timed_event *mark, double x, double y);

/** The event with these edges moved so much later, and so many times higher. They do not cross. */
timed_event event_dragged(timed_event event, unsigned edges, double seconds, double factor);
