// Runs the three passes, and turns machine IR into instructions or text.
#include "lower/engine.h"

#include "legalizer/legalizer.h"
#include "lower/likeness.h"
#include "waitcnt/waitcnt.h"

struct wf_engine {
  wf_lowering lowering;
  wf_waitcnt_counting counting;
  const wf_select_spelling *spelling;
};

wf_engine *wf_new_engine(wf_arena *arena, const wf_design *design,
                         const wf_target *target) {
  wf_engine *engine = WF_NEW(arena, wf_engine, 1);
  engine->lowering = (wf_lowering){
      .target = *target,
      .design = wf_specialize_design(arena, design, target),
      .facts = wf_target_facts(target),
      .rule_uses = WF_NEW(arena, uint64_t, WF_TABLE_COUNT *WF_RULE_LIMIT)};
  engine->counting = wf_new_counting(&engine->lowering);
  engine->spelling = wf_new_spelling(arena, target->family);
  return engine;
}

uint64_t wf_engine_rule_uses(const wf_engine *engine, int number) {
  assert(0 <= number && number < WF_TABLE_COUNT * WF_RULE_LIMIT);
  return engine->lowering.rule_uses[number];
}

void wf_engine_legalize(wf_engine *engine, wf_arena *arena,
                        wf_machine_function *function) {
  wf_legalize(&engine->lowering, arena, function);
}

void wf_engine_run_passes(wf_engine *engine, wf_arena *arena,
                          wf_machine_function *function) {
  wf_legalize(&engine->lowering, arena, function);
  wf_insert_waits(&engine->counting, arena, function);
}

// `traced` may be NULL.
static wf_instructions lay_out(const wf_engine *engine, wf_arena *arena,
                               const wf_machine_function *function,
                               wf_traced_kernel *traced) {
  wf_instructions out = {0};
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *body =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < body->count; i++)
      out.capacity +=
          body->items[i]->kind == WF_MACHINE_WAIT
              ? __builtin_popcount(body->items[i]->code.wait.counters)
              : 1;
  }
  out.items = WF_NEW(arena, wf_instruction, out.capacity);
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *body =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < body->count; i++) {
      const wf_machine_instruction *each = body->items[i];
      wf_instruction spelt[WF_COUNTER_COUNT];
      if (each->kind == WF_MACHINE_WAIT) {
        int count = wf_spell_wait(arena, engine->lowering.target.family,
                                  each->code.wait, spelt);
        for (int k = 0; k < count; k++)
          *WF_PUSH(arena, &out) = spelt[k];
      } else if (each->code.opcode) {
        *WF_PUSH(arena, &out) = each->code;
      } else if (each->kind != WF_MACHINE_MARK &&
                 each->kind != WF_MACHINE_MARK_WAIT) {
        assert(traced); // Otherwise no fence, soft wait or pseudo is left.
        *WF_PUSH(arena, &traced->fences) =
            (wf_fence_place){out.count, each->origin - 1};
      }
      while (traced && traced->statements.count < out.count)
        *WF_PUSH(arena, &traced->statements) = each->origin - 1;
    }
  }
  return out;
}

bool wf_engine_lower(wf_engine *engine, wf_arena *arena,
                     const wf_program *program, int thread, wf_code *code,
                     wf_error *error) {
  assert(0 <= thread && thread < program->threads.count);
  wf_selection selection;
  if (!wf_select(&engine->lowering, engine->spelling, arena, program, thread,
                 &selection, error))
    return false;
  for (int i = 0; i < selection.count; i++) {
    wf_engine_run_passes(engine, arena, &selection.functions[i]);
    selection.headings[i].instructions =
        lay_out(engine, arena, &selection.functions[i], NULL);
  }
  *code = (wf_code){WF_COPY(arena, selection.headings, selection.count),
                    selection.count};
  return true;
}

// The passes remove a fence, and keep the placeholder before it.
static void mark_fences(wf_arena *arena, wf_machine_block *block) {
  wf_machine_instructions marked = {0};
  for (int i = 0; i < block->instructions.count; i++) {
    wf_machine_instruction *each = block->instructions.items[i];
    if (each->kind == WF_MACHINE_FENCE)
      wf_append_machine(arena, &marked, WF_MACHINE_META)->origin = each->origin;
    *WF_PUSH(arena, &marked) = each;
  }
  block->instructions = marked;
}

