// An obligation is on one effect, and covers every pair of which that effect is
// the flag, the barrier, the DMA or the later end.
#include "pairs/inquiry.h"

#include "pairs/aliasing.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

static const char *describe(const wf_inquiry *q, wf_obligation_kind kind,
                            int effect) {
  static const char *const phrases[WF_OBLIGATION_KIND_COUNT] = {
      [WF_OBLIGATION_MEANING] =
          "each instruction has a meaning, and each access a source",
      [WF_OBLIGATION_REGISTER_WAITS] =
          "registers are not touched while in flight",
      [WF_OBLIGATION_PRECAUTIONS] =
          "the code keeps the waits that no axiom can judge",
      [WF_OBLIGATION_VOLATILE_NUMBER] = "is performed, and reaches memory",
      [WF_OBLIGATION_VOLATILE_ORDER] =
          "follows the volatile accesses before it",
      [WF_OBLIGATION_RELEASE] = "comes after the accesses that are released",
      [WF_OBLIGATION_ACQUIRE] =
          "comes before the accesses that it acquires for",
      [WF_OBLIGATION_RELAY] = "passes on what was acquired",
      [WF_OBLIGATION_ONWARD] = "lets another wave pass on what is released",
      [WF_OBLIGATION_SEQ_CST] = "follows the atomic writes before it",
      [WF_OBLIGATION_SCOPE] = "is performed, and at its scope",
      [WF_OBLIGATION_BARRIER] = "is signalled and waited for",
      [WF_OBLIGATION_DMA] =
          "keeps its order with the accesses that it may alias",
      [WF_OBLIGATION_SCALAR_LOAD] =
          "is scalar, and keeps its order with the writes that it may alias",
      [WF_OBLIGATION_WAIT] = "completes what it covers"};
  assert(phrases[kind]);
  return effect == WF_NO_EFFECT
             ? phrases[kind]
             : wf_format(q->arena, "the %s %s",
                         wf_describe_effect(q->arena, &q->effects[effect]),
                         phrases[kind]);
}

wf_obligation *wf_check_of(wf_inquiry *q, wf_obligation_kind kind, int effect) {
  wf_obligations *checks = &q->verdict.checks;
  int key[] = {(int)kind, effect};
  int *number = WF_MAP_GET(q->arena, &q->checks, key, sizeof key, int);
  if (!*number) {
    *number =
        1 + wf_add_obligation(q->arena, checks, kind, (wf_node_site){0, effect},
                              (wf_node_site){WF_NO_THREAD, WF_NO_NODE});
    checks->items[*number - 1].subject = describe(q, kind, effect);
    checks->items[*number - 1].lines[0] =
        effect == WF_NO_EFFECT ? 0 : q->effects[effect].line;
  }
  return &checks->items[*number - 1];
}

int wf_owner_of_pair(wf_obligation_kind kind, int first, int second) {
  return kind == WF_OBLIGATION_ACQUIRE ? first : second;
}

const char *wf_name_effect(const wf_inquiry *q, int effect) {
  const char *noun = wf_describe_effect(q->arena, &q->effects[effect]);
  int line = q->effects[effect].line;
  return line ? wf_format(q->arena, "the %s at line %d", noun, line)
              : wf_format(q->arena, "the added %s", noun);
}

void wf_doubt(wf_inquiry *q, wf_obligation_kind kind, int effect,
              const char *format, ...) {
  wf_obligation *check = wf_check_of(q, kind, effect);
  if (check->reason || check->state == WF_BROKEN)
    return;
  wf_error reason;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason.message, sizeof reason.message, format, arguments);
  va_end(arguments);
  wf_doubt_obligation(check, wf_format(q->arena, "%s", reason.message));
}

wf_open_fault *wf_new_open_fault(wf_inquiry *q, wf_obligation_kind kind,
                                 int effect, const void *key, size_t length) {
  wf_obligation *check = wf_check_of(q, kind, effect);
  int number = (int)(check - q->verdict.checks.items);
  wf_break_obligation(check);
  uint64_t hash = XXH3_64bits_withSeed(key, length, (uint64_t)number);
  bool *seen = WF_MAP_GET(q->arena, &q->faults, &hash, sizeof hash, bool);
  if (*seen)
    return NULL;
  *seen = true;
  wf_open_fault *fault = WF_PUSH(q->arena, &q->verdict.faults);
  *fault = (wf_open_fault){.obligation = number,
                           .effects = {WF_NO_EFFECT, WF_NO_EFFECT}};
  return fault;
}

