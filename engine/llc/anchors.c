// The two sides order and spell operands differently, so a key has only the set
// of the numbered registers.
#include "llc/anchors.h"

#include "base/map.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// Assembly names a VGPR by its low 8 bits.
typedef struct registers {
  uint64_t sgprs[4], vgprs[4], agprs[4];
} registers;

static void add_register(uint64_t *file, long number) {
  file[number / 64 & 3] |= UINT64_C(1) << (number & 63);
}

// Which kind of request it is, from 1, if it has a counter and is no access.
static int request_sort(const char *opcode) {
  static const char *const prefixes[] = {"exp", "lds_", "s_sendmsg", "s_mem"};
  for (int i = 0; i < WF_COUNT(prefixes); i++)
    if (wf_starts_with(opcode, prefixes[i]))
      return i + 1;
  return 0;
}

static wf_anchor new_anchor(const char *opcode, bool writes_exec,
                            int instruction) {
  enum { BARRIER = 1 << 8, CALL = 1 << 9, TAIL_CALL = 1 << 10 };
  wf_anchor anchor = {WF_ANCHOR_MAJOR, instruction, .partner = -1};
  wf_unit unit = wf_memory_unit_named(opcode);
  if (unit != WF_UNIT_UNKNOWN && wf_memory_verb_named(opcode) == WF_VERB_CACHE)
    anchor = (wf_anchor){WF_ANCHOR_CACHE, instruction,
                         .sort = !strstr(opcode, "inv"), .partner = -1};
  else if (unit != WF_UNIT_UNKNOWN)
    anchor.sort = (uint64_t)unit << 3 | wf_memory_verb_named(opcode);
  else if (request_sort(opcode))
    anchor = (wf_anchor){WF_ANCHOR_REQUEST, instruction,
                         .sort = (uint64_t)request_sort(opcode), .partner = -1};
  else if (wf_starts_with(opcode, "s_barrier"))
    anchor.sort = BARRIER + (strstr(opcode, "signal") ? 1U
                             : strstr(opcode, "wait") ? 2U
                                                      : 0U);
  else if (wf_starts_with(opcode, "s_swap") ||
           wf_starts_with(opcode, "si_call"))
    anchor.sort = CALL;
  else if (wf_starts_with(opcode, "si_tcreturn") ||
           strcmp(opcode, "s_setpc_b64") == 0 ||
           strcmp(opcode, "s_set_pc_i64") == 0)
    anchor.sort = TAIL_CALL;
  else if (strcmp(opcode, "s_cbranch_execz") == 0)
    anchor.kind = WF_ANCHOR_SKIP;
  else if (wf_starts_with(opcode, "s_cbranch") ||
           strcmp(opcode, "s_branch") == 0)
    anchor = (wf_anchor){WF_ANCHOR_BRANCH, instruction,
                         .sort = opcode[2] == 'c', .partner = -1};
  else
    anchor.kind = writes_exec ? WF_ANCHOR_EXEC : WF_ANCHOR_NONE;
  return anchor;
}

// A return is spelt in many ways, so it is no anchor.
static void add_anchor(wf_arena *arena, wf_anchors *anchors, wf_anchor anchor,
                       const registers *used) {
  static const registers none = {0},
                         return_address = {.sgprs = {UINT64_C(3) << 30}};
  if (anchor.kind == WF_ANCHOR_MAJOR &&
      !memcmp(used, &return_address, sizeof *used))
    return;
  if (anchor.kind == WF_ANCHOR_REQUEST) // Assembly omits unused operands.
    used = &none;
  anchor.key =
      XXH3_64bits_withSeed(used, sizeof *used, anchor.sort << 4 | anchor.kind);
  *WF_PUSH(arena, anchors) = anchor;
}

static bool branches(const wf_anchor *anchor) {
  return anchor->kind == WF_ANCHOR_SKIP || anchor->kind == WF_ANCHOR_BRANCH;
}

static void drop_unused_targets(wf_arena *arena, wf_anchors *anchors) {
  wf_map used = {0};
  for (int i = 0; i < anchors->count; i++)
    if (branches(&anchors->items[i]))
      WF_MAP_GET(arena, &used, &anchors->items[i].place, sizeof(int), bool);
  int kept = 0;
  for (int i = 0; i < anchors->count; i++)
    if (anchors->items[i].kind != WF_ANCHOR_TARGET ||
        wf_map_find(&used, &anchors->items[i].place, sizeof(int)))
      anchors->items[kept++] = anchors->items[i];
  anchors->count = kept;
}

static wf_anchor new_target(int instruction, int place) {
  return (wf_anchor){WF_ANCHOR_TARGET, instruction, place, .partner = -1};
}

