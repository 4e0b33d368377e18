// Sizeable kernels in the styles of GPU libraries, as input for the audit's
// tests and measurements. They need no device library:
//   clang-22 -O3 -S -emit-llvm -nogpulib --target=amdgcn-amd-amdhsa \
//     -cl-std=CL2.0 -mllvm -amdgpu-internalize-symbols -mcpu=gfx942 kernels.cl
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define LANE ((int)__builtin_amdgcn_workitem_id_x())
#define GROUP ((int)__builtin_amdgcn_workgroup_id_x())
#define UNROLL _Pragma("unroll")
#define KERNEL(size) kernel __attribute__((reqd_work_group_size(size, 1, 1)))

static void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// A tiled matrix product. The largest tile needs accumulation registers,
// spills, or gfx1250's banks of VGPRs.
#define PRODUCT(name, type, tile)                                              \
  KERNEL(64)                                                                   \
  void name(global const type *a, global const type *b, global type *c,        \
            int depth, int stride) {                                           \
    local type left[4][8 * tile], right[4][8 * tile];                          \
    type sum[tile][tile] = {0};                                                \
    for (int k = 0; k < depth; k += 4) {                                       \
      UNROLL for (int i = 0; i < tile / 2; i++) {                              \
        int at = i * 64 + LANE;                                                \
        left[at % 4][at / 4] = a[(GROUP + at / 4) * stride + k + at % 4];      \
        right[at % 4][at / 4] = b[(k + at % 4) * stride + at / 4];             \
      }                                                                        \
      synchronize();                                                           \
      UNROLL for (int s = 0; s < 4; s++)                                       \
      UNROLL for (int i = 0; i < tile; i++)                                    \
      UNROLL for (int j = 0; j < tile; j++)                                    \
        sum[i][j] += left[s][LANE / 8 + 8 * i] * right[s][LANE % 8 + 8 * j];   \
      synchronize();                                                           \
    }                                                                          \
    UNROLL for (int i = 0; i < tile; i++)                                      \
    UNROLL for (int j = 0; j < tile; j++)                                      \
      c[(LANE / 8 + 8 * i) * stride + LANE % 8 + 8 * j] += sum[i][j];          \
  }
PRODUCT(product_half, half, 6)
PRODUCT(product_float, float, 8)
PRODUCT(product_double, double, 14)

// A sparse matrix times a vector: dependent loads in divergent loops.
#define SPARSE(name, type)                                                     \
  KERNEL(256)                                                                  \
  void name(global const int *rows, global const int *columns,                 \
            global const type *values, global const type *x, global type *y) { \
    UNROLL for (int part = 0; part < 4; part++) {                              \
      int row = (GROUP * 4 + part) * 256 + LANE;                               \
      type sum = 0;                                                            \
      _Pragma("unroll 4") for (int i = rows[row]; i < rows[row + 1]; i++) {    \
        if (columns[i] >= 0)                                                   \
          sum += values[i] * x[columns[i]];                                    \
      }                                                                        \
      y[row] = sum;                                                            \
    }                                                                          \
  }
SPARSE(sparse_half, half)
SPARSE(sparse_float4, float4)
SPARSE(sparse_double, double)

KERNEL(256)
void stencil(global const half *in, global half2 *out, constant float *weights,
             int width) {
  int at = GROUP * 256 + LANE;
  float sum = 0;
  half2 pairs = 0;
  UNROLL for (int y = 0; y < 7; y++)
  UNROLL for (int x = 0; x < 7; x++) {
    half2 pair = {in[(at + x) * 3 + y * width], in[at * 5 + x + y * width]};
    pairs += pair;
    sum += weights[y * 7 + x] * pair.x;
  }
  out[at] = pairs + (half)sum;
}

KERNEL(256)
void histogram(global const uchar *bytes, global int *bins, global int *ticket,
               int count) {
  local int partial[256];
  partial[LANE] = 0;
  synchronize();
  _Pragma("unroll 8") for (int i = LANE; i < count; i += 256)
    __atomic_fetch_add(&partial[bytes[i]], 1, __ATOMIC_RELAXED);
  synchronize();
  int turn = __atomic_fetch_add(&ticket[LANE], 1, __ATOMIC_RELAXED);
  __atomic_fetch_add(&bins[turn * 256 + LANE], partial[LANE], __ATOMIC_RELAXED);
}

KERNEL(64)
void sort_by_shuffles(global int *keys) {
  int key = keys[GROUP * 64 + LANE];
  UNROLL for (int size = 2; size <= 32; size *= 2)
  UNROLL for (int step = size / 2; step; step /= 2) {
    int other = __builtin_amdgcn_ds_bpermute((LANE ^ step) * 4, key);
    bool keeps_less = !(LANE & size) == !(LANE & step);
    key = keeps_less == (key < other) ? key : other;
  }
  keys[GROUP * 64 + LANE] = key;
}

// Calls, flat pointers and a stack.
typedef struct node {
  float key, weight;
  int children[2];
} node;

__attribute__((noinline)) float weigh(const node *nodes, float key) {
  int stack[40], top = 1;
  float sum = 0;
  stack[0] = 0;
  while (top > 0 && top < 38) {
    node here = nodes[stack[--top]];
    sum += here.weight;
    if (here.children[0] && key - 1 < here.key)
      stack[top++] = here.children[0];
    if (here.children[1] && key + 1 > here.key)
      stack[top++] = here.children[1];
  }
  return sum;
}

__attribute__((noinline)) float weigh_by_first(const node *nodes) {
  return weigh(nodes + 1, nodes->key);
}

KERNEL(64)
void search(global const node *nodes, global float *keys, int cached) {
  local node near[64];
  near[LANE] = nodes[LANE];
  synchronize();
  const node *tree = cached ? (const node *)near : (const node *)nodes;
  keys[LANE] = weigh(tree, keys[LANE]) + weigh_by_first(tree);
}
