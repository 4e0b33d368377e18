// A mutation cuts, moves, repeats or rewords an instruction, or puts a fence
// before it. One that LLVM's verifier refuses is passed over.
#include "kernels/mutate.h"

#include "kernels/edit.h"
#include "kernels/lines.h"

#include <string.h>

typedef struct mutator {
  wf_kernel_lines lines;
  wf_random *random;
  int at; // an instruction with an effect
} mutator;

static int draw(const mutator *m, int bound) {
  return wf_random_below(m->random, bound);
}

static void move(mutator *m) {
  int step = draw(m, 2) ? 1 : -1;
  for (int left = 1 + draw(m, 4), at = m->at;
       left-- && at + step >= 0 && at + step < m->lines.count &&
       wf_is_instruction_line(m->lines.is_mir, m->lines.items[at + step]) &&
       !strstr(m->lines.items[at + step], "%bb.") &&
       !strstr(m->lines.items[at + step], "S_ENDPGM");
       at += step) {
    const char *other = m->lines.items[at + step];
    m->lines.items[at + step] = m->lines.items[at];
    m->lines.items[at] = other;
  }
}

static void put_before(mutator *m, const char *line) {
  m->lines.items[m->at] =
      wf_format(m->lines.arena, "%s\n%s", line, m->lines.items[m->at]);
}

static void repeat(mutator *m) {
  const char *line = m->lines.items[m->at];
  put_before(m, m->lines.is_mir || !wf_defined_value(m->lines.arena, line)
                    ? line
                    : wf_format(m->lines.arena, "  %%again%d = %s",
                                draw(m, 1 << 20), wf_opcode_of_line(line)));
}

// Puts another word of a row in place of one that the line has.
static void reword(mutator *m) {
  static const char *const rows[][5] = {
      {" monotonic", " acquire", " release", " acq_rel", " seq_cst"},
      {"\"wavefront\"", "\"workgroup\"", "\"agent\"", "\"agent-one-as\"",
       "\"workgroup-one-as\""},
      {"load volatile ", "load ", "load volatile ", "load ", "load volatile "},
      {"store volatile ", "store ", "store volatile ", "store ",
       "store volatile "},
      {"align 16", "align 8", "align 4", "align 2", "align 1"}};
  const char *line = m->lines.items[m->at];
  for (int tried = 0, row = draw(m, WF_COUNT(rows)); tried < WF_COUNT(rows);
       tried++, row = (row + 1) % WF_COUNT(rows))
    for (int i = 0; i < WF_COUNT(rows[row]); i++) {
      const char *at = strstr(line, rows[row][i]);
      if (!at)
        continue;
      int last = WF_COUNT(rows[row]) - 1;
      // Alignment only falls, or the kernel would promise too much.
      int other = row == WF_COUNT(rows) - 1 ? i + draw(m, last - i + 1)
                                            : draw(m, last + 1);
      m->lines.items[m->at] =
          wf_format(m->lines.arena, "%.*s%s%s", (int)(at - line), line,
                    rows[row][other], at + strlen(rows[row][i]));
      return;
    }
}

static void add_fence(mutator *m) {
  static const char *const scopes[] = {"wavefront", "workgroup", "agent"},
                           *const orderings[] = {"acquire", "release",
                                                 "seq_cst"};
  const char *scope = scopes[draw(m, WF_COUNT(scopes))];
  put_before(m, wf_format(m->lines.arena, "  fence syncscope(\"%s\") %s", scope,
                          orderings[draw(m, WF_COUNT(orderings))]));
}

static wf_kernel_text change(wf_arena *arena, wf_random *random,
                             const wf_kernel_text *kernel) {
  static void (*const changes[])(mutator *) = {move,   repeat, move,
                                               reword, reword, add_fence};
  bool cuts = wf_random_percent(random, 35);
  wf_kernel_edits edits = wf_list_kernel_edits(
      arena, kernel, cuts && !kernel->is_mir && wf_random_percent(random, 50));
  if (!edits.count)
    return *kernel;
  const wf_kernel_edit *edit =
      &edits.items[wf_random_below(random, edits.count)];
  if (cuts || edit->kind != WF_CUT_INSTRUCTION)
    return edit->kind == WF_CUT_FLAG ? *kernel
                                     : wf_edit_kernel(arena, kernel, edit, 1);
  mutator m = {wf_split_kernel(arena, kernel), random, edit->line};
  changes[draw(&m, kernel->is_mir ? 3 : WF_COUNT(changes))](&m);
  return (wf_kernel_text){kernel->is_mir, wf_join_lines(&m.lines),
                          kernel->flags};
}

wf_kernel_text wf_mutate_kernel(const wf_kernel_judge *judge, wf_arena *arena,
                                wf_random *random,
                                const wf_kernel_text *kernel) {
  wf_arena *drafts = wf_arena_new();
  wf_kernel_text mutant = *kernel;
  for (int left = 1 + wf_random_below(random, 6); left--;) {
    wf_kernel_text next = change(drafts, random, &mutant);
    wf_error ignored;
    if (wf_is_valid_kernel(judge, &next, &ignored))
      mutant = next;
  }
  mutant = wf_copy_kernel(arena, &mutant);
  wf_arena_free(drafts);
  return mutant;
}
