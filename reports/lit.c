// A finding as a lit test. Its checks name no register, so they outlive changes
// to allocation and scheduling of arithmetic.
//
// A repaired function's checks list all its *anchors* in order, by mnemonic:
// the memory instructions, and those that the fault names. As none is left out,
// each check can only match its own instruction. A repair's check therefore has
// to match between its two neighbours, where the faulty code has nothing that
// is not already taken.
#include "reports/lit.h"

#include "program/ir.h"
#include "reports/code.h"
#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/wording.h"

#include <ctype.h>
#include <string.h>

// lit and FileCheck take a word in capitals before a colon as a directive.
static void print_comment(wf_text *text, const char *words) {
  wf_arena *arena = text->arena;
  wf_text harmless = {.arena = arena}, wrapped = {.arena = arena};
  int capitals = 0;
  for (const char *c = wf_one_line(arena, words); *c; c++) {
    capitals = *c == ' ' ? 0 : capitals + (isupper((unsigned char)*c) != 0);
    wf_appendf(&harmless, "%s%c", *c == ':' && capitals > 2 ? " " : "", *c);
  }
  wf_append_wrapped(&wrapped, wf_text_string(&harmless), 2, 2);
  wf_strings lines = wf_split_lines(arena, wrapped.data);
  for (int i = 0; i < lines.count; i++)
    wf_appendf(text, "; %s\n", lines.items[i] + strspn(lines.items[i], " "));
}

static const char *target_flags(wf_arena *arena, const wf_target *target) {
  return wf_format(arena, "-mtriple=" WF_TRIPLE " -mcpu=%s%s%s%s",
                   target->processor, target->cumode ? " -mattr=+cumode" : "",
                   target->tgsplit ? " -mattr=+tgsplit" : "",
                   target->precise_memory ? " -mattr=+precise-memory" : "");
}

static void print_run_line(wf_text *text, const wf_record *record) {
  const char *flags = record->origin.llc_flags.count
                          ? wf_llc_flag_words(text->arena, record)
                          : target_flags(text->arena, &record->target);
  wf_append(text, "; RUN: llc ");
  for (const char *c = wf_one_line(text->arena, flags); *c; c++)
    wf_appendf(text, "%s%c", *c == '%' ? "%" : "", *c);
  wf_append(text, " < %s | FileCheck %s\n\n");
}

// What a check asks of a line: the mnemonic, then each word in turn.
typedef struct pattern {
  const char *mnemonic;
  wf_strings words;
} pattern;

// The mnemonic and all that follows it, for an instruction with no operands;
// otherwise the words that `old` lacks.
static pattern edit_pattern(wf_arena *arena, const wf_instruction *instruction,
                            const wf_instruction *old) {
  char *line = wf_format(arena, "%s", wf_instruction_text(arena, instruction));
  const char *before =
      wf_format(arena, " %s ", wf_instruction_text(arena, old));
  char *rest;
  pattern result = {.mnemonic = strtok_r(line, " \t", &rest)};
  for (char *word; (word = strtok_r(NULL, " \t", &rest));)
    if (!strstr(before, wf_format(arena, " %s ", word)))
      *WF_PUSH(arena, &result.words) = word;
  return result;
}

static bool satisfies(const char *line, const pattern *wanted) {
  const char *at = strstr(line, wanted->mnemonic);
  for (int i = 0; at && i < wanted->words.count; i++)
    at = strstr(at, wanted->words.items[i]);
  return at != NULL;
}

static void print_edit_check(wf_text *text, const wf_instruction *instruction,
                             const wf_instruction *old) {
  wf_arena *arena = text->arena;
  pattern wanted = edit_pattern(arena, instruction, old);
  wf_append(text, "; The faulty output lacks this:\n");
  if (old && satisfies(wf_instruction_text(arena, old), &wanted)) {
    wf_appendf(text, "; CHECK:       %s{{$}}\n",
               wf_instruction_text(arena, instruction));
    return;
  }
  // A wait may be merged with another, and so gain fields.
  bool exact = !old && instruction->opcode->unit != WF_UNIT_WAIT;
  wf_appendf(text, "; CHECK:       %s%s%s%s\n", wanted.mnemonic,
             wanted.words.count ? " " : "",
             wanted.words.count && !exact ? "{{.*}}" : "",
             wf_joined(arena, &wanted.words, exact ? " " : "{{.*}}"));
}

