// The instructions that both lists share are the anchors. One gap covers
// another if it has all of its steps, in order.
#include "differential/differential.h"

#include "differential/gap.h"
#include "waits/counters.h"

#include <assert.h>
#include <string.h>

typedef WF_LIST(wf_gap_step) gap;

typedef struct side {
  wf_gap_reader reader;
  gap before;
  const wf_instruction *anchor; // NULL at the end
} side;

const char *wf_strength_name(wf_strength strength) {
  static const char *const names[] = {"same", "llc stronger", "engine stronger",
                                      "incomparable"};
  static_assert(WF_COUNT(names) == WF_INCOMPARABLE + 1, "a name for each");
  return names[strength];
}

static bool waits_on(const wf_wait *wait, int counter) {
  return wait->counters >> counter & 1;
}

static bool wait_covers(const wf_wait *strong, const wf_wait *weak) {
  for (int c = 0; c < WF_COUNTER_COUNT; c++)
    if (waits_on(weak, c) &&
        (!waits_on(strong, c) || strong->count[c] > weak->count[c]))
      return false;
  return true;
}

static bool same_name(const wf_instruction *a, const wf_instruction *b) {
  return strcmp(a->opcode->stem, b->opcode->stem) == 0;
}

// From gfx942 on, sc1:sc0 is a scope. An atomic's sc0 asks for its result, and
// is the same on both sides.
static bool bits_cover(const wf_instruction *strong,
                       const wf_instruction *weak) {
  const uint32_t scope_bits = WF_BIT_SC0 | WF_BIT_SC1;
  return !(weak->bits & ~strong->bits & ~scope_bits) &&
         (strong->bits & scope_bits) >= (weak->bits & scope_bits) &&
         strong->scope >= weak->scope &&
         strcmp(strong->hint ? strong->hint : "",
                weak->hint ? weak->hint : "") == 0;
}

// Whether `strong` does all that `weak` does, in the same order.
static bool gap_covers(const gap *strong, const gap *weak) {
  int at = 0;
  for (int i = 0; i < weak->count; i++) {
    const wf_gap_step *wanted = &weak->items[i];
    wf_wait waited = {0};
    bool found = false;
    while (!found && at < strong->count) {
      const wf_gap_step *offered = &strong->items[at++];
      waited = wf_both_waits(waited, offered->wait);
      found = wait_covers(&waited, &wanted->wait) &&
              (!wanted->action ||
               (offered->action && same_name(offered->action, wanted->action) &&
                bits_cover(offered->action, wanted->action)));
    }
    if (!found)
      return false;
  }
  return true;
}

static bool is_same_anchor(const wf_instruction *a, const wf_instruction *b) {
  if (!same_name(a, b) || a->operand_count != b->operand_count)
    return false;
  return !a->operand_count || (a->operands[0].kind == b->operands[0].kind &&
                               a->operands[0].number == b->operands[0].number);
}

static bool is_anchor(const wf_instruction *instruction, const void *wanted) {
  return !wanted || is_same_anchor(instruction, wanted) ||
         instruction->opcode->verb != WF_VERB_NONE ||
         instruction->opcode->unit == WF_UNIT_LABEL;
}

// Reads the next gap and its anchor. Given `wanted`, it passes over others.
static void advance(wf_arena *arena, side *at, const wf_instruction *wanted) {
  at->before.count = 0;
  wf_gap_step step;
  do {
    step = wf_next_gap_step(&at->reader, is_anchor, wanted);
    *WF_PUSH(arena, &at->before) = step;
  } while (step.action);
  at->anchor = step.anchor;
}

static void print_line(wf_text *text, const char *mark,
                       const wf_instruction *instruction) {
  wf_append(text, mark);
  wf_print_instruction(text, instruction);
  wf_append(text, "\n");
}

static void print_gap(wf_text *text, wf_family family, const char *mark,
                      const gap *steps) {
  for (int i = 0; i < steps->count; i++) {
    wf_instruction waits[WF_COUNTER_COUNT];
    int count =
        steps->items[i].wait.counters
            ? wf_spell_wait(text->arena, family, steps->items[i].wait, waits)
            : 0;
    for (int w = 0; w < count; w++)
      print_line(text, mark, &waits[w]);
    if (steps->items[i].action)
      print_line(text, mark, steps->items[i].action);
  }
}

static void print_bare(wf_text *text, const wf_instruction *instruction) {
  wf_instruction bare = *instruction;
  bare.operand_count = 0;
  wf_print_instruction(text, &bare);
}

