// Results go to a few low registers, so that they meet. Most sources are high
// ones that nothing writes, or every instruction would wait for the last.
#include "kernels/machine.h"

#include "isa/instruction.h"
#include "reports/prose.h"

#include <assert.h>
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { QUIET_REGISTER = 48, BURST_REGISTER = 96, MOST_OPERANDS = 24 };

// ---- Harvesting

// They refer to their function, or need registers that they do not name.
static bool is_tied_down(const char *line) {
  static const char *const signs[] = {
      "%",        "@",      "INLINEASM", "BUNDLE",   "SI_",
      "ENDPGM",   "PC_B64", "MOVREL",    "GPR_IDX",  "KILL",
      "IMPLICIT", "CFI_",   "_term",     "V_DUAL",   "target-flags",
      "COPY",     "S_TRAP", "SCHED_",    "S_SETREG", "S_CLAUSE"};
  for (int i = 0; i < WF_COUNT(signs); i++)
    if (strstr(line, signs[i]))
      return true;
  return false;
}

static bool is_numbered_register(const char *word) {
  return word[0] == '$' && word[1] && strchr("vsa", word[1]) &&
         wf_starts_with(word + 2, "gpr") && isdigit((unsigned char)word[5]);
}

// Without what is said of liveness.
static void append_operands(wf_text *out, const char *line, size_t length) {
  static const char flags[] =
      "@(killed|renamable|dead|undef|internal|frame-setup|frame-destroy)";
  for (const char *at = line; at < line + length;) {
    size_t size = strcspn(at, " ");
    const char *word = wf_copy_text(out->arena, at, size);
    at += size + (at[size] == ' ');
    // For wave32 llc prints a half of this one, and reads only the whole.
    if (wf_starts_with(word, "$vcc_lo") && out->length &&
        strstr(out->data, "implicit"))
      word = wf_format(out->arena, "$vcc%s", word + strlen("$vcc_lo"));
    if (fnmatch(flags, word, FNM_EXTMATCH) != 0)
      wf_appendf(out, "%s%s", out->length ? " " : "", word);
    const char *implicit = out->length ? strrchr(out->data, ',') : NULL;
    if (implicit && !implicit[1])
      implicit = memrchr(out->data, ',', out->length - 1);
    if (!implicit || !is_numbered_register(word) ||
        !wf_starts_with(implicit, ", implicit"))
      continue;
    out->length = (size_t)(implicit - out->data) + wf_ends_with(word, ",");
    out->data[out->length] = 0;
  }
}

// Each keeps its kind, its size and its space, and loses its address. llc takes
// all that have none for one word, and would wait for each scalar load at the
// next store, so those become invariant.
static void append_memory(wf_text *out, const char *operands) {
  static const char *const joints[] = {" from ", " into ", " on "};
  const char *start = NULL, *separator = " :: ";
  int depth = 0;
  for (const char *at = operands; *at; at++) {
    start = *at == '(' && !depth++ ? at : start;
    if (*at != ')' || !start || --depth)
      continue;
    char *one = wf_copy_text(out->arena, start + 1, (size_t)(at - start - 1));
    const char *space = strstr(one, ", addrspace ");
    space = space ? wf_format(out->arena, "%s", space) : "";
    one[strcspn(one, ",")] = 0;
    for (int i = 0; i < WF_COUNT(joints); i++)
      if (strstr(one, joints[i]))
        *strstr(one, joints[i]) = 0;
    one += wf_starts_with(one, "volatile ") ? strlen("volatile ") : 0;
    bool scalar = strstr(out->data, " S_LOAD_") && !strstr(one, "invariant");
    wf_appendf(out, "%s(%s%s%s)", separator, scalar ? "invariant " : "", one,
               space);
    separator = ", ";
  }
}

const char *wf_instruction_kind(wf_arena *arena, const char *instruction) {
  const char *opcode = instruction, *memory = strstr(instruction, " :: ");
  while (*opcode && !isupper((unsigned char)*opcode))
    opcode++;
  return wf_format(arena, "%.*s%s", (int)strcspn(opcode, " "), opcode,
                   memory ? memory : "");
}

