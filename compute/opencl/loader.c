/** The shared library's way to OpenCL: it opens the loader when first asked for platforms, so that
 *  it also runs on a machine that has none. The program links the loader instead of this file. */
#include "compute/opencl/opencl.h"
#include "compute/system.h"

#include <CL/cl_ext.h>
#include <stdatomic.h>

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);
typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);

/** Defines a function that passes its call on to the loader's, or gives `absent`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */
#define FORWARD(result, absent, name, parameters, arguments)                                       \
    result CL_API_CALL name parameters {                                                           \
        static _Atomic(system_function) found;                                                     \
        if (!found) {                                                                              \
            found = system_opencl_function(#name);                                                 \
        }                                                                                          \
        return found ? ((__typeof__(&(name)))found)arguments : (absent);                           \
    }

/* NOLINTEND(bugprone-macro-parentheses) */
#define FORWARD_STATUS(...) FORWARD(cl_int, CL_PLATFORM_NOT_FOUND_KHR, __VA_ARGS__)
#define FORWARD_OBJECT(result, ...) FORWARD(result, NULL, __VA_ARGS__)

/* clang-format off */
FORWARD_STATUS(clBuildProgram, (cl_program program, cl_uint num_devices,
    const cl_device_id *device_list, const char *options, build_callback pfn_notify,
    void *user_data), (program, num_devices, device_list, options, pfn_notify, user_data))
FORWARD_OBJECT(cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size,
    void *host_ptr, cl_int *errcode_ret), (context, flags, size, host_ptr, errcode_ret))
FORWARD_OBJECT(CL_API_PREFIX__VERSION_1_2_DEPRECATED cl_command_queue, clCreateCommandQueue,
    (cl_context context, cl_device_id device, cl_command_queue_properties properties,
    cl_int *errcode_ret), (context, device, properties, errcode_ret))
FORWARD_OBJECT(cl_context, clCreateContext, (const cl_context_properties *properties,
    cl_uint num_devices, const cl_device_id *devices, context_callback pfn_notify, void *user_data,
    cl_int *errcode_ret), (properties, num_devices, devices, pfn_notify, user_data, errcode_ret))
FORWARD_OBJECT(cl_mem, clCreateFromGLTexture, (cl_context context, cl_mem_flags flags,
    cl_GLenum target, cl_GLint miplevel, cl_GLuint texture, cl_int *errcode_ret), (context, flags,
    target, miplevel, texture, errcode_ret))
FORWARD_OBJECT(cl_kernel, clCreateKernel, (cl_program program, const char *kernel_name,
    cl_int *errcode_ret), (program, kernel_name, errcode_ret))
FORWARD_STATUS(clCreateKernelsInProgram, (cl_program program, cl_uint num_kernels,
    cl_kernel *kernels, cl_uint *num_kernels_ret), (program, num_kernels, kernels, num_kernels_ret))
FORWARD_OBJECT(cl_program, clCreateProgramWithBinary, (cl_context context, cl_uint num_devices,
    const cl_device_id *device_list, const size_t *lengths, const unsigned char **binaries,
    cl_int *binary_status, cl_int *errcode_ret), (context, num_devices, device_list, lengths,
    binaries, binary_status, errcode_ret))
FORWARD_OBJECT(cl_program, clCreateProgramWithSource, (cl_context context, cl_uint count,
    const char **strings, const size_t *lengths, cl_int *errcode_ret), (context, count, strings,
    lengths, errcode_ret))
FORWARD_STATUS(clEnqueueAcquireGLObjects, (cl_command_queue command_queue, cl_uint num_objects,
    const cl_mem *mem_objects, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
    cl_event *event), (command_queue, num_objects, mem_objects, num_events_in_wait_list,
    event_wait_list, event))
FORWARD_STATUS(clEnqueueCopyBufferToImage, (cl_command_queue command_queue, cl_mem src_buffer,
    cl_mem dst_image, size_t src_offset, const size_t *dst_origin, const size_t *region,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event),
    (command_queue, src_buffer, dst_image, src_offset, dst_origin, region, num_events_in_wait_list,
    event_wait_list, event))
FORWARD_STATUS(clEnqueueFillBuffer, (cl_command_queue command_queue, cl_mem buffer,
    const void *pattern, size_t pattern_size, size_t offset, size_t size,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event),
    (command_queue, buffer, pattern, pattern_size, offset, size, num_events_in_wait_list,
    event_wait_list, event))
