// The words of a phrase: pointers, descriptors and attributes. All that the
// metadata says is true: an object has one type, and a scope of its own.
#include "kernels/writer.h"

#include <assert.h>
#include <string.h>

// The numbers of metadata. An object has three: its scope, a list of that, and
// a list of the others in its space.
enum { FIRST_SCOPE = 12, NODES_AN_OBJECT = 3 };

static const char *const global_type = "ptr addrspace(1)",
                         *const local_type = "ptr addrspace(3)";

static const char *typed(const wf_ir_writer *w, wf_ir_value value) {
  return wf_format(w->arena, "%s %s", value.type, value.name);
}

// ---- Pointers

static const char *step(wf_ir_writer *w, wf_ir_value base, const char *index) {
  const char *element =
      w->data_type && *w->data_type != '{' ? w->data_type : "i32";
  w->pointer =
      index ? wf_write_value(w, base.type, "getelementptr %s, %s, i32 %s",
                             element, typed(w, base), index)
            : base;
  return typed(w, w->pointer);
}

static const char *masked(wf_ir_writer *w, const char *number) {
  return wf_write_value(w, "i32", "and i32 %s, 7", number).name;
}

static const char *element_in(wf_ir_writer *w, wf_ir_value base) {
  int kind = wf_random_below(w->random, 10);
  return step(w, base,
              kind < 5   ? wf_lane_number(w)
              : kind < 7 ? NULL
              : kind < 9
                  ? wf_format(w->arena, "%d", 1 + wf_random_below(w->random, 4))
                  : masked(w, wf_pick_value(w, "i32").name));
}

static wf_ir_value global_object(wf_ir_writer *w) {
  w->object = wf_random_below(w->random, WF_GLOBAL_OBJECTS);
  return (wf_ir_value){
      global_type,
      wf_take_argument(w, global_type, w->style.has_noalias ? "noalias " : "",
                       wf_format(w->arena, "%%global%d", w->object))};
}

// Only an entry point can name an array.
static wf_ir_value array_object(wf_ir_writer *w) {
  int array = wf_random_below(w->random, w->style.arrays);
  w->object = WF_GLOBAL_OBJECTS + array;
  if (w->convention == WF_CONVENTION_FUNCTION ||
      w->convention == WF_CONVENTION_GRAPHICS_FUNCTION)
    return (wf_ir_value){
        local_type,
        wf_take_argument(w, local_type, w->style.has_noalias ? "noalias " : "",
                         wf_format(w->arena, "%%tile%d", array))};
  const char *name = wf_format(w->arena, "@tile%d", array);
  wf_declare(w, &w->globals,
             wf_format(w->arena,
                       "%s = internal addrspace(3) global [512 x i32] undef, "
                       "align 16",
                       name));
  return (wf_ir_value){local_type, name};
}

static const char *global(wf_ir_writer *w) {
  return element_in(w, global_object(w));
}

static const char *local(wf_ir_writer *w) {
  return element_in(w, array_object(w));
}

static const char *array(wf_ir_writer *w) {
  return step(w, array_object(w), NULL);
}

static const char *nearby(wf_ir_writer *w) {
  return step(w, w->pointer, wf_random_percent(w->random, 50) ? "2" : "320");
}

static const char *flat(wf_ir_writer *w) {
  wf_ir_value base = {"ptr", NULL};
  if (wf_random_percent(w->random, 75))
    base.name = wf_take_argument(w, "ptr", "", "%flat");
  else
    base = wf_write_value(w, "ptr", "addrspacecast %s to ptr",
                          typed(w, global_object(w)));
  return element_in(w, base);
}

// An index that is not known keeps the array in memory.
static const char *scratch(wf_ir_writer *w) {
  wf_declare(w, &w->entry,
             "  %stack = alloca [300 x i32], align 16, addrspace(5)");
  return step(w, (wf_ir_value){"ptr addrspace(5)", "%stack"},
              masked(w, wf_random_percent(w->random, 60)
                            ? wf_lane_number(w)
                            : wf_uniform_number(w)));
}

