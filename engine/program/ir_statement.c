// Prints a thread's statements as IR. Registers become SSA values, with a phi
// wherever an `if` or a `repeat` joins two of them.
#include "program/ir_function.h"

#include <assert.h>
#include <string.h>

void wf_ir_declare(wf_ir_function *function, const char *declaration) {
  wf_ir_intern(function->arena, &function->module->declarations, declaration);
}

const char *wf_ir_pointer_type(const wf_program *program,
                               const wf_statement *statement) {
  if (statement->pointer == WF_POINTER_FLAT)
    return "ptr";
  if (statement->pointer == WF_POINTER_BUFFER)
    return "ptr addrspace(7)";
  return program->locations.items[statement->location].space == WF_LOCAL
             ? "ptr addrspace(3)"
             : "ptr addrspace(1)";
}

static const wf_statement *statement_at(const wf_ir_function *function,
                                        int index) {
  return &function->program->threads.items[function->thread]
              .statements.items[index];
}

static const char *value_of(const wf_ir_function *function,
                            wf_program_value value) {
  assert(value.kind != WF_VALUE_TRIP || function->trip);
  assert(value.kind != WF_VALUE_REGISTER || value.number < WF_MAX_REGISTERS);
  if (value.kind == WF_VALUE_TRIP)
    return function->trip;
  if (value.kind == WF_VALUE_REGISTER)
    return function->registers[value.number];
  return wf_format(function->arena, "%d", (int32_t)value.number);
}

static const char *argument_of(const wf_ir_function *function, int index) {
  const wf_argument *argument = wf_statement_argument(
      &function->arguments, function->program, function->thread, index);
  assert(argument);
  return function->argument_values[argument - function->arguments.items];
}

static const char *new_value(wf_ir_function *function, int result) {
  int serial = function->serial++;
  return result == WF_NO_REGISTER
             ? wf_format(function->arena, "%%unused.%d", serial)
             : wf_format(function->arena, "%%r%d.%d", result, serial);
}

static int node(wf_ir_function *function, const char *contents) {
  return wf_ir_intern(function->arena, &function->module->metadata,
                      wf_format(function->arena, "!{%s}", contents));
}

static void attach(wf_ir_function *function, const char *kind,
                   const char *contents) {
  wf_appendf(function->text, ", !%s !%d", kind, node(function, contents));
}

// What clang leaves after inlining a function with a restrict pointer to each
// location.
static void attach_alias_scopes(wf_ir_function *function,
                                const wf_statement *statement) {
  if (!(function->program->form & WF_FORM_ALIAS_SCOPES))
    return;
  wf_arena *arena = function->arena;
  int domain = node(function, "!\"locations\"");
  wf_text own = {.arena = arena}, others = {.arena = arena};
  for (int i = 0; i < function->locations.count; i++) {
    int location = function->locations.items[i];
    wf_text *list = wf_touches(statement, location) ? &own : &others;
    wf_appendf(
        list, "%s!%d", list->length ? ", " : "",
        node(function, wf_format(arena, "!\"location %d\", !%d", i, domain)));
  }
  attach(function, "alias.scope", wf_text_string(&own));
  if (others.length)
    attach(function, "noalias", wf_text_string(&others));
}

static void print_ordering(wf_ir_function *function,
                           const wf_statement *statement) {
  if (statement->ordering == WF_PLAIN)
    return;
  if (statement->scope != WF_SYSTEM)
    wf_appendf(function->text, " syncscope(\"%s%s\")",
               wf_scope_name(statement->scope),
               statement->one_as ? "-one-as" : "");
  else if (statement->one_as)
    wf_append(function->text, " syncscope(\"one-as\")");
  wf_appendf(function->text, " %s", wf_ordering_name(statement->ordering));
}

