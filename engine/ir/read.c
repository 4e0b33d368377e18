// Parses a module, and walks the reachable blocks of each function.
#include "ir/read.h"

#include "ir/branches.h"
#include "ir/effects.h"
#include "ir/metadata.h"
#include "ir/offsets.h"
#include "ir/uses.h"

#include <stdlib.h>

// The sizes and alignments of AMDGPUUsage, for a module that states none.
static const char data_layout[] =
    "e-p:64:64-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:"
    "128-"
    "p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"
    "v256:256-v512:512-v1024:1024-v2048:2048";

typedef WF_LIST(LLVMBasicBlockRef) block_list;

static unsigned count_successors(const wf_llvm *llvm, LLVMBasicBlockRef block) {
  LLVMValueRef last = llvm->GetBasicBlockTerminator(block);
  return last ? llvm->GetNumSuccessors(last) : 0;
}

static LLVMBasicBlockRef successor(const wf_llvm *llvm, LLVMBasicBlockRef block,
                                   unsigned index) {
  return llvm->GetSuccessor(llvm->GetBasicBlockTerminator(block), index);
}

// In postorder.
static block_list find_blocks(wf_ir_reading *r) {
  enum { ON_STACK = -1 };
  typedef struct visit {
    LLVMBasicBlockRef block;
    unsigned next;
  } visit;
  WF_LIST(visit) stack = {0};
  block_list blocks = {0};
  for (LLVMBasicBlockRef block = r->llvm->GetEntryBasicBlock(r->function);;) {
    const int *number = wf_ir_find(&r->block_numbers, block);
    r->has_loop |= number && *number == ON_STACK;
    if (!number) {
      *WF_IR_ENTRY(r, block_numbers, block, int) = ON_STACK;
      *WF_PUSH(r->scratch, &stack) = (visit){block, 0};
    }
    visit *top = &stack.items[stack.count - 1];
    for (; top->next == count_successors(r->llvm, top->block); top--) {
      *(int *)wf_ir_find(&r->block_numbers, top->block) = 0;
      *WF_PUSH(r->scratch, &blocks) = top->block;
      if (!--stack.count)
        return blocks;
    }
    block = successor(r->llvm, top->block, top->next++);
  }
}

static void find_needed(wf_ir_reading *r, const block_list *blocks) {
  const wf_llvm *llvm = r->llvm;
  for (int b = 0; b < blocks->count; b++)
    for (LLVMValueRef each = llvm->GetFirstInstruction(blocks->items[b]); each;
         each = llvm->GetNextInstruction(each))
      if (wf_ir_has_side_effect(r, each))
        wf_ir_note_needed(r, each);
}

static wf_effect place_of(const wf_ir_reading *r, LLVMValueRef instruction,
                          const wf_map *old_locations) {
  LLVMMetadataRef location = r->llvm->InstructionGetDebugLoc(instruction);
  wf_effect effect = {.line = r->out->line};
  if (!location || r->llvm->DILocationGetColumn(location) != WF_LABEL_COLUMN)
    return effect;
  effect.line = (int)r->llvm->DILocationGetLine(location);
  effect.label = (wf_label)effect.line;
  const LLVMValueRef *old =
      wf_map_find(old_locations, &effect.line, sizeof(int));
  if (old)
    wf_read_source_line(r, *old, &effect);
  return effect;
}

// Returns the last of the blocks that it takes.
static int read_block(wf_ir_reading *r, LLVMBasicBlockRef block, int number,
                      const wf_map *old_locations) {
  wf_open_function *out = r->out;
  for (LLVMValueRef each = r->llvm->GetFirstInstruction(block); each;
       each = r->llvm->GetNextInstruction(each)) {
    int before = out->effects.count;
    wf_note_ir_number(r, each, number);
    wf_read_ir_effects(r, each, place_of(r, each, old_locations));
    if (out->effects.count > before &&
        out->effects.items[before].kind == WF_EFFECT_CALL) {
      int next = wf_append_open_block(r->arena, out);
      *WF_PUSH(r->arena, &out->blocks.items[next - 1].successors) = next;
    }
  }
  return out->blocks.count - 1;
}

