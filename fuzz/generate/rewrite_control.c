// Rewrites of who runs a statement, and of how it is waited for.
#include "generate/rewrite.h"

#include "generate/fit.h"
#include "generate/flow.h"

static bool is_shared(const wf_cursor *at, int location) {
  return wf_users_of(at->sketch.program, location) & ~(1U << at->thread);
}

// Spinning only for earlier threads keeps two from waiting for each other.
static bool has_earlier_writer(const wf_cursor *at, int location) {
  WF_EACH_STATEMENT(write, at->sketch.program) {
    if (write_thread < wf_cursor_thread(at) && wf_writes_to(write, location))
      return true;
  }
  return false;
}

// A read is repeated until it sees a write. An update must change nothing
// until then, so it is a cmpxchg that expects that write, or an `or 0`.
static bool to_spin(wf_cursor at, int variant) {
  enum { WHILE_EQUAL, WHILE_LESS, WITH_FENCE };
  const wf_statement *read = wf_statement_at(&at);
  const wf_thread *thread = wf_cursor_thread(&at);
  if (!wf_accesses_memory(read) || read->result == WF_NO_REGISTER ||
      !has_earlier_writer(&at, read->location) ||
      wf_may_race(at.sketch.program, read->location))
    return false;
  uint32_t initial = at.sketch.program->locations.items[read->location].initial;
  bool fenced =
      at.index + 1 < thread->statements.count && read[1].operation == WF_FENCE;
  if ((read->operation == WF_ATOMICRMW &&
       (read->rmw != WF_RMW_OR || read->value.number)) ||
      (read->operation == WF_CMPXCHG && read->expected.number == initial) ||
      (variant == WITH_FENCE && !fenced))
    return false;
  wf_statement test = wf_new_statement(WF_DO);
  test.tested = read->result;
  test.comparison = variant == WHILE_LESS ? WF_IS_LESS : WF_IS_EQUAL;
  test.value.number = initial + (variant == WHILE_LESS);
  wf_put(&at, test);
  at.index += 1 + (variant == WITH_FENCE);
  wf_put_keyword(&at, WF_END);
  return true;
}

// Puts each run of statements that has no barrier under `if lane = N`.
static void leave_to_lane(wf_cursor cursor, int lane) {
  wf_statement test = wf_new_statement(WF_IF);
  test.tests_lane = true;
  test.value = wf_number(lane);
  const wf_thread *thread = wf_cursor_thread(&cursor);
  for (cursor.index = 0; cursor.index < thread->statements.count;) {
    int end = wf_half_end(&cursor);
    if (end == cursor.index) {
      cursor.index = 1 + (wf_opens_block(wf_statement_at(&cursor))
                              ? wf_matching_end(thread, end)
                              : end);
      continue;
    }
    wf_put(&cursor, test);
    cursor.index = end + 1;
    wf_put_keyword(&cursor, WF_END);
  }
}

static void index_by_lane(wf_program *program, int location) {
  const wf_program_value lane = {WF_VALUE_LANE, 0};
  if (program->locations.items[location].length)
    return;
  program->locations.items[location].length = 2;
  WF_EACH_STATEMENT(access, program) {
    wf_program_value index = access_thread->more_lanes ? lane : wf_number(1);
    if (wf_accesses_memory(access) && access->location == location)
      access->index = index;
    if (wf_takes(access->operation, WF_TAKES_DESTINATION) &&
        access->destination == location)
      access->destination_index = index;
  }
}

// One lane does the work; or both do, with a word each of what they write
// plainly; or of everything. Other threads then deal with lane 1.
static bool to_lanes(wf_cursor at, int variant) {
  enum { FIRST_ONLY, SECOND_ONLY, BOTH, BOTH_APART };
  wf_thread *thread = wf_cursor_thread(&at);
  if (thread->more_lanes)
    return false;
  thread->more_lanes = 1;
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *access = &thread->statements.items[i];
    if (!wf_accesses_memory(access) || wf_is_image_access(access->operation))
      continue;
    if (wf_does(access->operation, WF_DOES_COPY)) {
      index_by_lane(at.sketch.program, access->destination);
      index_by_lane(at.sketch.program, access->location);
    } else if (variant == BOTH_APART ||
               (variant == BOTH && access->operation == WF_STORE &&
                access->ordering == WF_PLAIN)) {
      index_by_lane(at.sketch.program, access->location);
    }
  }
  if (variant < BOTH)
    leave_to_lane(at, variant);
  return true;
}

