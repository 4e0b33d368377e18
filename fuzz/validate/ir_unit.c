// What is judged is llc's code for the user's own text. A second run, on the
// labelled text, prints the machine IR that ties that code to its source. A
// third, with padding, is for kernels that have nothing to order.
#include "validate/ir_unit.h"

#include "graph/inlining.h"
#include "ir/pad.h"
#include "ir/read.h"
#include "llc/flags.h"

#include <string.h>

static const char no_dump[] =
    "llc printed no machine IR for it on standard error";

typedef struct module {
  wf_ir_layout layout;
  wf_labelled_ir labelled;
  wf_open_functions functions;
} module;

wf_scope wf_widest_release(const wf_open_functions *functions) {
  wf_scope widest = WF_SINGLETHREAD;
  for (const wf_open_function *each = functions->items;
       each < functions->items + functions->count; each++)
    for (const wf_effect *effect = each->effects.items;
         effect < each->effects.items + each->effects.count; effect++)
      if (wf_effect_releases(effect) && effect->spaces & WF_GLOBAL &&
          effect->scope > widest)
        widest = effect->scope;
  return widest;
}

static bool read_module(const wf_unit_of_code *unit, const char *text,
                        module *m, wf_error *error) {
  m->layout = wf_find_ir_layout(unit->arena, text);
  m->labelled = wf_label_ir(unit->arena, text, &m->layout);
  return wf_read_ir(unit->options->llvm, unit->arena, &m->labelled,
                    &m->functions, error);
}

// llc may inline any callee, so a caller is listed if its callee would be.
static bool *find_listed(const wf_unit_of_code *unit,
                         const wf_open_functions *functions) {
  bool *listed = WF_NEW(unit->arena, bool, functions->count);
  wf_map names = {0};
  for (bool changed = true; changed;) {
    changed = false;
    for (int f = 0; f < functions->count; f++) {
      const wf_open_function *function = &functions->items[f];
      bool needs =
          !listed[f] && (function->is_unnamed || wf_needs_labels(function));
      for (int e = 0; !listed[f] && e < function->effects.count; e++) {
        const char *callee = function->effects.items[e].name;
        needs |= callee && (function->is_kernel ||
                            wf_map_find(&names, callee, strlen(callee)));
      }
      if (needs)
        changed = listed[f] = *WF_MAP_GET(unit->arena, &names, function->name,
                                          strlen(function->name), bool) = true;
    }
  }
  return listed;
}

// Buffer pointers with labels fail the verifier of some releases.
static wf_strings dump_flags(const wf_unit_of_code *unit,
                             const wf_strings *flags,
                             const wf_open_functions *functions,
                             const bool *listed) {
  enum { LONGEST_FILTER = 1 << 20 };
  wf_strings more = wf_flags_with(unit->arena, flags, "-disable-verify");
  wf_set_flag(unit->arena, &more, "-print-before=si-memory-legalizer");
  int unfiltered = more.count;
  size_t length = 0;
  for (int f = 0; f < functions->count && length < LONGEST_FILTER; f++) {
    const char *name =
        functions->items[f].is_unnamed ? "" : functions->items[f].name;
    if (!listed[f])
      continue;
    *WF_PUSH(unit->arena, &more) =
        wf_format(unit->arena, "-filter-print-funcs=%s", name);
    length += !strchr(name, ',')
                  ? strlen(more.items[more.count - 1]) + sizeof name
                  : LONGEST_FILTER;
  }
  more.count = length < LONGEST_FILTER ? more.count : unfiltered;
  return more;
}

// The one whose lines its labels are.
static const wf_open_function *owner_of(wf_arena *arena,
                                        const wf_listing_text *text,
                                        const wf_open_functions *functions) {
  wf_listing listing = wf_read_listing(arena, text);
  wf_label line = listing.inlined.count ? listing.inlined.items[0] : 0;
  for (int i = 0; !line && i < listing.instructions.count; i++)
    line = listing.instructions.items[i].label;
  int f = functions->count - 1;
  while (f >= 0 && (wf_label)functions->items[f].line > line)
    f--;
  return f >= 0 && functions->items[f].is_unnamed ? &functions->items[f] : NULL;
}

