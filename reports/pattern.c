// A pattern is a sequence of *steps*, with gaps that take only what could not
// mend the fault: arithmetic, comments, and the waits that the faulty code has
// there too. So whatever a compiler adds, moves or strengthens breaks the
// match, and new registers or another schedule of arithmetic do not.
#include "reports/pattern.h"

#include "reports/code.h"
#include "reports/prose.h"

#include <regex.h>
#include <string.h>

#define LINE_END ".*$[[:space:]]+"

// How much of a function is in its pattern. Each is more than the one before.
typedef enum grain {
  WINDOW,    // the memory operations from the fault's first to its last
  ACCESSES,  // all of them
  MNEMONICS, // the arithmetic too
  OPERANDS,  // every instruction, with its registers and numbers
} grain;

typedef struct builder {
  wf_arena *arena;
  const wf_finding *finding;
  grain grain;
  wf_place function;
  wf_text file_check, posix;
  bool in_regex;
  wf_strings steps;
  wf_strings gap;    // what the faulty code has since the last step
  bool scalar_waits; // matter to the fault
  // The register of a hazard, as an operand of its two instructions; or -1.
  struct {
    int instruction, operand;
  } uses[2];
  int group; // of the expression that took that register, or 0
} builder;

// ---- Spelling

static void set_regex(builder *work, bool in_regex) {
  if (work->in_regex != in_regex)
    wf_append(&work->file_check, in_regex ? "{{" : "}}");
  work->in_regex = in_regex;
}

static const char *escaped(wf_arena *arena, const char *words) {
  wf_text text = {.arena = arena};
  for (const char *c = words; *c; c++)
    wf_appendf(&text, "%s%c", strchr("\\^$.|?*+()[]{}", *c) ? "\\" : "", *c);
  return wf_text_string(&text);
}

static void put_regex(builder *work, const char *regex) {
  set_regex(work, true);
  wf_append(&work->file_check, regex);
  wf_append(&work->posix, regex);
}

static void put_words(builder *work, const char *words) {
  if (strpbrk(words, "[{")) { // which FileCheck could take for its own
    put_regex(work, escaped(work->arena, words));
    return;
  }
  set_regex(work, false);
  wf_append(&work->file_check, words);
  wf_append(&work->posix, escaped(work->arena, words));
}

static int count_groups(const char *regex) {
  int count = 0;
  for (const char *c = regex; *c; c += *c == '\\' ? 2 : 1)
    count += *c == '(';
  return count;
}

// ---- The parts of a function

static const wf_instruction *instruction_at(const builder *work, int index) {
  wf_place place = work->function;
  place.instruction = index;
  return wf_found_instruction(work->finding, place);
}

static bool is_named(const builder *work, int index) {
  wf_place place = work->function;
  place.instruction = index;
  return wf_fault_names(work->finding->fault, place);
}

static bool is_wrong_code(const wf_finding *finding) {
  return finding->fault->kind == WF_FAULT_WRONG_CODE;
}

// The label before it that the instruction branches to, or -1.
static int loop_head(const builder *work, int index) {
  const wf_instruction *branch = instruction_at(work, index);
  if (branch->opcode->unit != WF_UNIT_CONTROL || !branch->operand_count ||
      branch->operands->kind != WF_OPERAND_LABEL)
    return -1;
  while (index-- > 0) {
    const wf_instruction *label = instruction_at(work, index);
    if (label->opcode->unit == WF_UNIT_LABEL &&
        label->operands->number == branch->operands->number)
      break;
  }
  return index;
}

typedef struct window {
  int first, last;
} window;

// A cure may stand anywhere on a path between the fault's instructions, so the
// window takes in each loop that it touches.
static window find_window(const builder *work) {
  int count = wf_found_function(work->finding, work->function)->count;
  window found = {count, -1};
  for (int i = 0; i <= count; i++)
    if (is_named(work, i) || work->grain > WINDOW) {
      found.first = i < found.first ? i : found.first;
      found.last = i;
    }
  if (found.last == count ||
      work->finding->fault->kind == WF_FAULT_INVISIBLE_WRITE)
    found.last = count - 1;
  for (int i = 0; i < count; i++) {
    int head = loop_head(work, i);
    if (head < 0 || i < found.first || head > found.last ||
        (head >= found.first && i <= found.last))
      continue;
    found = (window){head < found.first ? head : found.first,
                     i > found.last ? i : found.last};
    i = -1;
  }
  return found;
}

