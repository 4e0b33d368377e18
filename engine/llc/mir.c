// A line of MIR is
//   [DEFINITIONS =] [flags] OPCODE OPERANDS [:: MEMORY OPERANDS] [{]
// and the opcode's name says what kind of instruction it is.
#include "llc/mir.h"

#include "base/text.h"
#include "llc/mir_memory.h"
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// The first row whose prefix starts the name applies.
static const struct {
  const char *prefix;
  wf_machine_kind kind;
  wf_unit unit;
} opcode_kinds[] = {
    {"v_", WF_MACHINE_VECTOR_ALU, WF_UNIT_VALU},
    {"inlineasm", WF_MACHINE_INLINE, WF_UNIT_SALU},
    {"atomic_fence", WF_MACHINE_FENCE, WF_UNIT_CONTROL},
    {"implicit_def", WF_MACHINE_META, WF_UNIT_SALU},
    {"kill", WF_MACHINE_META, WF_UNIT_SALU},
    {"cfi_instruction", WF_MACHINE_META, WF_UNIT_SALU},
    {"wave_barrier", WF_MACHINE_META, WF_UNIT_SALU},
    {"s_waitcnt_depctr", WF_MACHINE_SCALAR_ALU, WF_UNIT_CONTROL},
    {"s_wait", WF_MACHINE_WAIT, WF_UNIT_WAIT},
    {"s_barrier_wait", WF_MACHINE_BARRIER_LEAVE, WF_UNIT_CONTROL},
    {"s_barrier", WF_MACHINE_BARRIER, WF_UNIT_CONTROL},
    {"s_sendmsg", WF_MACHINE_MESSAGE, WF_UNIT_CONTROL},
    {"s_branch", WF_MACHINE_BRANCH, WF_UNIT_CONTROL},
    {"s_cbranch", WF_MACHINE_BRANCH, WF_UNIT_CONTROL},
    {"s_endpgm", WF_MACHINE_END, WF_UNIT_CONTROL},
    {"si_call", WF_MACHINE_CALL, WF_UNIT_CONTROL},
    {"si_return", WF_MACHINE_RETURN, WF_UNIT_CONTROL},
    {"si_tcreturn", WF_MACHINE_RETURN, WF_UNIT_CONTROL},
    {"s_setpc_b64_return", WF_MACHINE_RETURN, WF_UNIT_CONTROL},
    {"s_dcache_", WF_MACHINE_CACHE, WF_UNIT_SMEM},
    {"buffer_wb", WF_MACHINE_CACHE, WF_UNIT_BUFFER},
    {"buffer_inv", WF_MACHINE_CACHE, WF_UNIT_BUFFER},
    {"buffer_gl", WF_MACHINE_CACHE, WF_UNIT_BUFFER},
    {"global_wb", WF_MACHINE_CACHE, WF_UNIT_GLOBAL},
    {"global_inv", WF_MACHINE_CACHE, WF_UNIT_GLOBAL},
    {"s_load_", WF_MACHINE_ACCESS, WF_UNIT_SMEM},
    {"s_buffer_", WF_MACHINE_ACCESS, WF_UNIT_SMEM},
    {"s_prefetch_", WF_MACHINE_ACCESS, WF_UNIT_SMEM},
    {"s_store_", WF_MACHINE_ACCESS, WF_UNIT_SMEM},
    {"s_atomic_", WF_MACHINE_ACCESS, WF_UNIT_SMEM},
    {"s_scratch_", WF_MACHINE_ACCESS, WF_UNIT_SMEM},
    {"s_mem", WF_MACHINE_ACCESS, WF_UNIT_SMEM},
    {"global_prefetch", WF_MACHINE_SCALAR_ALU, WF_UNIT_CONTROL},
    {"flat_prefetch", WF_MACHINE_SCALAR_ALU, WF_UNIT_CONTROL},
    {"ds_param_load", WF_MACHINE_VECTOR_ALU, WF_UNIT_INTERPOLATE},
    {"ds_direct_load", WF_MACHINE_VECTOR_ALU, WF_UNIT_INTERPOLATE},
    {"cluster_", WF_MACHINE_ACCESS, WF_UNIT_GLOBAL},
    {"tensor_", WF_MACHINE_ACCESS, WF_UNIT_GLOBAL},
    {"tbuffer_", WF_MACHINE_ACCESS, WF_UNIT_BUFFER},
    {"global_", WF_MACHINE_ACCESS, WF_UNIT_GLOBAL},
    {"buffer_", WF_MACHINE_ACCESS, WF_UNIT_BUFFER},
    {"flat_", WF_MACHINE_ACCESS, WF_UNIT_FLAT},
    {"scratch_", WF_MACHINE_ACCESS, WF_UNIT_SCRATCH},
    {"image_", WF_MACHINE_ACCESS, WF_UNIT_IMAGE},
    {"ds_", WF_MACHINE_ACCESS, WF_UNIT_DS},
    {"", WF_MACHINE_SCALAR_ALU, WF_UNIT_SALU},
};

