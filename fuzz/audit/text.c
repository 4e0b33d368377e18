// Audits assembly, which is read a piece at a time, and IR, which llc compiles.
#include "audit/session.h"

#include "audit/assembler.h"
#include "isa/survey.h"
#include <string.h>

#define TGSPLIT_FIELD ".amdhsa_tg_split 1"

// The processor that is named straight after `lead`, anywhere in the file.
static bool find_processor(wf_extent file, const char *lead,
                           wf_target *target) {
  enum { TRIES = 16 };
  uint64_t at = 0;
  for (int i = 0; i < TRIES && at < file.size; i++) {
    at = wf_search_extent(file, at, lead) + strlen(lead);
    char name[32] = "";
    uint64_t left = at < file.size ? file.size - at : 0;
    if (!wf_read_extent(file, at, name,
                        left < sizeof name ? left : sizeof name - 1))
      return false;
    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")] = 0;
    wf_error ignored;
    if (wf_parse_target(name, target, &ignored))
      return true;
  }
  return false;
}

static bool contains(wf_extent file, const char *text) {
  return wf_search_extent(file, 0, text) < file.size;
}

// UTF-16 cannot be cut at a newline byte, so it is read whole.
static bool is_wide(wf_extent file) {
  char start[4] = "";
  return wf_read_extent(file, 0, start, sizeof start) &&
         memchr(start, 0, sizeof start);
}

// The text from `*at` to the last line end in reach, or NULL.
static const char *next_piece(wf_audit_session *session, wf_extent file,
                              uint64_t *at, int line) {
  const char *path = session->source.path;
  uint64_t limit = *at == 0 && is_wide(file) ? WF_ASSEMBLY_SIZE_LIMIT
                                             : WF_ASSEMBLY_LINE_LIMIT;
  uint64_t size = file.size - *at < limit ? file.size - *at : limit;
  if (limit == WF_ASSEMBLY_SIZE_LIMIT && size < file.size) {
    wf_fail_at(session->error, path, 0, 0,
               "it is not UTF-8 text, and is over the limit of %d MB",
               WF_ASSEMBLY_SIZE_LIMIT >> 20);
    return NULL;
  }
  wf_arena_reset(session->text_arena);
  const char *bytes = wf_load_extent(session->text_arena, file, *at, size);
  if (!bytes) {
    wf_fail_at(session->error, path, line, 0, "cannot read it");
    return NULL;
  }
  if (*at + size < file.size) {
    const char *end = memrchr(bytes, '\n', size);
    end = end ? end : memrchr(bytes, '\r', size - 1);
    if (!end && !memchr(bytes, 0, size)) {
      wf_fail_at(session->error, path, line, 0,
                 "this line is over the limit of %d MB",
                 WF_ASSEMBLY_LINE_LIMIT >> 20);
      return NULL;
    }
    size = end ? (uint64_t)(end + 1 - bytes) : size;
  }
  bool first = *at == 0;
  *at += size;
  if (!first && memchr(bytes, 0, size)) {
    wf_fail_at(session->error, path, 0, 0,
               "a NUL byte after line %d: this is not a text file", line - 1);
    return NULL;
  }
  return wf_clean_text(session->text_arena, path, bytes, size, session->error);
}

static bool survey_file(wf_audit_session *session, wf_extent file,
                        wf_assembly_survey *survey) {
  int line = 1;
  for (uint64_t at = 0; at < file.size && !survey->is_listing;) {
    const char *text = next_piece(session, file, &at, line);
    if (!text)
      return false;
    wf_survey_assembly(survey, text);
    for (text = strchr(text, '\n'); text; text = strchr(text + 1, '\n'))
      line++;
  }
  return true;
}

// A reader that knows what the survey found at the end of the text.
static wf_assembly_reader *new_reader(wf_audit_session *session,
                                      const wf_assembly_survey *survey,
                                      const wf_target *target) {
  wf_read_yaml_metadata(session->arena, wf_text_string(&survey->metadata),
                        &session->workgroups);
  wf_assembly_reader *reader = wf_new_audit_reader(session, target);
  wf_error ignored; // It comes again, with its line.
  if (!survey->block_end)
    wf_read_descriptors(reader, wf_text_string(&survey->descriptors), &ignored);
  return reader;
}

