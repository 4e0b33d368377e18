// One row for each kind of hazard.
#include "reports/audit_wording.h"

#define FROM_INLINE_ASSEMBLY " from inline assembly, which gets no waits"

// The message is: resource, `before`, the producer, `after`, and for a possible
// hazard `doubt`.
static const struct {
  const char *before, *after, *consumer, *summary, *doubt;
} wordings[WF_HAZARD_KIND_COUNT] = {
    [WF_HAZARD_READ_AFTER_WRITE] = {"is read while", "may still write it",
                                    "reads it",
                                    "A register is read before its result "
                                    "arrives",
                                    FROM_INLINE_ASSEMBLY},
    [WF_HAZARD_WRITE_AFTER_WRITE] = {"is overwritten while",
                                     "may still write it", "overwrites it",
                                     "A late result may overwrite a newer "
                                     "value",
                                     FROM_INLINE_ASSEMBLY},
    [WF_HAZARD_WRITE_AFTER_READ] = {"is overwritten while", "may still read it",
                                    "overwrites it",
                                    "A source register is overwritten before "
                                    "it is read",
                                    FROM_INLINE_ASSEMBLY},
    [WF_HAZARD_LDS_AFTER_DMA] = {"is accessed while", "may still write it",
                                 "accesses LDS",
                                 "LDS is accessed before a DMA has filled it",
                                 ", if their addresses overlap"},
    [WF_HAZARD_PENDING_AT_RETURN] = {"is handed back while",
                                     "may still be in flight", "returns",
                                     "A function returns with an access in "
                                     "flight",
                                     FROM_INLINE_ASSEMBLY},
    [WF_HAZARD_REPLAY] = {"gets an atomic while",
                          "may still be replayed, and the atomic with it",
                          "is the atomic",
                          "An atomic is issued while xcnt is not zero",
                          FROM_INLINE_ASSEMBLY},
    [WF_HAZARD_USE_AFTER_DEALLOC] = {"is used after", "has freed the VGPRs",
                                     "uses it",
                                     "A register is used after the wave has "
                                     "given it up",
                                     FROM_INLINE_ASSEMBLY},
    [WF_HAZARD_SCRATCH_AT_DEALLOC] =
        {"is freed while", "may still write it", "frees it",
         "Scratch is given up with a store to it in flight",
         ", if it stores there"},
    [WF_HAZARD_LDS_AFTER_READ] = {"is overwritten while", "may still read it",
                                  "overwrites LDS",
                                  "LDS is overwritten before it is read",
                                  ", if their addresses overlap"},
    [WF_HAZARD_LDS_AFTER_WRITE] =
        {"is copied while", "may still write it", "is the DMA",
         "A DMA touches LDS before a store has written it",
         ", if their addresses overlap"},
    [WF_HAZARD_PENDING_AT_BARRIER] =
        {"that cannot be backed off is reached while", "may still be in flight",
         "is the barrier",
         "An access is in flight at a barrier that cannot be backed off",
         ", which hangs if it faults"},
    [WF_HAZARD_LDS_ACROSS_BARRIER] =
        {"is handed to other waves while", "may still be in flight",
         "is the barrier",
         "An LDS access is in flight at a barrier, and another wave may touch "
         "its words",
         ""},
    [WF_HAZARD_STORE_AFTER_WRITE_BACK] =
        {"is published while", "may still be writing it back", "is the store",
         "A scoped store does not wait for the write-back before it",
         ", if this store is a release"},
    [WF_HAZARD_SIGNAL_WITHOUT_WAIT] =
        {"is signalled again, or the wave ends, with no wait after",
         "on this path", "signals or ends", "A barrier's signal has no wait",
         ""},
    [WF_HAZARD_WAIT_WITHOUT_SIGNAL] = {"is awaited with no signal since",
                                       "on this path", "waits",
                                       "A barrier's wait has no signal", ""},
};

static const char *doubt_of(wf_arena *arena, const wf_function *function,
                            const wf_hazard *hazard) {

  if (hazard->kind == WF_HAZARD_LDS_ACROSS_BARRIER) {
    const wf_instruction *rival = &function->instructions.items[hazard->rival];
    wf_text text = {.arena = arena};
    wf_append(&text, ", and another wave's '");
    wf_print_instruction(&text, rival);
    wf_append(&text, "' may touch the same words before the next barrier");
    return wf_text_string(&text);
  }
  if (hazard->possible && hazard->repair.counters >> WF_COUNTER_COUNT &&
      !function->instructions.items[hazard->producer].inline_assembly)
    return ", unless the instructions between take long enough";
  return hazard->possible ? wordings[hazard->kind].doubt : "";
}

wf_hazard_words wf_word_hazard(wf_arena *arena, const wf_function *function,
                               const wf_hazard *hazard) {
  const char *producer =
      hazard->producer < 0
          ? hazard->kind == WF_HAZARD_WAIT_WITHOUT_SIGNAL
                ? "the start"
                : "an access of the caller"
          : function->instructions.items[hazard->producer].opcode->name;
  return (wf_hazard_words){
      wf_format(arena, "%s%s %s %s %s%s", hazard->possible ? "possible: " : "",
                hazard->resource, wordings[hazard->kind].before, producer,
                wordings[hazard->kind].after,
                doubt_of(arena, function, hazard)),
      wordings[hazard->kind].consumer, wordings[hazard->kind].summary};
}
