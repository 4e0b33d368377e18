// Guards are numbered within their thread, from 1, in the order that they are
// listed.
#include "verify/why_print.h"

#include "reports/code.h"
#include "reports/wording.h"

#include <assert.h>
#include <string.h>

static const struct {
  const char *name, *words;
  wf_style style;
} needs[] = {
    [WF_NEEDED] = {"needed", "needed", WF_STYLE_GREEN},
    [WF_NEEDED_WEAKER] = {"weaker", "could be weaker", WF_STYLE_YELLOW},
    [WF_NOT_NEEDED] = {"not-needed", "not needed", WF_STYLE_YELLOW},
    [WF_NEED_UNKNOWN] = {"inconclusive", "inconclusive", WF_STYLE_RED},
};
static_assert(WF_COUNT(needs) == WF_NEED_COUNT, "a row for each need");

static const char *const kind_names[] = {
    [WF_GUARD_WAIT] = "wait",
    [WF_GUARD_CACHE_ACTION] = "cache-action",
    [WF_GUARD_CACHE_BITS] = "cache-bits",
};

static const char *text_at(wf_arena *arena, const wf_explanation *e,
                           wf_place place) {
  return wf_instruction_text(arena,
                             wf_placed_instruction(e->subject.threads, place));
}

static int number_of(const wf_explanation *e, const wf_guard *guard) {
  int number = 0;
  for (const wf_guard *at = e->code.guards.items; at <= guard; at++)
    number += at->place.thread == guard->place.thread;
  return number;
}

static const char *label_of(wf_arena *arena, const wf_explanation *e,
                            const wf_guard *guard) {
  return wf_format(arena, "P%d.%d", guard->place.thread, number_of(e, guard));
}

static const char *answer_of(wf_arena *arena, const wf_guard *guard) {
  return wf_format(arena, "%s%s%s",
                   guard->kind == WF_GUARD_CACHE_BITS ? "bits " : "",
                   needs[guard->need].words,
                   guard->added ? ", and missing from the code" : "");
}

static const char *heading(wf_arena *arena, const wf_explanation *e) {
  return wf_format(arena, "%s on %s, from %s", e->subject.program->name,
                   e->subject.target.name,
                   wf_origin_words(arena, &e->subject.origin));
}

// What must be said about the code as it came, or NULL.
static const char *warning(wf_arena *arena, const wf_explanation *e) {
  const wf_verdict *verdict = e->subject.verdict;
  if (verdict->soundness == WF_INCONCLUSIVE)
    return wf_format(arena, "Inconclusive: %s.", verdict->reason);
  if (verdict->soundness == WF_SOUND)
    return verdict->vacuous ? "The test forbids no outcome, so it needs little."
                            : NULL;
  return e->code.explained
             ? "The code is unsound as it stands; 'wavefence check' shows how. "
               "What follows is about the code with its repair."
             : "The code is unsound, and no repair was found; 'wavefence "
               "check' shows the fault.";
}

// A fault's summary speaks of a marked instruction, and nothing is marked here.
static const char *describe_fault(wf_arena *arena, const wf_finding *subject,
                                  const wf_fault *fault) {
  static const char marked[] = "marked ";
  const char *words = fault->summary, *at = strstr(words, marked);
  if (at)
    words = wf_format(arena, "%.*s%s", (int)(at - words), words,
                      at + strlen(marked));
  const wf_instruction *culprit = wf_found_instruction(subject, fault->place);
  if (at && culprit)
    words = wf_format(arena, "%.*s (at %s).", (int)strlen(words) - 1, words,
                      wf_instruction_text(arena, culprit));
  if (!fault->outcome || fault->kind != WF_FAULT_FORBIDDEN_OUTCOME)
    return words;
  return wf_format(arena, "%s The test can end with %s", words, fault->outcome);
}

