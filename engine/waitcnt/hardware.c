// Counters and hazards by family. "The manual" is LLVM 22's AMDGPUUsage.
#include "waitcnt/hardware.h"

#include <string.h>

// Results that come back by one of these overtake none that came the same way.
enum { BY_PLAIN = 1, BY_SAMPLER = 2, BY_RAY_UNIT = 4 };

// For `alias-data-hides-dma`: what a DMA into an unknown array holds.
enum { HIDDEN_DMA = WF_HELD_LAST };

static wf_counter native(wf_family family, wf_counter counter) {
  unsigned counters = wf_native_counters(family, counter);
  return counters ? (wf_counter)wf_take_bit(&counters) : WF_LOADCNT;
}

wf_waitcnt_counting wf_new_counting(const wf_lowering *lowering) {
  wf_family family = lowering->target.family;
  wf_waitcnt_counting counting = {.lowering = lowering,
                                  .believed = wf_engine_family_of(family),
                                  .load = native(family, WF_LOADCNT),
                                  .store = native(family, WF_STORECNT),
                                  .sample = native(family, WF_SAMPLECNT),
                                  .bvh = native(family, WF_BVHCNT),
                                  .lds = native(family, WF_DSCNT),
                                  .scalar = native(family, WF_KMCNT)};
  counting.vector_results =
      1U << counting.load | 1U << counting.sample | 1U << counting.bvh;
  for (int counter = 0; counter < WF_COUNTER_COUNT; counter++) {
    int limit = wf_counter_limit(family, (wf_counter)counter);
    counting.limit[counter] = (uint8_t)limit;
    counting.all |= limit ? 1U << counter : 0;
  }
  return counting;
}

bool wf_operand_holds(const wf_operand *operand, wf_held *held) {
  int64_t first = operand->number;
  if (operand->kind == WF_OPERAND_VGPR)
    first += WF_HELD_VGPRS;
  else if (operand->kind == WF_OPERAND_AGPR)
    first += WF_HELD_AGPRS;
  else if (operand->kind != WF_OPERAND_SGPR || first == WF_SGPR_NULL)
    return false;
  *held = (wf_held){(uint16_t)first, (uint16_t)(first + operand->width - 1)};
  return true;
}

static wf_held mark(int number) {
  return (wf_held){(uint16_t)number, (uint16_t)number};
}

// Where the array is among the board's, or where it would go.
static int dma_position(const wf_scoreboard *board, int array) {
  int position = 0;
  while (position < WF_DMA_POSITIONS && board->dma_arrays[position] &&
         board->dma_arrays[position] != array)
    position++;
  return position;
}

static wf_held array_of(const wf_waitcnt_counting *counting,
                        const wf_scoreboard *board, int array) {
  const wf_held any = {WF_HELD_ARRAYS, WF_HELD_LAST};
  if (!array)
    return any;
  if (!counting->lowering->design->switches[WF_JOIN_DMAS_BY_POSITION])
    return mark(WF_HELD_ARRAYS + array);
  int position = dma_position(board, array);
  if (position == WF_DMA_POSITIONS)
    return any;
  return mark(WF_HELD_ARRAYS +
              (board->dma_arrays[position] ? 1 + position : 0));
}

bool wf_uses_vector_memory(const wf_machine_instruction *instruction) {
  const wf_access *access = &instruction->access;
  return instruction->kind == WF_MACHINE_ACCESS &&
         access->unit != WF_UNIT_SMEM && access->unit != WF_UNIT_DS &&
         access->spaces != WF_LOCAL;
}

// Its place among a design's `counters`.
static int booked_dma(const wf_machine_instruction *dma) {
  return dma->access.unit == WF_UNIT_BUFFER ? WF_BOOKED_BUFFER_DMA
                                            : WF_BOOKED_GLOBAL_DMA;
}

