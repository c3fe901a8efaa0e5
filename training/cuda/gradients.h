// The weights' gradients. A block sums over some positions of one layer, with a warp for each tap.
// One more warp has inputs of 1, and so finds the biases' gradients.
#pragma once
#include "convolution.h"

struct GradientsJob {
  Tower tower;
  Pairs *pulls;
  // Zeros at first, by layer, output, warp and input.
  float *stem, *weights;
};

constexpr int GRADIENT_WARPS = TAPS + 1;
// A whole number of times an H100's 132 multiprocessors.
constexpr int GRADIENT_BLOCKS = 528;

template <int C> DEVICE void start_loading(Pair *rows, const Pairs *from, int cells) {
  SHARE_OUT(item, cells * (C / 8))
    start_copy(&piece<C>(rows, item / (C / 8), item % (C / 8)), from + item);
}

template <bool IS_STEM, int C> KERNEL(32 * GRADIENT_WARPS) gradients_kernel(GradientsJob job) {
  constexpr int INPUTS = IS_STEM ? PLANES : C;
  const Tower &tower = job.tower;
  Grid grid(tower);
  int layers = IS_STEM ? 1 : 2 * tower.blocks, layer = blockIdx.x % layers,
      stride = gridDim.x / layers;
  int lane = threadIdx.x % 32, tap = threadIdx.x / 32, words = (ZERO_ROWS + grid.cells) * PITCH<C>;
  // One position is loaded while the one before is summed.
  auto pulls_in = [&](int turn) { return shared_words() + turn % 2 * 2 * words; };
  auto load = [&](int turn, int position) {
    Pair *pulls = pulls_in(turn), *inputs = pulls + words;
    start_loading<C>(pulls, layer_in<C>(job.pulls, tower, layer + !IS_STEM, position), grid.cells);
    if (IS_STEM)
      spread_planes(inputs, tower, position);
    else
      start_loading<C>(inputs, layer_in<C>(tower.activations, tower, layer, position), grid.cells);
  };
  for (int buffer = 0; buffer < 4; buffer += 1 + IS_STEM)
    clear_zero_rows<C>(shared_words() + buffer * words);

  float sums[C / 16][INPUTS / 8][4] = {};
  load(0, blockIdx.x / layers);
  for (int turn = 0, position = blockIdx.x / layers; position < tower.count;
       turn++, position += stride) {
    finish_copies();
    __syncthreads();
    if (position + stride < tower.count) load(turn + 1, position + stride);
    const Pair *pulls = pulls_in(turn), *inputs = pulls + words;
    for (int first = 0; first < grid.cells; first += 16) {
      int pulled = first + lane / 16 * 8 + lane % 8, cell = first + lane % 16;
      int pull_row = pulled < grid.cells ? ZERO_ROWS + pulled : lane % 8;
      int input_row = IS_STEM ? grid.ringed_row_at(cell, tap % TAPS)
                              : grid.row_at(cell, grid.taps_of(cell), tap % TAPS);
      Pair outputs[C / 16][4], seen[INPUTS / 16][4];
      UNROLL
      for (int out = 0; out < C / 16; out++)
        load_matrices<true>(outputs[out], pulls + pull_row * PITCH<C> + 8 * out + lane / 8 % 2 * 4);
      UNROLL
      for (int in = 0; in < INPUTS / 16; in++)
        load_matrices<true>(seen[in], inputs + input_row * PITCH<INPUTS> + 8 * in + lane / 16 * 4);
      if (tap == TAPS) seen[0][0] = seen[0][1] = both(1);
      UNROLL
      for (int in = 0; in < INPUTS / 8; in++) UNROLL
      for (int out = 0; out < C / 16; out++)
        multiply_add(sums[out][in], outputs[out], seen[in / 2][in % 2 * 2],
                     seen[in / 2][in % 2 * 2 + 1]);
    }
  }

  float *totals = (IS_STEM ? job.stem : job.weights) + (layer * C * GRADIENT_WARPS + tap) * INPUTS;
  UNROLL
  for (int out = 0; out < C / 16; out++) UNROLL
  for (int in = 0; in < INPUTS / 8; in++) UNROLL
  for (int sum = 0; sum < 4; sum++) {
    int output = 16 * out + sum / 2 * 8 + lane / 4, input = 8 * in + lane % 4 * 2 + sum % 2;
    atomicAdd(totals + output * GRADIENT_WARPS * INPUTS + input, sums[out][in][sum]);
  }
}

extern "C" int gradients(const GradientsJob *job, void *stream) {
  const Tower &tower = job->tower;
  return for_channels(tower, [&](auto channels) {
    constexpr int C = decltype(channels)::value;
    auto launch_for = [&](auto kernel, int layers) {
      int blocks = layers * std::min<int>(tower.count, GRADIENT_BLOCKS / layers);
      int words = 4 * (ZERO_ROWS + tower.cells()) * PITCH<C>;
      return launch(kernel, blocks, 32 * GRADIENT_WARPS, words, stream, *job);
    };
    int error = launch_for(gradients_kernel<true, C>, 1);
    return error ? error : launch_for(gradients_kernel<false, C>, 2 * tower.blocks);
  });
}
