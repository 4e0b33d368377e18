// Running llc on a unit, and finding each function in what it prints.
#include "validate/unit.h"

#include "graph/inlining.h"
#include "llc/alignment.h"
#include "llc/flags.h"
#include "validate/plan.h"
#include "validate/run_lines.h"

#include <stdlib.h>
#include <string.h>

wf_strings wf_flags_with(wf_arena *arena, const wf_strings *flags,
                         const char *added) {
  wf_strings more = {WF_COPY(arena, flags->items, flags->count), flags->count,
                     flags->count};
  wf_set_flag(arena, &more, added);
  return more;
}

// llc names its standard input, and then a line and a column, if it cannot
// parse it. Its verifier names no place.
static bool report_bad_text(const wf_unit_of_code *unit, const char *errors) {
  static const char place[] = "<stdin>:",
                    verifier[] = "input module cannot be verified";
  const char *at = strstr(errors, place);
  bool unverified =
      strstr(errors, verifier) || strstr(errors, "Broken module found");
  char *rest = NULL;
  long line = at ? strtol(at + strlen(place), &rest, 10) : 0;
  long column = line && *rest == ':' ? strtol(rest + 1, &rest, 10) : 0;
  if (!line && !unverified)
    return false;
  const char *cause = line ? rest + strspn(rest, ": ") : errors;
  cause += wf_starts_with(cause, "error: ") ? strlen("error: ") : 0;
  wf_error error;
  wf_fail_at(&error, unit->out->path, unit->out->is_generated ? 0 : (int)line,
             unit->out->is_generated ? 0 : (int)column,
             "%s cannot read %s: %.*s", unit->llc->path,
             unit->out->is_generated ? "its IR" : "this",
             (int)strcspn(cause, "\n"), cause);
  unit->out->error = wf_format(unit->judge.arena, "%s", error.message);
  return true;
}

bool wf_compile_unit(wf_unit_of_code *unit, const wf_strings *flags,
                     const char *text, wf_llc_run *run) {
  *run = unit->run = wf_run_llc(unit->arena, unit->llc, flags, text);
  unit->out->llc_seconds += run->cpu_seconds;
  if (run->status == WF_LLC_DONE)
    return true;
  const char *reason = wf_format(unit->judge.arena, "%s", run->reason);
  if (run->status == WF_LLC_UNSUPPORTED)
    unit->out->skipped = reason;
  else if (run->status != WF_LLC_CRASHED || !report_bad_text(unit, run->errors))
    unit->out->failure = reason;
  return false;
}

void wf_index_listings(wf_arena *arena, const wf_listing_texts *texts,
                       wf_printed_code *printed) {
  for (const wf_listing_text *each = texts->items;
       each < texts->items + texts->count; each++)
    *WF_MAP_GET(arena, &printed->listings, each->name, strlen(each->name),
                wf_listing_text) = *each;
}

typedef struct read_module {
  bool read;
  const char *trouble; // or NULL
  wf_map functions;    // pointers, by name
} read_module;

static const read_module *module_for(wf_arena *arena, wf_printed_code *printed,
                                     const wf_target *target) {
  read_module *known = WF_MAP_GET(arena, &printed->modules, target->processor,
                                  strlen(target->processor), read_module);
  if (known->read)
    return known;
  known->read = true;
  wf_module module;
  wf_error error;
  if (!wf_read_assembly(arena, "llc's output", printed->assembly, target,
                        &module, &error))
    known->trouble = wf_format(arena, "%s", error.message);
  for (int i = 0; !known->trouble && i < module.functions.count; i++) {
    const char *name = module.functions.items[i].name;
    name += wf_starts_with(name, ".L") ? 2 : 0; // It is private.
    *WF_MAP_GET(arena, &known->functions, name, strlen(name),
                const wf_function *) = &module.functions.items[i];
  }
  return known;
}