// Memory that never changes, as one front end or another says so.
static const char *constant(wf_ir_writer *w) {
  enum { BY_SPACE, BY_ARGUMENT, BY_METADATA };
  static const char *const names[] = {"%constant", "%readonly", "%invariant"};
  int how = wf_random_percent(w->random, 50)
                ? BY_SPACE
                : 1 + wf_random_below(w->random, 2);
  how = w->result_type ? how : BY_SPACE;
  wf_ir_value base = {how == BY_SPACE ? "ptr addrspace(4)" : global_type,
                      names[how]};
  wf_take_argument(w, base.type, how == BY_ARGUMENT ? "noalias readonly " : "",
                   base.name);
  w->object = how == BY_METADATA ? -2 : -1;
  return step(w, base,
              wf_random_percent(w->random, 25)
                  ? wf_uniform_number(w)
                  : wf_format(w->arena, "%d", wf_random_below(w->random, 16)));
}

// ---- Attributes

static void declare_node(wf_ir_writer *w, int number, const char *body) {
  wf_declare(w, &w->metadata, wf_format(w->arena, "!%d = %s", number, body));
}

static const char *type_tag(wf_ir_writer *w) {
  static const char *const nodes[] = {
      "!{!\"Simple C++ TBAA\"}", "!{!\"omnipotent char\", !0, i64 0}",
      "!{!\"int\", !1, i64 0}",  "!{!\"float\", !1, i64 0}",
      "!{!1, !1, i64 0}",        "!{!2, !2, i64 0}",
      "!{!3, !3, i64 0}"};
  for (int i = 0; i < WF_COUNT(nodes); i++)
    declare_node(w, i, nodes[i]);
  // Arguments may be equal, so only arrays differ in type.
  bool is_array = *w->pointer.name && w->object >= WF_GLOBAL_OBJECTS &&
                  w->convention != WF_CONVENTION_FUNCTION &&
                  w->convention != WF_CONVENTION_GRAPHICS_FUNCTION;
  return wf_format(w->arena, ", !tbaa !%d",
                   !wf_draw_attribute(w, 5) ? 4
                   : is_array               ? 5 + w->object % 2
                                            : 5);
}

static const char *scope_lists(wf_ir_writer *w) {
  bool is_array = w->object >= WF_GLOBAL_OBJECTS;
  int first = is_array ? WF_GLOBAL_OBJECTS : 0, domain = 10 + is_array;
  int count = is_array ? w->style.arrays : WF_GLOBAL_OBJECTS;
  int own = FIRST_SCOPE + NODES_AN_OBJECT * w->object;
  wf_text others = {.arena = w->arena};
  declare_node(w, domain, wf_format(w->arena, "distinct !{!%d}", domain));
  for (int object = first; object < first + count; object++) {
    int scope = FIRST_SCOPE + NODES_AN_OBJECT * object;
    declare_node(w, scope,
                 wf_format(w->arena, "distinct !{!%d, !%d}", scope, domain));
    if (object != w->object)
      wf_appendf(&others, "%s!%d", others.length ? ", " : "", scope);
  }
  declare_node(w, own + 1, wf_format(w->arena, "!{!%d}", own));
  declare_node(w, own + 2,
               wf_format(w->arena, "!{%s}", wf_text_string(&others)));
  int parts = wf_draw_attribute(w, 6);
  return wf_format(
      w->arena, "%s%s",
      parts != 0 ? wf_format(w->arena, ", !alias.scope !%d", own + 1) : "",
      parts != 1 && others.length
          ? wf_format(w->arena, ", !noalias !%d", own + 2)
          : "");
}

static const char *aliasing(wf_ir_writer *w) {
  return w->style.has_scopes && w->object >= 0 ? scope_lists(w) : "";
}