static void add_listed(wf_arena *arena, wf_anchors *anchors,
                       const wf_listed_instruction *listed, int index) {
  bool hidden = strcmp(listed->opcode, "inlineasm") == 0;
  wf_anchor anchor =
      new_anchor(listed->opcode, listed->writes_exec && !hidden, index);
  anchor.place = wf_listed_target(listed);
  if (strcmp(listed->opcode, "atomic_fence") == 0)
    anchor.kind = WF_ANCHOR_FENCE;
  else if (wf_is_counter_wait_named(listed->opcode))
    anchor.kind = WF_ANCHOR_WAIT;
  if (anchor.kind == WF_ANCHOR_NONE)
    return;
  registers used = {0};
  for (const char *at = listed->operands; (at = strstr(at, "gpr")); at++)
    if (at - listed->operands >= 2 && strchr("$_", at[-2]) && at[3] >= '0' &&
        at[3] <= '9')
      add_register(at[-1] == 's'   ? used.sgprs
                   : at[-1] == 'v' ? used.vgprs
                                   : used.agprs,
                   strtol(at + 3, NULL, 10));
  add_anchor(arena, anchors, anchor, &used);
}

// Unoptimized code still has a jump to the next block, which a later pass
// removes.
static bool falls_through(const wf_listing *listing, int block,
                          int instruction) {
  const wf_listed_instruction *listed =
      &listing->instructions.items[instruction];
  return strcmp(listed->opcode, "s_branch") == 0 &&
         block + 1 < listing->blocks.count &&
         wf_listed_target(listed) == listing->blocks.items[block + 1].number;
}

wf_anchors wf_anchors_of_listing(wf_arena *arena, const wf_listing *listing) {
  wf_anchors anchors = {0};
  for (int b = 0; b < listing->blocks.count; b++) {
    const wf_listed_block *block = &listing->blocks.items[b];
    add_anchor(arena, &anchors, new_target(block->first, block->number),
               &(registers){0});
    for (int i = block->first; i < block->end; i++)
      if (!falls_through(listing, b, i))
        add_listed(arena, &anchors, &listing->instructions.items[i], i);
  }
  drop_unused_targets(arena, &anchors);
  return anchors;
}

static bool writes_exec(const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  if (opcode->unit == WF_UNIT_VALU && wf_starts_with(opcode->name, "v_cmpx"))
    return true;
  return opcode->unit == WF_UNIT_SALU && instruction->operand_count &&
         !wf_starts_with(opcode->name, "s_cmp") &&
         (strstr(opcode->name, "exec") ||
          (instruction->operands->kind == WF_OPERAND_SGPR &&
           (instruction->operands->number | 1) == WF_SGPR_EXEC + 1));
}

static void add_instruction(wf_arena *arena, wf_anchors *anchors,
                            const wf_instruction *instruction, int index) {
  wf_anchor anchor = instruction->opcode->unit == WF_UNIT_LABEL
                         ? new_target(index, 0)
                         : new_anchor(instruction->opcode->name,
                                      writes_exec(instruction), index);
  if (anchor.kind == WF_ANCHOR_NONE)
    return;
  registers used = {0};
  anchor.place = -1;
  for (int i = 0; i < instruction->operand_count; i++) {
    const wf_operand *operand = &instruction->operands[i];
    uint64_t *file =
        operand->kind == WF_OPERAND_VGPR   ? used.vgprs
        : operand->kind == WF_OPERAND_AGPR ? used.agprs
        : operand->kind == WF_OPERAND_SGPR && operand->number < WF_SGPR_VCC
            ? used.sgprs
            : NULL;
    for (int part = 0; file && part < operand->width; part++)
      add_register(file, operand->number + part);
    if (operand->kind == WF_OPERAND_LABEL)
      anchor.place = (int)operand->number;
  }
  add_anchor(arena, anchors, anchor, &used);
}

// A branch that is too far has become a jump, or the opposite branch over one.
static void add_far_jump(wf_arena *arena, wf_anchors *anchors,
                         const wf_instructions *code, int jump, int place) {
  int last = anchors->count - 1;
  while (last >= 0 && anchors->items[last].kind == WF_ANCHOR_TARGET &&
         wf_starts_with(
             code->items[anchors->items[last].instruction].operands->text,
             ".Lpost_"))
    last--;
  wf_anchor anchor = new_anchor("s_branch", false, jump);
  for (int at = jump + 1;
       last >= 0 && branches(&anchors->items[last]) && at < code->count &&
       code->items[at].opcode->unit == WF_UNIT_LABEL;
       at++) {
    int branch = anchors->items[last].instruction;
    const char *name = code->items[branch].opcode->name;
    if (code->items[at].operands->number != anchors->items[last].place ||
        !wf_starts_with(name, "s_cbranch"))
      continue;
    anchor = new_anchor(wf_ends_with(name, "execnz") ? "s_cbranch_execz"
                                                     : "s_cbranch",
                        false, branch);
    anchor.length = at - branch;
    anchors->count = last;
    break;
  }
  anchor.place = place;
  add_anchor(arena, anchors, anchor, &(registers){0});
}

wf_anchors wf_anchors_of_code(wf_arena *arena, const wf_function *code) {
  wf_anchors anchors = {0};
  for (int i = 0; i < code->instructions.count; i++) {
    if (code->instructions.items[i].inline_assembly)
      continue;
    int place = wf_far_target(&code->instructions, i);
    if (place >= 0)
      add_far_jump(arena, &anchors, &code->instructions, i, place);
    else
      add_instruction(arena, &anchors, &code->instructions.items[i], i);
  }
  drop_unused_targets(arena, &anchors);
  return anchors;
}
