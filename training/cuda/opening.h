// The openings of src/selfplay/opening.rs, one evaluation at a time.
#pragma once
#include "search.h"

constexpr float SINGLE_STONE_SHARE = 0.1f, RANDOM_STONE_SHARE = 0.4f, EVEN_ENOUGH = 0.3f;
constexpr float LATE_START_SHARE = 0.35f, LATEST_START = 0.3f, UNEVEN = 0.55f;
constexpr int TRIES = 12, MOST_BALANCING_STONES = 3;

struct Opening {
  int free_stones, balancing_stones, late_stones;
  // The search for a balancing stone.
  int tries_left, tried_cell, best_cell;
  float least_imbalance;

  DEVICE void plan(int size, Random &random) {
    *this = {1};
    if (random.share() < SINGLE_STONE_SHARE) return;
    free_stones = random.below(2 + random.below(2 + size * size / 16));
    balancing_stones = MOST_BALANCING_STONES;
    if (random.share() < LATE_START_SHARE) late_stones = random.share() * LATEST_START * size * size;
  }

  // Takes the leaf's evaluation and sets the next leaf, or says that the search begins at this one.
  DEVICE bool go_on(Position &position, Position &leaf, int size, const float *logits, float value, Random &random) {
    // A policy of weight 0 is chance alone.
    auto draw = [&](float weight) {
      float best_key = -1e30f;
      int best = 0;
      for_empty_cells(position.board(), size, [&](int cell) {
        float key = weight * logits[cell] + random.gumbel();
        if (key > best_key) best_key = key, best = cell;
      });
      return best;
    };
    bool is_uneven = fabsf(value) > EVEN_ENOUGH || position.plies == 0;
    if (tries_left > 0) {
      if (fabsf(value) < least_imbalance) least_imbalance = fabsf(value), best_cell = tried_cell;
      if (--tries_left == 0) position.play(best_cell, size);
      else tried_cell = draw(0);
    } else if (position.plies < free_stones) {
      position.play(draw(position.plies > 0 && random.share() > RANDOM_STONE_SHARE), size);
    } else if (balancing_stones > 0 && is_uneven) {
      balancing_stones--, tries_left = TRIES, least_imbalance = 2, best_cell = tried_cell = draw(1);
    } else if (position.plies < late_stones && fabsf(value) < UNEVEN) {
      // The side that is behind keeps to its likeliest move.
      balancing_stones = 0;
      position.play(draw(value < 0 ? 100 : 1), size);
    } else {
      return false;
    }
    leaf = position;
    if (tries_left > 0) leaf.play(tried_cell, size);
    return true;
  }
};
