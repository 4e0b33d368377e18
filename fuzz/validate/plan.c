// The target is that of --mcpu, or else of each RUN line, or else of the file's
// "target-cpu".
#include "validate/plan.h"

#include "llc/flags.h"
#include "reports/folder.h"
#include "reports/prose.h"
#include "validate/front_end.h"
#include "validate/run_lines.h"

#include <string.h>
#include <sys/stat.h>

typedef struct planner {
  wf_arena *arena, *scratch;
  const wf_validate_options *options;
  wf_validation *validation;
  const char *path, *text; // a source has no text
  bool in_folder;
  int first; // of the file's compilations
} planner;

// Those that say where in the pipeline to start and to stop.
static const char stage_flags[] = "@(run-pass|passes|start-*|stop-*)";

void wf_apply_features(const char *features, wf_target *target, bool *wave32) {
  for (const char *at = features ? features : ""; *at;
       at += strcspn(at, ","), at += *at == ',') {
    bool on = *at != '-';
    const char *name = at + (*at == '+' || *at == '-');
    if (wf_starts_with(name, "cumode"))
      target->cumode = on && wf_family_has_cumode(target->family);
    else if (wf_starts_with(name, "tgsplit"))
      target->tgsplit = on && wf_family_has_tgsplit(target->family);
    else if (wf_starts_with(name, "precise-memory"))
      target->precise_memory = on;
    else if (wf_starts_with(name, "wavefrontsize") && on)
      *wave32 = wf_starts_with(name, "wavefrontsize32");
  }
  wf_name_target(target);
}

static wf_compilation *add(const planner *p, int run_line) {
  wf_compilation *compilation = WF_PUSH(p->arena, &p->validation->compilations);
  *compilation = (wf_compilation){.path = p->path, .run_line = run_line};
  return compilation;
}

static void refuse(const planner *p, int line, const char *cause) {
  wf_error error;
  wf_fail_at(&error, p->path, line, 0, "%s", cause);
  add(p, line)->error = wf_format(p->arena, "%s", error.message);
}

// The string that follows `opening` in the file, or NULL.
static const char *quoted_after(const planner *p, const char *opening) {
  const char *at = strstr(p->text, opening);
  return at ? wf_copy_text(p->scratch, at + strlen(opening),
                           strcspn(at + strlen(opening), "\"\n"))
            : NULL;
}

static const char *triple_of_text(const planner *p) {
  return quoted_after(p, "target triple = \"");
}

static bool is_ours(const char *triple) {
  return triple &&
         (wf_starts_with(triple, "amdgcn") || wf_starts_with(triple, "amdgpu"));
}

static void add_compilation(planner *p, int run_line, wf_target target,
                            wf_strings flags) {
  wf_error error;
  wf_strings kept = {0};
  bool wave32;
  for (int i = 0; i < flags.count; i++) {
    *WF_PUSH(p->arena, &kept) = wf_format(p->arena, "%s", flags.items[i]);
    if (strcmp(wf_flag_name(p->scratch, flags.items[i]), "mattr") == 0 &&
        strchr(flags.items[i], '='))
      wf_apply_features(strchr(flags.items[i], '=') + 1, &target, &wave32);
  }
  bool well_formed =
      wf_add_user_flags(p->arena, &kept, p->options->llc_args, &error);
  if (wf_language_of(p->path) != WF_LANGUAGE_MIR)
    kept = wf_flags_without(p->arena, &kept, stage_flags);
  const char *spelling = wf_joined(p->scratch, &kept, " ");
  for (int i = p->first; i < p->validation->compilations.count; i++)
    if (p->validation->compilations.items[i].has_target &&
        strcmp(wf_joined(p->scratch,
                         &p->validation->compilations.items[i].flags, " "),
               spelling) == 0)
      return;
  if (!well_formed) {
    refuse(p, 0, error.message);
    return;
  }
  wf_compilation *compilation = add(p, run_line);
  compilation->has_target = true;
  compilation->is_generated = wf_language_of(p->path) != WF_LANGUAGE_IR &&
                              wf_language_of(p->path) != WF_LANGUAGE_MIR;
  compilation->target = target;
  compilation->flags = kept;
}

bool wf_has_shader(const char *ir) {
  static const char *const conventions[] = {
      " amdgpu_ps ", " amdgpu_vs ", " amdgpu_gs ", " amdgpu_cs ",
      " amdgpu_hs ", " amdgpu_ls ", " amdgpu_es "};
  for (int i = 0; i < WF_COUNT(conventions); i++)
    if (strstr(ir, conventions[i]))
      return true;
  return false;
}

static void add_for_target(planner *p, const wf_target *target,
                           wf_strings flags) {
  if (!is_ours(triple_of_text(p)))
    *WF_PUSH(p->scratch, &flags) = wf_has_shader(p->text)
                                       ? "-mtriple=amdgcn-amd-amdpal"
                                       : "-mtriple=amdgcn-amd-amdhsa";
  wf_add_target_flags(p->scratch, target, &flags);
  add_compilation(p, 0, *target, flags);
}

