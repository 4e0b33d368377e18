// Turns the address of each lane, or a tensor's descriptor, into runs of bytes.
#include "waits/lds.h"

#include "opcodes/classes.h"
#include "waits/arithmetic.h"
#include "waits/ranges.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { RUN_LIMIT = 1024 };
static const int64_t address_space = INT64_C(1) << 32;

// What is reached from the lowest address. Patterns are compared as bytes.
typedef struct pattern {
  uint64_t active;
  int64_t size;   // from each lane's address
  int64_t stride; // from that to each of `count` more
  int32_t count;
  int32_t lanes; // a table of wf_numbers, or 0
} pattern;

typedef struct footprint {
  wf_number address;
  pattern from_it;
  bool dense, polled;
} footprint;

static const footprint anywhere = {
    .address = {.high = UINT32_MAX, .varying = UINT32_MAX},
    .from_it = {.size = 1}};

static int compare_runs(const void *a, const void *b) {
  int64_t x = ((const wf_byte_run *)a)->first,
          y = ((const wf_byte_run *)b)->first;
  return (x > y) - (x < y);
}

static const wf_byte_runs *runs_of(wf_lds_reaches *reaches, pattern key) {
  const wf_numbers *numbers = &reaches->numbers;
  wf_byte_runs *runs = WF_MAP_GET(numbers->arena, &reaches->patterns, &key,
                                  sizeof key, wf_byte_runs);
  if (runs->count)
    return runs;
  wf_byte_run all[RUN_LIMIT + 1];
  int count = 0;
  for (uint64_t rest = key.active; rest; rest &= rest - 1)
    for (int i = 0; i <= key.count; i++) {
      int64_t first = wf_lane_offset(numbers, (wf_number){.lanes = key.lanes},
                                     __builtin_ctzll(rest)) +
                      i * key.stride;
      assert(count < WF_COUNT(all));
      all[count++] = (wf_byte_run){first, first + key.size};
    }
  qsort(all, (size_t)count, sizeof *all, compare_runs);
  for (int i = 0; i < count; i++)
    if (runs->count && all[i].first <= runs->items[runs->count - 1].end)
      runs->items[runs->count - 1].end = all[i].end;
    else
      *WF_PUSH(numbers->arena, runs) = all[i];
  return runs;
}

static wf_number plus(wf_numbers *numbers, wf_number number, int64_t amount) {
  wf_number sum = number;
  sum.low += (uint32_t)amount;
  sum.high += (uint32_t)amount;
  sum.varying = sum.low == sum.high ? 0 : UINT32_MAX;
  return sum.low <= sum.high
             ? sum
             : wf_compute_number(numbers, WF_ALU_ADD, false, number,
                                 wf_constant_number((uint32_t)amount));
}

// AMDGPUUsage, llvm.amdgcn.load.to.lds: lane N's address is M0 + offset + 4 N,
// or 16 N for the wide sizes.
static footprint footprint_of_m0(const wf_values *values,
                                 const wf_instruction *instruction) {
  int bytes = instruction->opcode->bytes;
  uint32_t offsets[WF_WAVE_LANES];
  for (uint32_t lane = 0; lane < WF_WAVE_LANES; lane++)
    offsets[lane] = lane * (bytes > 4 ? 16 : 4) + (uint32_t)instruction->offset;
  return (footprint){
      wf_compute_number(values->numbers, WF_ALU_ADD, false,
                        wf_slot_value(values, WF_SGPR_M0),
                        wf_number_of_lanes(values->numbers, 0, offsets)),
      {.size = bytes > 4 ? bytes : 4},
      .dense = bytes >= 4};
}

static footprint footprint_of_vgpr(const wf_values *values, int at,
                                   const wf_instruction *instruction) {
  wf_number address = wf_operand_value(values, at, instruction,
                                       wf_lds_address_operand(instruction), 0);
  // A transposing load's name has the size of its elements too.
  int bytes = strstr(instruction->opcode->stem, "_tr")
                  ? 4 * instruction->operands->width
                  : instruction->opcode->bytes;
  if (!bytes)
    return anywhere;
  if (!wf_has_trait(instruction, WF_CLASS_TWO_ADDRESSES))
    return (footprint){plus(values->numbers, address, instruction->offset),
                       {.size = bytes},
                       .dense = true};
  int64_t unit =
      wf_has_trait(instruction, WF_CLASS_STRIDE_64) ? 64 * bytes : bytes;
  int first = instruction->offset < instruction->offset1 ? instruction->offset
                                                         : instruction->offset1;
  return (footprint){
      plus(values->numbers, address, first * unit),
      {.size = bytes,
       .stride =
           llabs((int64_t)instruction->offset1 - instruction->offset) * unit,
       .count = 1},
      .dense = true};
}

