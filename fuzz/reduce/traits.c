// Reading the traits off a program.
#include "reduce/traits.h"

#include "program/support.h"

#include <string.h>

static const char *const trait_names[WF_TRAIT_COUNT] = {
    [WF_TRAIT_RELAY] = "relay",
    [WF_TRAIT_BRANCH] = "branch",
    [WF_TRAIT_LOOP] = "loop",
    [WF_TRAIT_TAG] = "tag",
    [WF_TRAIT_ONE_AS] = "one-as",
    [WF_TRAIT_VOLATILE] = "volatile",
    [WF_TRAIT_NONTEMPORAL] = "nontemporal",
    [WF_TRAIT_FLAT] = "flat",
    [WF_TRAIT_BUFFER] = "buffer",
    [WF_TRAIT_UNIFORM] = "uniform",
    [WF_TRAIT_LDS] = "lds",
    [WF_TRAIT_FENCE] = "fence",
    [WF_TRAIT_ATOMICRMW] = "atomicrmw",
    [WF_TRAIT_CMPXCHG] = "cmpxchg",
    [WF_TRAIT_BARRIER] = "barrier",
    [WF_TRAIT_DMA] = "dma",
    [WF_TRAIT_SAMPLE] = "sample",
    [WF_TRAIT_BVH] = "bvh",
    [WF_TRAIT_SEQ_CST] = "seq_cst",
    [WF_TRAIT_WORKGROUP] = "workgroup",
    [WF_TRAIT_CLUSTER] = "cluster",
    [WF_TRAIT_AGENT] = "agent",
    [WF_TRAIT_SYSTEM] = "system",
    [WF_TRAIT_IR_FORM] = "ir-form",
    [WF_TRAIT_OPTIMIZATION_LEVEL] = "other -O",
    [WF_TRAIT_GLOBAL_ISEL] = "global-isel",
};

#define TRAIT(name) (1U << WF_TRAIT_##name)

static const wf_traits operation_traits[WF_OPERATION_COUNT] = {
    [WF_ATOMICRMW] = TRAIT(ATOMICRMW),
    [WF_CMPXCHG] = TRAIT(CMPXCHG),
    [WF_FENCE] = TRAIT(FENCE),
    [WF_DMA] = TRAIT(DMA) | TRAIT(LDS),
    [WF_BARRIER] = TRAIT(BARRIER),
    [WF_SAMPLE] = TRAIT(SAMPLE),
    [WF_BVH] = TRAIT(BVH),
    [WF_IF] = TRAIT(BRANCH),
    [WF_IF_CHOICE] = TRAIT(BRANCH),
    [WF_REPEAT] = TRAIT(LOOP),
};

static const wf_traits pointer_traits[WF_POINTER_COUNT] = {
    [WF_POINTER_FLAT] = TRAIT(FLAT),
    [WF_POINTER_BUFFER] = TRAIT(BUFFER),
    [WF_POINTER_UNIFORM] = TRAIT(UNIFORM),
};

static const wf_traits scope_traits[WF_SCOPE_COUNT] = {
    [WF_WORKGROUP] = TRAIT(WORKGROUP),
    [WF_CLUSTER] = TRAIT(CLUSTER),
    [WF_AGENT] = TRAIT(AGENT),
    [WF_SYSTEM] = TRAIT(SYSTEM),
};

static wf_traits statement_traits(const wf_program *program,
                                  const wf_statement *statement) {
  wf_traits traits = operation_traits[statement->operation] |
                     pointer_traits[statement->pointer];
  if (statement->ordering != WF_PLAIN)
    traits |= scope_traits[statement->scope];
  if (wf_accesses_memory(statement) &&
      program->locations.items[statement->location].space == WF_LOCAL)
    traits |= TRAIT(LDS);
  return traits | (statement->tag ? TRAIT(TAG) : 0) |
         (statement->one_as ? TRAIT(ONE_AS) : 0) |
         (statement->is_volatile ? TRAIT(VOLATILE) : 0) |
         (statement->nontemporal ? TRAIT(NONTEMPORAL) : 0) |
         (statement->ordering == WF_SEQ_CST ? TRAIT(SEQ_CST) : 0);
}

wf_traits wf_thread_traits(const wf_program *program, int thread) {
  const char *flags = program->llc_args ? program->llc_args : "";
  wf_traits traits = (program->threads.count > 2 ? TRAIT(RELAY) : 0) |
                     (program->form ? TRAIT(IR_FORM) : 0) |
                     (strstr(flags, "-O") ? TRAIT(OPTIMIZATION_LEVEL) : 0) |
                     (strstr(flags, "-global-isel") ? TRAIT(GLOBAL_ISEL) : 0);
  const wf_thread *body = &program->threads.items[thread];
  for (int i = 0; i < body->statements.count; i++)
    traits |= statement_traits(program, &body->statements.items[i]);
  return traits;
}

wf_traits wf_program_traits(const wf_program *program) {
  wf_traits traits = 0;
  for (int thread = 0; thread < program->threads.count; thread++)
    traits |= wf_thread_traits(program, thread);
  return traits;
}

wf_traits wf_possible_traits(const wf_target *target, bool for_llc) {
  static const struct {
    wf_trait trait;
    wf_operation operation;
    wf_pointer pointer;
    unsigned space;
  } needs[] = {
      {WF_TRAIT_FLAT, WF_LOAD, WF_POINTER_FLAT, WF_GLOBAL},
      {WF_TRAIT_BUFFER, WF_LOAD, WF_POINTER_BUFFER, WF_GLOBAL},
      {WF_TRAIT_LDS, WF_LOAD, WF_POINTER_DIRECT, WF_LOCAL},
      {WF_TRAIT_BARRIER, WF_BARRIER, WF_POINTER_DIRECT, WF_GLOBAL},
      {WF_TRAIT_DMA, WF_DMA, WF_POINTER_BUFFER, WF_GLOBAL},
      {WF_TRAIT_SAMPLE, WF_SAMPLE, WF_POINTER_DIRECT, WF_GLOBAL},
      {WF_TRAIT_BVH, WF_BVH, WF_POINTER_DIRECT, WF_GLOBAL},
  };
  wf_traits traits = (1U << WF_TRAIT_COUNT) - 1;
  if (!for_llc)
    traits &=
        ~(TRAIT(IR_FORM) | TRAIT(OPTIMIZATION_LEVEL) | TRAIT(GLOBAL_ISEL));
  for (int i = 0; i < WF_COUNT(needs); i++)
    if (!wf_target_has(target, needs[i].operation, needs[i].pointer,
                       needs[i].space))
      traits &= ~(1U << needs[i].trait);
  return traits;
}

const char *wf_trait_name(wf_trait trait) {
  return trait_names[trait];
}

int wf_count_statements(const wf_program *program) {
  int count = 0;
  for (int thread = 0; thread < program->threads.count; thread++) {
    const wf_thread *body = &program->threads.items[thread];
    for (int i = 0; i < body->statements.count; i++) {
      wf_operation operation = body->statements.items[i].operation;
      count += operation != WF_ELSE && operation != WF_END;
    }
  }
  return count;
}
