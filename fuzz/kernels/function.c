// Control flow, and the frame of a function. A block starts with a phi for each
// variable that its edges disagree on, or that a later edge may.
#include "kernels/function.h"

#include "isa/instruction.h"
#include "kernels/writer.h"
#include "reports/prose.h"

#include <assert.h>
#include <string.h>

typedef struct edge {
  int from;
  wf_variables variables;
} edge;

typedef struct block {
  int number;
  WF_LIST(edge) edges;
  const char *phis[WF_MOST_VARIABLES]; // or NULL
  wf_text text;
} block;

typedef struct builder {
  wf_ir_writer w;
  const wf_phrases *phrases;
  const wf_target *target;
  WF_LIST(block *) blocks; // in the order of the text
  int block_count;
  int budget;              // statements left
  int branching;           // percent of statements
  const char *result_type; // or NULL
  bool makes_calls;
} builder;

enum { DEEPEST = 3 };

static int draw(builder *b, int bound) {
  return wf_random_below(b->w.random, bound);
}

// ---- Blocks

static block *new_block(builder *b) {
  block *made = WF_NEW(b->w.arena, block, 1);
  *made = (block){.number = b->block_count++, .text.arena = b->w.arena};
  return made;
}

static void enter(builder *b, block *next, bool has_later_edges) {
  wf_ir_writer *w = &b->w;
  *WF_PUSH(w->arena, &b->blocks) = next;
  w->out = &next->text;
  for (int v = 0; next->edges.count && v < w->variable_count; v++) {
    wf_ir_value *value = &w->variables.values[v];
    *value = next->edges.items->variables.values[v];
    bool differs = has_later_edges;
    for (int e = 1; e < next->edges.count; e++)
      differs |= next->edges.items[e].variables.values[v].name != value->name;
    if (differs)
      value->name = next->phis[v] = wf_format(w->arena, "%%v%d", w->names++);
  }
}

static void add_edge(builder *b, block *to) {
  *WF_PUSH(b->w.arena, &to->edges) =
      (edge){b->blocks.items[b->blocks.count - 1]->number, b->w.variables};
}

static void jump(builder *b, block *to) {
  wf_appendf(b->w.out, "  br label %%b%d\n", to->number);
  add_edge(b, to);
}

// A loop's test must be able to change.
static const char *condition(builder *b, bool of_loop) {
  wf_ir_writer *w = &b->w;
  int kind = draw(b, 10);
  if (of_loop && kind < 6) {
    wf_declare(w, &w->globals, "declare i32 @llvm.amdgcn.s.getreg(i32)");
    wf_ir_value status = wf_write_value(
        w, "i32", "call i32 @llvm.amdgcn.s.getreg(i32 %d)", 0x1802);
    return wf_convert_value(w, status, "i1", NULL).name;
  }
  if (of_loop || kind < 3)
    return wf_convert_value(w, w->variables.values[draw(b, w->variable_count)],
                            "i1", NULL)
        .name;
  const char *number = kind < 8 ? wf_uniform_number(w) : wf_lane_number(w);
  number = wf_write_value(w, "i32", "and i32 %s, %d", number,
                          1 << b->block_count % 5)
               .name;
  return wf_write_value(w, "i1", "icmp eq i32 %s, 0", number).name;
}

static void branch(builder *b, block *taken, block *other, bool of_loop) {
  const char *test = condition(b, of_loop);
  wf_appendf(b->w.out, "  br i1 %s, label %%b%d, label %%b%d\n", test,
             taken->number, other->number);
  add_edge(b, taken);
  add_edge(b, other);
}

// ---- Statements

static void write_later(builder *b, int kept) {
  while (b->w.later.count > kept)
    wf_write_phrase(&b->w, b->w.later.items[--b->w.later.count]);
}

// A result that is dropped frees its registers while they are pending.
static void write_one(builder *b, const wf_phrase *phrase) {
  wf_ir_value result = wf_write_phrase(&b->w, phrase->text);
  if (result.type && draw(b, 12))
    wf_assign_value(&b->w, result);
}

