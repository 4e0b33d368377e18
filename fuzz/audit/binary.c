// Audits code objects, wherever in a file they are. Bundles, archives and host
// libraries hold them unchanged, so they are found by their headers;
// clang-offload-bundler unpacks compressed bundles, and llvm-objdump lists the
// code, a few functions at a time.
#include "audit/session.h"

#include "audit/elf.h"
#include "base/process.h"
#include "reports/prose.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

// The code that one run of llvm-objdump lists, unless one function is larger.
enum { LISTING_BYTES = 1 << 20, BUNDLE_ENTRY_LIMIT = 4096 };

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"

static bool scan(wf_audit_session *session, wf_extent file, bool unpacked);

// Objects are numbered as they come, wanted or not, so that a name stays the
// same whatever --mcpu says.
static void name_object(wf_audit_session *session, const char *processor,
                        bool alone) {
  wf_audit_source *source = &session->source;
  session->objects++;
  source->kind = WF_AUDIT_OBJECT;
  source->target = (wf_target){0};
  source->name = alone ? source->path
                       : wf_format(session->object_arena, "%s(%d.%s)",
                                   source->path, session->objects, processor);
}

static void skip(wf_audit_session *session, const char *reason) {
  session->skipped++;
  session->auditor->skip(session->auditor->context, &session->source, reason);
}

// Whether --mcpu asks for the target, which then takes on its features.
static bool is_wanted(wf_audit_session *session, wf_target *target) {
  const wf_targets *wanted = &session->auditor->targets;
  for (int i = 0; i < wanted->count; i++)
    if (strcmp(wanted->items[i].processor, target->processor) == 0) {
      *target = wanted->items[i];
      return true;
    }
  bool listed = !wanted->count;
  for (int i = 0; i < session->unwanted.count; i++)
    listed |= strcmp(session->unwanted.items[i], target->processor) == 0;
  if (!listed)
    *WF_PUSH(session->arena, &session->unwanted) = target->processor;
  return !wanted->count;
}

// From gfx10 the width of a lane mask is not in the instruction.
static bool is_wave64(const wf_code_object *object, const wf_target *target) {
  bool any = false;
  for (int i = 0; i < object->functions.count; i++) {
    if (object->functions.items[i].wave32)
      return false;
    any |= object->functions.items[i].is_kernel;
  }
  return any && wf_family_has(target->family, WF_HAS_WAVE32);
}

static bool list_code(wf_audit_session *session, const wf_code_object *object,
                      const wf_target *target, const char *path,
                      wf_assembly_reader *reader) {
  wf_auditor *auditor = session->auditor;
  const uint64_t *addresses = object->addresses.items;
  int count = object->linked ? object->addresses.count : 0;
  int first = 0;
  do {
    int end = first;
    while (end < count && addresses[end] - addresses[first] < LISTING_BYTES)
      end++;
    const char *argv[8] = {session->objdump, "--disassemble",
                           "--disassemble-zeroes", path};
    int words = 4;
    if (first > 0)
      argv[words++] = wf_format(session->object_arena,
                                "--start-address=%" PRIu64, addresses[first]);
    if (end < count)
      argv[words++] = wf_format(session->object_arena,
                                "--stop-address=%" PRIu64, addresses[end]);
    if (is_wave64(object, target))
      argv[words] = "--mattr=+wavefrontsize64";
    const char *listing = wf_run_llvm_tool(
        session, argv, &auditor->objdump_seconds, session->error);
    if (!listing || !wf_read_assembly_lines(reader, listing, session->error))
      return false;
    first = end;
  } while (first < count);
  return wf_end_assembly(reader, session->error);
}

