// Each cut is kept only if `validate` still rejects the text with the same
// finding. llvm-reduce saves as it goes, so what it has at the time limit
// counts.
#include "validate/reproducer.h"

#include "base/process.h"
#include "llc/listing.h"
#include "reports/folder.h"
#include "reports/markdown.h"
#include "reports/prose.h"
#include "reports/validation_document.h"
#include "reports/validation_json.h"
#include "validate/front_end.h"
#include "validate/tools.h"

#include <string.h>
#include <sys/stat.h>

// Those that leave out code. The others make it stranger, by undefined values.
static const char cuts[] =
    "--delta-passes=strip-debug-info,functions,function-bodies,special-globals,"
    "aliases,global-variables,"
    "simplify-conditionals-true,simplify-conditionals-false,basic-blocks,"
    "instructions,simplify-cfg,"
    "attributes,metadata,named-metadata,arguments,module-data";

typedef struct reducer {
  wf_arena *arena;
  const wf_reproducer_options *options;
  wf_fault_place place;
  bool is_mir;
  const char *folder, *script; // temporary
  const char *run_line;
  const char *text; // the smallest so far, without that
} reducer;

static const char *run_line_of(wf_arena *arena,
                               const wf_compilation *compilation, bool is_mir) {
  wf_text line = {.arena = arena};
  bool has_stage = false;
  wf_appendf(&line, "%s RUN: llc", is_mir ? "#" : ";");
  for (int i = 0; i < compilation->flags.count; i++) {
    wf_append(&line, " ");
    wf_append_shell_word(&line, compilation->flags.items[i]);
    has_stage |= strstr(compilation->flags.items[i], "-pass") ||
                 strstr(compilation->flags.items[i], "-start-");
  }
  wf_appendf(&line, "%s -o - %%s\n",
             is_mir && !has_stage ? " -start-before=si-memory-legalizer" : "");
  return line.data;
}

// A test's own RUN lines would add runs, and its checks are for other code.
static const char *without_comments(wf_arena *arena, const char *text) {
  wf_strings lines = wf_split_lines(arena, text);
  wf_text kept = {.arena = arena};
  for (int i = 0; i < lines.count; i++) {
    char first = lines.items[i][strspn(lines.items[i], " \t")];
    if (first != ';' && *lines.items[i] != '#')
      wf_appendf(&kept, "%s\n", lines.items[i]);
  }
  return wf_text_string(&kept);
}

static void add_option(wf_text *text, const char *name, const char *value) {
  if (!value || !*value)
    return;
  wf_appendf(text, " %s=", name);
  wf_append_shell_word(text, value);
}

static const char *compiler_options(wf_arena *arena,
                                    const wf_validate_options *options) {
  wf_text text = {.arena = arena};
  add_option(&text, "--llc", options->llc.path);
  add_option(&text, "--baseline",
             options->baseline ? options->baseline->path : NULL);
  add_option(&text, "--assume",
             wf_spell_assumptions(arena, options->judge.assumptions));
  return text.data;
}

// The lines that have a value that llvm-reduce also puts for what it cuts. An
// access through one would be undefined.
static int count_holes(const reducer *r) {
  wf_strings lines = wf_split_lines(r->arena, r->text);
  int count = 0;
  for (int i = 0; i < lines.count; i++)
    count += strstr(lines.items[i], "null") ||
             strstr(lines.items[i], "undef") ||
             strstr(lines.items[i], "poison");
  return count;
}

// A finding's line in brief is "PLACE: ID: SUMMARY".
static bool write_script(reducer *r, const wf_validation_finding *finding,
                         wf_error *error) {
  const char *ending = r->is_mir ? "mir" : "ll";
  wf_text script = {.arena = r->arena};
  wf_appendf(&script,
             "#!/bin/sh\n[ \"$(grep -cwE 'null|undef|poison' \"$1\")\" -le %d "
             "] || exit 1\n{ printf %%s ",
             count_holes(r));
  wf_append_shell_word(&script, r->run_line);
  wf_appendf(&script, "; cat \"$1\"; } >\"$1.%s\"\n", ending);
  wf_append_shell_word(&script, r->options->program);
  wf_appendf(&script,
             " validate \"$1.%s\" --brief%s >\"$1.out\" 2>&1\n[ $? = 1 ] && "
             "grep -qF -- ': %s%s' \"$1.out\"\n"
             "found=$?\nrm -f \"$1.%s\" \"$1.out\"\nexit $found\n",
             ending, compiler_options(r->arena, r->options->validate),
             finding->id, r->place.fault->padded ? "" : ": ", ending);
  r->script = wf_format(r->arena, "%s/test.sh", r->folder);
  return wf_write_text(r->script, script.data, error) &&
         chmod(r->script, S_IRWXU) == 0;
}

