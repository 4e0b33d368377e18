// Prints a program in the AMDGPU litmus format, so that it reads back the same.
#include "program/litmus.h"

#include "program/condition.h"

#include <stdio.h>
#include <string.h>

static void print_value(wf_text *text, wf_program_value value) {
  if (value.kind == WF_VALUE_TRIP)
    wf_append(text, "trip");
  else if (value.kind == WF_VALUE_LANE)
    wf_append(text, "lane");
  else
    wf_appendf(text, value.kind == WF_VALUE_REGISTER ? "r%d" : "%d",
               (int32_t)value.number);
}

// Nine digits tell any two floats apart. One that needs an exponent, or is no
// number, is printed as its bits.
static void print_float(wf_text *text, uint32_t bits) {
  float value;
  char digits[32];
  memcpy(&value, &bits, sizeof value);
  snprintf(digits, sizeof digits, "%.9g", value);
  if (strpbrk(digits, "en"))
    wf_appendf(text, "0x%x", bits);
  else
    wf_appendf(text, "%s%s", digits, strchr(digits, '.') ? "" : ".0");
}

static void print_scope(wf_text *text, const wf_statement *statement) {
  if (statement->scope == WF_SYSTEM && statement->one_as)
    wf_append(text, " one-as");
  else
    wf_appendf(text, " %s%s", wf_scope_name(statement->scope),
               statement->one_as ? "-one-as" : "");
}

static void print_modifiers(wf_text *text, const wf_statement *statement) {
  if (wf_takes(statement->operation, WF_TAKES_RMW))
    wf_appendf(text, " %s", wf_rmw_name(statement->rmw));
  if (statement->weak)
    wf_append(text, " weak");
  if (statement->width)
    wf_appendf(text, " b%d", 8 * statement->width);
  if (statement->is_volatile)
    wf_append(text, " volatile");
  if (statement->nontemporal)
    wf_append(text, " nontemporal");
  if (statement->available) {
    wf_append(text, " av");
    print_scope(text, statement);
  }
  if (statement->ordering == WF_PLAIN)
    return;
  wf_appendf(text, " %s", wf_ordering_name(statement->ordering));
  if (wf_row_of(statement->operation)->failure_orderings)
    wf_appendf(text, " %s", wf_ordering_name(statement->failure_ordering));
  print_scope(text, statement);
  if (statement->av_none)
    wf_append(text, " av(none)");
  if (statement->tag)
    wf_append(text, statement->tag == WF_LOCAL    ? " as(local)"
                    : statement->tag == WF_GLOBAL ? " as(global)"
                                                  : " as(local, global)");
}

static void print_place(wf_text *text, const wf_program *program,
                        wf_pointer pointer, int location,
                        wf_program_value index) {
  assert(0 <= location && location < program->locations.count);
  if (pointer != WF_POINTER_DIRECT)
    wf_appendf(text, "%s(", wf_pointer_name(pointer));
  wf_append(text, program->locations.items[location].name);
  if (program->locations.items[location].length) {
    wf_append(text, "[");
    print_value(text, index);
    wf_append(text, "]");
  }
  if (pointer != WF_POINTER_DIRECT)
    wf_append(text, ")");
}

static void print_test(wf_text *text, const wf_statement *statement) {
  static const char *const signs[][2] = {[WF_IS_EQUAL] = {"=", "!="},
                                         [WF_IS_LESS] = {"<", ">="},
                                         [WF_IS_GREATER] = {">", "<="}};
  print_value(text, wf_tested_value(statement));
  wf_appendf(text, " %s ", signs[statement->comparison][statement->negated]);
  print_value(text, statement->value);
}

