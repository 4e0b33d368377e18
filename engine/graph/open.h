// An open function: one that may run with any arguments, beside any other code.
// The oracles know it as blocks of effects on memory, with no values.
#ifndef WF_GRAPH_OPEN_H
#define WF_GRAPH_OPEN_H

#include "graph/memory.h"
#include "graph/pointee.h"
#include "isa/instruction.h"

typedef WF_LIST(int) wf_indexes;

// It names a line of the source, as the call with the label `caller` inlines
// it. Where nothing is inlined, it is the line. 0 is no label.
typedef uint64_t wf_label;

static inline wf_label wf_inlined_label(wf_label caller, wf_label line) {
  return caller * UINT64_C(0x9e3779b97f4a7c15) + line;
}

typedef enum wf_effect_kind {
  WF_EFFECT_ENTRY, // of a function that has a caller
  WF_EFFECT_LOAD,
  WF_EFFECT_STORE,
  WF_EFFECT_UPDATE,
  WF_EFFECT_COPY, // a DMA
  WF_EFFECT_FENCE,
  WF_EFFECT_BARRIER,
  WF_EFFECT_WAIT, // that the author, or an earlier pass, asked for
  WF_EFFECT_CALL,
  WF_EFFECT_RETURN, // to a caller
  WF_EFFECT_KIND_COUNT
} wf_effect_kind;

typedef struct wf_effect {
  wf_effect_kind kind;
  wf_ordering ordering, failure_ordering;
  wf_scope scope;  // a barrier's too
  unsigned spaces; // that it may access, or that a fence orders; never 0
  bool one_as, is_volatile;
  bool optional;        // a compiler may leave it out, as with an unused load
  bool may_be_unused;   // a load whose users may drop all its bits
  bool idempotent;      // an update that writes what it read
  bool result_shows;    // an update whose result no compiler can do without
  bool lanes_are_alike; // a volatile update, in code that cannot tell a lane's
                        // rank
  bool asynchronous;    // a copy that only its author's waits complete
  bool available; // a plain access that is available or visible at `scope`
  bool av_none;   // it makes no other access available or visible
  // Of a wait: it only marks the asynchronous copies so far, or it completes
  // those that more than `wait_immediate` marks follow.
  bool is_async_mark, awaits_marks;
  bool is_padding;      // the author did not write it
  bool signals, leaves; // the halves of a barrier
  // NULL where nothing is known. A copy's are its global and its local end.
  const wf_pointee *pointee, *local_end;
  const char *name; // of the callee, or the mnemonic of a wait; or NULL
  unsigned wait_immediate;
  wf_label label;
  int line;                // in the IR; 0 in what was added to it
  const char *source_file; // by the IR's debug information, or NULL
  int source_line;
} wf_effect;

// A call to a function of the same module ends its block.
typedef struct wf_open_block {
  int first, end; // effects
  wf_indexes successors;
  bool foregone; // a compiler may know which way its branch goes
} wf_open_block;

typedef struct wf_open_function {
  const char *name;
  int line;
  bool is_kernel;        // or a shader: it has no caller
  bool is_unnamed;       // so `name` is made up, and is not its symbol
  bool is_exported;      // so a compiler must emit it
  bool is_one_wave;      // whatever the size of one
  bool asks_for_tgsplit; // with "amdgpu-tg-split"
  bool reads_constants;  // with a load that is no effect
  int most_lanes;        // in a workgroup, or 0 if that is not stated
  const char *processor, *features; // its own attributes, or NULL
  WF_LIST(wf_effect) effects;
  WF_LIST(wf_open_block) blocks; // the first is the entry
} wf_open_function;

typedef WF_LIST(wf_open_function) wf_open_functions;

static inline bool wf_is_access(const wf_effect *effect) {
  return effect->kind >= WF_EFFECT_LOAD && effect->kind <= WF_EFFECT_COPY;
}

static inline bool wf_is_atomic_access(const wf_effect *effect) {
  return wf_is_access(effect) && effect->ordering >= WF_MONOTONIC;
}

static inline bool wf_effect_acquires(const wf_effect *effect) {
  return effect->kind != WF_EFFECT_STORE &&
         (wf_acquires(effect->ordering) ||
          wf_acquires(effect->failure_ordering));
}

static inline bool wf_effect_releases(const wf_effect *effect) {
  return effect->kind != WF_EFFECT_LOAD && wf_releases(effect->ordering);
}

static inline bool wf_effect_orders(const wf_effect *effect) {
  return wf_effect_acquires(effect) || wf_effect_releases(effect);
}

// It stands for whatever another function does there.
static inline bool wf_stands_for_others(const wf_effect *effect) {
  return effect->kind == WF_EFFECT_ENTRY || effect->kind == WF_EFFECT_CALL ||
         effect->kind == WF_EFFECT_RETURN;
}

// "agent acquire load", "call to f".
const char *wf_describe_effect(wf_arena *arena, const wf_effect *effect);
// Adds the effect at the end of the last block.
void wf_append_effect(wf_arena *arena, wf_open_function *function,
                      wf_effect effect);
// Returns its index.
int wf_append_open_block(wf_arena *arena, wf_open_function *function);

#endif
