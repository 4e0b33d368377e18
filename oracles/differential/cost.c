// Accesses and control flow are the anchors. Two codes are compared by what
// they spend in the gap before each.
#include "differential/cost.h"

#include "differential/gap.h"
#include "waits/counters.h"

#include <string.h>

enum { MOST_ITEMS = WF_COUNTER_COUNT + 8, FULL_WAIT = 1000 };

bool wf_is_memory_access(const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  return opcode->unit >= WF_UNIT_SMEM && opcode->unit <= WF_UNIT_DS &&
         opcode->verb != WF_VERB_CACHE && opcode->verb != WF_VERB_OTHER;
}

static const char *control_class(const char *name) {
  static const char *const classes[][2] = {
      {"s_barrier", "a barrier"}, {"s_branch", "a branch"},
      {"s_cbranch", "a branch"},  {"s_swap", "a call"},
      {"s_endpgm", "the end"},    {"s_setpc", "the end"},
      {"s_set_pc", "the end"}};
  for (int i = 0; i < WF_COUNT(classes); i++)
    if (wf_starts_with(name, classes[i][0]))
      return classes[i][1];
  return NULL;
}

const char *wf_instruction_class(const wf_instruction *instruction) {
  static const char *const classes[][2] = {
      [WF_VERB_LOAD] = {"a load", "an LDS load"},
      [WF_VERB_STORE] = {"a store", "an LDS store"},
      [WF_VERB_ATOMIC] = {"an atomic", "an LDS atomic"},
      [WF_VERB_SAMPLE] = {"a sample"},
      [WF_VERB_BVH] = {"a BVH read"}};
  const wf_opcode *opcode = instruction->opcode;
  if (opcode->unit == WF_UNIT_CONTROL)
    return control_class(opcode->name);
  if (opcode->unit == WF_UNIT_MARKER)
    return strcmp(opcode->name, "use") ? NULL : "a use";
  if (!wf_is_memory_access(instruction))
    return NULL;
  if (opcode->unit == WF_UNIT_SMEM)
    return "a scalar load";
  return wf_is_lds_dma(instruction)
             ? "a DMA"
             : classes[opcode->verb][opcode->unit == WF_UNIT_DS];
}

// What both codes spend on one counter or one cache action.
typedef struct spending {
  struct {
    const char *name;
    int amounts[2];
  } items[MOST_ITEMS];
  int count;
} spending;

static void spend(spending *spent, int side, const char *name, int amount) {
  int i = 0;
  while (i < spent->count && strcmp(spent->items[i].name, name) != 0)
    i++;
  if (i == MOST_ITEMS)
    return;
  spent->count += i == spent->count;
  spent->items[i].name = name;
  spent->items[i].amounts[side] += amount;
}

typedef struct walker {
  wf_gap_reader reader;
  int side;
  wf_cost cost;
} walker;

static void spend_step(walker *at, spending *spent, const wf_gap_step *step) {
  for (wf_counter counter = 0; step->wait.counters >> counter; counter++)
    if (step->wait.counters >> counter & 1) {
      spend(spent, at->side, wf_counter_name(counter),
            FULL_WAIT - step->wait.count[counter]);
      at->cost.waits++;
    }
  const wf_instruction *action = step->action;
  if (!action)
    return;
  int reach = action->scope + !!(action->bits & WF_BIT_SC0) +
              2 * !!(action->bits & WF_BIT_SC1);
  spend(spent, at->side, action->opcode->stem, FULL_WAIT + reach);
  at->cost.cache_actions++;
}

static bool has_class(const wf_instruction *instruction, const void *unused) {
  (void)unused;
  return wf_instruction_class(instruction) != NULL;
}

// Adds up the next gap. Gives the class of its anchor, or NULL at the end.
static const char *cross_gap(walker *at, spending *spent) {
  wf_gap_step step;
  do {
    step = wf_next_gap_step(&at->reader, has_class, NULL);
    spend_step(at, spent, &step);
  } while (step.action);
  return step.anchor ? wf_instruction_class(step.anchor) : NULL;
}

static wf_cost cross_all(walker at, spending *spent) {
  while (cross_gap(&at, spent))
    continue;
  return at.cost;
}

wf_cost wf_cost_of(const wf_code *code) {
  spending spent = {0};
  return cross_all((walker){.reader.code = code}, &spent);
}