// The bounds of `width` bits of a descriptor, from bit `first` of a group. The
// format shares a word with the mask of a cluster's workgroups, so where a
// constant has been ORed in, that is taken for the whole format.
static wf_number field_of(const wf_values *values, int at, int group,
                          unsigned first, unsigned width) {
  const wf_instruction *instruction =
      &values->slice->function->instructions.items[at];
  wf_number word =
      wf_bounds_of(values->numbers, wf_operand_value(values, at, instruction,
                                                     group, (int)first / 32));
  uint32_t ones = word.low & ~word.varying;
  if (group == 1 && first < 32 && ones >> 16)
    word = wf_constant_number(ones);
  return wf_compute_range(WF_ALU_AND, false,
                          wf_compute_range(WF_ALU_SHIFT_RIGHT, false, word,
                                           wf_constant_number(first % 32)),
                          wf_constant_number((uint32_t)wf_low_bits(width)));
}

// A tile is packed into LDS, with padding at each interval. The fields are as
// MLIR's AMDGPU dialect sets them. One of more than two dimensions, or one that
// is repeated, is only known to start at its address.
static footprint footprint_of_tensor(const wf_values *values, int at,
                                     const wf_instruction *instruction) {
  wf_number element = field_of(values, at, 1, 16, 2),
            padded = field_of(values, at, 1, 20, 1);
  wf_number interval = field_of(values, at, 1, 22, 3),
            amount = field_of(values, at, 1, 25, 7);
  wf_number columns = field_of(values, at, 1, 112, 16),
            rows = field_of(values, at, 1, 128, 16);
  footprint found = {wf_operand_value(values, at, instruction, 0, 1),
                     {.size = address_space},
                     .polled = field_of(values, at, 1, 18, 1).high};
  if (instruction->operand_count > 2 &&
      (field_of(values, at, 1, 144, 16).high > 1 ||
       field_of(values, at, 1, 19, 1).high))
    return found;
  int64_t bytes = (int64_t)columns.high * (rows.high ? rows.high : 1)
                  << element.high;
  int64_t length = padded.high ? 8 << interval.low : bytes,
          gap = 4 * ((int64_t)amount.high + 1);
  int64_t gaps = bytes ? (bytes - 1) / length : 0;
  bool exact =
      !(element.varying | columns.varying | rows.varying | padded.varying) &&
      !(padded.high && (interval.varying | amount.varying));
  found.dense = exact && gaps < RUN_LIMIT && bytes && bytes % length == 0 &&
                field_of(values, at, 0, 0, 2).low;
  found.from_it = found.dense ? (pattern){.size = length,
                                          .stride = length + gap,
                                          .count = (int32_t)gaps}
                              : (pattern){.size = bytes + gaps * gap + !bytes};
  return found;
}

static footprint footprint_of(const wf_values *values, int at) {
  const wf_instruction *instruction =
      &values->slice->function->instructions.items[at];
  wf_traffic traffic = wf_traffic_of(instruction);
  if (traffic == WF_TRAFFIC_DMA_LOAD || traffic == WF_TRAFFIC_DMA_STORE)
    return footprint_of_m0(values, instruction);
  if (traffic == WF_TRAFFIC_TENSOR)
    return footprint_of_tensor(values, at, instruction);
  return wf_lds_address_operand(instruction) < 0
             ? anywhere
             : footprint_of_vgpr(values, at, instruction);
}

