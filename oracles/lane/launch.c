// The world that a kernel starts in: its initial registers, its arguments
// (program/abi.h) and the addresses of symbols and locations.
#include "lane/machine.h"

#include <stdlib.h>
#include <string.h>

enum {
  // Location N is at FIRST_LOCATION + N * LOCATION_SPACING in its region. For a
  // local that is the address in flat(x), beyond any real LDS address.
  FIRST_LOCATION = 0x1000000,
  LOCATION_SPACING = 0x1000,
  // Of the LDS aperture's high word (AMDGPUUsage: the queue's
  // group_segment_aperture_base_hi, and hidden_shared_base).
  QUEUE_APERTURE_OFFSET = 0x40,
  HIDDEN_APERTURE_OFFSET = 196,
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

static void clear_cells(wf_lane_machine *machine, int first, int count) {
  for (int i = first; i < first + count; i++)
    machine->cells[i] = (wf_cell){.known = UINT32_MAX};
}

void wf_launch(wf_lane_machine *machine) {
  const wf_kernel *kernel = machine->kernel;
  machine->state = (wf_machine_state){.cell_count = kernel->first_scratch};
  memset(machine->cells, 0, (size_t)kernel->first_scratch * sizeof(wf_cell));
  int next = 0;
  for (int i = 0; i < WF_COUNT(user_sgprs); i++) {
    if (!(kernel->code->functions[0].user_sgprs & user_sgprs[i].bit))
      continue;
    clear_cells(machine, next, user_sgprs[i].words);
    if (user_sgprs[i].region)
      machine->cells[next + 1].bits = user_sgprs[i].region;
    next += user_sgprs[i].words;
  }
  clear_cells(machine, next, SYSTEM_SGPRS);
  clear_cells(machine, WF_SGPR_TTMP, WF_SGPR_M0 - WF_SGPR_TTMP);
  clear_cells(machine, WF_SGPR_COUNT, 3); // the work-item ids
  wf_write_sgprs(machine, WF_SGPR_EXEC, 64, wf_known_word(1));
}

static uint64_t location_address(const wf_program *program, int location) {
  bool local = program->locations.items[location].space == WF_LOCAL;
  return wf_address_in(local ? WF_REGION_LDS_APERTURE : WF_REGION_GLOBALS,
                       FIRST_LOCATION + (uint32_t)location * LOCATION_SPACING);
}

int wf_location_at(const wf_lane_machine *machine, uint64_t address) {
  const wf_program *program = machine->program;
  uint32_t offset = (uint32_t)address;
  uint32_t number = (offset - FIRST_LOCATION) / LOCATION_SPACING;
  if (number < (uint32_t)program->locations.count &&
      location_address(program, (int)number) == address)
    return (int)number;
  if (address >> 32 != WF_REGION_LDS_APERTURE)
    return -1;
  for (uint64_t rest = machine->kernel->placed_locals; rest; rest &= rest - 1)
    if (machine->kernel->lds_address[__builtin_ctzll(rest)] == offset)
      return __builtin_ctzll(rest);
  return -1;
}

static bool is_named(const char *name, const char *text, size_t length) {
  return name && strncmp(name, text, length) == 0 && !name[length];
}

int wf_location_named(const wf_program *program, const char *name,
                      size_t length) {
  for (int i = 0; i < program->locations.count; i++)
    if (is_named(program->locations.items[i].name, name, length))
      return i;
  return -1;
}

// The address of a symbol, and its entry in the global offset table, which
// holds the locations and then the functions.
static int symbol_number(const wf_lane_machine *machine, const char *name,
                         size_t length) {
  const wf_code *code = machine->kernel->code;
  if (length > 2 && name[0] == '"') {
    name++;
    length -= 2;
  }
  for (int i = 0; i < code->count; i++)
    if (is_named(code->functions[i].name, name, length))
      return machine->program->locations.count + i;
  size_t prefix = strlen(WF_SYMBOL_PREFIX);
  if (length <= prefix || !wf_starts_with(name, WF_SYMBOL_PREFIX))
    return -1;
  return wf_location_named(machine->program, name + prefix, length - prefix);
}

static uint64_t symbol_address(const wf_lane_machine *machine, int number) {
  int function = number - machine->program->locations.count;
  if (function < 0)
    return location_address(machine->program, number);
  return wf_address_in(WF_REGION_CODE,
                       (uint32_t)machine->kernel->entries[function]);
}

// The addend of x@rel32@lo+4 only makes up for the distance from s_getpc_b64,
// which gives one address everywhere, so it is ignored.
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
    if (!wf_starts_with(kind, "@abs"))
      *value -= wf_address_in(WF_REGION_CODE, 0);
    if (strstr(kind, "@hi"))
      *value >>= 32;
  }
  return true;
}

static uint32_t argument_word(const wf_lane_machine *machine,
                              const wf_argument *argument, uint32_t word) {
  const wf_statement *statements =
      machine->program->threads.items[machine->kernel->thread].statements.items;
  if (argument->kind == WF_ARGUMENT_COUNT)
    return (uint32_t)statements[argument->statement].count;
  if (argument->kind == WF_ARGUMENT_CHOICE) {
    int choice = 0;
    for (int i = 0; i < argument->statement; i++)
      choice += statements[i].operation == WF_IF_CHOICE;
    return machine->choices >> choice & 1;
  }
  if (argument->location < 0 || word > 1)
    return 0;
  return (uint32_t)(location_address(machine->program, argument->location) >>
                    32 * word);
}

// Padding and the hidden arguments are junk, but for the aperture.
static wf_word read_arguments(const wf_lane_machine *machine, uint32_t offset) {
  const wf_kernel_arguments *arguments = &machine->kernel->arguments;
  uint32_t end = 0;
  for (int i = 0; i < arguments->count; i++) {
    const wf_argument *argument = &arguments->items[i];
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
      machine->program->locations.count + machine->kernel->code->count;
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
