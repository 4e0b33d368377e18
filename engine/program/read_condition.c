// Reads herd's final condition, which all three formats end with.
#include "program/condition.h"
#include "program/reader.h"

#include <string.h>

typedef struct condition_reader {
  wf_reader *reader;
  wf_scanner *scanner;
  wf_condition *condition;
  int depth;
} condition_reader;

static int add(condition_reader *state, wf_term term) {
  if (state->condition->terms.count == WF_MAX_CONDITION_TERMS)
    wf_scan_fail(state->scanner, state->scanner->previous,
                 "the condition passes the limit of %d terms",
                 WF_MAX_CONDITION_TERMS);
  return wf_add_term(state->scanner->arena, state->condition, term);
}

static int negate(condition_reader *state, int term) {
  return add(state, (wf_term){.kind = WF_TERM_NOT, .left = term});
}

// Takes "1:" or "1.0:", and returns the thread or -1.
static int read_thread_prefix(condition_reader *state, int *lane) {
  wf_scanner *scanner = state->scanner;
  const wf_program *program = state->reader->program;
  wf_token token = scanner->token, next = wf_peek_token(scanner);
  if (!wf_token_is(next, ":") && !wf_token_is(next, "."))
    return -1;
  int thread = wf_token_numbered(token, 'p');
  if (thread >= 0)
    wf_scan(scanner);
  else
    thread = wf_scan_bounded(scanner, "a thread's number", INT32_MAX);
  if (wf_scan_if(scanner, "."))
    *lane = wf_scan_bounded(scanner, "a lane's number", INT32_MAX);
  wf_scan_expect(scanner, ":");
  if (thread >= program->threads.count)
    wf_scan_fail(scanner, token, "there is no thread P%d", thread);
  else if (*lane > program->threads.items[thread].more_lanes)
    wf_scan_fail(scanner, token, "P%d has no lane %d", thread, *lane);
  return scanner->failed ? -1 : thread;
}

static int read_word_number(wf_reader *reader, int location) {
  wf_scanner *scanner = &reader->scanner;
  if (!wf_open_index(reader, location))
    return 0;
  const wf_location *array = &reader->program->locations.items[location];
  wf_token token = scanner->token;
  int word = wf_scan_bounded(scanner, "an index", INT32_MAX);
  if (word >= array->length)
    wf_scan_fail(scanner, token, "%s[%d] is past the array's %d words",
                 array->name, word, array->length);
  wf_scan_expect(scanner, "]");
  return word;
}

static wf_term read_memory(condition_reader *state, int thread) {
  const wf_program *program = state->reader->program;
  bool bracket = wf_scan_if(state->scanner, "[");
  wf_token token = state->scanner->token;
  wf_term term = {.kind = WF_TERM_MEMORY,
                  .thread = thread < 0 ? 0 : thread,
                  .index = wf_read_location(state->reader)};
  term.part = read_word_number(state->reader, term.index);
  if (bracket)
    wf_scan_expect(state->scanner, "]");
  if (state->scanner->failed || thread >= 0)
    return term;
  const wf_location *location = &program->locations.items[term.index];
  bool shared = false;
  if (location->space == WF_LOCAL)
    term.thread = wf_first_accessor(program, term.index, &shared);
  if (shared)
    wf_scan_fail(state->scanner, token,
                 "several workgroups each have a '%s'; name one by a thread of "
                 "it, as in %d:[%s]",
                 location->name, term.thread, location->name);
  return term;
}

static wf_term read_register(condition_reader *state, int thread) {
  wf_scanner *scanner = state->scanner;
  wf_term term = {.kind = WF_TERM_REGISTER, .thread = thread};
  if (!state->reader->variables) {
    term.index = wf_read_register(state->reader);
    return term;
  }
  const char *names[WF_MAX_REGISTERS] = {0};
  int count = 0;
  term.name = wf_token_text(scanner, scanner->token);
  for (; term.index < WF_MAX_REGISTERS; term.index++) {
    const char *name = state->reader->variables[thread][term.index];
    if (name && !strcmp(name, term.name)) {
      wf_scan(scanner);
      return term;
    }
    if (name && *name)
      names[count++] = name;
  }
  term.index = wf_token_numbered(scanner->token, 'r');
  if (term.index < 0 || term.index >= WF_MAX_REGISTERS ||
      state->reader->variables[thread][term.index])
    wf_scan_unexpected(scanner, "a variable of that thread", names, count);
  wf_scan(scanner);
  return term;
}

