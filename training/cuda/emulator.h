// device.h on a CPU, slowly, so that the tests need no GPU. Each of a block's threads is a fibre.
#pragma once
#include <ucontext.h>

#include <bit>
#include <functional>
#include <mutex>
#include <vector>

#define DEVICE inline
#define KERNEL(most_threads) void

using std::max, std::min;

inline struct {
  int x;
} threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {
constexpr int MOST_THREADS = 384, MOST_SHARED_WORDS = 227 * 256, STACK_BYTES = 1 << 16;

struct Barrier {
  int arrived, passes;
};

inline std::mutex one_kernel_at_a_time;
inline ucontext_t scheduler, fibres[MOST_THREADS];
inline char stacks[MOST_THREADS][STACK_BYTES];
inline bool has_ended[MOST_THREADS];
inline std::function<void()> body;
inline Barrier block_barrier, warp_barriers[MOST_THREADS / 32];
inline std::vector<Pairs> shared;

inline void wait(Barrier &barrier, int threads) {
  int passes = barrier.passes;
  if (++barrier.arrived == threads) barrier = {0, passes + 1};
  while (barrier.passes == passes) swapcontext(&fibres[threadIdx.x], &scheduler);
}

// What every lane of the warp hands in.
template <class T> const T *exchange(const T &own) {
  static T slots[2][MOST_THREADS];
  Barrier &barrier = warp_barriers[threadIdx.x / 32];
  T *warp = slots[barrier.passes % 2] + threadIdx.x / 32 * 32;
  warp[threadIdx.x % 32] = own;
  wait(barrier, 32);
  return warp;
}

inline void run_block() {
  for (int thread = 0; thread < blockDim.x; thread++) {
    ucontext_t &fibre = fibres[thread];
    getcontext(&fibre);
    fibre.uc_stack.ss_sp = stacks[thread], fibre.uc_stack.ss_size = STACK_BYTES;
    fibre.uc_link = &scheduler, has_ended[thread] = false;
    makecontext(&fibre, [] { body(), has_ended[threadIdx.x] = true; }, 0);
  }
  while (std::count(has_ended, has_ended + blockDim.x, false))
    for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++)
      if (!has_ended[threadIdx.x]) swapcontext(&scheduler, &fibres[threadIdx.x]);
}
} // namespace emulator

inline void __syncthreads() { emulator::wait(emulator::block_barrier, blockDim.x); }

inline bool __syncthreads_or(bool own) {
  static bool any;
  __syncthreads(), any = false;
  __syncthreads(), any |= own;
  __syncthreads();
  return any;
}

template <class T> T atomicAdd(T *total, T more) {
  T before = *total;
  *total += more;
  return before;
}

inline uint32_t *shared_words() { return emulator::shared.data()->at; }

inline Pair pack(float low, float high) {
  return std::bit_cast<uint16_t>(_Float16(low)) | std::bit_cast<uint16_t>(_Float16(high)) << 16;
}
inline float unpack(Pair pair, int half) {
  return std::bit_cast<_Float16>(uint16_t(pair >> 16 * half));
}
inline Pair higher(Pair a, Pair b) {
  return pack(max(unpack(a, 0), unpack(b, 0)), max(unpack(a, 1), unpack(b, 1)));
}
inline Pair lower(Pair a, Pair b) {
  return pack(min(unpack(a, 0), unpack(b, 0)), min(unpack(a, 1), unpack(b, 1)));
}
inline Pair times_plus(Pair a, Pair b, Pair c) {
  return pack(unpack(a, 0) * unpack(b, 0) + unpack(c, 0),
              unpack(a, 1) * unpack(b, 1) + unpack(c, 1));
}
inline Pair minus(Pair a, Pair b) {
  return pack(unpack(a, 0) - unpack(b, 0), unpack(a, 1) - unpack(b, 1));
}
inline uint32_t exceeds(Pair a, Pair b) {
  return (unpack(a, 0) > unpack(b, 0)) * 0xFFFFu | (unpack(a, 1) > unpack(b, 1)) * 0xFFFF0000u;
}

template <bool TRANSPOSED> void load_matrices(Pair (&to)[4], const Pair *row) {
  const Pairs *rows = emulator::exchange(*reinterpret_cast<const Pairs *>(row));
  int group = threadIdx.x % 32 / 4, member = threadIdx.x % 4;
  for (int matrix = 0; matrix < 4; matrix++, rows += 8) {
    auto column = [&](int row) { return rows[row].at[group / 2] >> group % 2 * 16 & 0xFFFF; };
    to[matrix] =
        TRANSPOSED ? column(2 * member) | column(2 * member + 1) << 16 : rows[group].at[member];
  }
}

inline void multiply_add(float (&sums)[4], const Pair (&a)[4], Pair b0, Pair b1) {
  struct Fragments {
    float a[4][2], b[2][2];
  } own;
  for (int half = 0; half < 2; half++) {
    for (int part = 0; part < 4; part++) own.a[part][half] = unpack(a[part], half);
    own.b[0][half] = unpack(b0, half), own.b[1][half] = unpack(b1, half);
  }
  const Fragments *lanes = emulator::exchange(own);
  int group = threadIdx.x % 32 / 4, member = threadIdx.x % 4;
  for (int sum = 0; sum < 4; sum++)
    for (int k = 0; k < 16; k++)
      sums[sum] += lanes[4 * group + k % 8 / 2].a[k / 8 * 2 + sum / 2][k % 2] *
                   lanes[4 * (2 * member + sum % 2) + k % 8 / 2].b[k / 8][k % 2];
}

inline Pairs read_constant(const Pairs *from) { return *from; }
inline void start_copy(Pairs *shared, const Pairs *from) { *shared = *from; }
inline void finish_copies() {}

template <class Job>
int launch(void (*kernel)(Job), int blocks, int threads, int words, void *, const Job &job) {
  if (threads > emulator::MOST_THREADS || words > emulator::MOST_SHARED_WORDS) return 1;
  std::lock_guard lock(emulator::one_kernel_at_a_time);
  gridDim.x = blocks, blockDim.x = threads;
  emulator::body = [&] { kernel(job); };
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
    // Not a number, which shows in the result if a kernel reads what it has not written.
    emulator::shared.assign(words / 4 + 1, {{~0u, ~0u, ~0u, ~0u}});
    emulator::run_block();
  }
  return 0;
}
