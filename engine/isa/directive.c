// Reads the directives that say what the code is: the target, the functions and
// their descriptors, sections, and constants.
#include "isa/reading.h"

#include "isa/expression.h"

#include <string.h>

void wf_apply_descriptor(const wf_assembly_reader *reader,
                         wf_function *function) {
  const wf_name *known = wf_find_name(&reader->descriptors, function->name,
                                      strlen(function->name));
  if (!known)
    return;
  const wf_function *kernel = &reader->kernels.items[known->value];
  function->is_kernel = true;
  function->wave32 = kernel->wave32;
  function->has_workitem_y = kernel->has_workitem_y;
  function->user_sgprs = kernel->user_sgprs;
  function->stated_modes = kernel->stated_modes;
  function->lds_bytes = kernel->lds_bytes;
}

const char *wf_descriptor_conflict(const wf_function *kernel,
                                   const wf_target *target) {
  unsigned stated = kernel->stated_modes;
  if (wf_family_has_cumode(target->family) &&
      stated & (target->cumode ? WF_STATES_WGP_MODE : WF_STATES_CU_MODE))
    return target->cumode ? "selects WGP mode" : "selects CU mode";
  if (wf_family_has_tgsplit(target->family) &&
      stated & (target->tgsplit ? WF_STATES_NO_TGSPLIT : WF_STATES_TGSPLIT))
    return target->tgsplit ? "turns tgsplit off" : "turns tgsplit on";
  return NULL;
}

static bool read_target(wf_assembly_reader *reader, wf_isa_span rest) {
  if (reader->target_known)
    return true;
  wf_isa_span id = wf_take_symbol(&rest);
  wf_error error;
  if (!wf_parse_target_id(
          wf_copy_text(reader->syntax.scratch, id.start, wf_span_length(id)),
          &reader->target, &error))
    return wf_syntax_error(&reader->syntax, id.start, "%s", error.message);
  reader->target_known = true;
  reader->syntax.family = reader->target.family;
  return true;
}

void wf_set_symbol(wf_assembly_reader *reader, wf_isa_span name,
                   wf_isa_span rest) {
  int64_t value = 0;
  // llc gives every function a dozen symbols such as "f.num_vgpr".
  size_t stem = reader->function_name ? strlen(reader->function_name) : 0;
  if (rest.start == rest.end || name.start == name.end ||
      (stem && stem < wf_span_length(name) && name.start[stem] == '.' &&
       memcmp(name.start, reader->function_name, stem) == 0))
    return;
  if (wf_evaluate_constant(&reader->syntax,
                           (wf_isa_span){rest.start + 1, rest.end}, &value))
    wf_set_name(reader->syntax.scratch, &reader->syntax.symbols, name.start,
                wf_span_length(name), value);
}

static void declare(wf_assembly_reader *reader, wf_isa_span name) {
  if (!wf_find_name(&reader->declared, name.start, wf_span_length(name)))
    wf_set_name(reader->syntax.scratch, &reader->declared, name.start,
                wf_span_length(name), 0);
}

static void add_descriptor(wf_assembly_reader *reader, wf_isa_span name,
                           wf_function kernel) {
  declare(reader, name);
  wf_set_name(reader->syntax.scratch, &reader->descriptors, name.start,
              wf_span_length(name), reader->kernels.count);
  *WF_PUSH(reader->syntax.scratch, &reader->kernels) = kernel;
}

void wf_declare_function(wf_assembly_reader *reader,
                         const wf_function *function, uint64_t size) {
  wf_isa_span name = wf_span_of(function->name);
  if (function->is_kernel)
    add_descriptor(reader, name, *function);
  else
    wf_set_name(reader->syntax.scratch, &reader->declared, name.start,
                wf_span_length(name), (uint32_t)size);
}

void wf_declare_alias(wf_assembly_reader *reader, const char *alias,
                      const char *name) {
  *WF_MAP_GET(reader->syntax.scratch, &reader->aliases, alias, strlen(alias),
              const char *) = name;
}

static void read_descriptor_field(wf_assembly_reader *reader, wf_isa_span name,
                                  wf_isa_span rest) {
  wf_function *kernel = &reader->kernels.items[reader->kernels.count - 1];
  wf_target *target = &reader->target;
  int64_t value = 0;
  if (wf_span_is(name, ".end_amdhsa_kernel"))
    reader->in_descriptor = false;
  if (wf_span_length(name) < sizeof ".amdhsa_" ||
      !wf_evaluate_constant(&reader->syntax, rest, &value))
    return;
  name.start += strlen(".amdhsa_");
  for (int i = 0; wf_user_sgpr_fields[i].name; i++)
    if (value && wf_span_is(name, wf_user_sgpr_fields[i].name))
      kernel->user_sgprs |= 1U << i;
  if (wf_span_is(name, "wavefront_size32")) {
    kernel->wave32 = value != 0;
  } else if (wf_span_is(name, "system_vgpr_workitem_id")) {
    kernel->has_workitem_y = value != 0;
  } else if (wf_span_is(name, "group_segment_fixed_size")) {
    kernel->lds_bytes = (int)value;
  } else if (wf_span_is(name, "memory_ordered")) {
    kernel->stated_modes |= value ? 0U : WF_STATES_UNORDERED_RETURNS;
  } else if (wf_span_is(name, "tg_split")) {
    kernel->stated_modes |= value ? WF_STATES_TGSPLIT : WF_STATES_NO_TGSPLIT;
    if (!reader->target_given)
      target->tgsplit = value && wf_family_has_tgsplit(target->family);
    wf_name_target(target);
  } else if (wf_span_is(name, "workgroup_processor_mode")) {
    kernel->stated_modes |= value ? WF_STATES_WGP_MODE : WF_STATES_CU_MODE;
    if (!reader->target_given)
      target->cumode = !value && wf_family_has_cumode(target->family);
    wf_name_target(target);
  }
}

