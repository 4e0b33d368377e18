// The experiments behind `why`. An instruction that is taken out becomes an
// s_nop, so that every place means the same in all of them.
#include "judge/guards.h"

#include "hardware/precautions.h"

enum { ADDED_LINE = -1 };

typedef struct inquiry {
  wf_judge *judge;
  wf_arena *arena, *scratch;
  wf_launches launches;
  const wf_target *target;
  const wf_code *threads;
  wf_instruction nothing;
} inquiry;

// On an atomic, glc and sc0 ask for the old value. slc and nt are only hints.
static uint32_t scope_bits(const wf_instruction *instruction) {
  return instruction->bits &
         (instruction->opcode->verb == WF_VERB_ATOMIC
              ? WF_BIT_SC1
              : WF_BIT_GLC | WF_BIT_DLC | WF_BIT_SC0 | WF_BIT_SC1);
}

static bool is_guard(const wf_instruction *instruction, wf_guard_kind *kind) {
  *kind = instruction->opcode->unit == WF_UNIT_WAIT    ? WF_GUARD_WAIT
          : instruction->opcode->verb == WF_VERB_CACHE ? WF_GUARD_CACHE_ACTION
                                                       : WF_GUARD_CACHE_BITS;
  return *kind != WF_GUARD_CACHE_BITS || instruction->scope ||
         scope_bits(instruction);
}

static wf_verdict judge_edited(const inquiry *q, wf_arena *arena,
                               const wf_edits *edits, wf_depth depth) {
  return wf_judge_code(
      q->judge, arena, q->launches, q->target,
      wf_apply_edits(arena, q->threads, q->launches.items->thread_count, edits),
      depth);
}

static bool is_safe(const inquiry *q, wf_edit *edits, int count) {
  wf_arena_reset(q->scratch);
  return judge_edited(q, q->scratch, &(wf_edits){edits, count, count},
                      WF_DEPTH_SCREEN)
             .soundness == WF_SOUND;
}

// Makes `form` the guard's weakest, if the code is safe with it.
static bool try_form(const inquiry *q, wf_guard *guard, wf_instruction form) {
  if (!is_safe(q, &(wf_edit){WF_EDIT_REPLACE, guard->place, form}, 1))
    return false;
  guard->need = WF_NEEDED_WEAKER;
  guard->weakest = form;
  return true;
}

static wf_edit removal(const inquiry *q, const wf_guard *guard) {
  wf_edit edit = {WF_EDIT_REPLACE, guard->place, q->nothing};
  if (guard->kind == WF_GUARD_CACHE_BITS) {
    edit.instruction = *wf_placed_instruction(q->threads, guard->place);
    edit.instruction.bits &= ~scope_bits(&edit.instruction);
    edit.instruction.scope = 0;
  }
  return edit;
}

static bool try_wait(const inquiry *q, wf_guard *guard, wf_wait wait) {
  wf_instruction spelt[WF_COUNTER_COUNT];
  return wait.counters &&
         wf_spell_wait(q->arena, q->target->family, wait, spelt) == 1 &&
         try_form(q, guard, spelt[0]);
}

// Drops each counter that it can, and raises the counts of the others.
static void weaken_wait(const inquiry *q, wf_guard *guard, wf_wait wait) {
  for (wf_counter counter = 0; counter < WF_COUNTER_COUNT; counter++) {
    wf_wait weaker = wait;
    weaker.counters &= (uint16_t)~(1U << counter);
    weaker.count[counter] = 0;
    if (weaker.counters != wait.counters && try_wait(q, guard, weaker))
      wait = weaker;
  }
  for (wf_counter counter = 0; counter < WF_COUNTER_COUNT; counter++) {
    int limit = wf_counter_limit(q->target->family, counter);
    wf_wait weaker = wait;
    while (wait.counters >> counter & 1 && ++weaker.count[counter] < limit &&
           try_wait(q, guard, weaker))
      wait = weaker;
  }
}

// Tries the narrower scopes, the narrowest first.
static void narrow_scope(const inquiry *q, wf_guard *guard,
                         wf_instruction form) {
  static const struct {
    uint32_t from, to;
  } narrowings[] = {
      {WF_BIT_SC1, WF_BIT_SC0},
      {WF_BIT_SC0 | WF_BIT_SC1, WF_BIT_SC0},
      {WF_BIT_SC0 | WF_BIT_SC1, WF_BIT_SC1},
      {WF_BIT_GLC | WF_BIT_DLC, WF_BIT_GLC},
  };
  for (uint8_t scope = WF_SCOPE_SE; scope < form.scope; scope++) {
    wf_instruction narrower = form;
    narrower.scope = scope;
    if (try_form(q, guard, narrower))
      return;
  }
  for (int i = 0; i < WF_COUNT(narrowings); i++) {
    wf_instruction narrower = form;
    narrower.bits = (form.bits & ~narrowings[i].from) | narrowings[i].to;
    if (form.opcode->verb != WF_VERB_ATOMIC &&
        scope_bits(&form) == narrowings[i].from && try_form(q, guard, narrower))
      return;
  }
}

