// Naming a fault by its fix: the signature, the summary and the outcome.
#include "judge/faults.h"

#include "judge/repair.h"
#include "judge/suspect.h"
#include "judge/witness.h"
#include "waits/counters.h"
#include <string.h>

typedef struct naming {
  const char *word, *noun; // for a signature, and for a sentence
} naming;

static naming name_event(const wf_event *event) {
  if (event->kind == WF_EVENT_CACHE)
    return event->action.writes_back_to ? (naming){"writeback", "write-back"}
                                        : (naming){"invalidate", "invalidate"};
  if (event->kind == WF_EVENT_SIGNAL || event->kind == WF_EVENT_LEAVE)
    return (naming){"barrier", "barrier"};
  if (event->kind == WF_EVENT_DMA)
    return (naming){"dma", "DMA"};
  if (event->lds)
    return (naming){"lds", "LDS access"};
  if (event->scalar)
    return (naming){"scalar-load", "scalar load"};
  if (event->kind == WF_EVENT_ATOMIC)
    return (naming){"atomic", "atomic"};
  return event->kind == WF_EVENT_LOAD ? (naming){"load", "load"}
                                      : (naming){"store", "store"};
}

// To a wait, an atomic is a load if it returns a value, and otherwise a store.
static const char *awaited_word(const wf_repairer *repairer,
                                const wf_event *event) {
  if (event->kind != WF_EVENT_ATOMIC || event->lds)
    return name_event(event).word;
  return wf_returns_value(wf_placed_instruction(
             repairer->search->subject.threads, event->place))
             ? "load"
             : "store";
}

static void name_fault(wf_repairer *repairer, wf_fix *fix, wf_fault *fault) {
  wf_arena *arena = repairer->arena;
  const wf_event *site = &repairer->search->events.events.items[fix->site];
  naming at = name_event(site);
  int thread = site->thread;
  switch (fix->kind) {
  case WF_FIX_WAIT: {
    wf_event event = wf_awaited_event(repairer, fix);
    naming awaited = name_event(&event);
    fault->signature =
        wf_format(arena, "wait:%s", awaited_word(repairer, &event));
    fault->summary = wf_format(
        arena, "P%d issues the marked %s without waiting for its earlier %s.",
        thread, at.noun, awaited.noun);
    break;
  }
  case WF_FIX_INVALIDATE:
    fault->signature = wf_format(arena, "invalidate:%s", at.word);
    fault->summary = wf_format(
        arena, "P%d's %s can hit a stale line that no invalidate has removed.",
        thread, at.noun);
    break;
  case WF_FIX_WRITEBACK:
    fault->signature = "writeback";
    fault->summary = wf_format(
        arena,
        "P%d issues the marked %s before earlier writes are written back.",
        thread, at.noun);
    break;
  case WF_FIX_SCOPE:
  case WF_FIX_KIND_COUNT:
    assert(fix->kind == WF_FIX_SCOPE);
    fault->signature = wf_format(arena, "scope:%s", at.word);
    fault->summary = wf_format(
        arena, "P%d's %s lacks the cache bits that take it to %s.", thread,
        at.noun, repairer->search->subject.machine.level_names[fix->level]);
  }
}

static bool has_last_write_claim(const wf_search *search,
                                 const wf_questions *question, int slot) {
  for (int i = 0; i < question->claims.count; i++) {
    const wf_claim *claim = &question->claims.items[i];
    if (claim->kind == WF_CLAIM_LAST_WRITE &&
        search->events.accesses.items[claim->write].cell == slot)
      return true;
  }
  return false;
}

// The registers, and the final values that take part in making it forbidden.
static const char *print_outcome(const wf_repairer *repairer) {
  const wf_search *search = repairer->search;
  const wf_launch *launch = search->subject.launch;
  const wf_question *question = &repairer->question.questions.items[0];
  wf_text text = {.arena = repairer->arena};
  for (int slot = 0; slot < question->value_count; slot++) {
    if (launch->slots.items[slot].kind == WF_SLOT_MEMORY
            ? slot + 1 < question->value_count &&
                  !has_last_write_claim(search, &repairer->question, slot)
            : wf_open_step(launch, question->runs, slot) >= 0)
      continue;
    wf_append(&text, text.length ? " " : "");
    wf_print_slot(&text, launch, slot);
    wf_appendf(&text, "=%d;", (int32_t)question->values[slot]);
  }
  return text.data;
}

// The witness of one fix is an execution in which all the others are made.
static void add_witness(wf_repairer *repairer, const wf_fix *fix,
                        wf_fault *fault) {
  wf_search *search = repairer->search;
  wf_execution execution;
  if (wf_find_execution(&search->query, repairer->scratch, &search->subject,
                        wf_events_without(repairer, fix), &repairer->question,
                        &search->placements, &execution) != WF_SATISFIABLE)
    return;
  wf_simplify_execution(&search->query, &execution);
  fault->witness =
      wf_build_witness(repairer->arena, &search->subject, &execution);
}

static const wf_fault *find_fault(const wf_verdict *verdict,
                                  const char *signature) {
  for (int i = 0; i < verdict->faults.count; i++)
    if (strcmp(verdict->faults.items[i].signature, signature) == 0)
      return &verdict->faults.items[i];
  return NULL;
}

static void append_edits(wf_arena *arena, wf_edits *edits,
                         const wf_edits *more) {
  for (int i = 0; i < more->count; i++)
    *WF_PUSH(arena, edits) = more->items[i];
}

