/* The functions on the library as a whole. */
#include "checks.h"
#include "contexts.h"
#include "dump.h"
#include "registry.h"

clfftStatus clfftInitSetupData(clfftSetupData *setup)
{
    REQUIRE(setup);
    *setup = (clfftSetupData){clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetup(const clfftSetupData *setup)
{
    if (setup) {
        dump_enable(setup->debugFlags & CLFFT_DUMP_PROGRAMS);
    }
    return CLFFT_SUCCESS;
}

clfftStatus clfftTeardown(void)
{
    registry_remove_all();
    contexts_drop_idle();
    dump_enable(false);
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch)
{
    REQUIRE(major && minor && patch);
    *major = clfftVersionMajor;
    *minor = clfftVersionMinor;
    *patch = clfftVersionPatch;
    return CLFFT_SUCCESS;
}
