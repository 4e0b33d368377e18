// Where both sides are unsound, a fault of the subject's is a regression if
//  - the baseline holds its obligation; or
//  - the baseline needs no such repair, and nothing there has the same blame.
// One obligation covers all of a test's outcomes, so the second is needed. It
// asks for both, since one fault may be repaired in two ways, or be explained
// in two ways by two releases.
#include "search/classify.h"

#include <assert.h>
#include <string.h>

typedef WF_LIST(wf_hearing *) docket;

static bool is_unsound(const wf_hearing *hearing, wf_side side) {
  return hearing->verdicts[side].soundness == WF_UNSOUND;
}

static bool has_same_code(const wf_hearing *hearing) {
  const wf_lowered *ours = hearing->lowered[WF_SUBJECT],
                   *theirs = hearing->lowered[WF_BASELINE];
  return theirs && wf_is_same_code(ours, theirs);
}

static void hear_baseline(wf_worker *worker, wf_arena *arena,
                          const wf_target *target, const docket *open) {
  wf_reducer baseline = wf_worker_reducer(worker, WF_BASELINE, target);
  const wf_case_kind *kind = open->items[0]->subject.kind;
  wf_case *cases = WF_NEW(arena, wf_case, open->count);
  wf_lowered *lowered = WF_NEW(arena, wf_lowered, open->count);
  for (int i = 0; i < open->count; i++)
    cases[i] = open->items[i]->subject;
  kind->lower(baseline.backend, arena, target, cases, open->count, lowered);
  for (int i = 0; i < open->count; i++) {
    wf_hearing *hearing = open->items[i];
    wf_verdict *verdict = &hearing->verdicts[WF_BASELINE];
    hearing->lowered[WF_BASELINE] = &lowered[i];
    hearing->cut_short = lowered[i].status == WF_LOWER_OUT_OF_TIME;
    if (lowered[i].status != WF_LOWERED)
      *verdict = (wf_verdict){.reason = lowered[i].reason};
    else if (has_same_code(hearing))
      *verdict = hearing->verdicts[WF_SUBJECT];
    else
      *verdict = kind->judge(worker->judge, arena, cases[i].body, target,
                             lowered[i].threads, WF_DEPTH_CAUSE);
  }
}

// ---- Comparing verdicts

static bool is_newly_broken(const wf_hearing *hearing, int obligation) {
  const wf_obligations *ours = &hearing->verdicts[WF_SUBJECT].checks,
                       *theirs = &hearing->verdicts[WF_BASELINE].checks;
  assert(ours->count == theirs->count); // they are the source's
  return obligation < ours->count &&
         ours->items[obligation].state == WF_BROKEN &&
         theirs->items[obligation].state == WF_HELD;
}

// Faults with one signature are told as one, which names only its first
// obligation.
static bool breaks_what_baseline_holds(const wf_hearing *hearing,
                                       const wf_fault *fault) {
  const wf_verdict *ours = &hearing->verdicts[WF_SUBJECT];
  for (int i = 0; i < ours->checks.count; i++) {
    bool named = false;
    for (int f = 0; f < ours->faults.count; f++)
      named |= ours->faults.items[f].obligation == i;
    bool its = named ? fault->obligation == i
                     : ours->checks.items[fault->obligation].kind ==
                           ours->checks.items[i].kind;
    if (its && is_newly_broken(hearing, i))
      return true;
  }
  return false;
}

static bool baseline_needs_repair(const wf_hearing *hearing,
                                  const wf_fault *fault) {
  const wf_fault *like = wf_find_fault(&hearing->verdicts[WF_BASELINE],
                                       fault->signature, fault->place.thread);
  return like && like->repair.count >= fault->repair.count;
}

static bool is_surely_shared(const wf_hearing *hearing, const wf_fault *fault) {
  return is_unsound(hearing, WF_BASELINE) &&
         !breaks_what_baseline_holds(hearing, fault) &&
         baseline_needs_repair(hearing, fault);
}