// Before gfx10 a flat access leaves early from the counter of the space that it
// does not touch (the manual, "Memory Model GFX6-GFX9"). On gfx1250 copies to
// LDS and from it share asynccnt, and are in no order with each other.
static bool counts_in_order(const wf_waitcnt_counting *counting,
                            const wf_scoreboard *board, wf_counter counter) {
  if (counter == WF_ASYNCCNT)
    return !wf_is_held(board, mark(WF_HELD_BY_COPY_IN), counting->all) ||
           !wf_is_held(board, mark(WF_HELD_BY_COPY_OUT), counting->all);
  unsigned flat_counters = 1U << counting->load | 1U << counting->lds;
  return !(board->unordered >> counter & 1) &&
         (!counting->believed->flat_leaves_early ||
          !(flat_counters >> counter & 1) ||
          !wf_is_held(board, mark(WF_HELD_BY_FLAT), flat_counters));
}

// The weakest count that retires the entry.
static void need_entry(const wf_waitcnt_counting *counting,
                       const wf_scoreboard *board, const wf_in_flight *entry,
                       wf_wait *wait) {
  wf_counter counter = entry->counter;
  assert(counting->limit[counter]); // the family has it
  int count = entry->younger;
  if (count >= counting->limit[counter])
    count = counting->limit[counter] - 1;
  if (count && !counts_in_order(counting, board, counter))
    count = 0;
  wf_tighten_wait(wait, counter, count);
}

static void need_held(const wf_waitcnt_counting *counting,
                      const wf_scoreboard *board, wf_held held,
                      unsigned counters, wf_wait *wait) {
  for (int i = 0; i < board->entries.count; i++) {
    const wf_in_flight *entry = &board->entries.items[i];
    if (counters >> entry->counter & 1 && wf_overlap(entry->held, held))
      need_entry(counting, board, entry, wait);
  }
}

// 0 for an instruction that may overtake any other: a flat one may hit LDS.
static unsigned result_path(const wf_machine_instruction *instruction) {
  if (!wf_uses_vector_memory(instruction) ||
      instruction->access.unit == WF_UNIT_FLAT)
    return 0;
  wf_operation operation = instruction->access.operation;
  if (operation == WF_SAMPLE)
    return BY_SAMPLER;
  return operation == WF_BVH ? BY_RAY_UNIT : BY_PLAIN;
}

// From gfx12 results come back in any order (the manual, "Memory Model
// GFX125x"). gfx11.5 may turn a point sample into a plain load (LLVM #127991).
static bool writes_in_order(const wf_waitcnt_counting *counting,
                            const wf_scoreboard *board, wf_held held,
                            const wf_machine_instruction *instruction) {
  unsigned path = result_path(instruction);
  if (!path || counting->believed->results_in_any_order)
    return false;
  unsigned pending = 0;
  for (int i = 0; i < board->entries.count; i++)
    if (wf_overlap(board->entries.items[i].held, held))
      pending |= board->entries.items[i].paths;
  if (counting->believed->samples_become_loads && path == BY_SAMPLER &&
      !instruction->access.is_filtered)
    return !pending;
  return !(pending & ~path);
}

static void need_registers(const wf_waitcnt_counting *counting,
                           const wf_scoreboard *board,
                           const wf_machine_instruction *instruction,
                           wf_wait *wait) {
  // These guard registers that are being read, so only a write waits for them.
  const unsigned guards = 1U << WF_EXPCNT | 1U << WF_XCNT;
  wf_held held;
  for (int i = 0; i < instruction->read_count; i++)
    if (wf_operand_holds(&instruction->reads[i], &held))
      need_held(counting, board, held, ~guards, wait);
  for (int i = 0; i < instruction->write_count; i++) {
    if (!wf_operand_holds(&instruction->writes[i], &held))
      continue;
    unsigned counters = counting->all;
    if (writes_in_order(counting, board, held, instruction))
      counters &= ~counting->vector_results;
    need_held(counting, board, held, counters, wait);
  }
}

static wf_wait calling_wait(const wf_waitcnt_counting *counting) {
  const unsigned left_alone = 1U << WF_VSCNT | 1U << WF_STORECNT |
                              1U << WF_XCNT | 1U << WF_ASYNCCNT |
                              1U << WF_TENSORCNT;
  return (wf_wait){.counters = (uint16_t)(counting->all & ~left_alone)};
}