void wf_add_fault(wf_arena *arena, wf_verdict *verdict, const wf_fault *fault) {
  const wf_fault *earlier = find_fault(verdict, fault->signature);
  if (earlier)
    append_edits(arena,
                 &verdict->faults.items[earlier - verdict->faults.items].repair,
                 &fault->repair);
  else
    *WF_PUSH(arena, &verdict->faults) = *fault;
}

wf_edits wf_collect_repairs(wf_arena *arena, const wf_verdict *verdict,
                            const wf_fault *left_out) {
  wf_edits edits = {0};
  for (int i = 0; i < verdict->faults.count; i++)
    if (&verdict->faults.items[i] != left_out)
      append_edits(arena, &edits, &verdict->faults.items[i].repair);
  return edits;
}

static const wf_fault unrepaired = {
    .signature = "unrepaired",
    .summary = "The code can misbehave, and no repair was found in time."};

static void add_unrepaired(wf_repairer *repairer, wf_fault fault, bool hopeless,
                           bool with_witness, wf_verdict *verdict) {
  const wf_search *search = repairer->search;
  wf_arena *arena = repairer->arena;
  wf_suspect suspect = wf_find_suspect(arena, &search->subject, search->paths,
                                       &search->events, &repairer->question);
  fault.place = suspect.place;
  if (hopeless && fault.kind == WF_FAULT_REACHED_CONDITION) {
    fault.signature = "condition";
    fault.summary = "No wait or cache action keeps the code from this state.";
  } else if (hopeless && fault.outcome) {
    fault.kind = WF_FAULT_WRONG_CODE;
    fault.signature = wf_format(arena, "wrong-code:%s", suspect.word);
    fault.summary =
        wf_format(arena, "No wait or cache action prevents this outcome. %s",
                  suspect.sentence);
  } else {
    fault.signature = unrepaired.signature;
    fault.summary = unrepaired.summary;
  }
  repairer->fixes.count = 0;
  if (with_witness && !find_fault(verdict, fault.signature))
    add_witness(repairer, NULL, &fault);
  wf_add_fault(repairer->arena, verdict, &fault);
}

static wf_fault_kind kind_of_fault(const wf_repairer *repairer) {
  const wf_questions *question = &repairer->question;
  if (question->questions.items[0].runs)
    return repairer->search->sought.state ? WF_FAULT_REACHED_CONDITION
                                          : WF_FAULT_FORBIDDEN_OUTCOME;
  return question->claims.items[0].kind == WF_CLAIM_MISSES
             ? WF_FAULT_INVISIBLE_WRITE
             : WF_FAULT_WAIT_HAZARD;
}

bool wf_add_execution_faults(wf_search *search, wf_arena *arena,
                             wf_arena *scratch, bool with_witness,
                             wf_verdict *verdict) {
  wf_repairer repairer;
  wf_answer answer = wf_find_repair(&repairer, search, arena, scratch);
  search->query.queries = repairer.query.queries;
  search->query.own_bug |= repairer.query.own_bug;
  wf_fault common = {.kind = kind_of_fault(&repairer),
                     .obligation = wf_breached_check(search)};
  if (repairer.question.questions.items[0].runs)
    common.outcome = print_outcome(&repairer);
  if (answer != WF_UNSATISFIABLE) {
    add_unrepaired(&repairer, common, answer == WF_SATISFIABLE, with_witness,
                   verdict);
    return false;
  }
  for (int i = 0; i < repairer.fixes.count; i++) {
    wf_fix *fix = &repairer.fixes.items[i];
    wf_fault fault = common;
    fault.place = search->events.events.items[fix->site].place;
    name_fault(&repairer, fix, &fault);
    wf_spell_fix(&repairer, arena, fix, &fault.repair);
    if (with_witness && !find_fault(verdict, fault.signature))
      add_witness(&repairer, fix, &fault);
    wf_add_fault(arena, verdict, &fault);
  }
  search->edits = wf_collect_repairs(arena, verdict, NULL);
  return true;
}

void wf_add_run_fault(wf_arena *arena, const wf_checks *checks,
                      const wf_traces *traces, wf_verdict *verdict) {
  wf_fault fault = {
      .kind = WF_FAULT_WRONG_CODE,
      .signature = "wrong-code:run",
      .summary = wf_format(arena, "P%d does not run as its source does: %s.",
                           traces->thread, traces->reason),
      .place = {traces->thread, traces->function, traces->instruction},
      .obligation = wf_find_check(checks, traces->broken,
                                  (wf_node_site){traces->thread, WF_NO_NODE})};
  wf_add_fault(arena, verdict, &fault);
}

void wf_add_defect_faults(wf_arena *arena, const wf_checks *checks,
                          const wf_defects *defects, wf_verdict *verdict) {
  for (int i = 0; i < verdict->faults.count; i++)
    if (verdict->faults.items[i].kind == WF_FAULT_WRONG_CODE)
      return;
  for (const wf_defect *defect = defects->items;
       defect < defects->items + defects->count; defect++) {
    wf_fault fault = {.kind = WF_FAULT_WRONG_CODE,
                      .signature =
                          wf_format(arena, "wrong-code:%s", defect->word),
                      .summary = defect->sentence,
                      .place = defect->place};
    while (!wf_defect_bears_on(defect, &checks->list.items[fault.obligation]))
      fault.obligation++;
    wf_add_fault(arena, verdict, &fault);
  }
}

void wf_add_unexplained_fault(wf_arena *arena, const wf_checks *checks,
                              wf_verdict *verdict) {
  wf_fault fault = unrepaired;
  while (checks->list.items[fault.obligation].state != WF_BROKEN)
    fault.obligation++;
  if (!verdict->faults.count)
    wf_add_fault(arena, verdict, &fault);
}
