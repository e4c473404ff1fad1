/* A transform of an ordinary array, with no OpenCL in sight. */
#include <stdio.h>
#include <tunefft_host.h>

int main(void)
{
    float image[4][6] = {{0, 1}};
    float spectrum[4][6 / 2 + 1][2];
    const tunefft_problem problem = {
        .struct_size = sizeof problem, .kind = TUNEFFT_REAL, .rank = 2, .shape = {4, 6}};
    tunefft_context *context = NULL;
    if (tunefft_context_create(NULL, &context) ||
        tunefft_transform(context, &problem, TUNEFFT_FORWARD, image, spectrum, NULL)) {
        fprintf(stderr, "%s\n", tunefft_last_error());
        return 1;
    }
    printf("bin (0, 1): %.3f%+.3fi\n", spectrum[0][1][0], spectrum[0][1][1]);
    return tunefft_context_destroy(context) != TUNEFFT_OK;
}
