// Reads the header and the symbols of an AMDGPU code object with libelf
// (AMDGPUUsage, "ELF Code Object" and "Kernel Descriptor").
#include "audit/elf.h"

#include "base/text.h"

#include <assert.h>
#include <errno.h>
#include <gelf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// STT_AMDGPU_HSA_KERNEL: a kernel of code object version 2.
enum { OLD_KERNEL_SYMBOL = 10 };
enum { METADATA_NOTE = 32 }; // NT_AMDGPU_METADATA

typedef struct descriptor {
  uint32_t lds_bytes;
  uint8_t others[40];
  uint32_t resources3, resources1, resources2;
  uint16_t properties;
} descriptor;
static_assert(offsetof(descriptor, properties) == 56, "the manual's layout");

static Elf *open_image(char *image, size_t size) {
  elf_version(EV_CURRENT);
  return elf_memory(image, size);
}

static bool read_header(wf_extent file, uint64_t offset, GElf_Ehdr *header) {
  Elf64_Ehdr image;
  if (!wf_read_extent(file, offset, &image, sizeof image))
    return false;
  Elf *elf = open_image((char *)&image, sizeof image);
  bool found = gelf_getclass(elf) == ELFCLASS64 && gelf_getehdr(elf, header) &&
               header->e_ident[EI_DATA] == ELFDATA2LSB;
  elf_end(elf);
  return found;
}

bool wf_is_code_object(wf_extent file, uint64_t offset) {
  GElf_Ehdr header;
  return read_header(file, offset, &header) && header.e_machine == EM_AMDGPU;
}

bool wf_elf_is_whole(wf_extent file) {
  GElf_Ehdr header;
  return !read_header(file, 0, &header) ||
         wf_extent_holds(file, header.e_shoff,
                         header.e_shnum * sizeof(GElf_Shdr));
}

static void add_kernel(wf_arena *arena, wf_code_object *object, uint64_t offset,
                       const char *name) {
  descriptor fields;
  if (!wf_read_extent(object->extent, offset, &fields, sizeof fields))
    return;
  object->tgsplit |= fields.resources3 >> 16 & 1;
  wf_target target;
  // Before gfx10 the bit is reserved, and returns are always in order.
  bool unordered = wf_target_of_elf_machine(object->machine, &target) &&
                   wf_family_has(target.family, WF_HAS_WAVE32) &&
                   !(fields.resources1 >> 30 & 1);
  *WF_PUSH(arena, &object->symbols) = (wf_code_symbol){
      .function = {.name =
                       wf_copy_text(arena, name, strlen(name) - strlen(".kd")),
                   .is_kernel = true,
                   .wave32 = fields.properties >> 10 & 1,
                   .has_workitem_y = (fields.resources2 >> 11 & 3) != 0,
                   .user_sgprs = fields.properties & 0x7fU,
                   .stated_modes = unordered ? WF_STATES_UNORDERED_RETURNS : 0U,
                   .lds_bytes = (int)fields.lds_bytes}};
}

typedef struct placed_symbol {
  uint64_t place[2]; // its section and value
  int symbol;
  bool is_function;
} placed_symbol;

// The function at each place, the kernels' names, and every symbol in code.
typedef struct symbol_index {
  wf_map functions, kernels;
  WF_LIST(placed_symbol) in_code;
} symbol_index;

// A listing prints one name for each address, which may be a mere label's. All
// of them stand for the kernel there, or else for the first function.
static void find_aliases(wf_arena *arena, symbol_index *index,
                         wf_code_object *object) {
  for (int i = 0; i < index->in_code.count; i++) {
    const placed_symbol *at = &index->in_code.items[i];
    const char *name = object->symbols.items[at->symbol].function.name;
    bool is_kernel = wf_map_find(&index->kernels, name, strlen(name));
    if (!at->is_function && !is_kernel)
      continue;
    const char **first = WF_MAP_GET(arena, &index->functions, at->place,
                                    sizeof at->place, const char *);
    *first = *first && !is_kernel ? *first : name;
  }
  for (int i = 0; i < index->in_code.count; i++) {
    const placed_symbol *at = &index->in_code.items[i];
    wf_code_symbol *symbol = &object->symbols.items[at->symbol];
    const char **function =
        wf_map_find(&index->functions, at->place, sizeof at->place);
    if (!function)
      symbol->function.name = NULL;
    else if (*function != symbol->function.name)
      symbol->alias_of = *function;
  }
  int kept = 0;
  for (int i = 0; i < object->symbols.count; i++)
    if (object->symbols.items[i].function.name)
      object->symbols.items[kept++] = object->symbols.items[i];
  object->symbols.count = kept;
}

