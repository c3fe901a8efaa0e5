// All that the kernels need of CUDA. emulator.h has the same for a CPU.
#pragma once
#include <cuda_fp16.h>

#define DEVICE __device__ __forceinline__
#define KERNEL(most_threads) __global__ void __launch_bounds__(most_threads, 1)

DEVICE uint32_t *shared_words() {
  extern __shared__ uint4 memory[];
  return reinterpret_cast<uint32_t *>(memory);
}

DEVICE __half2 halves(Pair pair) { return reinterpret_cast<__half2 &>(pair); }
DEVICE Pair pair_of(__half2 halves) { return reinterpret_cast<Pair &>(halves); }
DEVICE Pair pack(float low, float high) { return pair_of(__floats2half2_rn(low, high)); }
DEVICE float unpack(Pair pair, int half) {
  return half ? __high2float(halves(pair)) : __low2float(halves(pair));
}
DEVICE Pair higher(Pair a, Pair b) { return pair_of(__hmax2(halves(a), halves(b))); }
DEVICE Pair lower(Pair a, Pair b) { return pair_of(__hmin2(halves(a), halves(b))); }
DEVICE Pair times_plus(Pair a, Pair b, Pair c) {
  return pair_of(__hfma2(halves(a), halves(b), halves(c)));
}
DEVICE Pair minus(Pair a, Pair b) { return pair_of(__hsub2(halves(a), halves(b))); }
// All the bits of each half in which the first is greater.
DEVICE uint32_t exceeds(Pair a, Pair b) { return __hgt2_mask(halves(a), halves(b)); }

DEVICE uint32_t shared_address(const void *place) { return __cvta_generic_to_shared(place); }

// A warp loads four matrices of 8x8 halves. Each lane names one of their rows.
template <bool TRANSPOSED> DEVICE void load_matrices(Pair (&to)[4], const Pair *row) {
  if (TRANSPOSED)
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(shared_address(row))
                 : "memory");
  else
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(shared_address(row))
                 : "memory");
}

// A warp adds the product of a 16x16 and a 16x8 matrix.
DEVICE void multiply_add(float (&sums)[4], const Pair (&a)[4], Pair b0, Pair b1) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
               "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

DEVICE Pairs read_constant(const Pairs *from) {
  uint4 read = __ldg(reinterpret_cast<const uint4 *>(from));
  return {{read.x, read.y, read.z, read.w}};
}

DEVICE void start_copy(Pairs *shared, const Pairs *from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(shared)), "l"(from)
               : "memory");
}
DEVICE void finish_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

// Returns CUDA's error code.
template <class Job>
int launch(void (*kernel)(Job), int blocks, int threads, int words, void *stream, const Job &job) {
  // Always the most, since other threads launch the same kernel for other boards.
  int most_bytes;
  cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_bytes);
  kernel<<<blocks, threads, 4 * words, static_cast<cudaStream_t>(stream)>>>(job);
  return cudaGetLastError();
}