// The kinds of traffic that can count on it.
static unsigned traffic_on(const wf_waitcnt_counting *counting,
                           wf_counter counter) {
  const wf_counter own[] = {[WF_RULE_TRAFFIC_LOAD] = counting->load,
                            [WF_RULE_TRAFFIC_STORE] = counting->store,
                            [WF_RULE_TRAFFIC_SAMPLE] = counting->sample,
                            [WF_RULE_TRAFFIC_BVH] = counting->bvh,
                            [WF_RULE_TRAFFIC_LDS] = counting->lds,
                            [WF_RULE_TRAFFIC_SCALAR] = counting->scalar};
  const wf_lowering *lowering = counting->lowering;
  unsigned traffic = 0;
  for (int kind = 0; kind < WF_COUNT(own); kind++)
    traffic |= own[kind] == counter ? 1U << kind : 0;
  for (int booked = 0; booked < WF_BOOKED_COUNT; booked++)
    if (lowering->design->counters[booked] >> counter & 1 &&
        wf_family_has_booked(lowering->target.family, booked))
      traffic |= 1U << (booked < WF_CACHE_ACTION_COUNT
                            ? wf_cache_actions[booked].traffic
                            : WF_RULE_TRAFFIC_DMA);
  return traffic;
}

wf_wait wf_entry_wait(const wf_waitcnt_counting *counting, unsigned leaves) {
  wf_wait drained = calling_wait(counting);
  for (unsigned left = leaves ? drained.counters : 0; left;) {
    int counter = wf_take_bit(&left);
    unsigned traffic = traffic_on(counting, (wf_counter)counter);
    if (traffic && !(traffic & ~leaves))
      drained.counters &= (uint16_t)~(1U << counter);
  }
  return drained;
}

// A counter is not drained if rules leave all the traffic that is on it.
static void need_return(const wf_waitcnt_counting *counting,
                        const wf_scoreboard *board, unsigned leaves,
                        wf_wait *wait) {
  wf_wait drained = calling_wait(counting), left = {0}, others = {0};
  const unsigned all = (1U << WF_RULE_TRAFFIC_ALIASING_DMA) - 1;
  wf_need_traffic(counting, board, all & leaves, NULL, &left);
  wf_need_traffic(counting, board, all & ~leaves, NULL, &others);
  drained.counters &= (uint16_t)~(left.counters & ~others.counters);
  wf_relax_wait(board, &drained);
  wf_combine_waits(wait, &drained);
}

static bool reads_vcc(const wf_machine_instruction *instruction) {
  for (int i = 0; i < instruction->read_count; i++)
    if (instruction->reads[i].kind == WF_OPERAND_SGPR &&
        instruction->reads[i].number == WF_SGPR_VCC)
      return true;
  return false;
}

// Its place in wf_cache_actions, or -1.
static int cache_action_of(const wf_machine_instruction *instruction) {
  if (instruction->step)
    return instruction->step->action;
  int action = WF_CACHE_ACTION_COUNT - 1;
  while (action >= 0 && strcmp(instruction->code.opcode->name,
                               wf_cache_actions[action].name) != 0)
    action--;
  return action;
}

void wf_need_operands(const wf_waitcnt_counting *counting,
                      const wf_scoreboard *board,
                      const wf_machine_instruction *instruction,
                      wf_wait *wait) {
  if (instruction->kind == WF_MACHINE_RETURN) {
    need_return(counting, board, instruction->leaves, wait);
  } else if (instruction->kind == WF_MACHINE_CALL) {
    // The callee waits for its arguments. Here only the two addresses matter.
    wf_machine_instruction addresses = *instruction;
    addresses.read_count = addresses.read_count > 0;
    addresses.write_count = addresses.write_count > 0;
    need_registers(counting, board, &addresses, wait);
  } else if (instruction->kind == WF_MACHINE_CACHE) {
    int action = cache_action_of(instruction);
    if (action >= 0 && board->depth[counting->load] &&
        counting->lowering->design->awaiting_loads >> action & 1)
      wf_tighten_wait(wait, counting->load, 0);
  } else if (board->entries.count) {
    need_registers(counting, board, instruction, wait);
  }
  // On gfx6 and gfx7 a scalar load that completes can corrupt VCCZ.
  if (instruction->kind == WF_MACHINE_BRANCH &&
      counting->believed->scalar_loads_corrupt_vccz && reads_vcc(instruction))
    wf_need_traffic(counting, board, 1U << WF_RULE_TRAFFIC_SCALAR, NULL, wait);
}

