// Left to IR are calls, symbols, waits, marks and asynchronous copies; a
// fence's tags, which llc 22 cannot read back; and alias scopes, since no alias
// analysis runs this late.
#include "llc/mir_print.h"

#include "llc/mir_forms.h"
#include "program/ir.h"
#include "select/select.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The flag before each operand of inline assembly that is one register.
#define REGISTER_USE "9"

struct wf_mir_printer {
  wf_lowering lowering;
  const wf_select_spelling *spelling;
  int llvm_major;
  bool has_scratch_buffer; // in s[0:3], so that the arguments' address is next
};

typedef struct printing {
  const wf_mir_printer *printer;
  wf_text *text;
  const wf_machine_function *function;
  const wf_strings *refused;
} printing;

bool wf_starts_from_mir(const wf_program *program) {
  return program->llc_args && strcmp(program->llc_args, WF_FROM_MIR_FLAG) == 0;
}

wf_mir_printer *wf_new_mir_printer(wf_arena *arena, const wf_target *target,
                                   int llvm_major) {
  static const wf_design no_rules = {0};
  wf_mir_printer *printer = WF_NEW(arena, wf_mir_printer, 1);
  *printer = (wf_mir_printer){
      .lowering = {.target = *target, .design = &no_rules},
      .spelling = wf_new_mir_spelling(arena, target->family),
      .llvm_major = llvm_major,
      .has_scratch_buffer =
          !wf_family_has(target->family, WF_HAS_SC_BITS) &&
          !wf_family_has(target->family, WF_HAS_GFX11_ENCODING)};
  return printer;
}

// ---- Operands

// Most of a file is numbers, and printf is slow.
static void print_number(wf_text *text, int64_t number) {
  char digits[24], *end = digits + sizeof digits, *at = end;
  for (int64_t left = llabs(number); at == end || left; left /= 10)
    *--at = (char)('0' + left % 10);
  if (number < 0)
    *--at = '-';
  wf_append_bytes(text, at, (size_t)(end - at));
}

static const char *special_register(const wf_operand *operand) {
  bool wide = operand->width > 1;
  switch (operand->kind == WF_OPERAND_SGPR ? operand->number : 0) {
  case WF_SGPR_VCC:
    return wide ? "$vcc" : "$vcc_lo";
  case WF_SGPR_EXEC:
    return wide ? "$exec" : "$exec_lo";
  case WF_SGPR_M0:
    return "$m0";
  case WF_SGPR_NULL:
    return "$sgpr_null";
  default:
    return NULL;
  }
}

static void print_register(wf_text *text, const wf_operand *operand) {
  const char *special = special_register(operand);
  wf_append(text, special ? special : "$");
  for (int i = 0; !special && i < operand->width; i++) {
    wf_append(text,
              operand->kind == WF_OPERAND_SGPR ? &"_sgpr"[!i] : &"_vgpr"[!i]);
    print_number(text, operand->number + i);
  }
}

// A label is the first instruction of its block.
static int block_with_label(const wf_machine_function *function,
                            int64_t label) {
  for (int b = 0;; b++) {
    assert(b < function->blocks.count);
    const wf_machine_instructions *list =
        &function->blocks.items[b].instructions;
    if (list->count && list->items[0]->kind == WF_MACHINE_META &&
        list->items[0]->code.operands->number == label)
      return b;
  }
}

static void print_operand(const printing *work, const wf_operand *operand) {
  if (operand->kind == WF_OPERAND_NUMBER) {
    print_number(work->text, (int32_t)operand->number);
  } else if (operand->kind == WF_OPERAND_LABEL) {
    wf_append(work->text, "%bb.");
    print_number(work->text, block_with_label(work->function, operand->number));
  } else {
    assert(operand->kind == WF_OPERAND_SGPR ||
           operand->kind == WF_OPERAND_VGPR);
    print_register(work->text, operand);
  }
}

// ---- Memory operands and fences

static const char *scope_name(wf_arena *arena, wf_scope scope, bool one_as) {
  if (scope == WF_SYSTEM)
    return one_as ? "one-as" : "";
  return one_as ? wf_format(arena, "%s-one-as", wf_scope_name(scope))
                : wf_scope_name(scope);
}