// One or two sentences on a guard, or NULL.
static const char *remark(wf_arena *arena, const wf_explanation *e,
                          const wf_guard *guard) {
  if (guard->need == WF_NEED_UNKNOWN)
    return wf_format(arena, "%s.", guard->reason);
  if (guard->without)
    return wf_format(arena, "Without %s: %s",
                     guard->kind == WF_GUARD_CACHE_BITS ? "them" : "it",
                     describe_fault(arena, &e->subject, guard->without));
  if (guard->covered_by)
    return wf_format(arena, "Only while %s stays: they cannot both go.",
                     label_of(arena, e, guard->covered_by));
  if (guard->need == WF_NOT_NEEDED && !guard->goes_with_others)
    return "It cannot go together with all the others that are not needed.";
  return NULL;
}

static const char *summary(wf_arena *arena, const wf_explanation *e) {
  int counts[WF_NEED_COUNT] = {0}, together = 0;
  for (int i = 0; i < e->code.guards.count; i++) {
    counts[e->code.guards.items[i].need]++;
    together += e->code.guards.items[i].goes_with_others;
  }
  if (!e->code.guards.count)
    return "The code has no wait, cache action or cache bit.";
  wf_text text = {.arena = arena};
  wf_append(&text, "In this program");
  for (int need = 0, listed = 0; need < WF_NEED_COUNT; need++)
    if (counts[need])
      wf_appendf(&text, "%s %d %s", listed++ ? "," : ":", counts[need],
                 needs[need].words);
  if (counts[WF_NOT_NEEDED] > 1)
    wf_appendf(&text, "; %d can go at once", together);
  wf_append(&text, ".");
  if (counts[WF_NOT_NEEDED] || counts[WF_NEEDED_WEAKER])
    wf_append(&text, " Another program may need what this one does not.");
  return wf_text_string(&text);
}

static void add_story(wf_document *row, const char *label,
                      const wf_fault *fault) {
  if (!fault || fault->kind == WF_FAULT_WAIT_HAZARD ||
      !fault->witness.story.count)
    return;
  const wf_witness *witness = &fault->witness;
  wf_document *story = wf_add_part(row, "The execution without %s", label);
  story->folded = true;
  if (witness->placement)
    wf_add_paragraph(story, "%s", witness->placement);
  for (int i = 0; i < witness->story.count; i++)
    wf_add_block(story, WF_BLOCK_STEP, "%s", witness->story.items[i]);
}

// `guard` is NULL for an instruction that is only there to be seen.
static void add_instruction(wf_document *table, const wf_explanation *e,
                            wf_place place, const wf_guard *guard) {
  wf_arena *arena = table->arena;
  const char *label = guard ? label_of(arena, e, guard) : "";
  wf_document *row = wf_add_row(table);
  wf_add_cell(row, "%s", label);
  wf_add_code_words(wf_add_cell(row, NULL), WF_STYLE_PLAIN,
                    text_at(arena, e, place));
  wf_document *answer = wf_add_cell(row, NULL);
  if (!guard)
    return;
  wf_add_words(answer, needs[guard->need].style, "%s", answer_of(arena, guard));
  if (guard->need == WF_NEEDED_WEAKER) {
    wf_document *enough = wf_add_paragraph(row, "Enough here: ");
    wf_add_code_words(enough, WF_STYLE_PLAIN,
                      wf_instruction_text(arena, &guard->weakest));
    wf_add_words(enough, WF_STYLE_PLAIN, ".");
  }
  const char *words = remark(arena, e, guard);
  if (words)
    wf_add_paragraph(row, "%s", words);
  add_story(row, label, guard->without);
}

// Accesses and barriers are listed too, to show where each guard stands.
static void add_thread(wf_document *document, const wf_explanation *e,
                       int thread, int *next) {
  const wf_code *code = &e->subject.threads[thread];
  wf_document *table = wf_add_table(
      document, (const char *[]){wf_format(document->arena, "P%d", thread),
                                 "Instruction", "Answer", "Why", NULL});
  for (int f = 0; f < code->count; f++)
    for (int i = 0; i < code->functions[f].instructions.count; i++) {
      wf_place place = {thread, f, i};
      const wf_instruction *in =
          wf_placed_instruction(e->subject.threads, place);
      if (*next < e->code.guards.count &&
          wf_same_place(e->code.guards.items[*next].place, place))
        add_instruction(table, e, place, &e->code.guards.items[(*next)++]);
      else if (wf_orders_memory(in) || in->opcode->unit == WF_UNIT_SMEM ||
               in->opcode->unit == WF_UNIT_LABEL ||
               (in->operand_count && in->operands->kind == WF_OPERAND_LABEL))
        add_instruction(table, e, place, NULL);
    }
}

