// Every field of a statement that can name a register.
#include "program/registers.h"

static void renumber(int *number, const int *numbers) {
  // One beyond the limit is left for the validator to refuse.
  if (*number >= 0 && *number < WF_MAX_REGISTERS)
    *number = numbers[*number];
}

void wf_renumber_registers(wf_statement *statement,
                           const int numbers[WF_MAX_REGISTERS]) {
  renumber(&statement->result, numbers);
  if (statement->has_success)
    renumber(&statement->success, numbers);
  if (wf_takes(statement->operation, WF_TAKES_TEST) && !statement->tests_lane)
    renumber(&statement->tested, numbers);
  wf_program_value *values[] = {&statement->value, &statement->expected,
                                &statement->index,
                                &statement->destination_index};
  for (int i = 0; i < WF_COUNT(values); i++)
    if (values[i]->kind == WF_VALUE_REGISTER &&
        values[i]->number < WF_MAX_REGISTERS)
      values[i]->number = (uint32_t)numbers[values[i]->number];
}

void wf_rename_register(wf_thread *thread, int from, int to) {
  int numbers[WF_MAX_REGISTERS];
  for (int i = 0; i < WF_MAX_REGISTERS; i++)
    numbers[i] = i == from ? to : i;
  for (int i = 0; i < thread->statements.count; i++)
    wf_renumber_registers(&thread->statements.items[i], numbers);
}
