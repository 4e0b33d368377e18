// The oracles need every kernel, and the inline assembly that holds arguments
// and results in place. A reader needs neither. Code without them cannot be
// judged, so a cut is kept if llc still prints the faulty sequence.
#include "reduce/reproducer.h"

#include "blame/inspection.h"
#include "program/ir.h"
#include "reports/pattern.h"
#include "reports/prose.h"

#include <string.h>

#define ASSEMBLY "asm sideeffect \"; "
#define SCHEDULING_BARRIER "@llvm.amdgcn.sched.barrier"

// What becomes of the marker that reads a result; the best is first.
typedef enum result_use {
  DROPPED,
  STORED,
  STORED_VOLATILE,
  STORED_LAST, // after a barrier to the scheduler
  MARKED
} result_use;

typedef struct cutter {
  wf_arena *arena;
  const wf_llc *llc;
  const wf_finding *finding;
  wf_code_patterns patterns;
  wf_reproducer best;
} cutter;

// Without comments and directives. NULL unless every pattern matches.
static const char *faulty_lines(const cutter *work, const wf_strings *flags,
                                const char *input) {
  wf_llc_run run = wf_run_llc(work->arena, work->llc, flags, input);
  wf_text excerpt = {.arena = work->arena};
  for (int p = 0; p < work->patterns.count; p++) {
    const char *match =
        run.status == WF_LLC_DONE
            ? wf_match_pattern(work->arena, &work->patterns.items[p],
                               run.output)
            : NULL;
    if (!match)
      return NULL;
    wf_strings lines = wf_split_lines(work->arena, match);
    for (int i = 0; i < lines.count; i++) {
      const char *line = lines.items[i];
      size_t length =
          wf_starts_with(line, " ; out") ? strlen(line) : strcspn(line, ";");
      while (length && line[length - 1] == ' ')
        length--;
      if (length && !wf_starts_with(line, " ."))
        wf_appendf(&excerpt, "%s%.*s\n", *line == ' ' ? " " : "", (int)length,
                   line);
    }
  }
  return wf_text_string(&excerpt);
}

static bool try_cut(cutter *work, const wf_strings *flags, const char *ir) {
  const char *excerpt = faulty_lines(work, flags, ir);
  if (excerpt)
    work->best = (wf_reproducer){.ir = ir, .flags = *flags, .excerpt = excerpt};
  return excerpt != NULL;
}

// ---- Kernels

static bool is_at_fault(const cutter *work, int thread) {
  bool at_fault = false;
  for (int i = 0; i < work->patterns.count; i++)
    at_fault |= work->patterns.items[i].scope.thread == thread ||
                work->patterns.items[i].scope.thread < 0;
  return at_fault;
}

static const char *print_kernels(const cutter *work, bool all) {
  const wf_program *program = work->finding->program;
  wf_ir_module module = {.functions.arena = work->arena,
                         .llvm_major = work->llc->major,
                         .target = &work->finding->target};
  for (int t = 0; t < program->threads.count; t++)
    if (all || is_at_fault(work, t))
      wf_add_ir_kernel(&module, wf_format(work->arena, "P%d", t), program, t);
  wf_text ir = {.arena = work->arena};
  wf_print_ir_module(&ir, &module);
  return wf_text_string(&ir);
}

// ---- Markers

// The marker ends `"v"(i32 VALUE)`.
static void store_result(wf_text *text, wf_strings *variables, const char *line,
                         result_use use) {
  if (use == STORED_LAST)
    wf_append(text, "  call void " SCHEDULING_BARRIER "(i32 0)\n");
  const char *value = strrchr(line, '(') + 1;
  const char *name = wf_format(text->arena, "@result%d", variables->count);
  *WF_PUSH(text->arena, variables) = wf_format(
      text->arena, "%s = external protected addrspace(1) global %.*s\n", name,
      (int)strcspn(value, " "), value);
  wf_appendf(text, "  store %s%.*s, ptr addrspace(1) %s\n",
             use == STORED_VOLATILE ? "volatile " : "",
             (int)strcspn(value, ")"), value, name);
}

static const char *cut_markers(wf_arena *arena, const char *ir, bool pinned,
                               result_use use) {
  wf_strings lines = wf_split_lines(arena, ir), variables = {0};
  wf_text text = {.arena = arena};
  for (int i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    bool is_result = strstr(line, ASSEMBLY "out "),
         kept = strstr(line, ASSEMBLY "pin ")                ? pinned
                : is_result || strstr(line, ASSEMBLY "lds ") ? use == MARKED
                                                             : true;
    if (kept)
      wf_appendf(&text, "%s\n", line);
    else if (is_result && use != DROPPED)
      store_result(&text, &variables, line, use);
  }
  if (use == STORED_LAST && variables.count)
    wf_append(&text, "declare void " SCHEDULING_BARRIER "(i32)\n");
  return wf_format(arena, "%s%s%s", wf_text_string(&text),
                   variables.count ? "\n" : "",
                   wf_joined(arena, &variables, ""));
}

