// Finds code objects, wherever in a file they are. Bundles, archives and host
// libraries hold them unchanged, so they are found by their headers.
#include "audit/session.h"

#include "audit/compressed.h"
#include "audit/listing.h"
#include "reports/prose.h"

#include <assert.h>
#include <stddef.h>
#include <string.h>

enum { BUNDLE_ENTRY_LIMIT = 4096 };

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

static bool audit_object(wf_audit_session *session,
                         const wf_code_object *object, bool alone) {
  wf_target target;
  if (!wf_target_of_elf_machine(object->machine, &target)) {
    const char *name = wf_unmodelled_processor(object->machine);
    name_object(session, name ? name : "unknown", alone);
    if (!session->auditor->targets.count)
      wf_skip_audit_source(
          session,
          name ? wf_format(session->object_arena, "%s is not modelled", name)
               : wf_format(session->object_arena,
                           "unknown processor number 0x%x", object->machine));
    return true;
  }
  name_object(session, target.processor, alone);
  return !is_wanted(session, &target) ||
         wf_audit_object(session, object, target);
}

// IDs have had "amdgcn-amd-amdhsa" and "amdgpu9.42-amd-amdhsa" in them.
static bool is_amd_entry(const char *id) {
  return !wf_starts_with(id, "host-") &&
         (strstr(id, "amd") || strstr(id, "gfx"));
}

static bool fail_cut_short(wf_audit_session *session) {
  return wf_fail_at(session->error, session->source.path, 0, 0,
                    "it is cut short: a bundle's code is missing");
}

// An entry with no code object in it, such as one of bitcode.
static void skip_entry(wf_audit_session *session, const char *id) {
  wf_target target;
  wf_error ignored;
  bool known = wf_parse_target_id(id, &target, &ignored);
  name_object(session, known ? target.processor : "unknown", false);
  if (!known || is_wanted(session, &target))
    wf_skip_audit_source(session,
                         "this entry of a bundle is not a code object");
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
    if (!wf_read_extent(file, at, &entry, sizeof entry))
      return fail_cut_short(session);
    if (entry.id_length >= sizeof id)
      return true;
    if (!wf_read_extent(file, at + sizeof entry, id, entry.id_length))
      return fail_cut_short(session);
    at += sizeof entry + entry.id_length;
    if (!is_amd_entry(id) || !entry.size)
      continue;
    if (entry.offset > file.size ||
        !wf_extent_holds(file, start + entry.offset, entry.size))
      return fail_cut_short(session);
    if (!wf_is_code_object(file, start + entry.offset))
      skip_entry(session, id);
  }
  return true;
}

// The same for the package of clang's newer offload driver, whose strings come
// between its one entry and its image.
static void check_package(wf_audit_session *session, wf_extent file,
                          uint64_t start) {
  struct {
    uint32_t magic, version;
    uint64_t size, entry_offset, entry_size;
    uint32_t kinds, flags;
    uint64_t strings_offset, string_count, image_offset, image_size;
  } head;
  if (!wf_read_extent(file, start, &head, sizeof head) ||
      head.entry_offset != offsetof(__typeof__(head), kinds) ||
      !head.image_size || !wf_extent_holds(file, start, head.image_offset) ||
      wf_is_code_object(file, start + head.image_offset))
    return;
  wf_extent strings = {file.file, file.start + start, head.image_offset};
  if (wf_search_extent(strings, 0, "amdg") == strings.size)
    return;
  char name[32] = "";
  uint64_t at = wf_search_extent(strings, 0, "gfx");
  wf_read_extent(file, start + at, name, sizeof name - 1);
  skip_entry(session, name);
}

// Audits the compressed bundle at `start`, and moves past it.
static bool audit_compressed(wf_audit_session *session, wf_extent file,
                             uint64_t start, uint64_t *at) {
  const char *path = wf_audit_scratch_path(session, "bundle");
  if (!path)
    return false;
  if (!wf_decompress_bundle(file, start, path, at, session->error)) {
    name_object(session, "compressed", false);
    wf_skip_audit_source(session, session->error->message);
    return true;
  }
  wf_extent plain;
  if (!wf_open_extent(path, &plain, session->error))
    return false;
  if (!wf_extent_has(plain, 0, BUNDLE_MAGIC) && !wf_is_code_object(plain, 0))
    skip_entry(session, "");
  bool ok = scan(session, plain, true);
  wf_close_extent(plain);
  return ok;
}

enum { OBJECT, BUNDLE, COMPRESSED, PACKAGE, MAGIC_COUNT };

// Audits what starts at `*at`, and moves past it.
static bool audit_at(wf_audit_session *session, wf_extent file, int magic,
                     bool unpacked, uint64_t *at) {
  uint64_t start = (*at)++;
  wf_arena_reset(session->object_arena);
  if (magic == BUNDLE)
    return check_bundle(session, file, start);
  if (magic == COMPRESSED)
    return unpacked || !wf_is_compressed_bundle(file, start) ||
           audit_compressed(session, file, start, at);
  if (magic == PACKAGE)
    check_package(session, file, start);
  if (!wf_is_code_object(file, start))
    return true;
  wf_code_object object;
  const char *path = session->source.path;
  if (!wf_read_code_object(session->object_arena, path, file, start, &object,
                           session->error))
    return false;
  assert(object.extent.size > 0);
  *at = start + object.extent.size;
  return audit_object(session, &object, start == 0 && !unpacked);
}

static bool scan(wf_audit_session *session, wf_extent file, bool unpacked) {
  static const char *const magics[MAGIC_COUNT] = {
      "\177ELF", BUNDLE_MAGIC, WF_COMPRESSED_MAGIC, "\x10\xff\x10\xad"};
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
  if (!wf_elf_is_whole(file))
    return wf_fail_at(session->error, session->source.path, 0, 0,
                      "it is cut short: its section table is missing");
  return wf_find_objdump(session) && scan(session, file, false);
}