// LLVM numbers two scopes itself, and the others as print_scopes names them.
static int scope_number(wf_scope scope, bool one_as) {
  static_assert(WF_SINGLETHREAD == 0 && WF_SYSTEM == WF_SCOPE_COUNT - 1,
                "the other scopes lie between those two");
  if (one_as)
    return WF_SCOPE_COUNT + (int)scope;
  return scope == WF_SINGLETHREAD ? 0 : scope == WF_SYSTEM ? 1 : (int)scope + 1;
}

static void print_scopes(wf_text *text) {
  for (int one_as = 0; one_as < 2; one_as++)
    for (wf_scope scope = 0; scope < WF_SCOPE_COUNT; scope++)
      wf_appendf(text, "    fence syncscope(\"%s\") acquire\n",
                 scope_name(text->arena, scope, one_as));
}

static void print_fence(wf_text *text, const wf_access *fence) {
  enum { LLVM_ACQUIRE = 4 }; // llvm::AtomicOrdering
  wf_append(text, "ATOMIC_FENCE ");
  print_number(text, LLVM_ACQUIRE + (int)fence->ordering - WF_ACQUIRE);
  wf_append(text, ", ");
  print_number(text, scope_number(fence->scope, fence->one_as));
}

static void print_memory_operand(wf_text *text, const wf_access *access,
                                 const char *verb, int bytes,
                                 const char *space) {
  wf_append(text, access->is_volatile ? "(volatile " : "(");
  wf_append(text, access->nontemporal ? "non-temporal " : "");
  wf_append(text, access->invariant ? "dereferenceable invariant " : "");
  wf_append(text, verb);
  if (access->ordering && (access->scope != WF_SYSTEM || access->one_as)) {
    wf_append(text, " syncscope(\"");
    wf_append(text, scope_name(text->arena, access->scope, access->one_as));
    wf_append(text, "\")");
  }
  const wf_ordering orderings[] = {access->ordering, access->failure_ordering};
  for (int i = 0; i < WF_COUNT(orderings) && orderings[i]; i++) {
    wf_append(text, " ");
    wf_append(text, wf_ordering_name(orderings[i]));
  }
  wf_append(text, " (s");
  print_number(text, 8 * (int64_t)bytes);
  wf_append(text, space);
}

static void print_memory(const printing *work,
                         const wf_machine_instruction *instruction) {
  enum { FIRST_WITH_VOLATILE_DMA = 22 };
  wf_access access = instruction->access;
  int bytes = instruction->code.opcode->bytes;
  wf_append(work->text, " :: ");
  if (wf_does(access.operation, WF_DOES_COPY)) {
    access.is_volatile &= work->printer->llvm_major >= FIRST_WITH_VOLATILE_DMA;
    print_memory_operand(work->text, &access, "load", WF_WORD_BYTES,
                         "), addrspace 1), ");
    print_memory_operand(work->text, &access, "store", WF_WORD_BYTES,
                         "), addrspace 3)");
    return;
  }
  bool updates = wf_is_update(access.operation);
  print_memory_operand(work->text, &access,
                       updates                        ? "load store"
                       : access.operation == WF_STORE ? "store"
                                                      : "load",
                       bytes && !updates ? bytes : WF_WORD_BYTES,
                       access.invariant             ? "), addrspace 4)"
                       : access.spaces == WF_LOCAL  ? "), addrspace 3)"
                       : access.spaces == WF_GLOBAL ? "), addrspace 1)"
                                                    : "))");
}

// ---- Instructions

// The first word that starts with a capital, or NULL.
static const char *find_opcode(const char *line, size_t *length) {
  const char *at = line;
  while (*at && *at != '\n' &&
         !(isupper((unsigned char)*at) && (at == line || at[-1] == ' ')))
    at++;
  *length = strcspn(at, " \n");
  return *length ? at : NULL;
}

static bool is_refused(const wf_strings *refused, const char *form) {
  size_t length;
  const char *opcode =
      refused && refused->count ? find_opcode(form, &length) : NULL;
  for (int i = 0; opcode && i < refused->count; i++)
    if (strncmp(refused->items[i], opcode, length) == 0 &&
        !refused->items[i][length])
      return true;
  return false;
}

static void print_form(const printing *work, const char *form,
                       const wf_instruction *code) {
  for (const char *at; (at = strchr(form, '%')); form = at + 2) {
    wf_append_bytes(work->text, form, (size_t)(at - form));
    assert(at[1] == 'o' || at[1] - '0' < code->operand_count);
    if (at[1] == 'o')
      print_number(work->text, code->offset);
    else
      print_operand(work, &code->operands[at[1] - '0']);
  }
  wf_append(work->text, form);
}

