// clang preprocesses and llvm-mc assembles. Both are given copies of the files,
// with line markers, so that the object's debug information leads back to the
// user's own lines.
#include "audit/assembler.h"

#include "audit/listing.h"
#include "isa/survey.h"
#include "llc/flags.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INCLUDE_DEPTH_LIMIT = 64 };

typedef struct staging {
  wf_audit_session *session;
  wf_arena *arena;
  wf_strings folders;     // where included files are looked for
  wf_strings definitions; // -D and -U, for the preprocessor
  wf_strings flags;       // the rest, for llvm-mc
  wf_map copies;          // paths, by the real paths of their files
  const char *target_id;  // or NULL
  bool is_pal;
} staging;

static const char *folder_of(wf_arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? wf_copy_text(arena, path, (size_t)(slash + 1 - path)) : "";
}

static bool read_arguments(staging *with) {
  wf_strings words = {0};
  if (!wf_split_words(with->arena, with->session->auditor->assembler_args,
                      &words, with->session->error))
    return false;
  *WF_PUSH(with->arena, &with->folders) =
      folder_of(with->arena, with->session->source.path);
  *WF_PUSH(with->arena, &with->folders) = "";
  for (int i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    if (word[0] != '-' || !word[1] || !strchr("IDU", word[1])) {
      *WF_PUSH(with->arena, &with->flags) = word;
      continue;
    }
    const char *value =
        word[2] || i + 1 == words.count ? word + 2 : words.items[++i];
    if (word[1] == 'I')
      *WF_PUSH(with->arena, &with->folders) =
          wf_format(with->arena, "%s/", value);
    else
      *WF_PUSH(with->arena, &with->definitions) =
          wf_format(with->arena, "%.2s%s", word, value);
  }
  return true;
}

// What follows is line `line` of `path`. llvm-mc takes "#", and clang "#line".
static void mark_line(wf_text *text, const char *marker, const char *path,
                      int line) {
  wf_appendf(text, "%s %d \"", marker, line);
  for (; *path; path++)
    wf_append_bytes(text, strchr("\"\\\n", *path) ? "?" : path, 1);
  wf_append(text, "\"\n");
}

// Follows a line marker of the preprocessor's, if the line is one.
static bool follow_marker(wf_arena *arena, const char *line, const char **path,
                          int *number) {
  char *rest = NULL;
  long next = wf_starts_with(line, "# ") ? strtol(line + 2, &rest, 10) : 0;
  if (next <= 0 || next >= INT32_MAX / 2 || !wf_starts_with(rest, " \""))
    return false;
  *path = wf_copy_text(arena, rest + 2, strcspn(rest + 2, "\""));
  *number = (int)next - 1;
  return true;
}

// Beside the file that includes it, or in one of the folders; or NULL.
static const char *find_included(const staging *with, const char *name,
                                 const char *from) {
  for (int i = -1; i < with->folders.count; i++) {
    const char *folder = *name == '/' ? ""
                         : i < 0      ? folder_of(with->arena, from)
                                      : with->folders.items[i];
    const char *path = wf_format(with->arena, "%s%s", folder, name);
    if (access(path, F_OK) == 0)
      return path;
  }
  return NULL;
}

static bool stage(staging *with, const char *path, const char *text,
                  const char *copy, int depth);

// The path of its copy, or NULL on failure.
static const char *stage_included(staging *with, const char *path, int depth) {
  char *real = realpath(path, NULL);
  const char *key = real ? real : path;
  const char **copy =
      WF_MAP_GET(with->arena, &with->copies, key, strlen(key), const char *);
  free(real);
  if (*copy)
    return *copy;
  *copy = wf_audit_scratch_path(
      with->session,
      wf_format(with->arena, "included.%d.s", wf_map_count(&with->copies)));
  const char *text =
      *copy ? wf_read_text(with->arena, path, WF_ASSEMBLY_SIZE_LIMIT,
                           with->session->error)
            : NULL;
  return text && stage(with, path, text, *copy, depth + 1) ? *copy : NULL;
}