// Differences of less than `least` are passed over.
static wf_cost_change describe(wf_arena *arena, const spending *spent,
                               int least, const char *where,
                               const char *anchor) {
  wf_cost_change change = {0};
  for (int i = 0; i < spent->count; i++) {
    int excess = spent->items[i].amounts[0] - spent->items[i].amounts[1];
    const char **words = excess > 0 ? &change.more : &change.less;
    if ((excess >= least || -excess >= least) && !*words)
      *words = wf_format(arena, "%s%s%s", spent->items[i].name, where, anchor);
  }
  return change;
}

wf_cost_change wf_compare_costs(wf_arena *arena, const wf_code *code,
                                const wf_code *baseline) {
  const walker starts[] = {{.reader.code = code},
                           {.reader.code = baseline, .side = 1}};
  walker ours = starts[0], theirs = starts[1];
  for (;;) {
    spending spent = {0};
    const char *anchor = cross_gap(&ours, &spent);
    const char *other = cross_gap(&theirs, &spent);
    if (!anchor != !other || (anchor && strcmp(anchor, other) != 0))
      break;
    wf_cost_change change =
        describe(arena, &spent, 1, " before ", anchor ? anchor : "the end");
    if (change.more || change.less || !anchor)
      return change;
  }
  spending spent = {0};
  cross_all(starts[0], &spent);
  cross_all(starts[1], &spent);
  return describe(arena, &spent, FULL_WAIT / 2, ", in code of another shape",
                  "");
}

const char *wf_find_extra_cost(const wf_code *code, const wf_code *baseline) {
  walker ours = {.reader.code = code},
         theirs = {.reader.code = baseline, .side = 1};
  spending spent = {0};
  bool saved[MOST_ITEMS] = {false};
  for (bool more = true; more;) {
    more = cross_gap(&ours, &spent) != NULL;
    cross_gap(&theirs, &spent);
    for (int i = 0; i < spent.count; i++) {
      int *amounts = spent.items[i].amounts;
      if (amounts[0] > amounts[1] && !saved[i])
        return spent.items[i].name;
      saved[i] |= amounts[0] < amounts[1];
      amounts[0] = amounts[1] = 0;
    }
  }
  return NULL;
}

typedef struct line {
  const char *text;
  const char *gist; // without registers and labels
} line;

typedef WF_LIST(line) lines;

static lines lines_of(wf_arena *arena, const wf_code *code) {
  lines list = {0};
  wf_gap_reader at = {.code = code};
  for (const wf_instruction *next; (next = wf_next_instruction(&at));) {
    wf_unit unit = next->opcode->unit;
    if (!wf_instruction_class(next) && unit != WF_UNIT_WAIT &&
        unit != WF_UNIT_LABEL && next->opcode->verb != WF_VERB_CACHE)
      continue;
    wf_text text = {.arena = arena};
    wf_print_instruction(&text, next);
    *WF_PUSH(arena, &list) = (line){
        text.data,
        unit == WF_UNIT_WAIT
            ? text.data
            : wf_format(arena, "%s %x %d %s", next->opcode->stem, next->bits,
                        next->scope, next->hint ? next->hint : "")};
  }
  return list;
}

const char *wf_list_changes(wf_arena *arena, const wf_code *code,
                            const wf_code *baseline) {
  lines old = lines_of(arena, baseline), new = lines_of(arena, code);
  // The longest common subsequence of each two tails.
  int width = new.count + 1;
  int *common = WF_NEW(arena, int, (old.count + 1) * width);
  for (int i = old.count - 1; i >= 0; i--)
    for (int j = new.count - 1; j >= 0; j--) {
      int *cell = &common[i * width + j];
      *cell = !strcmp(old.items[i].gist, new.items[j].gist)
                  ? cell[width + 1] + 1
              : cell[width] > cell[1] ? cell[width]
                                      : cell[1];
    }
  wf_text text = {.arena = arena};
  for (int i = 0, j = 0; i < old.count || j < new.count;) {
    const int *cell = &common[i * width + j];
    if (i < old.count && j < new.count &&
        !strcmp(old.items[i].gist, new.items[j].gist)) {
      wf_appendf(&text, "  %s\n", new.items[j++].text);
      i++;
    } else if (j == new.count || (i < old.count && cell[width] >= cell[1])) {
      wf_appendf(&text, "- %s\n", old.items[i++].text);
    } else {
      wf_appendf(&text, "+ %s\n", new.items[j++].text);
    }
  }
  return wf_text_string(&text);
}