// About as many as some counter can count, all in flight at once.
static void write_burst(builder *b, const wf_phrase *phrase) {
  int limit = wf_counter_limit(b->target->family,
                               (wf_counter)draw(b, WF_COUNTER_COUNT));
  int count = (limit ? limit : 7) - 2 + draw(b, 5), kept = b->w.later.count;
  wf_ir_value *results = WF_NEW(b->w.arena, wf_ir_value, count);
  for (int i = 0; i < count; i++) {
    results[i] = wf_write_phrase(&b->w, phrase->text);
    write_later(b, kept);
  }
  write_one(b, &b->phrases->items[draw(b, b->phrases->count)]);
  if (!results->type || *results->type == '{')
    return;
  wf_ir_value sum = wf_pick_value(&b->w, "i32");
  for (int i = 0; i < count; i++) {
    const char *word = wf_convert_value(&b->w, results[i], "i32", NULL).name;
    sum = wf_write_value(&b->w, "i32", "%s i32 %s, %s", i % 2 ? "add" : "xor",
                         sum.name, word);
  }
  wf_assign_value(&b->w, sum);
}

// Each variable is stored or returned, so that no result is dead by accident.
static void write_return(builder *b) {
  wf_ir_writer *w = &b->w;
  int returned = b->result_type ? draw(b, w->variable_count) : -1;
  for (int v = 0; v < w->variable_count; v++) {
    wf_ir_value value = w->variables.values[v];
    if (v == returned)
      continue;
    const char *out =
        wf_take_argument(w, "ptr addrspace(1)", "noalias ", "%out");
    out = wf_write_value(w, "", "getelementptr i8, ptr addrspace(1) %s, i32 %d",
                         out, 128 * v)
              .name;
    wf_appendf(w->out, "  store %s %s, ptr addrspace(1) %s\n", value.type,
               value.name, out);
  }
  if (returned < 0) {
    wf_append(w->out, "  ret void\n");
    return;
  }
  wf_ir_value value = w->variables.values[returned];
  wf_ir_value other = w->variables.values[draw(b, w->variable_count)];
  other = wf_convert_value(w, other, b->result_type, NULL);
  value = wf_convert_value(w, value, b->result_type, other.name);
  if (b->makes_calls && draw(b, 2)) {
    w->last = value.name;
    value = wf_write_phrase(
        w, wf_format(w->arena,
                     "%s = tail call $convention$type $callee($type $last)",
                     value.type));
  }
  wf_appendf(w->out, "  ret %s %s\n", value.type, value.name);
}

static void write_statements(builder *b, int depth, int count);

static void write_arm(builder *b, block *arm, int depth, block *join) {
  enter(b, arm, false);
  write_statements(b, depth + 1, 1 + draw(b, 3));
  if (join)
    jump(b, join);
  else
    write_return(b);
}

// The second arm repeats the draws of the first, but for one attribute. True if
// each arm has returned.
static bool write_twins(builder *b, int depth, bool may_return) {
  wf_ir_writer *w = &b->w;
  block *first = new_block(b), *second = new_block(b);
  block *join = may_return && draw(b, 2) ? NULL : new_block(b);
  branch(b, first, second, false);
  wf_random start = *w->random;
  int budget = b->budget, before = w->attributes;
  write_arm(b, first, DEEPEST, join);
  w->twisted = w->attributes + draw(b, w->attributes - before + 1);
  wf_random end = *w->random;
  *w->random = start;
  b->budget = budget;
  write_arm(b, second, DEEPEST, join);
  *w->random = end;
  assert(depth < DEEPEST);
  if (join)
    enter(b, join, false);
  return !join;
}

