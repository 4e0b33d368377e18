// Prints a program in the AMDGPU litmus format, so that it reads back the same.
#include "program/litmus.h"

#include "program/condition.h"
#include <string.h>

static void print_value(wf_text *text, const char *before,
                        wf_program_value value) {
  if (value.kind == WF_VALUE_TRIP)
    wf_appendf(text, "%strip", before);
  else
    wf_appendf(text, value.kind == WF_VALUE_REGISTER ? "%sr%d" : "%s%d", before,
               (int32_t)value.number);
}

static void print_modifiers(wf_text *text, const wf_statement *statement) {
  if (statement->operation == WF_ATOMICRMW)
    wf_appendf(text, " %s", wf_rmw_name(statement->rmw));
  if (statement->is_volatile)
    wf_append(text, " volatile");
  if (statement->nontemporal)
    wf_append(text, " nontemporal");
  if (statement->ordering == WF_PLAIN)
    return;
  wf_appendf(text, " %s", wf_ordering_name(statement->ordering));
  if (statement->operation == WF_CMPXCHG)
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

static void print_operation(wf_text *text, const wf_program *program,
                            const wf_statement *statement) {
  wf_operation operation = statement->operation;
  wf_append(text, wf_operation_name(operation));
  print_modifiers(text, statement);
  if (!wf_accesses_memory(statement))
    return;
  const wf_location *locations = program->locations.items;
  if (operation == WF_DMA)
    wf_appendf(text, " %s,", locations[statement->destination].name);
  if (statement->pointer == WF_POINTER_DIRECT)
    wf_appendf(text, " %s", locations[statement->location].name);
  else
    wf_appendf(text, " %s(%s)", wf_pointer_name(statement->pointer),
               locations[statement->location].name);
  if (operation == WF_CMPXCHG)
    print_value(text, ", ", statement->expected);
  if (operation == WF_STORE || operation == WF_ATOMICRMW ||
      operation == WF_CMPXCHG)
    print_value(text, ", ", statement->value);
}

void wf_print_statement(wf_text *text, const wf_program *program,
                        const wf_statement *statement) {
  if (statement->result != WF_NO_REGISTER)
    wf_appendf(text, "r%d = ", statement->result);
  switch (statement->operation) {
  case WF_USE:
    print_value(text, "use ", statement->value);
    break;
  case WF_SET:
    print_value(text, "", statement->value);
    break;
  case WF_SOFTWAIT:
    wf_appendf(text, "softwait %s(%d)", wf_counter_name(statement->counter),
               statement->count);
    break;
  case WF_IF:
    wf_appendf(text, "if r%d", statement->tested);
    print_value(text, statement->negated ? " != " : " = ", statement->value);
    break;
  case WF_ELSE:
    wf_append(text, "} else {");
    break;
  case WF_REPEAT:
    wf_appendf(text, "repeat %d", statement->count);
    break;
  case WF_END:
    wf_append(text, "}");
    break;
  default:
    print_operation(text, program, statement);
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
