// Numbers a function's labels, and gives labels to the addresses that a
// disassembled function branches to.
#include "isa/builder.h"

#include <inttypes.h>
#include <string.h>

// Kernels start at a multiple of this.
enum { KERNEL_ALIGNMENT = 256 };

void wf_begin_function(wf_builder *builder) {
  wf_arena_reset(builder->arena);
  *builder = (wf_builder){.arena = builder->arena, .reach = -1};
}

static int label_number(wf_builder *builder, const char *name, size_t length) {
  const wf_name *known = wf_find_name(&builder->label_numbers, name, length);
  if (known)
    return (int)known->value;
  wf_set_name(builder->arena, &builder->label_numbers, name, length,
              builder->defined.count);
  *WF_PUSH(builder->arena, &builder->defined) = false;
  builder->awaited++;
  return builder->defined.count - 1;
}

static wf_instruction make_label(wf_syntax *syntax, wf_operand label,
                                 int line) {
  return (wf_instruction){
      .opcode = wf_intern_opcode(syntax, wf_span_of(WF_LABEL_OPCODE)),
      .operands = WF_COPY(syntax->arena, &label, 1),
      .operand_count = 1,
      .line = line};
}

static void append(wf_builder *builder, wf_instruction instruction,
                   int64_t address) {
  *WF_PUSH(builder->arena, &builder->instructions) = instruction;
  *WF_PUSH(builder->arena, &builder->addresses) = address;
}

// "1:" may be defined many times; "1b" is the last and "1f" the next. Gives a
// name of its own to the definition that is `ahead` of the last.
static const char *repeated_name(wf_builder *builder, wf_syntax *syntax,
                                 wf_isa_span digits, int ahead, bool defines) {
  size_t length = wf_span_length(digits);
  const wf_name *known = wf_find_name(&builder->repeats, digits.start, length);
  int64_t turn = (known ? known->value : 0) + ahead;
  if (defines)
    wf_set_name(builder->arena, &builder->repeats, digits.start, length, turn);
  return wf_format(syntax->arena, ".L%.*s.%" PRId64, (int)length, digits.start,
                   turn);
}

bool wf_add_label(wf_builder *builder, wf_syntax *syntax, wf_isa_span name) {
  if (wf_is_digit(*name.start))
    name = wf_span_of(repeated_name(builder, syntax, name, 1, true));
  size_t length = wf_span_length(name);
  wf_operand label = {.kind = WF_OPERAND_LABEL,
                      .number = label_number(builder, name.start, length),
                      .text = wf_copy_text(syntax->arena, name.start, length)};
  if (builder->defined.items[label.number])
    return wf_syntax_error(syntax, name.start,
                           "the label '%s' is already defined", label.text);
  builder->defined.items[label.number] = true;
  builder->awaited--;
  append(builder, make_label(syntax, label, syntax->line), -1);
  return true;
}

// The operand that says where a branch goes, or NULL.
static const wf_operand *destination_of(const wf_instruction *instruction) {
  const char *name = instruction->opcode->name;
  if (instruction->opcode->unit != WF_UNIT_CONTROL ||
      !instruction->operand_count ||
      !(wf_starts_with(name, "s_cbranch_") || strcmp(name, "s_branch") == 0 ||
        wf_starts_with(name, "s_subvector_")))
    return NULL;
  return &instruction->operands[instruction->operand_count - 1];
}

static void replace_operand(wf_syntax *syntax, wf_instruction *instruction,
                            int index, wf_operand operand) {
  wf_operand *operands =
      WF_COPY(syntax->arena, instruction->operands, instruction->operand_count);
  operands[index] = operand;
  instruction->operands = operands;
}

// Whether it adds something like "far-here" to a PC. Another function's address
// has a relocation, as in "f@rel32@lo".
static bool takes_address(const wf_instruction *instruction) {
  for (int i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].kind == WF_OPERAND_SYMBOL &&
        !strchr(instruction->operands[i].text, '@'))
      return wf_starts_with(instruction->opcode->name, "s_add_") ||
             wf_starts_with(instruction->opcode->name, "s_call_");
  return false;
}

static bool is_named(const wf_opcode *opcode, const char *const *names) {
  while (*names && strcmp(opcode->name, *names) != 0)
    names++;
  return *names;
}

static bool reads_pc(const wf_opcode *opcode) {
  return opcode->unit != WF_UNIT_VALU &&
         is_named(opcode,
                  (const char *[]){"s_getpc_b64", "s_get_pc_i64", NULL});
}

static bool leaves(const wf_opcode *opcode) {
  return is_named(opcode, (const char *[]){"s_endpgm", "s_setpc_b64",
                                           "s_set_pc_i64", NULL});
}

bool wf_is_padding(const wf_instruction *instruction, int64_t word) {
  return word == 0 ||
         (instruction->opcode->unit <= WF_UNIT_CONTROL &&
          is_named(instruction->opcode,
                   (const char *[]){"s_nop", "s_code_end", "v_illegal", NULL}));
}