bool wf_engine_trace(wf_engine *engine, wf_arena *arena,
                     const wf_program *program, int thread, bool bare,
                     wf_traced_kernel *kernel, wf_error *error) {
  wf_selection selection;
  wf_lowering lowering = engine->lowering;
  lowering.scalarize = bare;
  lowering.inlines = true;
  if (!wf_select(&lowering, engine->spelling, arena, program, thread,
                 &selection, error))
    return false;
  wf_machine_function function = selection.functions[0];
  *kernel = (wf_traced_kernel){.function = selection.headings[0]};
  for (int b = 0; !bare && b < function.blocks.count; b++)
    mark_fences(arena, &function.blocks.items[b]);
  if (!bare)
    wf_engine_run_passes(engine, arena, &function);

  kernel->function.instructions = lay_out(engine, arena, &function, kernel);
  return true;
}

uint64_t wf_engine_likeness(wf_engine *engine, wf_arena *arena,
                            const wf_program *program) {
  wf_selection selection;
  wf_error error;
  bool selected = wf_select(&engine->lowering, engine->spelling, arena, program,
                            0, &selection, &error);
  assert(selected && program->threads.items->statements.count == 1);
  return wf_hash_likeness(&engine->lowering,
                          program->threads.items->statements.items,
                          selection.functions);
}

bool wf_engine_lower_hardened(wf_engine *engine, wf_arena *arena,
                              const wf_program *program, int thread,
                              wf_code *code, wf_error *error) {
  engine->lowering.harden_softwaits = true;
  bool lowered = wf_engine_lower(engine, arena, program, thread, code, error);
  engine->lowering.harden_softwaits = false;
  return lowered;
}

static void print_machine(wf_text *text,
                          const wf_machine_instruction *instruction) {
  if (instruction->kind != WF_MACHINE_META)
    wf_append(text, "\t");
  if (instruction->kind == WF_MACHINE_PSEUDO) {
    const wf_pseudo *pseudo = instruction->step->pseudo;
    wf_append(text, pseudo->name);
    for (unsigned left = pseudo->operands; left;) {
      wf_fact fact = (wf_fact)wf_take_bit(&left);
      wf_appendf(text, " %s:%s", wf_fact_name(fact),
                 wf_fact_value_name(instruction->facts, fact));
    }
  } else if (instruction->kind == WF_MACHINE_MARK) {
    wf_append(text, "asyncmark");
  } else if (instruction->kind == WF_MACHINE_MARK_WAIT) {
    wf_appendf(text, "wait asyncmark(%d)", instruction->marks);
  } else if (instruction->code.opcode) {
    wf_print_instruction(text, &instruction->code);
  } else {
    wf_rule_step wait = {.kind = instruction->kind == WF_MACHINE_WAIT
                                     ? WF_RULE_STEP_WAIT
                                     : WF_RULE_STEP_SOFT_WAIT,
                         .wait = instruction->code.wait};
    wf_append(text, wf_spell_step(text->arena, &wait));
  }
  if (instruction->step)
    wf_appendf(text, " ; %s", instruction->step->rule);
  wf_append(text, "\n");
}

static void print_function(wf_text *text, const char *name,
                           const wf_machine_function *function) {
  wf_appendf(text, "%s:\n", name);
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *body =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < body->count; i++)
      print_machine(text, body->items[i]);
  }
}

bool wf_engine_print_pseudo(wf_engine *engine, wf_text *text,
                            const wf_program *program, wf_error *error) {
  for (int thread = 0; thread < program->threads.count; thread++) {
    wf_selection selection;
    if (!wf_select(&engine->lowering, engine->spelling, text->arena, program,
                   thread, &selection, error))
      return false;
    for (int i = 0; i < selection.count; i++) {
      wf_legalize(&engine->lowering, text->arena, &selection.functions[i]);
      wf_append(text, thread || i ? "\n" : "");
      print_function(text, selection.headings[i].name, &selection.functions[i]);
    }
  }
  return true;
}
