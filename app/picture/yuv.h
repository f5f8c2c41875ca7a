/** BGRA to the planes of a video: BT.709, limited range, 4:2:0. It is several times as fast as
 *  libswscale, which has no direct path for this. */
#pragma once

#include <libavutil/frame.h>

/** Both frames have the same even sides. */
void yuv_from_bgra(const AVFrame *bgra, AVFrame *yuv);