static bool succeeds(const reducer *r, const char *const *argv, double seconds,
                     wf_process_result *result) {
  wf_error error;
  return argv[0] &&
         wf_run_process(r->arena, argv, NULL, seconds, result, &error) &&
         result->end == WF_PROCESS_EXITED && !result->code;
}

static const char *saved(const reducer *r, const char *name, const char *text) {
  const char *path = wf_format(r->arena, "%s/%s", r->folder, name);
  wf_error error;
  wf_write_text(path, text, &error);
  return path;
}

enum { TOOL_SECONDS = 600 };

static void try_text(reducer *r, const char *text) {
  wf_process_result result;
  text = text ? without_comments(r->arena, text) : NULL;
  if (text &&
      succeeds(r, (const char *[]){r->script, saved(r, "trial", text), NULL},
               TOOL_SECONDS, &result))
    r->text = text;
}

static void cut_ir(reducer *r) {
  const wf_llc *llc = &r->options->validate->llc;
  wf_process_result result;
  wf_error error;
  try_text(
      r, wf_extract_function(r->arena, llc, r->text, r->place.function->name));
  const char *output = wf_format(r->arena, "%s/reduced.ll", r->folder);
  succeeds(r,
           (const char *[]){wf_tool_beside(r->arena, llc, "llvm-reduce"), cuts,
                            wf_format(r->arena, "--test=%s", r->script),
                            wf_format(r->arena, "--output=%s", output),
                            saved(r, "function.ll", r->text), NULL},
           r->options->seconds, &result);
  try_text(r, wf_read_text(r->arena, output, WF_VALIDATE_SIZE_LIMIT, &error));
}

// Keeps the IR module, if there is one, and the function.
static void cut_mir(reducer *r) {
  wf_listing_texts texts = wf_split_mir(r->arena, r->text);
  for (const wf_listing_text *each = texts.items;
       each < texts.items + texts.count; each++)
    if (strcmp(each->name, r->place.function->name) == 0) {
      try_text(r, wf_format(r->arena, "%.*s%.*s\n",
                            (int)(texts.items->start - r->text), r->text,
                            (int)(each->end - each->start), each->start));
      return;
    }
}

static bool reduce(reducer *r, const wf_validation_finding *finding,
                   wf_error *error) {
  const wf_compilation *compilation = r->place.compilation;
  const char *text =
      wf_text_for_llc(r->arena, r->options->validate, compilation->path,
                      &compilation->target, error);
  if (!text)
    return false;
  r->folder = wf_make_temporary_folder(r->arena, error);
  if (!r->folder)
    return false;
  r->text = without_comments(r->arena, text);
  r->run_line = run_line_of(r->arena, compilation, r->is_mir);
  bool ready = write_script(r, finding, error);
  if (ready)
    (r->is_mir ? cut_mir : cut_ir)(r);
  wf_remove_tree(r->folder);
  return ready;
}

bool wf_write_validation_finding(const char *folder,
                                 const wf_reproducer_options *options,
                                 const wf_validation *validation,
                                 const wf_validation_finding *finding,
                                 wf_error *error) {
  wf_arena *arena = wf_arena_new();
  reducer r = {
      .arena = arena, .options = options, .place = finding->places.items[0]};
  r.is_mir = wf_language_of(r.place.compilation->path) == WF_LANGUAGE_MIR;
  bool written = reduce(&r, finding, error);
  if (written) {
    const char *name = r.is_mir ? "repro.mir" : "repro.ll";
    const wf_litmus_witness *witness = r.place.fault->witness;
    wf_document *summary = wf_new_document(arena);
    wf_folder_files files = {0};
    wf_add_validation_finding(
        summary, validation, finding,
        wf_format(arena, "wavefence validate %s%s%s", name,
                  compiler_options(arena, options->validate),
                  witness ? "\nwavefence check witness.litmus --asm witness.s"
                          : ""));
    wf_add_folder_file(arena, &files, name,
                       wf_format(arena, "%s%s", r.run_line, r.text));
    wf_add_folder_file(arena, &files, "summary.md",
                       wf_render_markdown(summary, 1));
    wf_add_folder_file(
        arena, &files, "finding.json",
        wf_json_dump(arena, wf_validation_finding_json(validation, finding)));
    if (witness) {
      wf_add_folder_file(arena, &files, "witness.litmus",
                         witness->record.litmus);
      wf_add_folder_file(arena, &files, "witness.s", witness->assembly);
    }
    written = wf_write_folder(folder, &files, "finding.json", error);
  }
  wf_arena_free(arena);
  return written;
}