static bool audit_object(wf_audit_session *session,
                         const wf_code_object *object, bool alone) {
  wf_target target;
  if (!wf_target_of_elf_machine(object->machine, &target)) {
    name_object(session, "unknown", alone);
    if (!session->auditor->targets.count)
      skip(session,
           wf_format(session->object_arena, "unknown processor number 0x%x",
                     object->machine));
    return true;
  }
  name_object(session, target.processor, alone);
  if (!is_wanted(session, &target))
    return true;
  target.tgsplit |= object->tgsplit && wf_family_has_tgsplit(target.family);
  wf_name_target(&target);
  const char *path = wf_audit_scratch_path(session, "object");
  if (!path || !wf_save_extent(object->extent, path, session->error))
    return false;
  wf_assembly_reader *reader = wf_new_audit_reader(session, &target);
  for (int i = 0; i < object->functions.count; i++)
    wf_declare_function(reader, &object->functions.items[i]);
  long before = session->functions;
  session->source.target = target;
  if (!list_code(session, object, &target, path, reader))
    skip(session, session->error->message);
  else if (session->functions == before && object->addresses.count)
    skip(session, "llvm-objdump listed none of its functions");
  wf_free_assembly_reader(reader);
  return true;
}

// Reads the table of a plain bundle. Its code objects are found like any other,
// so this only looks for entries that would be missed without a word.
static bool check_bundle(wf_audit_session *session, wf_extent file,
                         uint64_t start) {
  uint64_t at = start + strlen(BUNDLE_MAGIC);
  uint64_t count = 0;
  if (!wf_read_extent(file, at, &count, sizeof count) ||
      count > BUNDLE_ENTRY_LIMIT)
    return true; // Only the words, as in a program that reads bundles.
  at += sizeof count;
  for (uint64_t i = 0; i < count; i++) {
    struct {
      uint64_t offset, size, id_length;
    } entry;
    char id[256] = "";
    if (!wf_read_extent(file, at, &entry, sizeof entry) ||
        entry.id_length >= sizeof id ||
        !wf_read_extent(file, at + sizeof entry, id, entry.id_length))
      return true;
    at += sizeof entry + entry.id_length;
    wf_target target;
    wf_error ignored;
    if (!strstr(id, "amdgcn") || !entry.size)
      continue;
    if (entry.offset > file.size ||
        !wf_extent_holds(file, start + entry.offset, entry.size))
      return wf_fail_at(session->error, session->source.path, 0, 0,
                        "it is cut short: a bundle's code is missing");
    bool known = wf_parse_target_id(id, &target, &ignored);
    if (!wf_is_code_object(file, start + entry.offset)) {
      name_object(session, known ? target.processor : "unknown", false);
      if (!known || is_wanted(session, &target))
        skip(session, "this entry of a bundle is not a code object");
    }
  }
  return true;
}

// The size of the compressed bundle at `at`, or 0 if there is none. Version 1
// does not say, and runs to the end.
static uint64_t compressed_size(wf_extent file, uint64_t at) {
  struct {
    char magic[4];
    uint16_t version, method;
    uint64_t size;
  } header;
  if (!wf_read_extent(file, at, &header, sizeof header) || header.version < 1 ||
      header.version > 3 || header.method > 1)
    return 0;
  uint64_t size = header.version == 1   ? file.size - at
                  : header.version == 2 ? (uint32_t)header.size
                                        : header.size;
  return size < sizeof header ? 0 : size;
}

// Unpacks every AMDGPU entry, and gives the paths that they are at.
static bool unpack(wf_audit_session *session, wf_extent bundle,
                   wf_strings *paths) {
  wf_arena *arena = session->arena;
  const char *tool = wf_find_llvm_tool(arena, "clang-offload-bundler");
  if (!tool)
    return wf_fail(session->error, "a compressed bundle needs "
                                   "clang-offload-bundler (clang-tools-22)");
  const char *path = wf_audit_scratch_path(session, "bundle");
  if (!path || !wf_save_extent(bundle, path, session->error))
    return false;
  const char *input = wf_format(arena, "--input=%s", path);
  const char *list = wf_run_llvm_tool(
      session, (const char *[]){tool, "--type=o", "--list", input, NULL}, NULL,
      session->error);
  if (!list)
    return false;
  wf_strings ids = wf_split_lines(arena, list);
  for (int i = 0; i < ids.count; i++) {
    if (!strstr(ids.items[i], "amdgcn"))
      continue;
    const char *output = wf_format(arena, "%s.%d", path, i);
    const char *argv[] = {tool,
                          "--type=o",
                          "--unbundle",
                          input,
                          wf_format(arena, "--targets=%s", ids.items[i]),
                          wf_format(arena, "--output=%s", output),
                          NULL};
    if (!wf_run_llvm_tool(session, argv, NULL, session->error))
      return false;
    *WF_PUSH(arena, paths) = output;
  }
  return true;
}