// Writes the text to `copy`, less its target, which --mcpu may override, and
// less its own debug lines, which would displace ours.
static bool stage(staging *with, const char *path, const char *text,
                  const char *copy, int depth) {
  wf_text out = {.arena = with->arena};
  wf_strings lines = wf_split_lines(with->arena, text);
  int macros = 0;
  with->is_pal |= strstr(text, "pal_metadata") != NULL;
  mark_line(&out, "#", path, 1);
  for (int i = 0, number = 1; i < lines.count; i++, number++) {
    const char *line = lines.items[i];
    const char *directive = NULL;
    const char *argument = NULL;
    if (follow_marker(with->arena, line, &path, &number)) {
      // Inside a macro, a marker would move the lines after each use of it.
      if (!macros)
        mark_line(&out, "#", path, number + 1);
      continue;
    }
    wf_line_role role =
        wf_role_of_line(with->arena, line, &directive, &argument);
    macros += (role == WF_LINE_MACRO) - (role == WF_LINE_END_MACRO && macros);
    if (role == WF_LINE_TARGET && !with->target_id)
      with->target_id = argument;
    const char *included =
        role == WF_LINE_INCLUDE && !macros && depth < INCLUDE_DEPTH_LIMIT
            ? find_included(with, argument, path)
            : NULL;
    bool dropped = included || role == WF_LINE_TARGET || role == WF_LINE_DEBUG;
    wf_append_bytes(&out, line,
                    dropped ? (size_t)(directive - line) : strlen(line));
    const char *staged = included ? stage_included(with, included, depth) : "";
    if (!staged)
      return false;
    if (included)
      wf_appendf(&out, ".include \"%s\"", staged);
    wf_append(&out, "\n");
    if (included || (role == WF_LINE_END_MACRO && !macros))
      mark_line(&out, "#", path, number + 1);
  }
  return wf_write_text(copy, wf_text_string(&out), with->session->error);
}

static wf_strings command_of(staging *with, const char *const *first,
                             const wf_strings *more) {
  wf_strings argv = {0};
  for (; *first; first++)
    *WF_PUSH(with->arena, &argv) = *first;
  for (int i = 0; i < with->folders.count; i++)
    *WF_PUSH(with->arena, &argv) =
        wf_format(with->arena, "-I%s",
                  *with->folders.items[i] ? with->folders.items[i] : ".");
  for (int i = 0; i < more->count; i++)
    *WF_PUSH(with->arena, &argv) = more->items[i];
  *WF_PUSH(with->arena, &argv) = NULL;
  return argv;
}

static const char *preprocessed(staging *with, const char *clang,
                                const char *text, const wf_target *target) {
  wf_audit_session *session = with->session;
  const char *copy = wf_audit_scratch_path(session, "input.S");
  wf_text marked = {.arena = with->arena};
  mark_line(&marked, "#line", session->source.path, 1);
  wf_append(&marked, text);
  if (!copy || !wf_write_text(copy, wf_text_string(&marked), session->error))
    return NULL;
  const char *first[] = {
      clang,
      "-E",
      "-xassembler-with-cpp",
      "--target=amdgcn-amd-amdhsa",
      "-nogpulib",
      copy,
      target ? wf_format(with->arena, "-mcpu=%s", target->processor) : NULL,
      NULL};
  const char *output = wf_run_llvm_tool(
      session, command_of(with, first, &with->definitions).items, NULL,
      session->error);
  return output ? wf_format(with->arena, "%s", output) : NULL;
}