// A load whose result is dropped may rightly go, and that would look like the
// loss of a load.
static bool may_drop_results(const cutter *work) {
  const wf_program *program = work->finding->program;
  if (work->finding->fault->kind != WF_FAULT_WRONG_CODE)
    return true;
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *thread = &program->threads.items[t];
    for (int i = 0; is_at_fault(work, t) && i < thread->statements.count; i++) {
      const wf_statement *statement = &thread->statements.items[i];
      if (statement->result != WF_NO_REGISTER && !statement->is_volatile &&
          statement->ordering == WF_PLAIN)
        return false;
    }
  }
  return true;
}

static void cut_most_markers(cutter *work) {
  const char *whole = work->best.ir;
  wf_strings flags = work->best.flags, tried = {0};
  static const struct {
    bool pinned;
    result_use use;
  } cuts[] = {{false, DROPPED},     {false, STORED}, {false, STORED_VOLATILE},
              {false, STORED_LAST}, {true, DROPPED}, {true, STORED},
              {false, MARKED}};
  *WF_PUSH(work->arena, &tried) = whole;
  for (int i = 0; i < WF_COUNT(cuts); i++) {
    const char *ir =
        cut_markers(work->arena, whole, cuts[i].pinned, cuts[i].use);
    if (wf_has_word(&tried, ir) ||
        (cuts[i].use == DROPPED && !may_drop_results(work)))
      continue;
    if (try_cut(work, &flags, ir))
      return;
    *WF_PUSH(work->arena, &tried) = ir;
  }
}

// ---- Machine IR

// llc prints the implicit operands of wave32 as it will not read them.
static const char *with_whole_vcc(wf_arena *arena, const char *mir) {
  wf_strings lines = wf_split_lines(arena, mir);
  wf_text text = {.arena = arena};
  for (int i = 0; i < lines.count; i++) {
    const char *rest = lines.items[i], *at = strstr(rest, " implicit");
    while (at && strstr(at, "$vcc_lo")) {
      at = strstr(at, "$vcc_lo");
      wf_appendf(&text, "%.*s$vcc", (int)(at - rest), rest);
      rest = at += strlen("$vcc_lo");
    }
    wf_appendf(&text, "%s\n", rest);
  }
  return wf_text_string(&text);
}

// NULL if the fault does not outlive the trip through text. The short form
// leaves out the order of a block's successors, which may matter.
static const char *machine_ir(const cutter *work) {
  wf_arena *arena = work->arena;
  const wf_strings *flags = &work->best.flags;
  wf_strings start = wf_with_flags(
      arena, flags,
      (const char *[]){"-start-before=" WF_WAITCNT_PASS, "-x=mir", NULL});
  for (int whole = 0; whole < 2; whole++) {
    wf_strings stop =
        wf_with_flags(arena, flags,
                      (const char *[]){"-stop-before=" WF_WAITCNT_PASS,
                                       whole ? NULL : "-simplify-mir", NULL});
    wf_llc_run run = wf_run_llc(arena, work->llc, &stop, work->best.ir);
    const char *mir = with_whole_vcc(arena, run.output);
    if (run.status == WF_LLC_DONE && faulty_lines(work, &start, mir))
      return mir;
  }
  return NULL;
}

static const char *kept_text(wf_arena *arena, const char *text) {
  return text ? wf_format(arena, "%s", text) : NULL;
}

wf_reproducer *wf_make_reproducer(wf_arena *arena, const wf_llc *llc,
                                  const wf_finding *finding) {
  cutter work = {.arena = wf_arena_new(), .llc = llc, .finding = finding};
  work.patterns = wf_fault_patterns(work.arena, finding);
  const wf_strings *flags = &finding->origin.llc_flags;
  wf_reproducer *result = NULL;
  if (try_cut(&work, flags, print_kernels(&work, false)) ||
      try_cut(&work, flags, print_kernels(&work, true))) {
    cut_most_markers(&work);
    const char *pass = finding->blame.pass;
    result = WF_NEW(arena, wf_reproducer, 1);
    result->ir = kept_text(arena, work.best.ir);
    result->excerpt = kept_text(arena, work.best.excerpt);
    for (int i = 0; i < work.best.flags.count; i++)
      *WF_PUSH(arena, &result->flags) =
          kept_text(arena, work.best.flags.items[i]);
    if (pass && strcmp(pass, WF_WAITCNT_PASS) == 0)
      result->mir = kept_text(arena, machine_ir(&work));
  }
  wf_arena_free(work.arena);
  return result;
}
