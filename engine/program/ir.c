// Prints the frame of each kernel: its arguments, its pointers
// and the markers of program/abi.h. The spelling decides what llc may do, so
// docs/checking.md gives the reason for each choice.
#include "program/ir.h"

#include "program/ir_function.h"

#include <string.h>

static const struct {
  const char *suffix, *type;
  int words; // of a value that must be in SGPRs
} argument_spellings[] = {
    [WF_ARGUMENT_GLOBAL] = {"global", "ptr addrspace(1)", 0},
    [WF_ARGUMENT_FLAT] = {"flat", "i64", 0},
    [WF_ARGUMENT_BUFFER] = {"buffer", "ptr addrspace(8)", 0},
    [WF_ARGUMENT_DMA] = {"dma", "<4 x i32>", 4},
    [WF_ARGUMENT_IMAGE] = {"image", "<8 x i32>", 8},
    [WF_ARGUMENT_SAMPLER] = {"sampler", "<4 x i32>", 4},
    [WF_ARGUMENT_BVH] = {"bvh", "<4 x i32>", 4},
    [WF_ARGUMENT_CHOICE] = {"choice", "i32", 1},
    [WF_ARGUMENT_COUNT] = {"count", "i32", 1},
};

static_assert(WF_COUNT(argument_spellings) == WF_ARGUMENT_COUNT + 1,
              "a row for each kind, of which the count is the last");

static const char *const pointer_suffixes[WF_POINTER_COUNT] = {
    [WF_POINTER_DIRECT] = "ptr",
    [WF_POINTER_FLAT] = "flat.ptr",
    [WF_POINTER_BUFFER] = "buffer.ptr",
};

static const wf_thread *thread_of(const wf_ir_function *function) {
  return &function->program->threads.items[function->thread];
}

static const wf_location *location_of(const wf_ir_function *function,
                                      int location) {
  return &function->program->locations.items[location];
}

static bool casts_flat(const wf_ir_function *function) {
  return function->program->form & WF_FORM_ADDRSPACECAST;
}

// A global's flat address is its global address, so one argument serves both
// ways of making a flat pointer.
static const char *argument_type(const wf_ir_function *function, int index) {
  wf_argument_kind kind = function->arguments.items[index].kind;
  if (kind == WF_ARGUMENT_FLAT && casts_flat(function))
    kind = WF_ARGUMENT_GLOBAL;
  return argument_spellings[kind].type;
}

static void name_arguments(wf_ir_function *function) {
  wf_arena *arena = function->arena;
  function->argument_values =
      WF_NEW(arena, const char *, function->arguments.count);
  for (int i = 0; i < function->arguments.count; i++) {
    const wf_argument *argument = &function->arguments.items[i];
    const char *suffix = argument_spellings[argument->kind].suffix;
    function->argument_values[i] =
        argument->location < 0
            ? wf_format(arena, "%%%s%d", suffix, i)
            : wf_format(arena, "%%%s.%s",
                        location_of(function, argument->location)->name,
                        suffix);
  }
}

static void note_location(wf_ir_function *function, int location, bool named) {
  wf_arena *arena = function->arena;
  int known = 0;
  while (known < function->locations.count &&
         function->locations.items[known] != location)
    known++;
  if (known == function->locations.count)
    *WF_PUSH(arena, &function->locations) = location;
  if (!named || function->bases[location])
    return;
  const wf_location *place = location_of(function, location);
  bool local = place->space == WF_LOCAL;
  const char *prefix = place->length ? "lds.array." : "lds.";
  const char *symbol =
      wf_format(arena, "@%s%s", local ? prefix : WF_SYMBOL_PREFIX, place->name);
  function->bases[location] = symbol;
  // Programs that share a module may give one name to a word and to an array.
  const char *definition =
      !local ? "external protected addrspace(1) global [64 x i32], align 4"
      : place->length
          ? "internal addrspace(3) global [64 x i32] poison, align 16"
          : "internal addrspace(3) global [64 x i32] poison, align 4";
  wf_ir_intern(arena, &function->module->variables,
               wf_format(arena, "%s = %s", symbol, definition));
}

static void survey_statements(wf_ir_function *function) {
  const wf_thread *thread = thread_of(function);
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if (wf_accesses_memory(statement))
      note_location(function,
                    wf_addressed_location(function->program, statement),
                    wf_reaches_by_name(function->program, statement));
    if (wf_takes(statement->operation, WF_TAKES_DESTINATION))
      note_location(function, wf_copied_local(function->program, statement),
                    true);
    int results[WF_MAX_RESULTS];
    for (int r = wf_list_results(statement, results) - 1; r >= 0; r--)
      if (results[r] >= function->register_count)
        function->register_count = results[r] + 1;
  }
  for (int i = 0; i < WF_MAX_REGISTERS; i++)
    function->registers[i] = "0";
}

