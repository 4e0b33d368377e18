// A later hazard joins an earlier one if every path to it passes the earlier
// consumer, with its own access already in flight. A wait there then serves
// both, once its count allows for the accesses in between.
#include "audit/findings.h"

#include "base/map.h"
#include "opcodes/classes.h"
#include "opcodes/families.h"
#include "waits/counters.h"
#include "waits/flow.h"

#include <string.h>

static bool has_access(const wf_function *function, int first) {
  for (int i = first; i < function->instructions.count; i++)
    if (function->instructions.items[i].opcode->unit > WF_UNIT_WAIT)
      return true;
  return false;
}

// Whether something outside the function could name the instruction.
static bool may_be_entered(const wf_instruction *instruction) {
  return instruction->opcode->unit == WF_UNIT_LABEL
             ? !wf_starts_with(instruction->operands[0].text, ".L")
             : instruction->address != 0;
}

// Of a function whose end nothing states, the last block that can be reached
// should leave it, and no other function should follow unannounced.
static void check_end(wf_arena *arena, const wf_target *target,
                      const wf_function *function, wf_wait_report *report) {
  wf_wait_flow flow;
  if (!wf_find_flow(arena, target, function, &flow, report) ||
      !flow.blocks.count)
    return;
  const wf_block *last = &flow.blocks.items[flow.blocks.count - 1];
  while (!last->reachable)
    last--;
  if (last->end == function->instructions.count) {
    if (last->how == WF_BLOCK_RUNS_ON || last->how == WF_BLOCK_BRANCHES ||
        last->how == WF_BLOCK_CALLS)
      report->not_checked =
          "it runs on past its last instruction: it may be cut short";
    report->not_checked_at = last->end - 1;
  } else if (may_be_entered(&function->instructions.items[last->end]) &&
             has_access(function, last->end)) {
    report->not_checked =
        "no branch leads here: this may be a function that is not declared";
    report->not_checked_at = last->end;
  }
}

void wf_note_unread_code(wf_arena *arena, const wf_audit_source *source,
                         const wf_function *function, wf_wait_report *report) {
  if (report->not_checked)
    return;
  if (source->undecoded) {
    report->not_checked =
        wf_format(arena,
                  "the operands of 0x%08x, a vector ALU instruction that "
                  "llvm-objdump cannot decode",
                  source->undecoded);
    report->not_checked_at = source->undecoded_at;
  } else if (!function->is_whole) {
    check_end(arena, &source->target, function, report);
  }
}

// The last wait of a missing_wait, and the code from there to `reached`.
typedef struct open_wait {
  int finding; // or -1, once no more can join
  int reached;
  int issued[WF_WAITABLE_COUNT];
  unsigned awaited; // counters
} open_wait;

// The first and the last instruction that may branch to a label.
typedef struct entries {
  bool any;
  int first, last;
} entries;

typedef struct grouping {
  wf_arena *arena;
  wf_family family;
  const wf_instruction *code;
  wf_map labels;    // entries, by number
  bool jumps_far;   // so any label may be entered from anywhere
  wf_map producers; // findings
  wf_missing_waits findings;
  open_wait open[2]; // for certain hazards, and for possible ones
} grouping;

static void find_entries(grouping *with, int count) {
  for (int at = 0; at < count; at++) {
    const wf_instruction *instruction = &with->code[at];
    wf_control control = wf_class_of(instruction->opcode)->control;
    const wf_operand *to =
        instruction->operand_count
            ? &instruction->operands[instruction->operand_count - 1]
            : NULL;
    if (!to || instruction->opcode->unit == WF_UNIT_LABEL)
      continue;
    if (to->kind != WF_OPERAND_LABEL) {
      with->jumps_far |=
          control == WF_CONTROL_JUMP ||
          (control == WF_CONTROL_JUMP_TO_REGISTER && at + 1 < count);
      continue;
    }
    entries *known = WF_MAP_GET(with->arena, &with->labels, &to->number,
                                sizeof to->number, entries);
    *known = (entries){true, known->any ? known->first : at, at};
  }
}

static bool is_entered_from_outside(const grouping *with, int label,
                                    int start) {
  const wf_operand *name = with->code[label].operands;
  const entries *known =
      wf_map_find(&with->labels, &name->number, sizeof name->number);
  return with->jumps_far ||
         (known && (known->first < start || known->last > label));
}

