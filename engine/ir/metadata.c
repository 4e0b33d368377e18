// Nothing has verified the module, so each node's shape is checked.
#include "ir/metadata.h"

static wf_ir_values operands_of(const wf_ir_reading *r, LLVMValueRef node) {
  wf_ir_values operands = {0};
  if (!node || !r->llvm->IsAMDNode(node))
    return operands;
  operands.count = (int)r->llvm->GetMDNodeNumOperands(node);
  operands.items = WF_NEW(r->scratch, LLVMValueRef, operands.count + 1);
  r->llvm->GetMDNodeOperands(node, operands.items);
  return operands;
}

static bool is_word(const wf_ir_reading *r, LLVMValueRef node,
                    const char *word) {
  unsigned length;
  const char *text = node ? r->llvm->GetMDString(node, &length) : NULL;
  return text && length == strlen(word) && memcmp(text, word, length) == 0;
}

LLVMValueRef wf_ir_metadata(const wf_ir_reading *r, LLVMValueRef instruction,
                            const char *name) {
  return r->llvm->GetMetadata(
      instruction,
      r->llvm->GetMDKindIDInContext(r->context, name, (unsigned)strlen(name)));
}

// The prefix was "amdgpu-as" in releases 19 and 20.
static unsigned space_of_tag(const wf_ir_reading *r, LLVMValueRef tag) {
  wf_ir_values words = operands_of(r, tag);
  if (words.count != 2 ||
      !(is_word(r, words.items[0], "amdgpu-synchronize-as") ||
        is_word(r, words.items[0], "amdgpu-as")))
    return 0;
  return is_word(r, words.items[1], "local")    ? WF_LOCAL
         : is_word(r, words.items[1], "global") ? WF_GLOBAL
                                                : 0;
}

unsigned wf_ir_fence_tags(const wf_ir_reading *r, LLVMValueRef fence) {
  LLVMValueRef node = wf_ir_metadata(r, fence, "mmra");
  wf_ir_values tags = operands_of(r, node);
  unsigned spaces = space_of_tag(r, node);
  for (int i = 0; i < tags.count; i++)
    spaces |= space_of_tag(r, tags.items[i]);
  return spaces;
}

static bool is_av_none(const wf_ir_reading *r, LLVMValueRef tag) {
  wf_ir_values words = operands_of(r, tag);
  return words.count == 2 && is_word(r, words.items[0], "amdgcn-av") &&
         is_word(r, words.items[1], "none");
}

bool wf_ir_lacks_availability(const wf_ir_reading *r,
                              LLVMValueRef instruction) {
  LLVMValueRef node = wf_ir_metadata(r, instruction, "mmra");
  wf_ir_values tags = operands_of(r, node);
  bool found = is_av_none(r, node);
  for (int i = 0; i < tags.count; i++)
    found |= is_av_none(r, tags.items[i]);
  return found;
}

wf_scope wf_ir_named_scope(const wf_ir_reading *r, LLVMValueRef argument) {
  wf_ir_values words = operands_of(r, argument);
  for (wf_scope scope = WF_SYSTEM; words.count && scope > WF_SINGLETHREAD;
       scope--)
    if (is_word(r, words.items[0],
                scope == WF_SYSTEM ? "" : wf_scope_name(scope)))
      return scope;
  return WF_SINGLETHREAD;
}

static wf_alias_scopes read_scopes(const wf_ir_reading *r, LLVMValueRef list) {
  wf_alias_scopes scopes = {0};
  wf_ir_values nodes = operands_of(r, list);
  for (int i = 0; i < nodes.count; i++) {
    wf_ir_values parts = operands_of(r, nodes.items[i]);
    if (parts.count > 1)
      *WF_PUSH(r->arena, &scopes) = (wf_alias_scope){(uintptr_t)parts.items[1],
                                                     (uintptr_t)nodes.items[i]};
  }
  return scopes;
}

// A type is its name, and then a type and an offset for each field. A scalar's
// one field is its parent.
static void read_types(const wf_ir_reading *r, LLVMValueRef tag,
                       wf_pointee *pointee) {
  enum { DEEPEST = 64 };
  wf_ir_values parts = operands_of(r, tag);
  int64_t offset;
  if (parts.count < 3 || !wf_ir_constant(r, parts.items[2], &offset))
    return;
  for (LLVMValueRef type = parts.items[0];
       type && pointee->types.count < DEEPEST;) {
    *WF_PUSH(r->arena, &pointee->types) =
        (wf_type_step){(uintptr_t)type, offset};
    wf_ir_values fields = operands_of(r, type);
    if (fields.count && fields.items[0] &&
        r->llvm->IsAMDNode(fields.items[0])) {
      pointee->types.count = 0; // The sized format is not read.
      return;
    }
    int64_t start = 0, next;
    type = fields.count > 1 ? fields.items[1] : NULL;
    for (int i = 1; i + 1 < fields.count; i += 2)
      if (wf_ir_constant(r, fields.items[i + 1], &next) && next <= offset) {
        type = fields.items[i];
        start = next;
      }
    offset -= start;
  }
}

void wf_read_alias_metadata(const wf_ir_reading *r, LLVMValueRef instruction,
                            wf_pointee *pointee) {
  pointee->scopes =
      read_scopes(r, wf_ir_metadata(r, instruction, "alias.scope"));
  pointee->excluded = read_scopes(r, wf_ir_metadata(r, instruction, "noalias"));
  read_types(r, wf_ir_metadata(r, instruction, "tbaa"), pointee);
}

static LLVMMetadataRef file_of(const wf_llvm *llvm, LLVMMetadataRef location) {
  return llvm->DIScopeGetFile(llvm->DILocationGetScope(location));
}

void wf_read_source_line(const wf_ir_reading *r, LLVMValueRef location,
                         wf_effect *effect) {
  const wf_llvm *llvm = r->llvm;
  LLVMMetadataRef inner = llvm->ValueAsMetadata(location), outer = inner;
  if (llvm->GetMetadataKind(inner) != LLVMDILocationMetadataKind)
    return;
  while (llvm->DILocationGetInlinedAt(outer))
    outer = llvm->DILocationGetInlinedAt(outer);
  while (file_of(llvm, inner) != file_of(llvm, outer))
    inner = llvm->DILocationGetInlinedAt(inner);
  if (!file_of(llvm, inner) || !llvm->DILocationGetLine(inner))
    return;
  unsigned length;
  const char *name = llvm->DIFileGetFilename(file_of(llvm, inner), &length);
  effect->source_file = wf_copy_text(r->arena, name ? name : "", length);
  effect->source_line = (int)llvm->DILocationGetLine(inner);
}