// A function's own processor outranks -mcpu, and -mattr outranks its features.
static bool find_target(const wf_unit_of_code *unit,
                        const wf_open_function *source, wf_target *target,
                        bool *wave32, wf_error *error) {
  const wf_strings *flags = &unit->out->flags;
  if (!wf_parse_target(source->processor ? source->processor
                                         : unit->out->target.processor,
                       target, error))
    return false;
  *wave32 = wf_family_has(target->family, WF_HAS_WAVE32);
  wf_apply_features(source->features, target, wave32);
  if (source->asks_for_tgsplit && unit->llc->dialect.tg_split_attribute)
    wf_apply_features("+tgsplit", target, wave32);
  for (int i = 0; i < flags->count; i++)
    wf_apply_features(wf_flag_value(unit->arena,
                                    &(wf_strings){&flags->items[i], 1, 1},
                                    "mattr"),
                      target, wave32);
  return true;
}

wf_function_result wf_unjudged_function(const wf_unit_of_code *unit,
                                        const wf_open_function *source,
                                        const char *reason) {
  return (wf_function_result){
      .name = wf_format(unit->judge.arena, "%s", source->name),
      .line = source->line,
      .target = unit->out->target,
      .reason = wf_format(unit->judge.arena, "%s", reason)};
}

static wf_function_result judge_code(wf_unit_of_code *unit,
                                     const wf_listing_text *text,
                                     wf_function_request request,
                                     wf_open_subject subject) {
  wf_arena *arena = wf_arena_new();
  wf_labels labels;
  wf_open_function inlined;
  if (text) {
    wf_listing listing = wf_read_listing(arena, text);
    if (wf_align_listing(arena, &listing, subject.code, &labels))
      subject.labels = &labels;
    else
      subject.why_unlabelled = "its assembly is too unlike llc's machine IR to "
                               "be tied to the source";
    inlined = request.module ? wf_inline_calls(arena, request.module,
                                               request.source, &listing.inlined)
                             : *request.source;
    subject.source = &inlined;
  } else {
    subject.why_unlabelled = request.why_unlisted;
  }
  wf_function_result result = wf_validate_function(&unit->judge, subject);
  wf_arena_free(arena);
  return result;
}

bool wf_judge_printed_function(wf_unit_of_code *unit, wf_printed_code *printed,
                               wf_function_request request,
                               wf_function_result *result) {
  const wf_open_function *source = request.source;
  wf_open_subject subject = {.source = source,
                             .widest_release = request.widest_release};
  wf_error error;
  bool wave32;
  if (!find_target(unit, source, &subject.target, &wave32, &error)) {
    *result = wf_unjudged_function(unit, source, error.message);
    return true;
  }
  const read_module *module = module_for(unit->arena, printed, &subject.target);
  const char *const *symbol =
      wf_map_find(&printed->symbols, source->name, strlen(source->name));
  const char *name = symbol ? *symbol : source->name + (*source->name == '\1');
  const wf_function *const *found =
      wf_map_find(&module->functions, name, strlen(name));
  const wf_listing_text *text =
      wf_map_find(&printed->listings, source->name, strlen(source->name));
  if (!found && !module->trouble &&
      source->effects.count == !source->is_kernel &&
      strstr(printed->assembly, wf_format(unit->arena, "\n%s:", name))) {
    *result = wf_unjudged_function(unit, source, "");
    result->reason = NULL; // It has neither an access nor an instruction.
    result->soundness = WF_SOUND;
    return result->vacuous = true;
  }
  if (!found) {
    *result = wf_unjudged_function(
        unit, source,
        module->trouble ? module->trouble : "it was not found in llc's output");
    return module->trouble || text || source->is_kernel ||
           source->is_exported ||
           (source->is_unnamed && !printed->listings.entries);
  }
  wf_function code = request.substitute ? *request.substitute : **found;
  code.wave32 = code.is_kernel ? code.wave32 : wave32;
  subject.code = &code;
  const char *conflict = wf_descriptor_conflict(&code, &subject.target);
  *result = conflict ? wf_unjudged_function(
                           unit, source,
                           wf_format(unit->arena,
                                     "its descriptor %s, but the target is %s",
                                     conflict, subject.target.name))
                     : judge_code(unit, text, request, subject);
  result->code = unit->hurried ? *found : NULL;
  return true;
}

bool wf_is_wanted(const wf_unit_of_code *unit, const char *name) {
  return !unit->options->function || strcmp(unit->options->function, name) == 0;
}
