// The oracle's verdict lives in a scratch arena, so all that is kept is copied.
#include "validate/function.h"

#include "validate/excerpt.h"
#include "waits/counters.h"

#include <string.h>

typedef struct describer {
  wf_function_judge *judge;
  wf_arena *arena;
  const wf_open_subject *subject;
  const wf_open_verdict *verdict;
  wf_function_result result;
} describer;

static const char *kept(const describer *d, const char *text) {
  return text ? wf_copy_text(d->arena, text, strlen(text)) : NULL;
}

static const char *line_of(const describer *d, const wf_strings *lines,
                           int number) {
  enum { LONGEST = 160 };
  if (number < 1 || number > lines->count)
    return NULL;
  const char *line = lines->items[number - 1];
  line += strspn(line, " \t");
  size_t length = strnlen(line, LONGEST);
  while (((unsigned char)line[length] & 0xc0) == 0x80)
    length--;
  return wf_format(d->arena, "%.*s%s", (int)length, line,
                   line[length] ? " ..." : "");
}

static wf_fault_end end_of(const describer *d, int index) {
  if (index == WF_NO_EFFECT)
    return (wf_fault_end){0};
  const wf_effect *effect = &d->subject->source->effects.items[index];
  wf_fault_end end = {wf_describe_effect(d->arena, effect),
                      effect->line,
                      kept(d, effect->source_file),
                      effect->source_line,
                      NULL,
                      false};
  const char *path = d->judge->source_path;
  if (path && end.source_file &&
      strcmp(basename(path), basename(end.source_file)) == 0) {
    end.source_file = path;
    end.text = line_of(d, &d->judge->source_lines, end.source_line);
    end.text_is_source = end.text;
  }
  end.text = end.text ? end.text : line_of(d, &d->judge->lines, end.line);
  return end;
}

// The witness's counts and registers are its own.
static wf_edits repair_in_code(const describer *d, const wf_open_fault *fault,
                               const wf_shortfall *shortfall) {
  const wf_instruction *code = d->subject->code->instructions.items;
  const wf_device *device = WF_DEFAULT_DEVICE(&d->subject->target);
  wf_edits edits = {0};
  bool complete =
      fault->landmarks.count ==
      1 + fault->question->residue.length + !!fault->question->second.kind;
  for (int i = 0; complete && i < shortfall->repair.count; i++) {
    wf_edit edit = shortfall->repair.items[i];
    edit.place.instruction = fault->landmarks.items[edit.place.instruction];
    const wf_instruction *first = &code[fault->landmarks.items[0]],
                         *there = &code[edit.place.instruction];
    wf_wait wait = {.counters = edit.instruction.wait.counters};
    wf_queues images = wf_counting_of(device, first, WF_FLAT_UNKNOWN).joins &
                       (WF_IN(SAMPLE) | WF_IN(BVH));
    if (images && wait.counters >> WF_LOADCNT & 1)
      wait = wf_wait_to_leave(device->target.family,
                              (wf_queue)__builtin_ctz(images), 0);
    if (edit.kind == WF_EDIT_REPLACE) {
      wf_instruction wider = *there;
      wider.bits |= edit.instruction.bits &
                    (WF_BIT_GLC | WF_BIT_DLC | WF_BIT_SC0 | WF_BIT_SC1);
      wider.scope = edit.instruction.scope;
      edit.instruction = wider;
    }
    if (wait.counters)
      wf_insert_wait(d->arena, device->target.family, edit.place, wait, &edits);
    else
      *WF_PUSH(d->arena, &edits) = edit;
  }
  return edits;
}

static bool is_repeat(const describer *d, const wf_open_fault *fault,
                      const char *signature) {
  const wf_obligation *check = &d->verdict->checks.items[fault->obligation];
  for (int i = 0;
       check->first.node != WF_NO_EFFECT && i < d->result.faults.count; i++) {
    const wf_function_fault *other = &d->result.faults.items[i];
    if (other->obligation.kind == check->kind &&
        other->obligation.first.node == check->first.node &&
        strcmp(other->signature, signature) == 0)
      return true;
  }
  return false;
}

static bool remains_without(const describer *d, const wf_open_fault *fault,
                            wf_assumption_set reversed) {
  wf_open_subject other = *d->subject;
  const wf_obligation *broken = &d->verdict->checks.items[fault->obligation];
  for (wf_assumption each = 0; each < WF_ASSUMPTION_COUNT; each++)
    if (reversed >> each & 1)
      other.assumptions =
          wf_assuming(other.assumptions, each, wf_is_about_hardware(each));
  wf_arena *arena = wf_arena_new();
  wf_open_verdict verdict = wf_judge_open_function(arena, &other);
  bool remains = false;
  for (int i = 0; i < verdict.faults.count; i++) {
    const wf_open_fault *again = &verdict.faults.items[i];
    const wf_obligation *check = &verdict.checks.items[again->obligation];
    remains |= check->kind == broken->kind &&
               check->first.node == broken->first.node &&
               (!fault->signature || !again->signature ||
                strcmp(fault->signature, again->signature) == 0);
  }
  wf_arena_free(arena);
  return remains;
}

// Of the switches that a question's own answer does not cover: the counters'
// that are off, and the source model's that are on. Most faults outlast them
// all.
static wf_assumption_set find_assumptions(const describer *d,
                                          const wf_open_fault *fault) {
  wf_device device =
      wf_describe_device(&d->subject->target, d->subject->assumptions);
  wf_assumption_set candidates = 0, rests_on = 0;
  for (wf_assumption each = WF_ASSUME_FLAT_RESULTS_IN_ORDER;
       each < WF_ASSUMPTION_COUNT; each++)
    if (wf_device_assumes(&device, each) != wf_is_about_hardware(each))
      candidates |= wf_assumption_bit(each);
  if (remains_without(d, fault, candidates))
    return 0;
  for (; candidates; candidates &= candidates - 1)
    if (!remains_without(d, fault, candidates & -candidates))
      rests_on |= candidates & -candidates;
  return rests_on;
}

