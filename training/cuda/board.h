// Square boards as rows of bits, seen by a mover who joins top to bottom.
#pragma once
#include "platform.h"

constexpr int MOST_SIZE = 19, MOST_CELLS = MOST_SIZE * MOST_SIZE;

struct Cells {
  uint32_t rows[MOST_SIZE];

  DEVICE bool has(int x, int y) const { return rows[y] >> x & 1; }
  DEVICE bool any() const {
    uint32_t all = 0;
    UNROLL for (int y = 0; y < MOST_SIZE; y++) all |= rows[y];
    return all;
  }
};

template <class Row> DEVICE Cells by_rows(Row row) {
  Cells cells;
  UNROLL for (int y = 0; y < MOST_SIZE; y++) cells.rows[y] = row(y);
  return cells;
}

DEVICE Cells operator|(const Cells &a, const Cells &b) {
  return by_rows([&](int y) { return a.rows[y] | b.rows[y]; });
}
DEVICE Cells operator&(const Cells &a, const Cells &b) {
  return by_rows([&](int y) { return a.rows[y] & b.rows[y]; });
}
DEVICE Cells operator-(const Cells &a, const Cells &b) {
  return by_rows([&](int y) { return a.rows[y] & ~b.rows[y]; });
}

DEVICE Cells all_cells(int size) {
  return by_rows([&](int y) { return y < size ? (1u << size) - 1 : 0; });
}

// The top, the bottom, the left or the right.
DEVICE Cells edge_cells(int size, int edge) {
  int line = edge % 2 * (size - 1);
  return all_cells(size) & by_rows([&](int y) { return edge < 2 ? -uint32_t(y == line) : 1u << line; });
}

// The directions go round a cell. The result may reach beyond the board.
DEVICE Cells step(const Cells &cells, int direction) {
  direction %= 6;
  int right = (direction < 2) - (direction == 3 || direction == 4);
  int down = (direction > 3) - (direction == 1 || direction == 2);
  return by_rows([&](int y) {
    uint32_t row = y - down >= 0 && y - down < MOST_SIZE ? cells.rows[y - down] : 0;
    return right < 0 ? row >> 1 : row << right;
  });
}

DEVICE Cells spread(const Cells &cells) {
  Cells reach = cells;
  UNROLL for (int direction = 0; direction < 6; direction++) reach = reach | step(cells, direction);
  return reach;
}

DEVICE Cells joined_to(const Cells &edge, const Cells &stones) {
  Cells joined = edge & stones;
  for (Cells more = joined; more.any(); joined = joined | more) more = (spread(more) & stones) - joined;
  return joined;
}

// The mover's stones, and then the opponent's.
struct Board {
  Cells stones[2];

  DEVICE bool is_empty(int x, int y) const { return !stones[0].has(x, y) && !stones[1].has(x, y); }
};

// A board as each player sees it, so that a move needs no transposing.
struct Position {
  Board views[2];
  int plies;

  DEVICE const Board &board() const { return views[plies % 2]; }

  // The cell is numbered as its player sees it.
  DEVICE void play(int cell, int size) {
    int x = cell % size, y = cell / size;
    views[plies % 2].stones[0].rows[y] |= 1u << x;
    views[++plies % 2].stones[1].rows[x] |= 1u << y;
  }

  DEVICE bool is_over(int size) const {
    return (joined_to(edge_cells(size, 0), views[1 - plies % 2].stones[0]) & edge_cells(size, 1)).any();
  }
};
