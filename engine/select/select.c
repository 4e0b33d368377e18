// Selects a thread: its registers, its entry and exit, and its control flow.
// There is no scheduling and no optimization: statements keep their order.
#include "select/select.h"

#include "select/selector.h"

#include <assert.h>

enum { VGPR_LIMIT = 256, SGPR_LIMIT = 102, FIRST_FREE = 2 };

// An `if` or a `repeat` that is not yet closed.
typedef struct open_block {
  const wf_statement *statement;
  int index;
  int sgpr;       // the saved EXEC, or the trip
  int outer_trip; // to go back to
  int block;      // that ends with the forward branch, or that starts the loop
  int label;      // of that branch
} open_block;

typedef struct control {
  open_block open[WF_MAX_NESTING];
  int sgprs[WF_MAX_NESTING]; // a pair for each depth
  int depth, labels;
} control;

static int last_block(const wf_selector *s) {
  return s->function->blocks.count - 1;
}

static void add_edge(wf_selector *s, int from, int to) {
  assert(0 <= from && from <= last_block(s) && 0 <= to && to <= last_block(s));
  *WF_PUSH(s->arena, &s->function->blocks.items[from].successors) = to;
}

static void start_block(wf_selector *s, bool falls_through) {
  *WF_PUSH(s->arena, &s->function->blocks) = (wf_machine_block){0};
  if (falls_through)
    add_edge(s, last_block(s) - 1, last_block(s));
}

static wf_operand label_operand(int label) {
  return (wf_operand){.kind = WF_OPERAND_LABEL, .number = label};
}

static void branch_forward(wf_selector *s, control *flow, open_block *open,
                           wf_op branch) {
  open->label = flow->labels++;
  open->block = last_block(s);
  WF_EMIT(s, WF_MACHINE_BRANCH, branch, 0, label_operand(open->label));
  start_block(s, branch != WF_OP_BRANCH);
}

// Makes the last block, which is empty, the target of the forward branch.
static void land(wf_selector *s, const open_block *open) {
  add_edge(s, open->block, last_block(s));
  WF_EMIT(s, WF_MACHINE_META, WF_OP_LABEL, 0, label_operand(open->label));
}

static void open_if(wf_selector *s, control *flow, open_block *open) {
  const wf_statement *statement = open->statement;
  wf_operand vcc = wf_mask(s, WF_SGPR_VCC);
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU,
          statement->negated ? WF_OP_V_UNEQUAL : WF_OP_V_EQUAL, 1, vcc,
          wf_value_operand(s, statement->value),
          wf_vgprs(s->vgpr_of[statement->tested], 1));
  const wf_operand written[] = {wf_mask(s, open->sgpr),
                                wf_mask(s, WF_SGPR_EXEC)};
  wf_machine_instruction *save = WF_EMIT(
      s, WF_MACHINE_SCALAR_ALU, WF_OP_MASK_SAVE_EXEC, 1, written[0], vcc);
  save->writes = WF_COPY(s->arena, written, WF_COUNT(written));
  save->write_count = WF_COUNT(written);
  branch_forward(s, flow, open, WF_OP_BRANCH_NO_LANES);
}

static void open_loop(wf_selector *s, control *flow, open_block *open) {
  wf_operand trip = wf_sgprs(open->sgpr, 1);
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, trip, wf_constant(0));
  start_block(s, true);
  open->label = flow->labels++;
  open->block = last_block(s);
  WF_EMIT(s, WF_MACHINE_META, WF_OP_LABEL, 0, label_operand(open->label));
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_ADD, 1, trip, trip, wf_constant(1));
  s->trip_sgpr = open->sgpr;
}

static void select_opening(wf_selector *s, control *flow,
                           const wf_statement *statement) {
  assert(flow->depth < WF_MAX_NESTING);
  int *sgpr = &flow->sgprs[flow->depth];
  if (!*sgpr)
    *sgpr = wf_take_sgprs(s, 2);
  open_block *open = &flow->open[flow->depth++];
  *open = (open_block){.statement = statement,
                       .index = s->index,
                       .sgpr = *sgpr,
                       .outer_trip = s->trip_sgpr};
  if (statement->operation == WF_IF) {
    open_if(s, flow, open);
  } else if (statement->operation == WF_REPEAT) {
    open_loop(s, flow, open);
  } else {
    assert(statement->operation == WF_IF_CHOICE);
    wf_operand choice = wf_argument_operand(s, wf_current_argument(s));
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_EQUAL, 0, choice, wf_constant(0));
    branch_forward(s, flow, open, WF_OP_BRANCH_SCC);
  }
}

