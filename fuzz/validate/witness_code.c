// Each completion of the residue becomes the weakest wait that gives it.
#include "validate/witness_code.h"

#include "waits/counters.h"

#include <assert.h>

typedef struct splicer {
  wf_arena *arena;
  const wf_machine *machine;
  wf_instructions out;
  wf_indexes landmarks;
} splicer;

static void add_wait(splicer *s, wf_wait wait) {
  wf_instruction spelt[WF_COUNTER_COUNT];
  int count = wait.counters
                  ? wf_spell_wait(s->arena, s->machine->device.target.family,
                                  wait, spelt)
                  : 0;
  for (int i = 0; i < count; i++)
    *WF_PUSH(s->arena, &s->out) = spelt[i];
}

static void wait_for_all(splicer *s) {
  wf_family family = s->machine->device.target.family;
  wf_queues queues = wf_wave_facts_of(family)->queues &
                     (WF_IN(LOAD) | WF_IN(STORE) | WF_IN(LDS) | WF_IN(SCALAR));
  wf_wait wait = {0};
  for (; queues; queues &= queues - 1)
    wait = wf_both_waits(
        wait, wf_wait_to_leave(family, (wf_queue)__builtin_ctz(queues), 0));
  add_wait(s, wait);
}

static void add_landmark(splicer *s, wf_instruction instruction) {
  *WF_PUSH(s->arena, &s->landmarks) = s->out.count;
  *WF_PUSH(s->arena, &s->out) = instruction;
}

static void add_end(splicer *s, wf_instruction instruction, wf_end end) {
  instruction.bits |= end.bits;
  instruction.scope = end.scope;
  add_landmark(s, end.widest ? wf_widen_access(s->machine, &instruction,
                                               s->machine->root)
                             : instruction);
}

static wf_counting counting_of(const splicer *s,
                               const wf_pair_question *question, int landmark) {
  return wf_counting_of(
      &s->machine->device, &s->out.items[s->landmarks.items[landmark]],
      question->first.space == WF_LOCAL ? WF_FLAT_LDS : WF_FLAT_GLOBAL);
}

static wf_wait wait_to_complete(const splicer *s,
                                const wf_pair_question *question,
                                int landmark) {
  wf_wait wait = {0};
  for (wf_queues queues =
           counting_of(s, question, landmark).joins & WF_COMPLETION_QUEUES;
       queues; queues &= queues - 1) {
    wf_queue queue = (wf_queue)__builtin_ctz(queues);
    int younger = 0;
    for (int later = landmark + 1; later < s->landmarks.count; later++)
      younger += (int)(counting_of(s, question, later).ages >> queue & 1);
    wait =
        wf_both_waits(wait, wf_wait_to_leave(s->machine->device.target.family,
                                             queue, younger));
  }
  return wait;
}

static void add_residue(splicer *s, const wf_pair_question *question) {
  const wf_residue *residue = &question->residue;
  wf_instruction actions[WF_MAX_CACHE_INSTRUCTIONS];
  wf_list_cache_instructions(s->machine, s->arena, actions);
  for (int issued = 0; issued <= residue->length; issued++) {
    wf_wait wait = {0};
    for (int each = 0; each <= issued; each++)
      if (residue->done[each] == issued)
        wait = wf_both_waits(wait, wait_to_complete(s, question, each));
    add_wait(s, wait);
    if (issued < residue->length)
      add_landmark(s, actions[residue->actions[issued]]);
  }
}

// Of a split barrier, a first end is the wait and a second the signal.
static int find_end(const wf_traced_kernel *kernel, int statement,
                    bool is_first) {
  int found = -1;
  for (int i = 0; i < kernel->statements.count && (found < 0 || is_first); i++)
    if (kernel->statements.items[i] == statement &&
        kernel->function.instructions.items[i].opcode->unit >= WF_UNIT_CONTROL)
      found = i;
  assert(found >= 0);
  return found;
}

// A scalar first end is followed by a move of its value, which must wait.
static void splice(splicer *s, const wf_traced_kernel *bare, int last_statement,
                   const wf_pair_question *question) {
  const wf_instruction *code = bare->function.instructions.items;
  int first = find_end(bare, 0, true),
      second = find_end(bare, last_statement, !last_statement);
  bool defers = question->first.route == WF_ROUTE_SCALAR && last_statement &&
                question->second.route != WF_ROUTE_SCALAR;
  int at = 0;
  for (; at < first && code[at].opcode->unit == WF_UNIT_SMEM; at++)
    *WF_PUSH(s->arena, &s->out) = code[at];
  wait_for_all(s);
  for (; at < bare->statements.count; at++) {
    if (at == first || at == second)
      add_end(s, code[at], at == first ? question->first : question->second);
    else if (!defers || at != first + 1)
      *WF_PUSH(s->arena, &s->out) = code[at];
    if (at == first && last_statement)
      add_residue(s, question);
    if (at == second)
      wait_for_all(s);
    if (at == second && defers)
      *WF_PUSH(s->arena, &s->out) = code[first + 1];
  }
}

bool wf_make_witness_code(wf_arena *arena, wf_engine *sound,
                          const wf_machine *machine, const wf_program *program,
                          const wf_pair_question *question,
                          wf_witness_code *code, wf_error *error) {
  code->threads = WF_NEW(arena, wf_code, program->threads.count);
  for (int t = 1; t < program->threads.count; t++)
    if (!wf_engine_lower(sound, arena, program, t, &code->threads[t], error))
      return false;
  wf_traced_kernel bare;
  if (!wf_engine_trace(sound, arena, program, 0, true, &bare, error))
    return false;
  splicer s = {.arena = arena, .machine = machine};
  splice(&s, &bare, program->threads.items->statements.count - 1, question);
  bare.function.instructions = s.out;
  code->threads[0] = (wf_code){WF_COPY(arena, &bare.function, 1), 1};
  code->landmarks = s.landmarks;
  return true;
}
