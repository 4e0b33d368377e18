// Intrinsics are known by the words of their names, so that a new one of a
// known kind needs no new row. Their accesses are plain: the atomics among them
// state no ordering.
#include "ir/intrinsics.h"

#include "base/text.h"
#include "ir/metadata.h"
#include "ir/offsets.h"
#include "ir/pointers.h"

#include <fnmatch.h>

typedef struct call_site {
  wf_ir_reading *r;
  LLVMValueRef call;
  const char *name; // without "llvm." and "amdgcn."
  int count;        // of arguments
  wf_effect effect;
} call_site;

static LLVMValueRef argument(const call_site *c, int index) {
  return index >= 0 && index < c->count
             ? c->r->llvm->GetOperand(c->call, (unsigned)index)
             : NULL;
}

static int64_t number(const call_site *c, int index) {
  int64_t value = 0;
  wf_ir_constant(c->r, argument(c, index), &value);
  return value;
}

static void append(const call_site *c) {
  wf_append_effect(c->r->arena, c->r->out, c->effect);
}

// Barrier -3 is the cluster's, and a global wave sync is the agent's.
static void read_barrier(call_site *c) {
  enum { CLUSTER_BARRIER = -3 };
  bool global = strstr(c->name, "gws"),
       whole = !strstr(c->name, ".signal") && !strstr(c->name, ".wait");
  c->effect.kind = WF_EFFECT_BARRIER;
  c->effect.signals = whole || strstr(c->name, ".signal");
  c->effect.leaves = whole || !c->effect.signals;
  c->effect.scope =
      global ? WF_AGENT
      : strstr(c->name, "cluster") || number(c, 0) == CLUSTER_BARRIER
          ? WF_CLUSTER
          : WF_WORKGROUP;
  c->effect.optional = false;
  append(c);
}

static void read_wait(call_site *c) {
  char *mnemonic = wf_format(c->r->arena, "%s", c->name);
  for (char *dot = mnemonic; (dot = strchr(dot, '.'));)
    *dot = '_';
  c->effect.kind = WF_EFFECT_WAIT;
  c->effect.name = mnemonic;
  c->effect.wait_immediate = (unsigned)number(c, 0) & UINT16_MAX;
  c->effect.optional = false;
  append(c);
}

static void read_mark(call_site *c) {
  c->effect.awaits_marks = wf_starts_with(c->name, "wait.");
  c->effect.is_async_mark = !c->effect.awaits_marks;
  read_wait(c);
}

static bool is_local(const call_site *c, int index) {
  LLVMValueRef value = argument(c, index);
  return value && wf_ir_is_pointer(c->r, value) &&
         c->r->llvm->GetPointerAddressSpace(c->r->llvm->TypeOf(value)) ==
             WF_IR_LOCAL;
}

// The arguments are the source, the LDS address, the size, any offsets into a
// buffer, an offset of both ends, and the cache policy. Each lane's data
// follows that of the lane before, 4 or 16 bytes on. The smallest wave is
// counted, or its overlaps would not be certain.
static void read_copy(call_site *c) {
  enum { LANES = 32 };
  if (!is_local(c, 1) || c->count < 5)
    return;
  wf_ir_pointer from = wf_follow_ir_pointer(c->r, c->call, argument(c, 0));
  wf_ir_pointer to = wf_follow_ir_pointer(c->r, c->call, argument(c, 1));
  for (int i = 3; i < c->count - 1; i++)
    from.pointee->offset = wf_add_offsets(from.pointee->offset,
                                          wf_ir_offset(c->r, argument(c, i)));
  if (strstr(c->name, "struct."))
    from.pointee->offset = wf_unknown_offset(c->call);
  to.pointee->offset = wf_add_offsets(
      to.pointee->offset, wf_ir_offset(c->r, argument(c, c->count - 2)));
  from.pointee->bytes = (int)number(c, 2);
  to.pointee->bytes = LANES * (from.pointee->bytes > 4 ? 16 : 4);
  c->effect.kind = WF_EFFECT_COPY;
  c->effect.spaces = from.read_only ? WF_LOCAL : WF_GLOBAL | WF_LOCAL;
  c->effect.pointee = from.pointee;
  c->effect.local_end = to.pointee;
  append(c);
}

