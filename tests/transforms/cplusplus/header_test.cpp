// The public headers compile as C++11, and their functions have C linkage.
#include "tunefft.h"
#include "tunefft_cuda.h"
#include "tunefft_hip.h"
#include "tunefft_svm.h"
#include "tunefft_tuning.h"

int main()
{
    tunefft_problem problem{};
    problem.struct_size = sizeof problem;
    const bool parsed = tunefft_problem_parse("c2c-f32-8", &problem) == TUNEFFT_OK;
    const bool refused = tunefft_tune(nullptr, &problem, nullptr, nullptr) != TUNEFFT_OK;
    return parsed && problem.shape[0] == 8 && refused ? 0 : 1;
}