// Whether one of these statements releases, or else acquires.
static bool orders(const wf_thread *thread, int from, int to,
                   bool (*way)(wf_ordering)) {
  for (int i = from; i < to; i++)
    if (way(thread->statements.items[i].ordering))
      return true;
  return false;
}

// The signal may come early if nothing is released, and the wait late if
// nothing is acquired.
static bool to_split_barrier(wf_cursor at, int variant) {
  enum { TOGETHER, EARLY_SIGNAL, LATE_WAIT, WORK_BETWEEN };
  if (wf_statement_at(&at)->operation != WF_BARRIER)
    return false;
  wf_thread *thread = wf_cursor_thread(&at);
  wf_cursor signal = at, wait = {at.sketch, at.thread, at.index + 1};
  signal.index = variant == EARLY_SIGNAL ? wf_half_start(&signal) : at.index;
  wait.index = variant == LATE_WAIT ? wf_half_end(&wait) : wait.index;
  if (orders(thread, signal.index, at.index, wf_releases) ||
      orders(thread, at.index, wait.index, wf_acquires))
    return false;
  if (variant == WORK_BETWEEN)
    wf_put_unrelated(&wait, &(wf_action){WF_LOAD, .space = WF_LOCAL});
  wf_put_keyword(&wait, WF_BARRIER_WAIT);
  wf_remove_statements(thread, at.index, 1);
  wf_put_keyword(&signal, WF_BARRIER_SIGNAL);
  return true;
}

// Every wave of the workgroup must change over.
static bool to_named_barrier(wf_cursor at, int variant) {
  if (wf_statement_at(&at)->operation != WF_BARRIER)
    return false;
  for (wf_cursor each = {at.sketch, 0, 0};
       each.thread < at.sketch.program->threads.count; each.thread++) {
    if (!wf_scope_holds(at.sketch.program, WF_WORKGROUP, at.thread,
                        each.thread))
      continue;
    for (each.index = 0; each.index < wf_cursor_thread(&each)->statements.count;
         each.index++) {
      to_split_barrier(each, 0);
      if (wf_takes(wf_statement_at(&each)->operation, WF_TAKES_BARRIER))
        wf_statement_at(&each)->count = 1 + variant;
    }
  }
  return true;
}

static bool is_within_cluster(const wf_program *program, uint32_t threads) {
  for (int i = 0; i < program->threads.count; i++)
    if (threads >> i & 1 &&
        !wf_scope_holds(program, WF_CLUSTER, __builtin_ctz(threads), i))
      return false;
  return true;
}

// Each agent is one cluster, or the cursor's workgroup has one to itself. Agent
// scope narrows to the cluster wherever that is enough.
static bool to_clusters(wf_cursor at, int variant) {
  wf_program *program = at.sketch.program;
  if (program->has_clusters || program->threads.count < 2)
    return false;
  for (int i = 0; i < program->threads.count; i++)
    program->threads.items[i].cluster =
        variant && wf_scope_holds(program, WF_WORKGROUP, at.thread, i);
  program->has_clusters = true;
  WF_EACH_STATEMENT(statement, program) {
    uint32_t threads = wf_accesses_memory(statement)
                           ? wf_users_of(program, statement->location)
                           : (1U << program->threads.count) - 1;
    if (statement->scope == WF_AGENT && is_within_cluster(program, threads))
      statement->scope = WF_CLUSTER;
  }
  return true;
}

// The waves of a workgroup meet at the cluster's barrier; or they become
// workgroups of one cluster, if they share no LDS.
static bool to_cluster_barrier(wf_cursor at, int variant) {
  wf_program *program = at.sketch.program;
  if (wf_statement_at(&at)->operation != WF_BARRIER || program->has_clusters)
    return false;
  for (int i = 0; variant && i < program->locations.count; i++)
    if (program->locations.items[i].space == WF_LOCAL &&
        __builtin_popcount(wf_users_of(program, i)) > 1)
      return false;
  const wf_thread own = *wf_cursor_thread(&at);
  WF_EACH_STATEMENT(statement, program) {
    if (statement_thread->agent != own.agent ||
        statement_thread->workgroup != own.workgroup)
      continue;
    if (statement->operation == WF_BARRIER)
      statement->operation = WF_BARRIER_CLUSTER;
    if (variant && statement->scope == WF_WORKGROUP)
      statement->scope = WF_CLUSTER;
  }
  program->has_clusters = true;
  for (int i = 0; i < program->threads.count; i++) {
    wf_thread *thread = &program->threads.items[i];
    thread->cluster = thread->workgroup;
    if (variant && thread->agent == own.agent &&
        thread->workgroup == own.workgroup)
      thread->workgroup = WF_MAX_THREADS + i;
  }
  return true;
}

