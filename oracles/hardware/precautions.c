// The tables of precautions and of workarounds.
#include "hardware/precautions.h"

#include <string.h>

static const struct precaution {
  unsigned families;
  wf_event_kind kind;
  bool only_volatile;
  wf_queues drained;
  const char *doubt;
} precautions[] = {
    // llvm-project#154970 drops this wait only where a barrier can be backed
    // off.
    {WF_FAMILIES(WF_GFX6, WF_GFX9), WF_EVENT_SIGNAL, false,
     WF_COMPLETION_QUEUES,
     "reaches a barrier with an access in flight. This family cannot back off "
     "a barrier to handle a memory fault, which the model cannot judge"},
    // llc's feature waits-before-system-scope-stores. The manual gives no
    // reason.
    {WF_FAMILIES(WF_GFX12, WF_GFX12), WF_EVENT_STORE, true,
     WF_COMPLETION_QUEUES & ~WF_IN(LDS),
     "issues a volatile store with an access in flight. LLVM waits before such "
     "a store on gfx120x, for a reason that the model cannot judge"},
};

bool wf_has_precautions(const wf_target *target) {
  for (int i = 0; i < WF_COUNT(precautions); i++)
    if (precautions[i].families >> target->family & 1)
      return true;
  return false;
}

wf_queues wf_precaution_before(const wf_target *target, wf_event_kind kind,
                               bool is_volatile, const char **doubt) {
  for (const struct precaution *row = precautions;
       row < precautions + WF_COUNT(precautions); row++)
    if (row->families >> target->family & 1 && row->kind == kind &&
        (is_volatile || !row->only_volatile)) {
      *doubt = row->doubt;
      return row->drained;
    }
  return 0;
}

const char *wf_missing_precaution(const wf_target *target,
                                  const wf_event *event, const wf_node *node) {
  bool is_volatile =
      node && node->is_volatile && node->ordering == WF_PLAIN && !event->lds;
  const char *doubt = NULL;
  wf_queues drained =
      wf_precaution_before(target, event->kind, is_volatile, &doubt);
  return drained & event->in_flight ? doubt : NULL;
}

// The nearest instruction in that direction that is no wait, or NULL.
static const wf_instruction *neighbour(const wf_function *function, int at,
                                       int step) {
  const wf_instructions *list = &function->instructions;
  for (at += step; at >= 0 && at < list->count; at += step)
    if (list->items[at].opcode->unit != WF_UNIT_WAIT &&
        list->items[at].opcode->unit != WF_UNIT_LABEL)
      return &list->items[at];
  return NULL;
}

static bool is_access(const wf_instruction *instruction) {
  return instruction && wf_has_trait(instruction, WF_CLASS_READS_MEMORY |
                                                      WF_CLASS_WRITES_MEMORY);
}

static bool has_lds_and_branch(const wf_function *function) {
  bool lds = false, branch = false;
  for (int i = 0; i < function->instructions.count; i++) {
    const wf_opcode *opcode = function->instructions.items[i].opcode;
    lds |= opcode->unit == WF_UNIT_DS;
    branch |= wf_class_of(opcode)->control == WF_CONTROL_BRANCH;
  }
  return lds && branch;
}

// The two errata are llc's features ReadVCCZBug and lds-branch-vmem-war-hazard.
const char *wf_unmodelled_purpose(const wf_target *target,
                                  const wf_function *function, int at) {
  unsigned counters = function->instructions.items[at].wait.counters;
  const wf_instruction *next = neighbour(function, at, 1);
  if (counters && target->precise_memory &&
      is_access(neighbour(function, at, -1)))
    return "With precise memory, a wait after an access tells a debugger which "
           "one faulted, which the model cannot judge";
  if (counters >> WF_LGKMCNT & 1 && next &&
      WF_FAMILIES(WF_GFX6, WF_GFX7) >> target->family & 1 &&
      wf_class_of(next->opcode)->meaning.tested == WF_SGPR_VCC)
    return "On gfx6 and gfx7 a scalar load in flight can corrupt a branch on "
           "VCC, which the model cannot judge";
  if (counters >> WF_VSCNT & 1 && is_access(next) &&
      strncmp(target->processor, "gfx101", strlen("gfx101")) == 0 &&
      has_lds_and_branch(function))
    return "On gfx101x this wait may work round a hazard between LDS and "
           "vector "
           "accesses across a branch, which the model cannot judge";
  return NULL;
}