// The locals that are reached by their LDS address, one at each call.
static int next_local(const wf_ir_function *function, int *cursor) {
  while (*cursor < function->locations.count) {
    int location = function->locations.items[(*cursor)++];
    if (function->bases[location] &&
        location_of(function, location)->space == WF_LOCAL)
      return location;
  }
  return -1;
}

static bool is_assigned(const wf_ir_function *function, int number) {
  return wf_thread_assigns(thread_of(function), number);
}

static int argument_index(const wf_ir_function *function, int statement) {
  const wf_argument *argument = wf_statement_argument(
      &function->arguments, function->program, function->thread, statement);
  return argument ? (int)(argument - function->arguments.items) : -1;
}

// Otherwise the wait for an argument can land among the statements, where it
// stands in for a wait that is missing.
static void print_pins(wf_ir_function *function) {
  if (function->program->form & WF_FORM_UNPINNED)
    return;
  const wf_thread *thread = thread_of(function);
  bool *pinned = WF_NEW(function->arena, bool, function->arguments.count);
  for (int i = 0; i < thread->statements.count; i++) {
    int index = argument_index(function, i);
    if (index < 0 || pinned[index])
      continue;
    const wf_argument *argument = &function->arguments.items[index];
    if (argument->size > 8 ||
        (argument->location >= 0 &&
         wf_reaches_by_name(function->program, &thread->statements.items[i])))
      continue;
    pinned[index] = true;
    wf_appendf(function->text,
               "  call void asm sideeffect \"; pin $0\", \"s\"(%s %s)\n",
               argument_type(function, index),
               function->argument_values[index]);
  }
}

static void print_lane_id(wf_ir_function *function) {
  wf_ir_declare(function, "i32 @llvm.amdgcn.workitem.id.x()");
  wf_append(function->text, "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n");
}

// Turns the statement's symbol or argument into a pointer for this lane.
static const char *print_pointer(wf_ir_function *function, int index) {
  const wf_program *program = function->program;
  const wf_statement *statement = &thread_of(function)->statements.items[index];
  int location = wf_addressed_location(program, statement);
  const char *base, *base_type;
  if (wf_reaches_by_name(program, statement)) {
    wf_statement direct = *statement;
    direct.pointer = WF_POINTER_DIRECT;
    base = function->bases[location];
    base_type = wf_ir_pointer_type(program, &direct);
  } else {
    int argument = argument_index(function, index);
    assert(argument >= 0);
    base = function->argument_values[argument];
    base_type = argument_type(function, argument);
  }
  assert(base);
  if (statement->pointer == WF_POINTER_UNIFORM)
    return base;
  const char *type = wf_ir_pointer_type(program, statement);
  const char *pointer = wf_format(function->arena, "%%%s.%s",
                                  location_of(function, location)->name,
                                  pointer_suffixes[statement->pointer]);
  if (strcmp(type, base_type) != 0) {
    wf_appendf(function->text, "  %s.base = %s %s %s to %s\n", pointer,
               strcmp(base_type, "i64") == 0 ? "inttoptr" : "addrspacecast",
               base_type, base, type);
    base = wf_format(function->arena, "%s.base", pointer);
  }
  if (thread_of(function)->more_lanes)
    return base;
  wf_appendf(function->text, "  %s = getelementptr i32, %s %s, i32 %%id\n",
             pointer, type, base);
  return pointer;
}

static bool takes_pointer(const wf_statement *statement) {
  // A copy's intrinsic takes a buffer's descriptor, not a pointer into it.
  if (wf_does(statement->operation, WF_DOES_COPY))
    return statement->pointer != WF_POINTER_BUFFER;
  return wf_accesses_memory(statement) &&
         !wf_is_image_access(statement->operation);
}

static void print_body(wf_ir_function *function) {
  const wf_thread *thread = thread_of(function);
  const char *made[WF_MAX_LOCATIONS][WF_POINTER_COUNT] = {0};
  function->pointers =
      WF_NEW(function->arena, const char *, thread->statements.count);
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if (!takes_pointer(statement))
      continue;
    const char **pointer =
        &made[wf_addressed_location(function->program, statement)]
             [statement->pointer];
    if (!*pointer)
      *pointer = print_pointer(function, i);
    function->pointers[i] = *pointer;
  }
  function->block = "entry";
  wf_ir_set_up_barriers(function);
  wf_ir_print_statements(function, 0, thread->statements.count);
}

static void print_last_markers(wf_ir_function *function) {
  for (int i = 0; i < function->register_count; i++)
    if (is_assigned(function, i))
      wf_appendf(function->text,
                 "  call void asm sideeffect \"; out r%d $0\", \"v\"(i32 %s)\n",
                 i, function->registers[i]);
  for (int cursor = 0, local; (local = next_local(function, &cursor)) >= 0;)
    wf_appendf(function->text,
               "  call void asm sideeffect \"; lds %s $0\", "
               "\"s\"(ptr addrspace(3) %s)\n",
               location_of(function, local)->name, function->bases[local]);
}