// The whole text, or NULL.
static const char *load_text(wf_audit_session *session, wf_extent file,
                             const char *kind) {
  const char *path = session->source.path;
  const char *bytes = file.size > WF_ASSEMBLY_SIZE_LIMIT
                          ? NULL
                          : wf_load_extent(session->arena, file, 0, file.size);
  if (file.size > WF_ASSEMBLY_SIZE_LIMIT)
    wf_fail_at(session->error, path, 0, 0,
               "it is over the limit of %d MB for %s",
               WF_ASSEMBLY_SIZE_LIMIT >> 20, kind);
  else if (!bytes)
    wf_fail_at(session->error, path, 0, 0, "cannot read it");
  return bytes ? wf_clean_text(session->arena, path, bytes, file.size,
                               session->error)
               : NULL;
}

static bool read_assembly(wf_audit_session *session, wf_extent file,
                          const wf_assembly_survey *survey,
                          const wf_target *target) {
  session->source.kind = WF_AUDIT_TEXT;
  wf_assembly_reader *reader = new_reader(session, survey, target);
  bool ok = true;
  for (uint64_t at = 0; ok && at < file.size;) {
    const char *text =
        next_piece(session, file, &at, wf_assembly_line_count(reader) + 1);
    ok = text && wf_read_assembly_lines(reader, text, session->error);
  }
  ok = ok && wf_end_assembly(reader, session->error);
  wf_free_assembly_reader(reader);
  return ok;
}

// A function is checked as soon as it ends, so what the end of the file says of
// the target is looked up first. A listing's only clue is its object's name.
static bool find_assembly_target(wf_extent file, bool splits,
                                 wf_target *target) {
  static const char *const leads[] = {"amdhsa--", "amdpal--", "mesa3d--",
                                      "amdgcn----", "-unknown-"};
  if (!splits && contains(file, ".amdgcn_target"))
    return false;
  for (int i = 0; i < WF_COUNT(leads); i++)
    if (find_processor(file, leads[i], target))
      return true;
  return false;
}

// Callees come before the descriptor that says that there is no LDS.
static wf_target with_tgsplit(wf_target target, bool splits) {
  target.tgsplit |= splits && wf_family_has_tgsplit(target.family);
  wf_name_target(&target);
  return target;
}

// Where the reader would miss code, a missing tool leaves it all unchecked.
static bool assemble_whole(wf_audit_session *session, const char *text,
                           const wf_target *target, bool preprocess) {
  wf_assembling result =
      wf_assemble_and_audit(session, text, target, preprocess);
  if (result == WF_ASSEMBLING_LACKS_TOOL)
    wf_skip_audit_source(session, session->error->message);
  return result != WF_ASSEMBLING_FAILED;
}

static bool audit_text(wf_audit_session *session, wf_extent file,
                       const wf_assembly_survey *survey,
                       const wf_target *target) {
  bool preprocess =
      survey->must_preprocess ||
      (survey->may_preprocess && wf_ends_with(session->source.path, ".S"));
  bool hidden = preprocess || survey->expands;
  if (survey->is_listing || !(hidden || survey->has_raw_code))
    return read_assembly(session, file, survey, target);
  const char *text = load_text(session, file, "text that needs an assembler");
  wf_target named;
  wf_error ignored;
  // The preprocessor may choose among several.
  if (!target && survey->target_id && !survey->has_many_targets &&
      wf_parse_target_id(survey->target_id, &named, &ignored))
    target = &named;
  if (hidden)
    return text && assemble_whole(session, text, target, preprocess);
  // Failing that, the reader says which functions have raw words.
  return (text && wf_assemble_and_audit(session, text, target, false) ==
                      WF_ASSEMBLING_DONE) ||
         read_assembly(session, file, survey, target);
}