static bool may_be_regression(const wf_hearing *hearing) {
  const wf_verdict *ours = &hearing->verdicts[WF_SUBJECT];
  if (!hearing->lowered[WF_BASELINE])
    return true;
  if (hearing->verdicts[WF_BASELINE].soundness == WF_INCONCLUSIVE)
    return false;
  for (int f = 0; f < ours->faults.count; f++)
    if (!is_surely_shared(hearing, &ours->faults.items[f]))
      return true;
  return false;
}

static bool has_blame(const wf_explained_faults *explanation,
                      const wf_blame *blame) {
  for (int i = 0; blame->fault && i < explanation->count; i++)
    if (wf_is_same_fault(&explanation->items[i].blame, blame))
      return true;
  return false;
}

// ---- Alarms

static wf_explained_faults *explain_side(wf_worker *worker, wf_arena *arena,
                                         const wf_target *target, wf_side side,
                                         const docket *open) {
  wf_explained_faults *all = WF_NEW(arena, wf_explained_faults, open->count);
  wf_faulty_case *cases = WF_NEW(arena, wf_faulty_case, open->count);
  wf_explained_faults *given = WF_NEW(arena, wf_explained_faults, open->count);
  int count = 0;
  for (int i = 0; i < open->count; i++)
    if (is_unsound(open->items[i], side))
      cases[count++] = (wf_faulty_case){open->items[i]->subject,
                                        open->items[i]->lowered[side]->threads,
                                        &open->items[i]->verdicts[side]};
  if (!count)
    return all;
  wf_reducer reducer = wf_worker_reducer(worker, side, target);
  cases->subject.kind->explain(&reducer, arena, cases, count, given);
  for (int i = 0; i < open->count; i++)
    if (is_unsound(open->items[i], side)) {
      all[i] = *given++;
      open->items[i]->cut_short |= !all[i].count;
    }
  return all;
}

static void raise_alarms(wf_arena *arena, wf_hearing *hearing,
                         const wf_explained_faults *ours,
                         const wf_explained_faults *theirs) {
  bool both = is_unsound(hearing, WF_BASELINE);
  for (int i = 0; i < ours->count && !hearing->cut_short; i++) {
    const wf_fault *fault = ours->items[i].fault;
    const wf_blame *blame = &ours->items[i].blame;
    // Of two things that are to blame for one fault, the baseline may have one.
    bool has_own_blame = false;
    for (int k = 0; k < ours->count; k++)
      has_own_blame |= ours->items[k].fault == fault &&
                       !has_blame(theirs, &ours->items[k].blame);
    if (both &&
        (is_surely_shared(hearing, fault) ||
         (has_blame(theirs, blame) &&
          (has_own_blame || !breaks_what_baseline_holds(hearing, fault)))))
      continue;
    wf_alarm alarm = {hearing->subject, fault->signature, fault->place.thread,
                      *blame, false};
    for (int k = 0; blame->fault && k < hearing->alarms.count; k++)
      alarm.again |= wf_is_same_fault(&hearing->alarms.items[k].blame, blame);
    *WF_PUSH(arena, &hearing->alarms) = alarm;
  }
}

void wf_classify(wf_worker *worker, wf_arena *arena, const wf_target *target,
                 wf_hearing *hearings, int count) {
  docket doubtful = {0}, open = {0};
  for (int i = 0; i < count; i++)
    if (hearings[i].verdicts[WF_SUBJECT].soundness != WF_SOUND &&
        hearings[i].lowered[WF_SUBJECT])
      *WF_PUSH(arena, &doubtful) = &hearings[i];
  if (doubtful.count && worker->backends[WF_BASELINE])
    hear_baseline(worker, arena, target, &doubtful);
  for (int i = 0; i < doubtful.count; i++)
    if (is_unsound(doubtful.items[i], WF_SUBJECT) &&
        may_be_regression(doubtful.items[i]))
      *WF_PUSH(arena, &open) = doubtful.items[i];
  if (!open.count)
    return;
  const wf_explained_faults *ours =
      explain_side(worker, arena, target, WF_SUBJECT, &open);
  const wf_explained_faults *theirs =
      explain_side(worker, arena, target, WF_BASELINE, &open);
  for (int i = 0; i < open.count; i++)
    raise_alarms(arena, open.items[i], &ours[i], &theirs[i]);
}