static void select_else(wf_selector *s, control *flow) {
  assert(flow->depth > 0);
  open_block *open = &flow->open[flow->depth - 1], skipped = *open;
  if (open->statement->operation == WF_IF_CHOICE) {
    branch_forward(s, flow, open, WF_OP_BRANCH);
    land(s, &skipped);
    return;
  }
  // Lanes may disagree, so a wave runs both sides, each under its own mask.
  wf_operand exec = wf_mask(s, WF_SGPR_EXEC);
  start_block(s, true);
  land(s, &skipped);
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_MASK_XOR, 1, exec, exec,
          wf_mask(s, open->sgpr));
  branch_forward(s, flow, open, WF_OP_BRANCH_NO_LANES);
}

static void select_end(wf_selector *s, control *flow) {
  assert(flow->depth > 0);
  const open_block *open = &flow->open[--flow->depth];
  s->trip_sgpr = open->outer_trip;
  if (open->statement->operation == WF_REPEAT) {
    wf_operand count =
        wf_argument_operand(s, wf_statement_argument(&s->arguments, s->program,
                                                     s->thread, open->index));
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_UNEQUAL, 0,
            wf_sgprs(open->sgpr, 1), count);
    WF_EMIT(s, WF_MACHINE_BRANCH, WF_OP_BRANCH_SCC, 0,
            label_operand(open->label));
    add_edge(s, last_block(s), open->block);
    start_block(s, true);
    return;
  }
  start_block(s, true);
  land(s, open);
  if (open->statement->operation == WF_IF)
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_MASK_MOV, 1,
            wf_mask(s, WF_SGPR_EXEC), wf_mask(s, open->sgpr));
}

static void select_barrier(wf_selector *s) {
  if (!wf_family_has(s->family, WF_HAS_SPLIT_BARRIER)) {
    wf_emit(s, WF_MACHINE_BARRIER, s->spelling->ops[WF_OP_BARRIER], 0, NULL, 0);
    return;
  }
  wf_operand workgroup = wf_constant((uint32_t)-1);
  WF_EMIT(s, WF_MACHINE_BARRIER, WF_OP_BARRIER, 0, workgroup);
  WF_EMIT(s, WF_MACHINE_BARRIER_LEAVE, WF_OP_BARRIER_LEAVE, 0, workgroup);
}

static void select_softwait(wf_selector *s, const wf_statement *statement) {
  wf_wait wait = {0};
  wf_tighten_wait(&wait, statement->counter,
                  statement->count < UINT8_MAX ? statement->count : UINT8_MAX);
  wf_machine_kind kind =
      s->lowering->harden_softwaits ? WF_MACHINE_WAIT : WF_MACHINE_SOFT_WAIT;
  wf_emit(s, kind, NULL, 0, NULL, 0)->code.wait =
      wf_native_wait(s->family, wait);
}

static void select_statement(wf_selector *s, control *flow,
                             const wf_statement *statement) {
  wf_operation operation = statement->operation;
  if (wf_accesses_memory(statement) || wf_does(operation, WF_DOES_ORDER))
    wf_select_memory(s, statement);
  else if (wf_opens_block(statement))
    select_opening(s, flow, statement);
  else if (operation == WF_ELSE)
    select_else(s, flow);
  else if (operation == WF_END)
    select_end(s, flow);
  else if (operation == WF_BARRIER)
    select_barrier(s);
  else if (operation == WF_SOFTWAIT)
    select_softwait(s, statement);
  else if (operation == WF_USE)
    WF_EMIT(s, WF_MACHINE_INLINE, WF_OP_USE, 0,
            wf_value_operand(s, statement->value));
  else if (operation == WF_SET)
    wf_emit_move(s, s->vgpr_of[statement->result],
                 wf_value_operand(s, statement->value));
  else
    assert(false && "selection has a case for each operation");
}

// What the thread does with its registers, and what else it needs at entry.
typedef struct survey {
  uint8_t width[WF_MAX_REGISTERS]; // 0 for one that it does not have
  bool assigned[WF_MAX_REGISTERS], starts_as_zero[WF_MAX_REGISTERS];
  int end; // past the last register
  bool needs_zero, uses_ds;
} survey;

static void note_register(survey *found, int number, int width, bool defines) {
  if (!found->width[number] && !defines)
    found->starts_as_zero[number] = true;
  if (width > found->width[number])
    found->width[number] = (uint8_t)width;
  if (number >= found->end)
    found->end = number + 1;
}

static void survey_statement(const wf_selector *s, survey *found,
                             const wf_statement *statement, bool always_runs) {
  if (statement->value.kind == WF_VALUE_REGISTER)
    note_register(found, (int)statement->value.number, 1, false);
  if (statement->expected.kind == WF_VALUE_REGISTER)
    note_register(found, (int)statement->expected.number, 1, false);
  if (wf_takes(statement->operation, WF_TAKES_TEST))
    note_register(found, statement->tested, 1, false);
  if (statement->result != WF_NO_REGISTER) {
    note_register(found, statement->result, wf_result_width(statement),
                  always_runs);
    found->assigned[statement->result] = true;
  }
  found->needs_zero |= wf_reads_zero_vgpr(statement);
  found->uses_ds |=
      wf_accesses_memory(statement) &&
      s->program->locations.items[statement->location].space == WF_LOCAL;
}