void wf_add_explanation(wf_document *document,
                        const wf_explanation *explanation) {
  wf_arena *arena = document->arena;
  wf_document *title =
      wf_add_block(document, WF_BLOCK_TITLE, "%s", heading(arena, explanation));
  const char *words = warning(arena, explanation);
  if (words)
    wf_add_paragraph(title, "%s", words);
  if (!explanation->code.explained)
    return;
  wf_add_paragraph(title, "%s", summary(arena, explanation));
  int next = 0;
  for (int t = 0; t < explanation->subject.program->threads.count; t++)
    add_thread(document, explanation, t, &next);
  assert(next == explanation->code.guards.count);
}

static json_t *fault_json(const wf_fault *fault) {
  if (!fault)
    return json_null();
  json_t *story = json_array();
  for (int i = 0; i < fault->witness.story.count; i++)
    json_array_append_new(story, wf_json_text(fault->witness.story.items[i]));
  return json_pack("{ss so so so so}", "kind", wf_fault_kind_name(fault->kind),
                   "summary", wf_json_text(fault->summary), "outcome",
                   wf_json_text(fault->outcome), "placement",
                   wf_json_text(fault->witness.placement), "story", story);
}

static json_t *guard_json(wf_arena *arena, const wf_explanation *e,
                          const wf_guard *guard) {
  const wf_guard *other = guard->covered_by;
  int line = wf_placed_instruction(e->subject.threads, guard->place)->line;
  bool has_line = line > 0 && e->subject.origin.kind == WF_ORIGIN_ASSEMBLY;
  return json_pack(
      "{ss si so ss so sb ss so so sb so so}", "id", label_of(arena, e, guard),
      "thread", guard->place.thread, "line",
      has_line ? json_integer(line) : json_null(), "kind",
      kind_names[guard->kind], "instruction",
      wf_json_text(text_at(arena, e, guard->place)), "missing", guard->added,
      "answer", needs[guard->need].name, "without", fault_json(guard->without),
      "weakest",
      wf_json_text(guard->need == WF_NEEDED_WEAKER
                       ? wf_instruction_text(arena, &guard->weakest)
                       : NULL),
      "goes_with_others", guard->goes_with_others, "covered_by",
      wf_json_text(other ? label_of(arena, e, other) : NULL), "reason",
      wf_json_text(guard->need == WF_NEED_UNKNOWN ? guard->reason : NULL));
}

json_t *wf_explanation_json(wf_arena *arena,
                            const wf_explanation *explanation) {
  static const char *const verdicts[] = {[WF_SOUND] = "sound",
                                         [WF_UNSOUND] = "unsound",
                                         [WF_INCONCLUSIVE] = "inconclusive"};
  const wf_finding *subject = &explanation->subject;
  const wf_verdict *verdict = subject->verdict;
  json_t *guards = json_array();
  for (int i = 0; i < explanation->code.guards.count; i++)
    json_array_append_new(
        guards,
        guard_json(arena, explanation, &explanation->code.guards.items[i]));
  return json_pack(
      "{so so ss so ss sb so so so}", "test",
      wf_json_text(subject->program->name), "file", wf_json_text(subject->path),
      "mcpu", subject->target.name, "origin",
      wf_json_text(wf_origin_words(arena, &subject->origin)), "verdict",
      verdicts[verdict->soundness], "vacuous", verdict->vacuous, "reason",
      wf_json_text(verdict->reason), "fault",
      fault_json(verdict->faults.count ? verdict->faults.items : NULL),
      "instructions", guards);
}