static wf_edits kept_edits(const describer *d, const wf_edits *edits) {
  wf_edits copies = {0};
  for (int i = 0; i < edits->count; i++) {
    wf_edit edit = edits->items[i];
    wf_function holder = {.name = "",
                          .instructions = {&edit.instruction, 1, 1}};
    edit.instruction = *wf_copy_code(d->arena, &(wf_code){&holder, 1})
                            .functions->instructions.items;
    *WF_PUSH(d->arena, &copies) = edit;
  }
  return copies;
}

static void add_fault(describer *d, const wf_open_fault *fault,
                      wf_function_fault told, const wf_edits *repair) {
  if (is_repeat(d, fault, told.signature))
    return;
  told.obligation = d->result.checks.items[fault->obligation];
  told.ends[0] = end_of(d, fault->effects[0]);
  told.ends[1] = end_of(d, fault->effects[1]);
  wf_excerpt_fault(d->arena, d->subject->code, &fault->path, repair, &told);
  told.first = fault->path.count ? fault->path.items[0] : -1;
  told.last = fault->path.count ? fault->path.items[fault->path.count - 1] : -1;
  told.edits = kept_edits(d, repair);
  for (int i = 1; i < fault->path.count; i++)
    told.in_loop |= fault->path.items[i] <= fault->path.items[i - 1];
  const char *key =
      wf_format(d->arena, "%d %s", (int)told.obligation.kind, told.signature);
  wf_assumption_set *known = wf_map_find(&d->judge->rests_on, key, strlen(key));
  if (!known && !d->judge->brief)
    *(known = WF_MAP_ADD(d->arena, &d->judge->rests_on, key, strlen(key),
                         wf_assumption_set)) = find_assumptions(d, fault);
  told.rests_on |= known ? *known : 0;
  *WF_PUSH(d->arena, &d->result.faults) = told;
}

static void add_answered_fault(describer *d, const wf_open_fault *fault) {
  const char *reason;
  wf_shortfalls shortfalls =
      wf_explain_question(d->subject->examiner, fault->question, &reason);
  for (const wf_shortfall *each = shortfalls.items;
       each < shortfalls.items + shortfalls.count; each++) {
    const wf_record *record = &each->witness.record;
    wf_edits repair = repair_in_code(d, fault, each);
    bool of_p0 = wf_starts_with(record->summary, "P0");
    add_fault(d, fault,
              (wf_function_fault){
                  .kind = record->kind,
                  .signature = record->signature,
                  .summary = wf_format(d->arena, "%s%s",
                                       of_p0 ? "The wave" : "In the witness, ",
                                       record->summary + (of_p0 ? 2 : 0)),
                  .witness = &each->witness,
                  .rests_on =
                      record->rests_on &
                      (wf_assumption_bit(WF_ASSUME_FLAT_RESULTS_IN_ORDER) - 1)},
              &repair);
  }
  if (!shortfalls.count)
    d->result.reason = reason;
}

static void add_open_fault(describer *d, const wf_open_fault *fault) {
  if (fault->question)
    add_answered_fault(d, fault);
  else
    add_fault(d, fault,
              (wf_function_fault){.kind = fault->kind,
                                  .signature = kept(d, fault->signature),
                                  .pattern = kept(d, fault->pattern),
                                  .summary = kept(d, fault->summary)},
              &fault->repair);
}

// A pair within the function is the better example.
static bool has_foreign_end(const describer *d, const wf_open_fault *fault) {
  for (int end = 0; end < 2; end++)
    if (fault->effects[end] != WF_NO_EFFECT &&
        wf_stands_for_others(
            &d->subject->source->effects.items[fault->effects[end]]))
      return true;
  return false;
}

static void describe(describer *d) {
  const wf_open_verdict *verdict = d->verdict;
  for (int i = 0; i < verdict->checks.count; i++) {
    wf_obligation check = verdict->checks.items[i];
    check.subject = check.first.node == WF_NO_EFFECT ? check.subject
                                                     : kept(d, check.subject);
    check.reason = kept(d, check.reason);
    *WF_PUSH(d->arena, &d->result.checks) = check;
  }
  d->result.reason = kept(d, verdict->reason);
  for (int turn = 0; turn < 2; turn++)
    for (int i = 0; i < verdict->faults.count; i++)
      if (has_foreign_end(d, &verdict->faults.items[i]) == turn)
        add_open_fault(d, &verdict->faults.items[i]);
  d->result.soundness =
      verdict->soundness == WF_UNSOUND && !d->result.faults.count
          ? WF_INCONCLUSIVE
          : verdict->soundness;
  d->result.reason =
      d->result.soundness == WF_INCONCLUSIVE ? d->result.reason : NULL;
}

wf_function_result wf_validate_function(wf_function_judge *judge,
                                        wf_open_subject subject) {
  subject.assumptions = judge->assumptions;
  subject.examiner = wf_examiner_for(judge->examiners, &subject.target);
  wf_arena *scratch = wf_arena_new();
  wf_open_verdict verdict = wf_judge_open_function(scratch, &subject);
  describer d = {judge,
                 judge->arena,
                 &subject,
                 &verdict,
                 {.line = subject.source->line,
                  .instructions = subject.code->instructions.count,
                  .target = subject.target,
                  .vacuous = verdict.vacuous}};
  d.result.name = kept(&d, subject.source->name);
  describe(&d);
  wf_arena_free(scratch);
  return d.result;
}
