// A finding as a lit test, whose checks are the fault's patterns.
#include "reports/lit.h"

#include "program/ir.h"
#include "reports/escape.h"
#include "reports/pattern.h"
#include "reports/prose.h"
#include "reports/wording.h"

#include <ctype.h>
#include <string.h>

// lit and FileCheck take a word in capitals before a colon as a directive.
static void print_comment(wf_text *text, char mark, const char *words) {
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
    wf_appendf(text, "%c %s\n", mark,
               lines.items[i] + strspn(lines.items[i], " "));
}

static const char *target_flags(wf_arena *arena, const wf_target *target) {
  return wf_format(arena, "-mtriple=" WF_TRIPLE " -mcpu=%s%s%s%s",
                   target->processor, target->cumode ? " -mattr=+cumode" : "",
                   target->tgsplit ? " -mattr=+tgsplit" : "",
                   target->precise_memory ? " -mattr=+precise-memory" : "");
}

static void print_run_line(wf_text *text, char mark, const wf_finding *finding,
                           const char *input) {
  const wf_strings *given = finding->reproducer ? &finding->reproducer->flags
                                                : &finding->origin.llc_flags;
  const char *flags = given->count
                          ? wf_shell_words(text->arena, given)
                          : target_flags(text->arena, &finding->target);
  wf_appendf(text, "%c RUN: llc ", mark);
  for (const char *c = wf_one_line(text->arena, flags); *c; c++)
    wf_appendf(text, "%s%c", *c == '%' ? "%" : "", *c);
  wf_appendf(text, " %s | FileCheck %%s\n\n", input);
}

static void print_check(wf_text *text, char mark,
                        const wf_code_pattern *pattern) {
  print_comment(
      text, mark,
      pattern->steps.count
          ? wf_format(text->arena,
                      "This sequence is wrong, with %s in between. Any other "
                      "code passes.",
                      pattern->between)
          : "No shorter sequence is known to be wrong, so this refuses the "
            "faulty code as a whole.");
  for (int i = 0; i < pattern->steps.count; i++)
    wf_appendf(text, "%c   %s\n", mark, pattern->steps.items[i]);
  wf_place scope = pattern->scope;
  if (scope.thread >= 0)
    wf_appendf(text, "%c CHECK-LABEL: .type P%d%s,@function\n", mark,
               scope.thread, scope.function ? ".{{.+}}" : "");
  wf_appendf(text, "%c CHECK-NOT:   %s\n", mark, pattern->file_check);
  if (scope.thread >= 0)
    wf_appendf(text, "%c CHECK-LABEL: .Lfunc_end\n", mark);
  wf_append(text, "\n");
}

static void print_checks(wf_text *text, char mark, const wf_finding *finding,
                         const wf_record *record) {
  wf_arena *arena = text->arena;
  print_comment(text, mark,
                wf_format(arena, "In the code from %s: %s",
                          wf_origin_words(arena, &record->origin),
                          record->summary));
  wf_code_patterns patterns = wf_fault_patterns(arena, finding);
  for (int i = 0; i < patterns.count; i++)
    print_check(text, mark, &patterns.items[i]);
}

void wf_print_lit_test(wf_text *text, const wf_finding *finding,
                       const wf_record *record) {
  print_run_line(text, ';', finding, "< %s");
  print_checks(text, ';', finding, record);
  int major = record->origin.llvm_major;
  if (finding->reproducer)
    wf_append(text, finding->reproducer->ir);
  else
    wf_print_ir(text, finding->program, &finding->target,
                major ? major : WF_NEWEST_LLVM);
}

void wf_print_machine_lit_test(wf_text *text, const wf_finding *finding,
                               const wf_record *record) {
  print_run_line(text, '#', finding,
                 "-start-before=" WF_WAITCNT_PASS " -o - %s");
  print_checks(text, '#', finding, record);
  wf_append(text, finding->reproducer->mir);
}

// The checks come last, so that the finding's line numbers hold.
void wf_print_kernel_lit_test(wf_text *text, const wf_finding *finding,
                              const wf_record *record) {
  const char *body = strchr(record->litmus, '\n');
  wf_appendf(text, "%.*s | FileCheck %%s%s\n", (int)(body - record->litmus),
             record->litmus, body);
  print_checks(text, *record->litmus, finding, record);
}
