// The steps of a judgement: run the code, ask the source what it allows, search
// each launch for executions that break an obligation, and check the waits.
// What is broken is then repaired, to name its faults.
#include "judge/judgement.h"

#include "hardware/combinations.h"
#include "judge/allowance.h"
#include "judge/faults.h"
#include "judge/hazards.h"
#include "judge/vacuity.h"

#include <assert.h>

enum { MOST_REPAIR_ROUNDS = 48, MOST_LAUNCHES = 2 };
// Z3 may take one part in this many of the time limit to recheck an answer.
enum { RECHECK_SHARE = 20 };

typedef struct progress {
  const wf_judgement *asked;
  wf_machine machine;
  wf_checks checks;
  wf_traces traces;
  wf_ties ties;
  wf_allowed allowed[MOST_LAUNCHES];
  wf_search searches[MOST_LAUNCHES];
  int search_count;
  wf_defects defects;
  wf_recheck recheck;
  const char *own_bug;
  wf_verdict verdict;
} progress;

static bool has_state(const progress *p, wf_obligation_state state) {
  for (int i = 0; i < p->checks.list.count; i++)
    if (p->checks.list.items[i].state == state)
      return true;
  return false;
}

// Running the code settles the first two, and the wait checker the third.
static bool is_searched_for(const wf_obligation *check) {
  return check->kind != WF_OBLIGATION_MEANING &&
         check->kind != WF_OBLIGATION_BOUNDS &&
         check->kind != WF_OBLIGATION_REGISTER_WAITS;
}

static bool give_up(progress *p, const char *reason) {
  reason = wf_format(p->asked->arena, "%s", reason);
  for (int i = 0; i < p->checks.list.count; i++)
    if (is_searched_for(&p->checks.list.items[i]))
      wf_doubt_obligation(&p->checks.list.items[i], reason);
  return false;
}

static void check_descriptors(progress *p) {
  const wf_judgement *j = p->asked;
  for (int t = 0; t < j->launches.items->thread_count; t++) {
    const wf_function *kernel = j->threads[t].functions;
    const char *doubt =
        j->threads[t].count ? wf_descriptor_conflict(kernel, j->target) : NULL;
    if (doubt)
      doubt =
          wf_format(j->arena, "%s, which %s does not", doubt, j->target->name);
    else if (j->threads[t].count &&
             kernel->stated_modes & WF_STATES_UNORDERED_RETURNS)
      doubt = "lets loads and samples return out of order, which the model has "
              "no meaning for";
    if (doubt)
      wf_doubt_obligation(
          wf_thread_check(&p->checks, WF_OBLIGATION_MEANING, t),
          wf_format(j->arena, "P%d: its descriptor %s", t, doubt));
  }
}

static bool run_code(progress *p) {
  const wf_judgement *j = p->asked;
  wf_traces *traces = &p->traces;
  wf_trace_launch(j->tools->tracer, j->arena, j->launches.items, j->target,
                  j->threads, traces);
  if (traces->status == WF_TRACE_WRONG_CODE)
    wf_break_obligation(
        wf_thread_check(&p->checks, traces->broken, traces->thread));
  else if (traces->status != WF_TRACED)
    wf_doubt_obligation(
        wf_thread_check(&p->checks, WF_OBLIGATION_MEANING, traces->thread),
        wf_format(j->arena, "P%d: %s", traces->thread, traces->reason));
  for (int t = 0;
       traces->status == WF_TRACED && t < j->launches.items->thread_count;
       t++) {
    wf_hold_obligation(wf_thread_check(&p->checks, WF_OBLIGATION_MEANING, t));
    wf_hold_obligation(wf_thread_check(&p->checks, WF_OBLIGATION_BOUNDS, t));
  }
  return traces->status == WF_TRACED;
}

static bool find_allowed(progress *p, int index) {
  const wf_judgement *j = p->asked;
  wf_allowance_query query = {
      .arena = j->arena,
      .memo = j->tools->memo,
      .subject = &p->searches[index].subject,
      .options = {.solver = j->tools->solver,
                  .kind = j->native ? WF_SOLVER_NATIVE : WF_SOLVER_Z3,
                  .assumptions = j->assumptions,
                  .seconds = j->seconds,
                  .started = j->started},
      .recheck = j->native && j->z3 ? &p->recheck : NULL};
  if (wf_find_allowance(&query, &p->allowed[index],
                        &p->searches[index].patterns))
    return true;
  if (query.own_bug)
    p->own_bug = wf_format(j->arena, "%s", query.reason.message);
  return give_up(p, query.reason.message);
}

static void note_own_bug(progress *p, const wf_search *search) {
  if (search->query.own_bug)
    p->own_bug = search->query.reason ? search->query.reason
                                      : "a witness fails its check";
}