static const struct {
  const char *name;
  int number, width;
} named_registers[] = {
    {"vcc_lo", WF_SGPR_VCC, 1},
    {"vcc_hi", WF_SGPR_VCC + 1, 1},
    {"vcc", WF_SGPR_VCC, 2},
    {"exec_lo", WF_SGPR_EXEC, 1},
    {"exec_hi", WF_SGPR_EXEC + 1, 1},
    {"exec", WF_SGPR_EXEC, 2},
    {"flat_scr_lo", WF_SGPR_FLAT_SCRATCH, 1},
    {"flat_scr_hi", WF_SGPR_FLAT_SCRATCH + 1, 1},
    {"flat_scr", WF_SGPR_FLAT_SCRATCH, 2},
    {"m0", WF_SGPR_M0, 1},
    {"scc", WF_SGPR_SCC, 1},
};

static const struct {
  const char *prefix;
  wf_operand_kind kind;
  int first, count;
} register_files[] = {{"sgpr", WF_OPERAND_SGPR, 0, WF_SGPR_VCC},
                      {"ttmp", WF_OPERAND_SGPR, WF_SGPR_TTMP, 16},
                      {"vgpr", WF_OPERAND_VGPR, 0, 256},
                      {"agpr", WF_OPERAND_AGPR, 0, 256}};

typedef WF_LIST(wf_operand) operand_list;

typedef struct reader {
  wf_arena *arena;
  const wf_mir_module *module;
  wf_family family;
  wf_machine_function *function;
  WF_LIST(int) block_numbers;
  WF_LIST(wf_mir_access) accesses;
} reader;

// One line, taken apart.
typedef struct parts {
  const char *whole, *memory;
  operand_list shown; // the explicit operands
  operand_list writes, reads;
  int definition_count;
} parts;

// `name` follows the dollar sign.
static wf_operand read_register(const char *name) {
  for (int i = 0; i < WF_COUNT(register_files); i++) {
    const char *prefix = register_files[i].prefix;
    if (!wf_starts_with(name, prefix) || !isdigit((unsigned char)name[4]))
      continue;
    long number = strtol(name + 4, NULL, 10);
    wf_operand operand = {.kind = register_files[i].kind,
                          .number = register_files[i].first + number};
    for (const char *at = name; (at = strstr(at, prefix)); at++)
      operand.width++;
    if (strstr(name, "_lo16") || strstr(name, "_hi16"))
      operand.half = strstr(name, "_lo16") ? WF_LOW_HALF : WF_HIGH_HALF;
    if (number <= register_files[i].count - operand.width)
      return operand;
  }
  for (int i = 0; i < WF_COUNT(named_registers); i++)
    if (wf_starts_with(name, named_registers[i].name))
      return (wf_operand){.kind = WF_OPERAND_SGPR,
                          .width = (uint8_t)named_registers[i].width,
                          .number = named_registers[i].number};
  return (wf_operand){.kind = WF_OPERAND_SYMBOL, .text = name};
}

// An access's implicit VGPRs only keep wider registers alive.
static void read_operand(reader *state, parts *line, const char *text,
                         bool defined, bool of_access) {
  text += strspn(text, " ");
  const char *dollar = *text == '&' ? NULL : strchr(text, '$');
  bool implicit = wf_starts_with(text, "implicit");
  wf_operand operand = {.kind = WF_OPERAND_SYMBOL, .text = text};
  if (dollar)
    operand = read_register(dollar + 1);
  else if (isdigit((unsigned char)text[*text == '-']))
    operand = (wf_operand){.kind = WF_OPERAND_NUMBER,
                           .number = strtoll(text, NULL, 10)};
  if (!implicit && *text && !strstr(text, "/*"))
    *WF_PUSH(state->arena, &line->shown) = operand;
  if (!dollar || operand.kind == WF_OPERAND_SYMBOL ||
      (implicit && of_access && operand.kind != WF_OPERAND_SGPR))
    return;
  operand_list *list = defined || wf_starts_with(text, "implicit-def")
                           ? &line->writes
                           : &line->reads;
  *WF_PUSH(state->arena, list) = operand;
}