static void print_operand(wf_text *text, const wf_program *program,
                          const wf_statement *statement, unsigned operand) {
  bool outward = wf_copies_out(program, statement);
  switch (operand) {
  case WF_TAKES_DESTINATION:
    print_place(text, program, outward ? statement->pointer : WF_POINTER_DIRECT,
                statement->destination, statement->destination_index);
    break;
  case WF_TAKES_POINTER:
    print_place(text, program, outward ? WF_POINTER_DIRECT : statement->pointer,
                statement->location, statement->index);
    break;
  case WF_TAKES_EXPECTED:
    print_value(text, statement->expected);
    break;
  case WF_TAKES_VALUE:
  case WF_TAKES_REGISTER:
    if (wf_is_float_rmw(statement->rmw) &&
        statement->value.kind == WF_VALUE_NUMBER)
      print_float(text, statement->value.number);
    else
      print_value(text, statement->value);
    break;
  case WF_TAKES_WAIT:
    wf_appendf(text, "%s(%d)", wf_counter_name(statement->counter),
               statement->count);
    break;
  case WF_TAKES_TEST:
    print_test(text, statement);
    break;
  case WF_TAKES_MARKS:
    wf_appendf(text, "(%d)", statement->count);
    break;
  case WF_TAKES_SUM:
    print_value(text, statement->value);
    wf_appendf(text, " %s ", wf_sum_sign(statement->rmw));
    print_value(text, statement->expected);
    break;
  default:
    assert(operand == WF_TAKES_TRIPS || operand == WF_TAKES_BARRIER);
    wf_appendf(text, "%d", statement->count);
  }
}

// The `do` that this `end` of the program closes, or NULL.
static const wf_statement *closed_spin(const wf_program *program,
                                       const wf_statement *end) {
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *thread = &program->threads.items[t];
    const wf_statement *all = thread->statements.items;
    for (int i = 0; i < thread->statements.count; i++)
      if (all[i].operation == WF_DO && &all[wf_matching_end(thread, i)] == end)
        return &all[i];
  }
  return NULL;
}

static unsigned printed_operands(const wf_statement *statement) {
  unsigned operands = wf_row_of(statement->operation)->operands;
  if (statement->operation == WF_DO)
    return 0;
  return statement->count ? operands : operands & ~(unsigned)WF_TAKES_BARRIER;
}

void wf_print_statement(wf_text *text, const wf_program *program,
                        const wf_statement *statement) {
  const wf_operation_row *row = wf_row_of(statement->operation);
  const char *start = row->spelling ? row->spelling : row->name;
  if (statement->has_success)
    wf_appendf(text, "r%d, r%d = ", statement->result, statement->success);
  else if (statement->result != WF_NO_REGISTER)
    wf_appendf(text, "r%d = ", statement->result);
  wf_append(text, statement->tensor ? "dma tensor" : start);
  print_modifiers(text, statement);
  unsigned operands = printed_operands(statement);
  const char *separator = *start && !(operands & WF_TAKES_MARKS) ? " " : "";
  for (unsigned operand = WF_TAKES_DESTINATION; operand < WF_TAKES_WIDTH;
       operand <<= 1) {
    if (!(operands & operand))
      continue;
    wf_append(text, separator);
    print_operand(text, program, statement, operand);
    separator = ", ";
  }
  if (wf_opens_block(statement))
    wf_append(text, " {");
  const wf_statement *spin =
      statement->operation == WF_END ? closed_spin(program, statement) : NULL;
  if (spin) {
    wf_append(text, " while ");
    print_test(text, spin);
  }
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
    if (location->length)
      wf_appendf(text, "[%d]", location->length);
    if (location->initial)
      wf_appendf(text, " = %d", (int32_t)location->initial);
  }
  wf_append(text, program->locations.count ? "; }\n\n" : " }\n\n");
}

static void print_thread(wf_text *text, const wf_program *program, int index) {
  const wf_thread *thread = &program->threads.items[index];
  wf_appendf(text, "P%d @ agent %d, ", index, thread->agent);
  if (program->has_clusters)
    wf_appendf(text, "cluster %d, ", thread->cluster);
  wf_appendf(text, "wg %d", thread->workgroup);
  if (thread->more_lanes)
    wf_appendf(text, ", lanes %d", 1 + thread->more_lanes);
  wf_append(text, " {\n");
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