// llc numbers them as it meets them, and prints them in the order of its dumps.
static void find_unnamed(wf_arena *arena, const wf_listing_texts *texts,
                         const wf_open_functions *functions,
                         wf_printed_code *printed) {
  static const char stem[] = "__unnamed_";
  const char *at = printed->assembly;
  for (const wf_listing_text *text = texts->items;
       text < texts->items + texts->count; text++) {
    if (*text->name)
      continue;
    do
      at = strstr(at + 1, stem);
    while (at && at[strspn(at, "_unamed0123456789")] != ':');
    if (!at)
      return;
    const wf_open_function *owner = owner_of(arena, text, functions);
    if (!owner)
      continue;
    *WF_MAP_GET(arena, &printed->symbols, owner->name, strlen(owner->name),
                const char *) = wf_copy_text(arena, at, strcspn(at, ":"));
    *WF_MAP_GET(arena, &printed->listings, owner->name, strlen(owner->name),
                wf_listing_text) = *text;
  }
}

// Returns why a function that should be listed may not be.
static const char *list_machine_ir(const wf_unit_of_code *unit,
                                   const wf_strings *flags, const module *m,
                                   wf_printed_code *printed) {
  wf_llc_run run = wf_run_llc(unit->arena, unit->llc, flags, m->labelled.text);
  if (run.status != WF_LLC_DONE)
    return wf_format(unit->arena, "on the labelled IR, %s", run.reason);
  wf_listing_texts texts = wf_split_dump(unit->arena, run.errors);
  wf_index_listings(unit->arena, &texts, printed);
  printed->assembly = printed->assembly ? printed->assembly : run.output;
  find_unnamed(unit->arena, &texts, &m->functions, printed);
  return no_dump;
}

static void merge_padded(wf_unit_of_code *unit, wf_function_result *plain,
                         wf_function_result padded) {
  for (int i = 0; i < padded.faults.count; i++) {
    bool seen = false;
    for (int j = 0; j < plain->faults.count; j++)
      seen |= strcmp(plain->faults.items[j].signature,
                     padded.faults.items[i].signature) == 0;
    padded.faults.items[i].padded = true;
    if (!seen)
      *WF_PUSH(unit->judge.arena, &plain->faults) = padded.faults.items[i];
  }
  if (plain->soundness == WF_SOUND ||
      (plain->soundness == WF_INCONCLUSIVE && padded.soundness == WF_UNSOUND)) {
    padded.faults = plain->faults;
    padded.instructions = plain->instructions;
    *plain = padded;
  }
  plain->padded = true;
}

static unsigned padding_on(const wf_target *target,
                           const wf_open_function *function) {
  unsigned padding = wf_padding_for(function);
  return padding && !target->tgsplit ? padding | WF_PAD_LDS : padding;
}

// `results` has the index of each function's, or -1.
static void judge_padded(wf_unit_of_code *unit, const wf_strings *flags,
                         const module *plain, const int *results) {
  int count = plain->functions.count;
  unsigned *padding = WF_NEW(unit->arena, unsigned,
                             count + plain->labelled.function_lines.count);
  bool *listed = WF_NEW(unit->arena, bool, count), any = false;
  for (int f = 0; f < count && count == plain->labelled.function_lines.count;
       f++) {
    padding[f] =
        results[f] < 0
            ? 0
            : padding_on(&unit->out->functions.items[results[f]].target,
                         &plain->functions.items[f]);
    any |= listed[f] = padding[f];
  }
  if (!any)
    return;
  wf_padded_ir padded =
      wf_pad_ir(unit->arena, unit->text, &plain->layout, padding);
  module m;
  wf_error error;
  wf_printed_code printed = {0};
  wf_strings dumping = dump_flags(unit, flags, &plain->functions, listed);
  const char *trouble = read_module(unit, padded.text, &m, &error)
                            ? list_machine_ir(unit, &dumping, &m, &printed)
                            : error.message;
  for (int f = 0; f < count; f++) {
    if (!listed[f])
      continue;
    wf_function_result *result = &unit->out->functions.items[results[f]],
                       again = *result;
    again.soundness = WF_INCONCLUSIVE;
    again.vacuous = false;
    again.faults.count = 0;
    again.reason =
        wf_format(unit->judge.arena, "it could not be padded: %s", trouble);
    if (printed.assembly) {
      wf_open_function *source = &m.functions.items[f];
      source->line = result->line;
      for (wf_effect *effect = source->effects.items;
           effect < source->effects.items + source->effects.count; effect++) {
        effect->line = padded.lines.items[effect->line];
        effect->is_padding = !effect->line;
      }
      wf_judge_printed_function(
          unit, &printed,
          (wf_function_request){source, &m.functions, .why_unlisted = trouble},
          &again);
    }
    merge_padded(unit, result, again);
  }
}

