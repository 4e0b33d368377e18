// A partner's access races with P0's unless the flag was seen, and a racy read
// may give anything. So the tests need no branches.
#include "validate/witness_test.h"

#include "graph/memory.h"

#include <assert.h>
#include <string.h>

typedef struct writer {
  wf_arena *arena;
  wf_text body;
  int threads, registers;
  bool as_compiled;
} writer;

static void start_thread(writer *w, wf_scope distance) {
  int number = w->threads++;
  wf_appendf(&w->body, "%sP%d @ agent %d, wg %d {\n", number ? "}\n" : "",
             number, distance == WF_SYSTEM ? number : 0,
             distance > WF_WORKGROUP && distance < WF_SYSTEM ? number : 0);
  w->registers = 0;
}

static const char *location(wf_end end, const char *name, writer *w) {
  return wf_format(w->arena, "%s%s", end.space == WF_LOCAL ? "lds_" : "", name);
}

// `words` are its ordering and scope, or "".
static void add_access(writer *w, wf_end end, const char *words,
                       const char *name, int value) {
  const char *pointer = location(end, name, w);
  if (end.route != WF_ROUTE_DIRECT)
    pointer =
        wf_format(w->arena, "%s(%s)",
                  end.route == WF_ROUTE_FLAT ? "flat" : "uniform", pointer);
  if (end.kind == WF_END_LOAD || end.returns)
    wf_appendf(&w->body, "r%d = ", w->registers++);
  switch ((wf_end_kind)end.kind) {
  case WF_END_LOAD:
    wf_appendf(&w->body, "load %s %s\n", words, pointer);
    break;
  case WF_END_STORE:
    wf_appendf(&w->body, "store %s %s, %d\n", words, pointer, value);
    break;
  case WF_END_UPDATE:
    wf_appendf(&w->body, "atomicrmw add %s %s, %d\n",
               *words ? words : "monotonic singlethread", pointer, 4 * value);
    break;
  case WF_END_COPY:
    wf_append(&w->body, "dma lds_data, source\n");
    break;
  case WF_END_BARRIER:
    wf_append(&w->body, "barrier\n");
    break;
  case WF_END_NONE:
  case WF_END_KIND_COUNT:
    assert(false && "an access has a kind");
  }
}

static void add_flag(writer *w, wf_end end, wf_scope scope, const char *name) {
  add_access(w, end, wf_format(w->arena, "monotonic %s", wf_scope_name(scope)),
             name, w->threads);
}

static void add_data(writer *w, wf_end end) {
  add_access(w, end, "", "data", w->threads);
}

static void add_fence(writer *w, const char *ordering, wf_scope scope) {
  wf_appendf(&w->body, "fence %s %s\n", ordering, wf_scope_name(scope));
}

static wf_end counterpart(wf_end end, wf_end_kind kind) {
  return (wf_end){.kind = end.kind == WF_END_BARRIER ? end.kind : (uint8_t)kind,
                  .space = end.space};
}

// A flag that is released by a load is an update that changes nothing.
static void add_release(writer *w, wf_end flag, wf_scope scope,
                        const char *name) {
  bool idempotent = flag.kind == WF_END_LOAD && !w->as_compiled;
  add_fence(w, "release", scope);
  if (idempotent) {
    flag.kind = WF_END_UPDATE;
    flag.returns = true;
  }
  add_access(w, flag, wf_format(w->arena, "monotonic %s", wf_scope_name(scope)),
             name, idempotent ? 0 : w->threads);
}

// Only another update can tell that it came after such a flag.
static wf_end reader_of(wf_end flag) {
  return counterpart(flag,
                     flag.kind == WF_END_LOAD ? WF_END_UPDATE : WF_END_LOAD);
}

static void add_acquire(writer *w, wf_end flag, wf_scope scope,
                        const char *name) {
  add_flag(w, flag, scope, name);
  add_fence(w, "acquire", scope);
}

// All that would tell P0's access from one at another time. A copy has an end
// in each of `spaces`.
static void add_conflict(writer *w, wf_end end, unsigned spaces) {
  if (end.kind == WF_END_COPY && spaces & WF_GLOBAL)
    add_access(w, (wf_end){.kind = WF_END_STORE, .space = WF_GLOBAL}, "",
               "source", w->threads);
  if (end.kind == WF_END_COPY && !(spaces & WF_LOCAL))
    return;
  if (end.kind != WF_END_LOAD)
    add_data(w, counterpart(end, WF_END_LOAD));
  add_data(w, counterpart(end, WF_END_STORE));
}

static void write_release(writer *w, const wf_pair_question *q) {
  wf_end read = reader_of(q->second),
         flag = {.kind = WF_END_STORE, .space = WF_GLOBAL};
  add_data(w, q->first);
  add_release(w, q->second, q->scope, "flag");
  start_thread(w, q->scope);
  add_acquire(w, read, q->scope, "flag");
  if (q->kind == WF_OBLIGATION_ONWARD) {
    add_release(w, flag, q->other_scope, "next");
    start_thread(w, q->other_scope);
    add_acquire(w, counterpart(flag, WF_END_LOAD), q->other_scope, "next");
  }
  add_conflict(w, q->first,
               WF_GLOBAL | (q->scope == WF_WORKGROUP ? WF_LOCAL : 0U));
}