// The copies that a wait for marks completes, or the newest batch of them.
static wf_held marked(const wf_machine_instruction *wait, bool only_last) {
  int staying = wait ? wait->marks : 0;
  int first =
      WF_HELD_MARKS + (staying < WF_OLDEST_MARK ? staying + 1 : WF_OLDEST_MARK);
  return only_last ? mark(first)
                   : (wf_held){(uint16_t)first, WF_HELD_MARKS + WF_OLDEST_MARK};
}

void wf_need_traffic(const wf_waitcnt_counting *counting,
                     const wf_scoreboard *board, unsigned traffic,
                     const wf_machine_instruction *instruction, wf_wait *wait) {
  while (traffic) {
    int kind = wf_take_bit(&traffic);
    wf_held held = mark(WF_HELD_BY_TRAFFIC + kind);
    if (kind == WF_RULE_TRAFFIC_MARKED || kind == WF_RULE_TRAFFIC_LAST_MARKED)
      held = marked(instruction, kind == WF_RULE_TRAFFIC_LAST_MARKED);
    if (kind == WF_RULE_TRAFFIC_ALIASING_DMA) {
      if (instruction && (instruction->access.only_moves_lanes ||
                          (instruction->access.array &&
                           instruction->access.apart_from_first_store &&
                           counting->lowering->design
                               ->switches[WF_FIRST_STORE_STANDS_FOR_ARRAY])))
        continue;
      if (instruction &&
          (instruction->access.array || instruction->access.has_alias_data) &&
          instruction->access.past_first_lane &&
          counting->lowering->design->switches[WF_DMA_COVERS_ONE_LANE])
        continue;
      held = array_of(counting, board,
                      instruction ? instruction->access.array : 0);
      if (instruction && instruction->access.has_alias_data &&
          held.last == HIDDEN_DMA)
        held.last--;
      if (instruction && instruction->access.has_alias_data &&
          !instruction->access.array &&
          counting->lowering->design->switches[WF_JOIN_DMAS_BY_POSITION] &&
          dma_position(board, 0) < WF_DMA_POSITIONS)
        held.last = (uint16_t)(WF_HELD_ARRAYS + dma_position(board, 0));
    }
    need_held(counting, board, held, counting->all, wait);
  }
}

// xcnt counts address translations, of vector accesses in order and of scalar
// ones in none. An access that is complete has been translated (the manual,
// "Memory Model GFX125x"), but loadcnt says nothing of stores.
static bool scalar_wait_translates(const wf_scoreboard *board,
                                   const wf_wait *wait) {
  return board->unordered >> WF_XCNT & 1 && wait->counters >> WF_KMCNT & 1 &&
         !wait->count[WF_KMCNT];
}

static bool load_wait_translates(const wf_scoreboard *board,
                                 const wf_wait *wait) {
  return board->ordered >> WF_XCNT & 1 && wait->counters >> WF_LOADCNT & 1 &&
         !board->depth[WF_STORECNT];
}

static void drop_translations(wf_wait *wait) {
  wait->counters &= (uint16_t)~(1U << WF_XCNT);
  wait->count[WF_XCNT] = 0;
}

