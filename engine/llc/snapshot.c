// Accesses to constant and private memory are the compiler's own, and are left
// out.
#include "llc/snapshot.h"

#include "base/file.h"
#include "base/text.h"
#include "ir/label.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *find(const char *start, const char *end, const char *word) {
  return memmem(start, (size_t)(end - start), word, strlen(word));
}

// The name that starts at `at`.
static const char *name_at(wf_arena *arena, const char *at) {
  if (*at == '"')
    return wf_copy_text(arena, at + 1, strcspn(at + 1, "\""));
  return wf_copy_text(arena, at, strcspn(at, " ,:()\n"));
}

// Both kinds of text spell orderings and scopes alike.
static void read_attributes(wf_arena *arena, const char *text,
                            wf_seen_operation *operation) {
  const wf_listed_instruction words = {.memory = wf_format(arena, " %s", text)};
  for (char *at = (char *)words.memory; (at = strpbrk(at, ",("));)
    *at = ' ';
  operation->ordering = wf_listed_ordering(&words, 0);
  operation->failure_ordering = wf_listed_ordering(&words, 1);
  operation->is_volatile = strstr(words.memory, " volatile ") != NULL;
  const char *scope = strstr(text, "syncscope(");
  operation->scope = scope ? name_at(arena, scope + strlen("syncscope(")) : "";
}

// ---- IR

// The first row whose sign is in a line applies.
static const struct {
  const char *sign;
  wf_seen_kind kind;
} ir_kinds[] = {
    {"  fence ", WF_SEEN_FENCE},
    {" = load ", WF_SEEN_LOAD},
    {"  store ", WF_SEEN_STORE},
    {" atomicrmw ", WF_SEEN_UPDATE},
    {" cmpxchg ", WF_SEEN_UPDATE},
    {"@llvm.amdgcn.s.barrier", WF_SEEN_BARRIER},
    {".load.lds", WF_SEEN_DMA},
    {".to.lds", WF_SEEN_DMA},
    {".from.lds", WF_SEEN_DMA},
    {".async.lds", WF_SEEN_DMA},
    {"@llvm.amdgcn.s.cluster.barrier", WF_SEEN_BARRIER},
    {"@llvm.amdgcn.av.load", WF_SEEN_LOAD},
    {"@llvm.amdgcn.av.store", WF_SEEN_STORE},
    {".buffer.atomic.", WF_SEEN_UPDATE},
    {".buffer.load.", WF_SEEN_LOAD},
    {".buffer.store.", WF_SEEN_STORE},
    {"@llvm.amdgcn.image.", WF_SEEN_LOAD},
};

// In place, or as a node of the module that follows the function.
static int read_ir_label(wf_arena *arena, const char *line, const char *rest,
                         const char *end) {
  const char *at = strstr(line, "!dbg !");
  if (!at)
    return 0;
  at += strlen("!dbg !");
  if (isdigit((unsigned char)*at))
    at = find(rest, end, wf_format(arena, "\n!%ld = ", strtol(at, NULL, 10)));
  at = at ? strstr(at, "(line: ") : NULL;
  char *after = NULL;
  long number = at ? strtol(at + strlen("(line: "), &after, 10) : 0;
  return at && wf_starts_with(after, ", column: ") &&
                 strtol(after + strlen(", column: "), NULL, 10) ==
                     WF_LABEL_COLUMN
             ? (int)number
             : 0;
}

static bool read_ir_operation(wf_arena *arena, const char *line,
                              wf_seen_operation *operation) {
  int row = 0;
  while (row < WF_COUNT(ir_kinds) && !strstr(line, ir_kinds[row].sign))
    row++;
  if (row == WF_COUNT(ir_kinds) || strstr(line, " asm "))
    return false;
  *operation = (wf_seen_operation){.kind = ir_kinds[row].kind, .address = ""};
  read_attributes(arena, line, operation);
  operation->tagged = strstr(line, "!mmra") != NULL;
  const char *pointer = NULL;
  for (const char *at = line; (at = strstr(at, " ptr ")); at++)
    pointer = pointer && operation->kind != WF_SEEN_LOAD &&
                      operation->kind != WF_SEEN_STORE
                  ? pointer
                  : at + strlen(" ptr ");
  if (!pointer)
    return true;
  const char *name = strpbrk(pointer, "%@");
  operation->address = name ? name_at(arena, name + 1) : "";
  operation->in_buffer = wf_starts_with(pointer, "addrspace(7)") ||
                         wf_starts_with(pointer, "addrspace(8)");
  // A buffer intrinsic says it with bit 31 of its last operand.
  operation->is_volatile |=
      strstr(line, ".buffer.") && strstr(line, "i32 -21474836");
  return !wf_starts_with(pointer, "addrspace(4)") &&
         !wf_starts_with(pointer, "addrspace(5)");
}