void wf_add_instruction(wf_builder *builder, wf_syntax *syntax,
                        wf_instruction instruction) {
  const wf_operand *destination = destination_of(&instruction);
  if (destination && destination->kind == WF_OPERAND_SYMBOL) {
    wf_operand label = *destination;
    label.kind = WF_OPERAND_LABEL;
    const char *last = strchr(label.text, 0) - 1;
    if (wf_is_digit(*label.text) && (*last == 'b' || *last == 'f'))
      label.text =
          repeated_name(builder, syntax, (wf_isa_span){label.text, last},
                        *last == 'f', false);
    label.number = label_number(builder, label.text, strlen(label.text));
    replace_operand(syntax, &instruction, instruction.operand_count - 1, label);
  }
  builder->takes_addresses |= takes_address(&instruction);
  append(builder, instruction, -1);
}

// A branch counts signed words from the instruction after it.
static int64_t branch_target(int64_t address, int64_t distance) {
  return address + 4 + 4 * (int64_t)(int16_t)distance;
}

void wf_add_listed_instruction(wf_builder *builder, wf_syntax *syntax,
                               wf_instruction instruction, int64_t address,
                               int64_t word) {
  const wf_operand *destination = destination_of(&instruction);
  // A listing prints only one of an address's labels, and its branches may name
  // another. Their encoding is never in doubt.
  if (destination && word >= 0) {
    replace_operand(
        syntax, &instruction, instruction.operand_count - 1,
        (wf_operand){.kind = WF_OPERAND_NUMBER, .number = word & 0xffff});
    if (branch_target(address, word) > builder->reach)
      builder->reach = branch_target(address, word);
  }
  instruction.address = (uint32_t)address;
  wf_add_instruction(builder, syntax, instruction);
  builder->addresses.items[builder->addresses.count - 1] = address;
  builder->last_address = address;
  builder->takes_addresses |=
      reads_pc(instruction.opcode) ||
      (instruction.opcode->unit != WF_UNIT_VALU &&
       strcmp(instruction.opcode->name, "s_add_pc_i64") == 0);
  if (!wf_is_padding(&instruction, word))
    builder->last_code = instruction.opcode;
}

bool wf_function_is_closed(const wf_builder *builder) {
  if (builder->awaited || builder->takes_addresses ||
      !builder->instructions.count || builder->reach > builder->last_address)
    return false;
  const wf_opcode *last =
      builder->last_code
          ? builder->last_code
          : builder->instructions.items[builder->instructions.count - 1].opcode;
  return last->unit == WF_UNIT_CONTROL && leaves(last);
}

bool wf_function_reaches(const wf_builder *builder, int64_t address) {
  static const char *const ends[] = {
      "s_branch", "s_trap", "s_sethalt", "s_swappc_b64", "s_swap_pc_i64", NULL};
  if (builder->awaited || builder->reach >= address)
    return true;
  if (!builder->instructions.count)
    return false;
  const wf_opcode *last =
      builder->instructions.items[builder->instructions.count - 1].opcode;
  const wf_opcode *code = builder->last_code ? builder->last_code : last;
  // Compiled code that ends in `unreachable` is followed by padding alone.
  bool padded = last != code && last->unit != WF_UNIT_LABEL &&
                address % KERNEL_ALIGNMENT == 0;
  return !padded && code->unit != WF_UNIT_UNKNOWN && !leaves(code) &&
         !is_named(code, ends);
}

// A branch to a name that is not here leaves the function, unless the name is
// one that only this file could define.
static bool release_undefined_labels(wf_builder *builder, wf_syntax *syntax) {
  for (int i = 0; i < builder->instructions.count; i++) {
    wf_instruction *instruction = &builder->instructions.items[i];
    const wf_operand *label = destination_of(instruction);
    if (!label || label->kind != WF_OPERAND_LABEL ||
        builder->defined.items[label->number])
      continue;
    if (wf_starts_with(label->text, ".L"))
      return wf_fail_at(syntax->error, syntax->path, instruction->line, 0,
                        "this function has no label '%s'", label->text);
    replace_operand(
        syntax, instruction, instruction->operand_count - 1,
        (wf_operand){.kind = WF_OPERAND_SYMBOL, .text = label->text});
  }
  return true;
}

// The labels of a listing: for each instruction, the one put before it.
typedef struct listing {
  wf_builder *builder;
  wf_syntax *syntax;
  wf_operand *labels;
  int label_count;
} listing;

// The label at `address`, or NULL if no instruction of the function is there.
static const wf_operand *label_at(listing *code, int64_t address) {
  const int64_t *addresses = code->builder->addresses.items;
  int count = code->builder->addresses.count;
  int low = 0;
  for (int high = count; low < high;) {
    int middle = (low + high) / 2;
    if (addresses[middle] < address)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == count || addresses[low] != address)
    return NULL;
  const wf_instruction *there = &code->builder->instructions.items[low];
  if (there->opcode->unit == WF_UNIT_LABEL)
    return there->operands;
  if (!code->labels)
    code->labels = WF_NEW(code->builder->arena, wf_operand, count);
  if (!code->labels[low].text)
    code->labels[low] = (wf_operand){
        .kind = WF_OPERAND_LABEL,
        .number = code->builder->defined.count + code->label_count++,
        .text =
            wf_format(code->syntax->arena, ".L%" PRIx64, (uint64_t)address)};
  return &code->labels[low];
}