// Cuts `text` at the commas that are outside quotes and brackets.
static void read_operands(reader *state, parts *line, char *text, bool defined,
                          bool of_access) {
  int depth = 0;
  bool quoted = false;
  for (char *at = text;; at++) {
    quoted ^= *at == '"';
    depth += quoted ? 0 : (*at == '(') - (*at == ')');
    if (*at && (*at != ',' || quoted || depth))
      continue;
    bool last = !*at;
    *at = '\0';
    read_operand(state, line, text, defined, of_access);
    if (last)
      return;
    text = at + 1;
  }
}

static int64_t number_at(const parts *line, int index) {
  return index >= 0 && index < line->shown.count &&
                 line->shown.items[index].kind == WF_OPERAND_NUMBER
             ? line->shown.items[index].number
             : 0;
}

static void wait_for(wf_wait *wait, wf_family family, wf_counter counter,
                     int64_t field) {
  int limit = wf_counter_limit(family, counter);
  if ((field & limit) == limit)
    return;
  wait->counters |= (uint16_t)(1 << counter);
  wait->count[counter] = (uint8_t)(field & limit);
}

// The fields are those of the manual's pages on waitcnt operands.
static bool decode_wait(const char *name, wf_family family, int64_t value,
                        wf_wait *wait) {
  if (strcmp(name, "s_waitcnt") == 0) {
    bool moved = wf_family_has(family, WF_HAS_GFX11_ENCODING);
    wait_for(wait, family, WF_VMCNT,
             moved ? value >> 10 : (value & 15) | (value >> 14 << 4));
    wait_for(wait, family, WF_EXPCNT, moved ? value : value >> 4);
    wait_for(wait, family, WF_LGKMCNT, moved ? value >> 4 : value >> 8);
    return true;
  }
  if (strcmp(name, "s_waitcnt_lds_direct") == 0) { // at the most
    wait_for(wait, family, WF_VMCNT, 0);
    return true;
  }
  bool paired = wf_ends_with(name, "cnt_dscnt"), known = false;
  for (int i = 0; i < WF_COUNTER_COUNT; i++) {
    const char *at = strstr(name, wf_counter_name((wf_counter)i));
    if (!at || at[-1] != '_')
      continue;
    known = true;
    wait_for(wait, family, (wf_counter)i,
             paired && i != WF_DSCNT ? value >> 8 : value);
  }
  return known;
}

// The index of the cache policy among the explicit operands, or -1.
static int policy_index(const reader *state,
                        const wf_machine_instruction *instruction,
                        const parts *line) {
  wf_unit unit = instruction->code.opcode->unit;
  if (unit == WF_UNIT_DS || unit == WF_UNIT_IMAGE)
    return -1;
  // gfx90a's buffer_wbl2 has the operand, but its encoding has no such bits.
  if (instruction->kind == WF_MACHINE_CACHE &&
      !wf_family_has(state->family, WF_HAS_SC_BITS) &&
      !wf_family_has(state->family, WF_HAS_SCOPE))
    return -1;
  // A buffer's descriptor is followed by two offsets and the policy.
  for (int i = 0; unit == WF_UNIT_BUFFER && i < line->shown.count; i++)
    if (line->shown.items[i].kind == WF_OPERAND_SGPR &&
        line->shown.items[i].width == 4)
      return i + 3;
  return line->shown.count - 1;
}

// An image instruction with no verb goes by the sampler if it has one. Any
// other such access is counted as a load is.
static wf_operation operation_of(const wf_opcode *opcode) {
  const char *name = opcode->name;
  if (strstr(name, "_lds"))
    return WF_DMA;
  if (opcode->verb == WF_VERB_SAMPLE || strstr(name, "_msaa_") ||
      strstr(name, "_get_lod"))
    return WF_SAMPLE;
  if (opcode->verb == WF_VERB_ATOMIC)
    return strstr(name, "_cmps") ? WF_CMPXCHG : WF_ATOMICRMW;
  return opcode->verb == WF_VERB_BVH     ? WF_BVH
         : opcode->verb == WF_VERB_STORE ? WF_STORE
                                         : WF_LOAD;
}