// The features that an ID such as "gfx90a:sramecc+:xnack-" ends with.
static const char *features_of(wf_arena *arena, const char *id, bool wave64) {
  static const char *const names[] = {"xnack", "sramecc"};
  wf_text features = {.arena = arena};
  wf_append(&features, wave64 ? "-mattr=+wavefrontsize64" : "-mattr=");
  for (int i = 0; i < WF_COUNT(names); i++) {
    const char *named = strstr(id, names[i]);
    if (named)
      wf_appendf(&features, ",%c%s", named[strlen(names[i])] == '-' ? '-' : '+',
                 names[i]);
  }
  return wf_text_string(&features);
}

// Nothing in the text need say how wide its waves are, so both are tried.
static bool assemble(staging *with, const char *assembler,
                     const wf_target *target, const char *source,
                     const char *object) {
  wf_audit_session *session = with->session;
  const char *id = with->target_id ? with->target_id : "";
  const char *system = with->is_pal || strstr(id, "amdpal") ? "amdpal"
                       : strstr(id, "mesa3d")               ? "mesa3d"
                                                            : "amdhsa";
  wf_error second;
  for (int wave64 = 0; wave64 <= wf_family_has(target->family, WF_HAS_WAVE32);
       wave64++) {
    const char *first[] = {
        assembler,
        wf_format(with->arena, "-triple=amdgcn-amd-%s", system),
        wf_format(with->arena, "-mcpu=%s", target->processor),
        features_of(with->arena, strstr(id, target->processor) ? id : "",
                    wave64),
        "-g",
        "-filetype=obj",
        source,
        "-o",
        object,
        NULL};
    session->wave64 = wave64;
    if (wf_run_llvm_tool(session, command_of(with, first, &with->flags).items,
                         NULL, wave64 ? &second : session->error))
      return true;
  }
  return false;
}

static bool audit_assembled(wf_audit_session *session, const char *path,
                            const wf_target *target) {
  wf_extent file;
  if (!wf_open_extent(path, &file, session->error))
    return false;
  wf_code_object object;
  session->source.kind = WF_AUDIT_ASSEMBLED;
  bool ok =
      (file.size || wf_fail_damaged(session->error, session->source.path, 0)) &&
      wf_read_code_object(session->object_arena, session->source.path, file, 0,
                          &object, session->error) &&
      wf_audit_object(session, &object, *target);
  wf_close_extent(file);
  return ok;
}

static bool make_and_audit(staging *with, const char *assembler,
                           const char *text, const wf_target *target) {
  wf_audit_session *session = with->session;
  const char *path = session->source.name;
  const char *source = wf_audit_scratch_path(session, "input.s");
  const char *object = wf_audit_scratch_path(session, "input.o");
  if (!source || !object || !stage(with, path, text, source, 0))
    return false;
  wf_target named;
  wf_error cause = {"no .amdgcn_target; name the processor with --mcpu"};
  if (!target &&
      !(with->target_id && wf_parse_target_id(with->target_id, &named, &cause)))
    return wf_fail_at(session->error, path, 0, 0, "%s", cause.message);
  target = target ? target : &named;
  return assemble(with, assembler, target, source, object) &&
         audit_assembled(session, object, target);
}

wf_assembling wf_assemble_and_audit(wf_audit_session *session, const char *text,
                                    const wf_target *target, bool preprocess) {
  staging with = {.session = session, .arena = session->arena};
  const char *assembler = wf_find_llvm_tool(with.arena, "llvm-mc");
  const char *clang = preprocess ? wf_find_llvm_tool(with.arena, "clang") : "";
  if (!assembler || !clang || !wf_find_objdump(session)) {
    wf_fail(session->error, "%s",
            clang ? "its directives need llvm-mc and llvm-objdump (llvm-22)"
                  : "its preprocessor lines need clang (clang-22)");
    return WF_ASSEMBLING_LACKS_TOOL;
  }
  if (!read_arguments(&with))
    return WF_ASSEMBLING_FAILED;
  text = preprocess ? preprocessed(&with, clang, text, target) : text;
  return text && make_and_audit(&with, assembler, text, target)
             ? WF_ASSEMBLING_DONE
             : WF_ASSEMBLING_FAILED;
}