static void explain(const inquiry *q, wf_guard *guard, wf_depth depth) {
  wf_edit edit = removal(q, guard);
  wf_verdict verdict =
      judge_edited(q, q->arena, &(wf_edits){&edit, 1, 1}, depth);
  guard->reason = verdict.reason;
  guard->need = verdict.soundness == WF_SOUND     ? WF_NOT_NEEDED
                : verdict.soundness == WF_UNSOUND ? WF_NEEDED
                                                  : WF_NEED_UNKNOWN;
  const char *purpose = wf_unmodelled_purpose(
      q->target,
      &q->threads[guard->place.thread].functions[guard->place.function],
      guard->place.instruction);
  if (purpose && guard->need == WF_NOT_NEEDED) {
    guard->need = WF_NEED_UNKNOWN;
    guard->reason = purpose;
  }
  if (guard->need != WF_NEEDED)
    return;
  guard->without = verdict.faults.count ? verdict.faults.items : NULL;
  const wf_instruction *instruction =
      wf_placed_instruction(q->threads, guard->place);
  if (guard->kind != WF_GUARD_WAIT)
    narrow_scope(q, guard, *instruction);
  else if (!purpose)
    weaken_wait(q, guard, instruction->wait);
}

// Two guards may each be needless only because the other is there. This takes
// out as many as it can, in order, and finds what holds each of the rest.
static void remove_together(const inquiry *q, wf_guard *guards, int count) {
  wf_edit *edits = WF_NEW(q->arena, wf_edit, count);
  int removed = 0;
  for (wf_guard *guard = guards; guard < guards + count; guard++) {
    if (guard->need != WF_NOT_NEEDED)
      continue;
    edits[removed] = removal(q, guard);
    guard->goes_with_others = is_safe(q, edits, removed + 1);
    removed += guard->goes_with_others;
    for (int i = (int)(guard - guards) - 1;
         i >= 0 && !guard->goes_with_others && !guard->covered_by; i--) {
      wf_guard *other = &guards[i];
      wf_edit pair[] = {removal(q, guard), removal(q, other)};
      if (other->goes_with_others && !is_safe(q, pair, 2)) {
        guard->covered_by = other;
        other->covered_by = other->covered_by ? other->covered_by : guard;
      }
    }
  }
}

static const wf_code *repaired(const inquiry *q, const wf_verdict *verdict) {
  wf_edits edits = {0};
  for (int f = 0; f < verdict->faults.count; f++) {
    const wf_edits *repair = &verdict->faults.items[f].repair;
    for (int i = 0; i < repair->count; i++) {
      wf_edit edit = repair->items[i];
      edit.instruction.line = ADDED_LINE;
      *WF_PUSH(q->arena, &edits) = edit;
    }
  }
  return wf_apply_edits(q->arena, q->threads, q->launches.items->thread_count,
                        &edits);
}

static void list_guards(const inquiry *q, wf_explained_code *code) {
  for (int t = 0; t < q->launches.items->thread_count; t++)
    for (int f = 0; f < q->threads[t].count; f++) {
      const wf_instructions *list = &q->threads[t].functions[f].instructions;
      for (int i = 0; i < list->count; i++) {
        wf_guard guard = {.place = {t, f, i},
                          .added = list->items[i].line == ADDED_LINE};
        if (is_guard(&list->items[i], &guard.kind))
          *WF_PUSH(q->arena, &code->guards) = guard;
      }
    }
}

wf_explained_code wf_explain_guards(wf_judge *judge, wf_arena *arena,
                                    wf_launches launches,
                                    const wf_target *target,
                                    const wf_code *threads, bool stories) {
  wf_explained_code code = {
      .verdict =
          wf_judge_code(judge, arena, launches, target, threads, WF_DEPTH_FULL),
      .threads = threads};
  code.explained =
      code.verdict.soundness == WF_SOUND || code.verdict.repair_rechecked;
  if (!code.explained)
    return code;
  wf_operand zero = {.kind = WF_OPERAND_NUMBER};
  inquiry q = {.judge = judge,
               .arena = arena,
               .scratch = wf_arena_new(),
               .launches = launches,
               .target = target,
               .threads = threads,
               .nothing = {.opcode = wf_opcode_named(arena, "s_nop"),
                           .operands = WF_COPY(arena, &zero, 1),
                           .operand_count = 1}};
  code.threads = q.threads = repaired(&q, &code.verdict);
  list_guards(&q, &code);
  for (int i = 0; i < code.guards.count; i++)
    explain(&q, &code.guards.items[i],
            stories ? WF_DEPTH_FULL : WF_DEPTH_CAUSE);
  remove_together(&q, code.guards.items, code.guards.count);
  wf_arena_free(q.scratch);
  return code;
}