static void name_outside_callees(wf_unit_of_code *unit,
                                 const wf_open_functions *functions,
                                 const int *results) {
  wf_map defined = {0};
  for (int f = 0; f < functions->count; f++)
    WF_MAP_GET(unit->arena, &defined, functions->items[f].name,
               strlen(functions->items[f].name), bool);
  for (int f = 0; f < functions->count; f++)
    for (int e = 0; results[f] >= 0 && e < functions->items[f].effects.count;
         e++) {
      const wf_effect *call = &functions->items[f].effects.items[e];
      if (call->kind != WF_EFFECT_CALL || !call->name ||
          wf_map_find(&defined, call->name, strlen(call->name)))
        continue;
      unit->out->functions.items[results[f]].outside_callee =
          wf_format(unit->judge.arena, "%s", call->name);
      break;
    }
}

// If every function keeps a processor of its own, --mcpu has no effect.
static bool check_processor(wf_unit_of_code *unit,
                            const wf_open_functions *functions) {
  wf_target own;
  wf_error error;
  for (int f = 0; f < functions->count; f++)
    if (!functions->items[f].processor ||
        !wf_parse_target(functions->items[f].processor, &own, &error) ||
        strcmp(own.processor, unit->out->target.processor) == 0)
      return true;
  if (!functions->count || !unit->options->targets.count)
    return true;
  wf_fail_at(&error, unit->out->path, functions->items->line, 0,
             "its \"target-cpu\" is %s, which llc keeps, so it cannot be "
             "compiled for %s",
             functions->items->processor, unit->out->target.processor);
  unit->out->error = wf_format(unit->judge.arena, "%s", error.message);
  return false;
}

void wf_judge_ir_unit(wf_unit_of_code *unit) {
  module m;
  wf_error error;
  wf_llc_run run;
  bool readable = read_module(unit, unit->text, &m, &error), any = false;
  wf_strings flags =
      unit->llc->major == 14 && m.layout.has_opaque_pointers
          ? wf_flags_with(unit->arena, &unit->out->flags, "-opaque-pointers")
          : unit->out->flags;
  if (!check_processor(unit, &m.functions) ||
      !wf_compile_unit(unit, &flags, unit->text, &run))
    return;
  if (!readable || !*run.output || wf_starts_with(run.output, "---")) {
    unit->out->failure =
        wf_format(unit->judge.arena, "%s",
                  readable ? "llc printed no assembly" : error.message);
    return;
  }
  bool *listed = find_listed(unit, &m.functions);
  for (int f = 0; f < m.functions.count; f++)
    any |= listed[f] &= wf_is_wanted(unit, m.functions.items[f].name);
  wf_printed_code printed = {.assembly = run.output};
  wf_strings dumping = dump_flags(unit, &flags, &m.functions, listed);
  const char *why_unlisted =
      any ? list_machine_ir(unit, &dumping, &m, &printed) : NULL;
  wf_scope widest = wf_widest_release(&m.functions);
  int *results = WF_NEW(unit->arena, int, m.functions.count);
  for (int f = 0; f < m.functions.count; f++) {
    wf_function_request request = {&m.functions.items[f], &m.functions, widest,
                                   .why_unlisted =
                                       listed[f] ? why_unlisted : NULL};
    wf_function_result result;
    bool judged = wf_is_wanted(unit, request.source->name) &&
                  wf_judge_printed_function(unit, &printed, request, &result);
    results[f] = judged ? unit->out->functions.count : -1;
    if (judged)
      *WF_PUSH(unit->judge.arena, &unit->out->functions) = result;
  }
  judge_padded(unit, &flags, &m, results);
  name_outside_callees(unit, &m.functions, results);
}

