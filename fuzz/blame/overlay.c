// The instructions that are no steps are aligned by their likeness. The steps
// between two that are paired are then looked for, in order, between their
// partners.
#include "blame/overlay.h"

#include "rules/table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { CELL_LIMIT = 1 << 24 };
enum {
  CACHE_BITS = WF_BIT_GLC | WF_BIT_SLC | WF_BIT_DLC | WF_BIT_SCC | WF_BIT_SC0 |
               WF_BIT_SC1
};

static bool is_action(const wf_instruction *instruction) {
  return instruction->opcode->verb == WF_VERB_CACHE;
}

static bool is_wait(const wf_instruction *instruction) {
  return instruction->opcode->unit == WF_UNIT_WAIT;
}

wf_instructions wf_flatten_machine(wf_arena *arena,
                                   const wf_machine_function *function) {
  wf_instructions list = {0};
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *block =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < block->count; i++)
      *WF_PUSH(arena, &list) = block->items[i]->code;
  }
  return list;
}

// ---- Alignment

typedef enum sort {
  SORT_NONE, // has no partner
  SORT_LABEL,
  SORT_BRANCH,
  SORT_MARKER,
  SORT_SCALAR,
  SORT_VECTOR,
  SORT_BARRIER,
  SORT_ACCESS, // and those after it, by unit and by whether they store
} sort;

typedef struct likeness {
  int sort;
  uint64_t registers; // of an access, all its VGPRs; of another, its first
} likeness;

static sort sort_of(const wf_opcode *opcode) {
  static const char *const codeless[] = {
      "implicit_def", "kill", "bundle", "cfi_", "wave_barrier", "atomic_fence"};
  for (int i = 0; i < WF_COUNT(codeless); i++)
    if (wf_starts_with(opcode->name, codeless[i]))
      return SORT_NONE;
  if (opcode->unit == WF_UNIT_WAIT || opcode->verb == WF_VERB_CACHE)
    return SORT_NONE;
  if (opcode->unit == WF_UNIT_LABEL)
    return SORT_LABEL;
  if (opcode->unit == WF_UNIT_MARKER ||
      wf_starts_with(opcode->name, "inlineasm"))
    return SORT_MARKER;
  if (wf_starts_with(opcode->name, "s_barrier"))
    return SORT_BARRIER;
  if (strstr(opcode->name, "branch") || strstr(opcode->name, "s_endpgm") ||
      strstr(opcode->name, "s_setpc") || strstr(opcode->name, "s_set_pc") ||
      strstr(opcode->name, "s_swap") || wf_starts_with(opcode->name, "si_"))
    return SORT_BRANCH;
  if (opcode->verb != WF_VERB_NONE && opcode->verb != WF_VERB_OTHER &&
      opcode->unit != WF_UNIT_INTERPOLATE)
    return SORT_ACCESS;
  return *opcode->name == 'v' ? SORT_VECTOR : SORT_SCALAR;
}

static likeness likeness_of(const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  likeness like = {(int)sort_of(opcode), 0};
  bool access = like.sort == SORT_ACCESS;
  if (like.sort == SORT_BARRIER) // M0 is an operand only in assembly
    return like;
  if (access)
    like.sort += 2 * (int)opcode->unit + (opcode->verb == WF_VERB_STORE);
  for (int i = 0; i < instruction->operand_count; i++) {
    const wf_operand *operand = &instruction->operands[i];
    bool vector =
        operand->kind == WF_OPERAND_VGPR || operand->kind == WF_OPERAND_AGPR;
    if (vector || (operand->kind == WF_OPERAND_SGPR && !like.registers &&
                   (!access || opcode->unit == WF_UNIT_SMEM))) {
      // Each word, since a list of registers may be spelt as a range.
      for (int word = 0; word < operand->width; word++)
        like.registers |= UINT64_C(1) << (operand->number + word) % 64;
      if (!access)
        break;
    }
  }
  return like;
}

static int gain(likeness a, likeness b) {
  if (!a.sort || a.sort != b.sort)
    return 0;
  int base = a.sort >= SORT_BARRIER ? 16 : 1;
  return a.registers == b.registers ? 3 * base : base;
}

