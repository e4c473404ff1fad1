/* The self-test's checks. tests/selftest/parts_test.c holds them to the library's tables of
 * algorithms and families, and to its planner.
 *
 * Up to the chains, a recipe fits 16 KiB and 64 work-items, so that hardly a device refuses it. The
 * batches keep a large GPU busy, where a race shows, and leave the last tile partly empty. Each
 * kernel takes a second or more to compile, so a check should bring one that is unlike the rest. */
#include "checks.h"

const check selftest_checks[] = {
    /* These use as much of the device as the cost model dares. */
    {"default", "c2c-f32-4096-b513"},
    {"default", "c2c-f32-16384-b129-inplace"},
    {"default", "c2c-f32-262144-b9"},
    {"default", "c2c-f32-1009-b1001"},
    {"default", "c2c-f64-1000-b1001"},
    {"default", "r2c-f32-48x48x48-b33"},
    {"default", "c2r-f64-90x120-b99"},
    {"default", "dct2-f32-64x64-b257"},
    {"default", "rconv-f32-4096-b257"},
    {"default", "r2c-f32-48x64-b257-signal20x37"},
    {"default", "c2c-f32-32x48-b257-signal16x24-complexfactor"},

    {"gpu direct", "c2c-f32-12x20-b4001-inplace", "direct:12x20 [gpu r12.5.4 w64 t3 pad powers]"},
    {"gpu direct", "r2c-f64-360-b2001", "direct:360 [gpu r6.6.5 w64 t2 pad]"},
    {"gpu direct", "c2r-f32-315-b2001", "direct:315 [gpu r9.7.5 w64 t2]"},
    {"gpu direct", "dct3-f32-120-b4001", "direct:120 [gpu r10.6 w64 t8 relay-out]"},
    {"gpu split", "c2c-f32-4096-b257",
     "split:64x64 [gpu r8.8 w64 t8 pad] [gpu r8.8 w64 t8 powers]"},
    {"gpu shared", "c2c-f32-48x16-b1001",
     "shared:12x4x16 [gpu r4.4.4 w64 t4] [gpu r4.3 w32 t8 powers]"},
    {"gpu rader", "c2c-f32-101-b4001", "rader:101 [gpu r10.10 w64 t6]"},
    {"gpu bluestein", "c2c-f64-127-b2001", "bluestein:256 [gpu r8.8.4 w64 t2 pad]"},
    {"gpu convolve", "conv-f32-256-b2001", "convolve:256 [gpu r16.16 w64 t4 pad]"},
    {"gpu overlap", "conv-f32-2000-b201-filter40-same", "overlap:256 [gpu r16.16 w64 t4 pad]"},
    {"gpu joined", "c2c-f32-1024-b1001-inplace",
     "split:32x32 [gpu r8.4 w64 t32 pad] [gpu r8.4 w64 t32 joined]"},

    /* Only some devices have these. The first goes round its ring, and the second has none. */
    {"gpu chained", "c2c-f32-65536-b65-inplace",
     "split:256x256 [gpu r16.16 w256 t16 pad] [gpu r16.16 w256 t16 pad chained lag2]"},
    {"gpu chained", "r2c-f64-60x50-b47",
     "direct:50+direct:60 [gpu r5.5 w32 t7] [gpu r10.6 w32 t4 pad chained lag1]"},
    {"gpu cluster", "c2c-f32-16384-b129",
     "split:128x128 [gpu r16.8 w128 t16 pad] [gpu r16.8 w128 t16 pad joined]"},

    {"cpu direct", "c2c-f32-60-b4001-inplace",
     "direct:60 [cpu r4.3.5 v8 t8 relay-in relay-out prefetch]"},
    {"cpu direct", "c2c-f64-96-b1001", "direct:96 [cpu r6.4 v4 t1 spread]"},
    {"cpu direct", "dct4-f64-36-b1001", "direct:18 [cpu r6.3 v4 t4 relay-in relay-out]"},
    {"cpu rader", "c2r-f32-37-b1001", "rader:37 [cpu r6.6 v4 t4 relay-in]"},
    {"cpu bluestein", "c2c-f32-29-b1001",
     "bluestein:8x8 [cpu r8 v4 t4] [cpu r8 v4 t4] [cpu r8 v4 t4]"},
    {"cpu shared-apart", "c2r-f32-48x20-b257",
     "shared-apart:8x6x20 [cpu r8 v4 t4] [cpu r6 v4 t4] [cpu r10 v4 t4]"},
    {"cpu chained", "r2c-f32-4000-b99", "split:80x50 [cpu r8.5 v4 t4] [cpu r10.5 v4 t4 chained]"},

    {"staged", "c2c-f32-256-b1001-inplace", .family = TUNEFFT_FAMILY_STAGED},
    {"staged", "r2c-f64-128-b1001", .family = TUNEFFT_FAMILY_STAGED},

    /* These share a few kernels, so more of them cost little. */
    {"general", "c2c-f32-3003-b257-inplace", .family = TUNEFFT_FAMILY_GENERAL},
    {"general", "c2c-f32-100000-b9", .family = TUNEFFT_FAMILY_GENERAL},
    {"general", "c2c-f32-4099-b33", .family = TUNEFFT_FAMILY_GENERAL},
    {"general", "r2c-f32-30x34x36-b33", .family = TUNEFFT_FAMILY_GENERAL},
    {"general", "c2r-f32-1125-b257", .family = TUNEFFT_FAMILY_GENERAL},
    {"general", "dct1-f32-129-b1001", .family = TUNEFFT_FAMILY_GENERAL},
    {"general", "conv-f32-40x48-b257", .family = TUNEFFT_FAMILY_GENERAL},
    {"general", "c2c-f64-1009-b257", .family = TUNEFFT_FAMILY_GENERAL},
    {0},
};
