// Whether two designs can lower a statement differently. The statement is
// selected and legalized alone, and after an acquire that also clobbers it, and
// all that waitcnt insertion would then be told is compared.
#include "legalizer/legalizer.h"
#include "lower/parts.h"
#include "waitcnt/plan.h"

#include <string.h>

enum { SOURCE, DESTINATION };

static void describe_steps(wf_text *text, const wf_rule_steps *steps) {
  for (int i = 0; i < steps->count; i++)
    wf_appendf(text, "%s;", wf_spell_step(text->arena, &steps->items[i]));
}

static void describe_settings(wf_text *text, const wf_lowering *lowering,
                              const wf_machine_instruction *instruction) {
  const wf_design *design = lowering->design;
  if (instruction->kind == WF_MACHINE_CACHE)
    wf_appendf(text, " on %x %d", design->counters[instruction->step->action],
               design->awaiting_loads >> instruction->step->action & 1);
  else if (instruction->access.operation == WF_DMA)
    wf_appendf(text, " on %x %d", design->counters[wf_booked_dma(instruction)],
               design->switches[WF_JOIN_DMAS_BY_POSITION]);
  else if (lowering->target.family == WF_GFX1250 && instruction->write_count &&
           wf_uses_vector_memory(instruction))
    wf_appendf(text, " %d", design->switches[WF_OVERWRITE_RETIRES_XCNT]);
  else if (instruction->access.unit == WF_UNIT_IMAGE &&
           lowering->target.family < WF_GFX12)
    wf_appendf(text, " %d", design->switches[WF_OVERWRITE_IGNORES_FLAT]);
}

static void describe_plan(wf_text *text, const wf_lowering *lowering,
                          const wf_plan *plan) {
  for (int i = 0; i < plan->count; i++) {
    const wf_plan_item *item = &plan->items[i];
    wf_rule_step wait = {.wait = item->wait, .traffic = item->traffic};
    wf_appendf(text, "\n%d %d %x %s ", item->kind, item->first_visit_only,
               item->in_flight, wf_spell_step(text->arena, &wait));
    if (item->kind == WF_PLAN_INSTRUCTION) {
      wf_print_instruction(text, &item->instruction->code);
      describe_settings(text, lowering, item->instruction);
    }
  }
}

// A pseudo that moves on lands outside the statement, or nowhere, so its whole
// definition counts.
static void describe_deferred(wf_text *text, const wf_rule_steps *steps) {
  for (int i = 0; i < steps->count; i++) {
    const wf_pseudo *pseudo = steps->items[i].pseudo;
    if (!pseudo || !pseudo->is_deferred)
      continue;
    wf_appendf(text, "\ndeferred %d ", pseudo->consumed);
    describe_steps(text, &pseudo->becomes);
    for (int k = -1; k < pseudo->becomes.count; k++) {
      const wf_when *when =
          k < 0 ? &pseudo->until : &pseudo->becomes.items[k].when;
      for (int p = 0; p < when->count; p++)
        for (int fact = 0; fact < WF_FACT_COUNT; fact++)
          wf_appendf(text, "%x,", when->items[p].refused[fact]);
    }
  }
}

// Describes the statement with this `origin`, and the kernel's entry and exit.
static void describe_block(wf_text *text, const wf_lowering *lowering,
                           const wf_machine_block *block, int origin) {
  wf_machine_instructions own = {0};
  for (int i = 0; i < block->instructions.count; i++) {
    wf_machine_instruction *instruction = block->instructions.items[i];
    if (instruction->origin == origin || !instruction->origin)
      *WF_PUSH(text->arena, &own) = instruction;
  }
  wf_machine_block alone = {.instructions = own};
  wf_legalize(lowering, text->arena,
              &(wf_machine_function){.blocks = {&alone, 1, 1}});
  wf_plan plan = wf_plan_block(lowering, text->arena, &alone);
  describe_plan(text, lowering, &plan);
  const wf_rules *rules = &lowering->design->rules[WF_TABLE_LEGALIZER];
  for (int i = 0; i < own.count; i++)
    for (int r = 0; own.items[i]->facts && r < rules->count; r++)
      if (wf_when_holds(&rules->items[r].when, own.items[i]->facts)) {
        describe_deferred(text, &rules->items[r].before);
        describe_deferred(text, &rules->items[r].after);
      }
}

static void describe_last(wf_text *text, const wf_engine *engine,
                          wf_statement *statements, int count, unsigned space) {
  wf_location locations[] = {[SOURCE] = {"x", space, 0},
                             [DESTINATION] = {"tile", WF_LOCAL, 0}};
  wf_thread thread = {.statements = {statements, count, count}};
  wf_program program = {
      .locations = {locations, WF_COUNT(locations), WF_COUNT(locations)},
      .threads = {&thread, 1, 1}};
  uint64_t uses[WF_TABLE_COUNT * WF_RULE_LIMIT] = {0}; // these are no real uses
  wf_lowering lowering = engine->lowering;
  lowering.rule_uses = uses;
  wf_machine_function function;
  wf_function kernel;
  wf_error error;
  if (wf_select(&lowering, engine->spelling, text->arena, &program, 0,
                &function, &kernel, &error))
    describe_block(text, &lowering, &function.blocks.items[0], count);
}

static const char *describe(const wf_engine *engine, wf_arena *arena,
                            wf_statement statement, unsigned space) {
  wf_text text = {.arena = arena};
  statement.location = SOURCE;
  statement.destination = DESTINATION;
  wf_statement acquire = wf_new_statement(WF_FENCE);
  acquire.ordering = WF_ACQUIRE;
  wf_statement clobber = wf_new_statement(WF_STORE);
  clobber.ordering = WF_MONOTONIC;
  wf_statement history[] = {acquire, clobber, statement};
  for (int skipped = 0; skipped < 3; skipped++)
    describe_last(&text, engine, history + skipped, 3 - skipped, space);
  history[1] = statement;
  describe_last(&text, engine, history, 2, space);
  return wf_text_string(&text);
}

bool wf_engines_differ_on(wf_engine *a, wf_engine *b, wf_arena *arena,
                          const wf_statement *statement, unsigned space) {
  if (statement->operation == WF_REPEAT)
    return a->lowering.design->switches[WF_FLUSH_BEFORE_LOOPS] !=
           b->lowering.design->switches[WF_FLUSH_BEFORE_LOOPS];
  if (wf_opens_block(statement) || statement->operation == WF_ELSE ||
      statement->operation == WF_END)
    return false;
  space = space ? space : WF_GLOBAL;
  return strcmp(describe(a, arena, *statement, space),
                describe(b, arena, *statement, space)) != 0;
}