static int block_named(wf_arena *arena, wf_strings *names, const char *name) {
  for (int i = 0; i < names->count; i++)
    if (strcmp(names->items[i], name) == 0)
      return i;
  *WF_PUSH(arena, names) = name;
  return names->count - 1;
}

static void add_edge(wf_arena *arena, wf_dump_snapshot *snapshot, int from,
                     int to) {
  while (snapshot->successors.count <= (from > to ? from : to))
    *WF_PUSH(arena, &snapshot->successors) = (wf_indexes){0};
  if (to >= 0)
    *WF_PUSH(arena, &snapshot->successors.items[from]) = to;
}

// The line after the function's "define".
static const char *find_ir_body(wf_arena *arena, const char *start,
                                const char *end, const char *function) {
  for (const char *at = start; (at = find(at, end, "define ")); at++) {
    const char *name = strchr(at, '@');
    if ((at == start || at[-1] == '\n') && name &&
        strcmp(name_at(arena, name + 1), function) == 0)
      return name + strcspn(name, "\n");
  }
  return NULL;
}

// Whether the line makes a cmpxchg's pair of only its value, and the function
// goes on to read the flag of that.
static bool leaves_flag_poison(wf_arena *arena, const char *line,
                               const char *rest, const char *end) {
  const char *name = strchr(line, '%'), *close = find(rest, end, "\n}");
  return name && close && strstr(line, " = insertvalue {") &&
         strstr(line, ", i1 } poison, ") &&
         find(rest, close,
              wf_format(arena, ", i1 } %%%s, 1", name_at(arena, name + 1)));
}

static bool take_ir(wf_arena *arena, const char *start, const char *end,
                    const char *function, wf_dump_snapshot *snapshot) {
  const char *at = find_ir_body(arena, start, end, function);
  if (!at)
    return false;
  wf_strings names = {0};
  int block = -1;
  for (at++; at < end && *at != '}'; at += strcspn(at, "\n") + 1) {
    const char *line = wf_copy_text(arena, at, strcspn(at, "\n"));
    if (!line[strspn(line, " \t")] || line[strspn(line, " \t")] == ';')
      continue;
    bool is_label = !isspace((unsigned char)*line) && *line != '%';
    if (is_label || block < 0)
      block = block_named(arena, &names, is_label ? name_at(arena, line) : "");
    add_edge(arena, snapshot, block, -1);
    for (const char *to = line; (to = strstr(to, "label %")); to++)
      add_edge(
          arena, snapshot, block,
          block_named(arena, &names, name_at(arena, to + strlen("label %"))));
    if (strstr(line, "insertvalue") && leaves_flag_poison(arena, line, at, end))
      snapshot->flaws |= 1U << WF_FLAW_POISON_FLAG;
    wf_seen_operation operation;
    if (!read_ir_operation(arena, line, &operation))
      continue;
    operation.block = block;
    operation.line = read_ir_label(arena, line, at, end);
    *WF_PUSH(arena, &snapshot->operations) = operation;
  }
  return true;
}

// ---- Machine IR

static bool read_machine_operation(wf_arena *arena,
                                   const wf_listed_instruction *instruction,
                                   wf_seen_operation *operation) {
  enum { LLVM_ACQUIRE = 4, LLVM_SEQ_CST = 7, BUFFER_SPACES = 1 << 7 | 1 << 8 };
  const char *opcode = instruction->opcode, *memory = instruction->memory;
  *operation =
      (wf_seen_operation){.address = "", .line = (int)instruction->label};
  if (wf_ends_with(opcode, "_fence")) {
    long ordering = strtol(instruction->operands, NULL, 10);
    operation->kind = WF_SEEN_FENCE;
    operation->ordering = (wf_ordering)(WF_ACQUIRE + ordering - LLVM_ACQUIRE);
    return ordering >= LLVM_ACQUIRE && ordering <= LLVM_SEQ_CST;
  }
  if (wf_starts_with(opcode, "s_barrier") ||
      strstr(instruction->operands, "amdgcn.s.barrier")) {
    operation->kind = WF_SEEN_BARRIER;
    return true;
  }
  read_attributes(arena, memory, operation);
  bool loads = wf_listed_says(instruction, "load");
  bool stores = wf_listed_says(instruction, "store");
  operation->kind =
      strstr(opcode, "_lds") || strstr(instruction->operands, ".lds")
          ? WF_SEEN_DMA
      : loads && stores ? WF_SEEN_UPDATE
      : stores          ? WF_SEEN_STORE
                        : WF_SEEN_LOAD;
  const char *name = strstr(memory, " %ir.");
  name = name ? name + strlen(" %ir.") : strchr(memory, '@');
  operation->address = name ? name_at(arena, name + (*name == '@')) : "";
  operation->in_buffer = wf_listed_spaces(instruction) & BUFFER_SPACES;
  return (loads || stores) && !wf_is_listed_unshared(instruction);
}