// The counters on which `own` asks more than `other`, then own's actions.
static void summarize_gap(wf_text *text, const gap *own, const gap *other) {
  size_t start = text->length;
  bool aligned = own->count == other->count;
  for (int i = 0; i < own->count; i++) {
    const wf_gap_step *step = &own->items[i];
    for (int c = 0; c < WF_COUNTER_COUNT; c++) {
      wf_wait one = step->wait;
      one.counters &= (uint16_t)(1 << c);
      if (one.counters &&
          !(aligned && wait_covers(&other->items[i].wait, &one)))
        wf_appendf(text, "%s%s", text->length > start ? ", " : "",
                   wf_counter_name((wf_counter)c));
    }
    if (step->action) {
      wf_append(text, text->length > start ? ", " : "");
      print_bare(text, step->action);
    }
  }
  wf_append(text, text->length > start ? "" : "nothing more");
}

static const char *anchor_kind(const wf_instruction *anchor) {
  if (!anchor || anchor->opcode->unit == WF_UNIT_LABEL)
    return "the end of a block";
  if (anchor->opcode->unit == WF_UNIT_SALU ||
      anchor->opcode->unit == WF_UNIT_VALU ||
      anchor->opcode->unit == WF_UNIT_MARKER)
    return "a use of a register";
  return anchor->opcode->stem;
}

static const char *gap_key(wf_arena *arena, const side *llc,
                           const side *engine) {
  wf_text key = {.arena = arena};
  wf_appendf(&key, "before %s, llc has ", anchor_kind(engine->anchor));
  summarize_gap(&key, &llc->before, &engine->before);
  wf_append(&key, "; the engine has ");
  summarize_gap(&key, &engine->before, &llc->before);
  return wf_text_string(&key);
}

static const char *anchor_key(wf_arena *arena, const side *llc,
                              const side *engine) {
  wf_text key = {.arena = arena};
  const side *sides[] = {llc, engine};
  for (int i = 0; i < 2; i++) {
    wf_append(&key, i ? "; the engine has " : "llc has ");
    if (sides[i]->anchor)
      print_bare(&key, sides[i]->anchor);
    else
      wf_append(&key, "nothing");
  }
  return wf_text_string(&key);
}

static wf_strength strength_of(bool llc_covers, bool engine_covers) {
  return (wf_strength)((engine_covers ? 0 : WF_LLC_STRONGER) |
                       (llc_covers ? 0 : WF_ENGINE_STRONGER));
}

static void note(wf_difference *difference, wf_strength strength,
                 const char *key) {
  difference->strength |= strength;
  if (!difference->places++)
    difference->key = key;
}

#define SHARED_MARK "        "
#define LLC_MARK "llc     "
#define ENGINE_MARK "engine  "

// `listing` may be NULL.
static wf_difference walk(wf_arena *arena, wf_family family, side llc,
                          side engine, wf_text *listing) {
  wf_difference difference = {0};
  const wf_opcode no_opcode = {.stem = ""};
  const wf_instruction nothing = {.opcode = &no_opcode};
  for (bool aligned = true; aligned;) {
    advance(arena, &engine, NULL);
    advance(arena, &llc, engine.anchor ? engine.anchor : &nothing);
    wf_strength strength = strength_of(gap_covers(&llc.before, &engine.before),
                                       gap_covers(&engine.before, &llc.before));
    if (strength)
      note(&difference, strength, gap_key(arena, &llc, &engine));
    if (listing) {
      print_gap(listing, family, strength ? LLC_MARK : SHARED_MARK,
                &llc.before);
      if (strength)
        print_gap(listing, family, ENGINE_MARK, &engine.before);
    }
    if (!llc.anchor && !engine.anchor)
      break;
    aligned = llc.anchor && engine.anchor &&
              is_same_anchor(llc.anchor, engine.anchor);
    strength = aligned ? strength_of(bits_cover(llc.anchor, engine.anchor),
                                     bits_cover(engine.anchor, llc.anchor))
                       : WF_INCOMPARABLE;
    if (strength)
      note(&difference, strength, anchor_key(arena, &llc, &engine));
    if (listing && llc.anchor)
      print_line(listing, strength ? LLC_MARK : SHARED_MARK, llc.anchor);
    if (listing && strength && engine.anchor)
      print_line(listing, ENGINE_MARK, engine.anchor);
  }
  return difference;
}

wf_difference wf_compare_lowerings(wf_arena *arena, wf_family family,
                                   const wf_instructions *llc,
                                   const wf_instructions *engine) {
  wf_function functions[] = {{.instructions = *llc}, {.instructions = *engine}};
  const wf_code codes[] = {{&functions[0], 1}, {&functions[1], 1}};
  const side llc_side = {.reader.code = &codes[0]},
             engine_side = {.reader.code = &codes[1]};
  wf_difference difference = walk(arena, family, llc_side, engine_side, NULL);
  assert(!difference.places == !difference.strength);
  if (difference.places) {
    wf_text listing = {.arena = arena};
    walk(arena, family, llc_side, engine_side, &listing);
    difference.listing = wf_text_string(&listing);
  }
  return difference;
}
