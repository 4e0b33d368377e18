// Tells a real mnemonic from an invented one, and reads its unit, verb and size
// from its parts.
#include "isa/instruction.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// Sorted by name.
static const struct mnemonic {
  const char *name;
  uint16_t families;
} mnemonics[] = {
#include "isa/mnemonics.inc"
};

// The first row whose prefix matches decides.
static const struct {
  const char *prefix;
  wf_unit unit;
} units[] = {
    {"v_interp_", WF_UNIT_INTERPOLATE},
    {"v_", WF_UNIT_VALU},
    {"global_", WF_UNIT_GLOBAL},
    {"cluster_", WF_UNIT_GLOBAL},
    {"tensor_", WF_UNIT_GLOBAL},
    {"flat_", WF_UNIT_FLAT},
    {"scratch_", WF_UNIT_SCRATCH},
    {"buffer_", WF_UNIT_BUFFER},
    {"tbuffer_", WF_UNIT_BUFFER},
    {"image_", WF_UNIT_IMAGE},
    {"lds_", WF_UNIT_INTERPOLATE},
    {"ds_param_load", WF_UNIT_INTERPOLATE},
    {"ds_direct_load", WF_UNIT_INTERPOLATE},
    {"ds_", WF_UNIT_DS},
    {"exp", WF_UNIT_EXPORT},
    {"s_waitcnt_depctr", WF_UNIT_CONTROL},
    {"s_wait_alu", WF_UNIT_CONTROL},
    {"s_wait_event", WF_UNIT_CONTROL},
    {"s_wait", WF_UNIT_WAIT},
};

static const char *const scalar_memory_prefixes[] = {
    "s_load_",     "s_store_",      "s_buffer_", "s_scratch_",    "s_atomic_",
    "s_dcache_",   "s_gl1_inv",     "s_memtime", "s_memrealtime", "s_prefetch_",
    "s_atc_probe", "s_get_waveid_", NULL};

static const char *const control_prefixes[] = {
    "s_branch",        "s_cbranch_",
    "s_call_",         "s_setpc_",
    "s_set_pc_",       "s_swappc_",
    "s_swap_pc_",      "s_add_pc_",
    "s_rfe_",          "s_subvector_",
    "s_endpgm",        "s_code_end",
    "s_trap",          "s_barrier",
    "s_get_barrier_",  "s_wakeup",
    "s_sendmsg",       "s_nop",
    "s_sleep",         "s_monitor_sleep",
    "s_clause",        "s_delay_alu",
    "s_setprio",       "s_sethalt",
    "s_setkill",       "s_icache_inv",
    "s_inst_prefetch", "s_set_inst_prefetch",
    "s_incperflevel",  "s_decperflevel",
    "s_ttracedata",    "s_denorm_mode",
    "s_round_mode",    "s_version",
    "s_set_vgpr_msb",  NULL};

// The first row whose part is in the name decides.
static const struct {
  const char *part;
  wf_verb verb;
} verbs[] = {
    {"_atomic_", WF_VERB_ATOMIC},  {"_src2_", WF_VERB_ATOMIC},
    {"xchg", WF_VERB_ATOMIC},      {"_cmpst", WF_VERB_ATOMIC},
    {"_load", WF_VERB_LOAD},       {"_read", WF_VERB_LOAD},
    {"_store", WF_VERB_STORE},     {"_write", WF_VERB_STORE},
    {"_sample", WF_VERB_SAMPLE},   {"_gather", WF_VERB_SAMPLE},
    {"image_bvh", WF_VERB_BVH},    {"_inv", WF_VERB_CACHE},
    {"_wb", WF_VERB_CACHE},        {"_discard", WF_VERB_CACHE},
    {"permute", WF_VERB_OTHER},    {"_swizzle", WF_VERB_OTHER},
    {"_gws_", WF_VERB_OTHER},      {"_bvh_stack", WF_VERB_OTHER},
    {"_gs_reg", WF_VERB_OTHER},    {"ds_nop", WF_VERB_OTHER},
    {"ds_append", WF_VERB_OTHER},  {"ds_consume", WF_VERB_OTHER},
    {"ds_ordered", WF_VERB_OTHER},
};

static bool starts_with_any(const char *name, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (name[2] == (*prefixes)[2] && wf_starts_with(name, *prefixes))
      return true;
  return false;
}