static const char *notes(wf_ir_writer *w) {
  int bytes = wf_type_bits(w->data_type) / 8;
  wf_text text = {.arena = w->arena};
  wf_appendf(&text, ", align %d",
             bytes < 4                                 ? bytes
             : bytes == 12 || !wf_draw_attribute(w, 5) ? 4
             : bytes > 16                              ? 16
                                                       : bytes);
  if (w->style.has_tbaa && w->object >= 0)
    wf_append(&text, type_tag(w));
  wf_append(&text, aliasing(w));
  if (w->object == -2) {
    declare_node(w, 7, "!{}");
    wf_append(&text, ", !invariant.load !7");
  }
  if (w->style.has_volatile && !wf_draw_attribute(w, 4)) {
    declare_node(w, 8, "!{i32 1}");
    wf_append(&text, ", !nontemporal !8");
  }
  return text.data;
}

static const char *volatility(wf_ir_writer *w) {
  return w->style.has_volatile && !wf_draw_attribute(w, 3) ? "volatile " : "";
}

static const char *scope(wf_ir_writer *w) {
  static const char *const names[] = {"wavefront", "workgroup", "workgroup",
                                      "agent",     "agent",     "agent-one-as",
                                      ""};
  return wf_format(w->arena, "syncscope(\"%s\")",
                   names[wf_draw_attribute(w, WF_COUNT(names))]);
}

// Without the promise, most targets make a loop of a float update.
static const char *relaxed(wf_ir_writer *w) {
  bool promises = *w->data_type == 'f' && wf_draw_attribute(w, 4);
  if (promises)
    declare_node(w, 7, "!{}");
  return wf_format(w->arena, "%s monotonic, align %d%s", scope(w),
                   wf_type_bits(w->data_type) / 8,
                   promises ? ", !amdgpu.no.fine.grained.memory !7, "
                              "!amdgpu.ignore.denormal.mode !7"
                            : "");
}

// ---- The rest

static const char *channels(wf_ir_writer *w) {
  return wf_format(w->arena, "i32 %d",
                   (1 << wf_type_bits(w->data_type) / 32) - 1);
}

static const char *clobbers(wf_ir_writer *w, char file, int first, int end) {
  wf_text text = {.arena = w->arena};
  for (int i = first; i < end; i++)
    wf_appendf(&text, "%s~{%c%d}", i > first ? "," : "", file, i);
  w->spills = true;
  return text.data;
}

static const char *vectors(wf_ir_writer *w) {
  return clobbers(w, 'v', 0, 63);
}

static const char *scalars(wf_ir_writer *w) {
  return wf_format(w->arena, "%s,%s", clobbers(w, 's', 4, 32),
                   clobbers(w, 's', 35, 92));
}

static const char *convention(wf_ir_writer *w) {
  return w->convention >= WF_CONVENTION_PIXEL ? "amdgpu_gfx " : "";
}

static const char *type(wf_ir_writer *w) {
  return w->result_type ? w->result_type : "void";
}

const char *wf_spell_word(wf_ir_writer *w, const char *word) {
  static const struct {
    const char *word;
    const char *(*spell)(wf_ir_writer *w);
  } words[] = {
      {"global", global},         {"local", local},       {"array", array},
      {"nearby", nearby},         {"flat", flat},         {"scratch", scratch},
      {"constant", constant},     {"aliasing", aliasing}, {"notes", notes},
      {"volatile", volatility},   {"scope", scope},       {"relaxed", relaxed},
      {"mask", channels},         {"vectors", vectors},   {"scalars", scalars},
      {"convention", convention}, {"type", type}};
  static const char *const arguments[][2] = {{"image", "<8 x i32>"},
                                             {"sampler", "<4 x i32>"},
                                             {"buffer", "<4 x i32>"},
                                             {"resource", "ptr addrspace(8)"},
                                             {"region", "ptr addrspace(2)"}};
  for (int i = 0; i < WF_COUNT(words); i++)
    if (strcmp(words[i].word, word) == 0)
      return words[i].spell(w);
  for (int i = 0; i < WF_COUNT(arguments); i++)
    if (strcmp(arguments[i][0], word) == 0)
      return typed(w, (wf_ir_value){
                          arguments[i][1],
                          wf_take_argument(w, arguments[i][1], "",
                                           wf_format(w->arena, "%%%s", word))});
  assert(strcmp(word, "last") == 0);
  return w->last;
}