void wf_settle_translations(const wf_waitcnt_counting *counting,
                            wf_scoreboard *board,
                            const wf_machine_instruction *instruction,
                            wf_wait *needed, wf_wait *soft) {
  // A vector access is translated after those before it (LLVM #164357), so it
  // need not wait to overwrite their sources.
  if (needed->counters >> WF_XCNT & 1 && wf_uses_vector_memory(instruction)) {
    if (instruction->assumes & WF_ASSUMES_SOURCES_RETIRED)
      wf_retire(board, WF_XCNT, needed->count[WF_XCNT]);
    drop_translations(needed);
  }
  wf_wait asked = *needed;
  wf_combine_waits(&asked, soft);
  wf_relax_wait(board, soft);
  wf_combine_waits(needed, soft);
  // A count that already holds implies as much as one that is waited for.
  bool only_scalar =
      !(board->ordered >> WF_XCNT & 1) ||
      counting->lowering->design->switches[WF_SCALAR_WAIT_RETIRES_XCNT];
  if (counting->limit[WF_XCNT] &&
      ((scalar_wait_translates(board, &asked) && only_scalar) ||
       (load_wait_translates(board, &asked) &&
        asked.count[WF_XCNT] >= asked.count[WF_LOADCNT])))
    drop_translations(needed);
}

void wf_credit_full_count(const wf_waitcnt_counting *counting,
                          wf_scoreboard *board, unsigned requested) {
  if (counting->load != WF_VMCNT || !(requested & ~(1U << WF_VSCNT)) ||
      !counting->lowering->design->switches[WF_FULL_COUNT_RETIRES])
    return;
  wf_retire(board, WF_VMCNT, counting->limit[WF_VMCNT]);
  if (!(board->unordered >> WF_LGKMCNT & 1))
    wf_retire(board, WF_LGKMCNT, counting->limit[WF_LGKMCNT]);
}

bool wf_credits_stores_first(const wf_wait *wait, unsigned earlier,
                             unsigned requested) {
  const unsigned loads = 1U << WF_LOADCNT;
  return wait->counters >> WF_STORECNT & 1 && !(earlier & loads) &&
         (!(requested & loads) || wait->counters >> WF_DSCNT & 1);
}

void wf_pass_wait(const wf_waitcnt_counting *counting, wf_scoreboard *board,
                  const wf_wait *wait) {
  const uint16_t xcnt = 1U << WF_XCNT;
  if (counting->limit[WF_XCNT] && load_wait_translates(board, wait)) {
    if (!(board->unordered & xcnt))
      wf_retire(board, WF_XCNT, wait->count[WF_LOADCNT]);
    else if (!wait->count[WF_LOADCNT])
      board->ordered &= (uint16_t)~xcnt;
  }
  if (scalar_wait_translates(board, wait)) {
    if (board->ordered & xcnt)
      board->unordered &= (uint16_t)~xcnt;
    else
      wf_retire(board, WF_XCNT, 0);
  }
  for (unsigned left = wait->counters; left;) {
    wf_counter counter = (wf_counter)wf_take_bit(&left);
    bool trusts_flat =
        counting->lowering->design->switches[WF_COUNT_RETIRES_FLAT] &&
        (counter == WF_VMCNT || counter == WF_LGKMCNT) &&
        !(board->unordered >> counter & 1);
    if (!wait->count[counter] || trusts_flat ||
        counts_in_order(counting, board, counter))
      wf_retire(board, counter, wait->count[counter]);
  }
}

typedef struct issuer {
  const wf_waitcnt_counting *counting;
  wf_arena *arena;
  wf_scoreboard *board;
  const wf_machine_instruction *instruction;
} issuer;

static void hold_operands(const issuer *is, wf_counter counter,
                          const wf_operand *operands, int count,
                          unsigned path) {
  wf_held held;
  for (int i = 0; i < count; i++)
    if (wf_operand_holds(&operands[i], &held))
      wf_hold(is->arena, is->board, counter, held, path);
}