static int read_comparison(condition_reader *state) {
  wf_scanner *scanner = state->scanner;
  int lane = 0, thread = read_thread_prefix(state, &lane);
  wf_term term = thread < 0 || wf_token_is(scanner->token, "[")
                     ? read_memory(state, thread)
                     : read_register(state, thread);
  if (term.kind == WF_TERM_REGISTER)
    term.part = lane;
  bool differs = wf_scan_if(scanner, "!=");
  if (!differs && !wf_scan_if(scanner, "=="))
    wf_scan_expect(scanner, "=");
  term.line = scanner->token.line;
  term.value = wf_scan_number(scanner);
  int index = add(state, term);
  return differs ? negate(state, index) : index;
}

static bool accept_keyword(condition_reader *state, const char *word) {
  return wf_find_location(state->reader, state->scanner->token) < 0 &&
         wf_scan_if(state->scanner, word);
}

static int read_chain(condition_reader *state, wf_term_kind kind);

static int read_primary(condition_reader *state) {
  wf_scanner *scanner = state->scanner;
  if (++state->depth > WF_MAX_CONDITION_NESTING)
    wf_scan_fail(scanner, scanner->token,
                 "the condition nests deeper than the limit of %d",
                 WF_MAX_CONDITION_NESTING);
  int term;
  if (wf_scan_if(scanner, "~") || accept_keyword(state, "not")) {
    term = negate(state, read_primary(state));
  } else if (wf_scan_if(scanner, "(")) {
    term = read_chain(state, WF_TERM_OR);
    wf_scan_expect(scanner, ")");
  } else if (accept_keyword(state, "true")) {
    term = add(state, (wf_term){.kind = WF_TERM_TRUE});
  } else if (accept_keyword(state, "false")) {
    term = negate(state, add(state, (wf_term){.kind = WF_TERM_TRUE}));
  } else {
    term = read_comparison(state);
  }
  state->depth--;
  return term;
}

static int read_chain(condition_reader *state, wf_term_kind kind) {
  bool either = kind == WF_TERM_OR;
  int left = -1;
  do {
    int right = either ? read_chain(state, WF_TERM_AND) : read_primary(state);
    wf_term both = {.kind = kind, .left = left, .right = right};
    left = left < 0 ? right : add(state, both);
  } while (wf_scan_if(state->scanner, either ? "\\/" : "/\\") ||
           wf_scan_if(state->scanner, either ? "||" : "&&"));
  return left;
}

void wf_read_condition(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  // herd's list of further things to print changes no verdict.
  if (wf_scan_if(scanner, "locations")) {
    wf_scan_expect(scanner, "[");
    for (int depth = 1; depth > 0 && scanner->token.kind != WF_TOKEN_END;
         wf_scan(scanner))
      depth +=
          wf_token_is(scanner->token, "[") - wf_token_is(scanner->token, "]");
  }
  if (wf_token_is(scanner->token, "filter"))
    wf_scan_fail(scanner, scanner->token,
                 "unsupported: filter; join it to the condition with /\\");
  if (scanner->token.kind == WF_TOKEN_END)
    return;
  static const char *const quantifiers[] = {"exists", "forall"};
  wf_condition *condition = WF_NEW(scanner->arena, wf_condition, 1);
  if (wf_scan_if(scanner, "~") || wf_scan_if(scanner, "not")) {
    condition->quantifier = WF_NOT_EXISTS;
    wf_scan_expect(scanner, "exists");
  } else if (wf_scan_one_of(scanner, "a thread or a condition", quantifiers,
                            WF_COUNT(quantifiers))) {
    condition->quantifier = WF_FORALL;
  }
  condition_reader state = {reader, scanner, condition, 0};
  read_chain(&state, WF_TERM_OR);
  wf_scan_if(scanner, ";");
  if (scanner->token.kind != WF_TOKEN_END)
    wf_scan_unexpected(scanner, "the end of the test", NULL, 0);
  reader->program->condition = condition;
}