// Whether a copy that is under way can be left so while this runs.
static bool ignores(const wf_cursor *at, const wf_statement *copy) {
  const wf_statement *next = wf_statement_at(at);
  return wf_accesses_memory(next) && next->ordering <= WF_MONOTONIC &&
         !wf_does(next->operation, WF_DOES_COPY) &&
         !is_shared(at, next->location) && !wf_touches(copy, next->location);
}

// A copy from the word that a load read, or to the word that a store wrote.
static wf_statement put_copy_for(wf_cursor *at, const wf_statement *access) {
  bool stores = access->operation == WF_STORE;
  wf_program *program = at->sketch.program;
  wf_action action = {
      WF_DMA_ASYNC,
      .outward = stores == (program->locations.items[access->location].space ==
                            WF_GLOBAL)};
  action.pointer =
      access->pointer == WF_POINTER_FLAT ? WF_POINTER_DIRECT : access->pointer;
  wf_statement *copy = wf_put_action(at, &action, access->location);
  *(stores ? &copy->destination_index : &copy->index) = access->index;
  if (stores && access->value.kind == WF_VALUE_NUMBER)
    program->locations.items[copy->location].initial = access->value.number;
  return *copy;
}

// A DMA, or a plain access, becomes an asynchronous copy. Its wait comes as
// late as it can, and may leave a younger copy in flight.
static bool to_async(wf_cursor at, int variant) {
  wf_statement old = *wf_statement_at(&at), copy = old;
  wf_thread *thread = wf_cursor_thread(&at);
  if (old.operation != WF_DMA &&
      (!wf_is_load_or_store(old.operation) || old.ordering != WF_PLAIN ||
       old.width || old.available || old.is_volatile ||
       old.index.kind != WF_VALUE_NUMBER))
    return false;
  wf_remove_statements(thread, at.index, 1);
  if (old.operation == WF_DMA) {
    copy.operation = WF_DMA_ASYNC;
    wf_put(&at, copy);
  } else {
    copy = put_copy_for(&at, &old);
  }
  wf_put_keyword(&at, WF_ASYNCMARK);
  if (variant) {
    wf_put_unrelated(&at, &(wf_action){WF_DMA_ASYNC, .space = WF_LOCAL});
    wf_put_keyword(&at, WF_ASYNCMARK);
  }
  while (old.operation != WF_LOAD && at.index < thread->statements.count &&
         ignores(&at, &copy))
    at.index++;
  wf_put_keyword(&at, WF_WAIT_ASYNCMARK)->count = variant;
  if (old.operation == WF_LOAD)
    wf_put_action(&at, &(wf_action){.operation = WF_LOAD}, copy.destination)
        ->result = old.result;
  return true;
}

static bool to_tensor(wf_cursor at, int variant) {
  if (wf_statement_at(&at)->tensor ||
      (wf_statement_at(&at)->operation != WF_DMA_ASYNC &&
       !to_async(at, variant)))
    return false;
  wf_statement_at(&at)->tensor = true;
  return true;
}

// The swarm chooses a form for a whole batch, so only the space needs this.
static bool to_call(wf_cursor at, int variant) {
  if (at.index || variant || at.sketch.program->form & WF_FORM_CALL)
    return false;
  at.sketch.program->form |= WF_FORM_CALL;
  return true;
}

const wf_rewrite wf_to_spin = {WF_FEATURE_SPIN, 3, to_spin};
const wf_rewrite wf_to_lanes = {WF_FEATURE_LANES, 4, to_lanes};
const wf_rewrite wf_to_split_barrier = {WF_FEATURE_SPLIT_BARRIER, 4,
                                        to_split_barrier};
const wf_rewrite wf_to_clusters = {WF_FEATURE_CLUSTERS, 2, to_clusters};
const wf_rewrite wf_to_cluster_barrier = {WF_FEATURE_CLUSTER_BARRIER, 2,
                                          to_cluster_barrier};
const wf_rewrite wf_to_async = {WF_FEATURE_ASYNC, 2, to_async};
const wf_rewrite wf_to_call = {WF_FEATURE_FORM, 1, to_call};
const wf_rewrite wf_to_tensor = {WF_FEATURE_TENSOR, 2, to_tensor};
const wf_rewrite wf_to_named_barrier = {WF_FEATURE_NAMED_BARRIER, 2,
                                        to_named_barrier};
