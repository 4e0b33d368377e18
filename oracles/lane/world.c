// The world that a kernel starts in: its initial registers, its arguments
// and the addresses of symbols and objects.
#include "lane/world.h"

#include "opcodes/families.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
  // Object N is at FIRST_OBJECT + N * OBJECT_SPACING in its region. For a
  // local that is the address in flat(x), beyond any real LDS address.
  FIRST_OBJECT = 0x1000000,
  OBJECT_SPACING = 0x1000,
  // Of the LDS aperture's high word (AMDGPUUsage: the queue's
  // group_segment_aperture_base_hi, and hidden_shared_base).
  QUEUE_APERTURE_OFFSET = 0x40,
  HIDDEN_APERTURE_OFFSET = 196,
  // Any valid last word would do for a descriptor, since kernels only pass it
  // on.
  RAW_BUFFER_FLAGS = 0x31027000,
  SYSTEM_SGPRS = 5, // three workgroup ids, its info, and the scratch offset
};

static const struct {
  unsigned bit;
  int words;
  wf_region region; // that it points to, or 0
} user_sgprs[] = {
    {WF_USER_PRIVATE_SEGMENT_BUFFER, 4, WF_REGION_SCRATCH},
    {WF_USER_DISPATCH_PTR, 2, WF_REGION_QUEUE},
    {WF_USER_QUEUE_PTR, 2, WF_REGION_QUEUE},
    {WF_USER_KERNARG_SEGMENT_PTR, 2, WF_REGION_ARGUMENTS},
    {WF_USER_DISPATCH_ID, 2, 0},
    {WF_USER_FLAT_SCRATCH_INIT, 2, 0},
    {WF_USER_PRIVATE_SEGMENT_SIZE, 1, 0},
};

static void clear_registers(wf_lane_machine *machine, int first, int count) {
  for (int i = first; i < first + count; i++)
    machine->registers[i] = (wf_lane_register){.known = UINT32_MAX};
}

void wf_start_kernel(wf_lane_machine *machine) {
  const wf_kernel *kernel = machine->kernel;
  machine->state = (wf_machine_state){.register_count = kernel->first_scratch};
  memset(machine->registers, 0,
         (size_t)kernel->first_scratch * sizeof(wf_lane_register));
  // Code with no descriptor is given its arguments alone.
  const wf_function *entry = &kernel->code->functions[0];
  unsigned given =
      entry->is_kernel ? entry->user_sgprs : WF_USER_KERNARG_SEGMENT_PTR;
  int next = 0;
  for (int i = 0; i < WF_COUNT(user_sgprs); i++) {
    if (!(given & user_sgprs[i].bit))
      continue;
    clear_registers(machine, next, user_sgprs[i].words);
    if (user_sgprs[i].region)
      machine->registers[next + 1].bits = user_sgprs[i].region;
    next += user_sgprs[i].words;
  }
  clear_registers(machine, next, SYSTEM_SGPRS);
  clear_registers(machine, WF_SGPR_TTMP, WF_SGPR_M0 - WF_SGPR_TTMP);
  clear_registers(machine, WF_SGPR_COUNT, 3); // the work-item ids
  clear_registers(machine, WF_SGPR_EXEC, 2);
  machine->registers[WF_SGPR_EXEC].bits = (uint32_t)wf_low_bits(kernel->lanes);
}

static uint64_t object_address(const wf_launch *launch, int object) {
  assert(launch->objects[object].bytes <= OBJECT_SPACING);
  bool local = launch->graph->objects.items[object].space == WF_LOCAL;
  return wf_address_in(local ? WF_REGION_LDS_APERTURE : WF_REGION_GLOBALS,
                       FIRST_OBJECT + (uint32_t)object * OBJECT_SPACING);
}

