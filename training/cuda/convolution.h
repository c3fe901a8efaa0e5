// A layer of the tower on tensor cores. A block has one position, whose activations stay in shared
// memory: a row of channels for each cell, after rows of zeros that stand for cells off the board.
#pragma once
#include "platform.h"

constexpr int TAPS = 7, PLANES = 16;
constexpr float ACTIVATION_RANGE = 6;
// A warp has this many tiles of 16 cells.
constexpr int TILES = 3;
// More than any board needs, which holds a thread to the registers that let three blocks run at
// once.
constexpr int TOWER_THREADS = 384;
// With one for each bank, and rows of an odd length, no eight rows that are loaded together
// collide.
constexpr int ZERO_ROWS = 8;
template <int CHANNELS> constexpr int PITCH = CHANNELS / 2 + 4;

// The positions and the network, for every pass. Arrays of activations go by layer, position and
// cell.
struct Tower {
  int64_t count, width, height, channels, blocks, floods;
  const uint16_t *planes;
  Pairs *activations;
  // For each flood: see flood.h.
  Pairs *parents;

  int cells() const { return width * height; }
  int threads() const { return 32 * ((cells() + 16 * TILES - 1) / (16 * TILES)); }
};

struct Grid {
  int width, height, cells, reciprocal;

  DEVICE Grid(const Tower &tower)
      : width(tower.width), height(tower.height), cells(width * height),
        reciprocal(65536 / width + 1) {}
  DEVICE int row_of(int cell) const { return cell * reciprocal >> 16; }
  // The taps are a 3x3 square without its first and last corner.
  DEVICE static int offset(int tap, int width) {
    return ((tap + 1) / 3 - 1) * width + (tap + 1) % 3 - 1;
  }

  // A bit for each tap that is on the board.
  DEVICE int taps_of(int cell) const {
    int y = row_of(cell), x = cell - y * width;
    int off =
        (y == 0) * 0x03 | (y == height - 1) * 0x60 | (x == 0) * 0x24 | (x == width - 1) * 0x12;
    return cell < cells ? 0x7F ^ off : 0;
  }

  DEVICE int row_at(int cell, int taps, int tap) const {
    int other = cell + offset(tap, width);
    return taps >> tap & 1 ? ZERO_ROWS + other : other & (ZERO_ROWS - 1);
  }

  // The stem's input has a ring round the board instead of zeros.
  DEVICE int ringed_row_at(int cell, int tap) const {
    cell = min(cell, cells - 1);
    return cell + 2 * row_of(cell) + width + 3 + offset(tap, width + 2);
  }
};

template <int C> DEVICE Pairs &piece(Pair *rows, int cell, int piece) {
  return reinterpret_cast<Pairs *>(rows + (ZERO_ROWS + cell) * PITCH<C>)[piece];
}

template <int C> DEVICE void clear_zero_rows(Pair *rows) {
  SHARE_OUT(word, ZERO_ROWS * PITCH<C>) rows[word] = 0;
}

template <int C> DEVICE Pairs *layer_in(Pairs *array, const Tower &tower, int layer, int position) {
  return array + (layer * tower.count + position) * tower.width * tower.height * (C / 8);
}

// Turns each bit of a position's planes into a 0 or a 1.
DEVICE void spread_planes(Pair *rows, const Tower &tower, int position) {
  int places = (tower.width + 2) * (tower.height + 2);
  SHARE_OUT(item, 2 * places) {
    int bits = tower.planes[int64_t(position) * places + item / 2] >> item % 2 * 8;
    Pairs spread;
    UNROLL
    for (int pair = 0; pair < 4; pair++)
      spread.at[pair] =
          (bits >> 2 * pair & 1) * pack(1, 0) | (bits >> (2 * pair + 1) & 1) * pack(0, 1);
    reinterpret_cast<Pairs *>(rows + item / 2 * PITCH<PLANES>)[item % 2] = spread;
  }
}

// A layer's weights go by tap, 16 inputs, 16 outputs and lane.
template <int INPUTS, int C> constexpr int LAYER_PIECES = TAPS * INPUTS * C / 8;

// Hands `finish` each cell, each pair of outputs, and their sums. `biases` may be null.
template <bool IS_STEM, int C, class Finish>
DEVICE void convolve(const Grid &grid, const Pair *input, const Pairs *weights, const float *biases,
                     Finish finish) {
  constexpr int INPUTS = IS_STEM ? PLANES : C, STEPS = INPUTS / 16, GROUPS = C / 16;
  int lane = threadIdx.x % 32, first_cell = threadIdx.x / 32 * 16 * TILES, taps[TILES];
  UNROLL
  for (int tile = 0; tile < TILES; tile++)
    taps[tile] = grid.taps_of(first_cell + 16 * tile + lane % 16);

  float sums[TILES][2 * GROUPS][4];
  UNROLL
  for (int at = 0; at < 4 * GROUPS; at++) {
    float bias = biases ? biases[at / 2 * 8 + lane % 4 * 2 + at % 2] : 0;
    UNROLL
    for (int part = 0; part < 2 * TILES; part++)
      sums[part / 2][at / 2][part % 2 * 2 + at % 2] = bias;
  }
  Pairs ahead[GROUPS];
  UNROLL
  for (int group = 0; group < GROUPS; group++)
    ahead[group] = read_constant(weights + 32 * group + lane);
  KEEP_ROLLED
  for (int tap = 0; tap < TAPS; tap++) {
    const Pair *rows[TILES];
    UNROLL
    for (int tile = 0; tile < TILES; tile++) {
      int cell = first_cell + 16 * tile + lane % 16;
      int row = IS_STEM ? grid.ringed_row_at(cell, tap) : grid.row_at(cell, taps[tile], tap);
      rows[tile] = input + row * PITCH<INPUTS> + lane / 16 * 4;
    }
    UNROLL
    for (int step = 0; step < STEPS; step++) {
      Pair cells[TILES][4];
      UNROLL
      for (int tile = 0; tile < TILES; tile++)
        load_matrices<false>(cells[tile], rows[tile] + 8 * step);
      if (step < STEPS - 1 || tap < TAPS - 1) weights += 32 * GROUPS;
      UNROLL
      for (int group = 0; group < GROUPS; group++) {
        Pairs now = ahead[group];
        ahead[group] = read_constant(weights + 32 * group + lane);
        UNROLL
        for (int tile = 0; tile < TILES; tile++) {
          multiply_add(sums[tile][2 * group], cells[tile], now.at[0], now.at[1]);
          multiply_add(sums[tile][2 * group + 1], cells[tile], now.at[2], now.at[3]);
        }
      }
    }
  }

  UNROLL
  for (int part = 0; part < 2 * TILES; part++) {
    int cell = first_cell + 8 * part + lane / 4;
    if (cell >= grid.cells) continue;
    UNROLL
    for (int eight = 0; eight < C / 8; eight++) {
      const float *found = sums[part / 2][eight] + part % 2 * 2;
      finish(cell, 4 * eight + lane % 4, pack(found[0], found[1]));
    }
  }
}

// Calls `launch_for` with the number of channels as a type.
template <class Launch> int for_channels(const Tower &tower, Launch launch_for) {
  if (tower.channels == 32) return launch_for(std::integral_constant<int, 32>());
  if (tower.channels == 48) return launch_for(std::integral_constant<int, 48>());
  return launch_for(std::integral_constant<int, 64>());
}
