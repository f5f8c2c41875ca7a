/** Which of an inventory's devices the library can use. Conventions are those of tonefall.h. */
#ifndef TONEFALL_DEVICES_H
#define TONEFALL_DEVICES_H

#include <tonefall.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/** False, with the reason, if the device cannot run the kernels, which need OpenCL C 1.2.
 *  cqt_device_open passes over such a device, and fails if it is named. */
bool cqt_inventory_usable(const cqt_inventory *inventory, size_t device, cqt_error *reason);

/** What to do about a platform that lists no device, where that is known; else NULL. */
const char *cqt_inventory_advice(const cqt_inventory *inventory, size_t platform);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
