// Building and printing conditions.
#include "program/condition.h"

int wf_add_term(wf_arena *arena, wf_condition *condition, wf_term term) {
  *WF_PUSH(arena, &condition->terms) = term;
  return condition->terms.count - 1;
}

static bool thread_accesses(const wf_thread *thread, int location) {
  for (int i = 0; i < thread->statements.count; i++)
    if (wf_touches(&thread->statements.items[i], location))
      return true;
  return false;
}

int wf_first_accessor(const wf_program *program, int location, bool *shared) {
  int first = -1;
  *shared = false;
  for (int i = 0; i < program->threads.count; i++) {
    if (!thread_accesses(&program->threads.items[i], location))
      continue;
    if (first < 0)
      first = i;
    *shared |= !wf_scope_holds(program, WF_WORKGROUP, first, i);
  }
  return first < 0 ? 0 : first;
}

static void print_memory_term(wf_text *text, const wf_program *program,
                              const wf_term *term) {
  const wf_location *location = &program->locations.items[term->index];
  if (location->space == WF_LOCAL) {
    bool shared;
    int first = wf_first_accessor(program, term->index, &shared);
    if (shared || !wf_scope_holds(program, WF_WORKGROUP, first, term->thread))
      wf_appendf(text, "%d:", term->thread);
  }
  if (location->length)
    wf_appendf(text, "[%s[%d]]", location->name, term->part);
  else
    wf_appendf(text, "[%s]", location->name);
  wf_appendf(text, "=%d", (int32_t)term->value);
}

void wf_print_term_owner(wf_text *text, const wf_program *program,
                         const wf_term *term) {
  wf_appendf(text, "%d", term->thread);
  if (program->threads.items[term->thread].more_lanes)
    wf_appendf(text, ".%d", term->part);
  wf_append(text, ":");
}

// The kinds are declared from the tightest binding to the loosest.
static void print_term(wf_text *text, const wf_program *program,
                       const wf_term *terms, int index, wf_term_kind within) {
  const wf_term *term = &terms[index];
  if (term->kind > within)
    wf_append(text, "(");
  switch (term->kind) {
  case WF_TERM_TRUE:
    wf_append(text, "true");
    break;
  case WF_TERM_REGISTER:
    wf_print_term_owner(text, program, term);
    wf_appendf(text, "r%d=%d", term->index, (int32_t)term->value);
    break;
  case WF_TERM_MEMORY:
    print_memory_term(text, program, term);
    break;
  case WF_TERM_NOT:
    wf_append(text, "~");
    print_term(text, program, terms, term->left, WF_TERM_NOT);
    break;
  case WF_TERM_AND:
  case WF_TERM_OR:
    print_term(text, program, terms, term->left, term->kind);
    wf_append(text, term->kind == WF_TERM_AND ? " /\\ " : " \\/ ");
    print_term(text, program, terms, term->right, term->kind);
    break;
  }
  if (term->kind > within)
    wf_append(text, ")");
}

void wf_print_condition(wf_text *text, const wf_program *program,
                        const wf_condition *condition) {
  static const char *const quantifiers[] = {"exists", "~exists", "forall"};
  wf_appendf(text, "%s (", quantifiers[condition->quantifier]);
  if (condition->terms.count == 0)
    wf_append(text, "true");
  else
    print_term(text, program, condition->terms.items,
               condition->terms.count - 1, WF_TERM_OR);
  wf_append(text, ")");
}
