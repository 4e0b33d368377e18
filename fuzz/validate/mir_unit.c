// llc runs the passes that the flags name. Then it takes their output through
// the passes after them, since only assembly can be judged.
#include "validate/mir_unit.h"

#include "llc/flags.h"
#include "llc/mir_edit.h"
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

static wf_strings flags_for(const wf_unit_of_code *unit, const passes *p,
                            const char *stage_flag, bool lists) {
  wf_strings flags = wf_flags_with(unit->arena, &p->flags, "-x=mir");
  wf_set_flag(unit->arena, &flags, "-disable-verify");
  wf_set_flag(unit->arena, &flags, stage_flag);
  if (lists)
    wf_set_flag(unit->arena, &flags,
                wf_format(unit->arena, "-print-before=%s", legalizer));
  return flags;
}

static wf_llc_run run_later_passes(const wf_unit_of_code *unit, const passes *p,
                                   const char *mir, bool lists) {
  wf_strings flags = flags_for(
      unit, p,
      wf_format(unit->arena, "-start-after=%s",
                stage_of(p->last) >= COUNTER            ? "branch-relaxation"
                : strcmp(p->last, "post-RA-sched") == 0 ? "postmisched"
                                                        : p->last),
      lists);
  if (fnmatch("@(*legaliz*|*regbank*|*-combiner|instruction-select|localizer|*"
              "global-isel*)",
              p->last, FNM_EXTMATCH) == 0 &&
      stage_of(p->last) == EARLY)
    wf_set_flag(unit->arena, &flags, "-global-isel");
  wf_llc_run run = wf_run_llc(unit->arena, unit->llc, &flags, mir);
  if (run.status != WF_LLC_DONE)
    run.reason = wf_format(
        unit->arena, "the output of %s could not be made into assembly: %s",
        p->last, run.reason);
  return run;
}

// Returns why a function may be missing from them.
static const char *list_before_legalizer(const wf_unit_of_code *unit,
                                         const passes *p, const char *labelled,
                                         wf_listing_texts *texts) {
  wf_strings flags = flags_for(unit, p, p->flag, true);
  wf_llc_run run = wf_run_llc(unit->arena, unit->llc, &flags, labelled);
  const char *dump = run.errors;
  if (run.status == WF_LLC_DONE && p->last) {
    run = run_later_passes(unit, p, run.output, true);
    dump = wf_format(unit->arena, "%s%s", dump, run.errors);
  }
  *texts = wf_split_dump(unit->arena, dump);
  return run.reason
             ? wf_format(unit->arena, "on the labelled input, %s", run.reason)
             : "llc printed no machine IR for it on standard error";
}

static const char *complete_text(const wf_unit_of_code *unit, const passes *p) {
  if (unit->hurried || !strstr(unit->text, "::"))
    return unit->text;
  wf_strings flags = flags_for(unit, p, "-run-pass=none", false);
  wf_llc_run run = wf_run_llc(unit->arena, unit->llc, &flags, unit->text);
  return run.status == WF_LLC_DONE
             ? wf_with_printed_memory(unit->arena, unit->text, run.output)
             : unit->text;
}

// A test may use an instruction that its target lacks, which llc cannot print.
// The other functions are then printed one by one.
static void judge_function(wf_unit_of_code *unit, const passes *p,
                           const char *output, wf_printed_code *whole,
                           wf_function_request request) {
  wf_function_result *result =
      WF_PUSH(unit->judge.arena, &unit->out->functions);
  if (whole->assembly) {
    wf_judge_printed_function(unit, whole, request, result);
    return;
  }
  wf_llc_run run = run_later_passes(
      unit, p, wf_with_one_body(unit->arena, output, request.source->name),
      false);
  if (run.status == WF_LLC_DONE)
    wf_judge_printed_function(
        unit,
        &(wf_printed_code){.assembly = run.output, .listings = whole->listings},
        request, result);
  else
    *result = wf_unjudged_function(unit, request.source, run.reason);
}

struct wf_listed_mir {
  const char *output; // of the passes that the flags name
  wf_open_functions sources;
  wf_printed_code printed;
  const char *why_unlisted;
};

