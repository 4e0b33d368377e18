// The names, threads and statements of a litmus test, in any format.
#include "program/reader.h"

#include <string.h>

static int find_exact_location(const wf_program *program, wf_token token) {
  for (int i = 0; i < program->locations.count; i++) {
    const char *name = program->locations.items[i].name;
    if (!strncmp(name, token.start, (size_t)token.length) &&
        !name[token.length])
      return i;
  }
  return -1;
}

int wf_find_location(const wf_reader *reader, wf_token token) {
  return token.kind == WF_TOKEN_WORD
             ? find_exact_location(reader->program, token)
             : -1;
}

int wf_read_location(wf_reader *reader) {
  const wf_program *program = reader->program;
  int index = wf_find_location(reader, reader->scanner.token);
  if (index >= 0) {
    wf_scan(&reader->scanner);
    return index;
  }
  const char *names[WF_MAX_LOCATIONS] = {0};
  for (int i = 0; i < program->locations.count; i++)
    names[i] = program->locations.items[i].name;
  wf_scan_unexpected(&reader->scanner, "a declared location", names,
                     program->locations.count);
  return 0;
}

int wf_read_new_location(wf_reader *reader, unsigned space) {
  wf_scanner *scanner = &reader->scanner;
  wf_token token = scanner->token;
  const char *name = wf_token_text(scanner, token);
  if (token.kind != WF_TOKEN_WORD || strchr(name, '-'))
    wf_scan_unexpected(scanner, "a name of letters, digits and '_'", NULL, 0);
  else if (token.length > WF_MAX_NAME)
    wf_scan_fail(scanner, token, "this name passes the limit of %d bytes",
                 WF_MAX_NAME);
  else if (wf_find_location(reader, token) >= 0)
    wf_scan_fail(scanner, token, "'%s' is declared twice", name);
  else if (reader->program->locations.count == WF_MAX_LOCATIONS)
    wf_scan_fail(scanner, token, "more than the limit of %d locations",
                 WF_MAX_LOCATIONS);
  if (scanner->failed)
    return 0;
  wf_scan(scanner);
  *WF_PUSH(scanner->arena, &reader->program->locations) =
      (wf_location){.name = name, .space = space};
  return reader->program->locations.count - 1;
}

int wf_read_array_length(wf_scanner *scanner) {
  wf_token token = scanner->token;
  int length = wf_scan_bounded(scanner, "an array's length", WF_MAX_LENGTH);
  if (!length)
    wf_scan_fail(scanner, token, "an array has at least one word");
  wf_scan_expect(scanner, "]");
  return length;
}

bool wf_open_index(wf_reader *reader, int location) {
  wf_scanner *scanner = &reader->scanner;
  if (scanner->failed)
    return false;
  const wf_location *place = &reader->program->locations.items[location];
  bool opens = wf_token_is(scanner->token, "[");
  if (opens && !place->length)
    wf_scan_fail(scanner, scanner->token,
                 "'%s' is one word, and takes no index", place->name);
  if (!opens && place->length)
    wf_scan_fail(scanner, scanner->previous,
                 "'%s' is an array; name a word of it, as in %s[0]",
                 place->name, place->name);
  return wf_scan_if(scanner, "[");
}

int wf_read_register(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  int number = wf_token_numbered(scanner->token, 'r');
  if (number < 0)
    wf_scan_unexpected(scanner, "a register, such as r0", NULL, 0);
  else if (number >= WF_MAX_REGISTERS)
    wf_scan_fail(scanner, scanner->token,
                 "r%d is past the limit of %d registers", number,
                 WF_MAX_REGISTERS);
  wf_scan(scanner);
  return scanner->failed ? 0 : number;
}

bool wf_read_thread_name(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  int number = wf_token_numbered(scanner->token, 'p');
  int count = reader->program->threads.count;
  if (number < 0 && count > 0)
    return false;
  if (number != count)
    wf_scan_unexpected(scanner, wf_format(scanner->arena, "thread P%d", count),
                       NULL, 0);
  else if (count == WF_MAX_THREADS)
    wf_scan_fail(scanner, scanner->token, "more than the limit of %d threads",
                 WF_MAX_THREADS);
  wf_scan(scanner);
  if (!scanner->failed)
    *WF_PUSH(scanner->arena, &reader->program->threads) = (wf_thread){0};
  return !scanner->failed;
}

wf_thread *wf_thread_being_read(const wf_reader *reader) {
  assert(reader->program->threads.count > 0);
  return &reader->program->threads.items[reader->program->threads.count - 1];
}

void wf_add_statement(wf_reader *reader, wf_statement statement) {
  int last = reader->program->threads.count - 1;
  assert(last >= 0);
  wf_thread *thread = &reader->program->threads.items[last];
  if (thread->statements.count == WF_MAX_STATEMENTS)
    wf_scan_fail(&reader->scanner, reader->scanner.previous,
                 "P%d passes the limit of %d statements in a thread", last,
                 WF_MAX_STATEMENTS);
  if (!statement.line)
    statement.line = reader->scanner.previous.line;
  *WF_PUSH(reader->scanner.arena, &thread->statements) = statement;
}

bool wf_may_nest(wf_reader *reader, int depth) {
  if (depth > WF_MAX_NESTING)
    wf_scan_fail(&reader->scanner, reader->scanner.token,
                 "blocks nest deeper than the limit of %d", WF_MAX_NESTING);
  return !reader->scanner.failed;
}