// With no processor, llc compiles for the oldest that the system can have.
static void add_for_run(planner *p, const wf_run_line *run) {
  const char *triple = wf_flag_value(p->scratch, &run->flags, "mtriple");
  const char *machine = wf_flag_value(p->scratch, &run->flags, "march");
  const char *processor = wf_flag_value(p->scratch, &run->flags, "mcpu");
  triple = triple ? triple : triple_of_text(p);
  wf_processor_name implied;
  if (!processor && triple && wf_processor_of_triple(triple, implied))
    processor = implied;
  if (!processor || wf_starts_with(processor, "generic"))
    processor = triple && strstr(triple, "amdhsa") ? "gfx700" : "gfx600";
  wf_target target;
  wf_error error;
  if (run->skipped || !is_ours(machine ? machine : triple))
    add(p, run->line)->skipped =
        run->skipped ? run->skipped : "it is not for amdgcn";
  else if (!wf_parse_target(processor, &target, &error))
    add(p, run->line)->failure = wf_format(p->arena, "%s", error.message);
  else
    add_compilation(p, run->line, target, run->flags);
}

// Machine IR makes sense only from the pass that its test names.
static wf_strings stages_of(const planner *p, const wf_run_lines *runs) {
  for (int i = 0; wf_language_of(p->path) == WF_LANGUAGE_MIR && i < runs->count;
       i++)
    if (!runs->items[i].skipped)
      return wf_flags_without(p->scratch, &runs->items[i].flags,
                              wf_format(p->scratch, "!(%s)", stage_flags));
  return (wf_strings){0};
}

static void plan_text(planner *p) {
  wf_run_lines runs = wf_read_run_lines(p->scratch, p->text);
  const char *processor = quoted_after(p, "\"target-cpu\"=\""),
             *triple = triple_of_text(p);
  const wf_targets *targets = &p->options->targets;
  bool foreign = triple && !is_ours(triple);
  wf_processor_name implied;
  if (!processor && triple && wf_processor_of_triple(triple, implied))
    processor = implied;
  wf_target target;
  wf_error error;
  if (!targets->count && runs.count) {
    for (int i = 0; i < runs.count; i++)
      add_for_run(p, &runs.items[i]);
  } else if (foreign || (!targets->count && !processor)) {
    const char *cause =
        foreign
            ? wf_format(p->arena, "it is for %s, and not for amdgcn", triple)
            : "it has no RUN line and no \"target-cpu\"; name a target with "
              "--mcpu";
    if (p->in_folder && foreign)
      add(p, 0)->skipped = cause;
    else
      refuse(p, 0, cause);
  } else if (targets->count) {
    for (int i = 0; i < targets->count; i++)
      add_for_target(p, &targets->items[i], stages_of(p, &runs));
  } else if (wf_parse_target(processor, &target, &error)) {
    add_for_target(p, &target, (wf_strings){0});
  } else {
    refuse(p, 0, error.message);
  }
}

static void plan_source(planner *p) {
  p->text = "";
  if (!p->options->targets.count)
    refuse(p, 0, "a source needs a target; name one with --mcpu");
  for (int i = 0; i < p->options->targets.count; i++) {
    wf_strings flags = {0};
    *WF_PUSH(p->scratch, &flags) = wf_clang_level(p->scratch, p->options);
    add_for_target(p, &p->options->targets.items[i], flags);
  }
}

static void plan_file(planner *p) {
  wf_language language = wf_language_of(p->path);
  wf_error error;
  wf_arena_reset(p->scratch);
  p->first = p->validation->compilations.count;
  if (language == WF_LANGUAGE_UNKNOWN && wf_path_exists(p->path))
    refuse(p, 0,
           wf_ends_with(p->path, ".litmus")
               ? "this is a litmus test; 'wavefence check' judges those"
               : "this is no .ll, .bc, .mir, .hip or .cl file; 'wavefence "
                 "audit' reads assembly and code objects");
  else if (language >= WF_LANGUAGE_HIP && wf_path_exists(p->path))
    plan_source(p);
  else if (!wf_path_exists(p->path))
    refuse(p, 0, "there is no such file or folder");
  else {
    p->text = wf_text_for_llc(p->scratch, p->options, p->path, NULL, &error);
    if (p->text)
      plan_text(p);
    else
      add(p, 0)->error = wf_format(p->arena, "%s", error.message);
  }
}

// Links to folders are not followed, since one may lead back.
static void plan_folder(planner *p, const char *folder) {
  wf_strings names = wf_list_folder(p->arena, folder);
  for (int i = 0; i < names.count; i++) {
    const char *path =
        wf_format(p->arena, "%s%s%s", folder,
                  wf_ends_with(folder, "/") ? "" : "/", names.items[i]);
    struct stat status;
    p->path = path;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
      plan_folder(p, path);
    else if (wf_language_of(path) && !wf_is_folder(path))
      plan_file(p);
  }
}

void wf_plan_validation(wf_arena *arena, const wf_validate_options *options,
                        wf_validation *validation) {
  planner p = {.arena = arena,
               .scratch = wf_arena_new(),
               .options = options,
               .validation = validation};
  for (int i = 0; i < options->paths.count; i++) {
    int before = validation->compilations.count;
    p.in_folder = wf_is_folder(p.path = options->paths.items[i]);
    if (p.in_folder)
      plan_folder(&p, p.path);
    else
      plan_file(&p);
    p.path = options->paths.items[i];
    if (validation->compilations.count == before)
      refuse(&p, 0, "there is no .ll, .bc, .mir, .hip or .cl file in it");
  }
  wf_arena_free(p.scratch);
}