static bool waits_only_for_scalars(const wf_instruction *instruction) {
  return instruction->opcode->unit == WF_UNIT_WAIT &&
         instruction->wait.counters &&
         !(instruction->wait.counters & ~(1u << WF_LGKMCNT | 1u << WF_KMCNT));
}

// Where they guard only the kernel's arguments, they come and go with those.
static bool do_scalar_waits_matter(const builder *work, window span) {
  const wf_fault *fault = work->finding->fault;
  bool matter = false;
  for (int i = 0; i < fault->repair.count; i++)
    matter |= fault->repair.items[i].instruction.wait.counters &
              (1u << WF_LGKMCNT | 1u << WF_KMCNT | 1u << WF_XCNT);
  for (int i = span.first; i <= span.last; i++) {
    wf_unit unit = instruction_at(work, i)->opcode->unit;
    matter |=
        is_named(work, i) &&
        (unit == WF_UNIT_DS || unit == WF_UNIT_FLAT || unit == WF_UNIT_SMEM);
  }
  return matter;
}

static bool overlap(const wf_operand *a, const wf_operand *b) {
  return a->kind == b->kind && a->kind >= WF_OPERAND_SGPR &&
         a->kind <= WF_OPERAND_AGPR && a->number < b->number + b->width &&
         b->number < a->number + a->width;
}

// A hazard is on the result of the first instruction or on that of the second.
static void find_hazard_register(builder *work) {
  const wf_fault *fault = work->finding->fault;
  work->uses[0].instruction = work->uses[1].instruction = -1;
  if (!wf_starts_with(fault->signature, "hazard:") ||
      !fault->witness.events.count)
    return;
  wf_place start = fault->witness.events.items->place;
  const wf_instruction *first = wf_found_instruction(work->finding, start),
                       *second =
                           wf_found_instruction(work->finding, fault->place);
  if (!first || !second || start.function != work->function.function ||
      fault->place.function != start.function)
    return;
  bool on_source = strcmp(fault->signature, "hazard:source") == 0;
  for (int i = 0; i < first->operand_count; i++)
    for (int k = 0; k < second->operand_count; k++)
      if ((on_source ? !k : !i) &&
          overlap(&first->operands[i], &second->operands[k])) {
        work->uses[0].instruction = start.instruction;
        work->uses[0].operand = i;
        work->uses[1].instruction = fault->place.instruction;
        work->uses[1].operand = k;
        return;
      }
}

// ---- Gaps

static bool ends_function(const wf_instruction *instruction) {
  return wf_starts_with(instruction->opcode->name, "s_endpgm") ||
         wf_starts_with(instruction->opcode->name, "s_setpc") ||
         wf_starts_with(instruction->opcode->name, "s_set_pc");
}

static bool is_step(const builder *work, int index) {
  const wf_instruction *instruction = instruction_at(work, index);
  const wf_opcode *opcode = instruction->opcode;
  bool paces = opcode->unit == WF_UNIT_WAIT ||
               wf_starts_with(opcode->name, "s_wait") ||
               wf_starts_with(opcode->name, "s_nop") ||
               wf_starts_with(opcode->name, "s_delay") ||
               wf_starts_with(opcode->name, "s_clause");
  if (work->grain == OPERANDS)
    return !paces || !is_wrong_code(work->finding);
  if (paces)
    return false;
  if (opcode->unit == WF_UNIT_MARKER)
    return is_named(work, index) && !is_wrong_code(work->finding);
  if (work->grain == MNEMONICS)
    return true;
  return wf_orders_memory(instruction) || opcode->unit == WF_UNIT_LABEL ||
         wf_starts_with(opcode->name, "s_branch") ||
         loop_head(work, index) >= 0 || ends_function(instruction) ||
         (is_named(work, index) && !is_wrong_code(work->finding));
}

