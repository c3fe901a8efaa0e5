// The gradient at every layer's sums, its *pull*, in one kernel.
#pragma once
#include "flood.h"

struct BackwardJob {
  Tower tower;
  // With the taps reversed, and the inputs and outputs exchanged.
  const Pairs *weights;
  const float *policy, *logit_pulls, *summary_pulls;
  Pairs *pulls;
  // By position and channel.
  float *policy_gradients;
};

// Replaces the trunk's last activations with the heads' pull on them.
template <int C>
DEVICE void pull_by_heads(const BackwardJob &job, const Grid &grid, Pair *trunk,
                          float *logit_pulls) {
  int64_t position = blockIdx.x;
  const Pairs *kept = layer_in<C>(job.tower.activations, job.tower, 2 * job.tower.blocks, position);
  SHARE_OUT(item, grid.cells * (C / 8))
    piece<C>(trunk, item / (C / 8), item % (C / 8)) = kept[item];
  SHARE_OUT(cell, grid.cells) logit_pulls[cell] = job.logit_pulls[position * grid.cells + cell];
  __syncthreads();
  SHARE_OUT(pair, C / 2) {
    Pair *column = trunk + ZERO_ROWS * PITCH<C> + pair;
    float gradient[2] = {}, most[2] = {}, weight[2], by_mean[2], by_most[2];
    int highest[2] = {};
    for (int cell = 0; cell < grid.cells; cell++) UNROLL
    for (int half = 0; half < 2; half++) {
      float activation = unpack(column[cell * PITCH<C>], half);
      gradient[half] += activation * logit_pulls[cell];
      if (activation > most[half]) most[half] = activation, highest[half] = cell;
    }
    UNROLL
    for (int half = 0; half < 2; half++) {
      int channel = 2 * pair + half;
      job.policy_gradients[C * position + channel] = gradient[half];
      weight[half] = job.policy[channel];
      by_mean[half] = job.summary_pulls[2 * C * position + channel] / grid.cells;
      by_most[half] = job.summary_pulls[2 * C * position + C + channel];
    }
    for (int cell = 0; cell < grid.cells; cell++) {
      auto pull = [&](int half) {
        return weight[half] * logit_pulls[cell] + by_mean[half] +
               (cell == highest[half]) * by_most[half];
      };
      column[cell * PITCH<C>] = pack(pull(0), pull(1));
    }
  }
  __syncthreads();
}

template <int C> KERNEL(TOWER_THREADS) backward_kernel(BackwardJob job) {
  const Tower &tower = job.tower;
  Grid grid(tower);
  int words = (ZERO_ROWS + grid.cells) * PITCH<C>, floods = 0;
  Pair *trunk = shared_words(), *inner = trunk + words, *scratch = inner + words;
  for (int block = 0; block < tower.blocks; block++) floods += tower.floods >> block & 1;
  clear_zero_rows<C>(trunk), clear_zero_rows<C>(inner);
  pull_by_heads<C>(job, grid, trunk, reinterpret_cast<float *>(scratch));

  KEEP_ROLLED
  for (int layer = 2 * tower.blocks;; layer--) {
    Pair *pulls = layer % 2 ? inner : trunk, *below = layer % 2 ? trunk : inner;
    if (layer % 2 && tower.floods >> layer / 2 & 1)
      unflood<C>(grid, inner, layer_in<FLOOD_LEVELS>(tower.parents, tower, --floods, blockIdx.x),
                 scratch);
    const Pairs *activations = layer_in<C>(tower.activations, tower, layer, blockIdx.x);
    Pairs *kept = layer_in<C>(job.pulls, tower, layer, blockIdx.x);
    // Several loads at once, to wait for memory less often.
    constexpr int AT_ONCE = C / 8;
    for (int first = threadIdx.x, items = grid.cells * (C / 8); first < items;
         first += AT_ONCE * blockDim.x) {
      Pairs loaded[AT_ONCE];
      UNROLL
      for (int turn = 0; turn < AT_ONCE; turn++)
        loaded[turn] = activations[min(first + turn * int(blockDim.x), items - 1)];
      UNROLL
      for (int turn = 0; turn < AT_ONCE; turn++) {
        int item = first + turn * blockDim.x;
        if (item >= items) break;
        Pairs &place = piece<C>(pulls, item / (C / 8), item % (C / 8)), pull = place;
        UNROLL
        for (int pair = 0; pair < 4; pair++)
          pull.at[pair] &= exceeds(loaded[turn].at[pair], 0) &
                           exceeds(both(ACTIVATION_RANGE), loaded[turn].at[pair]);
        place = pull, kept[item] = pull;
      }
    }
    if (layer == 0) return;
    __syncthreads();
    convolve<false, C>(grid, pulls, job.weights + (layer - 1) * LAYER_PIECES<C, C>, nullptr,
                       [&](int cell, int pair, Pair sums) {
                         Pair &place = below[(ZERO_ROWS + cell) * PITCH<C> + pair];
                         place = layer % 2 ? times_plus(place, both(1), sums) : sums;
                       });
    __syncthreads();
  }
}

extern "C" int backward(const BackwardJob *job, void *stream) {
  const Tower &tower = job->tower;
  return for_channels(tower, [&](auto channels) {
    constexpr int C = decltype(channels)::value;
    int words = 2 * (ZERO_ROWS + tower.cells()) * PITCH<C> + 3 * FLOOD_LEVELS / 2 * tower.cells();
    return launch(backward_kernel<C>, tower.count, tower.threads(), words, stream, *job);
  });
}