void wf_judge_labelled_unit(wf_unit_of_code *unit) {
  module m;
  wf_error error;
  wf_llc_run run;
  bool readable = read_module(unit, unit->text, &m, &error), any = false;
  const bool *listed = find_listed(unit, &m.functions);
  for (int f = 0; f < m.functions.count; f++)
    any |= listed[f];
  wf_strings flags =
      any ? dump_flags(unit, &unit->out->flags, &m.functions, listed)
          : unit->out->flags;
  if (!wf_compile_unit(unit, &flags, any ? m.labelled.text : unit->text, &run))
    return;
  if (!readable)
    unit->out->failure = wf_format(unit->judge.arena, "%s", error.message);
  wf_printed_code printed = {.assembly = run.output};
  wf_listing_texts texts = wf_split_dump(unit->arena, run.errors);
  wf_index_listings(unit->arena, &texts, &printed);
  for (int f = 0; f < m.functions.count; f++) {
    wf_function_result result;
    if (wf_judge_printed_function(
            unit, &printed,
            (wf_function_request){&m.functions.items[f], &m.functions,
                                  .why_unlisted = listed[f] ? no_dump : NULL},
            &result))
      *WF_PUSH(unit->judge.arena, &unit->out->functions) = result;
  }
}

const char *wf_padded_text(const wf_unit_of_code *unit) {
  module m;
  wf_error error;
  if (!read_module(unit, unit->text, &m, &error) ||
      m.functions.count != m.labelled.function_lines.count)
    return unit->text;
  unsigned *padding = WF_NEW(unit->arena, unsigned, m.functions.count);
  for (int f = 0; f < m.functions.count; f++)
    if (wf_is_wanted(unit, m.functions.items[f].name))
      padding[f] = padding_on(&unit->out->target, &m.functions.items[f]);
  return wf_pad_ir(unit->arena, unit->text, &m.layout, padding).text;
}

struct wf_listed_module {
  module m;
  wf_printed_code printed;
  const char *why_unlisted;
};

wf_listed_module *wf_list_module(const wf_unit_of_code *unit,
                                 const wf_strings *flags) {
  wf_listed_module *listed = WF_NEW(unit->arena, wf_listed_module, 1);
  wf_error error;
  if (!read_module(unit, unit->text, &listed->m, &error))
    return listed;
  wf_strings dumping = dump_flags(unit, flags, &listed->m.functions,
                                  find_listed(unit, &listed->m.functions));
  listed->why_unlisted =
      list_machine_ir(unit, &dumping, &listed->m, &listed->printed);
  return listed;
}

wf_function_result wf_judge_listed_function(wf_unit_of_code *unit,
                                            wf_listed_module *listed,
                                            const char *name,
                                            const wf_function *code) {
  const wf_open_functions *functions = &listed->m.functions;
  wf_function_result result = {.soundness = WF_INCONCLUSIVE};
  for (const wf_open_function *each = functions->items;
       listed->printed.assembly && each < functions->items + functions->count;
       each++)
    if (strcmp(each->name, name) == 0)
      wf_judge_printed_function(
          unit, &listed->printed,
          (wf_function_request){
              each, functions, wf_widest_release(functions),
              wf_needs_labels(each) ? listed->why_unlisted : NULL, code},
          &result);
  return result;
}
