// Prints instructions as llvm-mc reads them, and threads as a whole file.
#include "isa/assembly.h"

#include "isa/names.h"
#include "isa/wait.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Where an instruction is, when its labels and callees need unique names.
typedef struct place {
  const wf_code *code;
  int thread, function;
} place;

static void print_function_name(wf_text *text, const place *at, int function) {
  char prefix[24] = "";
  wf_appendf(text, "P%d", at->thread);
  if (function == 0)
    return;
  const char *name = at->code->functions[function].name;
  snprintf(prefix, sizeof prefix, "P%d.", at->thread);
  wf_appendf(text, ".%s",
             name + (wf_starts_with(name, prefix) ? strlen(prefix) : 0));
}

static void print_label(wf_text *text, const place *at,
                        const wf_operand *label) {
  if (at && at->function)
    wf_appendf(text, ".LP%d_%d_%" PRId64, at->thread, at->function,
               label->number);
  else if (at)
    wf_appendf(text, ".LP%d_%" PRId64, at->thread, label->number);
  else if (label->text)
    wf_append(text, label->text);
  else
    wf_appendf(text, ".L%" PRId64, label->number);
}

static bool is_called(const char *name, const char *start, size_t length) {
  return name && strncmp(name, start, length) == 0 && !name[length];
}

static void print_name(wf_text *text, const place *at, const char *start,
                       size_t length) {
  for (int f = 0; f < at->code->count; f++)
    if (is_called(at->code->functions[f].name, start, length)) {
      print_function_name(text, at, f);
      return;
    }
  const wf_instructions *body = &at->code->functions[at->function].instructions;
  for (int i = 0; i < body->count; i++)
    if (body->items[i].opcode->unit == WF_UNIT_LABEL &&
        is_called(body->items[i].operands[0].text, start, length)) {
      print_label(text, at, body->items[i].operands);
      return;
    }
  wf_append_bytes(text, start, length);
}

static void print_symbol(wf_text *text, const place *at, const char *symbol) {
  while (at && *symbol && *symbol != '@') {
    size_t length = 0;
    while (wf_is_name_character(symbol[length]))
      length++;
    if (length)
      print_name(text, at, symbol, length);
    else
      wf_append_bytes(text, symbol, ++length);
    symbol += length;
  }
  wf_append(text, symbol);
}

static void print_register(wf_text *text, const wf_operand *operand) {
  const char *file = operand->kind == WF_OPERAND_VGPR   ? "v"
                     : operand->kind == WF_OPERAND_AGPR ? "a"
                                                        : "s";
  int first = (int)operand->number;
  int width = operand->width ? operand->width : 1;
  if (operand->kind == WF_OPERAND_SGPR && first >= WF_SGPR_VCC) {
    for (const wf_named_register *row = wf_named_registers; row->name; row++)
      if (row->number == first &&
          (row->width == width || first == WF_SGPR_NULL)) {
        wf_append(text, row->name);
        return;
      }
    file = "ttmp";
    first -= WF_SGPR_TTMP;
  }
  if (width == 1)
    wf_appendf(text, "%s%d", file, first);
  else
    wf_appendf(text, "%s[%d:%d]", file, first, first + width - 1);
  if (operand->half != WF_WHOLE)
    wf_append(text, operand->half == WF_LOW_HALF ? ".l" : ".h");
}

static void print_operand(wf_text *text, const place *at,
                          const wf_operand *operand) {
  if (operand->kind == WF_OPERAND_LABEL)
    print_label(text, at, operand);
  else if (operand->kind == WF_OPERAND_SYMBOL)
    print_symbol(text, at, operand->text);
  else if (operand->text)
    wf_append(text, operand->text);
  else if (operand->kind == WF_OPERAND_OFF)
    wf_append(text, "off");
  else if (operand->kind != WF_OPERAND_NUMBER)
    print_register(text, operand);
  else if (operand->number <= 64)
    wf_appendf(text, "%" PRId64, operand->number);
  else
    wf_appendf(text, "0x%" PRIx64, (uint64_t)operand->number);
}