static int cell_within(const wf_lane_machine *machine, int object,
                       uint64_t offset) {
  if (offset >= (uint64_t)machine->launch->objects[object].bytes)
    return WF_NO_CELL;
  return wf_cell_at(machine->launch, machine->kernel->thread,
                    (wf_address){object, (int)offset, WF_WORD_BYTES});
}

bool wf_is_allocated_by_kernel(uint64_t address) {
  return address >> 32 == WF_REGION_LDS_APERTURE &&
         (uint32_t)address < FIRST_OBJECT;
}

int wf_cell_at_address(const wf_lane_machine *machine, uint64_t address) {
  const wf_launch *launch = machine->launch;
  int objects = launch->graph->objects.count, cell = WF_NO_CELL;
  uint32_t offset = (uint32_t)address;
  if (wf_is_allocated_by_kernel(address)) {
    for (int i = 0; i < objects && cell == WF_NO_CELL; i++)
      cell = cell_within(machine, i, offset - machine->kernel->lds_address[i]);
    return cell;
  }
  uint32_t number = (offset - FIRST_OBJECT) / OBJECT_SPACING;
  return number < (uint32_t)objects
             ? cell_within(machine, (int)number,
                           address - object_address(launch, (int)number))
             : WF_NO_CELL;
}

// A narrow one has 48 bits of address, and the size in its third word.
uint32_t wf_given_descriptor(wf_family family, bool is_buffer, uint64_t address,
                             uint32_t word) {
  if (word < 2)
    return (uint32_t)(address >> 32 * word);
  if (!is_buffer)
    return 0;
  if (wf_wave_facts_of(family)->wide_descriptors)
    return word == 2 ? OBJECT_SPACING >> 7 : 0;
  return word == 2 ? OBJECT_SPACING : RAW_BUFFER_FLAGS;
}

static bool is_named(const char *name, const char *text, size_t length) {
  return name && strncmp(name, text, length) == 0 && !name[length];
}

int wf_object_named(const wf_graph *graph, const char *name, size_t length) {
  for (int i = 0; i < graph->objects.count; i++)
    if (is_named(graph->objects.items[i].name, name, length))
      return i;
  return -1;
}

// The address of a symbol, and its entry in the global offset table, which
// holds the objects and then the functions.
static int symbol_number(const wf_lane_machine *machine, const char *name,
                         size_t length) {
  const wf_code *code = machine->kernel->code;
  if (length > 2 && name[0] == '"') {
    name++;
    length -= 2;
  }
  for (int i = 0; i < code->count; i++)
    if (is_named(code->functions[i].name, name, length))
      return machine->launch->graph->objects.count + i;
  size_t prefix = strlen(WF_SYMBOL_PREFIX);
  if (length <= prefix || !wf_starts_with(name, WF_SYMBOL_PREFIX))
    return -1;
  return wf_object_named(machine->launch->graph, name + prefix,
                         length - prefix);
}

static uint64_t symbol_address(const wf_lane_machine *machine, int number) {
  int function = number - machine->launch->graph->objects.count;
  if (function < 0)
    return object_address(machine->launch, number);
  return wf_address_in(WF_REGION_CODE,
                       (uint32_t)machine->kernel->entries[function]);
}

static bool has_literal(const wf_instruction *instruction) {
  for (int i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].kind == WF_OPERAND_SYMBOL &&
        strchr(instruction->operands[i].text, '@'))
      return true;
  return false;
}

// In bytes, from the end of the last s_getpc_b64 to this instruction's literal;
// or -1 if anything but scalar instructions lies between.
static int distance_from_pc(const wf_lane_machine *machine) {
  int distance = 4;
  for (const wf_decoded *at = machine->current; at->index > 0;) {
    at--;
    if (at->meaning && at->meaning->shape == WF_SHAPE_GET_PC)
      return distance;
    if (!wf_starts_with(at->instruction->opcode->name, "s_"))
      break;
    distance += has_literal(at->instruction) ? 8 : 4;
  }
  return -1;
}