// The instruction after the s_getpc that `at` comes straight after, or -1.
static int after_pc_read(const wf_builder *builder, int at) {
  const wf_instruction *first = builder->instructions.items;
  int from = at;
  while (from > 0 && at - from < 4 &&
         first[from - 1].opcode->unit == WF_UNIT_CONTROL)
    from--;
  return from > 0 && reads_pc(first[from - 1].opcode) ? from : -1;
}

// Hand-written code makes a distance as in "s_add_i32 s10, far, 4", where the
// assembler counts from the literal, 4 bytes into the instruction.
static void name_far_label(listing *code, int at) {
  wf_instruction *instruction = &code->builder->instructions.items[at];
  const wf_operand *to =
      label_at(code, code->builder->addresses.items[at] + 4 +
                         (int32_t)instruction->operands[1].number);
  if (to)
    replace_operand(code->syntax, instruction, 1,
                    (wf_operand){.kind = WF_OPERAND_SYMBOL, .text = to->text});
}

// A far branch adds a distance to the PC. Gives the distance the spelling that
// it has in llc's output: the difference of two labels.
static void name_far_distance(listing *code, int at) {
  wf_instruction *instruction = &code->builder->instructions.items[at];
  const char *name = instruction->opcode->name;
  const int64_t *addresses = code->builder->addresses.items;
  int last = instruction->operand_count - 1;
  if (!wf_starts_with(name, "s_add_") || last < 0 ||
      instruction->operands[last].kind != WF_OPERAND_NUMBER ||
      instruction->operands[last].number == 0) // a relocation not yet applied
    return;
  int from = strcmp(name, "s_add_pc_i64") == 0
                 ? at + 1
                 : after_pc_read(code->builder, at);
  if (from < 0 || from == code->builder->addresses.count)
    return;
  if (last == 2 && instruction->operands[1].kind == WF_OPERAND_NUMBER) {
    name_far_label(code, at);
    return;
  }
  const wf_operand *to = label_at(
      code, addresses[from] + (int32_t)instruction->operands[last].number);
  const wf_operand *base = to ? label_at(code, addresses[from]) : NULL;
  if (base)
    replace_operand(code->syntax, instruction, last,
                    (wf_operand){.kind = WF_OPERAND_SYMBOL,
                                 .text = wf_format(code->syntax->arena, "%s-%s",
                                                   to->text, base->text)});
}

static void label_addresses(listing *code) {
  wf_builder *builder = code->builder;
  int64_t *addresses = builder->addresses.items;
  for (int i = builder->addresses.count - 1; i >= 0; i--)
    if (addresses[i] < 0)
      addresses[i] =
          i + 1 < builder->addresses.count ? addresses[i + 1] : INT64_MAX;
  for (int i = 0; i < builder->instructions.count; i++) {
    wf_instruction *instruction = &builder->instructions.items[i];
    const wf_operand *distance = destination_of(instruction);
    if (instruction->opcode->unit == WF_UNIT_SALU ||
        (instruction->opcode->unit == WF_UNIT_CONTROL && !distance))
      name_far_distance(code, i);
    if (!distance || distance->kind != WF_OPERAND_NUMBER)
      continue;
    const wf_operand *label =
        label_at(code, branch_target(addresses[i], distance->number));
    if (label)
      replace_operand(code->syntax, instruction, instruction->operand_count - 1,
                      *label);
  }
}

// A listing's label is where the instruction after it is.
static void place_labels(wf_instructions *instructions) {
  wf_instruction *items = instructions->items;
  for (int i = instructions->count - 2; i >= 0; i--)
    if (items[i].opcode->unit == WF_UNIT_LABEL) {
      items[i].address = items[i + 1].address;
      items[i].source = items[i + 1].source;
    }
}

bool wf_end_function(wf_builder *builder, wf_syntax *syntax,
                     wf_instructions *instructions) {
  if (builder->awaited && !release_undefined_labels(builder, syntax))
    return false;
  int count = builder->instructions.count;
  const wf_instruction *items = builder->instructions.items;
  if (count && items[count - 1].opcode->unit == WF_UNIT_LABEL &&
      wf_starts_with(items[count - 1].operands[0].text, ".Lfunc_end"))
    count--;
  listing code = {builder, syntax, NULL, 0};
  if (count && builder->last_code) {
    label_addresses(&code);
    while (count && wf_is_padding(&items[count - 1], -1) &&
           !(code.labels && code.labels[count - 1].text))
      count--;
  }
  *instructions = (wf_instructions){.capacity = count + code.label_count};
  instructions->items =
      WF_NEW(syntax->arena, wf_instruction, instructions->capacity);
  for (int i = 0; i < count; i++) {
    if (code.labels && code.labels[i].text)
      *WF_PUSH(syntax->arena, instructions) =
          make_label(syntax, code.labels[i], items[i].line);
    *WF_PUSH(syntax->arena, instructions) = items[i];
  }
  if (builder->last_code)
    place_labels(instructions);
  return true;
}