// The starts of the lines that any gap takes. Of the scalar instructions, those
// that can mend a fault start with s_barrier, s_dcache or s_wait.
static const char *usual_gap(const builder *work) {
  bool wrong_code = is_wrong_code(work->finding);
  if (work->grain >= MNEMONICS)
    return wrong_code ? ";|s_wait|s_nop|s_delay|s_clause" : ";";
  if (wrong_code)
    return ";|v_|s_[^b]";
  if (work->scalar_waits)
    return ";|v_|s_[^bdw]|s_de";
  return wf_counter_limit(work->finding->target.family, WF_KMCNT)
             ? ";|v_|s_[^bdw]|s_de|s_wait_kmcnt"
             : ";|v_|s_[^bdw]|s_de|s_waitcnt lgkmcnt";
}

static void allow(builder *work, const char *regex) {
  if (!wf_has_word(&work->gap, regex))
    *WF_PUSH(work->arena, &work->gap) = regex;
}

// llc spells every field of a wait for nothing.
static const char *idle_wait(const builder *work) {
  wf_family family = work->finding->target.family;
  return wf_format(work->arena, "s_waitcnt vmcnt\\(%d\\).*lgkmcnt\\(%d\\)",
                   wf_counter_limit(family, WF_VMCNT),
                   wf_counter_limit(family, WF_LGKMCNT));
}

static void add_to_gap(builder *work, const wf_instruction *instruction) {
  wf_arena *arena = work->arena;
  const char *name = instruction->opcode->name;
  if (wf_starts_with(name, "s_wait")) {
    if (is_wrong_code(work->finding) ||
        (!work->scalar_waits && waits_only_for_scalars(instruction)))
      return;
    if (!strcmp(name, "s_waitcnt") && !instruction->wait.counters)
      allow(work, idle_wait(work));
    const char *text = wf_instruction_text(arena, instruction);
    const char *scalar = work->scalar_waits ? NULL : strstr(text, " lgkmcnt");
    if (scalar)
      text = wf_copy_text(arena, text, (size_t)(scalar - text));
    allow(work, instruction->opcode->unit != WF_UNIT_WAIT
                    ? name
                    : wf_format(arena, "%s%s", escaped(arena, text),
                                work->scalar_waits ? "$" : "( lgkm|$)"));
    *WF_PUSH(arena, &work->steps) = wf_format(arena, "(%s)", text);
  } else if (instruction->opcode->unit != WF_UNIT_MARKER &&
             !wf_starts_with(name, "v_") && !wf_starts_with(name, "s_de") &&
             !(wf_starts_with(name, "s_") && !strchr("bd", name[2]))) {
    allow(work, name);
  }
}

static void put_gap(builder *work) {
  put_regex(work, wf_format(work->arena, "(" LINE_END "(%s%s%s))*" LINE_END,
                            usual_gap(work), work->gap.count ? "|" : "",
                            wf_joined(work->arena, &work->gap, "|")));
  work->gap.count = 0;
}

// ---- Steps

static const char *operand_text(wf_arena *arena, const wf_instruction *whole,
                                int index) {
  wf_instruction bare = {.opcode = whole->opcode,
                         .operands = &whole->operands[index],
                         .operand_count = 1};
  if (whole->opcode->unit == WF_UNIT_MARKER)
    bare.opcode = wf_opcode_named(arena, "v_mov_b32");
  return strrchr(wf_instruction_text(arena, &bare), ' ') + 1;
}

static const char *register_text(const builder *work, int use) {
  return operand_text(work->arena,
                      instruction_at(work, work->uses[use].instruction),
                      work->uses[use].operand);
}