// False unless every execution of the launch was looked at.
static bool search_launch(progress *p, int index) {
  const wf_judgement *j = p->asked;
  const wf_launch *launch = &j->launches.items[index];
  wf_search *search = &p->searches[index];
  *search = (wf_search){
      .arena = j->tools->search_arena,
      .query = {.solver = j->tools->solver,
                .scratch = j->tools->query_arena,
                .native = j->native,
                .z3 = j->z3,
                .recheck = &p->recheck,
                .deadline = j->started + j->seconds},
      .subject = {launch, j->threads, &p->traces, p->machine},
      .sought = {j->state ? NULL : &p->allowed[index].outcomes, j->state},
      .checks = &p->checks,
      .ties = &p->ties};
  wf_list_placements(j->arena, &p->machine, launch, &search->placements);
  if (!j->state && !find_allowed(p, index))
    return false;
  p->search_count++;
  p->verdict.placements += search->placements.count;
  p->verdict.undefined_control |= p->allowed[index].undefined_control;
  wf_answer answer = wf_decide_checks(search, j->stops_at_first, &p->defects);
  note_own_bug(p, search);
  if (answer == WF_UNKNOWN)
    give_up(p, search->query.reason);
  else if (!search->ends && p->allowed[index].outcomes.count)
    wf_doubt_obligation(
        wf_thread_check(&p->checks, WF_OBLIGATION_OUTCOMES, 0),
        "no run of the code ends, though one of the source does");
  return answer == WF_UNSATISFIABLE;
}

static void search_launches(progress *p) {
  assert(p->asked->launches.count <= MOST_LAUNCHES);
  for (int i = 0; i < p->asked->launches.count; i++)
    if (!search_launch(p, i))
      return;
  for (int i = 0; i < p->checks.list.count; i++)
    if (is_searched_for(&p->checks.list.items[i]))
      wf_hold_obligation(&p->checks.list.items[i]);
}

// Each launch is searched again, and goes on with the repairs made so far.
static void repair_executions(progress *p) {
  const wf_judgement *j = p->asked;
  for (wf_search *search = p->searches; search < p->searches + p->search_count;
       search++) {
    wf_first_paths(&search->subject, false, search->paths);
    search->query.reason = NULL;
    search->edits = wf_collect_repairs(j->arena, &p->verdict, NULL);
    bool repaired = true;
    for (int round = 0; repaired && round < MOST_REPAIR_ROUNDS &&
                        wf_find_bad_execution(search) == WF_SATISFIABLE;
         round++)
      repaired =
          wf_add_execution_faults(search, j->arena, j->tools->repair_arena,
                                  j->tells_stories, &p->verdict);
    note_own_bug(p, search);
    if (!repaired)
      return;
  }
}

static void find_memory_faults(progress *p) {
  if (p->traces.status == WF_TRACE_WRONG_CODE) {
    wf_add_run_fault(p->asked->arena, &p->checks, &p->traces, &p->verdict);
    return;
  }
  repair_executions(p);
  wf_add_defect_faults(p->asked->arena, &p->checks, &p->defects, &p->verdict);
  wf_add_unexplained_fault(p->asked->arena, &p->checks, &p->verdict);
}

static void check_waits(progress *p) {
  const wf_judgement *j = p->asked;
  wf_hazard_search search = {&p->machine.device, j->launches.items, j->threads,
                             &p->traces,         &p->ties,          &p->checks};
  if (wf_decide_register_waits(j->arena, &search) && j->finds_faults)
    wf_add_hazard_faults(j->arena, &search, &p->verdict);
}

static bool is_vacuous(const progress *p) {
  const wf_launch *launch = p->asked->launches.items;
  if (p->verdict.endless || p->asked->state)
    return p->verdict.endless;
  return !p->searches[0].forbids && !wf_asks_of_any_node(&p->checks, launch) &&
         !wf_orders_own_accesses(launch, &p->allowed[0].outcomes);
}

static wf_verdict conclude(progress *p) {
  wf_verdict *verdict = &p->verdict;
  if (p->own_bug)
    return (wf_verdict){.own_bug = true,
                        .reason = wf_format(p->asked->arena, "%s", p->own_bug)};
  verdict->checks = p->checks.list;
  verdict->native_decided = p->recheck.skipped;
  for (int i = 0; i < p->search_count; i++)
    verdict->queries += p->searches[i].query.queries;
  verdict->soundness = has_state(p, WF_BROKEN) ? WF_UNSOUND
                       : has_state(p, WF_OPEN) ? WF_INCONCLUSIVE
                                               : WF_SOUND;
  verdict->endless =
      verdict->soundness == WF_SOUND &&
      (p->asked->state ? !p->searches[0].ends : !p->allowed[0].outcomes.count);
  verdict->vacuous = verdict->soundness == WF_SOUND && is_vacuous(p);
  for (int i = 0; verdict->soundness == WF_INCONCLUSIVE && !verdict->reason;
       i++) {
    assert(i < p->checks.list.count);
    verdict->reason = p->checks.list.items[i].reason;
  }
  return *verdict;
}

wf_verdict wf_make_judgement(const wf_judgement *asked) {
  progress *p = WF_NEW(asked->arena, progress, 1);
  p->asked = asked;
  p->recheck.seconds = asked->seconds / RECHECK_SHARE;
  p->machine = wf_describe_machine(asked->target, asked->assumptions);
  p->machine.dropped_axioms = asked->dropped_axioms;
  p->checks = wf_list_checks(asked->arena, asked->launches.items, &p->machine);
  p->ties.arena = asked->arena;
  p->ties.checks = &p->checks;
  check_descriptors(p);
  if (run_code(p))
    search_launches(p);
  bool broken = has_state(p, WF_BROKEN);
  if (broken && asked->finds_faults && !p->own_bug)
    find_memory_faults(p);
  if (!(broken && asked->stops_at_first) && !p->own_bug)
    check_waits(p);
  return conclude(p);
}