// s_getpc_b64 gives one address everywhere. Part of the addend of x@rel32@lo+8
// makes up for the distance from it, and the rest is an offset into x.
static bool add_addend(const wf_lane_machine *machine, const char *kind,
                       uint64_t *value) {
  *value += (uint64_t)strtoll(kind + strcspn(kind, "+-"), NULL, 0);
  if (wf_starts_with(kind, "@abs"))
    return true;
  int distance = distance_from_pc(machine);
  *value -= wf_address_in(WF_REGION_CODE, 0) + (uint64_t)distance;
  return distance >= 0;
}

bool wf_symbol_value(const wf_lane_machine *machine, const char *text,
                     uint64_t *value) {
  if (strcmp(text, "src_shared_base") == 0)
    *value = wf_address_in(WF_REGION_LDS_APERTURE, 0);
  else if (strcmp(text, "src_private_base") == 0)
    *value = wf_address_in(WF_REGION_SCRATCH_APERTURE, 0);
  else if (wf_starts_with(text, "lit64(") || wf_starts_with(text, "lit("))
    *value = strtoull(strchr(text, '(') + 1, NULL, 0);
  else {
    const char *kind = strchr(text, '@');
    int number =
        kind ? symbol_number(machine, text, (size_t)(kind - text)) : -1;
    if (number < 0)
      return false;
    *value = wf_starts_with(kind, "@gotpcrel")
                 ? wf_address_in(WF_REGION_OFFSET_TABLE, 8 * (uint32_t)number)
                 : symbol_address(machine, number);
    if (!add_addend(machine, kind, value))
      return false;
    if (strstr(kind, "@hi"))
      *value >>= 32;
  }
  return true;
}

static uint32_t argument_word(const wf_lane_machine *machine,
                              const wf_launch_argument *argument,
                              uint32_t word) {
  if (argument->kind == WF_GIVEN_NUMBER)
    return word ? 0 : argument->value;
  if (argument->kind == WF_GIVEN_CHOICE)
    return machine->choices >> argument->value & 1;
  return wf_given_descriptor(
      machine->family, argument->kind == WF_GIVEN_BUFFER,
      object_address(machine->launch, (int)argument->value), word);
}

// Padding and the hidden arguments are junk, but for the aperture.
static wf_word read_arguments(const wf_lane_machine *machine, uint32_t offset) {
  const wf_launched_thread *thread =
      &machine->launch->threads[machine->kernel->thread];
  uint32_t end = 0;
  for (int i = 0; i < thread->arguments.count; i++) {
    const wf_launch_argument *argument = &thread->arguments.items[i];
    uint32_t within = offset - (uint32_t)argument->offset;
    if (within < (uint32_t)argument->size)
      return wf_known_word(argument_word(machine, argument, within / 4));
    end = (uint32_t)(argument->offset + argument->size);
  }
  if (offset == ((end + 7) & ~7U) + HIDDEN_APERTURE_OFFSET)
    return wf_known_word(WF_REGION_LDS_APERTURE);
  return (wf_word){0};
}

bool wf_read_constant(const wf_lane_machine *machine, uint64_t address,
                      wf_word *word) {
  uint32_t offset = (uint32_t)address;
  int symbols =
      machine->launch->graph->objects.count + machine->kernel->code->count;
  *word = (wf_word){0};
  if (offset % 4)
    return false;
  switch (address >> 32) {
  case WF_REGION_ARGUMENTS:
    *word = read_arguments(machine, offset);
    return true;
  case WF_REGION_QUEUE:
    if (offset == QUEUE_APERTURE_OFFSET)
      *word = wf_known_word(WF_REGION_LDS_APERTURE);
    return true;
  case WF_REGION_OFFSET_TABLE:
    if (offset / 8 < (uint32_t)symbols)
      *word = wf_known_word(symbol_address(machine, (int)(offset / 8)) >>
                            8 * (offset % 8));
    return true;
  default:
    return false;
  }
}