// FileCheck can refer back only to one of a pattern's first groups.
static void put_hazard_register(builder *work, int use) {
  static const char any[] = "[vsa][0-9]+";
  const char *text = register_text(work, use);
  int groups = count_groups(wf_text_string(&work->posix));
  if (work->group) {
    set_regex(work, false);
    wf_append(&work->file_check, "[[R]]");
    wf_appendf(&work->posix, "\\%d", work->group);
  } else if (groups < 4 && !strchr(text, '[') &&
             strcmp(text, register_text(work, !use)) == 0) {
    set_regex(work, false);
    wf_appendf(&work->file_check, "[[R:%s]]", any);
    wf_appendf(&work->posix, "(%s)", any);
    work->group = groups + 1;
  } else {
    put_words(work, text);
  }
  put_regex(work, "(,| |$)");
}

// A marker stands for any use of its register, such as a store.
static void put_hazard_step(builder *work, int use) {
  const wf_instruction *instruction =
      instruction_at(work, work->uses[use].instruction);
  const char *name = instruction->opcode->name;
  if (instruction->opcode->unit == WF_UNIT_MARKER) {
    name = "a use of";
    put_regex(work, "(; out|; use|[a-z]+_store|v_mov_b32[^,]*,).* ");
  } else {
    put_words(work, wf_format(work->arena, "%s ", name));
    for (int i = 0; i < work->uses[use].operand; i++)
      put_regex(work, "[^,]*, ");
  }
  put_hazard_register(work, use);
  *WF_PUSH(work->arena, &work->steps) = wf_format(
      work->arena, "%s %s", name, work->group ? "R" : register_text(work, use));
}

static void put_operands(builder *work, const wf_instruction *instruction) {
  wf_arena *arena = work->arena;
  for (int i = 0; i < instruction->operand_count; i++) {
    const wf_operand *operand = &instruction->operands[i];
    const char *text = escaped(arena, operand_text(arena, instruction, i));
    if (operand->kind == WF_OPERAND_NUMBER && !operand->text)
      put_regex(work, wf_format(arena, "[^c]* (%lld|0x%x|%s)",
                                (long long)operand->number,
                                (unsigned)operand->number, text));
    else if (operand->kind >= WF_OPERAND_SGPR &&
             operand->kind <= WF_OPERAND_AGPR)
      put_regex(work, wf_format(arena, ".*%s", text));
  }
  if (instruction->offset)
    put_regex(work, wf_format(arena, ".* offset0?:%d", instruction->offset));
}

// Every cache bit and scope has a "c" in its name, and no register of an access
// has. Returns those that it has.
static const char *put_cache_bits(builder *work,
                                  const wf_instruction *instruction) {
  wf_arena *arena = work->arena;
  char *rest,
      *line = wf_format(arena, "%s", wf_instruction_text(arena, instruction));
  strtok_r(line, " ", &rest);
  wf_text bits = {.arena = arena};
  for (char *word; (word = strtok_r(NULL, " ", &rest));) {
    if (!strchr(word, 'c') && strcmp(word, "lds") != 0)
      continue;
    put_regex(work, "[^c]*");
    put_words(work, word);
    wf_appendf(&bits, " %s", word);
  }
  put_regex(work, "[^c]*$");
  return wf_text_string(&bits);
}

static void put_step(builder *work, int index) {
  wf_arena *arena = work->arena;
  const wf_instruction *instruction = instruction_at(work, index);
  const wf_opcode *opcode = instruction->opcode;
  const char *step = opcode->name;
  for (int use = 0; use < 2 && work->grain < OPERANDS; use++)
    if (work->uses[use].instruction == index) {
      put_hazard_step(work, use);
      return;
    }
  if (opcode->unit == WF_UNIT_LABEL) {
    put_regex(work, "[^ ]*:");
    step = "a label";
  } else if (opcode->unit == WF_UNIT_WAIT || opcode->verb == WF_VERB_CACHE) {
    step = wf_instruction_text(arena, instruction);
    put_words(work, step);
    put_regex(work, "$");
  } else {
    put_words(work, opcode->unit == WF_UNIT_MARKER ? "; " : "");
    put_words(work, step);
    if (work->grain == OPERANDS)
      put_operands(work, instruction);
    else if (instruction->operand_count)
      put_words(work, " ");
    if (wf_orders_memory(instruction))
      step = wf_format(arena, "%s%s", step, put_cache_bits(work, instruction));
  }
  *WF_PUSH(arena, &work->steps) = step;
}