static void describe_access(reader *state, wf_machine_instruction *instruction,
                            wf_opcode *opcode, const parts *line) {
  opcode->verb = wf_verb_in_name(opcode->name, opcode->unit);
  wf_access *access = &instruction->access;
  access->operation = operation_of(opcode);
  access->is_filtered =
      access->operation == WF_SAMPLE &&
      fnmatch("image_sample?(_l|_lz)_v[0-9]*", opcode->name, FNM_EXTMATCH);
  access->is_tensor = wf_starts_with(opcode->name, "tensor_");
  access->is_async =
      strstr(opcode->name, "_async_") && access->operation == WF_DMA;
  access->leaves_lds = strstr(opcode->name, "_from_lds");
  access->only_moves_lanes = opcode->unit == WF_UNIT_DS &&
                             opcode->verb == WF_VERB_OTHER && !*line->memory;
  access->unit = opcode->unit;
  wf_read_memory_operands(line->memory, access);
  *WF_PUSH(state->arena, &state->accesses) =
      (wf_mir_access){access, line->memory};
  int data = line->definition_count + (opcode->unit != WF_UNIT_BUFFER &&
                                       opcode->unit != WF_UNIT_SCRATCH);
  if ((opcode->verb == WF_VERB_STORE || opcode->verb == WF_VERB_ATOMIC) &&
      data < line->shown.count)
    instruction->data = WF_COPY(state->arena, &line->shown.items[data], 1);
}

// Fills in what depends on the kind of instruction.
static bool describe(reader *state, wf_machine_instruction *instruction,
                     wf_opcode *opcode, parts *line) {
  if (instruction->kind == WF_MACHINE_FENCE)
    return wf_read_mir_fence(state->module, line->whole, number_at(line, 0),
                             number_at(line, 1), &instruction->access);
  if (instruction->kind == WF_MACHINE_WAIT) {
    size_t length = strlen(opcode->name);
    if (wf_ends_with(opcode->name, "_soft")) {
      instruction->kind = WF_MACHINE_SOFT_WAIT;
      length -= strlen("_soft");
    }
    return decode_wait(wf_copy_text(state->arena, opcode->name, length),
                       state->family, number_at(line, line->shown.count - 1),
                       &instruction->code.wait);
  }
  if (instruction->kind == WF_MACHINE_CACHE)
    opcode->verb = WF_VERB_CACHE;
  else if (instruction->kind == WF_MACHINE_ACCESS)
    describe_access(state, instruction, opcode, line);
  else
    return true;
  wf_decode_cache_policy(
      state->family, number_at(line, policy_index(state, instruction, line)),
      &instruction->code);
  // The numbers at the end are offsets and that policy, which now has names.
  while (line->shown.count &&
         line->shown.items[line->shown.count - 1].kind == WF_OPERAND_NUMBER)
    line->shown.count--;
  return true;
}

static wf_machine_block *last_block(const reader *state) {
  return &state->function->blocks.items[state->function->blocks.count - 1];
}

// Cuts the opcode out of `text`, which keeps the operands after it.
static char *take_opcode(wf_arena *arena, char **text) {
  char *at = *text;
  while (*at &&
         !(isupper((unsigned char)*at) && (at == *text || at[-1] == ' ')))
    at++;
  size_t length = strcspn(at, " ");
  char *name = wf_copy_text(arena, at, length);
  for (char *letter = name; *letter; letter++)
    *letter = (char)tolower((unsigned char)*letter);
  *text = at + length;
  return name;
}

