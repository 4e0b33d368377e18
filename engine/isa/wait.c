// The counters' names and widths, and the instructions that wait on them.
#include "isa/wait.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const char *const counter_names[] = {
    "vmcnt",    "vscnt",     "lgkmcnt",   "expcnt",  "loadcnt",
    "storecnt", "samplecnt", "bvhcnt",    "dscnt",   "kmcnt",
    "xcnt",     "asynccnt",  "tensorcnt", "va_vdst", "vm_vsrc"};

static_assert(WF_COUNT(counter_names) == WF_WAITABLE_COUNT, "a name for each");
static_assert(WF_WAITABLE_COUNT <= 16, "a wf_wait has 16 bits for the set");

static const uint8_t widths[WF_FAMILY_COUNT][WF_COUNTER_COUNT] = {
#define WF_FAMILY(enumerator, name, processor, samples, widths, capabilities)  \
  {widths},
#include "isa/families.inc"
};

// Where they lie in the immediate of s_wait_alu (llvm-mc 22).
static const struct {
  int shift, limit;
} alu_fields[WF_WAITABLE_COUNT] = {[WF_VA_VDST] = {12, 15},
                                   [WF_VM_VSRC] = {2, 7}};

const char *wf_counter_name(wf_counter counter) {
  assert(counter < WF_WAITABLE_COUNT);
  return counter_names[counter];
}

bool wf_counter_named(const char *name, wf_counter *counter) {
  for (wf_counter each = 0; each < WF_COUNTER_COUNT; each++)
    if (strcasecmp(name, counter_names[each]) == 0) {
      *counter = each;
      return true;
    }
  return false;
}

int wf_counter_limit(wf_family family, wf_counter counter) {
  assert(family < WF_FAMILY_COUNT && counter < WF_WAITABLE_COUNT);
  if (counter >= WF_COUNTER_COUNT)
    return wf_family_has(family, WF_HAS_SPLIT_COUNTERS)
               ? alu_fields[counter].limit
               : 0;
  return (1 << widths[family][counter]) - 1;
}

int wf_waitcnt_limit(wf_family family, wf_counter counter) {
  static const uint8_t last_widths[WF_COUNTER_COUNT] = {GFX10_WIDTHS};
  return wf_family_has(family, WF_HAS_SPLIT_COUNTERS)
             ? (1 << last_widths[counter]) - 1
             : wf_counter_limit(family, counter);
}

static bool waits_for(wf_wait wait, wf_counter counter) {
  return wait.counters >> counter & 1;
}

void wf_add_to_wait(wf_wait *wait, wf_counter counter, int count, int limit) {
  if (count >= limit)
    return;
  assert(counter < WF_WAITABLE_COUNT && 0 <= count && count <= UINT8_MAX);
  wait->counters |= (uint16_t)(1 << counter);
  wait->count[counter] = (uint8_t)count;
}

static void add_field(wf_wait *wait, wf_counter counter, unsigned bits,
                      int limit) {
  wf_add_to_wait(wait, counter, (int)bits & limit, limit);
}

static wf_wait decode_waitcnt(wf_family family, unsigned immediate) {
  bool moved = wf_family_has(family, WF_HAS_GFX11_ENCODING);
  unsigned vm = (immediate & 15) | (immediate >> 14 & 3) << 4;
  wf_wait wait = {0};
  add_field(&wait, WF_VMCNT, moved ? immediate >> 10 : vm,
            wf_waitcnt_limit(family, WF_VMCNT));
  add_field(&wait, WF_EXPCNT, moved ? immediate : immediate >> 4,
            wf_waitcnt_limit(family, WF_EXPCNT));
  add_field(&wait, WF_LGKMCNT, immediate >> (moved ? 4 : 8),
            wf_waitcnt_limit(family, WF_LGKMCNT));
  return wait;
}

// The counter that a name ends in, as in s_wait_kmcnt and s_waitcnt_vscnt.
static wf_counter last_counter(const char *name) {
  wf_counter counter = WF_VMCNT;
  bool found = wf_counter_named(strrchr(name, '_') + 1, &counter);
  assert(found);
  (void)found;
  return counter;
}

// The counter that shares an instruction with dscnt, and takes its high byte.
static bool paired_counter(const char *name, wf_counter *counter) {
  *counter = strstr(name, "loadcnt") ? WF_LOADCNT : WF_STORECNT;
  return wf_ends_with(name, "cnt_dscnt");
}

wf_wait wf_decode_wait(wf_family family, const char *name, unsigned immediate) {
  if (strcmp(name, "s_waitcnt") == 0)
    return decode_waitcnt(family, immediate);
  wf_wait wait = {0};
  if (strcmp(name, "s_wait_idle") == 0) {
    for (wf_counter each = 0; each < WF_COUNTER_COUNT; each++)
      add_field(&wait, each, 0, wf_counter_limit(family, each));
    return wait;
  }
  wf_counter counter = last_counter(name);
  add_field(&wait, counter, immediate, wf_counter_limit(family, counter));
  if (paired_counter(name, &counter))
    add_field(&wait, counter, immediate >> 8,
              wf_counter_limit(family, counter));
  return wait;
}

// The N of "depctr_va_vdst(N)" in `text`, or -1.
static long named_count(const char *text, wf_counter counter) {
  const char *name = text ? strcasestr(text, counter_names[counter]) : NULL;
  const char *open = name ? strchr(name, '(') : NULL;
  char *end = NULL;
  long count = open ? strtol(open + 1, &end, 0) : -1;
  return open && end > open + 1 ? count : -1;
}

