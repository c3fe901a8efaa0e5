// The network's inputs, as in src/net/features.rs.
#pragma once
#include "board.h"

struct PlanesJob {
  int64_t count, size;
  const Board *boards;
  uint16_t *planes;
};

// A block has a thread for each edge of this many boards.
constexpr int PLANES_BOARDS = 8;

// The stones joined to an edge, the cells linked to it, and those that one more stone would link.
struct Links {
  Cells kinds[3];
};

DEVICE Cells linked_from(Cells reach, Cells sources, const Cells &stones, const Cells &empty) {
  while (sources.any()) {
    Cells next = spread(sources);
    UNROLL for (int one = 0; one < 6; one++) next =
        next | (step(step(sources, one) & empty, one + 1) & step(step(sources, one + 1) & empty, one));
    sources = (next - reach) & stones;
    reach = reach | next;
  }
  return reach & (stones | empty);
}

DEVICE void find_links(Links &links, const Board &board, int size, int side) {
  Cells stones = board.stones[side / 2], edge = edge_cells(size, side);
  Cells empty = all_cells(size) - board.stones[0] - board.stones[1];
  Cells open = edge & empty, seeds = edge;
  UNROLL for (int one = 0; one < 6; one++) seeds = seeds | (step(open, one) & step(open, one + 1));
  links.kinds[0] = joined_to(edge, stones);
  Cells linked = links.kinds[1] = linked_from(seeds, seeds & stones, stones, empty);
  links.kinds[2] = linked_from(linked, linked & empty, stones, empty);
}

DEVICE uint16_t planes_of(const Board &board, const Links *links, int size, int x, int y) {
  bool is_beside = x < 0 || x == size, is_beyond = y < 0 || y == size;
  if (is_beside && is_beyond) return 0;
  if (is_beside || is_beyond) {
    int side = is_beside ? 2 + (x > 0) : y > 0;
    return 1 << side / 2 | 0x1110 << side;
  }
  int word = board.stones[0].has(x, y) | board.stones[1].has(x, y) << 1 | board.is_empty(x, y) << 2 | 8;
  UNROLL for (int plane = 0; plane < 12; plane++) word |=
      links[plane % 4].kinds[plane / 4].has(x, y) << (4 + plane);
  return word;
}

KERNEL(4 * PLANES_BOARDS) planes_kernel(PlanesJob job) {
  Links *links = reinterpret_cast<Links *>(shared_words());
  int size = job.size, side = size + 2, first = blockIdx.x * PLANES_BOARDS;
  int count = min(PLANES_BOARDS, int(job.count) - first);
  const Board *boards = job.boards + first;
  SHARE_OUT(edge, 4 * count) find_links(links[edge], boards[edge / 4], size, edge % 4);
  __syncthreads();
  SHARE_OUT(place, side * side) {
    int x = place % side - 1, y = place / side - 1;
    for (int board = 0; board < count; board++)
      job.planes[int64_t(first + board) * side * side + place] =
          planes_of(boards[board], links + 4 * board, size, x, y);
  }
}

extern "C" int planes(const PlanesJob *job, void *stream) {
  int blocks = (job->count + PLANES_BOARDS - 1) / PLANES_BOARDS;
  return launch(planes_kernel, blocks, 4 * PLANES_BOARDS, PLANES_BOARDS * sizeof(Links), stream, *job);
}
