// Selects branches, loops and barriers. Lanes may disagree about any test of a
// register, so a wave runs each side under its own mask.
#include "select/selector.h"

static int last_block(const wf_selector *s) {
  return s->function->blocks.count - 1;
}

static void add_edge(wf_selector *s, int from, int to) {
  assert(0 <= from && from <= last_block(s) && 0 <= to && to <= last_block(s));
  *WF_PUSH(s->arena, &s->function->blocks.items[from].successors) = to;
}

void wf_start_block(wf_selector *s, bool falls_through) {
  *WF_PUSH(s->arena, &s->function->blocks) = (wf_machine_block){0};
  if (falls_through)
    add_edge(s, last_block(s) - 1, last_block(s));
}

static wf_operand label_operand(int label) {
  return (wf_operand){.kind = WF_OPERAND_LABEL, .number = label};
}

static void branch_forward(wf_selector *s, wf_unclosed_block *open,
                           wf_op branch) {
  open->label = s->flow.labels++;
  open->block = last_block(s);
  WF_EMIT(s, WF_MACHINE_BRANCH, branch, 0, label_operand(open->label));
  wf_start_block(s, branch != WF_OP_BRANCH);
}

// Makes the last block, which is empty, the target of the forward branch.
static void land(wf_selector *s, const wf_unclosed_block *open) {
  add_edge(s, open->block, last_block(s));
  WF_EMIT(s, WF_MACHINE_META, WF_OP_LABEL, 0, label_operand(open->label));
}

// Where the forward branch meets the path that it skipped. A rule at a join
// needs a block on each path, so then the branch gets one of its own.
static void join(wf_selector *s, wf_unclosed_block *open) {
  if (wf_has_rules_at(s->lowering, WF_AT_JOIN) &&
      s->function->blocks.items[open->block].successors.count) {
    const wf_unclosed_block skipped = *open;
    branch_forward(s, open, WF_OP_BRANCH);
    land(s, &skipped);
  }
  wf_start_block(s, true);
  land(s, open);
}

// Sets VCC to the lanes in which the test holds. The register comes second, so
// each comparison is the other way round.
static wf_operand select_test(wf_selector *s, const wf_statement *statement) {
  static const wf_op comparisons[][2] = {
      [WF_IS_EQUAL] = {WF_OP_V_EQUAL, WF_OP_V_UNEQUAL},
      [WF_IS_LESS] = {WF_OP_V_GREATER, WF_OP_V_NOT_GREATER},
      [WF_IS_GREATER] = {WF_OP_V_LESS, WF_OP_V_NOT_LESS}};
  wf_operand vcc = wf_mask(s, WF_SGPR_VCC);
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU,
          comparisons[statement->comparison][statement->negated], 1, vcc,
          wf_value_operand(s, statement->value),
          wf_value_operand(s, wf_tested_value(statement)));
  return vcc;
}

static void open_if(wf_selector *s, wf_unclosed_block *open) {
  wf_operand vcc = select_test(s, open->statement);
  const wf_operand written[] = {wf_mask(s, open->sgpr),
                                wf_mask(s, WF_SGPR_EXEC)};
  wf_machine_instruction *save = WF_EMIT(
      s, WF_MACHINE_SCALAR_ALU, WF_OP_MASK_SAVE_EXEC, 1, written[0], vcc);
  save->writes = WF_COPY(s->arena, written, WF_COUNT(written));
  save->write_count = WF_COUNT(written);
  branch_forward(s, open, WF_OP_BRANCH_NO_LANES);
}

static void start_loop(wf_selector *s, wf_unclosed_block *open) {
  wf_start_block(s, true);
  open->label = s->flow.labels++;
  open->block = last_block(s);
  WF_EMIT(s, WF_MACHINE_META, WF_OP_LABEL, 0, label_operand(open->label));
  s->loops++;
}

static void branch_back(wf_selector *s, const wf_unclosed_block *open,
                        wf_op branch) {
  WF_EMIT(s, WF_MACHINE_BRANCH, branch, 0, label_operand(open->label));
  add_edge(s, last_block(s), open->block);
  wf_start_block(s, true);
  s->loops--;
}

static void open_repeat(wf_selector *s, wf_unclosed_block *open) {
  wf_operand trip = wf_sgprs(open->sgpr, 1);
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, trip, wf_constant(0));
  start_loop(s, open);
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_ADD, 1, trip, trip, wf_constant(1));
  s->trip_sgpr = open->sgpr;
}

void wf_select_opening(wf_selector *s, const wf_statement *statement) {
  assert(s->flow.depth < WF_COUNT(s->flow.open));
  int *sgpr = &s->flow.sgprs[s->flow.depth];
  if (!*sgpr)
    *sgpr = wf_take_sgprs(s, 2);
  wf_unclosed_block *open = &s->flow.open[s->flow.depth++];
  *open = (wf_unclosed_block){.statement = statement,
                              .index = s->index,
                              .sgpr = *sgpr,
                              .outer_trip = s->trip_sgpr};
  if (statement->operation == WF_IF) {
    open_if(s, open);
  } else if (statement->operation == WF_REPEAT) {
    open_repeat(s, open);
  } else if (statement->operation == WF_DO) {
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_MASK_MOV, 1, wf_mask(s, open->sgpr),
            wf_mask(s, WF_SGPR_EXEC));
    start_loop(s, open);
  } else {
    assert(statement->operation == WF_IF_CHOICE);
    wf_operand choice = wf_argument_operand(s, wf_current_argument(s));
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_EQUAL, 0, choice, wf_constant(0));
    branch_forward(s, open, WF_OP_BRANCH_SCC);
  }
}

