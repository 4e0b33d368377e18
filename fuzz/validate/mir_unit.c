// llc runs the passes that the flags name. Then it takes their output through
// the passes after them, since only assembly can be judged.
#include "validate/mir_unit.h"

#include "llc/flags.h"
#include "llc/mir_label.h"
#include "llc/mir_source.h"
#include "validate/run_lines.h"

#include <fnmatch.h>
#include <string.h>

static const char legalizer[] = "si-memory-legalizer",
                  counter[] = "si-insert-waitcnts";

// Where a pass stands to those two.
typedef enum stage { EARLY, LEGALIZER, COUNTER, LATE } stage;

static stage stage_of(const char *pass) {
  static const char late[] =
      "@(si-@(mode-register|insert-hard-clauses|late-branch-lowering|pre-emit-"
      "peephole)|post-RA-hazard-rec|"
      "amdgpu-@(set-wave-priority|wait-sgpr-hazards|lower-vgpr-encoding|insert-"
      "delay-alu|"
      "preload-kern-arg-prolog|resource-usage)|branch-relaxation|"
      "livedebugvalues|none)";
  return strcmp(pass, legalizer) == 0             ? LEGALIZER
         : strcmp(pass, counter) == 0             ? COUNTER
         : fnmatch(late, pass, FNM_EXTMATCH) == 0 ? LATE
                                                  : EARLY;
}

typedef struct passes {
  wf_strings flags;         // without those that name passes
  const char *first, *last; // the latter is NULL if llc runs on to the end
  const char *flag;         // that runs them
  stage start;
} passes;

// Both pass managers know a pass by one name.
static passes find_passes(const wf_unit_of_code *unit) {
  wf_arena *arena = unit->arena;
  const wf_strings *given = &unit->out->flags;
  passes found = {.flags = wf_flags_without(
                      arena, given, "@(run-pass|passes|start-*|stop-*)")};
  const char *list = wf_flag_value(arena, given, "run-pass");
  const char *after = wf_flag_value(arena, given, "start-after");
  const char *before = wf_flag_value(arena, given, "start-before");
  list = list ? list : wf_flag_value(arena, given, "passes");
  if (!list) {
    found.first = after ? after : before ? before : legalizer;
    found.flag = wf_format(arena, "-start-%s=%s", after ? "after" : "before",
                           found.first);
    found.start = stage_of(found.first);
    found.start +=
        after && (found.start == LEGALIZER || found.start == COUNTER);
    return found;
  }
  wf_text named = {.arena = arena};
  for (const char *at = list; *at; at += strcspn(at, ","), at += *at == ',') {
    const char *pass = wf_copy_text(arena, at, strcspn(at, ","));
    if (strpbrk(pass, "<(") || strstr(pass, "verif"))
      continue;
    found.first = found.first ? found.first : pass;
    found.last = pass;
    wf_appendf(&named, ",%s", pass);
  }
  found.start = found.first ? stage_of(found.first) : LATE;
  found.flag =
      found.first ? wf_format(arena, "-run-pass=%s", named.data + 1) : NULL;
  return found;
}

// A run that `lists` is only for its dump, and its failure is not the unit's.
static wf_llc_run run_passes(wf_unit_of_code *unit, const passes *p,
                             const char *text, bool lists) {
  wf_strings flags = wf_flags_with(unit->arena, &p->flags, "-x=mir");
  wf_set_flag(unit->arena, &flags, "-disable-verify");
  if (lists)
    wf_set_flag(unit->arena, &flags,
                wf_format(unit->arena, "-print-before=%s", legalizer));
  wf_strings first = wf_flags_with(unit->arena, &flags, p->flag);
  wf_llc_run run;
  if (lists)
    run = wf_run_llc(unit->arena, unit->llc, &first, text);
  else
    wf_compile_unit(unit, &first, text, &run);
  if (run.status != WF_LLC_DONE || !p->last)
    return run;
  const char *early_errors = run.errors;
  wf_set_flag(
      unit->arena, &flags,
      wf_format(unit->arena, "-start-after=%s",
                stage_of(p->last) >= COUNTER ? "branch-relaxation" : p->last));
  run = wf_run_llc(unit->arena, unit->llc, &flags, run.output);
  run.errors = wf_format(unit->arena, "%s%s", early_errors, run.errors);
  if (run.status != WF_LLC_DONE && !lists)
    unit->out->failure =
        wf_format(unit->judge.arena,
                  "the output of %s could not be made into assembly: %s",
                  p->last, run.reason);
  return run;
}

// From the legalizer on, no pass moves an access, so the input is its own
// listing.
void wf_judge_mir_unit(wf_unit_of_code *unit) {
  passes p = find_passes(unit);
  if (p.start == LATE) {
    unit->out->skipped =
        "it runs only passes that come after waitcnt insertion";
    return;
  }
  wf_llc_run run = run_passes(unit, &p, unit->text, false);
  if (run.status != WF_LLC_DONE)
    return;
  wf_listing_texts texts = wf_split_mir(unit->arena, unit->text);
  wf_strings scopes =
      wf_number_mir_scopes(unit->arena, unit->text, unit->llc->major);
  wf_open_functions sources = {0};
  for (int f = 0; f < texts.count; f++) {
    wf_listing listing = wf_read_listing(unit->arena, &texts.items[f]);
    *WF_PUSH(unit->arena, &sources) = wf_read_mir_source(
        unit->arena, &listing, p.start <= LEGALIZER ? &scopes : NULL);
  }
  wf_printed_code printed = {.assembly = run.output};
  const char *why_unlisted =
      "llc printed no machine IR for it on standard error";
  if (p.start == EARLY) {
    run = run_passes(unit, &p, wf_label_mir(unit->arena, unit->text, &sources),
                     true);
    texts = wf_split_dump(unit->arena, run.errors);
    why_unlisted =
        run.reason
            ? wf_format(unit->arena, "on the labelled input, %s", run.reason)
            : why_unlisted;
  }
  wf_index_listings(unit->arena, &texts, &printed);
  for (const wf_open_function *source = sources.items;
       source < sources.items + sources.count; source++) {
    wf_function_request request = {
        source, .why_unlisted = wf_needs_labels(source) ? why_unlisted : NULL};
    if (wf_is_wanted(unit, source->name))
      wf_judge_printed_function(
          unit, &printed, request,
          WF_PUSH(unit->judge.arena, &unit->out->functions));
  }
}