static void read_asynchronous_copy(call_site *c) {
  c->effect.kind = WF_EFFECT_COPY;
  c->effect.asynchronous = true;
  if (is_local(c, 1))
    c->effect.local_end =
        wf_follow_ir_pointer(c->r, c->call, argument(c, 1)).pointee;
  append(c);
}

// `pointer` is an argument's number, or -1.
static void add_access(call_site *c, wf_effect_kind kind, int pointer) {
  c->effect.kind = kind;
  c->effect.spaces = wf_starts_with(c->name, "ds.") ? WF_LOCAL : WF_GLOBAL;
  if (pointer >= 0) {
    wf_ir_pointer found =
        wf_follow_ir_pointer(c->r, c->call, argument(c, pointer));
    if (!found.spaces || found.read_only)
      return;
    found.pointee->offset = wf_unknown_offset(c->call);
    c->effect.spaces = found.spaces;
    c->effect.pointee = found.pointee;
    c->effect.optional |= found.undefined;
  }
  append(c);
}

static void read_block_move(call_site *c) {
  c->effect.optional = true;
  if (!wf_starts_with(c->name, "memset") && c->count > 1)
    add_access(c, WF_EFFECT_LOAD, 1);
  if (c->count)
    add_access(c, WF_EFFECT_STORE, 0);
}

static void read_access(call_site *c) {
  int pointer = c->count - 1;
  while (pointer >= 0 && !wf_ir_is_pointer(c->r, argument(c, pointer)))
    pointer--;
  add_access(
      c,
      strstr(c->name, "store") ? WF_EFFECT_STORE
      : fnmatch("*@(load|read|sample|gather|bvh)*", c->name, FNM_EXTMATCH) == 0
          ? WF_EFFECT_LOAD
          : WF_EFFECT_UPDATE,
      pointer);
}

static void read_available_access(call_site *c) {
  c->effect.available = true;
  c->effect.scope = wf_ir_named_scope(c->r, argument(c, c->count - 1));
  read_access(c);
}

// The first row that matches decides.
static const struct {
  const char *names; // for fnmatch's FNM_EXTMATCH
  bool needs_memory; // it is nothing if its attributes say that it touches none
  void (*read)(call_site *c); // or NULL
} rows[] = {
    {"s.?(cluster.)barrier|s.barrier.@(signal*|wait)|ds.gws.barrier", false,
     read_barrier},
    {"s.wait?(.*)cnt", false, read_wait},
    {"?(wait.)asyncmark", false, read_mark},
    {"av.@(load|store).*", false, read_available_access},
    {"*prefetch*|s.*|ds.@(gws|ordered|bvh|add.gs|sub.gs)*|lds.@(direct|param)."
     "load*|*barrier*",
     false, NULL},
    {"*.async.*lds*|tensor.*", false, read_asynchronous_copy},
    {"*load.?(to.)lds*", false, read_copy},
    {"mem@(cpy|move|set)*", true, read_block_move},
    {"image.*|ds.*|*load*|*store*|*atomic*", true, read_access},
};

void wf_read_intrinsic(wf_ir_reading *r, LLVMValueRef call, bool touches_memory,
                       wf_effect start) {
  call_site c = {r, call, wf_ir_callee(r, call) + strlen("llvm."),
                 (int)r->llvm->GetNumArgOperands(call), start};
  if (wf_starts_with(c.name, "amdgcn."))
    c.name += strlen("amdgcn.");
  else if (!wf_starts_with(c.name, "mem"))
    return;
  for (int i = 0; i < WF_COUNT(rows); i++) {
    if (fnmatch(wf_format(r->scratch, "@(%s)", rows[i].names), c.name,
                FNM_EXTMATCH))
      continue;
    if (rows[i].read && (touches_memory || !rows[i].needs_memory))
      rows[i].read(&c);
    return;
  }
}