// One of the comments of program/abi.h.
static void print_marker(const printing *work, const wf_instruction *code) {
  wf_text *text = work->text;
  wf_append(text, "INLINEASM &\"; ");
  wf_append(text, code->opcode->name);
  for (int i = 0, registers = 0; i < code->operand_count; i++) {
    const wf_operand *operand = &code->operands[i];
    wf_append(text, !operand->width ? " " : registers ? ", $" : " $");
    if (operand->kind == WF_OPERAND_SYMBOL)
      wf_append(text, operand->text);
    else
      print_number(text, operand->width ? registers++ : operand->number);
  }
  wf_append(text, "\", 1");
  for (int i = 0; i < code->operand_count; i++)
    if (code->operands[i].width) {
      wf_append(text, ", " REGISTER_USE ", ");
      print_register(text, &code->operands[i]);
    }
}

static bool is_printable(const wf_machine_instruction *instruction) {
  const wf_access *access = &instruction->access;
  const wf_instruction *code = &instruction->code;
  if (instruction->kind == WF_MACHINE_FENCE)
    return !access->spaces && !access->av_none;
  if (instruction->kind == WF_MACHINE_INLINE ||
      instruction->kind == WF_MACHINE_META)
    return true;
  if (!code->opcode || !*code->opcode->name || access->is_av ||
      access->av_none || access->is_async)
    return false;
  // Each of these has one opcode for a number, and another for a register.
  if (access->invariant || instruction->kind == WF_MACHINE_BARRIER)
    return !code->operand_count ||
           (code->operands[code->operand_count - 1].kind == WF_OPERAND_NUMBER &&
            code->operands[code->operand_count - 1].number <= UINT8_MAX);
  return true;
}

static bool print_instruction(const printing *work,
                              const wf_machine_instruction *instruction) {
  const wf_mir_printer *printer = work->printer;
  if (instruction->kind == WF_MACHINE_META)
    return true;
  wf_append(work->text, "    ");
  if (instruction->kind == WF_MACHINE_FENCE) {
    print_fence(work->text, &instruction->access);
  } else if (instruction->kind == WF_MACHINE_INLINE) {
    print_marker(work, &instruction->code);
  } else {
    bool accesses = instruction->kind == WF_MACHINE_ACCESS;
    const char *form =
        accesses ? wf_mir_access_form(work->text->arena,
                                      printer->lowering.target.family,
                                      printer->llvm_major, instruction)
                 : instruction->code.opcode->name;
    if (is_refused(work->refused, form))
      return false;
    print_form(work, form, &instruction->code);
    if (accesses)
      print_memory(work, instruction);
  }
  wf_append(work->text, "\n");
  return true;
}

static bool print_block(const printing *work, int number) {
  const wf_machine_block *block = &work->function->blocks.items[number];
  wf_append(work->text, "  bb.");
  print_number(work->text, number);
  wf_append(work->text, ":\n");
  for (int i = 0; i < block->successors.count; i++) {
    wf_append(work->text, i ? ", %bb." : "    successors: %bb.");
    print_number(work->text, block->successors.items[i]);
  }
  wf_append(work->text, block->successors.count ? "\n" : "");
  if (!number && work->printer->has_scratch_buffer)
    wf_append(work->text, "    $sgpr0_sgpr1 = S_MOV_B64 $sgpr4_sgpr5\n");
  for (int i = 0; i < block->instructions.count; i++)
    if (!print_instruction(work, block->instructions.items[i]))
      return false;
  return true;
}

// ---- Kernels

static bool select_thread(const wf_mir_printer *printer, wf_arena *arena,
                          const wf_program *program, int thread,
                          wf_selection *selection) {
  wf_error ignored;
  if (program->form || !wf_select(&printer->lowering, printer->spelling, arena,
                                  program, thread, selection, &ignored))
    return false;
  const wf_machine_function *function = selection->functions;
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *list =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < list->count; i++)
      if (!is_printable(list->items[i]))
        return false;
  }
  return true;
}

bool wf_mir_expresses(const wf_mir_printer *printer, wf_arena *scratch,
                      const wf_program *program) {
  wf_selection selection;
  for (int thread = 0; thread < program->threads.count; thread++)
    if (!select_thread(printer, scratch, program, thread, &selection))
      return false;
  return true;
}