// Whether a scalar load's address is a number that an instruction sets.
static bool reads_fixed_address(wf_arena *arena, const wf_listing *listing,
                                const wf_listed_instruction *load) {
  const char *operands = strchr(load->operands, '=');
  const char *address = operands ? strchr(operands, '%') : NULL;
  if (!wf_starts_with(load->opcode, "s_load_") || !address)
    return false;
  address = wf_format(arena, "%%%s:", name_at(arena, address + 1));
  for (const wf_listed_instruction *at = listing->instructions.items; at < load;
       at++) {
    const char *value = strchr(at->operands, '=');
    if (wf_starts_with(at->opcode, "s_mov_b64") && value &&
        wf_starts_with(at->operands, address))
      return isdigit((unsigned char)value[1 + strspn(value + 1, " ")]);
  }
  return false;
}

static unsigned flaws_of_block(wf_arena *arena, const wf_listing *listing,
                               const wf_listed_block *block) {
  const wf_listed_instruction *all = listing->instructions.items;
  // Such a loop is left when no lane remains.
  bool no_lanes = false, wrote_lanes = false, scalar_phi = false;
  for (int i = block->first - 1; i >= 0 && i >= block->first - 2; i--)
    no_lanes |= strcmp(all[i].opcode, "s_cbranch_execnz") == 0 ||
                strcmp(all[i].opcode, "si_waterfall_loop") == 0;
  unsigned flaws = 0;
  for (const wf_listed_instruction *at = all + block->first;
       at < all + block->end; at++) {
    const char *equals = strchr(at->operands, '=');
    const char *end = equals ? equals : at->operands;
    if (reads_fixed_address(arena, listing, at))
      flaws |= 1U << WF_FLAW_FIXED_ADDRESS;
    scalar_phi |=
        strcmp(at->opcode, "g_phi") == 0 && find(at->operands, end, ":sgpr(");
    if (scalar_phi && strstr(at->operands, "amdgcn.end.cf"))
      flaws |= 1U << WF_FLAW_SCALAR_JOIN;
    if (at->writes_exec && no_lanes && wrote_lanes &&
        wf_starts_with(at->opcode, "s_mov_"))
      flaws |= 1U << WF_FLAW_NO_LANES;
    no_lanes &= !at->writes_exec;
    wrote_lanes |=
        !wf_ends_with(at->opcode, "phi") &&
        strcmp(at->opcode, "implicit_def") != 0 &&
        (find(at->operands, end, "vgpr") || find(at->operands, end, ":vreg"));
  }
  return flaws;
}

// A block's line of successors names blocks by their numbers.
static void read_machine_edges(wf_arena *arena, const wf_listing_text *text,
                               const wf_listing *listing,
                               wf_dump_snapshot *snapshot) {
  int block = -1;
  for (const char *at = text->start; at < text->end;
       at += strcspn(at, "\n") + 1) {
    at += strspn(at, "0123456789B \t");
    block += wf_starts_with(at, "bb.");
    if (block < 0 || !wf_starts_with(at, "successors:"))
      continue;
    const char *end = at + strcspn(at, ";\n");
    for (const char *to = at; (to = find(to, end, "%bb.")); to++)
      for (int i = 0; i < listing->blocks.count; i++)
        if (listing->blocks.items[i].number == strtol(to + 4, NULL, 10))
          add_edge(arena, snapshot, block, i);
  }
}

static bool take_machine(wf_arena *arena, const char *start, const char *end,
                         const char *function, wf_dump_snapshot *snapshot) {
  wf_listing_text text = {
      function,
      find(start, end,
           wf_format(arena, "# Machine code for function %s:", function)),
      .end = end, .is_dump = true};
  if (!text.start)
    return false;
  wf_listing listing = wf_read_listing(arena, &text);
  snapshot->is_machine = true;
  for (int b = 0; b < listing.blocks.count; b++) {
    const wf_listed_block *block = &listing.blocks.items[b];
    add_edge(arena, snapshot, b, -1);
    snapshot->flaws |= flaws_of_block(arena, &listing, block);
    for (int i = block->first; i < block->end; i++) {
      wf_seen_operation operation;
      if (!read_machine_operation(arena, &listing.instructions.items[i],
                                  &operation))
        continue;
      operation.block = b;
      *WF_PUSH(arena, &snapshot->operations) = operation;
    }
  }
  read_machine_edges(arena, &text, &listing, snapshot);
  return listing.blocks.count > 0;
}

bool wf_take_snapshot(wf_arena *arena, const char *start, const char *end,
                      const char *function, wf_dump_snapshot *snapshot) {
  *snapshot = (wf_dump_snapshot){0};
  return take_machine(arena, start, end, function, snapshot) ||
         take_ir(arena, start, end, function, snapshot);
}