// The counters that the instruction may add to.
static unsigned counters_of(wf_family family,
                            const wf_instruction *instruction) {
  wf_traffic traffic = wf_traffic_of(instruction);
  if (traffic != WF_TRAFFIC_NONE && instruction->opcode->unit == WF_UNIT_FLAT)
    return ~0U;
  unsigned counters = instruction->opcode->unit == WF_UNIT_VALU
                          ? 1U << WF_VA_VDST
                      : traffic != WF_TRAFFIC_NONE ? 1U << WF_VM_VSRC
                                                   : 0;
  wf_queues queues = wf_queues_of_traffic(family, traffic);
  for (int queue = 0; queues >> queue; queue++)
    counters |= (queues >> queue & 1)
                << wf_queue_counter(family, (wf_queue)queue);
  return counters;
}

static wf_wait_site *last_site(const grouping *with, const open_wait *open) {
  const wf_missing_wait *finding = &with->findings.items[open->finding];
  return &finding->sites.items[finding->sites.count - 1];
}

static void extend(const grouping *with, open_wait *open, int end) {
  for (; open->finding >= 0 && open->reached < end; open->reached++) {
    const wf_instruction *instruction = &with->code[open->reached];
    unsigned counters = counters_of(with->family, instruction);
    for (int c = 0; c < WF_WAITABLE_COUNT; c++)
      open->issued[c] += (int)(counters >> c & 1);
    open->awaited |= strcmp(instruction->opcode->name, "s_wait_alu") == 0
                         ? wf_alu_wait_of(instruction).counters
                         : instruction->wait.counters;
    if (wf_class_of(instruction->opcode)->control == WF_CONTROL_CALL ||
        (instruction->opcode->unit == WF_UNIT_LABEL &&
         is_entered_from_outside(with, open->reached,
                                 last_site(with, open)->before)))
      open->finding = -1;
  }
}

// Makes the open wait serve the hazard too, if it can. A wait in between that
// is too weak is a fault of its own.
static bool join_open_wait(const grouping *with, open_wait *open,
                           const wf_hazard *hazard) {
  extend(with, open, hazard->consumer);
  if (open->finding < 0)
    return false;
  wf_wait_site *site = last_site(with, open);
  wf_wait wait = hazard->repair;
  if (site->before != hazard->consumer &&
      (!(wait.counters & site->wait.counters) ||
       wait.counters & open->awaited ||
       (site->before <= hazard->producer &&
        hazard->producer < hazard->consumer)))
    return false;
  for (int c = 0; c < WF_WAITABLE_COUNT; c++)
    wait.count[c] = (uint8_t)(wait.count[c] > open->issued[c]
                                  ? wait.count[c] - open->issued[c]
                                  : 0);
  site->wait = wf_both_waits(site->wait, wait);
  return true;
}

static bool is_of_register(wf_hazard_kind kind) {
  return kind == WF_HAZARD_READ_AFTER_WRITE ||
         kind == WF_HAZARD_WRITE_AFTER_WRITE;
}

static void add_hazard(grouping *with, const wf_hazard *hazard) {
  open_wait *open = &with->open[hazard->possible];
  int key[] = {hazard->producer, hazard->possible,
               is_of_register(hazard->kind) ? -1 : (int)hazard->kind};
  int *known =
      WF_MAP_GET(with->arena, &with->producers, key, sizeof key, int); // from 1
  const wf_hazard *lead =
      open->finding < 0 ? NULL
                        : with->findings.items[open->finding].hazards.items[0];
  bool alike =
      lead && (lead->kind == hazard->kind ||
               (is_of_register(lead->kind) && is_of_register(hazard->kind)));
  if (!alike || !hazard->repair.counters ||
      !join_open_wait(with, open, hazard)) {
    if (!*known)
      *WF_PUSH(with->arena, &with->findings) = (wf_missing_wait){0};
    *open = (open_wait){.finding = (*known ? *known : with->findings.count) - 1,
                        .reached = hazard->consumer};
    *WF_PUSH(with->arena, &with->findings.items[open->finding].sites) =
        (wf_wait_site){hazard->consumer, hazard->repair};
  }
  *known = *known ? *known : open->finding + 1;
  *WF_PUSH(with->arena, &with->findings.items[open->finding].hazards) = hazard;
}

wf_missing_waits wf_find_missing_waits(wf_arena *arena, wf_family family,
                                       const wf_function *function,
                                       const wf_wait_report *report) {
  grouping with = {.arena = arena,
                   .family = family,
                   .code = function->instructions.items,
                   .open = {{.finding = -1}, {.finding = -1}}};
  if (report->hazards.count > 1)
    find_entries(&with, function->instructions.count);
  for (int i = 0; i < report->hazards.count; i++)
    add_hazard(&with, &report->hazards.items[i]);
  return with.findings;
}