bool wf_add_mir_kernel(wf_mir_file *file, const char *name,
                       const wf_program *program, int thread,
                       const wf_strings *refused) {
  wf_text *text = &file->kernels;
  wf_selection selection;
  if (!select_thread(file->printer, text->arena, program, thread, &selection))
    return false;
  const printing work = {file->printer, text, selection.functions, refused};
  size_t before = text->length;
  wf_appendf(
      text,
      "---\nname: %s\nmachineFunctionInfo:\n  isEntryFunction: true\n"
      "  ldsSize: %d\n  argumentInfo:\n%s' }\nbody: |\n",
      name, selection.headings->lds_bytes,
      file->printer->has_scratch_buffer
          ? "    privateSegmentBuffer: { reg: '$sgpr0_sgpr1_sgpr2_sgpr3' "
            "}\n    kernargSegmentPtr: { reg: '$sgpr4_sgpr5"
          : "    kernargSegmentPtr: { reg: '$sgpr0_sgpr1");
  for (int b = 0; b < work.function->blocks.count; b++)
    if (!print_block(&work, b)) {
      text->data[text->length = before] = '\0';
      return false;
    }
  wf_append(text, "...\n");
  *WF_PUSH(text->arena, &file->names) = name;
  return true;
}

// The attributes leave a kernel only the registers that selection expects.
const char *wf_mir_file_text(const wf_mir_file *file) {
  static const char *const unused[] = {
      "dispatch-ptr",      "queue-ptr",     "dispatch-id",  "implicitarg-ptr",
      "flat-scratch-init", "workitem-id-y", "workitem-id-z"};
  wf_text text = {.arena = file->kernels.arena};
  wf_append(&text, "--- |\n  target triple = \"" WF_TRIPLE "\"\n");
  for (int i = 0; i < file->names.count; i++) {
    wf_appendf(&text, "  define amdgpu_kernel void @%s(i32) #0 {\n",
               file->names.items[i]);
    if (!i)
      print_scopes(&text);
    wf_append(&text, "    ret void\n  }\n");
  }
  wf_append(&text, "  attributes #0 = { nounwind");
  for (int i = 0; i < WF_COUNT(unused); i++)
    wf_appendf(&text, " \"amdgpu-no-%s\"", unused[i]);
  wf_append(&text, file->printer->lowering.target.tgsplit
                       ? " \"amdgpu-tg-split\" }\n...\n"
                       : " }\n...\n");
  wf_append(&text, wf_text_string(&file->kernels));
  return text.data;
}

void wf_print_llc_input(wf_text *text, const wf_program *program,
                        const wf_target *target, int llvm_major) {
  if (!wf_starts_from_mir(program)) {
    wf_print_ir(text, program, target, llvm_major);
    return;
  }
  wf_arena *arena = wf_arena_new();
  wf_mir_file file = {wf_new_mir_printer(arena, target, llvm_major),
                      .kernels.arena = arena};
  for (int i = 0; i < program->threads.count; i++)
    wf_add_mir_kernel(&file, wf_format(arena, "P%d", i), program, i, NULL);
  wf_append(text, wf_mir_file_text(&file));
  wf_arena_free(arena);
}

// ---- What llc makes of it

bool wf_fits_mir_entry(const wf_mir_printer *printer,
                       const wf_function *kernel) {
  unsigned first = kernel->user_sgprs & (2 * WF_USER_KERNARG_SEGMENT_PTR - 1);
  return kernel->wave32 ==
             wf_family_has(printer->lowering.target.family, WF_HAS_WAVE32) &&
         first == (WF_USER_KERNARG_SEGMENT_PTR |
                   (printer->has_scratch_buffer ? WF_USER_PRIVATE_SEGMENT_BUFFER
                                                : 0U));
}

// The parser gives a line's number, and the verifier the instruction itself.
const char *wf_refused_opcode(wf_arena *arena, const char *mir,
                              const char *errors) {
  static const char parsed[] = "<stdin>:", verified[] = "- instruction: ";
  const char *line = strstr(errors, verified), *place = strstr(errors, parsed);
  if (line) {
    line += strlen(verified);
  } else if (place) {
    line = mir;
    for (long n = strtol(place + strlen(parsed), NULL, 10); line && n > 1; n--)
      line = strchr(line + 1, '\n');
    line = line && wf_starts_with(line, "\n    ") ? line + 1 : NULL;
  }
  size_t length;
  const char *opcode = line ? find_opcode(line, &length) : NULL;
  return opcode ? wf_copy_text(arena, opcode, length) : NULL;
}