void wf_select_else(wf_selector *s) {
  assert(s->flow.depth > 0);
  wf_unclosed_block *open = &s->flow.open[s->flow.depth - 1], skipped = *open;
  if (open->statement->operation == WF_IF_CHOICE) {
    branch_forward(s, open, WF_OP_BRANCH);
    land(s, &skipped);
    return;
  }
  wf_operand exec = wf_mask(s, WF_SGPR_EXEC);
  join(s, open);
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_MASK_XOR, 1, exec, exec,
          wf_mask(s, open->sgpr));
  branch_forward(s, open, WF_OP_BRANCH_NO_LANES);
}

void wf_select_end(wf_selector *s) {
  assert(s->flow.depth > 0);
  wf_unclosed_block *open = &s->flow.open[--s->flow.depth];
  s->trip_sgpr = open->outer_trip;
  if (open->statement->operation == WF_REPEAT) {
    wf_operand count =
        wf_argument_operand(s, wf_statement_argument(&s->arguments, s->program,
                                                     s->thread, open->index));
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_UNEQUAL, 0,
            wf_sgprs(open->sgpr, 1), count);
    branch_back(s, open, WF_OP_BRANCH_SCC);
    return;
  }
  wf_operand exec = wf_mask(s, WF_SGPR_EXEC);
  if (open->statement->operation == WF_DO) {
    wf_operand again = select_test(s, open->statement);
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_MASK_AND, 1, exec, exec, again);
    branch_back(s, open, WF_OP_BRANCH_LANES);
  } else {
    join(s, open);
  }
  if (open->statement->operation != WF_IF_CHOICE)
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_MASK_MOV, 1, exec,
            wf_mask(s, open->sgpr));
}

// One wave of each workgroup signals the cluster, once all of them have met.
static void select_cluster_barrier(wf_selector *s, wf_operand workgroup) {
  wf_operand cluster = wf_constant((uint32_t)-3);
  wf_unclosed_block others = {0};
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_EQUAL, 0, wf_constant(0),
          wf_constant(0));
  WF_EMIT(s, WF_MACHINE_BARRIER, WF_OP_BARRIER_IS_FIRST, 0, workgroup);
  WF_EMIT(s, WF_MACHINE_BARRIER_LEAVE, WF_OP_BARRIER_LEAVE, 0, workgroup);
  branch_forward(s, &others, WF_OP_BRANCH_NO_SCC);
  WF_EMIT(s, WF_MACHINE_BARRIER, WF_OP_BARRIER, 0, cluster);
  join(s, &others);
  WF_EMIT(s, WF_MACHINE_BARRIER_LEAVE, WF_OP_BARRIER_LEAVE, 0, cluster);
}

// M0 has a named barrier's number, and from bit 16 the count of its members.
static wf_operand name_barrier(wf_selector *s, int barrier, int members) {
  wf_operand m0 = wf_sgprs(WF_SGPR_M0, 1);
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, m0,
          wf_constant((uint32_t)(members << 16 | barrier)));
  return m0;
}

void wf_set_up_barriers(wf_selector *s) {
  if (!wf_awaits_named_barriers(s->program, s->thread))
    return;
  unsigned own = wf_named_barriers(s->body);
  for (int barrier = 1; barrier <= WF_MAX_NAMED_BARRIERS; barrier++) {
    if (!(own >> barrier & 1))
      continue;
    wf_operand m0 = name_barrier(
        s, barrier, wf_count_members(s->program, s->thread, barrier));
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_BARRIER_INIT, 0, m0);
  }
  wf_statement whole = wf_new_statement(WF_BARRIER);
  wf_select_barrier(s, &whole);
}

// A wait is for the one that was joined last, whatever its number.
static void select_named_barrier(wf_selector *s,
                                 const wf_statement *statement) {
  if (statement->operation == WF_BARRIER_WAIT) {
    WF_EMIT(s, WF_MACHINE_BARRIER_LEAVE, WF_OP_BARRIER_LEAVE, 0,
            wf_constant(1));
    return;
  }
  wf_operand m0 = name_barrier(s, statement->count, 0);
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_BARRIER_JOIN, 0, m0);
  WF_EMIT(s, WF_MACHINE_BARRIER, WF_OP_BARRIER, 0, m0);
}

void wf_select_barrier(wf_selector *s, const wf_statement *statement) {
  wf_operation operation = statement->operation;
  wf_operand workgroup = wf_constant((uint32_t)-1);
  if (!wf_family_has(s->family, WF_HAS_SPLIT_BARRIER)) {
    assert(operation == WF_BARRIER); // the target runs the program
    wf_emit(s, WF_MACHINE_BARRIER, s->spelling->ops[WF_OP_BARRIER], 0, NULL, 0);
    return;
  }
  if (statement->count) {
    select_named_barrier(s, statement);
    return;
  }
  if (operation == WF_BARRIER_CLUSTER) {
    select_cluster_barrier(s, workgroup);
    return;
  }
  if (operation != WF_BARRIER_WAIT)
    WF_EMIT(s, WF_MACHINE_BARRIER, WF_OP_BARRIER, 0, workgroup);
  if (operation != WF_BARRIER_SIGNAL)
    WF_EMIT(s, WF_MACHINE_BARRIER_LEAVE, WF_OP_BARRIER_LEAVE, 0, workgroup);
}
