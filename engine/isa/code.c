// The code of one thread: finding it in a module, copying it and hashing it.
#include "isa/assembly.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

// The function that a symbol such as "callee@rel32@lo+4" names, or -1.
static int function_of_symbol(const wf_function *functions, int count,
                              const char *symbol) {
  size_t length = strcspn(symbol, "@+");
  for (int i = 0; i < count; i++)
    if (functions[i].name && strncmp(functions[i].name, symbol, length) == 0 &&
        !functions[i].name[length])
      return i;
  return -1;
}

bool wf_extract_code(wf_arena *arena, const wf_module *module, const char *name,
                     wf_code *code) {
  const wf_function *all = module->functions.items;
  int kernel = 0;
  while (kernel < module->functions.count &&
         strcmp(all[kernel].name, name) != 0)
    kernel++;
  if (kernel == module->functions.count)
    return false;
  WF_LIST(wf_function) found = {WF_COPY(arena, &all[kernel], 1), 1, 1};
  for (int f = 0; f < found.count; f++) {
    wf_instructions body = found.items[f].instructions;
    for (int i = 0; i < body.count; i++) {
      const wf_instruction *instruction = &body.items[i];
      int last = instruction->operand_count - 1;
      if (last < 0 || instruction->opcode->unit == WF_UNIT_MARKER ||
          instruction->operands[last].kind != WF_OPERAND_SYMBOL)
        continue;
      const char *symbol = instruction->operands[last].text;
      int callee = function_of_symbol(all, module->functions.count, symbol);
      if (callee < 0 ||
          function_of_symbol(found.items, found.count, symbol) >= 0)
        continue;
      wf_function function = all[callee];
      function.wave32 = all[kernel].wave32;
      *WF_PUSH(arena, &found) = function;
    }
  }
  *code = (wf_code){found.items, found.count};
  return true;
}

static const char *copy_string(wf_arena *arena, const char *text) {
  return text ? wf_copy_text(arena, text, strlen(text)) : NULL;
}

// Remembers recent copies of opcodes, since most of them repeat.
typedef struct copier {
  wf_arena *arena;
  const wf_opcode *originals[64], *copies[64];
} copier;

static const wf_opcode *copy_opcode(copier *with, const wf_opcode *opcode) {
  size_t slot = opcode->hash % WF_COUNT(with->copies);
  if (with->originals[slot] != opcode) {
    wf_opcode *copy = WF_COPY(with->arena, opcode, 1);
    copy->name = copy_string(with->arena, opcode->name);
    copy->stem = opcode->stem == opcode->name
                     ? copy->name
                     : copy_string(with->arena, opcode->stem);
    with->originals[slot] = opcode;
    with->copies[slot] = copy;
  }
  return with->copies[slot];
}

static void deepen(copier *with, wf_instruction *instruction) {
  instruction->opcode = copy_opcode(with, instruction->opcode);
  instruction->hint = copy_string(with->arena, instruction->hint);
  instruction->modifiers = copy_string(with->arena, instruction->modifiers);
  if (instruction->source) {
    wf_source_line source = {
        copy_string(with->arena, instruction->source->path),
        instruction->source->line};
    instruction->source = WF_COPY(with->arena, &source, 1);
  }
  wf_operand *operands =
      WF_NEW(with->arena, wf_operand, instruction->operand_count);
  for (int i = 0; i < instruction->operand_count; i++) {
    operands[i] = instruction->operands[i];
    operands[i].text = copy_string(with->arena, operands[i].text);
  }
  instruction->operands = operands;
  if (instruction->dual) {
    wf_instruction *dual = WF_COPY(with->arena, instruction->dual, 1);
    deepen(with, dual);
    instruction->dual = dual;
  }
}

wf_code wf_copy_code(wf_arena *arena, const wf_code *code) {
  copier with = {.arena = arena};
  wf_code copy = {WF_COPY(arena, code->functions, code->count), code->count};
  for (int f = 0; f < copy.count; f++) {
    wf_instructions *body = &copy.functions[f].instructions;
    copy.functions[f].name = copy_string(arena, copy.functions[f].name);
    body->items = WF_COPY(arena, body->items, body->count);
    body->capacity = body->count;
    for (int i = 0; i < body->count; i++)
      deepen(&with, &body->items[i]);
  }
  return copy;
}

// Gathers words, and hashes them a block at a time.
typedef struct hasher {
  const wf_code *code;
  uint64_t hash;
  size_t count;
  uint64_t words[256];
} hasher;

