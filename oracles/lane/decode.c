// Lays a thread's functions end to end, gives each instruction its meaning and
// each branch its target, and counts the registers that a fork must copy.
#include "lane/decode.h"

#include "lane/registers.h"

#include <string.h>

static const wf_meaning unknown;

static const wf_meaning *look_up(wf_dictionary *dictionary,
                                 const wf_opcode *opcode) {
  // The hash is of the stem, which the DPP and SDWA forms share with the rest.
  if (opcode->unit == WF_UNIT_VALU) {
    const char *suffix = opcode->name + strlen(opcode->stem);
    // The selections of SDWA are followed as the instruction runs.
    if (*suffix && strcmp(suffix, "_sdwa") != 0 &&
        strcmp(suffix, "_e32") != 0 && strcmp(suffix, "_e64") != 0)
      return &unknown;
  }
  wf_meaning *meaning =
      wf_map_find(&dictionary->meanings, &opcode->hash, sizeof opcode->hash);
  if (meaning)
    return meaning;
  if (opcode->unit == WF_UNIT_UNKNOWN) // There is no end of those.
    return &unknown;
  meaning = WF_MAP_ADD(dictionary->arena, &dictionary->meanings, &opcode->hash,
                       sizeof opcode->hash, wf_meaning);
  wf_opcode plain = *opcode;
  plain.name = opcode->stem;
  *meaning = wf_meaning_of(&plain);
  return meaning;
}

typedef struct register_counts {
  int64_t vgprs, agprs;
} register_counts;

// False for a register that does not exist or has no meaning here, and for one
// with a float modifier.
static bool count_registers(const wf_instruction *instruction,
                            register_counts *counts) {
  for (int i = 0; i < instruction->operand_count; i++) {
    const wf_operand *operand = &instruction->operands[i];
    bool scalar = operand->kind == WF_OPERAND_SGPR;
    if (!scalar && !wf_is_vector(operand))
      continue;
    if (operand->number < 0 || operand->width < 1 ||
        operand->number >
            (scalar ? WF_SGPR_COUNT : WF_MAX_VGPRS) - operand->width ||
        (operand->text && strpbrk(operand->text, "-|(")) ||
        (scalar && (operand->number | 1) == WF_SGPR_XNACK_MASK + 1))
      return false;
    int64_t end = operand->number + operand->width;
    if (operand->kind == WF_OPERAND_VGPR && end > counts->vgprs)
      counts->vgprs = end;
    if (operand->kind == WF_OPERAND_AGPR && end > counts->agprs)
      counts->agprs = end;
  }
  return true;
}

static int find_label(const wf_function *function,
                      const wf_instruction *branch) {
  if (branch->operand_count != 1 ||
      branch->operands[0].kind != WF_OPERAND_LABEL)
    return -1;
  for (int i = 0; i < function->instructions.count; i++) {
    const wf_instruction *label = &function->instructions.items[i];
    if (label->opcode->unit == WF_UNIT_LABEL &&
        label->operands[0].number == branch->operands[0].number)
      return i;
  }
  return -1;
}

static void decode_function(wf_lane_machine *machine, wf_dictionary *dictionary,
                            int number, register_counts *counts) {
  wf_kernel *kernel = machine->kernel;
  const wf_function *function = &kernel->code->functions[number];
  int entry = kernel->entries[number];
  for (int i = 0; i <= function->instructions.count; i++) {
    wf_decoded *decoded = &kernel->instructions[entry + i];
    *decoded =
        (wf_decoded){.meaning = &unknown, .function = number, .index = i};
    if (i == function->instructions.count)
      break;
    const wf_instruction *instruction = &function->instructions.items[i];
    const wf_instruction *dual = instruction->dual;
    decoded->instruction = instruction;
    if (!count_registers(instruction, counts) ||
        (dual && !count_registers(dual, counts)))
      continue;
    decoded->meaning = look_up(dictionary, instruction->opcode);
    if (dual)
      decoded->dual = look_up(dictionary, dual->opcode);
    if (decoded->meaning->shape == WF_SHAPE_LDS_ADDRESS)
      kernel->has_lds_markers = true;
    if (decoded->meaning->shape == WF_SHAPE_BRANCH) {
      int label = find_label(function, instruction);
      decoded->target = entry + label;
      if (label < 0)
        decoded->meaning = &unknown;
    }
  }
}

static void number_loops(wf_kernel *kernel) {
  for (int i = 0; i < kernel->entries[kernel->code->count]; i++) {
    const wf_decoded *branch = &kernel->instructions[i];
    if (branch->meaning->shape == WF_SHAPE_BRANCH && branch->target <= i &&
        !kernel->instructions[branch->target].loop)
      kernel->instructions[branch->target].loop = ++kernel->loops;
  }
}

bool wf_decode_kernel(wf_lane_machine *machine, wf_dictionary *dictionary) {
  wf_kernel *kernel = machine->kernel;
  const wf_code *code = kernel->code;
  machine->current = NULL;
  if (code->count < 1)
    return wf_give_up(machine, "the thread has no code");
  kernel->entries = WF_NEW(machine->arena, int, code->count + 1);
  for (int i = 0; i < code->count; i++)
    kernel->entries[i + 1] =
        kernel->entries[i] + code->functions[i].instructions.count + 1;
  kernel->instructions =
      WF_NEW(machine->arena, wf_decoded, kernel->entries[code->count]);
  register_counts counts = {.vgprs = 3}; // the work-item ids
  for (int i = 0; i < code->count; i++)
    decode_function(machine, dictionary, i, &counts);
  kernel->first_agpr = WF_SGPR_COUNT + (int)counts.vgprs;
  kernel->first_scratch = kernel->first_agpr + (int)counts.agprs;
  kernel->wave_size = code->functions[0].wave32 ? 32 : 64;
  kernel->lanes = (unsigned)wf_lane_count(machine->launch, kernel->thread);
  if (wf_thread_spins(&machine->launch->graph->threads.items[kernel->thread]))
    number_loops(kernel);
  int objects = machine->launch->graph->objects.count;
  kernel->lds_address = WF_NEW(machine->arena, uint32_t, objects);
  for (int i = 0; i < objects; i++)
    kernel->lds_address[i] = WF_NO_LDS_ADDRESS;
  return true;
}
