/* A device without fp64, which this program makes of the real one: the dynamic linker gives the
 * library our clGetDeviceInfo() in place of the loader's. */
#define _GNU_SOURCE
#include <dlfcn.h>

#include "harness.h"

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    __typeof__(&clGetDeviceInfo) real =
        __extension__(__typeof__(&clGetDeviceInfo)) dlsym(RTLD_NEXT, "clGetDeviceInfo");
    const cl_int error =
        real(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (error != CL_SUCCESS || param_value == NULL) {
        return error;
    }
    if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG ||
        param_name == CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE ||
        param_name == CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) {
        memset(param_value, 0, param_value_size);
    }
    if (param_name == CL_DEVICE_EXTENSIONS) {
        for (char *name = param_value; (name = strstr(name, "fp64")) != NULL;) {
            *name = '_';
        }
    }
    return error;
}

START_TEST(f64_is_refused)
{
    const transform_case test = case_from_text("c2c-f64-16");
    tunefft_plan *plan = NULL;
    ck_assert(!shared_device().has_f64);
    ASSERT_REFUSED(plan_case(shared_context(), &test, &plan), TUNEFFT_ERROR_UNSUPPORTED,
                   "precision");
}
END_TEST

START_TEST(f32_works)
{
    const transform_case test = short_case();
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, f64_is_refused);
    tcase_add_test(tests, f32_works);
}