// A store may keep a result alive, unless the fault is that a store is missing.
static void put_function(builder *work, wf_place function) {
  work->function = function;
  window span = find_window(work);
  work->scalar_waits = do_scalar_waits_matter(work, span);
  find_hazard_register(work);
  bool started = work->grain > WINDOW;
  int last_line = 0;
  if (started && !work->finding->program)
    put_regex(work, "^[^ ]+:"); // The assembly that is tried has another name.
  else if (started)
    put_regex(work, wf_format(work->arena, "^P%d%s:", function.thread,
                              function.function ? "\\.[^ ]*" : ""));
  for (int i = span.first; i <= span.last; i++) {
    const wf_instruction *instruction = instruction_at(work, i);
    if (!is_step(work, i)) {
      if (started)
        add_to_gap(work, instruction);
      continue;
    }
    if (ends_function(instruction) && work->grain < OPERANDS &&
        !strstr(work->finding->fault->signature, "lost-write"))
      allow(work,
            work->grain == MNEMONICS ? "v_|s_|[a-z]+_store" : "[a-z]+_store");
    // FileCheck's time grows with the square of the number of gaps.
    bool adjacent = work->grain >= MNEMONICS && !work->gap.count && last_line &&
                    instruction->line == last_line + 1;
    if (adjacent)
      put_regex(work, instruction->opcode->unit == WF_UNIT_LABEL
                          ? ".*[[:space:]]"
                          : ".*[[:space:]] ");
    else if (started)
      put_gap(work);
    started = true;
    last_line = instruction->line;
    put_step(work, i);
  }
}

// ---- Patterns

typedef WF_LIST(wf_place) functions;

static wf_code_pattern build(wf_arena *arena, const wf_finding *finding,
                             const functions *parts, grain how) {
  builder work = {.arena = arena,
                  .finding = finding,
                  .grain = how,
                  .file_check.arena = arena,
                  .posix.arena = arena};
  for (int i = 0; i < parts->count; i++) {
    if (i)
      put_regex(&work, "(" LINE_END ")+");
    put_function(&work, parts->items[i]);
  }
  set_regex(&work, false);
  return (wf_code_pattern){
      .scope = parts->count == 1 && finding->program ? *parts->items
                                                     : (wf_place){.thread = -1},
      .file_check = wf_text_string(&work.file_check),
      .posix = wf_text_string(&work.posix),
      .steps = how < MNEMONICS ? work.steps : (wf_strings){0},
      .between = is_wrong_code(finding)
                     ? "no other access to memory"
                     : "no other access, cache action or wait that matters"};
}

// As FileCheck reads it: a run of spaces and tabs is one space.
static const char *canonical(wf_arena *arena, const char *start,
                             const char *end) {
  wf_text text = {.arena = arena};
  for (const char *c = start; c < end; c++)
    if (!strchr(" \t", *c))
      wf_append_bytes(&text, c, 1);
    else if (c + 1 == end || !strchr(" \t", c[1]))
      wf_append(&text, " ");
  return wf_text_string(&text);
}

const char *wf_match_pattern(wf_arena *arena, const wf_code_pattern *pattern,
                             const char *assembly) {
  const char *start = assembly, *end = assembly + strlen(assembly);
  if (pattern->scope.thread >= 0) {
    start = strstr(assembly, wf_format(arena, "\nP%d%s", pattern->scope.thread,
                                       pattern->scope.function ? "." : ":"));
    end = start ? strstr(start, ".Lfunc_end") : NULL;
  }
  regex_t regex;
  if (!end || !*pattern->posix ||
      regcomp(&regex, pattern->posix, REG_EXTENDED | REG_NEWLINE))
    return NULL;
  const char *text = canonical(arena, start, end);
  regmatch_t match;
  bool found = regexec(&regex, text, 1, &match, 0) == 0;
  regfree(&regex);
  if (!found)
    return NULL;
  while (match.rm_so && text[match.rm_so - 1] != '\n')
    match.rm_so--;
  size_t length = (size_t)(match.rm_eo - match.rm_so);
  start = text + match.rm_so;
  return wf_copy_text(arena, start, length + strcspn(start + length, "\n"));
}

