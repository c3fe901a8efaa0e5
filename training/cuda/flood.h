// The flood of src/net/flood.rs, and its gradient.
//
// A level's parent is 1 more than the cell that it last rose from, or 0. They lie in pairs like
// levels.
#pragma once
#include "convolution.h"

constexpr int FLOOD_LEVELS = 16, FLOOD_PIECES = FLOOD_LEVELS / 8;
// Gradients flow as whole numbers, which shared memory adds in one instruction.
constexpr float FLOW_STEPS = 16384;

// Threads read levels that others are raising. That only saves rounds, since a level never falls.
template <int C, bool KEEPS_PARENTS>
DEVICE void flood(const Grid &grid, Pair *inner, Pairs *parents) {
  if (KEEPS_PARENTS)
    SHARE_OUT(item, FLOOD_PIECES * grid.cells) parents[item] = {};
  for (bool has_risen = true; __syncthreads_or(has_risen);) {
    has_risen = false;
    SHARE_OUT(item, FLOOD_PIECES * grid.cells) {
      int part = item >= grid.cells, cell = item - part * grid.cells, taps = grid.taps_of(cell);
      Pairs best = {}, from = {};
      UNROLL
      for (int tap = 0; tap < TAPS; tap++) {
        if (tap == TAPS / 2) continue;
        int other = grid.row_at(cell, taps, tap) - ZERO_ROWS;
        Pairs offer = piece<C>(inner, other, part);
        UNROLL
        for (int pair = 0; pair < 4; pair++) {
          uint32_t is_better = exceeds(offer.at[pair], best.at[pair]);
          from.at[pair] ^= (from.at[pair] ^ (other + 1) * 0x10001u) & is_better;
          best.at[pair] = higher(best.at[pair], offer.at[pair]);
        }
      }
      Pairs level = piece<C>(inner, cell, part), cost = piece<C>(inner, cell, FLOOD_PIECES + part);
      Pairs rises;
      UNROLL
      for (int pair = 0; pair < 4; pair++) {
        Pair offer = minus(best.at[pair], cost.at[pair]);
        rises.at[pair] = exceeds(offer, level.at[pair]);
        level.at[pair] = higher(level.at[pair], offer);
      }
      if (!(rises.at[0] | rises.at[1] | rises.at[2] | rises.at[3])) continue;
      has_risen = true;
      piece<C>(inner, cell, part) = level;
      if (!KEEPS_PARENTS) continue;
      Pairs parent = parents[FLOOD_PIECES * cell + part];
      UNROLL
      for (int pair = 0; pair < 4; pair++)
        parent.at[pair] ^= (parent.at[pair] ^ from.at[pair]) & rises.at[pair];
      parents[FLOOD_PIECES * cell + part] = parent;
    }
  }
}

// A level's gradient flows to its source, and against every cost on the way.
template <int C>
DEVICE void unflood(const Grid &grid, Pair *pulls, const Pairs *kept, Pair *scratch) {
  constexpr int PAIRS = FLOOD_LEVELS / 2;
  int *flows = reinterpret_cast<int *>(scratch + PAIRS * grid.cells);
  SHARE_OUT(item, FLOOD_PIECES * grid.cells) reinterpret_cast<Pairs *>(scratch)[item] = kept[item];
  SHARE_OUT(item, FLOOD_LEVELS * grid.cells) flows[item] = 0;
  __syncthreads();
  auto parent = [&](int cell, int level) {
    return int(scratch[PAIRS * cell + level / 2] >> level % 2 * 16 & 0xFFFF) - 1;
  };
  SHARE_OUT(item, FLOOD_LEVELS * grid.cells) {
    int cell = item / FLOOD_LEVELS, level = item % FLOOD_LEVELS;
    int flow =
        rintf(FLOW_STEPS * unpack(pulls[(ZERO_ROWS + cell) * PITCH<C> + level / 2], level % 2));
    for (int steps = 0; cell >= 0 && steps < grid.cells; steps++, cell = parent(cell, level))
      atomicAdd(&flows[FLOOD_LEVELS * cell + level], flow);
  }
  __syncthreads();
  SHARE_OUT(item, PAIRS * grid.cells) {
    int cell = item / PAIRS, pair = item % PAIRS;
    Pair *level = pulls + (ZERO_ROWS + cell) * PITCH<C> + pair;
    float own[2], cost[2];
    UNROLL
    for (int half = 0; half < 2; half++) {
      float flow = flows[2 * item + half] / FLOW_STEPS;
      own[half] = parent(cell, 2 * pair + half) < 0 ? flow : 0;
      cost[half] = unpack(level[PAIRS], half) - (flow - own[half]);
    }
    level[0] = pack(own[0], own[1]), level[PAIRS] = pack(cost[0], cost[1]);
  }
  __syncthreads();
}
