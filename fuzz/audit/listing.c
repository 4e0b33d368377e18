// A few functions are listed at a time, so that memory stays small.
#include "audit/listing.h"

#include "audit/mending.h"
#include "base/process.h"

#include <inttypes.h>

// The code that one run of llvm-objdump lists, unless one function is larger.
enum { LISTING_BYTES = 1 << 20 };
// A word that is misread can hide the next one that needs mending.
enum { MENDING_ROUNDS = 8 };

bool wf_find_objdump(wf_audit_session *session) {
  const char *named = session->auditor->objdump;
  session->objdump =
      named ? named : wf_find_llvm_tool(session->arena, "llvm-objdump");
  return (session->objdump && wf_program_exists(session->objdump)) ||
         wf_fail_at(session->error, session->source.path, 0, 0,
                    "code objects need llvm-objdump (llvm-22), and %s was "
                    "not found; name one with --objdump",
                    named ? named : "it");
}

// From gfx10 the width of a lane mask is not in the instruction.
static bool is_wave64(const wf_audit_session *session,
                      const wf_code_object *object, wf_family family) {
  bool any = session->wave64;
  for (int i = 0; i < object->symbols.count; i++) {
    if (object->symbols.items[i].function.wave32)
      return false;
    any |= object->symbols.items[i].function.is_kernel;
  }
  return any && wf_family_has(family, WF_HAS_WAVE32);
}

// Lists the functions from `first` up to `end`; NULL on failure.
static const char *list_part(wf_audit_session *session,
                             const wf_mending *mending, int first, int end) {
  const wf_code_object *object = mending->object;
  const uint64_t *addresses = object->addresses.items;
  const char *argv[9] = {session->objdump, "--disassemble",
                         "--disassemble-zeroes", mending->path};
  int words = 4;
  if (first > 0)
    argv[words++] = wf_format(session->object_arena, "--start-address=%" PRIu64,
                              addresses[first]);
  if (object->linked && end < object->addresses.count)
    argv[words++] = wf_format(session->object_arena, "--stop-address=%" PRIu64,
                              addresses[end]);
  if (object->has_lines)
    argv[words++] = "--line-numbers";
  if (is_wave64(session, object, mending->family))
    argv[words] = "--mattr=+wavefrontsize64";
  for (int round = 0;; round++) {
    const char *listing = wf_run_llvm_tool(
        session, argv, &session->auditor->objdump_seconds, session->error);
    if (!listing || round == MENDING_ROUNDS || !wf_mend_words(mending, listing))
      return listing;
  }
}

static bool list_code(wf_audit_session *session, const wf_mending *mending,
                      wf_assembly_reader *reader) {
  const wf_code_object *object = mending->object;
  const uint64_t *addresses = object->addresses.items;
  int count = object->linked ? object->addresses.count : 0;
  int first = 0;
  do {
    int end = first;
    while (end < count && addresses[end] - addresses[first] < LISTING_BYTES)
      end++;
    const char *listing = list_part(session, mending, first, end);
    if (!listing || !wf_read_assembly_lines(reader, listing, session->error))
      return false;
    first = end;
  } while (first < count);
  return wf_end_assembly(reader, session->error);
}

bool wf_audit_object(wf_audit_session *session, const wf_code_object *object,
                     wf_target target) {
  target.tgsplit |= object->tgsplit && wf_family_has_tgsplit(target.family);
  wf_name_target(&target);
  const char *path = wf_audit_scratch_path(session, "object");
  if (!path || !wf_save_extent(object->extent, path, session->error))
    return false;
  wf_assembly_reader *reader = wf_new_audit_reader(session, &target);
  for (int i = 0; i < object->symbols.count; i++) {
    const wf_code_symbol *symbol = &object->symbols.items[i];
    if (symbol->alias_of)
      wf_declare_alias(reader, symbol->function.name, symbol->alias_of);
    else
      wf_declare_function(reader, &symbol->function, symbol->size);
  }
  long before = session->functions;
  session->source.target = target;
  session->workgroups = object->workgroups;
  wf_mending mending = {session->object_arena, object, target.family, path,
                        &session->blanked};
  if (!list_code(session, &mending, reader))
    wf_skip_audit_source(session, session->error->message);
  else if (session->functions == before && object->addresses.count)
    wf_skip_audit_source(session, "llvm-objdump listed none of its functions");
  wf_free_assembly_reader(reader);
  session->workgroups = (wf_workgroups){0};
  session->blanked = (wf_map){0};
  return true;
}
