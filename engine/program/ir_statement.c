// Prints each statement that opens no block as IR.
#include "program/ir_function.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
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
  int location = wf_addressed_location(program, statement);
  return program->locations.items[location].space == WF_LOCAL
             ? "ptr addrspace(3)"
             : "ptr addrspace(1)";
}

const char *wf_ir_value(const wf_ir_function *function,
                        wf_program_value value) {
  assert(value.kind != WF_VALUE_TRIP || function->trip);
  assert(value.kind != WF_VALUE_REGISTER || value.number < WF_MAX_REGISTERS);
  if (value.kind == WF_VALUE_TRIP)
    return function->trip;
  if (value.kind == WF_VALUE_LANE)
    return "%id";
  if (value.kind == WF_VALUE_REGISTER)
    return function->registers[value.number];
  return wf_format(function->arena, "%d", (int32_t)value.number);
}

const char *wf_ir_argument(const wf_ir_function *function, int index) {
  const wf_argument *argument = wf_statement_argument(
      &function->arguments, function->program, function->thread, index);
  assert(argument);
  return function->argument_values[argument - function->arguments.items];
}

const char *wf_ir_new_value(wf_ir_function *function, int result) {
  int serial = function->serial++;
  return result == WF_NO_REGISTER
             ? wf_format(function->arena, "%%unused.%d", serial)
             : wf_format(function->arena, "%%r%d.%d", result, serial);
}

// Prints an instruction that gives a value, and returns the value.
WF_PRINTF(2, 3)
static const char *compute(wf_ir_function *function, const char *format, ...) {
  char instruction[4 * WF_MAX_NAME];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(instruction, sizeof instruction, format, arguments);
  va_end(arguments);
  const char *value = wf_format(function->arena, "%%t%d", function->serial++);
  wf_appendf(function->text, "  %s = %s\n", value, instruction);
  return value;
}

// Of an intrinsic that gives nothing. With no `type` it takes nothing.
static void call(wf_ir_function *function, const char *name, const char *type,
                 int argument) {
  wf_ir_declare(function, wf_format(function->arena, "void @llvm.amdgcn.%s(%s)",
                                    name, type));
  wf_appendf(function->text, "  call void @llvm.amdgcn.%s(%s", name, type);
  if (*type)
    wf_appendf(function->text, " %d", argument);
  wf_append(function->text, ")\n");
}

static const char *index_value(wf_ir_function *function, int location,
                               wf_program_value index) {
  const char *value = wf_ir_value(function, index);
  if (index.kind != WF_VALUE_REGISTER)
    return value;
  wf_ir_declare(function, "i32 @llvm.umin.i32(i32, i32)");
  return compute(function, "call i32 @llvm.umin.i32(i32 %s, i32 %d)", value,
                 function->program->locations.items[location].length - 1);
}

static const char *indexed(wf_ir_function *function, const char *type,
                           const char *base, int location,
                           wf_program_value index) {
  if (index.kind == WF_VALUE_NUMBER && !index.number)
    return base;
  return compute(function, "getelementptr inbounds i32, %s %s, i32 %s", type,
                 base, index_value(function, location, index));
}

