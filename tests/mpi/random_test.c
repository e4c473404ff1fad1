/* Runs the random cases on a real device: `test-mpi-random COUNT [cuda|hip [direct]]`. The last
 * word is for an MPI that reads the device's memory. */
#include "random_cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77 };

int main(int argc, char **argv)
{
    const bool is_hip = argc > 2 && strcmp(argv[2], "hip") == 0;
    const uint64_t count = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    EXPECT(count > 0 && argc <= 4 && (argc < 3 || is_hip || strcmp(argv[2], "cuda") == 0));
    EXPECT(argc < 4 || strcmp(argv[3], "direct") == 0);
    if (argc == 2) {
        world_open();
    } else if (!world_open_native(is_hip)) {
        fprintf(stderr, "skipped: %s\n", tunefft_last_error());
        world_close();
        return SKIPPED;
    }
    run_random_cases(count, argc == 4);
    if (world.rank == 0) {
        printf("%s cases agree on %d ranks\n", argv[1], world.size);
    }
    world_close();
    return 0;
}