// A label that no branch names is rarely printed.
static void doubt_labels(const wf_instructions *list, likeness *likes) {
  for (int i = 0; i < list->count; i++) {
    if (likes[i].sort != SORT_LABEL)
      continue;
    const wf_operand *label = list->items[i].operands;
    likes[i].registers = 1;
    for (int k = 0; k < list->count; k++) {
      const wf_instruction *branch = &list->items[k];
      const wf_operand *to = branch->operands;
      if (likes[k].sort == SORT_BRANCH && branch->operand_count && to->text &&
          strcmp(to->text + (*to->text == '%'), label->text) == 0)
        likes[i].registers = 0;
    }
  }
}

// A jump to the next block is rarely printed either.
static bool falls_through(const wf_instructions *list, int index) {
  const wf_instruction *jump = &list->items[index], *next = jump + 1;
  if (index + 1 == list->count || strcmp(jump->opcode->name, "s_branch") != 0 ||
      next->opcode->unit != WF_UNIT_LABEL || !jump->operand_count)
    return false;
  const char *to = jump->operands->text;
  return to && strcmp(to + (*to == '%'), next->operands->text) == 0;
}

static likeness *likenesses(wf_arena *arena, const wf_instructions *list) {
  likeness *likes = WF_NEW(arena, likeness, list->count);
  for (int i = 0; i < list->count; i++)
    if (!falls_through(list, i))
      likes[i] = likeness_of(&list->items[i]);
  doubt_labels(list, likes);
  return likes;
}

static int count_majors(const likeness *likes, int count) {
  int majors = 0;
  for (int i = 0; i < count; i++)
    majors += likes[i].sort >= SORT_BARRIER;
  return majors;
}

// An llc that is stopped early has not learnt which registers a callee keeps,
// and so gives its caller others.
static bool has_call(const wf_instructions *list) {
  for (int i = 0; i < list->count; i++)
    if (wf_starts_with(list->items[i].opcode->name, "s_swap"))
      return true;
  return false;
}

bool wf_lay_over(wf_arena *arena, const wf_machine_function *before,
                 const wf_instructions *after, wf_family family,
                 wf_overlay *overlay) {
  wf_arena *scratch = wf_arena_new();
  wf_instructions early = wf_flatten_machine(scratch, before);
  int rows = early.count, width = after->count + 1;
  *overlay = (wf_overlay){before, after, family, rows, WF_NEW(arena, int, rows),
                          false};
  if ((int64_t)(rows + 1) * width > CELL_LIMIT) {
    wf_arena_free(scratch);
    return false;
  }
  const likeness *ours = likenesses(scratch, &early),
                 *theirs = likenesses(scratch, after);
  // The most that can be gained from each two places on.
  int *best = WF_NEW(scratch, int, (rows + 1) * width);
  for (int i = rows - 1; i >= 0; i--)
    for (int k = after->count - 1; k >= 0; k--) {
      int *cell = &best[i * width + k];
      int paired = cell[width + 1] + gain(ours[i], theirs[k]);
      *cell = cell[1] > cell[width] ? cell[1] : cell[width];
      *cell = paired > *cell ? paired : *cell;
    }
  int alike = 0;
  bool calls = has_call(after);
  // Of equal choices, the earliest pairs are taken.
  for (int i = 0, k = 0; i < rows;) {
    const int *cell = &best[i * width + k];
    int won = k < after->count ? gain(ours[i], theirs[k]) : 0;
    if (won && *cell == cell[width + 1] + won) {
      alike += ours[i].sort >= SORT_BARRIER &&
               (calls || ours[i].registers == theirs[k].registers);
      overlay->partners[i++] = k++;
    } else if (*cell == cell[width] && (k == after->count || theirs[k].sort)) {
      overlay->partners[i++] = -1;
    } else {
      k++;
    }
  }
  overlay->faithful = alike == count_majors(ours, rows) &&
                      alike == count_majors(theirs, after->count);
  wf_arena_free(scratch);
  return true;
}

// ---- Steps

// The engine's passes work in place. An instruction's origin is its number,
// from 1.
static wf_machine_function copy_function(wf_arena *arena,
                                         const wf_machine_function *function) {
  wf_machine_function copy = *function;
  copy.blocks.items =
      WF_COPY(arena, function->blocks.items, function->blocks.count);
  for (int b = 0, origin = 0; b < copy.blocks.count; b++) {
    wf_machine_instructions *list = &copy.blocks.items[b].instructions;
    list->items = WF_COPY(arena, list->items, list->count);
    list->capacity = list->count;
    for (int i = 0; i < list->count; i++) {
      list->items[i] = WF_COPY(arena, list->items[i], 1);
      list->items[i]->origin = ++origin;
    }
  }
  return copy;
}