bool wf_audit_assembly(wf_audit_session *session, wf_extent file) {
  wf_assembly_survey survey = {.arena = session->arena};
  if (!survey_file(session, file, &survey))
    return false;
  wf_targets targets = session->auditor->targets;
  wf_target found;
  bool splits = contains(file, TGSPLIT_FIELD);
  if (!targets.count && !find_assembly_target(file, splits, &found))
    return audit_text(session, file, &survey, NULL);
  if (!targets.count)
    targets = (wf_targets){&found, 1, 1};
  for (int i = 0; i < targets.count; i++) {
    wf_target target = with_tgsplit(targets.items[i], splits);
    if (!audit_text(session, file, &survey, &target))
      return false;
  }
  return true;
}

// The fuzzer's flags, less a triple that would replace the file's own.
static bool flags_for(wf_audit_session *session, const wf_target *target,
                      bool has_triple, wf_strings *flags) {
  const wf_auditor *auditor = session->auditor;
  const char *given = auditor->llc_args ? auditor->llc_args : "";
  if (!wf_llc_flags(session->arena, auditor->llc, target, NULL,
                    auditor->llc_args, flags, session->error))
    return false;
  int kept = 0;
  for (int i = 0; i < flags->count; i++) {
    const char *flag = flags->items[i];
    if (strstr(given, flag) || !has_triple ||
        !wf_starts_with(flag, "-mtriple="))
      flags->items[kept++] = flag;
  }
  flags->count = kept;
  return true;
}

static bool compile(wf_audit_session *session, const char *ir,
                    const wf_target *target) {
  const char *path = session->source.path;
  const char *triple = strstr(ir, "target triple");
  if (triple && !memmem(triple, strcspn(triple, "\n"), "amdg", 4))
    return wf_fail_at(session->error, path, 0, 0,
                      "its target triple is not amdgcn");
  wf_strings flags;
  if (!flags_for(session, target, triple != NULL, &flags))
    return false;
  wf_arena_reset(session->text_arena);
  wf_llc_run run =
      wf_run_llc(session->text_arena, session->auditor->llc, &flags, ir);
  if (run.status != WF_LLC_DONE)
    return wf_fail_at(session->error, path, 0, 0, "for %s, %s", target->name,
                      run.reason);
  session->source.kind = WF_AUDIT_COMPILED;
  session->source.name =
      wf_format(session->arena, "%s(%s.s)", path, target->name);
  wf_target actual = with_tgsplit(*target, strstr(run.output, TGSPLIT_FIELD));
  wf_assembly_survey survey = {.arena = session->text_arena};
  wf_survey_assembly(&survey, run.output);
  if (survey.expands) // by inline assembly
    return assemble_whole(session, run.output, &actual, false);
  wf_assembly_reader *reader = new_reader(session, &survey, &actual);
  bool ok = wf_read_assembly_lines(reader, run.output, session->error) &&
            wf_end_assembly(reader, session->error);
  wf_free_assembly_reader(reader);
  return ok;
}

bool wf_audit_ir(wf_audit_session *session, wf_extent file) {
  const char *path = session->source.path;
  if (!session->auditor->llc)
    return wf_fail_at(
        session->error, path, 0, 0,
        "IR needs a compiler: add --llc llc-22, or run 'wavefence validate', "
        "which judges its fences as well as its waits");
  const char *ir = load_text(session, file, "IR");
  if (!ir)
    return false;
  wf_targets targets = session->auditor->targets;
  wf_target found;
  // A lit test names its processor in a RUN line.
  if (!targets.count && (find_processor(file, "\"target-cpu\"=\"", &found) ||
                         find_processor(file, "-mcpu=", &found)))
    targets = (wf_targets){&found, 1, 1};
  if (!targets.count)
    return wf_fail_at(session->error, path, 0, 0,
                      "it names no processor; give one with --mcpu");
  for (int i = 0; i < targets.count; i++)
    if (!compile(session, ir, &targets.items[i]))
      return false;
  return true;
}