static void print_arguments(wf_ir_function *function) {
  for (int i = 0; i < function->arguments.count; i++)
    wf_appendf(function->text, "%s%s %s", i ? ", " : "",
               argument_type(function, i), function->argument_values[i]);
}

// A called function is given its locals too: where LLVM places an LDS variable
// that a function names depends on the module's other kernels.
static void print_call_arguments(wf_ir_function *function) {
  print_arguments(function);
  wf_append(function->text,
            function->arguments.count ? ", i32 %id" : "i32 %id");
  for (int cursor = 0, local; (local = next_local(function, &cursor)) >= 0;)
    wf_appendf(function->text, ", ptr addrspace(3) %s", function->bases[local]);
}

static const char *print_first_lane(wf_ir_function *function,
                                    const char *value) {
  const char *intrinsic = function->module->llvm_major >= 19
                              ? "@llvm.amdgcn.readfirstlane.i32"
                              : "@llvm.amdgcn.readfirstlane";
  wf_ir_declare(function, wf_format(function->arena, "i32 %s(i32)", intrinsic));
  wf_appendf(function->text, "  %s.first = call i32 %s(i32 %s)\n", value,
             intrinsic, value);
  return wf_format(function->arena, "%s.first", value);
}

// A function's arguments arrive in VGPRs; this shows them to be uniform.
static const char *print_uniform(wf_ir_function *function, const char *value,
                                 int words) {
  if (words == 1)
    return print_first_lane(function, value);
  const char *vector = "poison";
  for (int i = 0; i < words; i++) {
    const char *word = wf_format(function->arena, "%s.%d", value, i);
    wf_appendf(function->text, "  %s = extractelement <%d x i32> %s, i32 %d\n",
               word, words, value, i);
    const char *first = print_first_lane(function, word);
    wf_appendf(function->text,
               "  %s.all = insertelement <%d x i32> %s, i32 %s, i32 %d\n", word,
               words, vector, first, i);
    vector = wf_format(function->arena, "%s.all", word);
  }
  return vector;
}

static int assigned_count(const wf_ir_function *function) {
  int count = 0;
  for (int i = 0; i < function->register_count; i++)
    count += is_assigned(function, i);
  return count;
}

static const char *results_type(const wf_ir_function *function) {
  int count = assigned_count(function);
  return count ? wf_format(function->arena, "[%d x i32]", count) : "void";
}

static void print_return(wf_ir_function *function) {
  const char *type = results_type(function), *results = "poison";
  int count = 0;
  for (int i = 0; i < function->register_count; i++) {
    if (!is_assigned(function, i))
      continue;
    wf_appendf(function->text,
               "  %%results%d = insertvalue %s %s, i32 %s, %d\n", count, type,
               results, function->registers[i], count);
    results = wf_format(function->arena, "%%results%d", count++);
  }
  wf_appendf(function->text, "  ret %s%s%s\n}\n\n", type, count ? " " : "",
             count ? results : "");
}

// LLVM 23 reads this in place of -mattr=+tgsplit, and older releases ignore it.
static const char *mode_attribute(const wf_ir_module *module) {
  return module->target->tgsplit ? " \"amdgpu-tg-split\"" : "";
}

// Takes a copy of the kernel's state, since it renames values.
static void print_callee(wf_ir_function callee, const char *name) {
  wf_arena *arena = callee.arena;
  callee.argument_values =
      WF_COPY(arena, callee.argument_values, callee.arguments.count);
  for (int cursor = 0, local; (local = next_local(&callee, &cursor)) >= 0;)
    callee.bases[local] =
        wf_format(arena, "%%%s.local", location_of(&callee, local)->name);
  wf_appendf(callee.text, "define internal %s @%s.body(", results_type(&callee),
             name);
  print_call_arguments(&callee);
  wf_appendf(callee.text, ")%s #%d {\nentry:\n", mode_attribute(callee.module),
             wf_ir_intern(arena, &callee.module->attributes,
                          "convergent noinline norecurse nounwind"));
  for (int i = 0; i < callee.arguments.count; i++) {
    int words = argument_spellings[callee.arguments.items[i].kind].words;
    if (words)
      callee.argument_values[i] =
          print_uniform(&callee, callee.argument_values[i], words);
  }
  print_body(&callee);
  print_return(&callee);
}

