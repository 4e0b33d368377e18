// Reads the header of a litmus test, and the rest by the reader of its format.
#include "program/litmus.h"

#include "base/file.h"
#include "base/language.h"
#include "program/reader.h"
#include <string.h>
#include <unistd.h>

// herd allows an alias and other words on the header's line.
static void skip_header_words(wf_scanner *scanner, int line) {
  while (scanner->token.line == line && scanner->token.kind != WF_TOKEN_END &&
         scanner->token.kind != WF_TOKEN_STRING &&
         !wf_token_is(scanner->token, "{"))
    wf_scan(scanner);
}

wf_program *wf_read_litmus(wf_arena *arena, const char *path, const char *text,
                           wf_error *error) {
  enum { AMDGPU, C, OPENCL };
  static const char *const formats[] = {"AMDGPU", "C", "OPENCL"};
  wf_program *program = WF_NEW(arena, wf_program, 1);
  wf_reader reader = {.scanner = {.arena = arena,
                                  .path = path,
                                  .text = text,
                                  .error = error,
                                  .at = text,
                                  .line = 1},
                      .program = program};
  wf_scanner *scanner = &reader.scanner;
  wf_scan(scanner);
  wf_token header = scanner->token;
  int format = wf_token_among(header, formats, WF_COUNT(formats));
  if (format < 0)
    wf_scan_unexpected(scanner, "a litmus header (AMDGPU, C or OPENCL)",
                       formats, WF_COUNT(formats));
  scanner->hyphens = format == AMDGPU;
  program->name = wf_scan_raw_word(scanner);
  if (!*program->name)
    wf_scan_fail(scanner, header, "the header needs the test's name after it");
  if (strlen(program->name) > WF_MAX_NAME)
    wf_scan_fail(scanner, header, "the name passes the limit of %d bytes",
                 WF_MAX_NAME);
  skip_header_words(scanner, format == AMDGPU ? 0 : header.line);
  if (scanner->token.kind == WF_TOKEN_STRING)
    program->description = wf_scan_string(scanner);
  skip_header_words(scanner, format == AMDGPU ? 0 : header.line);
  if (format == AMDGPU)
    wf_read_amdgpu(&reader);
  else
    wf_read_c(&reader, format == OPENCL);
  wf_read_condition(&reader);
  if (scanner->failed || !wf_validate_program(program, path, error))
    return NULL;
  return program;
}

wf_program *wf_read_litmus_file(wf_arena *arena, const char *path,
                                wf_error *error) {
  const char *text = wf_read_text(arena, path, WF_LITMUS_SIZE_LIMIT, error);
  wf_program *program = text ? wf_read_litmus(arena, path, text, error) : NULL;
  if (!program && wf_language_of(path) && access(path, F_OK) == 0)
    wf_fail_at(error, path, 0, 0,
               "this is no litmus test; 'wavefence validate' judges IR, MIR, "
               "HIP and OpenCL");
  return program;
}
