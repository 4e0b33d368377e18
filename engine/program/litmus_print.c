// Prints a program in the AMDGPU litmus format, so that it reads back the same.
#include "program/litmus.h"

#include "program/condition.h"
#include <string.h>

static void print_value(wf_text *text, wf_program_value value) {
  if (value.kind == WF_VALUE_TRIP)
    wf_append(text, "trip");
  else
    wf_appendf(text, value.kind == WF_VALUE_REGISTER ? "r%d" : "%d",
               (int32_t)value.number);
}

static void print_modifiers(wf_text *text, const wf_statement *statement) {
  if (wf_takes(statement->operation, WF_TAKES_RMW))
    wf_appendf(text, " %s", wf_rmw_name(statement->rmw));
  if (statement->is_volatile)
    wf_append(text, " volatile");
  if (statement->nontemporal)
    wf_append(text, " nontemporal");
  if (statement->ordering == WF_PLAIN)
    return;
  wf_appendf(text, " %s", wf_ordering_name(statement->ordering));
  if (wf_row_of(statement->operation)->failure_orderings)
    wf_appendf(text, " %s", wf_ordering_name(statement->failure_ordering));
  if (statement->scope == WF_SYSTEM && statement->one_as)
    wf_append(text, " one-as");
  else
    wf_appendf(text, " %s%s", wf_scope_name(statement->scope),
               statement->one_as ? "-one-as" : "");
  if (statement->tag)
    wf_append(text, statement->tag == WF_LOCAL    ? " as(local)"
                    : statement->tag == WF_GLOBAL ? " as(global)"
                                                  : " as(local, global)");
}

static const char *name_of(const wf_program *program, int location) {
  assert(0 <= location && location < program->locations.count);
  return program->locations.items[location].name;
}

static void print_operand(wf_text *text, const wf_program *program,
                          const wf_statement *statement, unsigned operand) {
  switch (operand) {
  case WF_TAKES_DESTINATION:
    wf_append(text, name_of(program, statement->destination));
    break;
  case WF_TAKES_POINTER:
    if (statement->pointer == WF_POINTER_DIRECT)
      wf_append(text, name_of(program, statement->location));
    else
      wf_appendf(text, "%s(%s)", wf_pointer_name(statement->pointer),
                 name_of(program, statement->location));
    break;
  case WF_TAKES_EXPECTED:
    print_value(text, statement->expected);
    break;
  case WF_TAKES_VALUE:
  case WF_TAKES_REGISTER:
    print_value(text, statement->value);
    break;
  case WF_TAKES_WAIT:
    wf_appendf(text, "%s(%d)", wf_counter_name(statement->counter),
               statement->count);
    break;
  case WF_TAKES_TEST:
    wf_appendf(text, "r%d %s ", statement->tested,
               statement->negated ? "!=" : "=");
    print_value(text, statement->value);
    break;
  default:
    assert(operand == WF_TAKES_TRIPS);
    wf_appendf(text, "%d", statement->count);
  }
}

void wf_print_statement(wf_text *text, const wf_program *program,
                        const wf_statement *statement) {
  const wf_operation_row *row = wf_row_of(statement->operation);
  const char *start = row->spelling ? row->spelling : row->name;
  if (statement->result != WF_NO_REGISTER)
    wf_appendf(text, "r%d = ", statement->result);
  wf_append(text, start);
  print_modifiers(text, statement);
  const char *separator = *start ? " " : "";
  for (unsigned operand = WF_TAKES_DESTINATION; operand <= row->operands;
       operand <<= 1) {
    if (!(row->operands & operand))
      continue;
    wf_append(text, separator);
    print_operand(text, program, statement, operand);
    separator = ", ";
  }
  if (wf_opens_block(statement))
    wf_append(text, " {");
}

// A backslash is doubled only where the reader would take it for an escape.
static void print_quoted(wf_text *text, const char *string) {
  wf_append(text, "\"");
  for (const char *at = string; *at; at++) {
    if (*at == '"' || *at == '\n' || (*at == '\\' && strchr("\"\\n\n", at[1])))
      wf_append(text, "\\");
    wf_append_bytes(text, *at == '\n' ? "n" : at, 1);
  }
  wf_append(text, "\"");
}

static void print_header(wf_text *text, const wf_program *program) {
  wf_appendf(text, "AMDGPU %s\n",
             program->name && *program->name ? program->name : "unnamed");
  if (program->description) {
    print_quoted(text, program->description);
    wf_append(text, "\n");
  }
  wf_appendf(text, "with format=%d", WF_LITMUS_FORMAT);
  if (program->llc_args && *program->llc_args) {
    wf_append(text, " llc-args=");
    print_quoted(text, program->llc_args);
  }
  const char *separator = " form=";
  for (int i = 0; i < WF_FORM_COUNT; i++)
    if (program->form >> i & 1) {
      wf_appendf(text, "%s%s", separator, wf_form_name(i));
      separator = ",";
    }
  wf_append(text, "\n");
}

static void print_locations(wf_text *text, const wf_program *program) {
  wf_append(text, "{");
  for (int i = 0; i < program->locations.count; i++) {
    const wf_location *location = &program->locations.items[i];
    if (i > 0 && location->space == location[-1].space)
      wf_append(text, ",");
    else
      wf_appendf(text, "%s %s", i > 0 ? ";" : "",
                 location->space == WF_LOCAL ? "local" : "global");
    wf_appendf(text, " %s", location->name);
    if (location->initial)
      wf_appendf(text, " = %d", (int32_t)location->initial);
  }
  wf_append(text, program->locations.count ? "; }\n\n" : " }\n\n");
}

static void print_thread(wf_text *text, const wf_program *program, int index) {
  const wf_thread *thread = &program->threads.items[index];
  wf_appendf(text, "P%d @ agent %d, wg %d {\n", index, thread->agent,
             thread->workgroup);
  int depth = 1;
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    depth -= statement->operation == WF_END;
    wf_appendf(text, "%*s", 2 * (depth - (statement->operation == WF_ELSE)),
               "");
    wf_print_statement(text, program, statement);
    wf_append(text, "\n");
    depth += wf_opens_block(statement);
  }
  wf_append(text, "}\n");
}

void wf_print_litmus(wf_text *text, const wf_program *program) {
  print_header(text, program);
  print_locations(text, program);
  for (int i = 0; i < program->threads.count; i++)
    print_thread(text, program, i);
  if (program->condition) {
    wf_print_condition(text, program, program->condition);
    wf_append(text, "\n");
  }
}