void wf_add_wrong_code(wf_inquiry *q, wf_obligation_kind kind, int owner,
                       const int effects[2], const wf_code_site *from,
                       const wf_code_site *to, const char *word,
                       const char *summary) {
  wf_open_fault *fault = wf_new_open_fault(q, kind, owner, word, strlen(word));
  if (!fault)
    return;
  fault->effects[0] = effects[0];
  fault->effects[1] = effects[1];
  fault->kind = WF_FAULT_WRONG_CODE;
  fault->signature = wf_format(q->arena, "wrong-code:%s", word);
  fault->summary = summary;
  if (from)
    *WF_PUSH(q->arena, &fault->path) = from->instruction;
  if (to)
    *WF_PUSH(q->arena, &fault->path) = to->instruction;
}

static const wf_pointee *pointee_in(const wf_effect *effect, unsigned space) {
  return effect->kind == WF_EFFECT_COPY && space == WF_LOCAL ? effect->local_end
                                                             : effect->pointee;
}

wf_overlap wf_effects_overlap(const wf_inquiry *q, int first, int second,
                              unsigned space) {
  const wf_effect *a = &q->effects[first], *b = &q->effects[second];
  const wf_block_order *order = &q->source.order;
  wf_flow_spot from = q->source.spots[first], to = q->source.spots[second];
  if (!(a->spaces & b->spaces & space) || !wf_reaches(order, from, to))
    return WF_OVERLAP_NEVER;
  bool ahead = wf_is_ahead(order, from, to);
  return wf_pointees_overlap(
      pointee_in(a, space), pointee_in(b, space),
      (wf_succession){.same_trip = ahead,
                      .later_trip = !ahead || wf_reaches(order, to, from),
                      .in_kernel_lds =
                          space == WF_LOCAL && q->source.function->is_kernel});
}

static int effect_of_site(const wf_code_site *site, int index) {
  return index < site->effects.count
             ? site->effects.items[index]
             : site->merged.items[index - site->effects.count];
}

wf_overlap wf_sites_overlap(const wf_inquiry *q, const wf_code_site *first,
                            const wf_code_site *second, unsigned space) {
  bool certain = first->effects.count && second->effects.count,
       possible = !certain;
  for (int i = 0; i < first->effects.count + first->merged.count; i++)
    for (int j = 0; j < second->effects.count + second->merged.count; j++) {
      wf_overlap each = wf_effects_overlap(q, effect_of_site(first, i),
                                           effect_of_site(second, j), space);
      possible |= each != WF_OVERLAP_NEVER;
      certain &= each == WF_OVERLAP_CERTAIN || i >= first->effects.count ||
                 j >= second->effects.count;
    }
  return certain    ? WF_OVERLAP_CERTAIN
         : possible ? WF_OVERLAP_POSSIBLE
                    : WF_OVERLAP_NEVER;
}

wf_overlap wf_overlap_as_scalar(const wf_inquiry *q, const wf_code_site *load,
                                int write, wf_overlap overlap) {
  if (overlap != WF_OVERLAP_CERTAIN)
    return overlap;
  const wf_effect *effect = &q->effects[load->effects.items[0]];
  const wf_pointee *read = effect->pointee,
                   *written = pointee_in(&q->effects[write], WF_GLOBAL);
  // A load of constant memory can lose its label too.
  bool may_be_another =
      !load->note.label && q->source.function->reads_constants;
  // A wide load is split, or cut down to the part that is used.
  bool may_miss =
      q->layout.code[load->instruction].opcode->bytes < read->bytes &&
      wf_are_neighbours(read, written) &&
      !(wf_have_same_address(read, written) && written->bytes >= read->bytes);
  return may_be_another || may_miss ? WF_OVERLAP_POSSIBLE : overlap;
}