// From the legalizer on, no pass moves an access, so the input is its own
// listing.
static bool run_passes(wf_unit_of_code *unit, const passes *p, bool hardens,
                       wf_listed_mir *listed) {
  wf_strings flags = flags_for(unit, p, p->flag, false);
  wf_llc_run run;
  if (!wf_compile_unit(unit, &flags, unit->text, &run))
    return false;
  for (char *soft = hardens ? strstr(run.output = wf_format(unit->arena, "%s",
                                                            run.output),
                              "_soft ")
                            : NULL;
       soft; soft = strstr(soft, "_soft "))
    memset(soft, ' ', strlen("_soft"));
  wf_llc_run end = p->last ? run_later_passes(unit, p, run.output, false) : run;
  if (end.status != WF_LLC_DONE && p->start == EARLY) {
    unit->out->failure = wf_format(unit->judge.arena, "%s", end.reason);
    return false;
  }
  wf_listing_texts texts = wf_split_mir(unit->arena, complete_text(unit, p));
  wf_strings scopes =
      wf_number_mir_scopes(unit->arena, unit->text, unit->llc->major);
  wf_open_functions sources = {0};
  for (int f = 0; f < texts.count; f++) {
    wf_listing listing = wf_read_listing(unit->arena, &texts.items[f]);
    *WF_PUSH(unit->arena, &sources) = wf_read_mir_source(
        unit->arena, &listing, p->start <= LEGALIZER ? &scopes : NULL);
  }
  const char *why_unlisted = "it was not found in the file";
  if (p->start == EARLY)
    why_unlisted = list_before_legalizer(
        unit, p, wf_label_mir(unit->arena, unit->text, &sources), &texts);
  // llc runs no pass at all if it is told to start at one that it does not
  // meet.
  if (!texts.count && sources.count) {
    unit->out->failure = wf_format(
        unit->judge.arena, "%s did not show that it ran the legalizer after %s",
        unit->llc->path, p->last ? p->last : p->first);
    return false;
  }
  *listed = (wf_listed_mir){
      run.output,
      sources,
      {.assembly = end.status == WF_LLC_DONE ? end.output : NULL},
      why_unlisted};
  wf_index_listings(unit->arena, &texts, &listed->printed);
  return true;
}

static wf_function_request request_for(const wf_listed_mir *listed, int index) {
  const wf_open_function *source = &listed->sources.items[index];
  return (wf_function_request){
      source,
      .why_unlisted = wf_needs_labels(source) ? listed->why_unlisted : NULL};
}

static void judge_passes(wf_unit_of_code *unit, passes p, bool hardens) {
  wf_listed_mir listed = {0};
  if (p.start == LATE)
    unit->out->skipped =
        "it runs only passes that come after waitcnt insertion";
  else if (!run_passes(unit, &p, hardens, &listed))
    return;
  for (int i = 0; i < listed.sources.count; i++)
    if (wf_is_wanted(unit, listed.sources.items[i].name))
      judge_function(unit, &p, listed.output, &listed.printed,
                     request_for(&listed, i));
}

static passes from_legalizer(const wf_unit_of_code *unit) {
  return (passes){find_passes(unit).flags, legalizer, NULL,
                  wf_format(unit->arena, "-start-before=%s", legalizer),
                  LEGALIZER};
}

wf_strings wf_flags_from_legalizer(const wf_unit_of_code *unit) {
  passes p = from_legalizer(unit);
  return flags_for(unit, &p, p.flag, false);
}

wf_listed_mir *wf_list_mir(wf_unit_of_code *unit) {
  wf_listed_mir *listed = WF_NEW(unit->arena, wf_listed_mir, 1);
  passes p = from_legalizer(unit);
  return run_passes(unit, &p, false, listed) ? listed : NULL;
}

wf_function_result wf_judge_listed_mir(wf_unit_of_code *unit,
                                       wf_listed_mir *listed, const char *name,
                                       const wf_function *code) {
  wf_function_result result = {.soundness = WF_INCONCLUSIVE};
  for (int i = 0; i < listed->sources.count; i++) {
    wf_function_request request = request_for(listed, i);
    request.substitute = code;
    if (strcmp(request.source->name, name) == 0)
      wf_judge_printed_function(unit, &listed->printed, request, &result);
  }
  return result;
}

void wf_judge_mir_unit(wf_unit_of_code *unit) {
  judge_passes(unit, find_passes(unit), false);
}

void wf_judge_mir_variant(wf_unit_of_code *unit, wf_mir_variant variant) {
  judge_passes(unit,
               (passes){find_passes(unit).flags, legalizer, legalizer,
                        wf_format(unit->arena, "-run-pass=%s", legalizer),
                        LEGALIZER},
               variant == WF_MIR_WITH_HARD_WAITS);
}

bool wf_mir_is_legalized(const wf_unit_of_code *unit) {
  return find_passes(unit).start <= LEGALIZER;
}

const char *wf_early_mir_pass(const wf_unit_of_code *unit) {
  passes p = find_passes(unit);
  return p.start != EARLY ? NULL : p.first == p.last ? p.first : "";
}