void wf_harvest_instructions(wf_arena *arena, const char *mir,
                             wf_strings *instructions) {
  const char *body = strstr(mir, "\nbody:");
  wf_strings lines = wf_split_lines(arena, body ? body : ""), kinds = {0};
  for (int i = 0; i < lines.count; i++) {
    const char *line = lines.items[i] + strspn(lines.items[i], " ");
    const char *memory = strstr(line, " :: ");
    if (!wf_is_instruction_line(true, lines.items[i]))
      continue;
    wf_text out = {.arena = arena};
    append_operands(&out, line,
                    memory ? (size_t)(memory - line) : strlen(line));
    append_memory(&out, memory ? memory : "");
    const char *kind = wf_instruction_kind(arena, out.data);
    if (is_tied_down(out.data) || wf_has_word(&kinds, kind))
      continue;
    *WF_PUSH(arena, &kinds) = kind;
    *WF_PUSH(arena, instructions) = out.data;
  }
}

// ---- Writing

typedef struct machine_writer {
  wf_random *random;
  wf_text text;
  int window;           // where a result may start
  unsigned branched_to; // a bit for each block
} machine_writer;

static int draw(const machine_writer *m, int bound) {
  return wf_random_below(m->random, bound);
}

static void append_tuple(machine_writer *m, const char *old, bool is_result,
                         int slot) {
  size_t length = wf_name_length(old + 1);
  bool scalar = old[1] == 's';
  bool half = !strncmp(old + length - 4, "_lo16", 5) ||
              !strncmp(old + length - 4, "_hi16", 5);
  int width = 1 - half;
  for (size_t i = 1; i <= length; i++)
    width += old[i] == '_';
  int alignment = width == 1 ? 1 : scalar && width > 2 ? 4 : 2;
  int first = is_result || draw(m, 100) < 35 ? draw(m, m->window)
                                             : QUIET_REGISTER + draw(m, 8);
  if (is_result && slot >= 0 && !half)
    first =
        scalar ? 72 + slot * width % 12 : BURST_REGISTER + slot * width % 120;
  first -= first % alignment;
  for (int i = 0; i < width; i++)
    wf_appendf(&m->text, "%c%cgpr%d", i ? '_' : '$', old[1], first + i);
  if (half)
    wf_append(&m->text, draw(m, 2) ? "_lo16" : "_hi16");
}

// Operands that were the same stay so, since they may be tied. `slot` is its
// place in a burst, or -1.
static void write_instruction(machine_writer *m, const char *line, int slot) {
  struct {
    const char *old;
    size_t start, length;
  } seen[MOST_OPERANDS];
  int count = 0;
  const char *sign = strstr(line, " = ");
  wf_append(&m->text, "    ");
  for (const char *at = line; *at;) {
    size_t length = *at == '$' ? 1 + wf_name_length(at + 1) : strcspn(at, "$");
    int same = 0;
    while (same < count && (wf_name_length(seen[same].old + 1) + 1 != length ||
                            memcmp(seen[same].old, at, length) != 0))
      same++;
    size_t start = m->text.length;
    if (!is_numbered_register(at)) {
      wf_append_bytes(&m->text, at, length);
    } else if (same < count) {
      wf_append(&m->text,
                wf_copy_text(m->text.arena, m->text.data + seen[same].start,
                             seen[same].length));
    } else {
      append_tuple(m, at, sign && at < sign, slot);
      seen[count].old = at;
      seen[count].start = start;
      seen[count].length = m->text.length - start;
      count += count + 1 < MOST_OPERANDS;
    }
    at += length;
  }
  wf_append(&m->text, "\n");
}

static machine_writer start(wf_arena *arena, wf_random *random, bool callable) {
  machine_writer m = {
      random, {.arena = arena}, 2 + wf_random_below(random, 9), 0};
  wf_appendf(&m.text,
             "--- |\n  target triple = \"" WF_PAL_TRIPLE "\"\n"
             "  define %svoid @test() { ret void }\n...\n---\nname: test\n"
             "machineFunctionInfo:\n  isEntryFunction: %s\nbody: |\n  bb.0:\n",
             callable ? "" : "amdgpu_ps ", callable ? "false" : "true");
  return m;
}

