// One row for each kind of hazard.
#include "reports/audit_wording.h"

// The message is: resource, `before`, the producer, `after`.
static const struct {
  const char *before, *after, *consumer, *summary;
} wordings[WF_HAZARD_KIND_COUNT] = {
    [WF_HAZARD_READ_AFTER_WRITE] = {"is read while", "may still write it",
                                    "reads it",
                                    "A register is read before its result "
                                    "arrives"},
    [WF_HAZARD_WRITE_AFTER_WRITE] = {"is overwritten while",
                                     "may still write it", "overwrites it",
                                     "A late result may overwrite a newer "
                                     "value"},
    [WF_HAZARD_WRITE_AFTER_READ] = {"is overwritten while", "may still read it",
                                    "overwrites it",
                                    "A source register is overwritten before "
                                    "it is read"},
    [WF_HAZARD_LDS_AFTER_DMA] = {"is accessed while", "may still write it",
                                 "accesses LDS",
                                 "LDS is accessed before a DMA has filled it"},
    [WF_HAZARD_PENDING_AT_RETURN] = {"is handed back while",
                                     "may still be in flight", "returns",
                                     "A function returns with an access in "
                                     "flight"},
    [WF_HAZARD_REPLAY] = {"gets an atomic while",
                          "may still be replayed, and the atomic with it",
                          "is the atomic",
                          "An atomic is issued while xcnt is not zero"},
    [WF_HAZARD_USE_AFTER_DEALLOC] = {"is used after", "has freed the VGPRs",
                                     "uses it",
                                     "A register is used after the wave has "
                                     "given it up"},
    [WF_HAZARD_SCRATCH_AT_DEALLOC] = {"is freed while", "may still write it",
                                      "frees it",
                                      "Scratch is given up with a store to it "
                                      "in flight"},
};

static const char *doubt_of(const wf_hazard *hazard) {
  if (!hazard->possible)
    return "";
  if (hazard->kind == WF_HAZARD_SCRATCH_AT_DEALLOC)
    return ", if it stores there";
  return hazard->kind == WF_HAZARD_LDS_AFTER_DMA
             ? ", if their addresses overlap"
             : " from inline assembly, which gets no waits";
}

wf_hazard_words wf_word_hazard(wf_arena *arena, const wf_function *function,
                               const wf_hazard *hazard) {
  const char *producer =
      hazard->producer < 0
          ? "an access of the caller"
          : function->instructions.items[hazard->producer].opcode->name;
  return (wf_hazard_words){
      wf_format(arena, "%s%s %s %s %s%s", hazard->possible ? "possible: " : "",
                hazard->resource, wordings[hazard->kind].before, producer,
                wordings[hazard->kind].after, doubt_of(hazard)),
      wordings[hazard->kind].consumer, wordings[hazard->kind].summary};
}
