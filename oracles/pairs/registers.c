// The source and the code must agree that a DMA may overlap an access, and
// either can show that it does.
#include "pairs/registers.h"

#include "opcodes/classes.h"
#include "opcodes/families.h"
#include "waits/waits.h"

#include <string.h>

static const wf_code_site *site_at(const wf_inquiry *q, int instruction) {
  return q->sites.of_instruction && instruction >= 0 &&
                 q->sites.of_instruction[instruction] >= 0
             ? &q->sites.all.items[q->sites.of_instruction[instruction]]
             : NULL;
}

static int effect_at(const wf_inquiry *q, int instruction) {
  const wf_code_site *site = site_at(q, instruction);
  return site && site->effects.count ? site->effects.items[0] : WF_NO_EFFECT;
}

static wf_overlap settle_overlap(void *context, int dma, int access,
                                 wf_overlap seen) {
  const wf_inquiry *q = context;
  const wf_code_site *first = site_at(q, dma), *second = site_at(q, access);
  if (!first || !second || !first->effects.count)
    return seen;
  if (q->effects[first->effects.items[0]].asynchronous || second->note.unshared)
    return WF_OVERLAP_NEVER;
  wf_overlap said = wf_sites_overlap(q, first, second, WF_LOCAL);
  return !said || !seen ? WF_OVERLAP_NEVER : said > seen ? said : seen;
}

// The manual asks for xcnt before flat and global atomics, and not buffer ones.
static const wf_access_facts *find_facts(const wf_inquiry *q) {
  const wf_instructions *code = &q->subject->code->instructions;
  wf_access_facts *facts = WF_NEW(q->arena, wf_access_facts, code->count);
  for (int i = 0; i < code->count; i++) {
    int index = effect_at(q, i);
    facts[i].never_lds =
        q->subject->labels && q->subject->labels->notes[i].never_lds;
    if (index == WF_NO_EFFECT || !wf_is_access(&q->effects[index]))
      continue;
    const wf_effect *effect = &q->effects[index];
    facts[i].reaches_lds = effect->spaces & WF_LOCAL;
    facts[i].unreplayable =
        effect->ordering == WF_PLAIN
            ? effect->is_volatile
            : effect->kind == WF_EFFECT_STORE &&
                  effect->ordering >= WF_MONOTONIC &&
                  code->items[i].opcode->unit != WF_UNIT_BUFFER;
  }
  return facts;
}

// The label that an instruction leads to, or -1.
static int64_t target_of(const wf_instructions *code, int at) {
  const wf_instruction *branch = &code->items[at];
  return branch->operand_count && branch->operands->kind == WF_OPERAND_LABEL
             ? branch->operands->number
             : wf_far_target(code, at);
}

// What lies between the two ends of a hazard.
typedef struct way {
  wf_indexes path;   // those, the branches that are taken, and the waits
  unsigned counters; // of the waits
  unsigned pipes;    // of the vector ALU's instructions, and of the producer
  int exports;       // and the other instructions that expcnt counts
  bool has_dma, has_reload;
} way;

static bool counts_on_expcnt(wf_family family, const wf_instruction *each) {
  wf_queues queues = wf_queues_of_traffic(family, wf_traffic_of(each));
  for (wf_queue queue = 0; queue < WF_QUEUE_COUNT; queue++)
    if (queues >> queue & 1 && wf_queue_counter(family, queue) == WF_EXPCNT)
      return true;
  return false;
}

static void pass_instruction(wf_arena *arena, wf_family family,
                             const wf_instruction *code, int at, way *found) {
  unsigned counters = wf_has_trait(&code[at], WF_CLASS_ALU_WAIT)
                          ? wf_alu_wait_of(&code[at]).counters
                          : code[at].wait.counters;
  if (counters)
    *WF_PUSH(arena, &found->path) = at;
  found->counters |= counters;
  found->has_dma |= wf_traffic_of(&code[at]) == WF_TRAFFIC_DMA_LOAD;
  found->has_reload |= code[at].opcode->unit == WF_UNIT_SCRATCH &&
                       code[at].opcode->verb == WF_VERB_LOAD;
  found->exports += counts_on_expcnt(family, &code[at]);
  if (code[at].opcode->unit == WF_UNIT_VALU)
    found->pipes |= 1U << wf_pipe_of(code[at].opcode);
}

static way find_way(wf_arena *arena, wf_family family,
                    const wf_instructions *list, const wf_hazard *hazard) {
  const wf_instruction *code = list->items;
  way found = {0};
  if (hazard->producer >= 0 &&
      code[hazard->producer].opcode->unit == WF_UNIT_VALU)
    found.pipes = 1U << wf_pipe_of(code[hazard->producer].opcode);
  for (int i = 0; i < hazard->path.count; i++) {
    int from = i ? hazard->path.items[i - 1] : -1, to = hazard->path.items[i];
    int start = to - 1;
    int64_t label = from < 0 ? -1 : target_of(list, from);
    while (from >= 0 && start >= 0 &&
           (i == 1 && from == hazard->producer
                ? start != from
                : code[start].opcode->unit != WF_UNIT_LABEL ||
                      code[start].operands->number != label))
      start--;
    for (int at = start + 1; start >= 0 && at < to; at++)
      pass_instruction(arena, family, code, at, &found);
    if (to >= 0)
      *WF_PUSH(arena, &found.path) = to;
  }
  return found;
}

