// Labels are debug locations, which change no code.
#include "blame/inspection.h"

#include "base/text.h"
#include "ir/label.h"
#include "reports/blame.h"

#include <string.h>

// It runs on a whole module, so its two dumps serve every kernel of a batch.
#define COMMON_PASSES "amdgpu-lower-buffer-fat-pointers"

static bool has_name_of(const char *flag, const char *other) {
  flag += strspn(flag, "-");
  other += strspn(other, "-");
  size_t length = strcspn(flag, "=");
  return length == strcspn(other, "=") && strncmp(flag, other, length) == 0;
}

wf_strings wf_with_flags(wf_arena *arena, const wf_strings *flags,
                         const char *const *more) {
  wf_strings all = {0};
  for (int i = 0; i < flags->count; i++) {
    bool replaced = false;
    for (const char *const *flag = more; *flag; flag++)
      replaced |= has_name_of(flags->items[i], *flag) &&
                  !wf_starts_with(*flag, "-opt-disable"); // which adds up
    if (!replaced)
      *WF_PUSH(arena, &all) = flags->items[i];
  }
  for (; *more; more++)
    *WF_PUSH(arena, &all) = *more;
  return all;
}

static wf_inspection run(wf_arena *arena, const wf_llc *llc,
                         const wf_strings *flags, const char *ir,
                         const char *const *more) {
  wf_strings all = wf_with_flags(arena, flags, more);
  wf_llc_run stopped = wf_run_llc(arena, llc, &all, ir);
  wf_inspection inspection = {
      .status = stopped.status, .labelled_ir = ir, .dumps = ""};
  if (stopped.status != WF_LLC_DONE)
    return inspection;
  inspection.module = wf_read_mir_module(arena, stopped.output, ir, llc->major);
  inspection.functions = wf_split_mir(arena, stopped.output);
  inspection.dumps = stopped.errors;
  return inspection;
}

wf_inspection wf_stop_llc(wf_arena *arena, const wf_llc *llc,
                          const wf_strings *flags, const char *ir,
                          const char *stop) {
  return run(arena, llc, flags, ir, (const char *[]){stop, NULL});
}

const wf_inspection *wf_stop_once(wf_stops *stops, const wf_llc *llc,
                                  const wf_strings *flags, const char *stop) {
  for (int i = 0; i < stops->made.count; i++)
    if (strcmp(stops->made.items[i]->flag, stop) == 0)
      return &stops->made.items[i]->inspection;
  wf_stop *added = WF_NEW(stops->arena, wf_stop, 1);
  *added = (wf_stop){wf_format(stops->arena, "%s", stop),
                     wf_stop_llc(stops->arena, llc, flags, stops->ir, stop)};
  *WF_PUSH(stops->arena, &stops->made) = added;
  return &added->inspection;
}

wf_inspection wf_inspect(wf_arena *arena, const wf_llc *llc,
                         const wf_strings *flags, const char *ir,
                         bool thorough) {
  static const char stop[] = "-stop-before=" WF_LEGALIZER_PASS;
  // Lowering buffer pointers copies the labels' compile unit, which the
  // verifier then refuses.
  static const char trusting[] = "-disable-verify";
  if (wf_split_mir(arena, ir).count) // it is machine IR, which takes no labels
    return wf_stop_llc(arena, llc, flags, ir, stop);
  wf_ir_layout layout = wf_find_ir_layout(arena, ir);
  return run(arena, llc, flags, wf_label_ir(arena, ir, &layout).text,
             thorough ? (const char *[]){stop, trusting, "-print-module-scope",
                                         "-print-after-all", NULL}
                      : (const char *[]){stop, trusting, "-print-module-scope",
                                         "-print-before=" COMMON_PASSES,
                                         "-print-after=" COMMON_PASSES, NULL});
}

wf_inspection wf_inspect_as_given(wf_arena *arena, const wf_llc *llc,
                                  const char *mir) {
  return (wf_inspection){.module =
                             wf_read_mir_module(arena, mir, mir, llc->major),
                         .functions = wf_split_mir(arena, mir),
                         .labelled_ir = mir,
                         .dumps = ""};
}

bool wf_inspected_function(wf_arena *arena, const wf_inspection *inspection,
                           const char *name, wf_family family,
                           wf_machine_function *function) {
  for (int i = 0; i < inspection->functions.count; i++) {
    const wf_listing_text *text = &inspection->functions.items[i];
    if (strcmp(text->name, name) != 0)
      continue;
    size_t length = (size_t)(text->end - text->start);
    const char *end = memmem(text->start, length, "\n...", 4);
    wf_error ignored;
    return wf_read_mir_function(
        arena, inspection->module,
        wf_copy_text(arena, text->start,
                     end ? (size_t)(end + 1 - text->start) : length),
        family, function, &ignored);
  }
  return false;
}

wf_deeds wf_inspected_deeds(wf_arena *arena, const wf_inspection *inspection,
                            const char *name) {
  return wf_read_deeds(arena, inspection->labelled_ir, inspection->dumps, name);
}