// The first grain that tells the faulty function from the repaired one.
static wf_code_pattern pattern_of_repair(wf_arena *arena,
                                         const wf_finding *finding,
                                         wf_place function) {
  static const grain grains[] = {WINDOW, ACCESSES, OPERANDS};
  const char *faulty = wf_assembly_text(arena, finding, finding->threads),
             *repaired = wf_assembly_text(arena, finding,
                                          wf_repaired_code(arena, finding));
  wf_code_pattern pattern;
  for (int i = 0; i < WF_COUNT(grains); i++) {
    pattern = build(arena, finding, &(functions){&function, 1, 1}, grains[i]);
    if (wf_match_pattern(arena, &pattern, faulty) &&
        !wf_match_pattern(arena, &pattern, repaired))
      break;
  }
  return pattern;
}

// The order of accesses says nothing if one is scalar, as the loads of
// arguments are, or if two that look the same may have changed places.
static bool shows_in_accesses(const wf_finding *finding, wf_place function) {
  const wf_fault *fault = finding->fault;
  const wf_thread *thread = &finding->program->threads.items[function.thread];
  bool may_be_scalar = strstr(fault->signature, ":lost-load");
  for (int i = 0; i < fault->witness.events.count; i++) {
    const wf_instruction *seen =
        wf_found_instruction(finding, fault->witness.events.items[i].place);
    may_be_scalar |= seen && seen->opcode->unit == WF_UNIT_SMEM;
  }
  for (int i = 0; may_be_scalar && i < thread->statements.count; i++)
    if (thread->statements.items[i].pointer == WF_POINTER_UNIFORM)
      return false;
  if (!strstr(finding->fault->signature, ":order"))
    return true;
  const wf_instructions *code = wf_found_function(finding, function);
  for (const wf_instruction *a = code->items; a < code->items + code->count;
       a++)
    for (const wf_instruction *b = code->items; b < a; b++)
      if (wf_orders_memory(a) && a->opcode->verb != WF_VERB_CACHE &&
          a->opcode->hash == b->opcode->hash && a->bits == b->bits &&
          a->scope == b->scope)
        return false;
  return true;
}

// With no repair, only the blame can say where the fault is and what it is
// like. Without that, the pattern is all the code that may hold it.
static wf_code_pattern pattern_of_code(wf_arena *arena,
                                       const wf_finding *finding) {
  const wf_blame *blame = &finding->blame;
  if (!finding->program)
    return build(arena, finding, &(functions){&(wf_place){0}, 1, 1}, OPERANDS);
  bool placed = blame->site.known && is_wrong_code(finding),
       anywhere =
           !placed && (strstr(finding->fault->signature, ":value") ||
                       !wf_found_function(finding, finding->fault->place));
  int thread = placed ? blame->site.kernel : finding->fault->place.thread;
  functions parts = {0};
  for (int t = 0; t < finding->program->threads.count; t++)
    for (int f = finding->threads[t].count - 1; f >= 0;
         f--) // as llc prints them
      if ((anywhere || t == thread) && !(placed && parts.count))
        *WF_PUSH(arena, &parts) = (wf_place){t, f, 0};
  return build(arena, finding, &parts,
               !placed                                    ? OPERANDS
               : blame->site.arithmetic                   ? MNEMONICS
               : shows_in_accesses(finding, *parts.items) ? ACCESSES
                                                          : OPERANDS);
}

wf_code_patterns wf_fault_patterns(wf_arena *arena, const wf_finding *finding) {
  wf_code_patterns patterns = {0};
  for (int t = 0; t < wf_found_threads(finding); t++)
    for (int f = finding->threads[t].count - 1; f >= 0; f--)
      if (wf_repair_touches(finding->fault, (wf_place){t, f, 0}))
        *WF_PUSH(arena, &patterns) =
            pattern_of_repair(arena, finding, (wf_place){t, f, 0});
  if (!patterns.count)
    *WF_PUSH(arena, &patterns) = pattern_of_code(arena, finding);
  return patterns;
}