static void write_acquire(writer *w, const wf_pair_question *q) {
  add_acquire(w, q->first, q->scope, "flag");
  add_data(w, q->second);
  start_thread(w, q->scope);
  add_conflict(w, q->second, q->second.space);
  add_release(w, counterpart(q->first, WF_END_STORE), q->scope, "flag");
}

static void write_relay(writer *w, const wf_pair_question *q) {
  wf_end data = {.kind = WF_END_STORE, .space = WF_GLOBAL};
  add_acquire(w, q->first, q->other_scope, "flag");
  add_release(w, q->second, q->scope, "next");
  start_thread(w, q->other_scope);
  add_data(w, data);
  add_release(w, counterpart(q->first, WF_END_STORE), q->other_scope, "flag");
  start_thread(w, q->scope);
  if (q->first.kind == WF_END_BARRIER && q->scope == WF_WORKGROUP)
    add_data(w, q->first);
  add_acquire(w, reader_of(q->second), q->scope, "next");
  add_data(w, counterpart(data, WF_END_LOAD));
}

static void write_store_buffering(writer *w, const wf_pair_question *q) {
  add_flag(w, q->first, q->scope, "flag");
  add_fence(w, "seq_cst", q->scope);
  add_flag(w, q->second, q->scope, "next");
  start_thread(w, q->scope);
  add_flag(w, counterpart(q->second, WF_END_STORE), q->scope, "next");
  add_fence(w, "seq_cst", q->scope);
  add_flag(w, counterpart(q->first, WF_END_LOAD), q->scope, "flag");
}

static void write_visibility(writer *w, const wf_pair_question *q) {
  const char *words = q->is_volatile ? "volatile"
                                     : wf_format(w->arena, "monotonic %s",
                                                 wf_scope_name(q->scope));
  wf_end other =
      counterpart(q->first, q->first.kind == WF_END_LOAD    ? WF_END_STORE
                            : q->first.kind == WF_END_STORE ? WF_END_LOAD
                                                            : WF_END_UPDATE);
  other.returns = other.kind == WF_END_UPDATE;
  add_access(w, q->first, words, "flag", 1);
  start_thread(w, q->scope);
  add_access(w, other, words, "flag", 2);
}

static void write_one_wave(writer *w, const wf_pair_question *q) {
  add_access(w, q->first, q->is_volatile ? "volatile" : "", "data", 1);
  if (q->kind == WF_OBLIGATION_DMA)
    add_fence(w, "release", WF_WORKGROUP);
  add_access(w, q->second, q->is_volatile ? "volatile" : "",
             q->is_volatile ? "next" : "data", 2);
}

static void declare(const writer *w, wf_text *text) {
  static const char *const names[] = {"data",     "source",   "flag",    "next",
                                      "lds_data", "lds_flag", "lds_next"};
  for (int i = 0; i < WF_COUNT(names); i++)
    if (strstr(w->body.data, wf_format(w->arena, " %s", names[i])) ||
        strstr(w->body.data, wf_format(w->arena, "(%s", names[i])))
      wf_appendf(text, " %s %s%s;",
                 wf_starts_with(names[i], "lds_") ? "local" : "global",
                 names[i], strcmp(names[i], "source") == 0 ? " = 7" : "");
}

const char *wf_write_witness_test(wf_arena *arena,
                                  const wf_pair_question *question,
                                  bool as_compiled) {
  static void (*const writers[WF_OBLIGATION_KIND_COUNT])(
      writer *, const wf_pair_question *) = {
      [WF_OBLIGATION_RELEASE] = write_release,
      [WF_OBLIGATION_ONWARD] = write_release,
      [WF_OBLIGATION_ACQUIRE] = write_acquire,
      [WF_OBLIGATION_RELAY] = write_relay,
      [WF_OBLIGATION_SEQ_CST] = write_store_buffering,
      [WF_OBLIGATION_SCOPE] = write_visibility,
      [WF_OBLIGATION_VOLATILE_NUMBER] = write_visibility,
      [WF_OBLIGATION_VOLATILE_ORDER] = write_one_wave,
      [WF_OBLIGATION_DMA] = write_one_wave,
      [WF_OBLIGATION_SCALAR_LOAD] = write_one_wave};
  assert(writers[question->kind]);
  writer w = {
      .arena = arena, .body = {.arena = arena}, .as_compiled = as_compiled};
  start_thread(&w, WF_WORKGROUP);
  writers[question->kind](&w, question);
  wf_text text = {.arena = arena};
  wf_appendf(&text, "AMDGPU %s\n{", wf_obligation_kind_name(question->kind));
  declare(&w, &text);
  wf_appendf(&text, " }\n%s}\n", w.body.data);
  return text.data;
}
