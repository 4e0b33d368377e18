// Selects a thread: its registers, its entry and exit, and each statement.
// There is no scheduling and no optimization: statements keep their order.
#include "select/select.h"

#include "select/selector.h"

#include <assert.h>

enum { VGPR_LIMIT = 256, SGPR_LIMIT = 102, FIRST_FREE = 2 };

static void select_wait(wf_selector *s, const wf_statement *statement) {
  wf_wait wait = {0};
  wf_tighten_wait(&wait, statement->counter,
                  statement->count < UINT8_MAX ? statement->count : UINT8_MAX);
  wf_machine_kind kind =
      statement->operation == WF_WAIT || s->lowering->harden_softwaits
          ? WF_MACHINE_WAIT
          : WF_MACHINE_SOFT_WAIT;
  wf_emit(s, kind, NULL, 0, NULL, 0)->code.wait =
      wf_native_wait(s->family, wait);
}

static void select_statement(wf_selector *s, const wf_statement *statement) {
  wf_operation operation = statement->operation;
  if (wf_accesses_memory(statement) || wf_does(operation, WF_DOES_ORDER))
    wf_select_memory(s, statement);
  else if (wf_opens_block(statement))
    wf_select_opening(s, statement);
  else if (operation == WF_ELSE)
    wf_select_else(s);
  else if (operation == WF_END)
    wf_select_end(s);
  else if (wf_does(operation, WF_DOES_MEET))
    wf_select_barrier(s, statement);
  else if (wf_takes(operation, WF_TAKES_WAIT))
    select_wait(s, statement);
  else if (operation == WF_ASYNCMARK)
    wf_emit(s, WF_MACHINE_MARK, NULL, 0, NULL, 0);
  else if (operation == WF_WAIT_ASYNCMARK)
    wf_emit(s, WF_MACHINE_MARK_WAIT, NULL, 0, NULL, 0)->marks =
        statement->count;
  else if (operation == WF_COMPUTE)
    wf_select_arithmetic(s, statement);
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
  int end;                           // past the last register
  bool starts_run[WF_MAX_REGISTERS]; // that a wide load fills
  bool needs_zero, needs_lane, uses_ds;
} survey;

static void note_register(survey *found, int number, int width, bool defines) {
  if (!found->width[number] && !defines)
    found->starts_as_zero[number] = true;
  if (width > found->width[number])
    found->width[number] = (uint8_t)width;
  if (number >= found->end)
    found->end = number + 1;
}

static void note_value(survey *found, wf_program_value value) {
  if (value.kind == WF_VALUE_REGISTER)
    note_register(found, (int)value.number, 1, false);
  found->needs_lane |= value.kind == WF_VALUE_LANE;
}

static void survey_statement(const wf_selector *s, survey *found,
                             const wf_statement *statement, bool always_runs) {
  note_value(found, statement->value);
  note_value(found, statement->expected);
  note_value(found, statement->index);
  note_value(found, statement->destination_index);
  if (wf_takes(statement->operation, WF_TAKES_TEST))
    note_value(found, wf_tested_value(statement));
  int results[WF_MAX_RESULTS], count = wf_list_results(statement, results);
  for (int i = 0; i < count; i++) {
    note_register(found, results[i],
                  results[i] == statement->result ? wf_result_width(statement)
                                                  : 1,
                  always_runs);
    found->assigned[results[i]] = true;
  }
  if (count && wf_statement_words(statement) > 1)
    found->starts_run[statement->result] = true;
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
  wf_start_block(s, false);
  wf_load_arguments(s);
  wf_operand lane = wf_vgprs(WF_LANE_OFFSET_VGPR, 1);
  if (found->needs_lane)
    wf_emit_move(s, wf_reserve_vgprs(s, &s->lane_vgpr, 1), lane);
  if (s->body->more_lanes)
    wf_emit_move(s, WF_LANE_OFFSET_VGPR, wf_constant(0));
  else
    wf_emit_binary(s, WF_OP_V_SHIFT, WF_LANE_OFFSET_VGPR, wf_constant(2), lane);
  if (found->needs_zero || !wf_family_has(s->family, WF_HAS_FLAT))
    wf_emit_move(s, WF_ZERO_VGPR, wf_constant(0));
  if (found->uses_ds && s->believed->m0_bounds_lds)
    WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, wf_sgprs(WF_SGPR_M0, 1),
            wf_constant((uint32_t)-1));
  for (int number = 0; number < found->end; number++) {
    s->vgprs += found->starts_run[number] && s->vgprs % 2;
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
            wf_constant(wf_lds_address(s, s->locals[array])));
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
      if (!only_dmas || wf_does(body->items[i]->access.operation, WF_DOES_COPY))
        body->items[i]->access.array = 0;
  }
}

