// What a maintainer asks first comes first: what is wrong, how to see it, which
// pass, since when, and by which rule. The argument is folded away.
#include "reports/issue.h"

#include "reports/code.h"
#include "reports/prose.h"
#include "reports/wording.h"

#include <string.h>

static const char *title_of(wf_arena *arena, const wf_record *record) {
  const wf_blame *blame = &record->blame;
  const char *what =
      blame->name ? blame->name
      : blame->fault && blame->kind != WF_BLAME_DIFFERENCE
          ? blame->fault
          : wf_format(arena, "%s (%s)", wf_fault_title(record->kind),
                      record->signature);
  bool add_pass = blame->pass && !strstr(what, blame->pass);
  return wf_format(arena, "[AMDGPU] %s%s%s on %s", add_pass ? blame->pass : "",
                   add_pass ? ": " : "", what, record->target.name);
}

// It names no register, since the cut-down IR may get others.
static const char *describe_edit(wf_arena *arena, const wf_finding *finding,
                                 const wf_edit *edit) {
  const wf_instruction *old = wf_found_instruction(finding, edit->place);
  wf_instruction added = edit->instruction;
  if (edit->kind == WF_EDIT_REPLACE && added.opcode->unit != WF_UNIT_WAIT)
    added.operand_count = 0;
  const char *text = wf_instruction_text(arena, &added);
  if (edit->kind == WF_EDIT_REPLACE)
    return wf_format(arena, "`%s` should be `%s`.", old->opcode->name, text);
  return wf_format(arena, "`%s` is missing %s.", text,
                   !old ? "at the end"
                   : old->opcode->unit == WF_UNIT_MARKER
                       ? "before the result is used"
                       : wf_format(arena, "before `%s`", old->opcode->name));
}

static void add_wrong_code(wf_document *document, const wf_finding *finding) {
  wf_arena *arena = document->arena;
  wf_document *part = wf_add_part(document, "Wrong instructions");
  wf_add_code(part, finding->told ? "diff" : "asm",
              finding->reproducer->excerpt);
  const wf_edits *repair = &finding->fault->repair;
  for (int i = 0; i < repair->count; i++)
    wf_add_sentence(wf_add_paragraph(part, NULL),
                    describe_edit(arena, finding, &repair->items[i]));
}

static void add_facts(wf_document *document, const wf_finding *finding,
                      const wf_record *record) {
  wf_arena *arena = document->arena;
  const wf_blame *blame = &record->blame;
  wf_document *pass = wf_add_paragraph(wf_add_part(document, "Pass"), NULL);
  if (blame->pass)
    wf_add_sentence(pass, wf_format(arena, "`%s`. ", blame->pass));
  wf_add_sentence(pass, blame->evidence ? blame->evidence : "None was found.");
  if (finding->reproducer->mir)
    wf_add_sentence(pass, " `repro.mir` starts at this pass.");
  wf_add_paragraph(wf_add_part(document, "Releases"), "Seen with %s.%s%s",
                   wf_origin_words(arena, &record->origin),
                   finding->reproducer->releases ? " " : "",
                   finding->reproducer->releases ? finding->reproducer->releases
                                                 : "");
  wf_add_sentence(wf_add_paragraph(wf_add_part(document, "Rule"), NULL),
                  blame->rule ? blame->rule
                  : record->kind == WF_FAULT_WAIT_HAZARD
                      ? "The ISA manual, on data dependencies: code must wait "
                        "for what an instruction in flight reads or writes."
                  : record->kind == WF_FAULT_WRONG_CODE
                      ? "LangRef: the code does not compute what its IR does."
                      : "LangRef, \"Memory Model for Concurrent Operations\", "
                        "and AMDGPUUsage, \"Memory Model\".");
  wf_document *upstream = wf_add_part(document, "Upstream");
  if (blame->upstream)
    wf_add_paragraph(upstream, "By its symptom, this is #%d.", blame->upstream);
  else
    wf_add_paragraph(upstream, "We know of no report.");
}

static wf_document *add_program(wf_document *document, const char *litmus) {
  wf_document *part = wf_add_part(document, "A whole program that goes wrong");
  part->folded = true;
  wf_add_code(part, "", litmus);
  return part;
}

static void add_argument(wf_document *document, const wf_record *record) {
  wf_arena *arena = document->arena;
  wf_document *part = add_program(document, record->litmus);
  wf_document *contrast =
      wf_add_paragraph(part, "%s ", wf_contrast_sentence(arena, record));
  if (record->outcome)
    wf_add_code_words(contrast, WF_STYLE_PLAIN, record->outcome);
  if (record->placement)
    wf_add_paragraph(part, "%s", record->placement);
  for (int i = 0; i < record->story.count; i++)
    wf_add_block(part, WF_BLOCK_STEP, "%s", record->story.items[i]);
}

wf_document *wf_issue_document(wf_arena *arena, const wf_finding *finding,
                               const wf_record *record) {
  const wf_reproducer *reproducer = finding->reproducer;
  wf_document *document = wf_new_document(arena);
  wf_document *title =
      wf_add_block(document, WF_BLOCK_TITLE, "%s", title_of(arena, record));
  wf_add_paragraph(title, "%s", record->summary);
  wf_document *input = wf_add_part(document, "To reproduce");
  bool is_mir = wf_ends_with(wf_test_file(record), ".mir");
  wf_add_code(input, is_mir ? "yaml" : "llvm", reproducer->ir);
  wf_add_code(input, "sh",
              wf_format(arena, "llc %s %s",
                        wf_shell_words(arena, &reproducer->flags),
                        is_mir ? "repro.mir -o -" : "< repro.ll"));
  add_wrong_code(document, finding);
  add_facts(document, finding, record);
  if (!finding->told)
    add_argument(document, record);
  else if (finding->witness_test)
    add_program(document, finding->witness_test);
  wf_strings lines = wf_assumption_lines(arena, record);
  for (int i = 0; record->rests_on && i < lines.count; i++)
    wf_add_sentence(wf_add_paragraph(document, NULL), lines.items[i]);
  wf_add_paragraph(document, "Found by wavefence. " WF_NO_GPU_NOTE);
  return document;
}
