// The search of src/selfplay/gumbel.rs on one thread, with no connections or inferior cells. A node
// keeps only its likeliest moves, and the tree of the move played is kept.
#pragma once
#include "board.h"
#include "random.h"

constexpr int WIDTH = 8, ROUNDS = 3, MOST_NODES = 256;
constexpr float POLICY_TEMPERATURE = 1.1f, EXPLORATION = 1.1f, FIRST_PLAY_REDUCTION = 0.2f;
constexpr float VISIT_OFFSET = 50, VALUE_SCALE = 0.12f;

struct Node {
  // Of values for the player to move here.
  float total, priors[WIDTH];
  int16_t visits, parent, moves[WIDTH];
  // 0 for a move that has not been tried, since that node is the root.
  uint8_t children[WIDTH], count;

  DEVICE float mean() const { return total / visits; }
};

// The empty cells with the highest keys, the highest first.
struct Shortlist {
  float keys[WIDTH];
  int cells[WIDTH], count = 0;

  DEVICE Shortlist() {
    UNROLL for (int rank = 0; rank < WIDTH; rank++) keys[rank] = -1e30f, cells[rank] = 0;
  }
  DEVICE void offer(float key, int cell) {
    count = min(count + 1, WIDTH);
    UNROLL for (int rank = 0; rank < WIDTH; rank++) if (key > keys[rank]) {
      float lower_key = keys[rank];
      int lower_cell = cells[rank];
      keys[rank] = key, cells[rank] = cell, key = lower_key, cell = lower_cell;
    }
  }
};

template <class Visit> DEVICE void for_empty_cells(const Board &board, int size, Visit visit) {
  for (int y = 0; y < size; y++) {
    uint32_t stones = board.stones[0].rows[y] | board.stones[1].rows[y];
    for (int x = 0; x < size; x++)
      if (!(stones >> x & 1)) visit(y * size + x);
  }
}

// Gives a node its likeliest moves, or with `noise` a sample of them.
DEVICE Shortlist expand(Node &node, const Board &board, int size, const float *logits, Random *noise) {
  Shortlist best;
  float most = -1e30f, total = 0;
  for_empty_cells(board, size, [&](int cell) {
    float logit = logits[cell] / POLICY_TEMPERATURE, before = most;
    most = fmaxf(most, logit);
    total = total * expf(before - most) + expf(logit - most);
    best.offer(logit + (noise ? noise->gumbel() : 0), cell);
  });
  node.count = best.count;
  UNROLL for (int rank = 0; rank < WIDTH; rank++) {
    node.moves[rank] = best.cells[rank], node.children[rank] = 0;
    node.priors[rank] = expf(logits[best.cells[rank]] / POLICY_TEMPERATURE - most) / total;
  }
  return best;
}

struct Search {
  Node nodes[MOST_NODES];
  int node_count, round, visits_wanted, budget;
  // The root's moves that are still in the race come first. Their keys hold the noise.
  int running, order[WIDTH];
  float keys[WIDTH], first_value, logits[MOST_CELLS];

  DEVICE float value_of(int move) const { return -nodes[nodes[0].children[move]].mean(); }
  DEVICE int visits_of(int move) const { return nodes[0].children[move] ? nodes[nodes[0].children[move]].visits : 0; }
  DEVICE float value_scale() const { return VALUE_SCALE * (VISIT_OFFSET + visits_wanted); }
  DEVICE int chosen_cell() const { return nodes[0].moves[order[0]]; }

  DEVICE void start(const Board &board, int size, const float *found, float value, int visits, Random &random) {
    Node &root = nodes[0], kept = root;
    Shortlist sample = expand(root, board, size, found, &random);
    if (node_count == 0) node_count = 1, kept.count = 0;
    UNROLL for (int move = 0; move < WIDTH; move++) {
      keys[move] = sample.keys[move], order[move] = move;
      UNROLL for (int old = 0; old < WIDTH; old++) if (old < kept.count && kept.moves[old] == root.moves[move])
          root.children[move] = kept.children[old];
    }
    for (int cell = 0; cell < size * size; cell++) logits[cell] = found[cell] / POLICY_TEMPERATURE;
    first_value = value, budget = visits, running = root.count, round = 0;
    visits_wanted = max(1, budget / ROUNDS / WIDTH);
  }