// With its type: "ptr addrspace(1) %x.ptr".
static const char *pointer_of(wf_ir_function *function, int index) {
  const wf_program *program = function->program;
  const wf_statement *statement = wf_ir_statement_at(function, index);
  const char *type = wf_ir_pointer_type(program, statement);
  return wf_format(function->arena, "%s %s", type,
                   indexed(function, type, function->pointers[index],
                           wf_addressed_location(program, statement),
                           wf_addressed_index(program, statement)));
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

// Before 19 there are no tags. A fence then orders every space, and av(none) is
// ignored, both of which are safe.
static void attach_tags(wf_ir_function *function,
                        const wf_statement *statement) {
  wf_arena *arena = function->arena;
  int major = function->module->llvm_major, count = 0;
  const char *prefix = major >= 22 ? "amdgpu-synchronize-as" : "amdgpu-as";
  const char *tags[3];
  if (statement->tag & WF_GLOBAL)
    tags[count++] = wf_format(arena, "!\"%s\", !\"global\"", prefix);
  if (statement->tag & WF_LOCAL)
    tags[count++] = wf_format(arena, "!\"%s\", !\"local\"", prefix);
  if (statement->av_none)
    tags[count++] = "!\"amdgcn-av\", !\"none\"";
  if (major < 19 || !count)
    return;
  wf_text list = {.arena = arena};
  for (int i = 0; count > 1 && i < count; i++)
    wf_appendf(&list, "%s!%d", i ? ", " : "", node(function, tags[i]));
  attach(function, "mmra", count > 1 ? list.data : tags[0]);
}

// LLVM 22 has no atomic vectors, so a wide atomic is an integer.
static const char *data_type(const wf_statement *statement) {
  switch (statement->width) {
  case 1:
    return "i8";
  case 2:
    return "i16";
  case 8:
    return statement->ordering == WF_PLAIN ? "<2 x i32>" : "i64";
  case 16:
    return "<4 x i32>";
  default:
    return wf_is_float_rmw(statement->rmw) ? "float" : "i32";
  }
}

// The statement's `value`, in its data type.
static const char *print_data(wf_ir_function *function,
                              const wf_statement *statement) {
  const char *type = data_type(statement);
  const char *value = wf_ir_value(function, statement->value), *data = "poison";
  int words = wf_statement_words(statement);
  if (strcmp(type, "i32") == 0)
    return value;
  if (words == 1)
    return compute(function, "%s i32 %s to %s",
                   statement->width ? "trunc" : "bitcast", value, type);
  for (int i = 0; i < words; i++)
    data = compute(function, "insertelement <%d x i32> %s, i32 %s, i32 %d",
                   words, data, value, i);
  return *type == '<' ? data
                      : compute(function, "bitcast <2 x i32> %s to i64", data);
}

// Gives the statement's registers what it has read.
static void print_results(wf_ir_function *function,
                          const wf_statement *statement, const char *data) {
  const char *type = data_type(statement);
  const char **registers = function->registers;
  int words = wf_statement_words(statement);
  if (statement->has_success)
    registers[statement->success] =
        compute(function, "zext i1 %s to i32",
                compute(function, "extractvalue { i32, i1 } %s, 1", data));
  if (statement->operation == WF_CMPXCHG)
    data = compute(function, "extractvalue { i32, i1 } %s, 0", data);
  else if (strcmp(type, "i64") == 0)
    data = compute(function, "bitcast i64 %s to <2 x i32>", data);
  else if (words == 1 && strcmp(type, "i32") != 0)
    data = compute(function, "%s %s %s to i32",
                   statement->width ? "zext" : "bitcast", type, data);
  for (int i = 0; i < words; i++)
    registers[statement->result + i] =
        words == 1 ? data
                   : compute(function, "extractelement <%d x i32> %s, i32 %d",
                             words, data, i);
}

static int data_bytes(const wf_statement *statement) {
  return statement->width ? statement->width : WF_WORD_BYTES;
}

// A load, a store, an atomicrmw or a cmpxchg, up to its alignment.
static void print_operation(wf_ir_function *function,
                            const wf_statement *statement, const char *result,
                            const char *pointer, const char *data) {
  wf_text *text = function->text;
  const char *atomic = statement->ordering == WF_PLAIN ? "" : " atomic";
  const char *mark = statement->is_volatile ? " volatile" : "";
  const char *type = data_type(statement);
  if (statement->operation == WF_LOAD)
    wf_appendf(text, "  %s = load%s%s %s, %s", result, atomic, mark, type,
               pointer);
  else if (statement->operation == WF_STORE)
    wf_appendf(text, "  store%s%s %s %s, %s", atomic, mark, type, data,
               pointer);
  else if (statement->operation == WF_ATOMICRMW)
    wf_appendf(text, "  %s = atomicrmw%s %s %s, %s %s", result, mark,
               wf_rmw_name(statement->rmw), pointer, type, data);
  else
    wf_appendf(text, "  %s = cmpxchg%s%s %s, i32 %s, i32 %s", result,
               statement->weak ? " weak" : "", mark, pointer,
               wf_ir_value(function, statement->expected), data);
  print_ordering(function, statement);
  if (statement->operation == WF_CMPXCHG)
    wf_appendf(text, " %s", wf_ordering_name(statement->failure_ordering));
  wf_appendf(text, ", align %d", data_bytes(statement));
}

static void print_available(wf_ir_function *function,
                            const wf_statement *statement, const char *result,
                            const char *pointer, const char *data) {
  wf_arena *arena = function->arena;
  bool loads = statement->operation == WF_LOAD;
  const char *type = data_type(statement);
  const char *name =
      wf_format(arena, "%s @llvm.amdgcn.av.%s.b%d.p%d", loads ? type : "void",
                loads ? "load" : "store", 8 * data_bytes(statement),
                statement->pointer != WF_POINTER_FLAT);
  wf_ir_declare(function,
                wf_format(arena, "%s(%s, %s%smetadata)", name,
                          wf_ir_pointer_type(function->program, statement),
                          loads ? "" : type, loads ? "" : ", "));
  const char *scope = wf_format(
      arena, "!\"%s\"",
      statement->scope == WF_SYSTEM ? "" : wf_scope_name(statement->scope));
  if (loads)
    wf_appendf(function->text, "  %s = call %s(%s", result, name, pointer);
  else
    wf_appendf(function->text, "  call %s(%s, %s %s", name, pointer, type,
               data);
  wf_appendf(function->text, ", metadata !%d)", node(function, scope));
}

static void print_access(wf_ir_function *function, int index,
                         const char *result) {
  const wf_statement *statement = wf_ir_statement_at(function, index);
  const char *pointer = pointer_of(function, index);
  const char *data =
      statement->operation == WF_LOAD ? "" : print_data(function, statement);
  if (statement->available)
    print_available(function, statement, result, pointer, data);
  else
    print_operation(function, statement, result, pointer, data);
  if (statement->nontemporal)
    attach(function, "nontemporal", "i32 1");
  if (statement->operation == WF_ATOMICRMW) {
    // Without these, many an atomicrmw becomes a compare-and-swap loop.
    attach(function, "amdgpu.no.fine.grained.memory", "");
    attach(function, "amdgpu.no.remote.memory", "");
  }
  attach_tags(function, statement);
  attach_alias_scopes(function, statement);
  wf_append(function->text, "\n");
  if (statement->result != WF_NO_REGISTER)
    print_results(function, statement, result);
}

static void print_fence(wf_ir_function *function,
                        const wf_statement *statement) {
  wf_append(function->text, "  fence");
  print_ordering(function, statement);
  attach_tags(function, statement);
  wf_append(function->text, "\n");
}

static bool has_async_copy(const wf_ir_function *function) {
  return wf_processor_has(function->module->target, WF_HAS_ASYNC_COPY);
}

static const char *local_side(wf_ir_function *function,
                              const wf_statement *statement) {
  int local = wf_copied_local(function->program, statement);
  wf_program_value index = wf_copied_index(function->program, statement);
  if (index.kind == WF_VALUE_LANE && !has_async_copy(function))
    return function->bases[local]; // the hardware adds the lane
  return indexed(function, "ptr addrspace(3)", function->bases[local], local,
                 index);
}

static const char *buffer_offset(wf_ir_function *function,
                                 const wf_statement *statement) {
  const char *words =
      index_value(function, statement->location, statement->index);
  if (!function->program->threads.items[function->thread].more_lanes)
    words = strcmp(words, "0") == 0
                ? "%id"
                : compute(function, "add i32 %%id, %s", words);
  return compute(function, "shl i32 %s, 2", words);
}

static void print_copy_call(wf_ir_function *function, int index) {
  const wf_statement *statement = wf_ir_statement_at(function, index);
  const char *local = local_side(function, statement), *callee, *types, *values;
  const char *async = statement->operation == WF_DMA_ASYNC ? ".async" : "";
  wf_arena *arena = function->arena;
  int32_t policy = statement->is_volatile && function->module->llvm_major >= 22
                       ? INT32_MIN
                       : 0;
  if (statement->pointer == WF_POINTER_BUFFER) {
    callee = wf_format(arena, "raw.buffer.load%s.lds", async);
    types = "<4 x i32>, ptr addrspace(3), i32, i32, i32, i32";
    values = wf_format(
        arena, "<4 x i32> %s, ptr addrspace(3) %s, i32 4, i32 %s, i32 0, i32 0",
        wf_ir_argument(function, index), local,
        buffer_offset(function, statement));
  } else if (*async && has_async_copy(function)) {
    callee = wf_copies_out(function->program, statement)
                 ? "global.store.async.from.lds.b32"
                 : "global.load.async.to.lds.b32";
    types = "ptr addrspace(1), ptr addrspace(3), i32";
    values = wf_format(arena, "%s, ptr addrspace(3) %s, i32 0",
                       pointer_of(function, index), local);
  } else {
    callee = wf_format(arena, "global.load%s.lds", async);
    types = "ptr addrspace(1), ptr addrspace(3), i32, i32";
    values = wf_format(arena, "%s, ptr addrspace(3) %s, i32 4, i32 0",
                       pointer_of(function, index), local);
  }
  wf_ir_declare(function, wf_format(arena, "void @llvm.amdgcn.%s(%s, i32)",
                                    callee, types));
  wf_appendf(function->text, "  call void @llvm.amdgcn.%s(%s, i32 %d)", callee,
             values, policy);
}

static const char *tensor_addresses(wf_ir_function *function, int index) {
  const char *local = local_side(function, wf_ir_statement_at(function, index));
  const char *global =
      compute(function, "ptrtoint %s to i64", pointer_of(function, index));
  const char *high = compute(function, "trunc i64 %s to i32",
                             compute(function, "lshr i64 %s, 32", global));
  const char *words[4] = {wf_format(function->arena, "%d", WF_TENSOR_VALID)};
  words[1] = compute(function, "ptrtoint ptr addrspace(3) %s to i32", local);
  words[2] = compute(function, "trunc i64 %s to i32", global);
  words[3] = compute(function, "or i32 %s, %d", high, (int32_t)WF_TENSOR_TYPE);
  const char *group = "poison";
  for (int i = 0; i < WF_COUNT(words); i++)
    group = compute(function, "insertelement <4 x i32> %s, i32 %s, i32 %d",
                    group, words[i], i);
  return group;
}

// LLVM 23 has a fifth group (#182334).
static void print_tensor_call(wf_ir_function *function, int index) {
  static const int shape[WF_TENSOR_SHAPE_WORDS] = WF_TENSOR_SHAPE;
  const char *addresses = tensor_addresses(function, index);
  bool has_fifth = function->module->llvm_major >= 23;
  const char *callee =
      wf_copies_out(function->program, wf_ir_statement_at(function, index))
          ? "void @llvm.amdgcn.tensor.store.from.lds"
          : "void @llvm.amdgcn.tensor.load.to.lds";
  wf_ir_declare(
      function,
      wf_format(function->arena,
                "%s(<4 x i32>, <8 x i32>, <4 x i32>, <4 x i32>, %si32)", callee,
                has_fifth ? "<8 x i32>, " : ""));
  wf_appendf(function->text, "  call %s(<4 x i32> %s, <8 x i32> <", callee,
             addresses);
  for (int i = 0; i < WF_TENSOR_SHAPE_WORDS; i++)
    wf_appendf(function->text, "%si32 %d", i ? ", " : "", shape[i]);
  wf_appendf(
      function->text,
      ">, <4 x i32> zeroinitializer, <4 x i32> zeroinitializer, %si32 0)",
      has_fifth ? "<8 x i32> zeroinitializer, " : "");
}

static void print_dma(wf_ir_function *function, int index) {
  const wf_statement *statement = wf_ir_statement_at(function, index);
  if (statement->tensor)
    print_tensor_call(function, index);
  else
    print_copy_call(function, index);
  if (statement->nontemporal)
    attach(function, "nontemporal", "i32 1");
  attach_alias_scopes(function, statement);
  wf_append(function->text, "\n");
}

#define BARRIER_TYPE "target(\"amdgcn.named.barrier\", 0)"

// All are in one array, so that llc gives every kernel the same numbers.
// `count` is negative for an intrinsic that takes none.
static void call_on_barrier(wf_ir_function *function, const char *name,
                            int barrier, int count) {
  wf_arena *arena = function->arena;
  wf_ir_intern(
      arena, &function->module->variables,
      wf_format(arena,
                "@barriers = internal addrspace(3) global [%d x " BARRIER_TYPE
                "] poison",
                WF_MAX_NAMED_BARRIERS));
  const char *pointer = compute(function,
                                "getelementptr " BARRIER_TYPE
                                ", ptr addrspace(3) @barriers, i32 %d",
                                barrier - 1);
  wf_ir_declare(function,
                wf_format(arena,
                          "void @llvm.amdgcn.s.barrier.%s(ptr addrspace(3)%s)",
                          name, count < 0 ? "" : ", i32"));
  wf_appendf(function->text,
             "  call void @llvm.amdgcn.s.barrier.%s(ptr addrspace(3) %s%s)\n",
             name, pointer,
             count < 0 ? "" : wf_format(arena, ", i32 %d", count));
}

void wf_ir_set_up_barriers(wf_ir_function *function) {
  const wf_program *program = function->program;
  if (!wf_awaits_named_barriers(program, function->thread))
    return;
  unsigned own = wf_named_barriers(&program->threads.items[function->thread]);
  for (int barrier = 1; barrier <= WF_MAX_NAMED_BARRIERS; barrier++)
    if (own >> barrier & 1)
      call_on_barrier(function, "init", barrier,
                      wf_count_members(program, function->thread, barrier));
  call(function, "s.barrier", "", 0);
}

static void print_signal(wf_ir_function *function, int barrier) {
  if (!barrier) {
    call(function, "s.barrier.signal", "i32", -1);
    return;
  }
  call_on_barrier(function, "join", barrier, -1);
  call_on_barrier(function, "signal.var", barrier, 0);
}

// The immediate of an s_waitcnt whose other fields are all ones, from the
// manual's waitcnt pages.
static int waitcnt_immediate(wf_family family, wf_counter counter, int count) {
  int fields[WF_COUNTER_COUNT];
  for (wf_counter each = 0; each < WF_COUNTER_COUNT; each++)
    fields[each] = each == counter ? count : wf_counter_limit(family, each);
  int vm = fields[WF_VMCNT], lgkm = fields[WF_LGKMCNT], ex = fields[WF_EXPCNT];
  if (wf_family_has(family, WF_HAS_GFX11_ENCODING))
    return vm << 10 | lgkm << 4 | ex;
  return (vm >> 4) << 14 | lgkm << 8 | ex << 4 | (vm & 15);
}

// vscnt and xcnt have no intrinsic, so authors use inline assembly.
static void print_wait(wf_ir_function *function, wf_counter counter,
                       int count) {
  wf_family family = function->module->target->family;
  if (counter == WF_VSCNT || counter == WF_XCNT)
    wf_appendf(function->text,
               "  call void asm sideeffect \"%s %d\", \"~{memory}\"()\n",
               counter == WF_VSCNT ? "s_waitcnt_vscnt null," : "s_wait_xcnt",
               count);
  else if (wf_family_has(family, WF_HAS_SPLIT_COUNTERS))
    call(function,
         wf_format(function->arena, "s.wait.%s", wf_counter_name(counter)),
         "i16", count);
  else
    call(function, "s.waitcnt", "i32",
         waitcnt_immediate(family, counter, count));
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
             result, result, result, wf_ir_argument(function, index),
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
             result, wf_ir_argument(function, index), result, result);
}