static void select_entry(wf_selector *s, survey *found) {
  for (int i = 0, depth = 0; i < s->body->statements.count; i++) {
    const wf_statement *statement = &s->body->statements.items[i];
    survey_statement(s, found, statement, depth == 0);
    depth += wf_opens_block(statement) - (statement->operation == WF_END);
  }
  start_block(s, false);
  wf_load_arguments(s);
  wf_operand lane = wf_vgprs(WF_LANE_OFFSET_VGPR, 1);
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_V_SHIFT, 1, lane, wf_constant(2),
          lane);
  if (found->needs_zero || !wf_family_has(s->family, WF_HAS_FLAT))
    wf_emit_move(s, WF_ZERO_VGPR, wf_constant(0));
  if (found->uses_ds && s->believed->m0_bounds_lds)
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, wf_sgprs(WF_SGPR_M0, 1),
            wf_constant((uint32_t)-1));
  for (int number = 0; number < found->end; number++) {
    if (found->width[number])
      s->vgpr_of[number] = (uint16_t)wf_take_vgprs(s, found->width[number]);
    if (found->starts_as_zero[number])
      wf_emit_move(s, s->vgpr_of[number], wf_constant(0));
  }
}

static wf_operand symbol(const char *text) {
  return (wf_operand){.kind = WF_OPERAND_SYMBOL, .text = text};
}

static const char *register_name(wf_arena *arena, int number) {
  char *name = WF_NEW(arena, char, sizeof "r127"), *at = name;
  *at++ = 'r';
  for (int unit = 100; unit; unit /= 10)
    if (number >= unit || unit == 1)
      *at++ = (char)('0' + number / unit % 10);
  return name;
}

static void select_exit(wf_selector *s, const survey *found) {
  for (int number = 0; number < found->end; number++)
    if (found->assigned[number])
      WF_EMIT(s, WF_MACHINE_INLINE, WF_OP_OUT, 0,
              symbol(register_name(s->arena, number)),
              wf_vgprs(s->vgpr_of[number], 1));
  for (int array = 1; array <= s->array_count; array++) {
    wf_operand address = wf_sgprs(wf_spare_sgpr(s), 1);
    const char *name = s->program->locations.items[s->locals[array]].name;
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, address,
            wf_constant((uint32_t)(array - 1) * WF_LDS_ARRAY_BYTES));
    WF_EMIT(s, WF_MACHINE_INLINE, WF_OP_LDS, 0, symbol(name), address);
  }
  wf_emit(s, WF_MACHINE_END, s->spelling->ops[WF_OP_END], 0, NULL, 0);
}

// llc tells LDS arrays apart only in a kernel that has several. There, a DMA
// that has alias scopes of its own loses them all.
static void forget_arrays(const wf_machine_function *function, bool only_dmas) {
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *body =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < body->count; i++)
      if (!only_dmas || body->items[i]->access.operation == WF_DMA)
        body->items[i]->access.array = 0;
  }
}

bool wf_select(const wf_lowering *lowering, const wf_select_spelling *spelling,
               wf_arena *arena, const wf_program *program, int thread,
               wf_machine_function *function, wf_function *kernel,
               wf_error *error) {
  wf_selector s = {.lowering = lowering,
                   .spelling = spelling,
                   .family = lowering->target.family,
                   .believed = wf_engine_family_of(lowering->target.family),
                   .arena = arena,
                   .program = program,
                   .body = &program->threads.items[thread],
                   .thread = thread,
                   .index = -1,
                   .function = function,
                   .arguments = wf_thread_arguments(arena, program, thread),
                   .sgprs = FIRST_FREE,
                   .vgprs = FIRST_FREE};
  survey found = {0};
  control flow = {0};
  *function = (wf_machine_function){0};
  select_entry(&s, &found);
  for (s.index = 0; s.index < s.body->statements.count; s.index++)
    select_statement(&s, &flow, &s.body->statements.items[s.index]);
  assert(flow.depth == 0);
  s.index = -1;
  select_exit(&s, &found);
  if (s.array_count == 1)
    forget_arrays(function, false);
  else if (program->form & WF_FORM_ALIAS_SCOPES &&
           lowering->design->switches[WF_ALIAS_DATA_HIDES_DMA])
    forget_arrays(function, true);
  assert(s.sgprs <= SGPR_LIMIT);
  *kernel = (wf_function){.is_kernel = true,
                          .wave32 = wf_family_has(s.family, WF_HAS_WAVE32),
                          .user_sgprs = WF_USER_KERNARG_SEGMENT_PTR,
                          .lds_bytes = s.array_count * WF_LDS_ARRAY_BYTES};
  return s.vgprs <= VGPR_LIMIT ||
         wf_fail(error,
                 "P%d needs %d VGPRs, past the limit of %d: the engine does "
                 "not spill",
                 thread, s.vgprs, VGPR_LIMIT);
}