static void flush(hasher *state) {
  state->hash = XXH3_64bits_withSeed(
      state->words, state->count * sizeof *state->words, state->hash);
  state->count = 0;
}

static inline void add_word(hasher *state, uint64_t word) {
  if (state->count == WF_COUNT(state->words))
    flush(state);
  state->words[state->count++] = word;
}

static void add_string(hasher *state, const char *text) {
  add_word(state, XXH3_64bits(text, strlen(text)));
}

static void add_operand(hasher *state, const wf_operand *operand) {
  const char *text = operand->kind == WF_OPERAND_LABEL ? NULL : operand->text;
  int callee = -1;
  if (text && operand->kind == WF_OPERAND_SYMBOL && strchr(text, '@'))
    callee =
        function_of_symbol(state->code->functions, state->code->count, text);
  if (callee >= 0)
    text += strlen(state->code->functions[callee].name);
  add_word(state, operand->kind | (uint64_t)operand->width << 8 |
                      (uint64_t)operand->half << 16 |
                      (uint64_t)(text != NULL) << 24 |
                      (uint64_t)(callee + 1) << 32);
  add_word(state, (uint64_t)operand->number);
  if (text)
    add_string(state, text);
}

// Each field is hashed below, but for those that say where it is.
static_assert(sizeof(wf_instruction) == 96 || sizeof(void *) != 8,
              "a new field of wf_instruction must be hashed");

static void add_instruction(hasher *state, const wf_instruction *instruction) {
  bool has_offset = instruction->offset || instruction->offset1;
  add_word(state, instruction->opcode->hash);
  add_word(state, instruction->bits | (uint64_t)instruction->scope << 32 |
                      (uint64_t)has_offset << 34 |
                      (uint64_t)(instruction->hint != NULL) << 35 |
                      (uint64_t)(instruction->modifiers != NULL) << 36 |
                      (uint64_t)(instruction->dual != NULL) << 37 |
                      (uint64_t)instruction->inline_assembly << 38 |
                      (uint64_t)instruction->operand_count << 40 |
                      (uint64_t)instruction->wait.counters << 48);
  if (has_offset)
    add_word(state, (uint64_t)(uint32_t)instruction->offset1 << 32 |
                        (uint32_t)instruction->offset);
  if (instruction->hint)
    add_string(state, instruction->hint);
  if (instruction->modifiers)
    add_string(state, instruction->modifiers);
  for (unsigned rest = instruction->wait.counters; rest; rest &= rest - 1)
    add_word(state, instruction->wait.count[__builtin_ctz(rest)]);
  for (int i = 0; i < instruction->operand_count; i++)
    add_operand(state, &instruction->operands[i]);
  if (instruction->dual)
    add_instruction(state, instruction->dual);
}

uint64_t wf_hash_code(const wf_code *code) {
  hasher state;
  state.code = code;
  state.hash = 0;
  state.count = 0;
  for (int f = 0; f < code->count; f++) {
    const wf_function *function = &code->functions[f];
    add_word(&state, (uint64_t)function->instructions.count);
    add_word(&state, function->user_sgprs | (uint64_t)function->wave32 << 16 |
                         (uint64_t)function->is_kernel << 17 |
                         (uint64_t)function->has_workitem_y << 18 |
                         (uint64_t)function->stated_modes << 20 |
                         (uint64_t)function->lds_bytes << 32);
    for (int i = 0; i < function->instructions.count; i++)
      add_instruction(&state, &function->instructions.items[i]);
  }
  flush(&state);
  return state.hash;
}

int wf_far_target(const wf_instructions *code, int jump) {
  enum { NEAR = 8 };
  const char *name = code->items[jump].opcode->name;
  if (!wf_starts_with(name, "s_setpc") && !wf_starts_with(name, "s_set_pc") &&
      !wf_starts_with(name, "s_add_pc"))
    return -1;
  for (int at = jump; at >= 0 && jump - at < NEAR; at--) {
    const wf_instruction *adds = &code->items[at];
    if (!wf_starts_with(adds->opcode->name, "s_add") || !adds->operand_count)
      continue;
    const wf_operand *distance = &adds->operands[adds->operand_count - 1];
    if (distance->kind != WF_OPERAND_SYMBOL)
      return -1;
    const char *label = distance->text + (*distance->text == '(');
    size_t length = strcspn(label, "-");
    for (const wf_instruction *each = code->items;
         each < code->items + code->count; each++)
      if (each->opcode->unit == WF_UNIT_LABEL &&
          strncmp(each->operands->text, label, length) == 0 &&
          !each->operands->text[length])
        return (int)each->operands->number;
    return -1;
  }
  return -1;
}