// A load, a store, an atomicrmw or a cmpxchg, up to its ordering.
static void print_operation(wf_ir_function *function, int index,
                            const char *result) {
  const wf_statement *statement = statement_at(function, index);
  wf_text *text = function->text;
  const char *atomic = statement->ordering == WF_PLAIN ? "" : " atomic";
  const char *mark = statement->is_volatile ? " volatile" : "";
  const char *type = wf_ir_pointer_type(function->program, statement);
  const char *pointer = function->pointers[index];
  const char *value = value_of(function, statement->value);
  if (statement->operation == WF_LOAD)
    wf_appendf(text, "  %s = load%s%s i32, %s %s", result, atomic, mark, type,
               pointer);
  else if (statement->operation == WF_STORE)
    wf_appendf(text, "  store%s%s i32 %s, %s %s", atomic, mark, value, type,
               pointer);
  else if (statement->operation == WF_ATOMICRMW)
    wf_appendf(text, "  %s = atomicrmw%s %s %s %s, i32 %s", result, mark,
               wf_rmw_name(statement->rmw), type, pointer, value);
  else
    wf_appendf(text, "  %s.pair = cmpxchg%s %s %s, i32 %s, i32 %s", result,
               mark, type, pointer, value_of(function, statement->expected),
               value);
}

static void print_access(wf_ir_function *function, int index,
                         const char *result) {
  const wf_statement *statement = statement_at(function, index);
  print_operation(function, index, result);
  print_ordering(function, statement);
  if (statement->operation == WF_CMPXCHG)
    wf_appendf(function->text, " %s",
               wf_ordering_name(statement->failure_ordering));
  wf_append(function->text, ", align 4");
  if (statement->nontemporal)
    attach(function, "nontemporal", "i32 1");
  if (statement->operation == WF_ATOMICRMW) {
    // Without these, many an atomicrmw becomes a compare-and-swap loop.
    attach(function, "amdgpu.no.fine.grained.memory", "");
    attach(function, "amdgpu.no.remote.memory", "");
  }
  attach_alias_scopes(function, statement);
  wf_append(function->text, "\n");
  if (statement->operation == WF_CMPXCHG)
    wf_appendf(function->text, "  %s = extractvalue { i32, i1 } %s.pair, 0\n",
               result, result);
}

// Before 19 there are no tags, and a fence orders every space, which is safe.
static void print_fence(wf_ir_function *function,
                        const wf_statement *statement) {
  wf_arena *arena = function->arena;
  int major = function->module->llvm_major;
  wf_append(function->text, "  fence");
  print_ordering(function, statement);
  if (statement->tag && major >= 19) {
    const char *prefix = major >= 22 ? "amdgpu-synchronize-as" : "amdgpu-as";
    const char *global = wf_format(arena, "!\"%s\", !\"global\"", prefix);
    const char *local = wf_format(arena, "!\"%s\", !\"local\"", prefix);
    const char *tags = statement->tag == WF_GLOBAL ? global : local;
    if (statement->tag == (WF_GLOBAL | WF_LOCAL)) {
      int first = node(function, global);
      tags = wf_format(arena, "!%d, !%d", first, node(function, local));
    }
    attach(function, "mmra", tags);
  }
  wf_append(function->text, "\n");
}

static void print_dma(wf_ir_function *function, int index) {
  const wf_statement *statement = statement_at(function, index);
  const char *destination = function->bases[statement->destination];
  int32_t policy = statement->is_volatile && function->module->llvm_major >= 22
                       ? INT32_MIN
                       : 0;
  if (statement->pointer == WF_POINTER_BUFFER) {
    int serial = function->serial++;
    wf_ir_declare(function, "void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32>, "
                            "ptr addrspace(3), i32, i32, i32, i32, i32)");
    wf_appendf(function->text,
               "  %%offset.%d = shl i32 %%id, 2\n"
               "  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %s, "
               "ptr addrspace(3) %s, i32 4, i32 %%offset.%d, i32 0, i32 0, "
               "i32 %d)",
               serial, argument_of(function, index), destination, serial,
               policy);
  } else {
    wf_ir_declare(function, "void @llvm.amdgcn.global.load.lds(ptr "
                            "addrspace(1), ptr addrspace(3), i32, i32, i32)");
    wf_appendf(function->text,
               "  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %s, "
               "ptr addrspace(3) %s, i32 4, i32 0, i32 %d)",
               function->pointers[index], destination, policy);
  }
  if (statement->nontemporal)
    attach(function, "nontemporal", "i32 1");
  attach_alias_scopes(function, statement);
  wf_append(function->text, "\n");
}