// An image's addresses are bracketed when there are several. Returns the index
// of the last, or 0.
static int last_listed_address(const wf_instruction *instruction) {
  int last = 0;
  while (instruction->opcode->unit == WF_UNIT_IMAGE &&
         last + 1 < instruction->operand_count &&
         instruction->operands[last + 1].kind == WF_OPERAND_VGPR)
    last++;
  return last > 1 ? last : 0;
}

static void print_operands(wf_text *text, const place *at,
                           const wf_instruction *instruction) {
  wf_unit unit = instruction->opcode->unit;
  int last_listed = last_listed_address(instruction);
  for (int i = 0; i < instruction->operand_count; i++) {
    bool no_comma =
        i == 0 || unit == WF_UNIT_MARKER || (unit == WF_UNIT_EXPORT && i == 1);
    wf_append(text, no_comma ? " " : ", ");
    if (last_listed && i == 1)
      wf_append(text, "[");
    print_operand(text, unit == WF_UNIT_MARKER ? NULL : at,
                  &instruction->operands[i]);
    if (last_listed && i == last_listed)
      wf_append(text, "]");
  }
}

static void print_bits(wf_text *text, uint32_t bits) {
  for (int bit = 0; bits && wf_bit_names[bit]; bit++)
    if (bits >> bit & 1)
      wf_appendf(text, " %s", wf_bit_names[bit]);
}

// The length of the modifiers that the assembler wants before the cache bits.
static size_t leading_length(const char *modifiers) {
  static const char *const leading[] = {
      "dmask:", "dim:", "unorm", "format:", "dfmt:", "nfmt:", "offset:"};
  size_t length = 0;
  for (int i = 0; i < WF_COUNT(leading); i++) {
    const char *word = modifiers + length + (modifiers[length] == ' ');
    if (strncasecmp(word, leading[i], strlen(leading[i])) == 0)
      length = (size_t)(strchrnul(word, ' ') - modifiers);
  }
  return length;
}

static void print_modifiers(wf_text *text, const wf_instruction *instruction) {
  const uint32_t early = WF_BIT_IDXEN | WF_BIT_OFFEN | WF_BIT_ADDR64;
  const uint32_t late = WF_BIT_NV | WF_BIT_LDS | WF_BIT_GDS;
  const char *others = instruction->modifiers ? instruction->modifiers : "";
  size_t leading = leading_length(others);
  uint32_t bits = instruction->bits;
  if (leading)
    wf_appendf(text, " %.*s", (int)leading, others);
  print_bits(text, bits & WF_BIT_IDXEN);
  print_bits(text, bits & (WF_BIT_OFFEN | WF_BIT_ADDR64));
  if (instruction->offset)
    wf_appendf(text, " offset%s:%d",
               wf_has_two_offsets(instruction->opcode) ? "0" : "",
               instruction->offset);
  if (instruction->offset1)
    wf_appendf(text, " offset1:%d", instruction->offset1);
  print_bits(text, bits & ~(early | late));
  if (instruction->hint)
    wf_appendf(text, " th:%s", instruction->hint);
  if (instruction->scope)
    wf_appendf(text, " scope:%s", wf_scope_names[instruction->scope]);
  print_bits(text, bits & late);
  if (others[leading])
    wf_appendf(text, "%s%s", leading ? "" : " ", others + leading);
}

static void print_instruction(wf_text *text, const place *at,
                              const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  if (opcode->unit == WF_UNIT_LABEL) {
    print_label(text, at, instruction->operands);
    wf_append(text, ":");
    return;
  }
  if (opcode->unit == WF_UNIT_MARKER)
    wf_append(text, "; ");
  wf_append(text, opcode->name);
  if (opcode->unit == WF_UNIT_WAIT)
    wf_print_wait_operands(text, instruction);
  print_operands(text, at, instruction);
  print_modifiers(text, instruction);
  if (instruction->dual) {
    wf_append(text, " :: ");
    print_instruction(text, at, instruction->dual);
  }
}

void wf_print_instruction(wf_text *text, const wf_instruction *instruction) {
  print_instruction(text, NULL, instruction);
}