static void write_choice(builder *b, int depth) {
  block *first = new_block(b), *join = new_block(b);
  block *second = draw(b, 5) < 2 ? new_block(b) : join;
  branch(b, first, second, false);
  write_arm(b, first, depth, draw(b, 8) || b->w.later.count ? join : NULL);
  if (second != join)
    write_arm(b, second, depth, join);
  enter(b, join, false);
}

// One that is irreducible can also be entered in its middle.
static void write_loop(builder *b, int depth) {
  block *head = new_block(b), *middle = new_block(b), *after = new_block(b);
  int shape = draw(b, 5);
  if (shape)
    jump(b, head);
  else
    branch(b, head, middle, false);
  enter(b, head, true);
  write_statements(b, depth + 1, 1 + draw(b, 3));
  if (shape == 1)
    branch(b, middle, after, true);
  else
    jump(b, middle);
  enter(b, middle, false);
  write_statements(b, depth + 1, draw(b, 3));
  branch(b, head, after, true);
  enter(b, after, false);
}

static void write_statements(builder *b, int depth, int count) {
  int kept = b->w.later.count;
  for (int i = 0; i < count && (!i || b->budget > 0); i++) {
    const wf_phrase *phrase = &b->phrases->items[draw(b, b->phrases->count)];
    int shape = depth < DEEPEST && b->budget > 0 && draw(b, 100) < b->branching
                    ? draw(b, 10)
                    : -1;
    b->budget--;
    if (shape >= 7)
      write_loop(b, depth);
    else if (shape >= 6)
      write_twins(b, depth, false);
    else if (shape >= 0)
      write_choice(b, depth);
    else if (!draw(b, 150) && phrase->group != WF_PHRASES_SPILL)
      write_burst(b, phrase);
    else
      write_one(b, phrase);
    if (!draw(b, 3))
      write_later(b, kept);
  }
  write_later(b, kept);
}

// ---- The frame

static void print_block(const builder *b, const block *each, wf_text *text) {
  wf_appendf(text, "b%d:\n%s", each->number,
             each->number ? "" : wf_text_string(&b->w.entry));
  for (int v = 0; v < b->w.variable_count; v++) {
    for (int e = 0; each->phis[v] && e < each->edges.count; e++) {
      wf_ir_value value = each->edges.items[e].variables.values[v];
      if (!e)
        wf_appendf(text, "  %s = phi %s", each->phis[v], value.type);
      wf_appendf(text, " [ %s, %%b%d ]%s", value.name,
                 each->edges.items[e].from,
                 e + 1 < each->edges.count ? "," : "\n");
    }
  }
  wf_append(text, wf_text_string(&each->text));
}

static const char *print_module(const builder *b) {
  static const char *const conventions[] = {"amdgpu_kernel ", "", "amdgpu_ps ",
                                            "amdgpu_cs ", "amdgpu_gfx "};
  const wf_ir_writer *w = &b->w;
  wf_text text = {.arena = w->arena};
  wf_appendf(&text, "target triple = \"%s\"\n%sdefine %s%s @test(%s)%s {\n",
             w->convention >= WF_CONVENTION_PIXEL ? WF_PAL_TRIPLE
                                                  : WF_HSA_TRIPLE,
             wf_text_string(&w->globals), conventions[w->convention],
             b->result_type ? b->result_type : "void",
             wf_joined(w->arena, &w->arguments, ", "),
             w->spills ? " \"amdgpu-num-vgpr\"=\"64\"" : "");
  for (int i = 0; i < b->blocks.count; i++)
    print_block(b, b->blocks.items[i], &text);
  wf_appendf(&text, "}\n%s", wf_text_string(&w->metadata));
  return text.data;
}

static bool has_group(const wf_phrases *phrases, wf_phrase_group group) {
  for (int i = 0; i < phrases->count; i++)
    if (phrases->items[i].group == group)
      return true;
  return false;
}

