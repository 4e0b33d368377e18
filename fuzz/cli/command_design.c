// wavefence design: lists the built-in designs, or checks and prints one.
#include "cli/command.h"
#include "reports/json.h"
#include "reports/prose.h"
#include "rules/design.h"

#include <stdio.h>
#include <string.h>

static json_t *text_or_null(const char *text) {
  return text ? wf_json_text(text) : json_null();
}

static json_t *source_json(const wf_rule_source *source) {
  if (!source->given)
    return json_null();
  json_t *tables = json_array();
  for (int i = 0; i < source->tables.count; i++)
    json_array_append_new(tables, wf_json_text(source->tables.items[i]));
  return json_pack("{s:o, s:o, s:o, s:o, s:o}", "manual", tables, "row",
                   text_or_null(source->row), "change",
                   source->change ? json_integer(source->change) : json_null(),
                   "witness", text_or_null(source->witness), "target",
                   text_or_null(source->target));
}

static json_t *design_json(const wf_design *design, const char *text) {
  json_t *rules = json_array();
  for (int i = 0; i < wf_design_rule_count(design); i++) {
    wf_rule_label rule = wf_design_rule(design, i);
    json_array_append_new(rules,
                          json_pack("{s:s, s:s, s:o, s:i, s:o}", "table",
                                    rule.table, "name", rule.name, "file",
                                    wf_json_text(rule.file), "line", rule.line,
                                    "source", source_json(&rule.source)));
  }
  return json_pack("{s:i, s:o, s:o, s:o, s:o}", "format", 1, "name",
                   wf_json_text(wf_design_name(design)), "description",
                   wf_json_text(wf_design_description(design)), "text",
                   wf_json_text(text), "rules", rules);
}

static wf_exit list_designs(const wf_invocation *invocation) {
  enum { NAME_COLUMNS = 22 };
  wf_text text = {.arena = invocation->arena};
  json_t *list = json_array();
  for (int i = 0; i < wf_builtin_design_count; i++) {
    wf_error error;
    const wf_design *design =
        wf_load_design(text.arena, wf_builtin_designs[i].name, &error);
    if (!design) {
      json_decref(list);
      return wf_complain("%s", error.message);
    }
    json_array_append_new(list, json_pack("{s:s, s:s}", "name",
                                          wf_design_name(design), "description",
                                          wf_design_description(design)));
    wf_appendf(&text, "%-*s", NAME_COLUMNS, wf_design_name(design));
    if (strlen(wf_design_name(design)) >= NAME_COLUMNS)
      wf_appendf(&text, "\n%*s", NAME_COLUMNS, "");
    wf_append_wrapped(&text, wf_design_description(design), NAME_COLUMNS,
                      NAME_COLUMNS);
  }
  if (invocation->json)
    wf_print_json(json_pack("{s:i, s:O}", "format", 1, "designs", list));
  else
    fputs(wf_text_string(&text), stdout);
  json_decref(list);
  return WF_EXIT_SOUND;
}

static wf_exit run(const wf_invocation *invocation) {
  const char *name = invocation->files.count ? invocation->files.items[0]
                                             : invocation->backend.design;
  if (invocation->files.count > 1 || invocation->targets.count > 1)
    return wf_complain("design takes one design, and at most one target");
  if (!name && !invocation->targets.count)
    return list_designs(invocation);
  wf_error error;
  const wf_design *design =
      wf_load_design(invocation->arena, name ? name : "sound", &error);
  if (!design)
    return wf_complain("%s", error.message);
  const char *text = invocation->targets.count
                         ? wf_spell_design_on(invocation->arena, design,
                                              invocation->targets.items)
                         : wf_design_text(design);
  if (invocation->json)
    wf_print_json(design_json(design, text));
  else
    fputs(text, stdout);
  return WF_EXIT_SOUND;
}

const wf_command wf_command_design = {
    .name = "design",
    .operands = "[NAME_OR_FILE]",
    .summary = "List the built-in designs, or check and print one",
    .description =
        "With no operand, lists the built-in designs. With one, reads it and "
        "prints its YAML, or says what is wrong with it. With --mcpu, prints "
        "the rules in force on that target, inherited ones too, each with the "
        "file and line that it comes from, and its source: a row of "
        "AMDGPUUsage, an upstream change or a test.",
    .options = (const wf_option[]){{0}},
    .examples = "wavefence design\n"
                "wavefence design lds-direct\n"
                "wavefence design llvm-22 --mcpu gfx942",
    .ignores = WF_OPTIONS_LLC | WF_OPTIONS_MODELS | WF_OPTIONS_TIME,
    .run = run,
};
