// The GPU, or its emulator for a compiler other than nvcc.
#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

// Two half-precision numbers.
using Pair = uint32_t;

// What one instruction can load.
struct alignas(16) Pairs {
  Pair at[4];
};

#ifdef __CUDACC__
#include "device.h"
#define UNROLL _Pragma("unroll")
#define KEEP_ROLLED _Pragma("unroll 1")
#else
#include "emulator.h"
#define UNROLL
#define KEEP_ROLLED
#endif

DEVICE Pair both(float number) { return pack(number, number); }

// A block's threads share out the numbers below a count.
#define SHARE_OUT(item, count) for (int item = threadIdx.x; item < (count); item += blockDim.x)