const char *wf_end_of_block(wf_isa_span name) {
  static const char *const blocks[][2] = {
      {".amdgpu_metadata", ".end_amdgpu_metadata"},
      {".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata"},
      {".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata"},
      {".amd_kernel_code_t", ".end_amd_kernel_code_t"},
      {".macro", ".endm"},
  };
  for (int i = 0; i < WF_COUNT(blocks); i++)
    if (wf_span_is(name, blocks[i][0]))
      return blocks[i][1];
  return NULL;
}

bool wf_directive_expands(wf_isa_span name) {
  static const char *const names[] = {".macro",      ".rept", ".rep",
                                      ".irp",        ".irpc", ".include",
                                      ".subsection", NULL};
  return wf_span_index(name, names) >= 0 ||
         (wf_span_length(name) >= 3 &&
          wf_span_is((wf_isa_span){name.start, name.start + 3}, ".if"));
}

bool wf_directive_emits(wf_isa_span name, wf_isa_span rest) {
  static const char *const names[] = {
      ".long",  ".int",    ".word",  ".quad",   ".byte",  ".short",
      ".hword", ".octa",   ".4byte", ".8byte",  ".2byte", ".inst",
      ".value", ".dc",     ".dc.b",  ".dc.w",   ".dc.l",  ".ascii",
      ".asciz", ".string", ".float", ".incbin", NULL};
  // s_nop and s_code_end, as llc spells them.
  static const char *const paddings[] = {"0xbf800000", "3212836864",
                                         "0xbf9f0000", "3214868480", NULL};
  if (!wf_span_is(name, ".fill"))
    return wf_span_index(name, names) >= 0;
  const char *comma = memrchr(rest.start, ',', wf_span_length(rest));
  return !comma ||
         wf_span_index(wf_trim_span((wf_isa_span){comma + 1, rest.end}),
                       paddings) < 0;
}

bool wf_read_directive(wf_assembly_reader *reader, wf_isa_span name,
                       wf_isa_span rest, bool *hides_code) {
  static const char *const assignments[] = {".set", ".equ", ".equiv", NULL};
  static const char *const data_sections[] = {".data", ".rodata", ".bss", NULL};
  if (reader->in_descriptor) {
    read_descriptor_field(reader, name, rest);
  } else if (wf_span_index(name, assignments) >= 0) {
    wf_isa_span symbol = wf_take_symbol(&rest);
    wf_set_symbol(reader, symbol, rest);
  } else if (wf_span_is(name, ".section")) {
    wf_isa_span section = wf_take_symbol(&rest);
    reader->in_data =
        !memmem(section.start, wf_span_length(section), "text", 4) &&
        !memmem(rest.start, wf_span_length(rest), "\"ax", 3);
  } else if (wf_span_is(name, ".text") ||
             wf_span_index(name, data_sections) >= 0) {
    reader->in_data = !wf_span_is(name, ".text");
  } else if (wf_span_is(name, ".type") || wf_span_is(name, ".globl") ||
             wf_span_is(name, ".global")) {
    declare(reader, wf_take_symbol(&rest));
  } else if (wf_span_is(name, ".size")) {
    if (reader->function_name &&
        wf_span_is(wf_take_symbol(&rest), reader->function_name))
      reader->function_sized = true;
  } else if (wf_span_is(name, ".amdhsa_kernel")) {
    add_descriptor(reader, wf_take_symbol(&rest),
                   (wf_function){.wave32 = wf_family_has(reader->target.family,
                                                         WF_HAS_WAVE32)});
    reader->in_descriptor = true;
  } else if (wf_span_is(name, ".amdgcn_target") ||
             wf_span_is(name, ".amd_amdgpu_isa")) {
    return read_target(reader, rest);
  } else if (wf_span_is(name, ".loc")) {
    wf_read_loc_directive(&reader->source_lines, rest);
  } else if (wf_span_is(name, ".file")) {
    wf_read_file_directive(&reader->source_lines, &reader->syntax, rest);
  } else if (wf_end_of_block(name)) {
    reader->skip_to = wf_end_of_block(name);
    reader->skip_line = reader->syntax.line;
  } else {
    // It is kept as an unknown instruction, so that nothing is concluded from
    // half of the code.
    *hides_code =
        !reader->in_data && reader->function_name && !reader->function_sized &&
        (wf_directive_expands(name) || wf_directive_emits(name, rest));
  }
  return true;
}
