// Looks at the first word of each line, and at little else.
#include "isa/survey.h"

#include "isa/reading.h"

#include <string.h>

// Takes the labels and the name that follows them. `*label` is left as it is
// unless one of them is the kind that may name a function.
static wf_isa_span take_first_name(wf_isa_span *rest, wf_isa_span *label) {
  for (;;) {
    wf_isa_span name = wf_take_symbol(rest);
    if (name.start == name.end || rest->start == rest->end ||
        *rest->start != ':')
      return name;
    *label = *name.start == '.' ? *label : name;
    *rest = wf_trim_span((wf_isa_span){rest->start + 1, rest->end});
  }
}

// To an assembler these are comments, and some comments read like them.
static void survey_hash_line(wf_assembly_survey *survey, wf_isa_span line) {
  static const char *const words[] = {"if",     "ifdef",   "ifndef", "endif",
                                      "define", "include", NULL};
  wf_isa_span rest = wf_trim_span((wf_isa_span){line.start + 1, line.end});
  bool is_tight = rest.start == line.start + 1;
  wf_isa_span name = wf_take_name(&rest);
  survey->may_preprocess |= wf_span_index(name, words) >= 0;
  survey->must_preprocess |=
      wf_span_is(name, "endif") || (is_tight && wf_span_is(name, "define")) ||
      (wf_span_is(name, "include") && rest.start < rest.end &&
       strchr("\"<", *rest.start));
}

static void gather(wf_assembly_survey *survey, wf_text *text,
                   wf_isa_span line) {
  text->arena = survey->arena;
  wf_append_bytes(text, line.start, wf_span_length(line));
  wf_append(text, "\n");
}

static void survey_directive(wf_assembly_survey *survey, wf_isa_span name,
                             wf_isa_span rest, wf_isa_span line) {
  static const char *const sections[] = {
      ".text",        ".data",       ".rodata",   ".bss", ".section",
      ".pushsection", ".popsection", ".previous", NULL};
  if (wf_directive_expands(name)) {
    survey->expands = true;
  } else if (wf_span_index(name, sections) >= 0) {
    survey->section_has_code = survey->section_has_data = false;
  } else if (wf_span_is(name, ".amdgcn_target") && survey->target_id) {
    survey->has_many_targets = true;
  } else if (wf_span_is(name, ".amdgcn_target")) {
    wf_isa_span id = wf_take_symbol(&rest);
    survey->target_id =
        wf_copy_text(survey->arena, id.start, wf_span_length(id));
    gather(survey, &survey->descriptors, line);
  } else if (wf_span_is(name, ".amdhsa_kernel")) {
    survey->block_end = ".end_amdhsa_kernel";
    if (!wf_span_is(wf_take_symbol(&rest), wf_text_string(&survey->label))) {
      survey->block = &survey->descriptors;
      gather(survey, survey->block, line);
    }
  } else {
    survey->section_has_data |= wf_directive_emits(name, rest);
    survey->block_end = wf_end_of_block(name);
    survey->block =
        wf_span_is(name, ".amdgpu_metadata") ? &survey->metadata : NULL;
  }
}

static void survey_block_line(wf_assembly_survey *survey, wf_isa_span line) {
  wf_isa_span rest = wf_trim_span(line);
  wf_isa_span name = wf_take_name(&rest);
  bool ends = wf_span_is(name, survey->block_end);
  survey->expands |= wf_directive_expands(name);
  if (survey->block && !(ends && survey->block == &survey->metadata))
    gather(survey, survey->block, line);
  if (ends) {
    survey->block_end = NULL;
    survey->block = NULL;
  }
}

// What is left of the line once a /* */ comment at its start is passed.
static wf_isa_span after_comment(wf_assembly_survey *survey, wf_isa_span line) {
  survey->in_comment |=
      wf_span_length(line) >= 2 && memcmp(line.start, "/*", 2) == 0;
  if (!survey->in_comment)
    return line;
  const char *end = memmem(line.start, wf_span_length(line), "*/", 2);
  survey->in_comment = !end;
  return wf_trim_span((wf_isa_span){end ? end + 2 : line.end, line.end});
}

static void survey_line(wf_assembly_survey *survey, wf_isa_span line) {
  wf_isa_span rest = after_comment(survey, wf_trim_span(line));
  if (rest.start == rest.end)
    return;
  if (*rest.start == '#') {
    survey_hash_line(survey, rest);
    return;
  }
  if (survey->block_end) {
    survey_block_line(survey, line);
    return;
  }
  survey->is_listing |= rest.end[-1] == ':' && wf_span_length(rest) > 3 &&
                        rest.end[-2] == '>' &&
                        (*rest.start == '<' || wf_is_digit(*rest.start));
  wf_isa_span label = {0};
  wf_isa_span name = take_first_name(&rest, &label);
  if (label.start) {
    survey->label =
        (wf_text){survey->arena, survey->label.data, 0, survey->label.capacity};
    wf_append_bytes(&survey->label, label.start, wf_span_length(label));
  }
  if (name.start < name.end && *name.start == '.') {
    const char *comment = memchr(rest.start, ';', wf_span_length(rest));
    survey_directive(survey, name,
                     (wf_isa_span){rest.start, comment ? comment : rest.end},
                     line);
  } else if (name.start < name.end) {
    survey->section_has_code |= rest.start == rest.end || *rest.start != '=';
  }
  survey->has_raw_code |= survey->section_has_code && survey->section_has_data;
}

void wf_survey_assembly(wf_assembly_survey *survey, const char *text) {
  while (*text && !survey->is_listing) {
    const char *end = strchrnul(text, '\n');
    survey_line(survey, (wf_isa_span){text, end});
    text = end + (*end != 0);
  }
}

wf_line_role wf_role_of_line(wf_arena *arena, const char *line,
                             const char **directive, const char **argument) {
  static const struct {
    const char *name;
    wf_line_role role;
  } roles[] = {{".amdgcn_target", WF_LINE_TARGET},
               {".include", WF_LINE_INCLUDE},
               {".macro", WF_LINE_MACRO},
               {".endm", WF_LINE_END_MACRO},
               {".endmacro", WF_LINE_END_MACRO},
               {".file", WF_LINE_DEBUG},
               {".loc", WF_LINE_DEBUG}};
  wf_isa_span rest = wf_trim_span(wf_span_of(line));
  wf_isa_span label = {0};
  wf_isa_span name = take_first_name(&rest, &label);
  for (int i = 0; i < WF_COUNT(roles); i++)
    if (wf_span_is(name, roles[i].name)) {
      wf_isa_span word = wf_take_symbol(&rest);
      *directive = name.start;
      *argument = wf_copy_text(arena, word.start, wf_span_length(word));
      return roles[i].role;
    }
  return WF_LINE_OTHER;
}