FORWARD_OBJECT(void *, clEnqueueMapBuffer, (cl_command_queue command_queue, cl_mem buffer,
    cl_bool blocking_map, cl_map_flags map_flags, size_t offset, size_t size,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event,
    cl_int *errcode_ret), (command_queue, buffer, blocking_map, map_flags, offset, size,
    num_events_in_wait_list, event_wait_list, event, errcode_ret))
FORWARD_STATUS(clEnqueueNDRangeKernel, (cl_command_queue command_queue, cl_kernel kernel,
    cl_uint work_dim, const size_t *global_work_offset, const size_t *global_work_size,
    const size_t *local_work_size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
    cl_event *event), (command_queue, kernel, work_dim, global_work_offset, global_work_size,
    local_work_size, num_events_in_wait_list, event_wait_list, event))
FORWARD_STATUS(clEnqueueReadBuffer, (cl_command_queue command_queue, cl_mem buffer,
    cl_bool blocking_read, size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
    const cl_event *event_wait_list, cl_event *event), (command_queue, buffer, blocking_read,
    offset, size, ptr, num_events_in_wait_list, event_wait_list, event))
FORWARD_STATUS(clEnqueueReleaseGLObjects, (cl_command_queue command_queue, cl_uint num_objects,
    const cl_mem *mem_objects, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
    cl_event *event), (command_queue, num_objects, mem_objects, num_events_in_wait_list,
    event_wait_list, event))
FORWARD_STATUS(clEnqueueUnmapMemObject, (cl_command_queue command_queue, cl_mem memobj,
    void *mapped_ptr, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
    cl_event *event), (command_queue, memobj, mapped_ptr, num_events_in_wait_list, event_wait_list,
    event))
FORWARD_STATUS(clEnqueueWriteBuffer, (cl_command_queue command_queue, cl_mem buffer,
    cl_bool blocking_write, size_t offset, size_t size, const void *ptr,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event),
    (command_queue, buffer, blocking_write, offset, size, ptr, num_events_in_wait_list,
    event_wait_list, event))
FORWARD_STATUS(clFinish, (cl_command_queue command_queue), (command_queue))
FORWARD_STATUS(clFlush, (cl_command_queue command_queue), (command_queue))
FORWARD_STATUS(clGetDeviceIDs, (cl_platform_id platform, cl_device_type device_type,
    cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices), (platform, device_type,
    num_entries, devices, num_devices))
FORWARD_STATUS(clGetDeviceInfo, (cl_device_id device, cl_device_info param_name,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret), (device, param_name,
    param_value_size, param_value, param_value_size_ret))
FORWARD_STATUS(clGetEventProfilingInfo, (cl_event event, cl_profiling_info param_name,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret), (event, param_name,
    param_value_size, param_value, param_value_size_ret))
FORWARD_STATUS(clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id device,
    cl_kernel_work_group_info param_name, size_t param_value_size, void *param_value,
    size_t *param_value_size_ret), (kernel, device, param_name, param_value_size, param_value,
    param_value_size_ret))
FORWARD_STATUS(clGetPlatformIDs, (cl_uint num_entries, cl_platform_id *platforms,
    cl_uint *num_platforms), (num_entries, platforms, num_platforms))
FORWARD_STATUS(clGetPlatformInfo, (cl_platform_id platform, cl_platform_info param_name,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret), (platform,
    param_name, param_value_size, param_value, param_value_size_ret))
FORWARD_STATUS(clGetProgramBuildInfo, (cl_program program, cl_device_id device,
    cl_program_build_info param_name, size_t param_value_size, void *param_value,
    size_t *param_value_size_ret), (program, device, param_name, param_value_size, param_value,
    param_value_size_ret))
FORWARD_STATUS(clGetProgramInfo, (cl_program program, cl_program_info param_name,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret), (program, param_name,
    param_value_size, param_value, param_value_size_ret))
FORWARD_STATUS(clReleaseCommandQueue, (cl_command_queue command_queue), (command_queue))
FORWARD_STATUS(clReleaseContext, (cl_context context), (context))
FORWARD_STATUS(clReleaseEvent, (cl_event event), (event))
FORWARD_STATUS(clReleaseKernel, (cl_kernel kernel), (kernel))
FORWARD_STATUS(clReleaseMemObject, (cl_mem memobj), (memobj))
FORWARD_STATUS(clReleaseProgram, (cl_program program), (program))
FORWARD_STATUS(clSetKernelArg, (cl_kernel kernel, cl_uint arg_index, size_t arg_size,
    const void *arg_value), (kernel, arg_index, arg_size, arg_value))
/* clang-format on */