static bool is_anchor(const wf_finding *finding, wf_place place) {
  const wf_instruction *instruction = wf_found_instruction(finding, place);
  const wf_opcode *opcode = instruction->opcode;
  if (opcode->unit == WF_UNIT_LABEL || opcode->unit == WF_UNIT_WAIT)
    return false;
  if (wf_orders_memory(instruction) ||
      wf_starts_with(opcode->name, "s_cbranch"))
    return true;
  const wf_instructions *function = wf_found_function(finding, place);
  for (place.instruction = 0; place.instruction < function->count;
       place.instruction++)
    if (wf_starts_with(opcode->name,
                       function->items[place.instruction].opcode->name) &&
        function->items[place.instruction].opcode->unit != WF_UNIT_LABEL &&
        wf_fault_names(finding->fault, place))
      return true;
  return false;
}

// Whether an edit between the same two anchors has a check that the instruction
// at `place` would satisfy. It then needs a check of its own.
static bool could_stand_in(wf_arena *arena, const wf_finding *finding,
                           wf_place place) {
  const char *line =
      wf_instruction_text(arena, wf_found_instruction(finding, place));
  const wf_edits *repair = &finding->fault->repair;
  for (int e = 0; e < repair->count; e++) {
    const wf_edit *edit = &repair->items[e];
    wf_place at = edit->place;
    if (at.thread != place.thread || at.function != place.function)
      continue;
    bool earlier = at.instruction <= place.instruction, apart = false;
    int end = earlier ? place.instruction : at.instruction;
    at.instruction = earlier ? at.instruction : place.instruction;
    for (; at.instruction < end; at.instruction++)
      apart |= is_anchor(finding, at);
    pattern wanted =
        edit_pattern(arena, &edit->instruction,
                     edit->kind == WF_EDIT_REPLACE
                         ? wf_found_instruction(finding, edit->place)
                         : NULL);
    if (!apart && satisfies(line, &wanted))
      return true;
  }
  return false;
}

static void print_checks_at(wf_text *text, const wf_finding *finding,
                            wf_place place) {
  const wf_instruction *old = wf_found_instruction(finding, place);
  const wf_instruction *replacement = NULL;
  const wf_edits *repair = &finding->fault->repair;
  for (int e = 0; e < repair->count; e++) {
    const wf_edit *edit = &repair->items[e];
    if (!wf_same_place(edit->place, place))
      continue;
    if (edit->kind == WF_EDIT_REPLACE)
      replacement = &edit->instruction;
    else
      print_edit_check(text, &edit->instruction, NULL);
  }
  if (replacement)
    print_edit_check(text, replacement, old);
  else if (old && is_anchor(finding, place))
    wf_appendf(text, "; CHECK:       %s%s\n",
               old->opcode->unit == WF_UNIT_MARKER ? "; " : "",
               old->opcode->name);
  else if (old && could_stand_in(text->arena, finding, place))
    wf_appendf(text, "; CHECK:       %s\n",
               wf_instruction_text(text->arena, old));
}

static void print_function_checks(wf_text *text, const wf_finding *finding,
                                  wf_place place) {
  const wf_fault *fault = finding->fault;
  wf_appendf(text, "; CHECK-LABEL: {{^}}P%d%s:\n", place.thread,
             place.function ? ".{{.+}}" : "");
  int count = wf_found_function(finding, place)->count;
  if (fault->repair.count)
    for (; place.instruction <= count; place.instruction++)
      print_checks_at(text, finding, place);
  else if (wf_found_instruction(finding, fault->place))
    wf_appendf(text,
               "; With no repair known, this only rejects the offending "
               "instruction.\n; CHECK-NOT:   %s{{$}}\n",
               wf_instruction_text(
                   text->arena, wf_found_instruction(finding, fault->place)));
  wf_append(text, "; CHECK-LABEL: .Lfunc_end\n\n");
}

// llc prints a called function before its kernel.
static void print_checks(wf_text *text, const wf_finding *finding) {
  const wf_fault *fault = finding->fault;
  for (int t = 0; t < finding->program->threads.count; t++)
    for (int f = finding->threads[t].count - 1; f >= 0; f--) {
      wf_place start = {t, f, 0};
      if (fault->repair.count
              ? wf_repair_touches(fault, start)
              : fault->place.thread == t && fault->place.function == f)
        print_function_checks(text, finding, start);
    }
}

void wf_print_lit_test(wf_text *text, const wf_finding *finding,
                       const wf_record *record) {
  wf_arena *arena = text->arena;
  print_run_line(text, record);
  print_comment(text, record->summary);
  print_comment(text,
                wf_format(arena,
                          "The checks fail on the code from %s, and pass once "
                          "it is repaired. Each kernel is one wave's thread.",
                          wf_origin_words(arena, &record->origin)));
  wf_append(text, "\n");
  print_checks(text, finding);
  int major = record->origin.llvm_major;
  wf_print_ir(text, finding->program, &finding->target,
              major ? major : WF_NEWEST_LLVM);
}