static wf_unit unit_of(const char *stem) {
  for (int i = 0; i < WF_COUNT(units); i++)
    if (stem[0] == units[i].prefix[0] && wf_starts_with(stem, units[i].prefix))
      return units[i].unit;
  if (starts_with_any(stem, scalar_memory_prefixes))
    return WF_UNIT_SMEM;
  return starts_with_any(stem, control_prefixes) ? WF_UNIT_CONTROL
                                                 : WF_UNIT_SALU;
}

wf_verb wf_verb_in_name(const char *stem, wf_unit unit) {
  for (int i = 0; i < WF_COUNT(verbs); i++)
    if (strstr(stem, verbs[i].part))
      return verbs[i].verb;
  return unit == WF_UNIT_DS ? WF_VERB_ATOMIC : WF_VERB_OTHER;
}

// The size that one part of a name gives, such as "dwordx2" or "b64", or 0.
static int bytes_of_part(const char *part) {
  if (wf_starts_with(part, "dword"))
    return part[5] == 'x' ? 4 * (int)strtol(part + 6, NULL, 10) : 4;
  if (wf_starts_with(part, "x2"))
    return 8;
  const char *unsigned_part = part + (*part == 'u' || *part == 's');
  if (wf_starts_with(unsigned_part, "byte"))
    return 1;
  if (wf_starts_with(part, "short") || wf_starts_with(unsigned_part, "short"))
    return 2;
  if (*part && strchr("buif", *part) && isdigit((unsigned char)part[1]))
    return (int)strtol(part + 1, NULL, 10) / 8;
  return 0;
}

static int bytes_of(const char *stem, wf_verb verb) {
  if (strstr(stem, "_pk_"))
    return 4;
  for (const char *at = strchr(stem, '_'); at; at = strchr(at + 1, '_')) {
    int bytes = bytes_of_part(at + 1);
    if (bytes)
      return bytes;
  }
  return verb == WF_VERB_ATOMIC ? 4 : 0;
}

static const char *stem_of(wf_arena *arena, const char *name) {
  static const char *const suffixes[] = {"_dpp", "_sdwa", "_e32", "_e64"};
  if (name[0] != 'v')
    return name;
  size_t length = strlen(name);
  for (int i = 0; i < WF_COUNT(suffixes); i++) {
    size_t size = strlen(suffixes[i]);
    if (length > size && memcmp(name + length - size, suffixes[i], size) == 0)
      length -= size;
  }
  return name[length] ? wf_copy_text(arena, name, length) : name;
}

static int compare_mnemonic(const void *name, const void *row) {
  return strcmp(name, ((const struct mnemonic *)row)->name);
}

static bool is_marker(const char *name) {
  return strcmp(name, "out") == 0 || strcmp(name, "use") == 0 ||
         strcmp(name, "lds") == 0 || strcmp(name, "pin") == 0;
}

const wf_opcode *wf_opcode_named(wf_arena *arena, const char *name) {
  char *lower = wf_copy_text(arena, name, strlen(name));
  for (char *at = lower; *at; at++)
    if (*at >= 'A' && *at <= 'Z')
      *at += 'a' - 'A';
  wf_opcode *opcode = WF_NEW(arena, wf_opcode, 1);
  opcode->name = lower;
  opcode->stem = stem_of(arena, lower);
  opcode->hash = XXH3_64bits(opcode->stem, strlen(opcode->stem));
  const struct mnemonic *row =
      bsearch(opcode->stem, mnemonics, WF_COUNT(mnemonics), sizeof *mnemonics,
              compare_mnemonic);
  if (row) {
    opcode->families = row->families;
    opcode->unit = unit_of(opcode->stem);
  } else if (is_marker(lower) || strcmp(lower, WF_LABEL_OPCODE) == 0) {
    opcode->families = (1 << WF_FAMILY_COUNT) - 1;
    opcode->unit = is_marker(lower) ? WF_UNIT_MARKER : WF_UNIT_LABEL;
  }
  if (opcode->unit >= WF_UNIT_SMEM) {
    opcode->verb = wf_verb_in_name(opcode->stem, opcode->unit);
    opcode->bytes = bytes_of(opcode->stem, opcode->verb);
  }
  return opcode;
}

bool wf_has_two_offsets(const wf_opcode *opcode) {
  return opcode->unit == WF_UNIT_DS &&
         (strstr(opcode->name, "2addr") || strstr(opcode->name, "read2") ||
          strstr(opcode->name, "write2") || strstr(opcode->name, "xchg2"));
}
