// The added accesses take their addresses from inline assembly, and give their
// values to it, so that they need no declaration and cannot be optimized.
#include "ir/pad.h"

#include "base/text.h"
#include "ir/reading.h"

#include <string.h>

static unsigned needs_of(const wf_effect *effect) {
  bool fence = effect->kind == WF_EFFECT_FENCE;
  return (wf_effect_releases(effect)
              ? WF_PAD_STORE_BEFORE | (fence ? WF_PAD_FLAG_AFTER : 0U)
              : 0U) |
         (wf_effect_acquires(effect)
              ? WF_PAD_LOAD_AFTER | (fence ? WF_PAD_FLAG_BEFORE : 0U)
              : 0U);
}

// What `other` is to an ordering that it comes before, or after.
static unsigned supplies(const wf_effect *other, bool before) {
  bool atomic = wf_is_atomic_access(other);
  bool data = wf_is_access(other) && !other->optional;
  if (before)
    return (data && other->kind != WF_EFFECT_LOAD ? WF_PAD_STORE_BEFORE : 0U) |
           (other->leaves || (atomic && other->kind != WF_EFFECT_STORE)
                ? WF_PAD_FLAG_BEFORE
                : 0U);
  return (data && other->kind != WF_EFFECT_STORE ? WF_PAD_LOAD_AFTER : 0U) |
         (other->signals || (atomic && other->kind != WF_EFFECT_LOAD)
              ? WF_PAD_FLAG_AFTER
              : 0U);
}

// Only a straight kernel with one ordering, or with no access at all, is taken
// for a test of that ordering.
unsigned wf_padding_for(const wf_open_function *function) {
  const wf_effect *effects = function->effects.items;
  int count = function->effects.count, orderings = 0, accesses = 0;
  for (int i = 0; i < count; i++) {
    orderings += wf_effect_orders(&effects[i]);
    accesses += wf_is_access(&effects[i]);
  }
  if (!function->is_kernel || function->blocks.count > 1 ||
      (orderings > 1 && accesses))
    return 0;
  unsigned padding = 0;
  for (int i = 0; i < count; i++) {
    unsigned needs = needs_of(&effects[i]);
    for (int other = 0; needs && other < count; other++)
      if (other != i)
        needs &= ~supplies(&effects[other], other < i);
    padding |= needs;
  }
  return padding;
}

typedef struct padder {
  wf_arena *arena;
  const char *text;
  bool typed;
  size_t copied;
  int line, values;
  wf_text out;
  wf_indexes lines;
} padder;

static void copy_to(padder *p, size_t end) {
  wf_append_bytes(&p->out, p->text + p->copied, end - p->copied);
  for (; p->copied < end; p->copied++)
    if (p->text[p->copied] == '\n')
      *WF_PUSH(p->arena, &p->lines) = ++p->line;
}

static void add_line(padder *p, const char *line) {
  wf_appendf(&p->out, "\n  %s", line);
  *WF_PUSH(p->arena, &p->lines) = 0;
}

static void add_access(padder *p, bool stores, bool atomic, int space) {
  int n = p->values++;
  const char *type = wf_format(
      p->arena, p->typed ? "i32 addrspace(%d)*" : "ptr addrspace(%d)", space);
  const char *kind = atomic ? "atomic " : "";
  const char *tail = atomic ? " monotonic, align 4" : ", align 4";
  add_line(p, wf_format(p->arena,
                        "%%pad.at%d = call %s asm sideeffect \"\", \"=v\"()", n,
                        type));
  if (stores) {
    add_line(p, wf_format(p->arena, "store %si32 1, %s %%pad.at%d%s", kind,
                          type, n, tail));
    return;
  }
  add_line(p, wf_format(p->arena, "%%pad%d = load %si32, %s %%pad.at%d%s", n,
                        kind, type, n, tail));
  if (!atomic)
    add_line(p,
             wf_format(p->arena,
                       "call void asm sideeffect \"\", \"v\"(i32 %%pad%d)", n));
}

static void pad_before(padder *p, const wf_ir_piece *piece, unsigned padding,
                       bool at_entry) {
  copy_to(p, piece->start);
  if (!at_entry && padding & WF_PAD_FLAG_AFTER)
    add_access(p, true, true, WF_IR_GLOBAL);
  if (padding & (at_entry ? WF_PAD_STORE_BEFORE : WF_PAD_LOAD_AFTER)) {
    add_access(p, at_entry, false, WF_IR_GLOBAL);
    if (padding & WF_PAD_LDS)
      add_access(p, at_entry, false, WF_IR_LOCAL);
  }
  if (at_entry && padding & WF_PAD_FLAG_BEFORE)
    add_access(p, false, true, WF_IR_GLOBAL);
  wf_append(&p->out, "\n");
  *WF_PUSH(p->arena, &p->lines) = p->line;
}

wf_padded_ir wf_pad_ir(wf_arena *arena, const char *text,
                       const wf_ir_layout *layout, const unsigned *padding) {
  padder p = {.arena = arena,
              .text = text,
              .typed = layout->has_typed_pointers,
              .line = 1,
              .out = {.arena = arena}};
  *WF_PUSH(arena, &p.lines) = 0;
  *WF_PUSH(arena, &p.lines) = 1;
  int function = -1;
  for (int i = 0; i < layout->pieces.count; i++) {
    const wf_ir_piece *piece = &layout->pieces.items[i];
    function += piece->kind == WF_PIECE_DEFINE;
    if (piece->kind == WF_PIECE_DEFINE || !padding[function])
      continue;
    if (piece[-1].kind == WF_PIECE_DEFINE)
      pad_before(&p, piece, padding[function], true);
    if (wf_piece_is(piece, "ret"))
      pad_before(&p, piece, padding[function], false);
  }
  copy_to(&p, strlen(text));
  return (wf_padded_ir){wf_text_string(&p.out), p.lines};
}
