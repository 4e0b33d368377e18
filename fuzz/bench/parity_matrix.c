#include "bench/parity_matrix.h"

#include "base/text.h"
#include "program/litmus.h"
#include "program/support.h"
#include <assert.h>

// The cell's statement is made of a row of `operations`, a scope and a pointer.
static const struct {
  const char *verb, *operands;
  const char *orderings[16]; // "" is plain
} operations[] = {
    {"r0 = load", "", {"", "unordered", "monotonic", "acquire", "seq_cst"}},
    {"r0 = load volatile", "", {"", "acquire"}},
    {"r0 = load nontemporal", "", {""}},
    {"r0 = load volatile nontemporal", "", {""}},
    {"store", ", 1", {"", "unordered", "monotonic", "release", "seq_cst"}},
    {"store volatile", ", 1", {"", "release"}},
    {"store nontemporal", ", 1", {""}},
    {"store volatile nontemporal", ", 1", {""}},
    {"r0 = atomicrmw add",
     ", 1",
     {"monotonic", "acquire", "release", "acq_rel", "seq_cst"}},
    {"atomicrmw add",
     ", 1",
     {"monotonic", "acquire", "release", "acq_rel", "seq_cst"}},
    {"r0 = cmpxchg",
     ", 0, 1",
     {"monotonic monotonic", "monotonic acquire", "monotonic seq_cst",
      "acquire monotonic", "acquire acquire", "acquire seq_cst",
      "release monotonic", "release acquire", "release seq_cst",
      "acq_rel monotonic", "acq_rel acquire", "acq_rel seq_cst",
      "seq_cst monotonic", "seq_cst acquire", "seq_cst seq_cst"}},
    {"fence", "", {"acquire", "release", "acq_rel", "seq_cst"}},
};

static const char *const scopes[] = {
    "singlethread", "singlethread-one-as", "wavefront", "wavefront-one-as",
    "workgroup",    "workgroup-one-as",    "cluster",   "cluster-one-as",
    "agent",        "agent-one-as",        "system",    "one-as"};
// A location's name gets a digit, and then the second string.
static const char *const pointers[][2] = {{"x", ""},
                                          {"cell", ""},
                                          {"flat(x", ")"},
                                          {"buffer(x", ")"},
                                          {"uniform(x", ")"}};
static const char *const tags[] = {"", "as(local)", "as(global)"};

// What is in flight before the second statement, and is read after it.
static void print_context(wf_text *text, const wf_target *target, bool before) {
  bool has_lds = wf_target_has(target, WF_LOAD, WF_POINTER_DIRECT, WF_LOCAL);
  if (!before) {
    wf_append(text, "r5 = load last\n");
    return;
  }
  if (wf_target_has(target, WF_DMA, WF_POINTER_DIRECT, WF_GLOBAL))
    wf_append(text, "dma tile, other\n");
  if (wf_target_has(target, WF_SAMPLE, WF_POINTER_DIRECT, WF_GLOBAL))
    wf_append(text, "r2 = sample other\n");
  if (wf_target_has(target, WF_BVH, WF_POINTER_DIRECT, WF_GLOBAL))
    wf_append(text, "r3 = bvh other\n");
  wf_append(text, "r4 = load monotonic wavefront other\n"
                  "store monotonic wavefront other, 2\n");
  if (has_lds)
    wf_append(text, "store monotonic wavefront spare, 2\n");
}

static void add_cell(wf_arena *arena, wf_matrix *matrix,
                     const wf_target *target, const char *first,
                     const char *second) {
  wf_text text = {.arena = arena};
  wf_appendf(&text,
             "AMDGPU cell\n\"%s\"\n{ global x1, x2, other, last; "
             "local cell1, cell2, tile, spare; }\nP0 @ agent 0, wg 0 {\n%s\n",
             first, first);
  print_context(&text, target, true);
  // A second register keeps the first result alive.
  if (wf_starts_with(second, "r0"))
    wf_appendf(&text, "r1%s\n", second + 2);
  else
    wf_appendf(&text, "%s\n", second);
  print_context(&text, target, false);
  wf_append(&text, "}\n");
  wf_error error;
  const wf_program *program =
      wf_read_litmus(arena, "matrix", wf_text_string(&text), &error);
  assert(program);
  if (wf_target_runs(target, program, &error))
    *WF_PUSH(arena, matrix) = program;
}

// `head` is a statement up to its pointer or tag.
static void add_spaces(wf_arena *arena, wf_matrix *matrix,
                       const wf_target *target, const char *head,
                       const char *operands) {
  if (wf_starts_with(head, "fence")) {
    for (int i = 0; i < WF_COUNT(tags); i++) {
      const char *fence = wf_format(arena, "%s %s", head, tags[i]);
      add_cell(arena, matrix, target, fence, fence);
    }
    return;
  }
  for (int i = 0; i < WF_COUNT(pointers); i++) {
    const char *statements[2];
    for (int n = 0; n < 2; n++)
      statements[n] = wf_format(arena, "%s %s%d%s%s", head, pointers[i][0],
                                n + 1, pointers[i][1], operands);
    add_cell(arena, matrix, target, statements[0], statements[1]);
  }
}

wf_matrix wf_parity_matrix(wf_arena *arena, const wf_target *target) {
  wf_matrix matrix = {0};
  for (int row = 0; row < WF_COUNT(operations); row++) {
    const char *verb = operations[row].verb,
               *operands = operations[row].operands;
    for (const char *const *ordering = operations[row].orderings; *ordering;
         ordering++) {
      if (!**ordering)
        add_spaces(arena, &matrix, target, verb, operands);
      for (int i = 0; **ordering && i < WF_COUNT(scopes); i++)
        add_spaces(arena, &matrix, target,
                   wf_format(arena, "%s %s %s", verb, *ordering, scopes[i]),
                   operands);
    }
  }
  return matrix;
}
