// Programs of one wave that need more than a pair of operations.
#include "generate/idiom.h"

#include "generate/flow.h"

static void put_fence(wf_cursor *cursor, wf_ordering ordering, wf_scope scope) {
  wf_put_fence(cursor, &(wf_action){.ordering = ordering, .scope = scope});
}

// A barrier stands between a release and an acquire.
static const struct {
  wf_ordering ordering;
  wf_scope scope;
  bool barrier;
} fences[] = {{WF_RELEASE, WF_WORKGROUP, false},
              {WF_RELEASE, WF_WORKGROUP, true},
              {WF_ACQ_REL, WF_WORKGROUP, false},
              {WF_ACQ_REL, WF_WAVEFRONT, false},
              {WF_SEQ_CST, WF_AGENT, false}};

// What meets a DMA at its tile or at its source.
static const wf_action rivals[] = {
    {WF_LOAD, .space = WF_LOCAL},
    {WF_STORE, .space = WF_LOCAL},
    {WF_LOAD, WF_LOCAL, .pointer = WF_POINTER_FLAT},
    {WF_STORE, WF_LOCAL, .pointer = WF_POINTER_FLAT},
    {WF_ATOMICRMW, WF_LOCAL, .ordering = WF_MONOTONIC, .scope = WF_WORKGROUP},
    {WF_DMA, .space = WF_LOCAL},
    {WF_STORE, .space = WF_GLOBAL},
};

// A DMA runs beside its wave, so a fence has work to do even in a workgroup of
// one wave.
static bool write_fenced_copy(wf_sketch sketch, int code) {
  int fence = wf_take_digit(&code, WF_COUNT(fences));
  const wf_action *rival = &rivals[wf_take_digit(&code, WF_COUNT(rivals))];
  bool copy_first = wf_take_digit(&code, 2);
  const wf_action copy = {WF_DMA, rival->space,
                          .pointer =
                              code ? WF_POINTER_BUFFER : WF_POINTER_DIRECT};
  wf_cursor cursor = wf_add_thread(sketch, 0, 0);
  int location = wf_add_location(
      sketch, rival->space == WF_LOCAL ? "tile" : "source", rival->space);
  wf_put_action(&cursor, copy_first ? &copy : rival, location);
  put_fence(&cursor, fences[fence].ordering, fences[fence].scope);
  if (fences[fence].barrier) {
    wf_put_keyword(&cursor, WF_BARRIER);
    put_fence(&cursor, WF_ACQUIRE, WF_WORKGROUP);
  }
  wf_put_action(&cursor, copy_first ? rival : &copy, location);
  return true;
}

#define RELAXED .ordering = WF_MONOTONIC, .scope = WF_AGENT
static const wf_action run_members[] = {
    {WF_ATOMICRMW, WF_GLOBAL, RELAXED},
    {WF_ATOMICRMW, WF_GLOBAL, RELAXED, .rmw = WF_RMW_ADD, .silent = true},
    {WF_CMPXCHG, WF_GLOBAL, WF_POINTER_FLAT, RELAXED},
    {WF_ATOMICRMW, WF_LOCAL, RELAXED},
    {WF_LOAD, WF_GLOBAL, RELAXED},
    {WF_STORE, WF_GLOBAL, RELAXED},
    {WF_LOAD, WF_GLOBAL, .pointer = WF_POINTER_UNIFORM},
};
enum { RUN_LENGTH = 3, MEMBERS = WF_COUNT(run_members) };

static const wf_generate_flow run_flows[] = {
    WF_FLOW_COUNT, WF_FLOW_BRANCH_BEFORE, WF_FLOW_LOOP_AROUND};

// Three accesses, of which the last and at least one other are updates. A rule
// that looks at the instruction before must not be misled by a join or a loop.
static bool write_update_run(wf_sketch sketch, int code) {
  wf_generate_flow flow = run_flows[wf_take_digit(&code, WF_COUNT(run_flows))];
  wf_cursor cursor = wf_add_thread(sketch, 0, 0);
  unsigned updates = 0;
  for (int i = 0; i < RUN_LENGTH; i++) {
    const wf_action *action = &run_members[wf_take_digit(&code, MEMBERS)];
    updates = updates << 1 | wf_is_update(action->operation);
    wf_put_unrelated(&cursor, action);
  }
  if (!(updates & 1) || updates == 1)
    return false;
  if (flow == WF_FLOW_COUNT)
    return true;
  cursor.index = RUN_LENGTH - 1;
  wf_arms arms = wf_add_flow(cursor, flow);
  if (flow == WF_FLOW_BRANCH_BEFORE) { // A path on which no update comes first.
    wf_put_unrelated(&arms.second, &(wf_action){WF_STORE, .space = WF_GLOBAL});
  }
  return true;
}

static const wf_rmw counting_updates[] = {WF_RMW_ADD, WF_RMW_SUB,  WF_RMW_OR,
                                          WF_RMW_XOR, WF_RMW_UMAX, WF_RMW_XCHG};

// Two lanes update one word, which the atomic optimizer makes one lane's work.
static bool write_wave_count(wf_sketch sketch, int code) {
  wf_action update = {WF_ATOMICRMW, .scope = WF_AGENT};
  update.rmw =
      counting_updates[wf_take_digit(&code, WF_COUNT(counting_updates))];
  update.space = wf_take_digit(&code, 2) ? WF_LOCAL : WF_GLOBAL;
  update.pointer = (wf_pointer)wf_take_digit(&code, WF_POINTER_COUNT);
  update.ordering = wf_take_digit(&code, 2) ? WF_ACQ_REL : WF_MONOTONIC;
  update.silent = wf_take_digit(&code, 2);
  wf_cursor cursor = wf_add_thread(sketch, 0, 0);
  wf_cursor_thread(&cursor)->more_lanes = 1;
  wf_program_value value =
      code ? wf_put_sum(&cursor, (wf_program_value){WF_VALUE_LANE, 0},
                        WF_RMW_ADD, wf_number(1))
           : wf_number(1);
  wf_put_action(&cursor, &update,
                wf_add_location(sketch, "count", update.space))
      ->value = value;
  return update.space == WF_GLOBAL || update.pointer <= WF_POINTER_FLAT;
}

const wf_idiom wf_fenced_copies = {WF_COUNT(fences) * WF_COUNT(rivals) * 2 * 2,
                                   write_fenced_copy, "fenced-dma"};
const wf_idiom wf_update_runs = {WF_COUNT(run_flows) * MEMBERS * MEMBERS *
                                     MEMBERS,
                                 write_update_run, "updates"};
const wf_idiom wf_wave_counts = {WF_COUNT(counting_updates) * 2 *
                                     WF_POINTER_COUNT * 2 * 2 * 2,
                                 write_wave_count, "lanes"};