// Two requests that write one register are a matter of their order, and any
// other use of a result is one of counting.
static const char *pattern_of(wf_arena *arena, wf_family family,
                              const wf_instruction *code,
                              const wf_hazard *hazard, const way *between) {
  const wf_instruction *consumer = &code[hazard->consumer];
  unsigned waits = between->counters;
  if (hazard->repair.counters >> WF_VM_VSRC & 1 &&
      waits & ~(1U << WF_KMCNT | 1U << WF_VA_VDST | 1U << WF_VM_VSRC))
    return "takes a wait for one access to free the sources of another";
  if (hazard->repair.counters >> WF_EXPCNT & 1 &&
      between->exports >= wf_counter_limit(family, WF_EXPCNT))
    return "takes a full expcnt to retire an access of another kind";
  if (hazard->repair.counters >> WF_XCNT & 1 && between->has_reload &&
      hazard->producer >= 0 &&
      code[hazard->producer].opcode->unit == WF_UNIT_SCRATCH &&
      code[hazard->producer].opcode->verb == WF_VERB_STORE)
    return "takes a reload to wait for every part of a spill";
  // One that a source outlasts was most likely meant for some result.
  bool miscounts = waits & hazard->repair.counters &&
                   hazard->kind != WF_HAZARD_WRITE_AFTER_READ;
  if (miscounts && hazard->repair.counters >> WF_VA_VDST & 1 &&
      between->pipes & (between->pipes - 1))
    return "takes two pipes of the ALU to finish in order";
  if (miscounts && hazard->repair.counters >> WF_LGKMCNT & 1 &&
      between->has_dma)
    return "takes a DMA to count on lgkmcnt";
  if (miscounts)
    return wf_format(arena, "waits with too high a count for an unfinished %s",
                     wf_hazard_producer(arena, hazard));
  bool overwrites = hazard->kind == WF_HAZARD_WRITE_AFTER_WRITE;
  const char *what = NULL;
  if (overwrites && wf_traffic_of(consumer))
    what = "lets an access overwrite the result";
  else if (overwrites || hazard->kind == WF_HAZARD_READ_AFTER_WRITE)
    what = "lets a wave use the result";
  else if (hazard->kind == WF_HAZARD_WRITE_AFTER_READ)
    what = wf_starts_with(hazard->resource, "exec")
               ? "lets a wave change the lanes"
               : "lets a wave overwrite a source";
  else
    what = wf_format(arena, "leaves the hazard %s",
                     wf_hazard_kind_name(hazard->kind));
  return wf_format(arena, "%s of an unfinished %s", what,
                   wf_hazard_producer(arena, hazard));
}

static bool opens_long_branch(const wf_instructions *code, int at) {
  enum { LONGEST = 8 };
  if (wf_class_of(code->items[at].opcode)->meaning.shape != WF_SHAPE_GET_PC)
    return false;
  for (int i = at; i < code->count && i - at < LONGEST; i++)
    if (wf_class_of(code->items[i].opcode)->control != WF_CONTROL_NEXT)
      return wf_far_target(code, i) >= 0;
  return false;
}

static void add_hazard(wf_inquiry *q, const wf_hazard *hazard) {
  const wf_instruction *code = q->subject->code->instructions.items;
  int first = effect_at(q, hazard->producer),
      second = effect_at(q, hazard->consumer);
  bool of_dma =
      hazard->kind == WF_HAZARD_LDS_AFTER_DMA && first != WF_NO_EFFECT;
  wf_obligation_kind kind =
      of_dma ? WF_OBLIGATION_DMA : WF_OBLIGATION_REGISTER_WAITS;
  int owner = of_dma ? first : WF_NO_EFFECT;
  if (hazard->possible && of_dma && second != WF_NO_EFFECT) {
    wf_doubt(q, kind, owner,
             "%s does not wait for it, and may or may not overlap it",
             wf_name_effect(q, second));
    return;
  }
  if (hazard->possible) {
    wf_doubt(q, kind, owner, "line %d of the assembly may not wait for %s%s",
             code[hazard->consumer].line,
             hazard->producer < 0 ? "the caller"
                                  : code[hazard->producer].opcode->name,
             hazard->producer >= 0 && code[hazard->producer].inline_assembly
                 ? ", which is inline assembly"
                 : "");
    return;
  }
  const char *signature = wf_hazard_signature(q->arena, hazard);
  const char *key =
      wf_format(q->arena, "%s %d", signature, of_dma ? 0 : hazard->consumer);
  wf_open_fault *fault = wf_new_open_fault(q, kind, owner, key, strlen(key));
  if (!fault)
    return;
  fault->effects[0] = first;
  fault->effects[1] = second;
  fault->kind = WF_FAULT_WAIT_HAZARD;
  fault->signature = signature;
  wf_family family = q->subject->target.family;
  way between =
      find_way(q->arena, family, &q->subject->code->instructions, hazard);
  fault->path = between.path;
  fault->pattern =
      opens_long_branch(&q->subject->code->instructions, hazard->consumer)
          ? WF_LONG_BRANCH_PATTERN
          : pattern_of(q->arena, family, code, hazard, &between);
  fault->summary = wf_hazard_summary(q->arena, hazard, "The wave");
  wf_insert_wait(q->arena, family, (wf_place){0, 0, hazard->consumer},
                 hazard->repair, &fault->repair);
}

const char *wf_check_open_waits(wf_inquiry *q) {
  wf_wait_report report;
  wf_check_compiled_waits(q->arena, &q->machine.device, q->subject->code,
                          find_facts(q), (wf_overlap_source){settle_overlap, q},
                          &report);
  for (int i = 0; i < report.hazards.count; i++)
    add_hazard(q, &report.hazards.items[i]);
  return report.not_checked;
}