static bool read_symbols(wf_arena *arena, Elf *elf, Elf_Scn *table,
                         wf_code_object *object) {
  GElf_Shdr header, home;
  Elf_Data *symbols = elf_getdata(table, NULL);
  if (!symbols || !gelf_getshdr(table, &header) ||
      !elf_strptr(elf, header.sh_link, 0))
    return false;
  symbol_index index = {0};
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
    const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
    if (!name || !*name || symbol.st_shndx == SHN_UNDEF ||
        !gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home))
      continue;
    unsigned type = GELF_ST_TYPE(symbol.st_info);
    bool is_function = type == STT_FUNC || type == OLD_KERNEL_SYMBOL;
    if (type == STT_OBJECT && wf_ends_with(name, ".kd")) {
      add_kernel(arena, object, home.sh_offset + symbol.st_value - home.sh_addr,
                 name);
      wf_map_get(arena, &index.kernels, name, strlen(name) - strlen(".kd"), 1);
    } else if (is_function || home.sh_flags & SHF_EXECINSTR) {
      *WF_PUSH(arena, &index.in_code) =
          (placed_symbol){{symbol.st_shndx, symbol.st_value},
                          object->symbols.count,
                          is_function};
      *WF_PUSH(arena, &object->symbols) = (wf_code_symbol){
          .function = {.name = wf_copy_text(arena, name, strlen(name))},
          .size = symbol.st_size};
    }
    if (is_function)
      *WF_PUSH(arena, &object->addresses) = symbol.st_value;
  }
  find_aliases(arena, &index, object);
  return true;
}

static void read_notes(wf_arena *arena, Elf_Scn *section,
                       wf_code_object *object) {
  Elf_Data *notes = elf_getdata(section, NULL);
  GElf_Nhdr note;
  size_t name, content;
  for (size_t at = notes ? gelf_getnote(notes, 0, &note, &name, &content) : 0;
       at; at = gelf_getnote(notes, at, &note, &name, &content))
    if (note.n_type == METADATA_NOTE)
      wf_read_packed_metadata(arena, (const uint8_t *)notes->d_buf + content,
                              note.n_descsz, &object->workgroups);
}

static void read_section(wf_arena *arena, Elf *elf, Elf_Scn *section,
                         const GElf_Shdr *header, wf_code_object *object) {
  size_t names = 0;
  const char *name = elf_getshdrstrndx(elf, &names)
                         ? NULL
                         : elf_strptr(elf, names, header->sh_name);
  object->has_lines |= name && strcmp(name, ".debug_line") == 0;
  if (header->sh_flags & SHF_EXECINSTR)
    *WF_PUSH(arena, &object->sections) =
        (wf_code_section){header->sh_addr, header->sh_offset, header->sh_size};
  if (header->sh_type == SHT_NOTE)
    read_notes(arena, section, object);
}

// `rest` runs from the object to the end of its file.
static bool read_object(wf_arena *arena, Elf *elf, wf_extent rest,
                        wf_code_object *object) {
  GElf_Ehdr header;
  size_t count; // 0 if the table is cut short
  if (!gelf_getehdr(elf, &header) || elf_getshdrnum(elf, &count) || !count)
    return false;
  *object =
      (wf_code_object){.extent = {rest.file, rest.start,
                                  header.e_shoff + count * sizeof(GElf_Shdr)},
                       .machine = header.e_flags & 0xff,
                       .linked = header.e_type != ET_REL};
  Elf_Scn *table = NULL;
  for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at));) {
    GElf_Shdr section;
    if (!gelf_getshdr(at, &section))
      return false;
    if (section.sh_type == SHT_NOBITS)
      continue;
    if (!wf_extent_holds(rest, section.sh_offset, section.sh_size))
      return false;
    if (section.sh_offset + section.sh_size > object->extent.size)
      object->extent.size = section.sh_offset + section.sh_size;
    read_section(arena, elf, at, &section, object);
    if (section.sh_type == SHT_SYMTAB ||
        (section.sh_type == SHT_DYNSYM && !table))
      table = at;
  }
  return object->extent.size <= rest.size &&
         (!table || read_symbols(arena, elf, table, object));
}

static int compare_addresses(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a;
  uint64_t y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

bool wf_read_code_object(wf_arena *arena, const char *path, wf_extent file,
                         uint64_t offset, wf_code_object *object,
                         wf_error *error) {
  assert(offset < file.size);
  wf_extent rest = {file.file, file.start + offset, file.size - offset};
  char *image = wf_map_extent(rest);
  if (!image)
    return wf_fail_at(error, path, 0, 0, "cannot map it: %s", strerror(errno));
  Elf *elf = open_image(image, rest.size);
  bool whole = read_object(arena, elf, rest, object);
  elf_end(elf);
  wf_unmap_extent(rest, image);
  if (!whole)
    return wf_fail_damaged(error, path, offset);
  if (object->addresses.count)
    qsort(object->addresses.items, (size_t)object->addresses.count,
          sizeof(uint64_t), compare_addresses);
  return true;
}

bool wf_fail_damaged(wf_error *error, const char *path, uint64_t offset) {
  return wf_fail_at(error, path, 0, 0,
                    "the code at byte %" PRIu64 " is cut short or damaged",
                    offset);
}