// The level is explicit because an implicit one needs whole-quad mode.
static void print_sample(wf_ir_function *function, int index,
                         const char *result) {
  int sampler = 0;
  while (function->arguments.items[sampler].kind != WF_ARGUMENT_SAMPLER)
    sampler++;
  wf_ir_declare(function, "float @llvm.amdgcn.image.sample.lz.1d.f32.f32(i32, "
                          "float, <8 x i32>, <4 x i32>, i1, i32, i32)");
  wf_appendf(function->text,
             "  %s.at = bitcast i32 %%id to float\n"
             "  %s.texel = call float @llvm.amdgcn.image.sample.lz.1d.f32.f32("
             "i32 1, float %s.at, <8 x i32> %s, <4 x i32> %s, i1 false, i32 0, "
             "i32 0)\n"
             "  %s = bitcast float %s.texel to i32\n",
             result, result, result, argument_of(function, index),
             function->argument_values[sampler], result, result);
}

static void print_bvh(wf_ir_function *function, int index, const char *result) {
  wf_ir_declare(function,
                "<4 x i32> @llvm.amdgcn.image.bvh.intersect.ray.i32.v3f32(i32, "
                "float, <3 x float>, <3 x float>, <3 x float>, <4 x i32>)");
  wf_appendf(function->text,
             "  %s.hit = call <4 x i32> "
             "@llvm.amdgcn.image.bvh.intersect.ray.i32.v3f32(i32 %%id, "
             "float 0.0, <3 x float> zeroinitializer, <3 x float> "
             "zeroinitializer, <3 x float> zeroinitializer, <4 x i32> %s)\n"
             "  %s = extractelement <4 x i32> %s.hit, i32 0\n",
             result, argument_of(function, index), result, result);
}

static void print_simple(wf_ir_function *function, int index) {
  const wf_statement *statement = statement_at(function, index);
  const char *result = statement->operation == WF_SET
                           ? value_of(function, statement->value)
                           : new_value(function, statement->result);
  switch (statement->operation) {
  case WF_FENCE:
    print_fence(function, statement);
    break;
  case WF_DMA:
    print_dma(function, index);
    break;
  case WF_BARRIER:
    wf_ir_declare(function, "void @llvm.amdgcn.s.barrier()");
    wf_append(function->text, "  call void @llvm.amdgcn.s.barrier()\n");
    break;
  case WF_SAMPLE:
    print_sample(function, index, result);
    break;
  case WF_BVH:
    print_bvh(function, index, result);
    break;
  case WF_USE:
    wf_appendf(function->text,
               "  call void asm sideeffect \"; use $0\", \"v\"(i32 %s)\n",
               value_of(function, statement->value));
    break;
  case WF_SOFTWAIT:
    wf_appendf(function->text, "  ; softwait %s(%d) has no spelling in IR\n",
               wf_counter_name(statement->counter), statement->count);
    break;
  case WF_SET:
    break;
  case WF_LOAD:
  case WF_STORE:
  case WF_ATOMICRMW:
  case WF_CMPXCHG:
    print_access(function, index, result);
    break;
  case WF_IF:
  case WF_IF_CHOICE:
  case WF_ELSE:
  case WF_REPEAT:
  case WF_END:
  case WF_DO:
  case WF_COMPUTE:
  case WF_WAIT:
  case WF_DMA_ASYNC:
  case WF_ASYNCMARK:
  case WF_WAIT_ASYNCMARK:
  case WF_BARRIER_SIGNAL:
  case WF_BARRIER_WAIT:
  case WF_BARRIER_CLUSTER:
  case WF_OPERATION_COUNT:
    assert(false && "a block is printed whole");
  }
  if (statement->result != WF_NO_REGISTER)
    function->registers[statement->result] = result;
}

static void start_block(wf_ir_function *function, const char *word,
                        int serial) {
  function->block = wf_format(function->arena, "%s%d", word, serial);
  wf_appendf(function->text, "\n%s:\n", function->block);
}

static int end_of(const wf_ir_function *function, int index) {
  return wf_matching_end(&function->program->threads.items[function->thread],
                         index);
}

// The index of the `else` of the `if` at `index`, or else of its `end`.
static int else_of(const wf_ir_function *function, int index, int end) {
  int at = index + 1;
  while (at < end && statement_at(function, at)->operation != WF_ELSE)
    at = wf_opens_block(statement_at(function, at)) ? end_of(function, at) + 1
                                                    : at + 1;
  return at;
}