  // Plays from the root to a new leaf, and says whether the search wants one.
  DEVICE bool choose_leaf(const Position &root, Position &leaf, int size) {
    while (round < ROUNDS) {
      int rank = 0;
      while (rank < running && visits_of(order[rank]) >= visits_wanted) rank++;
      if (rank == running)
        halve();
      else if (descend(order[rank], leaf = root, size))
        return true;
    }
    return false;
  }

  DEVICE void take_evaluation(const Board &leaf, int size, const float *found, float value) {
    expand(nodes[node_count - 1], leaf, size, found, nullptr);
    back_up(node_count - 1, value);
  }

  // Writes the policy that the search recommends, in 15 bits, and returns its value.
  DEVICE float conclude(const Board &board, int size, int16_t *policy) {
    const Node &root = nodes[0];
    float visits = 0, weight = 1e-20f, weighted = 0;
    for (int move = 0; move < root.count; move++)
      visits += visits_of(move), weight += root.priors[move], weighted += root.priors[move] * value_of(move);
    float untried = (first_value + visits * weighted / weight) / (1 + visits);
    for (int move = 0; move < root.count; move++)
      logits[root.moves[move]] += value_scale() * (value_of(move) - untried);

    float most = -1e30f, total = 0, value = untried;
    for_empty_cells(board, size, [&](int cell) { most = fmaxf(most, logits[cell]); });
    for_empty_cells(board, size, [&](int cell) { total += expf(logits[cell] - most); });
    for (int move = 0; move < root.count; move++)
      value += expf(logits[root.moves[move]] - most) / total * (value_of(move) - untried);
    if (policy) {
      for (int cell = 0; cell < size * size; cell++) policy[cell] = 0;
      for_empty_cells(board, size, [&](int cell) { policy[cell] = rintf(32767 * expf(logits[cell] - most) / total); });
    }
    return value;
  }

  DEVICE void keep_chosen_tree() {
    // A node comes after its parent, so one pass finds them all.
    uint8_t places[MOST_NODES];
    int top = nodes[0].children[order[0]], kept = 0;
    for (int old = top; old < node_count; old++) {
      int parent = nodes[old].parent;
      bool is_kept = old == top || parent == top || (parent > top && places[parent]);
      places[old] = is_kept ? kept : 0;
      if (!is_kept) continue;
      nodes[kept] = nodes[old];
      nodes[kept++].parent = old == top ? 0 : places[parent];
    }
    for (int node = 0; node < kept; node++)
      for (int move = 0; move < nodes[node].count; move++)
        if (uint8_t &child = nodes[node].children[move]) child = places[child];
    node_count = kept;
  }

private:
  DEVICE void halve() {
    auto score = [&](int rank) { return keys[order[rank]] + value_scale() * value_of(order[rank]); };
    for (int rank = 1; rank < running; rank++)
      for (int at = rank; at > 0 && score(at) > score(at - 1); at--) {
        int better = order[at];
        order[at] = order[at - 1], order[at - 1] = better;
      }
    running = (running + 1) / 2;
    if (++round < ROUNDS) visits_wanted += max(1, budget / ROUNDS / (WIDTH >> round));
  }

  // Says whether the leaf needs the network, which the end of a game does not.
  DEVICE bool descend(int move, Position &leaf, int size) {
    int node = 0;
    for (;; move = select(nodes[node])) {
      leaf.play(nodes[node].moves[move], size);
      uint8_t &child = nodes[node].children[move];
      if (!child) {
        Node &fresh = nodes[child = node_count++];
        fresh.total = 0, fresh.visits = 0, fresh.parent = node, fresh.count = 0;
        if (!leaf.is_over(size)) return true;
      }
      if (nodes[node = child].count == 0) break;
    }
    back_up(node, -1);
    return false;
  }

  DEVICE int select(const Node &node) const {
    float tried = 0, best_score = -1e30f, urge = EXPLORATION * sqrtf(node.visits);
    for (int move = 0; move < node.count; move++) tried += node.children[move] ? node.priors[move] : 0;
    int best = 0;
    for (int move = 0; move < node.count; move++) {
      const Node &child = nodes[node.children[move]];
      float bonus = urge * node.priors[move];
      float score = node.children[move] ? bonus / (1 + child.visits) - child.mean()
                                        : bonus + node.mean() - FIRST_PLAY_REDUCTION * sqrtf(tried);
      if (score > best_score) best_score = score, best = move;
    }
    return best;
  }

  DEVICE void back_up(int node, float value) {
    for (; node != 0; node = nodes[node].parent, value = -value) nodes[node].total += value, nodes[node].visits++;
  }
};