static void read_body(wf_ir_reading *r, const wf_map *old_locations) {
  block_list blocks = find_blocks(r);
  int count = blocks.count;
  for (int b = 0; b < count; b++)
    *(int *)wf_ir_find(&r->block_numbers, blocks.items[b]) = count - 1 - b;
  find_needed(r, &blocks);
  int *firsts = WF_NEW(r->scratch, int, count),
      *lasts = WF_NEW(r->scratch, int, count);
  for (int b = 0; b < count; b++) {
    firsts[b] = wf_append_open_block(r->arena, r->out);
    if (!b && !r->out->is_kernel)
      wf_append_effect(r->arena, r->out,
                       (wf_effect){.kind = WF_EFFECT_ENTRY,
                                   .spaces = WF_GLOBAL | WF_LOCAL,
                                   .line = r->out->line});
    lasts[b] = read_block(r, blocks.items[count - 1 - b], b, old_locations);
  }
  wf_map tested = {0};
  for (int b = 0; b < count; b++) {
    LLVMBasicBlockRef block = blocks.items[count - 1 - b];
    r->out->blocks.items[lasts[b]].foregone =
        wf_ir_branch_is_foregone(r, block, &tested);
    for (unsigned i = 0; i < count_successors(r->llvm, block); i++)
      *WF_PUSH(r->arena, &r->out->blocks.items[lasts[b]].successors) = firsts[*(
          int *)wf_ir_find(&r->block_numbers, successor(r->llvm, block, i))];
  }
}

static const char *string_attribute(const wf_ir_reading *r, const char *name) {
  LLVMAttributeRef attribute = r->llvm->GetStringAttributeAtIndex(
      r->function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, name,
      (unsigned)strlen(name));
  unsigned length = 0;
  const char *value =
      attribute ? r->llvm->GetStringAttributeValue(attribute, &length) : NULL;
  return length ? wf_copy_text(r->arena, value, length) : NULL;
}

static bool has_string_attribute(const wf_ir_reading *r, const char *name) {
  return r->llvm->GetStringAttributeAtIndex(
      r->function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, name,
      (unsigned)strlen(name));
}

static bool has_no_caller(unsigned convention) {
  enum { CHAIN = 104, CHAIN_PRESERVE = 105 }; // They never return.
  static const unsigned entries[] = {LLVMAMDGPUKERNELCallConv,
                                     LLVMSPIRKERNELCallConv,
                                     LLVMAMDGPUVSCallConv,
                                     LLVMAMDGPUGSCallConv,
                                     LLVMAMDGPUPSCallConv,
                                     LLVMAMDGPUCSCallConv,
                                     LLVMAMDGPUHSCallConv,
                                     LLVMAMDGPULSCallConv,
                                     LLVMAMDGPUESCallConv,
                                     CHAIN,
                                     CHAIN_PRESERVE};
  for (int i = 0; i < WF_COUNT(entries); i++)
    if (entries[i] == convention)
      return true;
  return false;
}

// Those of graphics have one wave to a workgroup, unless they say otherwise.
static bool is_graphics_shader(unsigned convention) {
  return convention == LLVMAMDGPUVSCallConv ||
         convention == LLVMAMDGPUGSCallConv ||
         convention == LLVMAMDGPUPSCallConv ||
         convention == LLVMAMDGPUHSCallConv ||
         convention == LLVMAMDGPULSCallConv ||
         convention == LLVMAMDGPUESCallConv;
}

static void read_header(const wf_ir_reading *r) {
  const char *sizes = string_attribute(r, "amdgpu-flat-work-group-size");
  const char *most = sizes ? strchr(sizes, ',') : NULL;
  r->out->name = wf_format(r->arena, "%s", wf_ir_name(r, r->function));
  unsigned convention = r->llvm->GetFunctionCallConv(r->function);
  r->out->is_kernel = has_no_caller(convention);
  r->out->is_one_wave = !most && is_graphics_shader(convention);
  r->out->is_unnamed = wf_ir_find(&r->stand_ins, r->function);
  r->out->is_exported = r->llvm->GetLinkage(r->function) == LLVMExternalLinkage;
  r->out->most_lanes = most ? (int)strtol(most + 1, NULL, 10) : 0;
  r->out->processor = string_attribute(r, "target-cpu");
  r->out->features = string_attribute(r, "target-features");
  r->out->asks_for_tgsplit = has_string_attribute(r, "amdgpu-tg-split");
}

