// The whole network in one kernel.
#pragma once
#include "flood.h"

struct ForwardJob {
  // Its activations and parents are kept for training, or else are null.
  Tower tower;
  const Pairs *stem, *weights;
  const float *biases, *policy;
  int64_t hidden_units;
  // By summary and unit. After them come the units' biases, the value's weights, and its bias.
  const float *value_head;
  // For each position: the value, and then each cell's logit.
  float *answers;
  // Null unless they are kept for training.
  float *summaries;
};

DEVICE Pair activate(Pair sums) { return lower(higher(sums, 0), both(ACTIVATION_RANGE)); }

template <int C>
DEVICE void apply_heads(const ForwardJob &job, const Grid &grid, Pair *trunk, float *summaries) {
  int64_t position = blockIdx.x;
  float *answer = job.answers + position * (1 + grid.cells);
  SHARE_OUT(cell, grid.cells) {
    float logit = 0;
    UNROLL
    for (int part = 0; part < C / 8; part++) {
      Pairs eight = piece<C>(trunk, cell, part);
      UNROLL
      for (int at = 0; at < 8; at++)
        logit += unpack(eight.at[at / 2], at % 2) * job.policy[8 * part + at];
    }
    answer[1 + cell] = logit;
  }
  SHARE_OUT(channel, C) {
    float total = 0, most = 0;
    for (int cell = 0; cell < grid.cells; cell++) {
      float activation = unpack(trunk[(ZERO_ROWS + cell) * PITCH<C> + channel / 2], channel % 2);
      total += activation, most = fmaxf(most, activation);
    }
    summaries[channel] = total / grid.cells, summaries[C + channel] = most;
  }
  __syncthreads();
  if (job.summaries)
    SHARE_OUT(at, 2 * C) job.summaries[2 * C * position + at] = summaries[at];
  int units = job.hidden_units;
  const float *biases = job.value_head + 2 * C * units, *weights = biases + units;
  float *terms = summaries + 2 * C;
  SHARE_OUT(unit, units) {
    float sum = biases[unit];
    for (int input = 0; input < 2 * C; input++)
      sum += summaries[input] * job.value_head[input * units + unit];
    terms[unit] = fmaxf(sum, 0) * weights[unit];
  }
  __syncthreads();
  if (threadIdx.x > 0) return;
  float win = weights[units];
  for (int unit = 0; unit < units; unit++) win += terms[unit];
  answer[0] = 1 - 2 / (1 + expf(fminf(win, 20)));
}

template <int C> KERNEL(TOWER_THREADS) forward_kernel(ForwardJob job) {
  const Tower &tower = job.tower;
  Grid grid(tower);
  int words = (ZERO_ROWS + grid.cells) * PITCH<C>, floods = 0;
  Pair *trunk = shared_words(), *inner = trunk + words;
  Pairs *parents = reinterpret_cast<Pairs *>(inner + words);

  spread_planes(inner, tower, blockIdx.x);
  __syncthreads();
  KEEP_ROLLED
  for (int layer = 0; layer <= 2 * tower.blocks; layer++) {
    Pair *output = layer % 2 ? inner : trunk;
    const float *biases = job.biases + layer * C;
    bool is_residual = layer > 0 && layer % 2 == 0;
    auto finish = [&](int cell, int pair, Pair sums) {
      Pair &place = output[(ZERO_ROWS + cell) * PITCH<C> + pair];
      place = activate(is_residual ? times_plus(place, both(1), sums) : sums);
    };
    if (layer < 2) clear_zero_rows<C>(output);
    if (layer == 0)
      convolve<true, C>(grid, inner, job.stem, biases, finish);
    else
      convolve<false, C>(grid, layer % 2 ? trunk : inner,
                         job.weights + (layer - 1) * LAYER_PIECES<C, C>, biases, finish);
    __syncthreads();

    bool has_flood = layer % 2 && tower.floods >> layer / 2 & 1;
    if (!tower.activations) {
      if (has_flood) flood<C, false>(grid, inner, parents);
      continue;
    }
    if (has_flood) {
      flood<C, true>(grid, inner, parents);
      Pairs *kept = layer_in<FLOOD_LEVELS>(tower.parents, tower, floods++, blockIdx.x);
      SHARE_OUT(item, FLOOD_PIECES * grid.cells) kept[item] = parents[item];
    }
    Pairs *kept = layer_in<C>(tower.activations, tower, layer, blockIdx.x);
    SHARE_OUT(item, grid.cells * (C / 8))
      kept[item] = piece<C>(output, item / (C / 8), item % (C / 8));
  }
  apply_heads<C>(job, grid, trunk, reinterpret_cast<float *>(inner));
}

extern "C" int forward(const ForwardJob *job, void *stream) {
  const Tower &tower = job->tower;
  return for_channels(tower, [&](auto channels) {
    constexpr int C = decltype(channels)::value;
    int words = 2 * (ZERO_ROWS + tower.cells()) * PITCH<C> + job->hidden_units;
    if (tower.activations) words += FLOOD_LEVELS / 2 * tower.cells();
    return launch(forward_kernel<C>, tower.count, tower.threads(), words, stream, *job);
  });
}