static void print_call(wf_ir_function *function, const char *name) {
  const char *type = results_type(function);
  wf_appendf(function->text, "  %scall %s @%s.body(",
             assigned_count(function) ? "%results = " : "", type, name);
  print_call_arguments(function);
  wf_append(function->text, ")\n");
  for (int i = 0, count = 0; i < function->register_count; i++) {
    if (!is_assigned(function, i))
      continue;
    function->registers[i] = wf_format(function->arena, "%%r%d", i);
    wf_appendf(function->text, "  %%r%d = extractvalue %s %%results, %d\n", i,
               type, count++);
  }
}

void wf_add_ir_kernel(wf_ir_module *module, const char *name,
                      const wf_program *program, int thread) {
  wf_arena *arena = module->functions.arena;
  wf_ir_function function = {.arena = arena,
                             .module = module,
                             .text = &module->functions,
                             .program = program,
                             .thread = thread,
                             .arguments =
                                 wf_thread_arguments(arena, program, thread)};
  name_arguments(&function);
  survey_statements(&function);
  bool calls = program->form & WF_FORM_CALL;
  if (calls)
    print_callee(function, name);
  wf_appendf(function.text, "define amdgpu_kernel void @%s(", name);
  print_arguments(&function);
  wf_appendf(function.text, ")%s {\nentry:\n", mode_attribute(module));
  print_pins(&function);
  print_lane_id(&function);
  if (calls)
    print_call(&function, name);
  else
    print_body(&function);
  print_last_markers(&function);
  wf_append(function.text, "  ret void\n}\n\n");
}

// Nothing of the test's name or description goes in: lit would run a comment
// that holds "RUN:".
void wf_print_ir(wf_text *text, const wf_program *program,
                 const wf_target *target, int llvm_major) {
  wf_arena *arena = wf_arena_new();
  wf_ir_module module = {
      .functions.arena = arena, .llvm_major = llvm_major, .target = target};
  for (int i = 0; i < program->threads.count; i++)
    wf_add_ir_kernel(&module, wf_format(arena, "P%d", i), program, i);
  wf_appendf(text, "; For %s, in the IR of LLVM %d.\n", target->name,
             llvm_major);
  wf_print_ir_module(text, &module);
  wf_arena_free(arena);
}

typedef struct ir_feature {
  int since; // the first release that has it
  const char *title;
} ir_feature;

static void need(ir_feature *newest, bool needed, int since,
                 const char *title) {
  if (needed && since > newest->since)
    *newest = (ir_feature){since, title};
}

static ir_feature newest_feature(const wf_statement *statement,
                                 const wf_target *target) {
  static const ir_feature updates[WF_RMW_COUNT] = {
      [WF_RMW_FMAX] = {15, "atomicrmw fmax"},
      [WF_RMW_FMIN] = {15, "atomicrmw fmin"},
      [WF_RMW_UINC_WRAP] = {16, "atomicrmw uinc_wrap"},
      [WF_RMW_UDEC_WRAP] = {16, "atomicrmw udec_wrap"},
      [WF_RMW_USUB_COND] = {20, "atomicrmw usub_cond"},
      [WF_RMW_USUB_SAT] = {20, "atomicrmw usub_sat"},
      [WF_RMW_FMAXIMUM] = {21, "atomicrmw fmaximum"},
      [WF_RMW_FMINIMUM] = {21, "atomicrmw fminimum"}};
  const wf_operation_row *row = wf_row_of(statement->operation);
  ir_feature newest = updates[statement->rmw];
  need(&newest, statement->scope == WF_CLUSTER, 22, "the cluster scope");
  need(&newest, true, row->since, row->title);
  need(&newest,
       takes_pointer(statement) && statement->pointer == WF_POINTER_BUFFER, 19,
       "a buffer pointer");
  need(&newest,
       wf_takes(statement->operation, WF_TAKES_BARRIER) && statement->count, 22,
       "a named barrier");
  need(&newest, statement->available, 23, "an av access");
  if (statement->operation == WF_DMA_ASYNC)
    need(&newest, true, wf_processor_has(target, WF_HAS_ASYNC_COPY) ? 22 : 23,
         "an asynchronous copy on this target");
  return newest;
}

bool wf_ir_expresses(const wf_program *program, const wf_target *target,
                     int llvm_major, wf_error *reason) {
  ir_feature newest = {0};
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *thread = &program->threads.items[t];
    for (int i = 0; i < thread->statements.count; i++) {
      const wf_statement *statement = &thread->statements.items[i];
      if (wf_row_of(statement->operation)->since == WF_NOT_IN_IR)
        return wf_fail(reason, "LLVM IR has no %s; only the engine lowers it",
                       wf_operation_name(statement->operation));
      ir_feature feature = newest_feature(statement, target);
      need(&newest, true, feature.since, feature.title);
    }
  }
  return llvm_major >= newest.since ||
         wf_fail(reason, "%s needs LLVM %d or later, and this is LLVM %d",
                 newest.title, newest.since, llvm_major);
}