// The registers as they leave a block.
typedef struct edge {
  const char *block;
  const char **registers;
} edge;

static edge leave_block(const wf_ir_function *function) {
  return (edge){function->block, WF_COPY(function->arena, function->registers,
                                         function->register_count)};
}

static void restore_registers(wf_ir_function *function, edge from) {
  for (int i = 0; i < function->register_count; i++)
    function->registers[i] = from.registers[i];
}

static void print_phi(wf_text *text, const char *value, int number, edge first,
                      edge second) {
  wf_appendf(text, "  %s = phi i32 [ %s, %%%s ], [ %s, %%%s ]\n", value,
             first.registers[number], first.block, second.registers[number],
             second.block);
}

static edge print_arm(wf_ir_function *function, const char *word, int serial,
                      int first, int end) {
  start_block(function, word, serial);
  wf_ir_print_statements(function, first, end);
  wf_appendf(function->text, "  br label %%join%d\n", serial);
  return leave_block(function);
}

static void print_if(wf_ir_function *function, int index, int end) {
  const wf_statement *statement = statement_at(function, index);
  int serial = function->serial++, middle = else_of(function, index, end);
  if (statement->operation == WF_IF_CHOICE)
    wf_appendf(function->text, "  %%taken%d = icmp ne i32 %s, 0\n", serial,
               argument_of(function, index));
  else
    wf_appendf(function->text, "  %%taken%d = icmp %s i32 %s, %s\n", serial,
               statement->negated ? "ne" : "eq",
               function->registers[statement->tested],
               value_of(function, statement->value));
  wf_appendf(function->text,
             "  br i1 %%taken%d, label %%then%d, label %%%s%d\n", serial,
             serial, middle < end ? "else" : "join", serial);
  edge other = leave_block(function);
  edge taken = print_arm(function, "then", serial, index + 1, middle);
  restore_registers(function, other);
  if (middle < end)
    other = print_arm(function, "else", serial, middle + 1, end);
  start_block(function, "join", serial);
  for (int i = 0; i < function->register_count; i++) {
    if (strcmp(taken.registers[i], other.registers[i]) == 0)
      continue;
    function->registers[i] = new_value(function, i);
    print_phi(function->text, function->registers[i], i, taken, other);
  }
}

// The header's phis need the body's values, so the body is printed aside first.
static void print_repeat(wf_ir_function *function, int index, int end) {
  int serial = function->serial++;
  wf_text *text = function->text, body = {.arena = function->arena};
  const char *outer_trip = function->trip;
  edge entry = leave_block(function);
  wf_appendf(text, "  br label %%loop%d\n", serial);
  start_block(function, "loop", serial);
  for (int i = index + 1; i < end; i++) {
    int result = statement_at(function, i)->result;
    if (result != WF_NO_REGISTER &&
        function->registers[result] == entry.registers[result])
      function->registers[result] = new_value(function, result);
  }
  edge header = leave_block(function);
  function->trip = wf_format(function->arena, "%%trip%d", serial);
  function->text = &body;
  wf_ir_print_statements(function, index + 1, end);
  function->text = text;
  function->trip = outer_trip;
  edge back = leave_block(function);
  wf_appendf(text, "  %%trip%d = phi i32 [ 1, %%%s ], [ %%next%d, %%%s ]\n",
             serial, entry.block, serial, back.block);
  for (int i = 0; i < function->register_count; i++)
    if (header.registers[i] != entry.registers[i])
      print_phi(text, header.registers[i], i, entry, back);
  wf_appendf(text,
             "%s  %%next%d = add i32 %%trip%d, 1\n"
             "  %%again%d = icmp ule i32 %%next%d, %s\n"
             "  br i1 %%again%d, label %%loop%d, label %%done%d\n",
             wf_text_string(&body), serial, serial, serial, serial,
             argument_of(function, index), serial, serial, serial);
  start_block(function, "done", serial);
}

void wf_ir_print_statements(wf_ir_function *function, int first, int end) {
  for (int i = first; i < end; i++) {
    const wf_statement *statement = statement_at(function, i);
    if (!wf_opens_block(statement)) {
      print_simple(function, i);
      continue;
    }
    int last = end_of(function, i);
    if (statement->operation == WF_REPEAT)
      print_repeat(function, i, last);
    else
      print_if(function, i, last);
    i = last;
  }
}