static void count_traffic(const issuer *is, wf_counter counter,
                          wf_rule_traffic traffic, bool ordered) {
  const wf_machine_instruction *instruction = is->instruction;
  wf_count_operation(is->board, counter, ordered);
  wf_hold(is->arena, is->board, counter,
          mark(WF_HELD_BY_TRAFFIC + (int)traffic), 0);
  unsigned path = result_path(instruction);
  if (instruction->assumes & WF_ASSUMES_RESULT_IN_ORDER)
    path = 0;
  else if (instruction->access.unit == WF_UNIT_FLAT &&
           traffic == WF_RULE_TRAFFIC_LOAD)
    path = BY_PLAIN;
  hold_operands(is, counter, instruction->writes, instruction->write_count,
                path);
}

static void count_translation(const issuer *is, bool is_vector) {
  wf_scoreboard *board = is->board;
  if (!is->counting->limit[WF_XCNT])
    return;
  // The hardware finishes one group before it starts the other (LLVM #160812).
  // After a join, its own group may be pending too.
  uint16_t *other = is_vector ? &board->unordered : &board->ordered;
  bool both = (board->unordered & board->ordered) >> WF_XCNT & 1;
  if (both &&
      !is->counting->lowering->design->switches[WF_SCALAR_WAIT_RETIRES_XCNT])
    *other &= (uint16_t)~(1U << WF_XCNT);
  else if (*other >> WF_XCNT & 1)
    wf_retire(board, WF_XCNT, 0);
  wf_count_operation(board, WF_XCNT, is_vector);
  hold_operands(is, WF_XCNT, is->instruction->reads,
                is->instruction->read_count, 0);
  if (is_vector) // a replay reads EXEC again, too
    wf_hold(is->arena, board, WF_XCNT, mark(WF_SGPR_EXEC), 0);
}

static void issue_dma(const issuer *is) {
  int array = is->instruction->access.array;
  assert(0 <= array && array <= WF_HELD_LAST - WF_HELD_ARRAYS);
  int position = dma_position(is->board, array);
  if (position < WF_DMA_POSITIONS)
    is->board->dma_arrays[position] = (uint16_t)array;
  const wf_design *design = is->counting->lowering->design;
  unsigned counters = design->counters[booked_dma(is->instruction)];
  for (unsigned left = counters; left;) {
    wf_counter counter = (wf_counter)wf_take_bit(&left);
    // Booked on two counters, it is awaited on the vector one.
    if (counter == is->counting->lds && counters != 1U << counter) {
      wf_count_operation(is->board, counter, true);
      continue;
    }
    count_traffic(is, counter, WF_RULE_TRAFFIC_DMA, true);
    wf_hold(is->arena, is->board, counter,
            !array && design->switches[WF_ALIAS_DATA_HIDES_DMA]
                ? mark(HIDDEN_DMA)
                : array_of(is->counting, is->board, array),
            0);
  }
}

// Those to LDS and from it complete in one order.
static void issue_tensor_copy(const issuer *is) {
  count_traffic(is, WF_TENSORCNT, WF_RULE_TRAFFIC_ASYNC_DMA, true);
  wf_hold(is->arena, is->board, WF_TENSORCNT, mark(WF_HELD_MARKS), 0);
}

// As in llc, it does not count on xcnt.
static void issue_async_copy(const issuer *is) {
  wf_counter counter =
      is->counting->limit[WF_ASYNCCNT] ? WF_ASYNCCNT : is->counting->load;
  bool leaves_lds = is->instruction->access.leaves_lds;
  count_traffic(is, counter, WF_RULE_TRAFFIC_ASYNC_DMA, true);
  wf_hold(is->arena, is->board, counter, mark(WF_HELD_MARKS), 0);
  wf_hold(is->arena, is->board, counter,
          mark(leaves_lds ? WF_HELD_BY_COPY_OUT : WF_HELD_BY_COPY_IN), 0);
}