static bool read_instruction(reader *state, const char *whole) {
  char *text = wf_copy_text(state->arena, whole, strlen(whole));
  char *memory = strstr(text, " :: "), *rest = text;
  parts line = {.whole = whole, .memory = memory ? memory + 4 : ""};
  if (memory)
    *memory = '\0';
  char *location = strstr(text, " debug-location ");
  if (location)
    *(location - (location[-1] == ',')) = '\0';
  char *equals = strstr(text, " = ");
  if (equals) {
    *equals = '\0';
    rest = equals + 3;
  }
  wf_opcode *opcode = WF_NEW(state->arena, wf_opcode, 1);
  opcode->name = opcode->stem = take_opcode(state->arena, &rest);
  int row = 0;
  while (!wf_starts_with(opcode->name, opcode_kinds[row].prefix))
    row++;
  opcode->unit = opcode_kinds[row].unit;
  wf_machine_instruction *instruction = wf_append_machine(
      state->arena, &last_block(state)->instructions, opcode_kinds[row].kind);
  instruction->code.opcode = opcode;
  bool is_access = instruction->kind == WF_MACHINE_ACCESS;
  if (equals)
    read_operands(state, &line, text, true, is_access);
  line.definition_count = line.shown.count;
  read_operands(state, &line, rest, false, is_access);
  if (!*opcode->name || !describe(state, instruction, opcode, &line))
    return false;
  instruction->code.operands = line.shown.items;
  instruction->code.operand_count = line.shown.count;
  instruction->writes = line.writes.items;
  instruction->write_count = line.writes.count;
  instruction->reads = line.reads.items;
  instruction->read_count = line.reads.count;
  return true;
}

static void start_block(reader *state, const char *line) {
  int number = (int)strtol(line + strlen("bb."), NULL, 10);
  *WF_PUSH(state->arena, &state->block_numbers) = number;
  *WF_PUSH(state->arena, &state->function->blocks) = (wf_machine_block){0};
  static const wf_opcode label = {
      .name = "", .stem = "", .unit = WF_UNIT_LABEL};
  const wf_operand name = {.kind = WF_OPERAND_LABEL,
                           .number = number,
                           .text = wf_format(state->arena, "bb.%d", number)};
  wf_append_machine(state->arena, &last_block(state)->instructions,
                    WF_MACHINE_META)
      ->code = (wf_instruction){.opcode = &label,
                                .operands = WF_COPY(state->arena, &name, 1),
                                .operand_count = 1};
}

// llc's legalizer dissolves a bundle of accesses. Any other keeps its head,
// which stands for all that the bundle reads and writes.
static bool is_dissolved_bundle(const char *line, const char *next_line) {
  if (!wf_starts_with(line, "BUNDLE"))
    return false;
  const char *end = strchr(next_line, '\n');
  return end && memmem(next_line, (size_t)(end - next_line), " :: ", 4);
}

static bool read_line(reader *state, const char *line, const char *next_line) {
  if (wf_starts_with(line, "bb.")) {
    start_block(state, line);
    return true;
  }
  if (!*line || *line == '}' || *line == ';' ||
      wf_starts_with(line, "liveins:") || is_dissolved_bundle(line, next_line))
    return true;
  if (!state->function->blocks.count)
    return false;
  if (!wf_starts_with(line, "successors:"))
    return read_instruction(state, line);
  for (const char *at = line; (at = strstr(at, "%bb.")); at++)
    *WF_PUSH(state->arena, &last_block(state)->successors) =
        (int)strtol(at + strlen("%bb."), NULL, 10);
  return true;
}

// Blocks are named by number, which is not their place in the layout.
static bool resolve_successors(const reader *state) {
  for (int b = 0; b < state->function->blocks.count; b++) {
    wf_machine_block *block = &state->function->blocks.items[b];
    for (int s = 0; s < block->successors.count; s++) {
      int place = 0;
      while (place < state->block_numbers.count &&
             state->block_numbers.items[place] != block->successors.items[s])
        place++;
      if (place == state->block_numbers.count)
        return false;
      block->successors.items[s] = place;
    }
  }
  return state->function->blocks.count > 0;
}

bool wf_read_mir_function(wf_arena *arena, const wf_mir_module *module,
                          const char *document, wf_family family,
                          wf_machine_function *function, wf_error *error) {
  *function = (wf_machine_function){
      .callable = strstr(document, "isEntryFunction: true") == NULL};
  reader state = {
      .arena = arena, .module = module, .family = family, .function = function};
  const char *at = strstr(document, "\nbody:");
  for (at = at ? strchr(at + 1, '\n') : NULL; at && *at;) {
    at += strspn(at, " \n");
    size_t length = strcspn(at, "\n");
    const char *line = wf_copy_text(arena, at, length);
    at += length;
    if (!read_line(&state, line, at + (*at == '\n')))
      return wf_fail(error, "a line of MIR that cannot be read: %.200s", line);
  }
  if (!resolve_successors(&state))
    return wf_fail(error, "MIR that lacks a block");
  wf_assign_lds_arrays(module, state.accesses.items, state.accesses.count);
  return true;
}
