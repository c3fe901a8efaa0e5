// A game for each thread. Each step takes the network's answer for its leaf, and gives the next leaf.
#pragma once
#include "opening.h"

// As in src/selfplay/player.rs.
constexpr float DECIDED = 0.9f, DECIDED_SAMPLE_SHARE = 0.3f, PLAYED_OUT_SHARE = 0.1f;
constexpr int DECIDED_PLIES = 4;
// A value target mixes the searches' values over this many plies, so it need not wait for the end.
constexpr int HORIZON = 28;
constexpr float LAMBDA = 0.9f;

enum Stage { UNSTARTED, OPENING, ROOT, LEAF };

// Zeros at first, but for its first word.
struct Game {
  Random random;
  Stage stage;
  Position position, leaf;
  Opening opening;
  Search search;
  bool plays_out;
  int decided_plies, searches;
  // For each search: what it found, and its place in the ring or -1.
  float values[MOST_CELLS];
  int places[MOST_CELLS];
};

struct StepJob {
  int64_t count, size, visits;
  Game *games;
  const float *logits, *wins;
  Board *leaves;
  // A ring of positions. One whose value is not a number has no targets, as yet or for good.
  int64_t capacity;
  unsigned long long *positions_made;
  Board *boards;
  int16_t *policies;
  float *values;
};

DEVICE int add_to_ring(const StepJob &job, const Board &board) {
  int place = atomicAdd(job.positions_made, 1ull) % job.capacity;
  job.boards[place] = board, job.values[place] = NAN;
  return place;
}

// Gives the oldest search within the horizon its target, or at a game's end all of them.
DEVICE void set_targets(const StepJob &job, const Game &game, bool is_over) {
  float later = game.values[game.searches - 1];
  int oldest = game.searches - HORIZON;
  for (int search = game.searches - 1; search >= max(oldest, 0); search--) {
    float target = LAMBDA * later + (1 - LAMBDA) * game.values[search];
    if ((is_over || search == oldest) && game.places[search] >= 0) job.values[game.places[search]] = target;
    later = -target;
  }
}

DEVICE void start_game(Game &game, int size) {
  game.stage = OPENING, game.leaf = game.position = {};
  game.search.node_count = game.decided_plies = game.searches = 0;
  game.plays_out = game.random.share() < PLAYED_OUT_SHARE;
  game.opening.plan(size, game.random);
}

// Says whether the game goes on. One that is given up ends on its last value, and not on a sure win,
// which would teach the network to be surer than it has reason to be.
DEVICE bool make_move(const StepJob &job, Game &game) {
  int size = job.size;
  bool is_sample = game.decided_plies < 2 || game.random.share() < DECIDED_SAMPLE_SHARE;
  int place = is_sample ? add_to_ring(job, game.position.board()) : -1;
  int16_t *policy = is_sample ? job.policies + int64_t(place) * size * size : nullptr;
  float value = game.search.conclude(game.position.board(), size, policy);
  game.position.play(game.search.chosen_cell(), size);
  game.search.keep_chosen_tree();

  bool is_won = game.position.is_over(size);
  bool agrees = game.searches > 0 && game.values[game.searches - 1] * value < 0;
  game.decided_plies = fabsf(value) < DECIDED ? 0 : 1 + agrees * game.decided_plies;
  game.places[game.searches] = place, game.values[game.searches++] = is_won ? 1 : value;
  bool is_over = is_won || (!game.plays_out && game.decided_plies >= DECIDED_PLIES);
  set_targets(job, game, is_over);
  game.stage = ROOT, game.leaf = game.position;
  return !is_over;
}

DEVICE bool go_on(const StepJob &job, Game &game, const float *logits, float value) {
  int size = job.size, visits = game.decided_plies < 2 ? job.visits : job.visits / 3;
  if (game.stage == OPENING && game.opening.go_on(game.position, game.leaf, size, logits, value, game.random))
    return !game.leaf.is_over(size);
  if (game.stage == LEAF) {
    game.search.take_evaluation(game.leaf.board(), size, logits, value);
    // A student should also see the positions that only a search reaches.
    if (game.random.below(visits + 1) == 0) add_to_ring(job, game.leaf.board());
  } else {
    game.search.start(game.position.board(), size, logits, value, visits, game.random);
  }
  game.stage = LEAF;
  return game.search.choose_leaf(game.position, game.leaf, size) || make_move(job, game);
}

KERNEL(32) step_kernel(StepJob job) {
  int number = blockIdx.x * blockDim.x + threadIdx.x;
  if (number >= job.count) return;
  Game &game = job.games[number];
  const float *logits = job.logits + number * job.size * job.size;
  if (game.stage == UNSTARTED || !go_on(job, game, logits, tanhf(job.wins[number] / 2))) start_game(game, job.size);
  job.leaves[number] = game.leaf.board();
}

extern "C" int game_words() { return sizeof(Game) / 8; }

extern "C" int step_games(const StepJob *job, void *stream) {
  return launch(step_kernel, (job->count + 31) / 32, 32, 0, stream, *job);
}