static bool audit_compressed(wf_audit_session *session, wf_extent bundle) {
  wf_strings paths = {0};
  if (!unpack(session, bundle, &paths)) {
    name_object(session, "compressed", false);
    skip(session, session->error->message);
    return true;
  }
  for (int i = 0; i < paths.count; i++) {
    wf_extent file;
    if (!wf_open_extent(paths.items[i], &file, session->error))
      return false;
    if (file.size && !wf_is_code_object(file, 0)) {
      name_object(session, "unknown", false);
      skip(session, "this entry of a bundle is not a code object");
    }
    bool ok = scan(session, file, true);
    wf_close_extent(file);
    if (!ok)
      return false;
  }
  return true;
}

enum { OBJECT, BUNDLE, COMPRESSED, MAGIC_COUNT };

// Audits what starts at `*at`, and moves past it.
static bool audit_at(wf_audit_session *session, wf_extent file, int magic,
                     bool unpacked, uint64_t *at) {
  uint64_t start = (*at)++;
  wf_arena_reset(session->object_arena);
  if (magic == BUNDLE)
    return check_bundle(session, file, start);
  wf_code_object object;
  uint64_t size = magic == COMPRESSED ? compressed_size(file, start) : 0;
  if (magic == COMPRESSED ? !size || unpacked : !wf_is_code_object(file, start))
    return true;
  const char *path = session->source.path;
  if (magic == COMPRESSED) {
    if (!wf_extent_holds(file, start, size))
      return wf_fail_damaged(session->error, path, start);
    *at = start + size;
    return audit_compressed(session,
                            (wf_extent){file.file, file.start + start, size});
  }
  if (!wf_read_code_object(session->object_arena, path, file, start, &object,
                           session->error))
    return false;
  assert(object.extent.size > 0);
  *at = start + object.extent.size;
  return audit_object(session, &object, start == 0 && !unpacked);
}

static bool scan(wf_audit_session *session, wf_extent file, bool unpacked) {
  static const char *const magics[MAGIC_COUNT] = {"\177ELF", BUNDLE_MAGIC,
                                                  "CCOB"};
  uint64_t next[MAGIC_COUNT] = {0};
  for (uint64_t at = 0; at < file.size;) {
    int nearest = OBJECT;
    for (int m = 0; m < MAGIC_COUNT; m++) {
      if (next[m] <= at)
        next[m] = wf_search_extent(file, at, magics[m]);
      nearest = next[m] < next[nearest] ? m : nearest;
    }
    at = next[nearest];
    if (at < file.size && !audit_at(session, file, nearest, unpacked, &at))
      return false;
  }
  return true;
}

bool wf_audit_binary(wf_audit_session *session, wf_extent file) {
  wf_auditor *auditor = session->auditor;
  if (!wf_elf_is_whole(file))
    return wf_fail_at(session->error, session->source.path, 0, 0,
                      "it is cut short: its section table is missing");
  session->objdump = auditor->objdump
                         ? auditor->objdump
                         : wf_find_llvm_tool(session->arena, "llvm-objdump");
  if (!session->objdump || !wf_program_exists(session->objdump))
    return wf_fail_at(session->error, session->source.path, 0, 0,
                      "code objects need llvm-objdump (llvm-22), and %s was "
                      "not found; name one with --objdump",
                      auditor->objdump ? auditor->objdump : "it");
  return scan(session, file, false);
}
