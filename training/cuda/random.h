// SplitMix64.
#pragma once
#include "platform.h"

struct Random {
  uint64_t state;

  // Above 0 and below 1.
  DEVICE float share() {
    uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (uint32_t(bits >> 41) + 0.5f) / (1 << 23);
  }
  DEVICE int below(int count) { return min(int(share() * count), count - 1); }
  DEVICE float gumbel() { return -logf(fmaxf(-logf(share()), 1e-8f)); }
};