static wf_machine_instructions in_a_row(wf_arena *arena,
                                        const wf_machine_function *function) {
  wf_machine_instructions all = {0};
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *list =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < list->count; i++)
      *WF_PUSH(arena, &all) = list->items[i];
  }
  return all;
}

typedef struct seeker {
  wf_arena *arena;
  const wf_overlay *overlay;
  wf_machine_instructions lowered;
  int at, end; // what is left of the assembly between two partners
  wf_missing_steps missing;
} seeker;

// Waitcnt insertion sets a wait before the next instruction that has code.
static bool ends_steps(const wf_machine_instruction *instruction) {
  return instruction->origin && instruction->kind != WF_MACHINE_WAIT &&
         instruction->kind != WF_MACHINE_SOFT_WAIT &&
         (instruction->kind != WF_MACHINE_META ||
          instruction->code.opcode->unit == WF_UNIT_LABEL);
}

static wf_missing_step identify(const wf_machine_instructions *list, int index,
                                int count) {
  wf_missing_step step = {.instruction = count};
  for (int i = index - 1; i >= 0 && !ends_steps(list->items[i]); i--)
    step.actions_before += list->items[i]->kind == WF_MACHINE_CACHE;
  while (index < list->count && !ends_steps(list->items[index]))
    index++;
  if (index < list->count)
    step.instruction = list->items[index]->origin - 1;
  return step;
}

static void add_missing(seeker *s, int index, unsigned kind, wf_counter counter,
                        int place, wf_instruction instruction) {
  const wf_machine_instruction *model = s->lowered.items[index];
  wf_missing_step step = identify(&s->lowered, index, s->overlay->count);
  step.kind = kind;
  step.counter = counter;
  step.rule = model->step ? model->step->rule : NULL;
  step.access = kind == WF_MISSING_BITS ? &model->access : NULL;
  step.edit = (wf_edit){kind == WF_MISSING_BITS ? WF_EDIT_REPLACE
                                                : WF_EDIT_INSERT_BEFORE,
                        {.instruction = place},
                        instruction};
  *WF_PUSH(s->arena, &s->missing) = step;
}

static bool has_bits_of(const wf_instruction *code,
                        const wf_instruction *model) {
  return !(model->bits & CACHE_BITS & ~code->bits) &&
         code->scope >= model->scope;
}

// Where the assembly has the cache action, or the end of what is left of it.
static int find_action(const seeker *s, const wf_instruction *model) {
  int at = s->at;
  for (; at < s->end; at++) {
    const wf_instruction *code = &s->overlay->after->items[at];
    if (is_action(code) && has_bits_of(code, model) &&
        strcmp(code->opcode->name, model->opcode->name) == 0)
      break;
  }
  return at;
}

static void seek_wait(seeker *s, int index, int limit, int place) {
  const wf_wait *wanted = &s->lowered.items[index]->code.wait;
  for (unsigned left = wanted->counters; left;) {
    wf_counter counter = (wf_counter)wf_take_bit(&left);
    bool found = false;
    for (int at = s->at; at < limit; at++) {
      const wf_instruction *code = &s->overlay->after->items[at];
      found |= is_wait(code) && code->wait.counters >> counter & 1 &&
               code->wait.count[counter] <= wanted->count[counter];
    }
    if (found)
      continue;
    wf_wait one = {0};
    wf_instruction spelt[WF_COUNTER_COUNT];
    wf_tighten_wait(&one, counter, wanted->count[counter]);
    if (wf_spell_wait(s->arena, s->overlay->family, one, spelt))
      add_missing(s, index, WF_MISSING_WAIT, counter, place, spelt[0]);
  }
}