// Of a statement that does nothing but assign one register.
static const char *print_value(wf_ir_function *function, int index) {
  const wf_statement *statement = wf_ir_statement_at(function, index);
  const char *value = wf_ir_value(function, statement->value);
  if (statement->operation == WF_SET)
    return value;
  const char *result = wf_ir_new_value(function, statement->result);
  if (statement->operation == WF_SAMPLE)
    print_sample(function, index, result);
  else if (statement->operation == WF_BVH)
    print_bvh(function, index, result);
  else
    wf_appendf(function->text, "  %s = %s i32 %s, %s\n", result,
               wf_rmw_name(statement->rmw), value,
               wf_ir_value(function, statement->expected));
  return result;
}

void wf_ir_print_simple(wf_ir_function *function, int index) {
  const wf_statement *statement = wf_ir_statement_at(function, index);
  switch (statement->operation) {
  case WF_FENCE:
    print_fence(function, statement);
    break;
  case WF_DMA:
  case WF_DMA_ASYNC:
    print_dma(function, index);
    break;
  case WF_BARRIER:
    call(function, "s.barrier", "", 0);
    break;
  case WF_BARRIER_SIGNAL:
    print_signal(function, statement->count);
    break;
  case WF_BARRIER_WAIT:
    call(function, "s.barrier.wait", "i16", statement->count ? 1 : -1);
    break;
  case WF_BARRIER_CLUSTER:
    call(function, "s.cluster.barrier", "", 0);
    break;
  case WF_ASYNCMARK:
    call(function, "asyncmark", "", 0);
    break;
  case WF_WAIT_ASYNCMARK:
    call(function, "wait.asyncmark", "i16", statement->count);
    break;
  case WF_WAIT:
    print_wait(function, statement->counter, statement->count);
    break;
  case WF_USE:
    wf_appendf(function->text,
               "  call void asm sideeffect \"; use $0\", \"v\"(i32 %s)\n",
               wf_ir_value(function, statement->value));
    break;
  case WF_SOFTWAIT:
    wf_appendf(function->text, "  ; softwait %s(%d) has no spelling in IR\n",
               wf_counter_name(statement->counter), statement->count);
    break;
  case WF_LOAD:
  case WF_STORE:
  case WF_ATOMICRMW:
  case WF_CMPXCHG:
    print_access(function, index, wf_ir_new_value(function, statement->result));
    break;
  case WF_SAMPLE:
  case WF_BVH:
  case WF_SET:
  case WF_COMPUTE:
    function->registers[statement->result] = print_value(function, index);
    break;
  case WF_IF:
  case WF_IF_CHOICE:
  case WF_ELSE:
  case WF_REPEAT:
  case WF_DO:
  case WF_END:
  case WF_OPERATION_COUNT:
    assert(false && "a block is printed whole");
  }
}