static wf_counter issue_vector(const issuer *is) {
  const wf_waitcnt_counting *counting = is->counting;
  const wf_machine_instruction *instruction = is->instruction;
  wf_operation operation = instruction->access.operation;
  wf_counter counter = counting->load;
  wf_rule_traffic traffic = WF_RULE_TRAFFIC_LOAD;
  if (operation == WF_SAMPLE) {
    counter = counting->sample;
    traffic = WF_RULE_TRAFFIC_SAMPLE;
  } else if (operation == WF_BVH) {
    counter = counting->bvh;
    traffic = WF_RULE_TRAFFIC_BVH;
  } else if (operation != WF_LOAD && !instruction->write_count) {
    counter = counting->store;
    traffic = WF_RULE_TRAFFIC_STORE;
  }
  count_traffic(is, counter, traffic, true);
  count_translation(is, true);
  // gfx6 reads a store's data after issue, under expcnt.
  if (counting->believed->stores_read_data_late && instruction->data) {
    wf_count_operation(is->board, WF_EXPCNT, true);
    hold_operands(is, WF_EXPCNT, instruction->data, 1, 0);
    // Issue stalls at a full counter, so what is older has been read.
    wf_retire(is->board, WF_EXPCNT, counting->limit[WF_EXPCNT]);
  }
  return counter;
}

static void issue_access(const issuer *is) {
  const wf_waitcnt_counting *counting = is->counting;
  const wf_access *access = &is->instruction->access;
  if (access->unit == WF_UNIT_SMEM) {
    count_traffic(is, counting->scalar, WF_RULE_TRAFFIC_SCALAR, false);
    count_translation(is, false);
  } else if (access->is_tensor) {
    issue_tensor_copy(is);
  } else if (access->is_async) {
    issue_async_copy(is);
  } else if (wf_does(access->operation, WF_DOES_COPY)) {
    issue_dma(is);
  } else if (!wf_uses_vector_memory(is->instruction)) {
    count_traffic(is, counting->lds, WF_RULE_TRAFFIC_LDS, true);
  } else {
    wf_counter counter = issue_vector(is);
    if (access->unit != WF_UNIT_FLAT || !(access->spaces & WF_LOCAL) ||
        counting->lowering->target.tgsplit)
      return;
    count_traffic(is, counting->lds, WF_RULE_TRAFFIC_LDS, true);
    wf_hold(is->arena, is->board, counter, mark(WF_HELD_BY_FLAT), 0);
    wf_hold(is->arena, is->board, counting->lds, mark(WF_HELD_BY_FLAT), 0);
  }
}

static void issue_cache_action(const issuer *is) {
  int action = cache_action_of(is->instruction);
  const unsigned *counters = is->counting->lowering->design->counters;
  bool is_scalar = is->instruction->code.opcode->unit == WF_UNIT_SMEM;
  for (unsigned left = action < 0 ? 0 : counters[action]; left;)
    count_traffic(is, (wf_counter)wf_take_bit(&left),
                  wf_cache_actions[action].traffic, !is_scalar);
  if (is_scalar)
    count_translation(is, false);
}

void wf_cross_call(const wf_waitcnt_counting *counting, wf_arena *arena,
                   wf_scoreboard *board) {
  wf_wait drained = calling_wait(counting);
  drained.counters |= 1U << WF_XCNT;
  wf_pass_wait(counting, board, &drained);
  if (counting->store == counting->load)
    return;
  wf_count_operation(board, counting->store, true);
  wf_hold(arena, board, counting->store,
          mark(WF_HELD_BY_TRAFFIC + WF_RULE_TRAFFIC_STORE), 0);
  board->depth[counting->store] = counting->limit[counting->store];
}

void wf_issue(const wf_waitcnt_counting *counting, wf_arena *arena,
              wf_scoreboard *board, const wf_machine_instruction *instruction) {
  issuer is = {counting, arena, board, instruction};
  if (instruction->kind == WF_MACHINE_ACCESS)
    issue_access(&is);
  else if (instruction->kind == WF_MACHINE_CACHE)
    issue_cache_action(&is);
  else if (instruction->kind == WF_MACHINE_MESSAGE)
    count_traffic(&is, counting->scalar, WF_RULE_TRAFFIC_SCALAR, false);
  else if (instruction->kind == WF_MACHINE_CALL)
    wf_cross_call(counting, arena, board);
}