static wf_lds_reach reach_of(wf_lds_reaches *reaches, int at, footprint found,
                             bool whole) {
  wf_number address = found.address,
            bounds = wf_bounds_of(&reaches->numbers, address);
  int64_t extent =
      found.from_it.size + found.from_it.count * found.from_it.stride;
  wf_lds_reach reach = {
      at, address.base,
      address.base ? (int64_t)(int32_t)address.low : (int64_t)address.low,
      .hull = {bounds.low, bounds.high + extent}, .polled = found.polled};
  reach.dense = found.dense && wf_has_known_lanes(address);
  reach.whole = reach.dense && whole;
  found.from_it.lanes = address.lanes;
  if (!address.lanes)
    found.from_it.active = found.from_it.active != 0;
  if (!wf_has_known_lanes(address))
    found.from_it.size += address.high - address.low;
  reach.runs = runs_of(reaches, found.from_it);
  return reach;
}

wf_lds_reaches wf_new_lds_reaches(wf_arena *arena, int lane_count) {
  wf_lds_reaches reaches = {.numbers = wf_new_numbers(arena, lane_count)};
  footprint everywhere = anywhere;
  everywhere.from_it.active = 1;
  wf_lds_reach first = reach_of(&reaches, -1, everywhere, false);
  *WF_PUSH(arena, &reaches.all) = first;
  return reaches;
}

int32_t wf_find_lds_reach(wf_lds_reaches *reaches, const wf_values *values,
                          int at) {
  wf_numbers *numbers = &reaches->numbers;
  footprint found = footprint_of(values, at);
  bool has_lanes =
      wf_traffic_of(&values->slice->function->instructions.items[at]) !=
      WF_TRAFFIC_TENSOR;
  bool whole = wf_known_exec(values, &found.from_it.active) || !has_lanes;
  if (!whole || !has_lanes)
    found.from_it.active = wf_low_bits((unsigned)numbers->lane_count);
  // A name from a loop stands for another number on another trip.
  if (wf_leaves_of(numbers, (wf_number){.base = found.address.base}, true) ||
      (!has_lanes && found.address.lanes))
    found.address = wf_bounds_of(numbers, found.address);
  struct {
    pattern from_it;
    wf_number address;
    int32_t at, flags;
  } key = {found.from_it, found.address, at,
           found.dense | found.polled << 1 | whole << 2};
  int32_t *index =
      WF_MAP_GET(numbers->arena, &reaches->indices, &key, sizeof key, int32_t);
  if (!*index) {
    wf_lds_reach reach = reach_of(reaches, at, found, whole);
    *index = reaches->all.count;
    *WF_PUSH(numbers->arena, &reaches->all) = reach;
  }
  return *index;
}

static int64_t size_of(const wf_lds_reach *reach) {
  int64_t size = 0;
  for (int i = 0; i < reach->runs->count; i++)
    size += reach->runs->items[i].end - reach->runs->items[i].first;
  return size;
}

static int64_t shared_bytes(const wf_lds_reach *a, const wf_lds_reach *b) {
  int64_t shift = b->start - a->start, shared = 0;
  for (int i = 0, j = 0; i < a->runs->count && j < b->runs->count;) {
    wf_byte_run x = a->runs->items[i];
    wf_byte_run y = {b->runs->items[j].first + shift,
                     b->runs->items[j].end + shift};
    int64_t both = (x.end < y.end ? x.end : y.end) -
                   (x.first > y.first ? x.first : y.first);
    shared += both > 0 ? both : 0;
    *(x.end < y.end ? &i : &j) += 1;
  }
  return shared;
}

wf_overlap wf_lds_overlap(const wf_lds_reaches *reaches, int32_t first,
                          int32_t second, bool in_one_wave) {
  const wf_lds_reach *a = &reaches->all.items[first],
                     *b = &reaches->all.items[second];
  if (a->hull.end <= b->hull.first || b->hull.end <= a->hull.first ||
      !a->runs->count || !b->runs->count)
    return WF_OVERLAP_NEVER;
  if (a->base != b->base ||
      (!in_one_wave && reaches->numbers.terms.items[a->base].of_one_wave))
    return WF_OVERLAP_POSSIBLE;
  int64_t shared = shared_bytes(a, b);
  if (!shared)
    return WF_OVERLAP_NEVER;
  bool certain = (a->whole && b->whole) || (a->dense && shared == size_of(b)) ||
                 (b->dense && shared == size_of(a));
  return certain && !a->polled ? WF_OVERLAP_CERTAIN : WF_OVERLAP_POSSIBLE;
}