// The engine's instructions from `first` to `end` have no partner. A step that
// is missing goes as late as it can, but not past one of those.
static void seek_steps(seeker *s, int first, int end) {
  wf_machine_instruction *const *items = s->lowered.items;
  int last_unpaired = first - 1;
  for (int i = first; i < end; i++)
    if (ends_steps(items[i]))
      last_unpaired = i;
  for (int i = first; i < end; i++) {
    if (items[i]->kind != WF_MACHINE_WAIT && items[i]->kind != WF_MACHINE_CACHE)
      continue;
    int limit = s->end;
    for (int k = i + 1; k < end && limit == s->end; k++)
      if (items[k]->kind == WF_MACHINE_CACHE)
        limit = find_action(s, &items[k]->code);
    int place = i < last_unpaired ? s->at : limit;
    if (items[i]->kind == WF_MACHINE_WAIT) {
      seek_wait(s, i, limit, place);
      continue;
    }
    int found = find_action(s, &items[i]->code);
    if (found == s->end && items[i]->step)
      add_missing(s, i, WF_MISSING_ACTION, 0, place, items[i]->code);
    s->at = found < s->end ? found + 1 : place;
  }
}

static void seek_bits(seeker *s, int index, int partner) {
  const wf_machine_instruction *model = s->lowered.items[index];
  wf_instruction code = s->overlay->after->items[partner];
  if (model->kind != WF_MACHINE_ACCESS || has_bits_of(&code, &model->code))
    return;
  code.bits |= model->code.bits & CACHE_BITS;
  code.scope = code.scope > model->code.scope ? code.scope : model->code.scope;
  add_missing(s, index, WF_MISSING_BITS, 0, partner, code);
}

// Those of the designs here retire DMAs or scalar loads.
static bool pseudo_counts(const wf_pseudo *pseudo, wf_counter counter) {
  bool scalar = pseudo->becomes.count &&
                pseudo->becomes.items->traffic >> WF_RULE_TRAFFIC_SCALAR & 1;
  return scalar ? counter == WF_LGKMCNT || counter == WF_KMCNT
                : counter == WF_VMCNT;
}

// A wait is a soft wait's, or else a pseudo's, or else waitcnt insertion's own.
static void name_rules(const seeker *s, wf_engine *engine) {
  wf_machine_function function = copy_function(s->arena, s->overlay->before);
  wf_engine_legalize(engine, s->arena, &function);
  wf_machine_instructions list = in_a_row(s->arena, &function);
  for (int round = 0; round < 2; round++)
    for (int i = 0; i < list.count; i++) {
      const wf_machine_instruction *asked = list.items[i];
      if (!asked->step || asked->kind == WF_MACHINE_CACHE ||
          (asked->kind == WF_MACHINE_PSEUDO) != round)
        continue;
      wf_missing_step where = identify(&list, i, s->overlay->count);
      for (int m = 0; m < s->missing.count; m++) {
        wf_missing_step *step = &s->missing.items[m];
        if (step->kind == WF_MISSING_WAIT && !step->rule &&
            step->instruction == where.instruction &&
            step->actions_before == where.actions_before &&
            (round ? pseudo_counts(asked->step->pseudo, step->counter)
                   : asked->code.wait.counters >> step->counter & 1))
          step->rule = asked->step->rule;
      }
    }
}

wf_missing_steps wf_find_missing_steps(wf_arena *arena,
                                       const wf_overlay *overlay,
                                       wf_engine *engine) {
  wf_machine_function function = copy_function(arena, overlay->before);
  wf_engine_run_passes(engine, arena, &function);
  seeker s = {arena, overlay, .lowered = in_a_row(arena, &function)};
  for (int i = 0, first = 0; i <= s.lowered.count; i++) {
    int origin = i < s.lowered.count ? s.lowered.items[i]->origin : 0;
    assert(origin <= overlay->count);
    s.end = i == s.lowered.count ? overlay->after->count
            : origin             ? overlay->partners[origin - 1]
                                 : -1;
    if (s.end < 0)
      continue;
    seek_steps(&s, first, i);
    if (origin)
      seek_bits(&s, i, s.end);
    first = i + 1;
    s.at = s.end + 1;
  }
  if (s.missing.count)
    name_rules(&s, engine);
  return s.missing;
}

bool wf_is_same_step(const wf_missing_step *a, const wf_missing_step *b) {
  return a->kind == b->kind && a->instruction == b->instruction &&
         a->counter == b->counter &&
         (a->kind == WF_MISSING_BITS || a->actions_before == b->actions_before);
}