static const char *pick_instruction(const machine_writer *m,
                                    const wf_strings *instructions) {
  static const char *const moves[] = {
      "$vgpr0 = V_MOV_B32_e32 $vgpr1, implicit $exec",
      "$vgpr0 = V_OR_B32_e32 $vgpr1, $vgpr2, implicit $exec",
      "$sgpr0 = S_MOV_B32 $sgpr1",
      "$sgpr0 = S_CSELECT_B32 $sgpr1, 0, implicit $scc",
      "S_CMP_EQ_U32 $sgpr0, 0, implicit-def $scc"};
  return draw(m, 4) ? instructions->items[draw(m, instructions->count)]
                    : moves[draw(m, WF_COUNT(moves))];
}

static void write_burst(machine_writer *m, const wf_target *target,
                        const char *line) {
  int limit =
      wf_counter_limit(target->family, (wf_counter)draw(m, WF_COUNTER_COUNT));
  for (int i = (limit ? limit : 7) - 2 + draw(m, 5); i--;)
    write_instruction(m, line, i);
}

// Any block but the first may be branched to, so loops nest and interlock.
static void write_branch(machine_writer *m, int block, int blocks) {
  static const char *const tests[] = {
      "SCC0 %%bb.%d, implicit $scc", "SCC1 %%bb.%d, implicit $scc",
      "VCCNZ %%bb.%d, implicit $vcc", "EXECZ %%bb.%d, implicit $exec"};
  int to = 1 + draw(m, blocks - 1);
  if (to == block + 1 || !draw(m, 5))
    return;
  // No pass before the legalizer leaves a block that is never reached.
  bool may_jump = to > block && m->branched_to >> (block + 1) & 1;
  m->branched_to |= 1U << to;
  if (may_jump && draw(m, 2)) {
    wf_appendf(&m->text, "    S_BRANCH %%bb.%d\n", to);
    return;
  }
  const char *test = tests[draw(m, WF_COUNT(tests))];
  wf_appendf(&m->text, "    S_CBRANCH_%.*s %%bb.%d%s\n",
             (int)strcspn(test, " "), test, to, strchr(test, ','));
}

// Accesses are rarer in a harvest than arithmetic, and matter more.
static wf_strings pick_subset(machine_writer *m, const wf_strings *all) {
  wf_strings subset = {0};
  for (int wanted = 2 + draw(m, 4); subset.count < wanted;) {
    const char *line = all->items[draw(m, all->count)];
    if (!strstr(line, "V_") || strstr(line, " :: ") || !draw(m, 3))
      *WF_PUSH(m->text.arena, &subset) = line;
  }
  return subset;
}

const char *wf_write_machine_function(wf_arena *arena, wf_random *random,
                                      const wf_target *target,
                                      const wf_strings *instructions) {
  assert(instructions->count > 0);
  bool callable = wf_random_percent(random, 15);
  machine_writer m = start(arena, random, callable);
  wf_strings subset = pick_subset(&m, instructions);
  int blocks = draw(&m, 3) ? 2 + draw(&m, 5) : 1;
  for (int block = 0; block < blocks; block++) {
    if (block)
      wf_appendf(&m.text, "  bb.%d:\n", block);
    for (int left = draw(&m, 2 + 12 / blocks) + (blocks == 1) * 3; left--;)
      if (draw(&m, 100))
        write_instruction(&m, pick_instruction(&m, &subset), -1);
      else
        write_burst(&m, target, subset.items[draw(&m, subset.count)]);
    if (block + 1 < blocks)
      write_branch(&m, block, blocks);
  }
  wf_append(&m.text, callable ? "    S_SETPC_B64_return $sgpr30_sgpr31\n...\n"
                              : "    S_ENDPGM 0\n...\n");
  return m.text.data;
}

const char *wf_write_machine_sampler(wf_arena *arena, wf_random *random,
                                     const wf_strings *instructions) {
  machine_writer m = start(arena, random, false);
  for (int i = 0; i < 3 * instructions->count; i++)
    write_instruction(&m, instructions->items[i / 3], -1);
  wf_append(&m.text, "    S_ENDPGM 0\n...\n");
  return m.text.data;
}