static void print_function(wf_text *text, const place *at) {
  wf_text name = {.arena = text->arena};
  print_function_name(&name, at, at->function);
  wf_append(text, "\n\t.text\n");
  if (at->function == 0)
    wf_appendf(text, "\t.globl %s\n", name.data);
  wf_appendf(text, "\t.p2align 8\n\t.type %s,@function\n%s:\n", name.data,
             name.data);
  const wf_instructions *body = &at->code->functions[at->function].instructions;
  for (int i = 0; i < body->count; i++) {
    if (body->items[i].opcode->unit != WF_UNIT_LABEL)
      wf_append(text, "\t");
    print_instruction(text, at, &body->items[i]);
    wf_append(text, "\n");
  }
}

// One past the highest numbered register of a kind, or `floor` if that is more.
static int registers_used(const wf_code *code, wf_operand_kind kind,
                          int floor) {
  for (int f = 0; f < code->count; f++) {
    const wf_instructions *body = &code->functions[f].instructions;
    for (int i = 0; i < body->count; i++)
      for (const wf_instruction *half = &body->items[i]; half;
           half = half->dual)
        for (int k = 0; k < half->operand_count; k++) {
          const wf_operand *operand = &half->operands[k];
          if (operand->kind == kind &&
              operand->number + operand->width > floor &&
              (kind != WF_OPERAND_SGPR || operand->number < WF_SGPR_VCC))
            floor = (int)operand->number + operand->width;
        }
  }
  return floor;
}

static void print_descriptor(wf_text *text, const wf_target *target,
                             const wf_code *code, int thread) {
  const wf_function *kernel = &code->functions[0];
  wf_appendf(text, "\t.rodata\n\t.p2align 6\n\t.amdhsa_kernel P%d\n", thread);
  if (kernel->lds_bytes)
    wf_appendf(text, "\t\t.amdhsa_group_segment_fixed_size %d\n",
               kernel->lds_bytes);
  int user_sgprs = 0;
  for (int i = 0; wf_user_sgpr_fields[i].name; i++)
    if (kernel->user_sgprs >> i & 1) {
      wf_appendf(text, "\t\t.amdhsa_%s 1\n", wf_user_sgpr_fields[i].name);
      user_sgprs += wf_user_sgpr_fields[i].width;
    }
  if (wf_family_has(target->family, WF_HAS_WAVE32))
    wf_appendf(text, "\t\t.amdhsa_wavefront_size32 %d\n", kernel->wave32);
  if (kernel->has_workitem_y)
    wf_append(text, "\t\t.amdhsa_system_vgpr_workitem_id 2\n");
  int vgprs = registers_used(code, WF_OPERAND_VGPR, 1);
  if (wf_family_has_tgsplit(target->family)) {
    // The accumulation registers follow the others in one file.
    vgprs = (vgprs + 3) / 4 * 4;
    wf_appendf(text, "\t\t.amdhsa_accum_offset %d\n\t\t.amdhsa_tg_split %d\n",
               vgprs, target->tgsplit);
    vgprs += registers_used(code, WF_OPERAND_AGPR, 0);
  }
  if (wf_family_has_cumode(target->family))
    wf_appendf(text, "\t\t.amdhsa_workgroup_processor_mode %d\n",
               !target->cumode);
  wf_appendf(text,
             "\t\t.amdhsa_next_free_vgpr %d\n\t\t.amdhsa_next_free_sgpr %d\n"
             "\t.end_amdhsa_kernel\n",
             vgprs, registers_used(code, WF_OPERAND_SGPR, user_sgprs + 1));
}

void wf_print_assembly(wf_text *text, const wf_target *target,
                       const wf_code *threads, int thread_count) {
  wf_appendf(text, "\t.amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n",
             target->processor);
  int printed = 0;
  // As in llc's output, a callee comes before its caller.
  for (int thread = 0; thread < thread_count; thread++)
    for (int f = threads[thread].count - 1; f >= 0; f--) {
      print_function(text, &(place){&threads[thread], thread, f});
      wf_appendf(text, ".Lfunc_end%d:\n", printed++);
      if (f == 0)
        print_descriptor(text, target, &threads[thread], thread);
    }
}