static bool is_single_wave(const wf_program *program, int thread) {
  for (int other = 0; other < program->threads.count; other++)
    if (other != thread && wf_scope_holds(program, WF_WORKGROUP, thread, other))
      return false;
  return true;
}

static void add_function_facts(wf_selector *s, bool single_wave) {
  bool has_dma = false;
  for (int i = 0; i < s->body->statements.count; i++)
    has_dma |= wf_does(s->body->statements.items[i].operation, WF_DOES_COPY);
  wf_set_fact(&s->facts, WF_FACT_FUNCTION, s->calls);
  wf_set_fact(&s->facts, WF_FACT_SINGLE_WAVE, single_wave);
  wf_set_fact(&s->facts, WF_FACT_HAS_DMA, has_dma);
}

static void select_body(wf_selector *s) {

  wf_set_up_barriers(s);
  for (s->index = 0; s->index < s->body->statements.count; s->index++)
    select_statement(s, &s->body->statements.items[s->index]);
  assert(s->flow.depth == 0);
  s->index = -1;
  if (s->array_count == 1)
    forget_arrays(s->function, false);
  else if (s->program->form & WF_FORM_ALIAS_SCOPES &&
           s->lowering->design->switches[WF_ALIAS_DATA_HIDES_DMA])
    forget_arrays(s->function, true);
}

// Caller and callee share all registers, so nothing is passed or saved.
static void select_call(wf_selector *s, wf_selection *selection) {
  wf_operand link = wf_sgprs(WF_RETURN_SGPRS, 2);
  const char *name = wf_format(s->arena, "P%d.body", s->thread);
  WF_EMIT(s, WF_MACHINE_CALL, WF_OP_CALL, 1, link, wf_address_of(s, "", name));
  selection->headings[1] = (wf_function){
      .name = name, .wave32 = wf_family_has(s->family, WF_HAS_WAVE32)};
  s->function = &selection->functions[selection->count++];
  *s->function = (wf_machine_function){
      .callable = true, .single_wave = selection->functions[0].single_wave};
  wf_start_block(s, false);
  select_body(s);
  WF_EMIT(s, WF_MACHINE_RETURN, WF_OP_RETURN, 0, link);
  s->function = selection->functions;
}

static const char *kernel_name(wf_arena *arena, int thread) {
  static const char *const first[] = {"P0", "P1", "P2", "P3"};
  return thread < WF_COUNT(first) ? first[thread]
                                  : wf_format(arena, "P%d", thread);
}

bool wf_select(const wf_lowering *lowering, const wf_select_spelling *spelling,
               wf_arena *arena, const wf_program *program, int thread,
               wf_selection *selection, wf_error *error) {
  *selection = (wf_selection){
      .functions[0].single_wave = is_single_wave(program, thread), .count = 1};
  wf_selector s = {.lowering = lowering,
                   .spelling = spelling,
                   .family = lowering->target.family,
                   .believed = wf_engine_family_of(lowering->target.family),
                   .arena = arena,
                   .program = program,
                   .body = &program->threads.items[thread],
                   .thread = thread,
                   .index = -1,
                   .function = selection->functions,
                   .facts = lowering->facts,
                   .calls = program->form & WF_FORM_CALL && !lowering->inlines,
                   .arguments = wf_thread_arguments(arena, program, thread),
                   .sgprs = FIRST_FREE,
                   .vgprs = FIRST_FREE};
  survey found = {0};
  add_function_facts(&s, s.function->single_wave);
  select_entry(&s, &found);
  if (s.calls)
    select_call(&s, selection);
  else
    select_body(&s);
  select_exit(&s, &found);
  assert(s.sgprs <= SGPR_LIMIT);
  selection->headings[0] =
      (wf_function){.name = kernel_name(arena, thread),
                    .is_kernel = true,
                    .wave32 = wf_family_has(s.family, WF_HAS_WAVE32),
                    .user_sgprs = WF_USER_KERNARG_SEGMENT_PTR,
                    .lds_bytes = s.array_count * WF_LDS_ARRAY_BYTES};
  return s.vgprs <= VGPR_LIMIT ||
         wf_fail(error,
                 "P%d needs %d VGPRs, past the limit of %d: the engine does "
                 "not spill",
                 thread, s.vgprs, VGPR_LIMIT);
}