static wf_map find_old_locations(const wf_llvm *llvm, wf_arena *arena,
                                 LLVMModuleRef module,
                                 const wf_labelled_ir *ir) {
  wf_map locations = {0};
  int count =
      (int)llvm->GetNamedMetadataNumOperands(module, WF_REPLACED_LOCATIONS);
  LLVMValueRef *nodes = WF_NEW(arena, LLVMValueRef, count + 1);
  llvm->GetNamedMetadataOperands(module, WF_REPLACED_LOCATIONS, nodes);
  for (int i = 0; i < count && count == ir->replaced_lines.count; i++)
    *WF_MAP_GET(arena, &locations, &ir->replaced_lines.items[i], sizeof(int),
                LLVMValueRef) = nodes[i];
  return locations;
}

static void name_unnamed(wf_ir_reading *r, LLVMModuleRef module) {
  r->scratch = r->arena;
  for (LLVMValueRef function = r->llvm->GetFirstFunction(module); function;
       function = r->llvm->GetNextFunction(function))
    if (!*wf_ir_name(r, function)) {
      const char *name =
          wf_format(r->arena, "<unnamed %d>", wf_map_count(&r->stand_ins));
      *WF_IR_ENTRY(r, stand_ins, function, const char *) = name;
    }
}

static void read_module(wf_ir_reading shared, LLVMModuleRef module,
                        const wf_labelled_ir *ir,
                        wf_open_functions *functions) {
  const wf_llvm *llvm = shared.llvm;
  wf_map old_locations = find_old_locations(llvm, shared.arena, module, ir);
  name_unnamed(&shared, module);
  shared.scratch = wf_arena_new();
  shared.layout = llvm->CreateTargetData(data_layout);
  for (LLVMValueRef function = llvm->GetFirstFunction(module); function;
       function = llvm->GetNextFunction(function)) {
    if (llvm->IsDeclaration(function))
      continue;
    int index = functions->count;
    wf_ir_reading r = shared;
    r.function = function;
    r.out = WF_PUSH(r.arena, functions);
    *r.out = (wf_open_function){.line = index < ir->function_lines.count
                                            ? ir->function_lines.items[index]
                                            : 0};
    read_header(&r);
    read_body(&r, &old_locations);
    wf_arena_reset(r.scratch);
  }
  llvm->DisposeTargetData(shared.layout);
  wf_arena_free(shared.scratch);
}

static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
  (void)diagnostic, (void)context;
}

// The module belongs to the context. NULL if it cannot be parsed.
static LLVMModuleRef parse(const wf_llvm *llvm, LLVMContextRef context,
                           const char *text, wf_error *error) {
  llvm->ContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
  LLVMMemoryBufferRef buffer =
      llvm->CreateMemoryBufferWithMemoryRange(text, strlen(text), "", true);
  LLVMModuleRef module;
  char *message = NULL;
  bool parsed = !llvm->ParseIRInContext2(context, buffer, &module, &message);
  if (!parsed)
    wf_fail(error, "LLVM 22 cannot read it: %s%.*s",
            *message == ':' ? "line " : "",
            (int)strcspn(message + (*message == ':'), "\n"),
            message + (*message == ':'));
  llvm->DisposeMessage(message);
  llvm->DisposeMemoryBuffer(buffer);
  return parsed ? module : NULL;
}

bool wf_read_ir(const wf_llvm *llvm, wf_arena *arena, const wf_labelled_ir *ir,
                wf_open_functions *functions, wf_error *error) {
  *functions = (wf_open_functions){0};
  LLVMContextRef context = llvm->ContextCreate();
  LLVMModuleRef module = parse(llvm, context, ir->text, error);
  if (module)
    read_module(
        (wf_ir_reading){.llvm = llvm, .arena = arena, .context = context},
        module, ir, functions);
  llvm->ContextDispose(context);
  return module != NULL;
}

bool wf_verify_ir(const wf_llvm *llvm, const char *text, wf_error *error) {
  LLVMContextRef context = llvm->ContextCreate();
  LLVMModuleRef module = parse(llvm, context, text, error);
  char *message = NULL;
  bool valid =
      module && !llvm->VerifyModule(module, LLVMReturnStatusAction, &message);
  if (module && !valid)
    wf_fail(error, "LLVM 22's verifier refuses it: %.*s",
            (int)strcspn(message, "\n"), message);
  llvm->DisposeMessage(message);
  llvm->ContextDispose(context);
  return valid;
}