wf_wait wf_alu_wait_of(const wf_instruction *instruction) {
  wf_wait wait = {0};
  for (wf_counter each = WF_VA_VDST; each < WF_WAITABLE_COUNT; each++) {
    int limit = alu_fields[each].limit;
    long count = named_count(instruction->modifiers, each);
    for (int i = 0; i < instruction->operand_count && count < 0; i++) {
      const wf_operand *operand = &instruction->operands[i];
      count = operand->kind == WF_OPERAND_NUMBER
                  ? operand->number >> alu_fields[each].shift & limit
                  : named_count(operand->text, each);
    }
    if (count >= 0 && count < limit)
      wf_add_to_wait(&wait, each, (int)count, limit);
  }
  return wait;
}

// Six ones are all ones in every field.
static int field_value(wf_wait wait, wf_counter counter) {
  return waits_for(wait, counter) ? wait.count[counter] : 63;
}

void wf_print_wait_operands(wf_text *text, const wf_instruction *instruction) {
  static const wf_counter fields[] = {WF_VMCNT, WF_EXPCNT, WF_LGKMCNT};
  const char *name = instruction->opcode->name;
  wf_wait wait = instruction->wait;
  wf_counter paired = WF_LOADCNT;
  if (strcmp(name, "s_waitcnt") == 0) {
    for (int i = 0; i < WF_COUNT(fields); i++)
      if (waits_for(wait, fields[i]))
        wf_appendf(text, " %s(%d)", counter_names[fields[i]],
                   wait.count[fields[i]]);
    if (!wait.counters)
      wf_append(text, " expcnt(7)");
  } else if (paired_counter(name, &paired)) {
    wf_appendf(text, " 0x%x",
               field_value(wait, paired) << 8 | field_value(wait, WF_DSCNT));
  } else if (strcmp(name, "s_wait_idle") != 0) {
    wf_appendf(text, " %s0x%x",
               wf_starts_with(name, "s_waitcnt") ? "null, " : "",
               field_value(wait, last_counter(name)));
  }
}

// Moves the counters of `mask` out of `wait`, into an instruction.
static wf_instruction take_wait(wf_arena *arena, const char *name,
                                wf_wait *wait, unsigned mask) {
  wf_instruction instruction = {.opcode = wf_opcode_named(arena, name)};
  instruction.wait.counters = (uint16_t)(wait->counters & mask);
  for (wf_counter each = 0; each < WF_COUNTER_COUNT; each++)
    if (waits_for(instruction.wait, each))
      instruction.wait.count[each] = wait->count[each];
  wait->counters &= (uint16_t)~mask;
  return instruction;
}

static wf_instruction take_alu_wait(wf_arena *arena, wf_wait *wait) {
  wf_text fields = {.arena = arena};
  for (wf_counter each = WF_VA_VDST; each < WF_WAITABLE_COUNT; each++)
    if (waits_for(*wait, each))
      wf_appendf(&fields, "%sdepctr_%s(%d)", fields.length ? " " : "",
                 counter_names[each], wait->count[each]);
  wait->counters &= (1 << WF_COUNTER_COUNT) - 1;
  wf_operand operand = {.kind = WF_OPERAND_SYMBOL,
                        .text = wf_text_string(&fields)};
  return (wf_instruction){.opcode = wf_opcode_named(arena, "s_wait_alu"),
                          .operands = WF_COPY(arena, &operand, 1),
                          .operand_count = 1};
}

int wf_spell_wait(wf_arena *arena, wf_family family, wf_wait wait,
                  wf_instruction out[WF_COUNTER_COUNT]) {
  const unsigned legacy = 1 << WF_VMCNT | 1 << WF_EXPCNT | 1 << WF_LGKMCNT;
  const unsigned load_ds = 1 << WF_LOADCNT | 1 << WF_DSCNT;
  const unsigned store_ds = 1 << WF_STORECNT | 1 << WF_DSCNT;
  for (wf_counter each = 0; each < WF_WAITABLE_COUNT; each++)
    if (wait.count[each] >= wf_counter_limit(family, each))
      wait.counters &= (uint16_t)~(1U << each);
  int count = 0;
  if (!wf_family_has(family, WF_HAS_SPLIT_COUNTERS) && wait.counters & legacy)
    out[count++] = take_wait(arena, "s_waitcnt", &wait, legacy);
  if (waits_for(wait, WF_VSCNT))
    out[count++] = take_wait(arena, "s_waitcnt_vscnt", &wait, 1 << WF_VSCNT);
  if ((wait.counters & load_ds) == load_ds)
    out[count++] = take_wait(arena, "s_wait_loadcnt_dscnt", &wait, load_ds);
  if ((wait.counters & store_ds) == store_ds)
    out[count++] = take_wait(arena, "s_wait_storecnt_dscnt", &wait, store_ds);
  // This is the order in which llc prints them.
  static const wf_counter order[] = {
      WF_LOADCNT, WF_DSCNT, WF_EXPCNT, WF_STORECNT, WF_SAMPLECNT,
      WF_BVHCNT,  WF_KMCNT, WF_XCNT,   WF_ASYNCCNT, WF_TENSORCNT};
  for (int i = 0; i < WF_COUNT(order); i++)
    if (waits_for(wait, order[i]))
      out[count++] = take_wait(
          arena, wf_format(arena, "s_wait_%s", counter_names[order[i]]), &wait,
          1U << order[i]);
  if (wait.counters >> WF_COUNTER_COUNT)
    out[count++] = take_alu_wait(arena, &wait);
  assert(!wait.counters); // each has been spelt
  return count;
}
