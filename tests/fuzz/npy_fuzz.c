/* A .npy file, on its way through `tunefft run` up to the device. The problem describes exactly the
 * arrays that are allocated, and the input survives being written and read again. */
#include "fuzz.h"
#include "npy_convert.h"
#include "numpy_call.h"

enum { MAX_CONVERTED_BYTES = 1 << 16 };

static unsigned char *convert(const npy_array *array, const device_array *target)
{
    unsigned char *values = malloc(target->bytes);
    REQUIRE(values);
    npy_convert(array, target->type, &target->shape, values);
    return values;
}

static void check_round_trip(const npy_array *array, const device_array *input)
{
    unsigned char *values = convert(array, input);
    npy_array copy = {.file_bytes = malloc(NPY_WRITTEN_HEADER_BYTES + input->bytes)};
    REQUIRE(copy.file_bytes);
    const size_t offset = npy_format_header(input->type, &input->shape, (char *)copy.file_bytes);
    memcpy(copy.file_bytes + offset, values, input->bytes);

    REQUIRE(npy_parse_header(copy.file_bytes, offset, &copy.header) == NULL);
    REQUIRE(copy.header.data_offset == offset && copy.header.data_bytes == input->bytes);
    unsigned char *again = convert(&copy, input);
    REQUIRE(memcmp(again, values, input->bytes) == 0);
    free(again);
    free(copy.file_bytes);
    free(values);
}

static void check_call(const numpy_call *call, const npy_array *array, size_t file_bytes)
{
    array_transform transform;
    uint64_t signal_bytes = 0;
    uint64_t spectrum_bytes = 0;
    if (!numpy_call_translate(call, &array->header, "in.npy", &transform) ||
        transform.output.bytes == 0 ||
        tunefft_problem_get_bytes(&transform.problem, &signal_bytes, &spectrum_bytes)) {
        return;
    }
    REQUIRE(transform.input.bytes == (call->inverse ? spectrum_bytes : signal_bytes));
    REQUIRE(transform.output.bytes == (call->inverse ? signal_bytes : spectrum_bytes));
    if (array->header.data_offset + array->header.data_bytes <= file_bytes &&
        transform.input.bytes <= MAX_CONVERTED_BYTES) {
        check_round_trip(array, &transform.input);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    static const numpy_call calls[] = {
        {.axis_count = 1, .axes = {-1}},
        {.real = true, .axis_count = 2, .axes = {-1, 0}},
        {.real = true, .inverse = true, .axis_count = 1, .axes = {0}},
        {.real = true, .inverse = true, .length = 7, .axis_count = 1, .axes = {-1}},
    };
    npy_array array = {.file_bytes = (unsigned char *)bytes};
    if (npy_parse_header(bytes, count, &array.header) == NULL) {
        REQUIRE(array.header.data_offset <= count);
        for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
            check_call(&calls[i], &array, count);
        }
    }
    return 0;
}
