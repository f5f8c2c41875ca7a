/** The platforms and devices that OpenCL offers. */
#include "compute/memory.h"
#include "compute/opencl/opencl.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 256 };

typedef struct {
    cqt_inventory inventory;
    cqt_platform_info platforms[MAX_PLATFORMS];
    cqt_device_info devices[MAX_DEVICES];
    cl_device_id ids[MAX_DEVICES];
    bool short_of_memory;
} full_inventory;

/* A query that the driver fails leaves an empty text or a zero. */

static char *allocate_text(full_inventory *all, size_t size) {
    char *text = calloc(size + 1, 1);
    all->short_of_memory |= !text;
    return text;
}

static char *platform_text(full_inventory *all, cl_platform_id id, cl_platform_info what) {
    size_t size = 0;
    clGetPlatformInfo(id, what, 0, NULL, &size);
    char *text = allocate_text(all, size);
    clGetPlatformInfo(id, what, size, text, NULL);
    return text;
}

static char *device_text(full_inventory *all, cl_device_id id, cl_device_info what) {
    size_t size = 0;
    clGetDeviceInfo(id, what, 0, NULL, &size);
    char *text = allocate_text(all, size);
    clGetDeviceInfo(id, what, size, text, NULL);
    return text;
}

#define QUERY(id, what, field) clGetDeviceInfo(id, what, sizeof(field), &(field), NULL)

static cqt_device_info describe_device(full_inventory *all, size_t platform, cl_device_id id) {
    cqt_device_info info = {.platform = platform,
                            .name = device_text(all, id, CL_DEVICE_NAME),
                            .vendor = device_text(all, id, CL_DEVICE_VENDOR),
                            .version = device_text(all, id, CL_DEVICE_VERSION),
                            .driver = device_text(all, id, CL_DRIVER_VERSION),
                            .extensions = device_text(all, id, CL_DEVICE_EXTENSIONS)};
    cl_device_type type = 0;
    QUERY(id, CL_DEVICE_TYPE, type);
    info.type = type & CL_DEVICE_TYPE_GPU   ? CQT_DEVICE_GPU
                : type & CL_DEVICE_TYPE_CPU ? CQT_DEVICE_CPU
                                            : CQT_DEVICE_OTHER;
    QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, info.memory_bytes);
    QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, info.local_memory_bytes);
    QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, info.max_allocation_bytes);
    QUERY(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, info.clock_mhz);
    QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, info.compute_units);
    QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, info.max_work_group_size);
    return info;
}

static void add_platform(full_inventory *all, cl_platform_id id) {
    const size_t platform = all->inventory.platform_count++, known = all->inventory.device_count;
    all->platforms[platform] = (cqt_platform_info){
        platform_text(all, id, CL_PLATFORM_NAME), platform_text(all, id, CL_PLATFORM_VENDOR),
        platform_text(all, id, CL_PLATFORM_VERSION), platform_text(all, id, CL_PLATFORM_PROFILE)};
    cl_uint count = 0;
    if (clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, (cl_uint)(MAX_DEVICES - known), all->ids + known,
                       &count) == CL_SUCCESS) {
        all->inventory.device_count = smaller_size(known + count, MAX_DEVICES);
    }
    for (size_t i = known; i < all->inventory.device_count; i++) {
        all->devices[i] = describe_device(all, platform, all->ids[i]);
    }
}

cqt_inventory *cqt_inventory_create(cqt_error *error) {
    full_inventory *all = calloc(1, sizeof *all);
    if (!all) {
        cqt_out_of_memory(error);
        return NULL;
    }
    all->inventory = (cqt_inventory){.platforms = all->platforms, .devices = all->devices};
    /* Runtimes start up on their first calls, and some cannot take two threads at that. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&starting);
    cl_platform_id ids[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, ids, &count) == CL_SUCCESS) {
        for (size_t i = 0; i < smaller_size(count, MAX_PLATFORMS); i++) {
            add_platform(all, ids[i]);
        }
    }
    pthread_mutex_unlock(&starting);
    if (all->short_of_memory) {
        cqt_inventory_destroy(&all->inventory);
        cqt_out_of_memory(error);
        return NULL;
    }
    return &all->inventory;
}

void cqt_inventory_destroy(cqt_inventory *inventory) {
    for (size_t i = 0; inventory && i < inventory->platform_count; i++) {
        const cqt_platform_info *info = &inventory->platforms[i];
        free(info->name);
        free(info->vendor);
        free(info->version);
        free(info->profile);
    }
    for (size_t i = 0; inventory && i < inventory->device_count; i++) {
        const cqt_device_info *info = &inventory->devices[i];
        free(info->name);
        free(info->vendor);
        free(info->version);
        free(info->driver);
        free(info->extensions);
    }
    free(inventory);
}

bool cqt_inventory_usable(const cqt_inventory *inventory, size_t device, cqt_error *reason) {
    if (!inventory || device >= inventory->device_count) {
        return cqt_fail(reason, CQT_ERROR_ARGUMENT, "there is no OpenCL device %zu", device);
    }
    char text[256] = "";
    clGetDeviceInfo(inventory_device(inventory, device), CL_DEVICE_OPENCL_C_VERSION,
                    sizeof text - 1, text, NULL);
    /* A driver that does not say is given its chance to build the kernels. */
    const char *old = strstr(text, "OpenCL C 1.");
    const int minor = old ? old[strlen("OpenCL C 1.")] : '2';
    return minor >= '2' ||
           cqt_fail(reason, CQT_ERROR_DEVICE, "%s has OpenCL C 1.%c, and 1.2 is needed",
                    inventory->devices[device].name, minor);
}

const char *cqt_inventory_advice(const cqt_inventory *inventory, size_t platform) {
    if (!inventory || platform >= inventory->platform_count) {
        return NULL;
    }
    for (size_t i = 0; i < inventory->device_count; i++) {
        if (inventory->devices[i].platform == platform) {
            return NULL;
        }
    }
    return strcmp(inventory->platforms[platform].name, "rusticl") == 0
               ? "Mesa's Rusticl lists no device until RUSTICL_ENABLE names a driver: radeonsi, "
                 "iris, nouveau or llvmpipe"
               : NULL;
}

cl_device_id inventory_device(const cqt_inventory *inventory, size_t index) {
    return ((const full_inventory *)inventory)->ids[index];
}