static void start(builder *b, wf_arena *arena, wf_random *random,
                  wf_convention convention, int variables) {
  b->w = (wf_ir_writer){arena,
                        random,
                        convention,
                        .style.arrays = 2,
                        .entry.arena = arena,
                        .globals.arena = arena,
                        .metadata.arena = arena,
                        .variable_count = variables,
                        .twisted = -1};
  enter(b, new_block(b), false);
  for (int v = 0; v < variables; v++) {
    const char *type = wf_phrase_type(
        arena, b->phrases->items[draw(b, b->phrases->count)].text);
    const char *seed =
        draw(b, 4) ? wf_lane_number(&b->w) : wf_uniform_number(&b->w);
    b->w.variables.values[v] = wf_convert_value(
        &b->w, (wf_ir_value){"i32", seed}, type ? type : "i32", NULL);
  }
}

static wf_convention pick_convention(wf_random *random,
                                     const wf_phrases *phrases, bool shades) {
  bool callable = wf_random_percent(random, 20);
  if (!shades)
    return callable ? WF_CONVENTION_FUNCTION : WF_CONVENTION_KERNEL;
  return has_group(phrases, WF_PHRASES_GRAPHICS) ? WF_CONVENTION_PIXEL
         : callable ? WF_CONVENTION_GRAPHICS_FUNCTION
                    : WF_CONVENTION_COMPUTE;
}

const char *wf_write_function(wf_arena *arena, wf_random *random,
                              const wf_target *target,
                              const wf_phrases *phrases, bool shades) {
  static const int branchings[] = {0, 20, 35, 50};
  assert(phrases->count > 0);
  builder b = {.phrases = phrases, .target = target};
  wf_convention convention = pick_convention(random, phrases, shades);
  start(&b, arena, random, convention, 1 + wf_random_below(random, 4));
  wf_ir_style *style = &b.w.style;
  style->has_tbaa = draw(&b, 100) < 45;
  style->has_scopes = draw(&b, 100) < 20;
  style->has_noalias = draw(&b, 100) < 40;
  style->has_volatile = draw(&b, 100) < 15;
  style->arrays = 1 + draw(&b, draw(&b, 6) ? 3 : WF_MOST_ARRAYS);
  if (convention != WF_CONVENTION_KERNEL && draw(&b, 4))
    b.result_type = draw(&b, 3) ? "float" : "<2 x half>";
  b.makes_calls = has_group(phrases, WF_PHRASES_CALL) &&
                  (convention == WF_CONVENTION_FUNCTION ||
                   convention == WF_CONVENTION_GRAPHICS_FUNCTION);
  b.budget = 3 + draw(&b, 8) + style->arrays / 4 * 8;
  b.branching = branchings[draw(&b, WF_COUNT(branchings))];
  write_statements(&b, 0, b.budget);
  if (draw(&b, 10) || !write_twins(&b, 0, true))
    write_return(&b);
  return print_module(&b);
}

const char *wf_write_sampler(wf_arena *arena, wf_random *random,
                             const wf_phrases *phrases, bool shades) {
  assert(phrases->count > 0);
  builder b = {.phrases = phrases};
  start(&b, arena, random,
        !shades                                   ? WF_CONVENTION_KERNEL
        : has_group(phrases, WF_PHRASES_GRAPHICS) ? WF_CONVENTION_PIXEL
                                                  : WF_CONVENTION_COMPUTE,
        2);
  for (int i = 0; i < phrases->count; i++) {
    wf_ir_value result = wf_write_phrase(&b.w, phrases->items[i].text);
    write_later(&b, 0);
    if (!result.type)
      continue;
    wf_assign_value(&b.w, result);
    for (int v = 0; v < b.w.variable_count; v++) {
      wf_ir_value value = b.w.variables.values[v];
      wf_appendf(
          b.w.out, "  store volatile %s %s, ptr addrspace(1) %s\n", value.type,
          value.name,
          wf_take_argument(&b.w, "ptr addrspace(1)", "noalias ", "%out"));
    }
  }
  wf_append(b.w.out, "  ret void\n");
  return print_module(&b);
}
